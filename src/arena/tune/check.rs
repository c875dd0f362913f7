//! The final check: what the search chose, and how that does on inputs of its own.

use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::journal::Values;
use super::pool::Pool;
use crate::arena::stats::measure::{Entry, Measure};
use crate::arena::stats::paired::{Chances, Difference, Look, Outcome};
use crate::arena::store::format::{Record, Unjudged};

/// With fewer repeats of each input, their spread says too little about the solver's noise.
const MIN_ROUNDS: usize = 3;

/// A case's result, as a run keeps it.
type Whole = Result<Record, Unjudged>;

/// What the check runs.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Arm {
    /// The solver's present constants.
    Baseline,
    /// The best setting for all sizes.
    Single,
    /// A setting for each range of sizes.
    Split,
}

/// What the search chose.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Choice {
    pub chosen: Values,
    /// The number of comparisons with the present constants.
    pub inputs: usize,
    /// The budget under which the search ended.
    pub budget: Budget,
    /// For each range of sizes, its first band and its setting. Empty if no split seemed to pay.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub split: Vec<(usize, Values)>,
    /// The number of comparisons of `split` with `chosen`.
    #[serde(default)]
    pub split_inputs: usize,
}

impl Choice {
    /// Returns the setting of an arm in the comparison with this number.
    pub fn values(&self, arm: Arm, number: usize, pool: &Pool) -> &[String] {
        let band = pool.band_of(pool.check_input(number).1);
        match arm {
            Arm::Baseline => &[],
            Arm::Single => &self.chosen,
            Arm::Split => self.split.iter().rfind(|it| it.0 <= band).map_or(&[], |it| &it.1),
        }
    }

    /// Whether the split has the single setting in this comparison. One result then serves both,
    /// which saves a case and adds no noise to their difference.
    pub fn is_shared(&self, number: usize, pool: &Pool) -> bool {
        self.values(Arm::Split, number, pool) == self.chosen
    }
}

pub(super) struct Check {
    pub choice: Choice,
    /// For each arm, its result in each comparison.
    entries: [Vec<Option<Entry>>; 3],
    /// For each comparison of the split, `Choice::is_shared`.
    shared: Vec<bool>,
    /// The whole results of the tuned arms. Those of the advised arm become the run's results.
    results: Vec<(Arm, usize, Whole)>,
    /// The number of earlier checks. Each was another chance of a false verdict.
    pub earlier: u32,
    /// The comparisons begin again at the first input after this many.
    round: usize,
}

impl Check {
    pub fn new(choice: Choice, earlier: u32, pool: &Pool) -> Self {
        let counts = [choice.inputs, choice.inputs.max(choice.split_inputs), choice.split_inputs];
        Self {
            entries: counts.map(|it| vec![None; it]),
            shared: (0..choice.split_inputs).map(|number| choice.is_shared(number, pool)).collect(),
            choice,
            results: Vec::new(),
            earlier,
            round: pool.held_count() as usize,
        }
    }

    /// Returns the arm whose case gives `arm` its result in this comparison.
    fn source(&self, arm: Arm, number: usize) -> Arm {
        if arm == Arm::Split && self.shared.get(number) == Some(&true) { Arm::Single } else { arm }
    }

    /// Keeps the first result of a case. Returns `None` if the check has no such case.
    pub fn add(&mut self, arm: Arm, entry: Entry, whole: Option<Whole>) -> Option<()> {
        let number = entry.input as usize;
        let known = self.entries[arm as usize].get_mut(number)?;
        if known.is_none() {
            *known = Some(entry);
            self.results.extend(whole.map(|whole| (arm, number, whole)));
        }
        Some(())
    }

    pub fn entries(&self, arm: Arm) -> impl Iterator<Item = Entry> {
        let entry = move |number| self.entries[self.source(arm, number) as usize][number];
        (0..self.entries[arm as usize].len()).filter_map(entry)
    }

    /// Returns an arm's whole results in the first round, each with its comparison's number.
    pub fn results(&self, arm: Arm) -> impl Iterator<Item = (usize, &Whole)> {
        let is_own =
            move |it: &&(Arm, usize, _)| it.0 == self.source(arm, it.1) && it.1 < self.round;
        self.results.iter().filter(is_own).map(|it| (it.1, &it.2))
    }

    /// Returns the number of comparisons against this arm.
    pub fn comparisons(&self, other: Arm) -> usize {
        if other == Arm::Baseline { self.choice.inputs } else { self.choice.split_inputs }
    }

    pub fn cases_run(&self) -> u64 {
        self.entries.iter().flatten().flatten().count() as u64
    }

    /// Returns the cases that have no result. The arms take turns at going first, so that the
    /// machine's load affects all equally.
    pub fn missing(&self) -> impl Iterator<Item = (Arm, usize)> {
        let turns = |number: usize| {
            let mut arms = vec![Arm::Baseline, Arm::Single, Arm::Split];
            arms.retain(|&arm| {
                number < self.entries[arm as usize].len() && self.source(arm, number) == arm
            });
            let first = number % arms.len();
            arms.rotate_left(first);
            arms.into_iter().map(move |arm| (arm, number))
        };
        let all = (0..self.entries[Arm::Single as usize].len()).flat_map(turns);
        all.filter(|&(arm, number)| self.entries[arm as usize][number].is_none())
    }

    pub fn is_complete(&self) -> bool {
        let cases: usize = self.entries.iter().map(Vec::len).sum();
        self.cases_run() == (cases - self.shared.iter().filter(|it| **it).count()) as u64
    }

    /// Returns the gain of one arm over another, once the check is complete.
    pub fn gain(&self, rules: &Measure, arm: Arm, other: Arm) -> Option<Difference> {
        self.is_complete().then_some(())?;
        let [own, theirs] = [arm, other].map(|arm| {
            let on_input = |it: Entry| Entry { input: it.input % self.round as u32, ..it };
            let mut entries: Vec<Entry> = self.entries(arm).map(on_input).collect();
            entries.sort_by_key(|entry| entry.input);
            entries
        });
        let mut measure = rules.clone();
        own.iter().chain(&theirs).for_each(|entry| measure.add(entry));
        let look = match other {
            _ if self.comparisons(other) >= MIN_ROUNDS * self.round => Look::Repeated,
            Arm::Baseline => Look::First,
            _ => Look::Only,
        };
        let chances = Chances { look, earlier_checks: self.earlier, ..Chances::ONE };
        Difference::of(&measure, &own, &theirs, chances)
    }

    /// Returns the split only if it has proved better than one setting.
    pub fn advised(&self, rules: &Measure) -> Arm {
        match self.gain(rules, Arm::Split, Arm::Single) {
            Some(gain) if gain.outcome == Outcome::Better => Arm::Split,
            _ => Arm::Single,
        }
    }
}
