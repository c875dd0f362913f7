//! All the runs of one problem, in the order that they were made.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;

use super::comparison::{Subject, VariableNames};
use super::ranking::{contenders, leader};
use super::summary::Totals;
use crate::arena::Recorded;
use crate::arena::stats::measure::{Bests, KnownCosts, relative_score};
use crate::arena::stats::statistics::mean;
use crate::arena::store::format::{Manifest, Objective};

/// It keeps a few bytes of each case, so the runs need never be in memory together.
#[derive(Serialize)]
pub(crate) struct History {
    #[serde(flatten)]
    pub subject: Subject,
    pub variables: Vec<String>,
    /// The oldest first, and never empty. Relative scores are on the best of them all.
    pub runs: Vec<Totals>,
    #[serde(skip)]
    pub bests: Bests,
    #[serde(skip)]
    digests: Vec<Digest>,
}

struct Digest {
    /// Each input by its number in `bests`, with the run's measure on it.
    measures: Vec<(usize, Option<f64>)>,
    /// What the runs of one sweep have in common.
    sweep: Option<String>,
}

/// The runs that one is measured against, as places in `History::runs`.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Standing {
    pub run: usize,
    /// The last before it, and before its sweep, with an input in common. Of an earlier sweep, it
    /// is the leader: to beat whichever setting happens to be the last says nothing.
    pub previous: Option<usize>,
    /// The best of the others.
    pub rival: Option<usize>,
    /// `run` if it is ahead of `rival`, and else that.
    pub best: usize,
}

impl Standing {
    /// The run, and then those that it is measured against, each once.
    pub fn places(&self) -> Vec<usize> {
        let mut places: Vec<usize> =
            [Some(self.run), self.previous, self.rival].into_iter().flatten().collect();
        places.dedup();
        places
    }
}

impl History {
    /// The runs must be of one problem. `None` if there are none.
    pub fn of(
        runs: impl IntoIterator<Item = impl Borrow<Recorded>>,
        known: KnownCosts,
    ) -> Option<Self> {
        let mut runs = runs.into_iter().peekable();
        let subject = Subject::of(&runs.peek()?.borrow().manifest);
        let mut bests = Bests::new(subject.objective, known);
        let mut variables = VariableNames::default();
        let mut rows = Vec::new();
        for run in runs {
            let run = run.borrow();
            variables.add(run);
            let measures = bests.add_run(run.records.values());
            rows.push((Totals::of(run), Digest { measures, sweep: sweep_of(run) }));
        }
        rows.sort_by(|(a, _), (b, _)| (a.started, &a.name).cmp(&(b.started, &b.name)));
        let (runs, digests) = rows.into_iter().unzip();
        let mut history = Self { subject, variables: variables.in_order, runs, bests, digests };
        if history.subject.objective != Objective::Exact {
            for run in 0..history.runs.len() {
                let relative = mean(history.points(run).map(|(_, points)| points));
                history.runs[run].means.relative_score = relative;
            }
        }
        Some(history)
    }

    pub fn latest(&self) -> usize {
        self.runs.len() - 1
    }

    /// The run that a report is about: the latest, or the leader of its sweep.
    pub fn current(&self) -> usize {
        self.leader(self.sweep_up_to(self.latest())).unwrap_or(self.latest())
    }

    /// The one that a ranking of these runs puts first.
    pub fn leader(&self, runs: impl Iterator<Item = usize>) -> Option<usize> {
        let lead = |run, other| Some(self.overlap(run, &self.points(other).collect())?.lead);
        leader(&contenders(runs, |run| self.runs[run].recorded), lead)
    }

    pub fn has_relative_scores(&self) -> bool {
        self.bests.are_telling()
    }

    pub fn has_same_inputs_throughout(&self) -> bool {
        let inputs = |digest: &Digest| {
            let mut inputs: Vec<usize> = digest.measures.iter().map(|&(input, _)| input).collect();
            inputs.sort_unstable();
            inputs
        };
        // A run without results has no mean to be misled by.
        let mut each = self.digests.iter().map(inputs).filter(|inputs| !inputs.is_empty());
        let first = each.next();
        each.all(|inputs| Some(inputs) == first)
    }

