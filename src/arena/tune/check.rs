//! The final check: what the search chose, and how that does on inputs of its own.

use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::journal::Values;
use crate::arena::stats::measure::{Entry, Measure};
use crate::arena::stats::paired::{Chances, Difference, Look, Outcome};
use crate::arena::store::format::{Record, Unjudged};

/// With fewer repeats of each input, their spread says too little about the solver's noise.
const MIN_ROUNDS: usize = 3;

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
    /// Returns the setting that an arm gives to an input of this band.
    pub fn values(&self, arm: Arm, band: usize) -> &[String] {
        match arm {
            Arm::Baseline => &[],
            Arm::Single => &self.chosen,
            Arm::Split => self.split.iter().rfind(|it| it.0 <= band).map_or(&[], |it| &it.1),
        }
    }
}

pub(super) struct Check {
    pub choice: Choice,
    /// For each arm, its result in each comparison.
    entries: [Vec<Option<Entry>>; 3],
    /// The whole results of the tuned arms. Those of the advised arm become the run's results.
    pub results: Vec<(Arm, usize, Result<Record, Unjudged>)>,
    /// The number of earlier checks. Each was another chance of a false verdict.
    pub earlier: u32,
    /// The comparisons begin again at the first input after this many.
    pub round: usize,
}

impl Check {
    pub fn new(choice: Choice, earlier: u32, round: usize) -> Self {
        let counts = [choice.inputs, choice.inputs.max(choice.split_inputs), choice.split_inputs];
        Self {
            entries: counts.map(|it| vec![None; it]),
            choice,
            results: Vec::new(),
            earlier,
            round,
        }
    }

    /// Returns whether the result is new, or `None` if the check has no such case.
    pub fn add(&mut self, arm: Arm, entry: Entry) -> Option<bool> {
        Some(self.entries[arm as usize].get_mut(entry.input as usize)?.replace(entry).is_none())
    }

    pub fn entries(&self, arm: Arm) -> impl Iterator<Item = Entry> {
        self.entries[arm as usize].iter().flatten().copied()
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
            arms.retain(|&arm| number < self.entries[arm as usize].len());
            let first = number % arms.len();
            arms.rotate_left(first);
            arms.into_iter().map(move |arm| (arm, number))
        };
        let all = (0..self.entries[Arm::Single as usize].len()).flat_map(turns);
        all.filter(|&(arm, number)| self.entries[arm as usize][number].is_none())
    }

    pub fn is_complete(&self) -> bool {
        self.entries.iter().flatten().all(Option::is_some)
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
        let chances = Chances { look, extensions: self.earlier, ..Chances::ONE };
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
