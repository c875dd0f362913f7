//! `gridwright extend --until-clear`: adds fresh seeds to two runs until their verdict is clear.
//!
//! After each round the verdict is read from the records, just as `report` reads it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use gridwright_numerics::sequential::next_batch;
use indicatif::ProgressBar;

use super::{Extend, variants};
use crate::arena::analysis::pair::Pair;
use crate::arena::report::Selection;
use crate::arena::report::export::text;
use crate::arena::report::words::verdict::{Wording, largest_possible};
use crate::arena::run::{Draft, Event, Heat};
use crate::arena::stats::paired::Outcome;
use crate::arena::store::format::CaseList;
use crate::arena::{Recorded, Seeds, Shard};
use crate::cli::console;
use crate::cli::failure::{Exit, Failure};
use crate::cli::report::{Json, write_json};
use crate::cli::run::seeds_meeting;
use crate::cli::run::setup::resume_hint;
use crate::text::{counted, printable};

/// In cases. It settles a gain of 0.5% under 2% noise 99 times in 100.
const DEFAULT_BUDGET: u64 = 2000;
/// The search for seeds that meet a run's `--where` ends after this many in a row that do not.
const MAX_SEEDS_SKIPPED: u64 = 10_000;

/// Why no more rounds are run.
enum End {
    /// The verdict is clear, or more seeds cannot make it so.
    Decided,
    OutOfBudget,
    OutOfTime,
    NoNewInput,
}

struct Settling<'a> {
    arguments: &'a Extend,
    stop: Arc<AtomicBool>,
    bar: ProgressBar,
    began: Instant,
    /// The cases that have been run, in both runs.
    spent: u64,
    /// The seeds that each run has been given.
    added: u64,
    /// The number of shared inputs before the last round, if that round added seeds.
    inputs_before: Option<usize>,
    /// The notes and warnings that have been printed. Each round would repeat them.
    said: Mutex<HashSet<String>>,
}

pub(super) fn execute(arguments: &Extend, runs: &[Recorded]) -> Result<Exit, Failure> {
    let folders: Vec<PathBuf> = runs.iter().map(|run| run.folders[0].clone()).collect();
    if folders.len() != 2 {
        return Err(Failure::new(
            "--until-clear compares two runs, as in: extend 7 12 --until-clear",
        ));
    }
    let mut settling = Settling {
        arguments,
        stop: console::catch_interrupts()?,
        bar: console::progress_bar(0, "{pos} new cases, {elapsed}  {msg}"),
        began: Instant::now(),
        spent: 0,
        added: 0,
        inputs_before: None,
        said: Mutex::default(),
    };
    loop {
        let selection = Selection::of_named(&folders)?;
        let contents = selection.contents();
        let runs: Vec<&Recorded> = contents.comparison.runs.iter().map(|it| it.run).collect();
        let pair = &contents.comparison.pairs[0];
        let round = settling.round(&runs, pair).inspect_err(|_| settling.bar.finish_and_clear());
        let Some(end) = round? else { continue };
        settling.bar.finish_and_clear();
        let ending = settling.ending(&end, pair)?;
        if arguments.json {
            console::say(ending);
            let json = Json { first: &contents, other_problems: &[], damaged: &[] };
            return write_json(&json, &mut std::io::stdout().lock()).map(|()| Exit::DONE);
        }
        return console::print(text::report(
            &[contents.standing_lines(), vec![ending]].concat(),
            &[],
        ));
    }
}