    /// The number of each input of a run, with its relative score there.
    fn points(&self, run: usize) -> impl Iterator<Item = (usize, f64)> {
        let measures = self.digests[run].measures.iter();
        measures.map(|&(input, own)| (input, relative_score(own, self.bests.by_number(input))))
    }

    /// Means over different inputs do not compare, so each other run is judged by its lead over
    /// this one on those that they share. A lucky trial on a few seeds is kept from being the best
    /// by asking for half as many shared inputs as any run has.
    pub fn standing(&self, run: usize) -> Standing {
        let own: HashMap<usize, f64> = self.points(run).collect();
        let others = (0..self.runs.len()).filter(|&other| other != run);
        let mut overlaps: Vec<Overlap> =
            others.filter_map(|other| self.overlap(other, &own)).collect();
        let sweep = self.sweep_around(run);
        // Its sweep's ranking already sets it against the settings that it beats.
        if overlaps.iter().any(|overlap| !sweep.contains(&overlap.other)) {
            overlaps.retain(|overlap| !sweep.contains(&overlap.other) || overlap.lead > 0.0);
        }
        let most_shared = overlaps.iter().map(|overlap| overlap.shared).max().unwrap_or(0);
        let rival = overlaps
            .iter()
            .filter(|overlap| 2 * overlap.shared >= most_shared)
            .max_by(|a, b| a.lead.total_cmp(&b.lead));
        let sharing = || overlaps.iter().map(|overlap| overlap.other);
        let previous = sharing().rfind(|&other| other < sweep.start).and_then(|last| {
            let its_sweep = self.sweep_around(last);
            self.leader(sharing().filter(|other| its_sweep.contains(other)))
        });
        Standing {
            run,
            previous,
            rival: rival.map(|rival| rival.other),
            best: rival.filter(|rival| rival.lead >= 0.0).map_or(run, |rival| rival.other),
        }
    }

    /// How a run does on the inputs that it shares with `points`.
    fn overlap(&self, other: usize, points: &HashMap<usize, f64>) -> Option<Overlap> {
        let leads = self.points(other).filter_map(|(input, own)| Some(own - points.get(&input)?));
        let (shared, sum) = leads.fold((0, 0.0), |(count, sum), lead| (count + 1, sum + lead));
        (shared > 0).then(|| Overlap { other, shared, lead: sum / shared as f64 })
    }

    /// The places of the runs of the sweep that the latest run belongs to, if it has several.
    pub fn latest_sweep(&self) -> Vec<usize> {
        let sweep = self.sweep_up_to(self.latest());
        if sweep.len() > 1 { sweep.collect() } else { Vec::new() }
    }

    fn sweep_around(&self, run: usize) -> Range<usize> {
        let mut sweep = self.sweep_up_to(self.latest());
        while run < sweep.start {
            sweep = self.sweep_up_to(sweep.start - 1);
        }
        sweep
    }

    /// The sweep that ends with `last`, or that run alone.
    fn sweep_up_to(&self, last: usize) -> Range<usize> {
        let sweep = &self.digests[last].sweep;
        let belongs = |&run: &usize| {
            let is_repeat = |later: &Totals| later.settings == self.runs[run].settings;
            sweep.is_some()
                && self.digests[run].sweep == *sweep
                && !self.runs[run + 1..=last].iter().any(is_repeat)
        };
        (0..last).rev().take_while(belongs).last().unwrap_or(last)..last + 1
    }
}

struct Overlap {
    other: usize,
    shared: usize,
    lead: f64,
}

fn sweep_of(run: &Recorded) -> Option<String> {
    let manifest = &run.manifest;
    let parent = run.folders.first().and_then(|folder| folder.parent());
    let names: Vec<&str> = manifest.settings.iter().map(|setting| &*setting.name).collect();
    let Manifest { command, solver_sha1, solver_files, limits, .. } = manifest;
    (!names.is_empty())
        .then(|| format!("{:?}", (parent, names, command, solver_sha1, solver_files, limits)))
}
