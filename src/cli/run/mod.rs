//! `gridwright run`.

mod watcher;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{self, ProblemName, RecipeArgs, SolverArgs};
use super::console;
use super::failure::{Exit, Failure};
use super::job::{Job, dispatch};
use super::problem::{find_tests, read_problem};
use crate::arena::run::{self, Inputs, Plan, Sweep};
use crate::arena::{self, Build, BuiltIn, Limits, Problem, Seeds, Shard, Solver};
use crate::puzzle::{Puzzle, Recipe};
use watcher::Watcher;

/// Run a solver (ours, without COMMAND) over many inputs, and judge and record each
#[derive(clap::Args)]
#[command(after_help = "\
With --out, the same command resumes a run that was cut short, and more seeds extend it.
A solver is told its case in GRIDWRIGHT_CASE. Its lines `[DATA] name = value` on standard error
become variables of the case.

Examples:
  gridwright run black-white --seeds 1-100 --out runs/ours --time 1s
  gridwright run roses --inputs tests --strict -- java -cp . Main
  gridwright run problem.toml --seeds 0-99 --build make --note 'wider beam' -- ./solver
  gridwright run problem.toml --seeds 0-999 --sweep HEAT=1,10,100 --stop-early -- ./solver
  parallel gridwright run roses --seeds 1-999 --out runs/all --shard {}/4 ::: 1 2 3 4")]
pub(super) struct Run {
    #[command(flatten)]
    problem: ProblemName,
    /// Seeds and ranges to generate inputs from, such as 1-100,200
    #[arg(long, value_name = "LIST")]
    seeds: Option<Seeds>,
    /// A folder of inputs, which may be nested, in place of seeds
    #[arg(long, value_name = "DIR", conflicts_with = "seeds")]
    inputs: Option<PathBuf>,
    /// The folder to record the run in [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A remark to keep with the run
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// A command that builds the solver first, in place of the problem file's
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// Skip the problem file's build step
    #[arg(long, conflicts_with = "build")]
    no_build: bool,
    /// Run once for each value of an environment variable, and rank them. Repeat it for a grid
    #[arg(long, value_name = "NAME=a,b,c")]
    sweep: Vec<Sweep>,
    /// Give up a setting of the sweep once another is clearly better
    #[arg(long, requires = "sweep", conflicts_with = "shard")]
    stop_early: bool,
    /// Inputs to work on at a time [default: the cores, divided by --threads]
    #[arg(short, long, value_name = "N", value_parser = args::positive)]
    jobs: Option<usize>,
    /// Run only the Kth of N equal parts. K counts from 1 to N, or from 0 to N-1
    #[arg(long, value_name = "K/N", requires = "out")]
    shard: Option<Shard>,
    /// Threads for our own solver [default: 1]
    #[arg(long, value_name = "N", value_parser = args::positive, conflicts_with = "command")]
    threads: Option<usize>,
    /// The time allowed to judge one output [default: 30s, or the problem file's tool_time]
    #[arg(long, value_name = "TIME", value_parser = args::duration)]
    judge_time: Option<Duration>,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    recipe: RecipeArgs,
}

/// What differs between a built-in puzzle and a problem file.
struct Setup<'a> {
    problem: &'a dyn Problem,
    inputs: Inputs,
    side: Option<usize>,
    command: Vec<OsString>,
    limits: Limits,
    strict: bool,
}

impl Job for Run {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let recipe = self.recipe.checked(&P::PROFILE)?;
        let limits = self.solver.limits(&P::PROFILE);
        let mut problem = BuiltIn::<P>::new(recipe.clone(), self.solver.strictness());
        let ample = problem.judge_time.max(3 * Duration::from_millis(limits.time_ms));
        problem.judge_time = self.judge_time.unwrap_or(ample);
        let side = problem.side();
        if self.inputs.is_none() {
            drop(P::generate(0, &recipe)?);
        } else if recipe != (Recipe { size: side, ..Recipe::default() }) {
            return Err(Failure::new("the generator's flags do not apply to --inputs"));
        }
        let command = self.solver.command.clone();
        if command.is_empty() && !self.sweep.is_empty() {
            return Err(Failure::new("--sweep is for a solver of your own: give it after --"));
        }
        let inputs = self.inputs(&problem, self.seeds.as_ref(), recipe)?;
        self.build(None)?;
        let strict = self.solver.strict;
        self.carry_out(Setup { problem: &problem, inputs, side, command, limits, strict })
    }
}

