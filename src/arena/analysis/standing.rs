//! Chooses the runs that one run of a history is compared with.

use std::ops::Range;

use super::history::History;
use super::summary::Totals;
use crate::arena::stats::paired::{Chances, shared};

/// The runs that one run is compared with. Each number is an index into `History::runs`.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub run: usize,
    pub pinned: Option<usize>,
    /// The latest earlier run that shares enough inputs (see `History::is_short`), or failing that,
    /// any input. If that run is in a sweep, the sweep's leader is used.
    pub previous: Option<usize>,
    /// The best run, or the best of the others if `run` is the best.
    pub rival: Option<usize>,
    pub is_best: bool,
}

impl Standing {
    /// Returns the index of the run, and then of each run that it is compared with, without
    /// repeats.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![self.run];
        for other in [self.pinned, self.previous, self.rival].into_iter().flatten() {
            places.extend(Some(other).filter(|other| !places.contains(other)));
        }
        places
    }

    /// Returns the role of the run at `place`, such as "the run before".
    pub fn role(&self, place: usize) -> String {
        let best = if self.is_best { "the best of the others" } else { "the best" };
        let roles = [
            (self.pinned, "the pinned run"),
            (self.previous, "the run before"),
            (self.rival, best),
        ];
        let roles: Vec<&str> =
            roles.iter().filter(|it| it.0 == Some(place)).map(|it| it.1).collect();
        match roles.split_first() {
            Some((first, rest @ [_, ..])) => format!("{first}, which is {}", rest.join(" and ")),
            _ => roles.concat(),
        }
    }
}

impl History {
    /// Returns the run that a report is about: the latest, or the leader of its sweep.
    pub fn current(&self) -> usize {
        self.leader(&self.sweep_with(self.latest())).unwrap_or(self.latest())
    }

    pub fn pinned(&self) -> Option<usize> {
        self.runs.iter().rposition(|run| run.pinned.is_some())
    }

    pub fn standing(&self, run: usize) -> Standing {
        if self.runs[run].is_searching() {
            return Standing { run, pinned: None, previous: None, rival: None, is_best: false };
        }
        let shares_input = |other| shared(self.entries(run), self.entries(other)).next().is_some();
        let sweep = self.sweep_around(run);
        let mut others = self.ordinary_runs();
        others.retain(|&other| other != run && shares_input(other));
        // The sweep's ranking already compares this run with the other runs of the sweep.
        if others.iter().any(|other| !sweep.contains(other)) {
            others.retain(|other| !sweep.contains(other));
        }
        let earlier = || others.iter().copied().filter(|&other| other < sweep.start);
        let last = earlier().rfind(|&other| !self.is_short(other, run));
        let previous = last.or(earlier().next_back()).and_then(|last| {
            let its_sweep = self.sweep_around(last);
            self.leader(&earlier().filter(|other| its_sweep.contains(other)).collect::<Vec<_>>())
        });
        let is_best = self.best == Some(run);
        Standing {
            run,
            pinned: self.pinned().filter(|&pinned| pinned != run),
            previous,
            rival: if is_best { self.leader(&others) } else { self.best },
            is_best,
        }
    }

    /// Returns how many candidates the run and the baseline were each picked from. A sweep's leader
    /// is picked from the sweep's runs, and the best run is picked from all runs.
    pub fn chances(&self, standing: &Standing, baseline: usize) -> Chances {
        let is_given = [standing.pinned, standing.previous].contains(&Some(baseline));
        let rivals = match standing.rival == Some(baseline) && !is_given {
            true => self.runs.len() - 1,
            false => self.sweep_around(baseline).len(),
        };
        let sweep = self.sweep_around(standing.run);
        if sweep.contains(&baseline) {
            return Chances::among(sweep.len() * (sweep.len() - 1) / 2);
        }
        Chances { run: sweep.len(), baseline: rivals, extensions: 0 }
    }

    /// Returns the runs of the sweep that `run` belongs to, or nothing if `run` is alone.
    pub fn sweep_with(&self, run: usize) -> Vec<usize> {
        let sweep = self.sweep_around(run);
        if sweep.len() > 1 { sweep.collect() } else { Vec::new() }
    }

    fn sweep_around(&self, run: usize) -> Range<usize> {
        let mut sweep = self.sweep_up_to(self.latest());
        while run < sweep.start {
            sweep = self.sweep_up_to(sweep.start - 1);
        }
        sweep
    }

    /// Returns the sweep that ends with `last`, or that run alone.
    fn sweep_up_to(&self, last: usize) -> Range<usize> {
        let sweep = &self.runs[last].sweep;
        let belongs = |&run: &usize| {
            let is_repeat = |later: &Totals| later.settings == self.runs[run].settings;
            sweep.is_some()
                && self.runs[run].sweep == *sweep
                && !self.runs[run + 1..=last].iter().any(is_repeat)
        };
        (0..last).rev().take_while(belongs).last().unwrap_or(last)..last + 1
    }
}
