//! What `run` says while it works, and when it has finished.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::ProgressBar;

use super::setup::resume_hint;
use crate::arena::report::export::text;
use crate::arena::report::table::Medium;
use crate::arena::report::{Failures, Selection, figures};
use crate::arena::run::{Event, Heat, Tally, Variant};
use crate::arena::store::format::{Manifest, Objective, Record, Setting, Verdict};
use crate::arena::{Error, load_one, quoted};
use crate::cli::console;
use crate::cli::failure::{Exit, Failure};
use crate::cli::report::{Json, write_json};
use crate::text::{counted, printable};

/// Only this many unjudged cases are printed. The record has all of them.
const MAX_UNJUDGED_SHOWN: usize = 10;

pub(in crate::cli) struct Watcher<'a> {
    heat: &'a Heat<'a>,
    variants: &'a [Variant],
    objective: Objective,
    /// Whether the user's own problem has right and wrong answers, so that a failure is the news.
    is_test: bool,
    /// The failures that have been printed.
    shown: Mutex<BTreeSet<(String, Verdict, String)>>,
    prints_json: bool,
    out: &'a Path,
    /// Whether `out` is a new folder that was made because `--out` was not given.
    pub is_new_folder: bool,
    /// Says why earlier results still count.
    pub assurance: &'static str,
    /// A phrase for the command that resumes the run.
    again: String,
    bar: ProgressBar,
    unjudged: AtomicUsize,
}

impl<'a> Watcher<'a> {
    pub fn new(heat: &'a Heat, manifest: &Manifest, again: String, prints_json: bool) -> Self {
        let bar = console::progress_bar(0, "[{bar:30}] {pos}/{len}  eta {eta:>3}  {msg}");
        Self {
            heat,
            variants: heat.variants,
            prints_json,
            objective: manifest.objective(),
            is_test: manifest.objective() == Objective::Exact && !manifest.is_built_in(),
            shown: Mutex::default(),
            out: heat.out,
            is_new_folder: false,
            assurance: "The solver is unchanged.",
            again,
            bar,
            unjudged: AtomicUsize::new(0),
        }
    }

    fn say(&self, message: &str) {
        self.bar.suspend(|| console::say(printable(message)));
    }

    pub fn hear(&self, event: Event) {
        match event {
            Event::Resumed(folder, count) => self.say(&format!(
                "note: reusing {} from {}. {}",
                counted(count, "old result"),
                folder.display(),
                self.assurance
            )),
            Event::Note(note) => self.say(&format!("note: {note}")),
            Event::Counted(_) if self.bar.is_hidden() => {}
            Event::Counted(tallies) => self.show(tallies),
            Event::Failed(variant, record) => self.show_failure(variant, record),
            Event::Unjudged(variant, case) => {
                if self.unjudged.fetch_add(1, Ordering::Relaxed) < MAX_UNJUDGED_SHOWN {
                    self.say(&format!(
                        "{}{}: not judged: {}",
                        self.label(variant),
                        case.case,
                        case.reason
                    ));
                }
            }
            Event::Warning(warning) => self.say(&format!("warning: {warning}")),
        }
    }

    /// Prints a failure as it happens, unless the same one has been printed.
    fn show_failure(&self, variant: &Variant, record: &Record) {
        let (label, Record { case, verdict, detail, .. }) = (self.label(variant), record);
        let is_new = || {
            self.shown
                .lock()
                .is_ok_and(|mut it| it.insert((label.clone(), *verdict, detail.clone())))
        };
        if !self.bar.is_hidden() && is_new() {
            self.say(&format!("{label}{case}: {}: {detail}", verdict.words()));
        }
    }

    /// Returns what tells a variant from the others, to put before a line about it.
    fn label(&self, variant: &Variant) -> String {
        match variant.folder.parent() == Some(self.out) && !variant.settings.is_empty() {
            true => settings(&variant.settings) + ": ",
            false if self.variants.len() > 1 => format!("{}: ", variant.folder.display()),
            false => String::new(),
        }
    }

    fn show(&self, tallies: &[Tally]) {
        let tried = |tally: &Tally| tally.done + tally.faults + tally.undecided;
        let due =
            |tally: &Tally| if tally.beaten_by.is_some() { tried(tally) } else { tally.planned };
        self.bar.set_length(tallies.iter().map(due).sum());
        self.bar.set_position(tallies.iter().map(tried).sum());
        self.bar.set_message(match tallies {
            [only] => self.counts(only),
            _ => {
                let unbeaten = tallies.iter().filter(|tally| tally.beaten_by.is_none());
                counted(unbeaten.count(), "setting")
            }
        });
    }