impl Run {
    pub fn execute(&self) -> Result<Exit, Failure> {
        self.solver.check_no_stray_word()?;
        match self.problem.file() {
            Some(path) => self.run_external(path),
            None => dispatch(&self.problem.name, self),
        }
    }

    fn run_external(&self, path: &Path) -> Result<Exit, Failure> {
        if self.recipe.is_given() || self.threads.is_some() {
            let flags = "--threads and the generator's flags";
            return Err(Failure::new(format!("{flags} apply only to the built-in puzzles")));
        }
        let mut problem = read_problem(path, &self.solver, self.inputs.is_some())?;
        problem.tool_time = self.judge_time.unwrap_or(problem.tool_time);
        let seeds = self.seeds.as_ref().or(problem.seeds());
        let inputs = self.inputs(&problem, seeds, Recipe::default())?;
        self.build(problem.build())?;
        let given = Some(self.solver.command.clone()).filter(|command| !command.is_empty());
        self.carry_out(Setup {
            problem: &problem,
            inputs,
            side: None,
            command: given.or_else(|| problem.solver()).unwrap_or_default(),
            limits: self.solver.limits_or(problem.time_limit(), problem.memory_limit()),
            strict: false,
        })
    }

    fn inputs(
        &self,
        problem: &dyn Problem,
        seeds: Option<&Seeds>,
        recipe: Recipe,
    ) -> Result<Inputs, Failure> {
        let Some(path) = &self.inputs else {
            let in_file =
                self.problem.file().map_or("", |_| ", or put seeds = \"1-100\" in the file");
            let missing = || {
                Failure::new(format!("give --seeds, such as --seeds 1-100, or --inputs{in_file}"))
            };
            return Ok(Inputs::generated(seeds.ok_or_else(missing)?.clone(), recipe));
        };
        let inputs = Inputs::in_folder(problem, find_tests(path)?)?;
        inputs.warnings.iter().for_each(|warning| console::say(format!("warning: {warning}")));
        Ok(inputs)
    }

    fn build(&self, of_problem: Option<Build>) -> Result<(), arena::Error> {
        let given = self.build.as_deref().map(Build::parse).transpose()?;
        given.or(of_problem).filter(|_| !self.no_build).map_or(Ok(()), |build| build.run())
    }

    fn carry_out(&self, setup: Setup) -> Result<Exit, Failure> {
        let Setup { problem, inputs, side, command, limits, strict } = setup;
        // A slip in the command or the sweep must leave no folder behind.
        if !command.is_empty() {
            Solver::new(&command)?;
        }
        run::variants(&self.sweep, Path::new(""))?;
        let origin = run::origin(self.note.clone());
        let out = self.out.clone().map_or_else(run::new_folder, Ok)?;
        if !self.sweep.is_empty() && arena::is_run(&out) {
            return Err(Failure::at_path(&out, "this folder holds a run. Choose another --out"));
        }
        let threads = self.threads.unwrap_or(1);
        let plan = Plan {
            problem,
            inputs,
            side,
            command,
            threads,
            limits,
            strict,
            shard: self.shard.unwrap_or(Shard { number: 1, count: 1 }),
            jobs: self.jobs.unwrap_or((console::cores() / threads).max(1)),
            origin,
            variants: run::variants(&self.sweep, &out)?,
            stops_early: self.stop_early,
        };
        let watcher = Watcher::new(&plan, &out, self.out.is_none());
        let result = run::run(&plan, &console::catch_interrupts()?, &|event| watcher.hear(event));
        watcher.conclude(result)
    }
}
