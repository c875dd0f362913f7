//! A search that uses the problem's scoring, and the final check. No code here does I/O.

use gridwright_numerics::model::Worth;

use super::budget::{Budget, SPLIT_FACTOR, comparisons_after};
use super::check::{Arm, Check, Choice};
use super::journal::{Line, Score, Values};
use super::pool::Pool;
use super::search::{Search, Trial};
use super::space::{Parameter, Point};
use crate::arena::run::scheduler::TaskResult;
use crate::arena::stats::measure::{Entry, Measure};
use crate::arena::store::format::Setting;

/// Far above any real block's size. The limit stops a damaged journal line from using all memory.
const MAX_PLANNED_CASES: usize = 10_000_000;

/// The settings and the results of one block of the search.
struct Ran {
    settings: Vec<Values>,
    inputs: Vec<u64>,
    rows: Vec<Vec<Option<Entry>>>,
}

pub(super) struct Study {
    pub search: Search,
    /// Holds only the scoring rules. Results are added to clones of it.
    pub measure: Measure,
    pub pool: Pool,
    /// How many of the run's inputs have been looked at for the pool.
    pub surveyed: u64,
    /// Whether the budget must leave room to check a split.
    may_split: bool,
    blocks: Vec<Ran>,
    pub check: Option<Check>,
    pub searched: u64,
    pub failures: u64,
    /// The number of checks that were discarded because a larger budget continued the search.
    old_checks: u32,
    /// The number of cases that the discarded checks ran.
    old_check_cases: u64,
    pub seconds: f64,
}

impl Study {
    pub fn new(parameters: Vec<Parameter>, seed: u64, measure: Measure, pool: Pool) -> Self {
        Self {
            search: Search::new(parameters, seed),
            measure,
            pool,
            surveyed: 0,
            may_split: false,
            blocks: Vec::new(),
            check: None,
            searched: 0,
            failures: 0,
            old_checks: 0,
            old_check_cases: 0,
            seconds: 0.0,
        }
    }

    /// Returns the number of cases that have run.
    pub fn spent(&self) -> u64 {
        self.searched + self.old_check_cases + self.check.as_ref().map_or(0, Check::cases_run)
    }

    /// Tells whether the budget covers the running trials, one more trial, and the check.
    pub fn can_search(&self, budget: Budget, running: u64) -> bool {
        budget.allows(self.spent(), self.seconds, self.room_needed(running))
    }

    /// Returns the number of cases in the running trials, one more trial, and the check.
    pub fn room_needed(&self, running: u64) -> u64 {
        let wanted = comparisons_after(self.searched + running + 1);
        let plain = self.pool.comparisons(wanted);
        let check = match self.may_split {
            true => plain + 2 * self.pool.comparisons(SPLIT_FACTOR * wanted),
            false => 2 * plain,
        };
        running + 1 + check
    }

    /// Ends the search. Returns `None` if no setting gave a valid answer, or if no split seems to
    /// pay, which leaves more of the budget to search with.
    pub fn choose(&mut self, budget: Budget) -> Option<Choice> {
        self.fit();
        let model = self.search.model()?;
        let (single, groups) = match self.search.sizes.0.len() {
            1 => (model.best().clone(), Vec::new()),
            _ => model.divide(),
        };
        let is_split = std::mem::take(&mut self.may_split) && groups.len() > 1;
        if !is_split && self.can_search(budget, 0) {
            return None;
        }
        let wanted = comparisons_after(self.searched);
        let inputs = self.pool.comparisons(wanted);
        let split = groups.iter().filter(|_| is_split);
        let mut choice = Choice {
            chosen: self.values(&single),
            inputs: inputs as usize,
            budget,
            split: split.map(|group| (group.bands.start, self.values(&group.best))).collect(),
            split_inputs: 0,
        };
        if is_split {
            let mut cases = inputs;
            let fits = |&number: &usize| {
                cases += if choice.is_shared(number, &self.pool) { 1 } else { 2 };
                budget.allows(self.spent(), self.seconds, cases)
            };
            let affordable = (0..(2 * SPLIT_FACTOR * wanted) as usize).take_while(fits).count();
            choice.split_inputs = self.pool.comparisons(affordable.max(1) as u64) as usize;
            choice.inputs = choice.inputs.min(choice.split_inputs);
        }
        Some(choice)
    }

    /// Returns the next trial, and the journal line of each block that was planned for it.
    pub fn ask(&mut self, slots: usize, running: usize) -> Option<(Trial, Vec<Line>)> {
        let (trial, mut lines) = (self.search.ask(slots, running)?, Vec::new());
        while let Some(block) = self.search.blocks().get(self.blocks.len()) {
            let settings: Vec<Values> = block.points.iter().map(|it| self.texts(it)).collect();
            let inputs = block.rows.len();
            self.add_block(settings.clone(), inputs);
            lines.push(Line::Block { settings, inputs });
        }
        Some((trial, lines))
    }

    fn add_block(&mut self, settings: Vec<Values>, inputs: usize) {
        let band = self.search.blocks()[self.blocks.len()].band;
        let rows = vec![vec![None; settings.len()]; inputs];
        self.blocks.push(Ran { settings, inputs: self.pool.take(band, inputs), rows });
    }

    pub fn input_of(&self, trial: Trial) -> u64 {
        self.blocks[trial.block].inputs[trial.row]
    }

    pub fn values_of(&self, trial: Trial) -> &Values {
        &self.blocks[trial.block].settings[trial.setting]
    }