    fn counts(&self, tally: &Tally) -> String {
        let failed = tally.done - tally.accepted;
        let mut text = format!("{} accepted, {failed} failed", tally.accepted);
        let unjudged = tally.faults + tally.undecided;
        if unjudged > 0 {
            text += &format!(", {unjudged} not judged");
        }
        if let Some((mean, is_partial)) =
            figures::own_mean(tally.score, tally.accepted, tally.done, self.objective)
        {
            let scope = match (is_partial, unjudged) {
                (true, _) => " where accepted",
                (false, 0) => "",
                (false, _) => " where judged",
            };
            text += &format!(", mean score {mean}{scope}");
        }
        text
    }

    pub fn conclude(&self, result: Result<Vec<Tally>, Error>) -> Result<Exit, Failure> {
        self.bar.finish_and_clear();
        let out = quoted(&self.out.to_string_lossy());
        let again = &self.again;
        let tallies = result
            .inspect_err(|error| resume_hint(error, again).iter().for_each(|it| self.say(it)))?;
        self.show_first_failure(&tallies);
        let summary = self.summary(&tallies);
        let printed = match self.prints_json {
            true => {
                summary.lines().for_each(console::say);
                Ok(Exit::DONE)
            }
            false => console::print(summary),
        };
        if self.is_new_folder {
            self.say(&format!("Recorded in {out}"));
        }
        let printed = printed.and_then(|_| self.compare());
        if tallies.iter().any(|tally| tally.accepted < tally.done) {
            self.say(&format!("To inspect the failures: gridwright report {out} --failures"));
            if self.heat.stops_at_failure || self.is_test {
                return printed.map(|_| Exit::REJECTED);
            }
        }
        let faults: u64 = tallies.iter().map(|tally| tally.faults).sum();
        let unjudged = faults + tallies.iter().map(|tally| tally.undecided).sum::<u64>();
        if unjudged == 0 {
            return printed;
        }
        let (advice, exit) = match faults {
            0 => (format!("give {again} a longer --judge-time"), Exit::OUT_OF_BUDGET),
            _ if self.is_test => {
                ("an answer file is missing, or a tool failed".into(), Exit::BAD_INPUT)
            }
            _ => ("see what the problem's tools said".into(), Exit::BAD_INPUT),
        };
        let message = format!("{} could not be judged: {advice}", counted(unjudged, "case"));
        Err(Failure::new(printable(&message)).with_exit(exit))
    }

    /// Prints the first failure. A count alone would not show whether the command line is wrong or
    /// the solver has a bug.
    fn show_first_failure(&self, tallies: &[Tally]) {
        let mut variants = self.variants.iter().zip(tallies);
        if let Some((variant, _)) = variants.find(|(_, tally)| tally.accepted < tally.done)
            && let Ok(run) = load_one(&variant.folder)
            && let Some(failure) = if self.is_test {
                Some(Failures::of(&run).brief())
            } else {
                Failures::first_of(&run)
            }
        {
            console::say(format!("First failure: {}{failure}", printable(&self.label(variant))));
        }
    }

    /// Returns one line for the run, or one for each setting of a sweep.
    fn summary(&self, tallies: &[Tally]) -> String {
        let line = |(variant, tally): (&Variant, &Tally)| {
            let cases = counted(tally.done + tally.faults + tally.undecided, "case");
            let mut line = format!("{}{cases}", self.label(variant));
            if tally.resumed > 0 {
                line += &format!(" ({} recorded earlier)", tally.resumed);
            }
            line += &format!(": {}", self.counts(tally));
            if let Some(winner) = tally.beaten_by.filter(|_| tally.done < tally.planned) {
                let winner = settings(&self.variants[winner].settings);
                line += &format!("; stopped early, as {winner} is clearly better");
            }
            printable(&line) + "\n"
        };
        self.variants.iter().zip(tallies).map(line).collect()
    }

    /// Prints the ranking of a sweep, and compares the run with the others in its folder. A single
    /// shard is not compared.
    fn compare(&self) -> Result<Exit, Failure> {
        if self.heat.shard.count > 1 && !self.prints_json {
            return Ok(Exit::DONE);
        }
        let folders: Vec<PathBuf> = self.variants.iter().map(|it| it.folder.clone()).collect();
        let selection = Selection::around(&folders)?;
        let contents = selection.contents();
        if self.prints_json {
            let json = Json { first: &contents, other_problems: &[], damaged: &[] };
            return write_json(&json, &mut std::io::stdout().lock()).map(|()| Exit::DONE);
        }
        if contents.ranking.is_some() {
            let ranking =
                text::report(&contents.ranking_lines(), &contents.topic_tables(Medium::Text));
            console::print(format!("\n{ranking}"))?;
        }
        let lines = text::report(&contents.lines_after_run(), &[]);
        if self.is_new_folder || self.variants.len() > 1 && contents.ranking.is_none() {
            return console::print(lines);
        }
        // With --out, standard output is the one line that scripts read.
        lines.lines().for_each(console::say);
        Ok(Exit::DONE)
    }
}

fn settings(settings: &[Setting]) -> String {
    settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ")
}