impl Settling<'_> {
    /// Runs one round, or returns why there is none.
    fn round(&mut self, runs: &[&Recorded], pair: &Pair) -> Result<Option<End>, Failure> {
        let inputs = pair.difference.map_or(0, |difference| difference.inputs);
        if !pair.needs_seeds {
            return Ok(Some(End::Decided));
        }
        if self.inputs_before == Some(inputs) {
            return Ok(Some(End::NoNewInput));
        }
        let verdict = Wording::of_pair(pair).line(&pair.totals.1.short_label());
        self.bar.set_message(printable(&verdict));

        // A round also runs the cases that have no result yet.
        let lacking: u64 =
            runs.iter().map(|it| it.manifest.cases.count() - it.records.len() as u64).sum();
        let Extend { budget, time, machines, .. } = self.arguments;
        let budget = budget.map(|it| it as u64).or(time.is_none().then_some(DEFAULT_BUDGET));
        let left = budget.map_or(u64::MAX, |budget| budget.saturating_sub(self.spent));
        if left < lacking && self.spent == 0 {
            let cases = counted(lacking, "case");
            return Err(Failure::new(format!(
                "these runs lack {cases}, which is more than the budget. Give a larger --budget"
            )));
        }
        let slots = machines.slots(threads(runs)) as u64;
        let wanted = next_batch(inputs as u64).max(slots.div_ceil(2));
        let count = match (left.saturating_sub(lacking) / 2, self.seeds_in_time(pair, slots)) {
            (0, _) => return Ok(Some(End::OutOfBudget)),
            (_, 0) => return Ok(Some(End::OutOfTime)),
            (in_budget, in_time) => wanted.min(in_budget).min(in_time),
        };
        let drafts = runs.iter().map(|run| self.arguments.draft(run, None, &self.stop));
        let mut drafts = drafts.collect::<Result<Vec<Draft>, _>>()?;
        let Some(fresh) = self.fresh_seeds(&drafts, count)? else {
            return Ok(Some(End::NoNewInput));
        };
        for draft in &mut drafts {
            draft.inputs = None;
            if let CaseList::Generated { seeds, .. } = &mut draft.manifest.cases {
                *seeds = seeds.union(&fresh);
            }
        }
        self.run(runs, &drafts)?;
        self.spent += lacking + 2 * fresh.count();
        self.added += fresh.count();
        self.inputs_before = Some(inputs);
        Ok(None)
    }

    /// Returns how many more seeds both runs can finish within `--for`, at the pace so far.
    fn seeds_in_time(&self, pair: &Pair, slots: u64) -> u64 {
        let Some(time) = self.arguments.time else { return u64::MAX };
        let elapsed = self.began.elapsed();
        let seconds_for_each = if self.spent > 0 {
            2.0 * elapsed.as_secs_f64() / self.spent as f64
        } else {
            let ms = [pair.totals.0, pair.totals.1].map(|run| run.mean_wall_ms.unwrap_or(0.0));
            (ms[0] + ms[1]) / 1000.0 / slots as f64
        };
        (Duration::saturating_sub(time, elapsed).as_secs_f64() / seconds_for_each) as u64
    }

    /// Returns up to `count` seeds that follow those of both runs, and meet the `--where` of each.
    fn fresh_seeds(&self, drafts: &[Draft], count: u64) -> Result<Option<Seeds>, Failure> {
        let last_seed = |draft: &Draft| match &draft.manifest.cases {
            CaseList::Generated { seeds, .. } => Some(seeds.get(seeds.count().checked_sub(1)?)),
            CaseList::Files { .. } => None,
        };
        let last = drafts.iter().filter_map(last_seed).max().unwrap_or(0);
        let mut unused = (last..=u64::MAX).skip(1);
        let (mut fresh, mut skipped) = (Vec::new(), 0);
        while (fresh.len() as u64) < count && skipped < MAX_SEEDS_SKIPPED {
            let candidates: Seeds = unused.by_ref().take(count as usize).collect();
            let mut kept = Some(candidates).filter(|seeds| seeds.count() > 0);
            for draft in drafts {
                kept = kept.map(|it| seeds_meeting(draft, &it, &self.stop)).transpose()?.flatten();
            }
            skipped = if kept.is_some() { 0 } else { skipped + count };
            fresh.extend(kept.iter().flat_map(Seeds::iter));
        }
        Ok((!fresh.is_empty()).then(|| fresh.into_iter().take(count as usize).collect()))
    }

    fn run(&self, runs: &[&Recorded], drafts: &[Draft]) -> Result<(), Failure> {
        let variants = variants(runs.iter().copied());
        let executor = self.arguments.machines.executor(threads(runs))?;
        let count = runs[0].manifest.shards.max(1);
        for number in 1..=count {
            let heat = Heat {
                out: &variants[0].folder,
                variants: &variants,
                shard: Shard { number, count },
                stops_early: false,
                stops_at_failure: false,
                executor: &*executor,
                stop: &self.stop,
            };
            heat.run(drafts.into(), &|event| self.hear(event)).inspect_err(|error| {
                resume_hint(error, "the same command").into_iter().for_each(|it| self.say(it));
            })?;
        }
        Ok(())
    }

    fn hear(&self, event: Event) {
        match event {
            Event::Counted(tallies) => {
                let new: u64 = tallies.iter().map(|tally| tally.done - tally.resumed).sum();
                self.bar.set_position(self.spent + new);
            }
            Event::Note(note) => self.say(format!("note: {note}")),
            Event::Warning(warning) => self.say(format!("warning: {warning}")),
            // The verdict names the failures, and the cases that were not judged.
            Event::Resumed(..) | Event::Failed(..) | Event::Unjudged(..) => {}
        }
    }

    fn say(&self, message: String) {
        if self.said.lock().is_ok_and(|mut said| said.insert(message.clone())) {
            self.bar.suspend(|| console::say(printable(&message)));
        }
    }

    /// Returns the line that says why the command stopped. It is an error if it could not start.
    fn ending(&self, end: &End, pair: &Pair) -> Result<String, Failure> {
        let cases = format!(
            "{} ({} for each run)",
            counted(self.spent, "new case"),
            counted(self.added, "seed")
        );
        let bound = pair.difference.as_ref().and_then(largest_possible);
        let bound =
            bound.map(|it| format!(" The largest difference that is still possible is {it}."));
        let bound = bound.unwrap_or_default();
        Ok(match end {
            End::Decided if pair.outcome != Outcome::Unclear && self.spent == 0 => {
                "The verdict is clear already, so nothing was run.".into()
            }
            End::Decided if pair.outcome != Outcome::Unclear => format!("Settled after {cases}."),
            End::Decided if self.spent == 0 => {
                let verdict = Wording::of_pair(pair).paragraph(&pair.totals.1.short_label());
                let (run, baseline) = pair.totals;
                let cause = match [run, baseline].into_iter().find(|it| it.generator.is_none()) {
                    Some(run) => format!(
                        "{} cannot get more seeds: it is a retry or a tuning, or has files as inputs",
                        run.label()
                    ),
                    None if run.generator != baseline.generator => {
                        "these runs gave the generator different flags".into()
                    }
                    None => format!("more seeds cannot settle this verdict. {verdict}"),
                };
                return Err(Failure::new(printable(&cause)));
            }
            End::Decided => format!("Stopped after {cases}, since more seeds cannot settle it."),
            End::OutOfBudget => format!("The budget ran out after {cases}.{bound}"),
            End::OutOfTime => format!("The time ran out after {cases}.{bound}"),
            End::NoNewInput => {
                format!("Stopped after {cases}, since new seeds give no new input.{bound}")
            }
        })
    }
}

fn threads(runs: &[&Recorded]) -> usize {
    runs.iter().map(|run| run.manifest.threads).max().unwrap_or(1)
}
