//! A search that uses the problem's scoring, and the final check. No code here does I/O.

use super::budget::{Budget, Split};
use super::journal::{Line, Values};
use super::model::Worth;
use super::search::{Search, Trial};
use super::space::{Parameter, Point};
use crate::arena::stats::measure::{Entry, Measure};
use crate::arena::stats::paired::{Chances, Difference};
use crate::arena::store::format::Setting;

/// Far above any real block's size. The limit stops a damaged journal line from using all memory.
const MAX_PLANNED_CASES: usize = 10_000_000;

/// The settings and the results of one block of the search.
struct Ran {
    settings: Vec<Values>,
    /// The total number of inputs in all earlier blocks.
    first_input: u64,
    rows: Vec<Vec<Option<Entry>>>,
}

/// Compares the chosen setting with the solver's defaults, on inputs that the search never used.
pub(super) struct Check {
    pub values: Values,
    /// The budget under which the search ended.
    pub budget: Budget,
    pub chosen: Vec<Option<Entry>>,
    pub baseline: Vec<Option<Entry>>,
}

pub(super) struct Study {
    pub search: Search,
    /// Holds only the scoring rules. Results are added to clones of it.
    pub measure: Measure,
    pub split: Split,
    blocks: Vec<Ran>,
    pub check: Option<Check>,
    pub searched: u64,
    pub failures: u64,
    /// The number of checks that were discarded because a larger budget continued the search.
    pub old_checks: u32,
    /// The number of cases that the discarded checks ran.
    old_check_cases: u64,
    pub seconds: f64,
}

impl Study {
    pub fn new(parameters: Vec<Parameter>, seed: u64, measure: Measure, split: Split) -> Self {
        Self {
            search: Search::new(parameters, seed),
            measure,
            split,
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
        let results = self.check.iter().flat_map(|it| it.chosen.iter().chain(&it.baseline));
        self.searched + self.old_check_cases + results.flatten().count() as u64
    }

    /// Tells whether the budget covers the running trials, one more trial, and the check.
    pub fn can_search(&self, budget: Budget, running: u64) -> bool {
        let check = 2 * self.split.check_inputs(self.searched + running + 1);
        budget.allows(self.spent(), self.seconds, running + 1 + check)
    }

    /// Returns the next trial. If a new block was planned, also returns that block's journal line.
    pub fn ask(&mut self, slots: usize, running: usize) -> Option<(Trial, Option<Line>)> {
        let trial = self.search.ask(slots, running)?;
        let Some(block) = self.search.blocks().get(self.blocks.len()) else {
            return Some((trial, None));
        };
        let values = |point: &Point| -> Values {
            self.search.parameters().iter().zip(point).map(|(it, &at)| it.text(at)).collect()
        };
        let settings: Vec<Values> = block.points.iter().map(values).collect();
        let inputs = block.rows.len();
        self.add_block(settings.clone(), inputs);
        Some((trial, Some(Line::Block { settings, inputs })))
    }

    fn add_block(&mut self, settings: Vec<Values>, inputs: usize) {
        let first_input = self.blocks.last().map_or(0, |it| it.first_input + it.rows.len() as u64);
        let rows = vec![vec![None; settings.len()]; inputs];
        self.blocks.push(Ran { settings, first_input, rows });
    }

    pub fn input_of(&self, trial: Trial) -> u64 {
        self.split.search_input(self.blocks[trial.block].first_input + trial.row as u64)
    }

    pub fn values_of(&self, trial: Trial) -> &Values {
        &self.blocks[trial.block].settings[trial.setting]
    }

    pub fn settings(&self, values: &Values) -> Vec<Setting> {
        let setting = |(it, value): (&Parameter, &String)| Setting {
            name: it.name.clone(),
            value: value.clone(),
        };
        self.search.parameters().iter().zip(values).map(setting).collect()
    }

    fn tried(&self) -> impl Iterator<Item = (&Point, &Values)> {
        let blocks = self.search.blocks().iter().zip(&self.blocks);
        blocks.flat_map(|(block, ran)| block.points.iter().zip(&ran.settings))
    }

    /// Returns the chosen setting, or the best so far.
    pub fn best(&self) -> Option<&Values> {
        let so_far = || {
            let best = self.search.model()?.best();
            self.tried().find(|(point, _)| *point == best).map(|(_, values)| values)
        };
        self.check.as_ref().map(|check| &check.values).or_else(so_far)
    }

    /// Fits the model to all results. If a setting has been chosen, it stays the model's `best`.
    pub fn fit(&mut self) {
        let is_chosen =
            |values: &Values| self.check.as_ref().is_some_and(|it| it.values == *values);
        let chosen = self.tried().find(|(_, values)| is_chosen(values)).map(|it| it.0.clone());
        if let Some((model, chosen)) = self.search.fit().zip(chosen) {
            model.best = chosen;
        }
    }

    /// Forgets the check, because the search goes on.
    pub fn reopen(&mut self) {
        if let Some(check) = self.check.take() {
            self.old_checks += 1;
            self.old_check_cases += 2 * check.baseline.iter().flatten().count() as u64;
        }
    }

    /// Applies a journal line. Returns `None` if the line is inconsistent with the earlier lines.
    pub fn apply(&mut self, line: &Line) -> Option<()> {
        let objective = self.measure.objective;
        match line {
            Line::Start(_) => return None,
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
            Line::Check { chosen, inputs, budget } => {
                self.point_of(chosen)
                    .filter(|_| *inputs as u64 <= self.split.check_inputs(u64::MAX))?;
                self.reopen();
                let results = vec![None; *inputs];
                let (values, budget) = (chosen.clone(), *budget);
                self.check =
                    Some(Check { values, budget, chosen: results.clone(), baseline: results });
            }
            Line::Baseline { index, result } => {
                *self.check.as_mut()?.baseline.get_mut(*index)? =
                    Some(result.entry(*index, objective));
                self.seconds = result.seconds;
            }
        }
        Some(())
    }

    fn point_of(&self, values: &Values) -> Option<Point> {
        let parameters = self.search.parameters();
        let point = parameters.iter().zip(values).map(|(it, value)| it.coordinate(value));
        point.collect::<Option<_>>().filter(|_| values.len() == parameters.len())
    }

    /// Returns the chosen setting's gain over the solver's defaults, once the check is complete.
    pub fn difference(&self) -> Option<Difference> {
        let check = self.check.as_ref()?;
        let all = |results: &[Option<Entry>]| results.iter().copied().collect::<Option<Vec<_>>>();
        let (chosen, baseline) = (all(&check.chosen)?, all(&check.baseline)?);
        let mut measure = self.measure.clone();
        chosen.iter().chain(&baseline).for_each(|entry| measure.add(entry));
        // Each repeated check is another chance of a false positive, so the test gets stricter.
        let chances = Chances { extensions: self.old_checks, ..Chances::ONE };
        Difference::of(&measure, &chosen, &baseline, chances)
    }
}
