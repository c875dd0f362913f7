//! Chooses the runs that one run of a history is compared with.

use std::ops::Range;

use super::history::History;
use super::summary::{Disqualification, Totals};
use crate::arena::stats::shared::shared;
use crate::arena::store::format::Purpose;

/// The runs that one run is compared with. Each number is an index into `History::runs`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    pub run: usize,
    /// The run whose failures `run` tries again. A retry is compared with no other run.
    pub retried: Option<usize>,
    pub pinned: Option<usize>,
    /// The latest earlier run that shares enough inputs (see `History::is_short`), or failing that,
    /// any input. Runs with looser limits or `--where` are passed over, unless `run` is one too. A
    /// sweep is represented by its leader.
    pub previous: Option<usize>,
    /// Whether other runs lie between `previous` and `run`.
    pub skips_runs: bool,
    /// The best run, or the best of the others if `run` is the best.
    pub rival: Option<usize>,
    pub is_best: bool,
}

impl Standing {
    /// Returns the index of the run, and then of each run that it is compared with, without
    /// repeats.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![self.run];
        for other in [self.retried, self.pinned, self.previous, self.rival].into_iter().flatten() {
            places.extend(Some(other).filter(|other| !places.contains(other)));
        }
        places
    }
}

impl History {
    /// Returns the run that a report is about: the latest, or the leader of its sweep.
    pub fn current(&self) -> usize {
        self.leader(&self.sweep_with(self.latest())).unwrap_or(self.latest())
    }

    pub fn pinned(&self) -> Option<usize> {
        self.listed.iter().copied().rfind(|&run| self.runs[run].pinned.is_some())
    }

    pub(super) fn retried_by(&self, run: usize) -> Option<usize> {
        self.place_of_folder(self.runs[run].retry_of.as_ref()?.as_ref())
    }

    pub fn standing(&self, run: usize) -> Standing {
        if self.runs[run].planned == 0 || self.runs[run].purpose == Purpose::Retry {
            return Standing { run, retried: self.retried_by(run), ..Standing::default() };
        }
        let shares_input = |other| shared(self.entries(run), self.entries(other)).next().is_some();
        let sweep = self.sweep_around(run);
        let mut others = self.listed.clone();
        others.retain(|&it| it != run && self.runs[it].purpose.is_ordinary() && shares_input(it));
        // The sweep's ranking already compares this run with the other runs of the sweep.
        if others.iter().any(|other| !sweep.contains(other)) {
            others.retain(|other| !sweep.contains(other));
        }
        let earlier = || others.iter().copied().filter(|&other| other < sweep.start);
        let is_alike = |other: usize| match self.runs[other].disqualified {
            None | Some(Disqualification::NoValidAnswer) => true,
            reason => reason == self.runs[run].disqualified,
        };
        let alike = || earlier().filter(|&other| is_alike(other));
        let last = alike().rfind(|&other| !self.is_short(other, run)).or(alike().next_back());
        let previous = last.or(earlier().next_back()).and_then(|last| {
            let its_sweep = self.sweep_around(last);
            self.leader(&earlier().filter(|other| its_sweep.contains(other)).collect::<Vec<_>>())
        });
        let is_best = self.best == Some(run);
        others.retain(|&other| self.runs[other].can_be_best() && !self.runs[other].has_other_tools);
        Standing {
            run,
            retried: None,
            pinned: self.pinned().filter(|&pinned| pinned != run),
            previous,
            skips_runs: previous.is_some_and(|it| self.sweep_around(it).end < sweep.start),
            rival: if is_best { self.leader(&others) } else { self.best },
            is_best,
        }
    }

    /// Returns the runs of the sweep that `run` belongs to, or nothing if `run` is alone.
    pub fn sweep_with(&self, run: usize) -> Vec<usize> {
        let sweep = self.sweep_around(run);
        if sweep.len() > 1 { sweep.collect() } else { Vec::new() }
    }

    pub(super) fn sweep_around(&self, run: usize) -> Range<usize> {
        self.sweeps[run].clone()
    }
}

/// Returns for each run the runs of its sweep, or that run alone. A repeated setting starts a new
/// sweep.
pub(super) fn sweeps(runs: &[Totals]) -> Vec<Range<usize>> {
    let mut sweeps = vec![0..0; runs.len()];
    let mut end = runs.len();
    while let Some(last) = end.checked_sub(1) {
        let belongs = |&run: &usize| {
            let is_repeat = |later: &Totals| later.settings == runs[run].settings;
            runs[last].sweep.is_some()
                && runs[run].sweep == runs[last].sweep
                && !runs[run + 1..end].iter().any(is_repeat)
        };
        let start = (0..last).rev().take_while(belongs).last().unwrap_or(last);
        sweeps[start..end].fill(start..end);
        end = start;
    }
    sweeps
}