    pub fn settings(&self, values: &[String]) -> Vec<Setting> {
        let setting = |(it, value): (&Parameter, &String)| Setting {
            name: it.name.clone(),
            value: value.clone(),
        };
        self.search.parameters().iter().zip(values).map(setting).collect()
    }

    /// Returns a setting as the solver gets it. One that ran keeps the very text that it ran with.
    fn values(&self, point: &[f64]) -> Values {
        let blocks = self.search.blocks().iter().zip(&self.blocks);
        let mut tried = blocks.flat_map(|(block, ran)| block.points.iter().zip(&ran.settings));
        tried.find(|it| it.0 == point).map_or_else(|| self.texts(point), |it| it.1.clone())
    }

    fn texts(&self, point: &[f64]) -> Values {
        self.search.parameters().iter().zip(point).map(|(it, &at)| it.text(at)).collect()
    }

    /// Returns the chosen setting for all sizes, or the best so far.
    pub fn best(&self) -> Option<Values> {
        let so_far = || Some(self.values(self.search.model()?.best()));
        self.check.as_ref().map(|check| check.choice.chosen.clone()).or_else(so_far)
    }

    /// Fits the model to all results. If a setting has been chosen, it stays the model's `best`.
    pub fn fit(&mut self) {
        let chosen = self.check.as_ref().and_then(|check| self.point_of(&check.choice.chosen));
        if let Some((model, chosen)) = self.search.fit().zip(chosen) {
            model.best = chosen;
        }
    }

    pub fn is_finished(&self) -> bool {
        self.check.as_ref().is_some_and(Check::is_complete)
    }

    /// Forgets the check, because the search goes on.
    pub fn reopen(&mut self) {
        if let Some(check) = self.check.take() {
            self.old_checks += 1;
            // An older journal has only the baseline's half of a check.
            let least = 2 * check.entries(Arm::Baseline).count() as u64;
            self.old_check_cases += check.cases_run().max(least);
        }
    }

    /// Applies a journal line. Returns `None` if the line is inconsistent with the earlier lines.
    pub fn apply(&mut self, line: &Line) -> Option<()> {
        let objective = self.measure.objective;
        match line {
            Line::Start(_) => return None,
            Line::Survey { inputs, until } => {
                let is_first = self.pool.is_empty();
                self.pool.add(inputs);
                self.surveyed = *until;
                if is_first && !self.pool.is_empty() {
                    self.search.sizes = self.pool.sizes();
                    self.may_split = self.search.sizes.0.len() > 1;
                }
            }
            _ if self.pool.is_empty() => return None,
            Line::Block { settings, inputs } => {
                let points = settings.iter().map(|it| self.point_of(it)).collect::<Option<_>>()?;
                let is_probe = settings.len() == self.search.parameters().len() + 1;
                let fits = (1..MAX_PLANNED_CASES).contains(&inputs.checked_mul(settings.len())?);
                (fits && (is_probe || !self.blocks.is_empty())).then_some(())?;
                self.search.add_block(points, *inputs);
                self.add_block(settings.clone(), *inputs);
            }
            Line::Trial { trial, result } => {
                let entry = result.entry(0, objective);
                let row = self.blocks.get_mut(trial.block)?.rows.get_mut(trial.row)?;
                *row.get_mut(trial.setting)? = Some(entry);
                let mut measure = self.measure.clone();
                row.iter().flatten().for_each(|entry| measure.add(entry));
                let worth = |entry: Entry| Worth {
                    value: measure.value(measure.scoring(), &entry),
                    failed: !entry.is_valid(),
                };
                self.search.tell(
                    trial.block,
                    trial.row,
                    row.iter().map(|it| it.map(worth)).collect(),
                );
                self.reopen();
                self.searched += 1;
                self.failures += u64::from(!entry.is_valid());
                self.seconds = result.seconds;
            }
            Line::Check(choice) => {
                let Choice { chosen, split, inputs, split_inputs, .. } = choice;
                let mut settings = split.iter().map(|it| &it.1).chain([chosen]);
                let most = *inputs.max(split_inputs);
                let fits = settings.all(|values| self.point_of(values).is_some())
                    && split.is_sorted_by(|a, b| a.0 < b.0)
                    && split.iter().all(|it| it.0 < self.search.sizes.0.len())
                    && most < MAX_PLANNED_CASES
                    && self.pool.comparisons(most as u64) == most as u64;
                fits.then_some(())?;
                self.reopen();
                self.check = Some(Check::new(choice.clone(), self.old_checks, &self.pool));
                self.may_split = self.search.sizes.0.len() > 1;
            }
            Line::Chosen { arm, index, result, seconds } => {
                let entry = Score::new(result, *seconds).entry(*index, objective);
                let result = match &**result {
                    TaskResult::Judged(record) => Ok(record.clone()),
                    TaskResult::Unjudged { case, .. } => Err(case.clone()),
                };
                self.check.as_mut()?.add(*arm, entry, Some(result))?;
                self.seconds = *seconds;
            }
            Line::Baseline { index, result } => {
                self.check.as_mut()?.add(Arm::Baseline, result.entry(*index, objective), None)?;
                self.seconds = result.seconds;
            }
        }
        Some(())
    }

    pub fn point_of(&self, values: &Values) -> Option<Point> {
        let parameters = self.search.parameters();
        let point = parameters.iter().zip(values).map(|(it, value)| it.coordinate(value));
        point.collect::<Option<_>>().filter(|_| values.len() == parameters.len())
    }
}
