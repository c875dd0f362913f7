//! `gridwright stress`.

use std::time::Duration;

use super::args::{self, PuzzleName, SolverArgs};
use super::failure::{Exit, Failure};
use super::{Job, console, generate};
use crate::arena::{Finding, Hunt};
use crate::puzzle::Puzzle;
use crate::text::{counted, printable};

/// The lines of an answer that are shown.
const SHOWN_LINES: usize = 70;

/// Find an input on which a solver fails, shrink it, and print it
#[derive(clap::Args)]
#[command(mut_arg("command", |command| command.required(true)), after_help = "\
Exits 1 with the failing input on standard output, or 0 if none was found.

Examples:
  gridwright stress centipedes -- ./mine > failing.txt
  gridwright stress roses --for 1m -- python3 mine.py")]
pub(super) struct Stress {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// How long to look for a failure; shrinking one may take as long again, or 30s
    #[arg(long = "for", value_name = "TIME", value_parser = args::duration, default_value = "10s")]
    patience: Duration,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = args::positive)]
    runs: Option<usize>,
    /// The seed of the inputs [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    solver: SolverArgs,
}

impl Job for Stress {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let seed = self.seed.unwrap_or_else(generate::fresh_seed);
        let (stop, bar) = (
            console::catch_interrupts()?,
            console::progress_bar(0, "{spinner} {elapsed:>3}  {msg}"),
        );
        let hunt = Hunt {
            command: &self.solver.command,
            limits: self.solver.limits(&P::PROFILE),
            seed,
            patience: self.patience,
            most_runs: self.runs.unwrap_or(usize::MAX),
            stop: &stop,
            on_progress: &|message| bar.set_message(message),
        };
        let result = hunt.run::<P>();
        bar.finish_and_clear();
        let (cases, finding) = result?;
        let tried = format!("{} (--seed {seed})", counted(cases, P::PROFILE.noun));
        let Some(Finding { input, verdict, detail, expected, given, errors }) = finding else {
            console::say(format!("No failure in {tried}."));
            return Ok(Exit::DONE);
        };
        console::say(format!("Found a failure within {tried}, and shrank it."));
        let exit = console::print_then_exit(input, Exit::REJECTED);
        console::say(printable(&format!("\n{}: {detail}", verdict.words())));
        show(
            if P::PROFILE.is_exact() { "Expected" } else { "Expected a winning answer, such as" },
            &expected,
        );
        show("Given", &given);
        if !errors.is_empty() {
            show("Its standard error", &errors);
        }
        exit
    }
}

fn show(heading: &str, text: &[u8]) {
    let text = String::from_utf8_lossy(text);
    let mut lines = text.trim_end().lines();
    console::say(format!("\n{heading}:{}", if text.is_empty() { " nothing" } else { "" }));
    for line in lines.by_ref().take(SHOWN_LINES) {
        console::say(printable(&line.chars().take(200).collect::<String>()));
    }
    if lines.next().is_some() {
        console::say("…");
    }
}
