//! The one verdict on two runs of a history. Every view of a pair gets its figures from here.

use super::history::History;
use crate::arena::stats::measure::Entry;
use crate::arena::stats::paired::{Chances, Difference, Look, Outcome};
use crate::arena::store::recorded::State;

/// A run's index in the history, and some of its entries.
type Part<'a> = (usize, &'a [Entry]);

impl History {
    /// Compares two runs. Swapping them mirrors the result. Returns `None` if they share no input.
    pub fn difference(&self, run: usize, baseline: usize) -> Option<Difference> {
        self.difference_on((run, self.entries(run)), (baseline, self.entries(baseline)))
    }

    /// Compares two runs on some of their entries.
    pub(super) fn difference_on(&self, run: Part, baseline: Part) -> Option<Difference> {
        let difference = self.difference_in_group(run, baseline, 1)?;
        // A percentage is of the earlier run, so that it too is mirrored.
        Some(if run.0 < baseline.0 { difference.in_percent_of_run() } else { difference })
    }

    /// Compares two runs within one of `groups` groups of inputs.
    pub(super) fn difference_in_group(
        &self,
        (run, own): Part,
        (baseline, theirs): Part,
        groups: usize,
    ) -> Option<Difference> {
        let chances = Chances {
            run: groups * self.candidates(run, baseline),
            baseline: groups * self.candidates(baseline, run),
            look: self.look(run, baseline),
            ..Chances::ONE
        };
        let mut difference = Difference::of(&self.measure, own, theirs, chances)?;
        difference.more_seeds.take_if(|_| !self.can_extend(run, baseline));
        Some(difference)
    }

    /// Whether the verdict would be "better" if `run` were not the best. This helps to find the best,
    /// so it cannot depend on it.
    pub(super) fn is_clearly_better(&self, run: usize, other: usize) -> bool {
        let chances =
            Chances { look: self.look(run, other), ..Chances::among(self.sweep_around(run).len()) };
        let difference =
            Difference::of(&self.measure, self.entries(run), self.entries(other), chances);
        difference.is_some_and(|difference| difference.outcome == Outcome::Better)
    }

    /// Whether more seeds could settle the verdict on two runs that have this difference.
    pub fn needs_seeds(&self, run: usize, other: usize, difference: Option<Difference>) -> bool {
        let is_open = |it: Difference| it.outcome == Outcome::Unclear && it.obstacle.is_none();
        let have_results = [run, other].iter().all(|&run| self.runs[run].accepted > 0);
        self.can_extend(run, other) && have_results && difference.is_none_or(is_open)
    }

    /// Whether both runs can be given the same new seeds. Those would settle only the verdict on all
    /// inputs, and not a filtered one.
    pub fn can_extend(&self, run: usize, other: usize) -> bool {
        let (one, other) = (&self.runs[run], &self.runs[other]);
        !self.is_narrowed && one.generator.is_some() && one.generator == other.generator
    }

    fn look(&self, run: usize, other: usize) -> Look {
        let runs = [&self.runs[run], &self.runs[other]];
        // Seeds that a run got before the other one began were not added in view of this verdict.
        let is_after_a_look = |extended| runs.iter().all(|run| run.started <= Some(extended));
        if runs.iter().any(|run| run.state != State::Finished) {
            Look::Later
        } else if runs.iter().all(|run| run.is_whole_contest) {
            Look::WholeContest
        } else if runs
            .iter()
            .any(|run| run.extensions > 0 && run.extended.is_none_or(is_after_a_look))
        {
            Look::Later
        } else {
            Look::First
        }
    }

    /// Returns how many chances there were to find a run that seems better than `loser`, if that
    /// run is `winner`. The best run is picked from all runs, and a setting from its sweep. Only
    /// runs ahead of `loser` could have been picked, so the best two need no correction.
    fn candidates(&self, winner: usize, loser: usize) -> usize {
        let (sweep, losers_sweep) = (self.sweep_around(winner), self.sweep_around(loser));
        if sweep == losers_sweep {
            let leads = &self.leads_in_sweep;
            let ahead = sweep.filter(|&run| run != loser && leads[run] >= leads[loser]).count();
            // A ranking shows all of these pairs at once.
            return (ahead * (ahead + 1) / 2).max(1);
        }
        let mut between = sweep.end.min(losers_sweep.end)..sweep.start.max(losers_sweep.start);
        // Two runs that follow each other are compared whatever their scores, so neither is picked.
        let is_picked =
            self.best_of_folder == Some(winner) && between.any(|run| self.runs[run].can_be_best());
        let is_ahead = |&run: &usize| {
            run != loser && self.runs[run].can_be_best() && self.leads[run] >= self.leads[loser]
        };
        sweep.len().max(if is_picked { (0..self.runs.len()).filter(is_ahead).count() } else { 1 })
    }
}
