//! `gridwright run`.

use std::path::PathBuf;

use super::args::{self, PuzzleName, RecipeArgs, SolverArgs};
use super::failure::{Exit, Failure};
use super::{Job, console};
use crate::arena::{self, Inputs, Plan, Seeds, Shard, Tally};
use crate::puzzle::{Puzzle, Recipe};
use crate::text::{counted, printable};

/// Run a solver (ours, without COMMAND) over many inputs, and judge and record each
#[derive(clap::Args)]
#[command(after_help = "\
The same command resumes a run that was cut short.

Examples:
  gridwright run black-white --seeds 1-100 --out runs/ours --time 1s
  gridwright run black-white --seeds 1-100 --out runs/mine -- python3 mine.py
  gridwright run roses --inputs tests --out runs/roses -- java -cp . Main
  parallel gridwright run roses --seeds 1-999 --out runs/all --shard {}/4 ::: 1 2 3 4")]
pub(super) struct Run {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// Seeds and ranges to generate inputs from, such as 1-100,200
    #[arg(long, value_name = "LIST", required_unless_present = "inputs")]
    seeds: Option<Seeds>,
    /// A folder of inputs, in place of seeds
    #[arg(long, visible_alias = "dir", value_name = "DIR", conflicts_with = "seeds")]
    inputs: Option<PathBuf>,
    /// The folder to record the run in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Inputs to work on at a time [default: the cores, divided by --threads]
    #[arg(short, long, value_name = "N", value_parser = args::positive)]
    jobs: Option<usize>,
    /// Run only the Kth of N equal parts
    #[arg(long, value_name = "K/N", default_value = "1/1", hide_default_value = true)]
    shard: Shard,
    /// Threads for our own solver [default: 1]
    #[arg(long, value_name = "N", value_parser = args::positive, conflicts_with = "command")]
    threads: Option<usize>,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    recipe: RecipeArgs,
}

impl Job for Run {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let recipe = self.recipe.checked(&P::PROFILE)?;
        let size = recipe.size.filter(|_| P::PROFILE.takes_size);
        let inputs = match (&self.seeds, &self.inputs) {
            (Some(seeds), _) => Inputs::generated::<P>(seeds.clone(), recipe)?,
            (None, Some(folder)) if recipe == (Recipe { size, ..Recipe::default() }) => {
                Inputs::in_folder::<P>(folder, size)?
            }
            _ => return Err(Failure::new("the generator's flags do not apply to --inputs")),
        };
        let threads = self.threads.unwrap_or(1);
        let jobs = self.jobs.unwrap_or((console::cores() / threads).max(1));
        let limits = self.solver.limits(&P::PROFILE);
        let plan = Plan {
            inputs,
            size,
            command: &self.solver.command,
            threads,
            limits,
            shard: self.shard,
            jobs,
            out: &self.out,
        };

        let bar = console::progress_bar(0, "[{bar:30}] {pos}/{len}  eta {eta:>3}  {msg}");
        let result = arena::run::<P>(&plan, &*console::catch_interrupts()?, |tally, failed| {
            bar.set_length(tally.planned);
            bar.set_position(tally.done);
            bar.set_message(standing::<P>(tally));
            if let Some(record) = failed {
                bar.println(printable(&format!(
                    "{}: {}: {}",
                    record.case,
                    record.verdict.words(),
                    record.detail
                )));
            }
        });
        bar.finish_and_clear();
        let tally = result.inspect_err(|error| {
            if matches!(error, arena::Error::Interrupted) {
                console::say("What was finished is recorded; the same command resumes.");
            }
        })?;
        let kept = if tally.resumed > 0 {
            format!(" ({} recorded earlier)", tally.resumed)
        } else {
            String::new()
        };
        console::print(format!(
            "{}{kept}: {}\n",
            counted(tally.done, "case"),
            standing::<P>(&tally)
        ))
    }
}

fn standing<P: Puzzle>(tally: &Tally) -> String {
    let counts = format!("{} accepted, {} failed", tally.accepted, tally.done - tally.accepted);
    if P::PROFILE.is_exact() {
        counts
    } else {
        format!("{counts}, mean score {:.3}", tally.score / tally.done.max(1) as f64)
    }
}
