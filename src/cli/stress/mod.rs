//! `gridwright stress`.

mod account;
mod excerpt;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{self, ProblemName, SolverArgs};
use super::failure::{Exit, Failure};
use super::job::{Job, dispatch};
use super::problem::{find_tests, read_problem};
use super::{console, generate};
use crate::arena::stress::{Report, StressTest};
use crate::arena::{self, BuiltIn, Limits, Problem, Solver};
use crate::puzzle::{Puzzle, Recipe};
use account::{Account, Generated};

const MIN_SHRINK_TIME: Duration = Duration::from_secs(30);
/// A search among a generator's inputs always takes its whole time, so that time is short.
const GENERATOR_SHRINK_TIME: Duration = Duration::from_secs(5);

/// Find an input on which a solver fails, shrink it, and print it
#[derive(clap::Args)]
#[command(after_help = "\
Exits 1 with the failing input on standard output, or 0 if none was found.

Examples:
  gridwright stress centipedes -- ./mine > failing.txt
  gridwright stress roses --for 1m --strict -- python3 mine.py
  gridwright stress roses --inputs big.txt -- ./mine > small.txt
  gridwright stress problem.toml -- ./solver")]
pub(super) struct Stress {
    #[command(flatten)]
    problem: ProblemName,
    /// A file, or a folder of them, to try before any input is generated
    #[arg(long, value_name = "PATH")]
    inputs: Option<PathBuf>,
    /// How long to look for a failure among generated inputs
    #[arg(long = "for", value_name = "TIME", value_parser = args::duration, default_value = "10s")]
    search_time: Duration,
    /// How long shrinking may take; 0 turns it off [default: 5s with a generator; for a puzzle, as long as --for and at least 30s]
    #[arg(long = "shrink-for", value_name = "TIME", value_parser = arena::units::duration_or_zero)]
    shrink_time: Option<Duration>,
    /// Stop after this many generated inputs; 0 tries only --inputs
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
    /// The seed of the inputs [default: a new one each time], or a problem file's first [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Inputs to try at a time [default: the cores]
    #[arg(short, long, value_name = "N", value_parser = args::positive)]
    jobs: Option<usize>,
    /// The time allowed to judge one output [default: 30s, or the problem file's tool_time]
    #[arg(long, value_name = "TIME", value_parser = args::duration)]
    judge_time: Option<Duration>,
    /// The side of a centipede board, 1 to 1000 [default: 30]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    #[command(flatten)]
    solver: SolverArgs,
}

/// What differs between a built-in puzzle and a problem file.
struct Setup<'a> {
    problem: &'a dyn Problem,
    command: &'a [OsString],
    limits: Limits,
    generated: Generated,
    max_runs: usize,
    shrink_time: Duration,
}

impl Job for Stress {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        args::refuse_if(self.size.is_some() && !P::PROFILE.takes_size, "--size", &P::PROFILE)?;
        let recipe = Recipe { size: self.size, ..Recipe::default() };
        drop(P::generate(0, &recipe)?);
        let mut problem = BuiltIn::<P>::new(recipe, self.solver.strictness());
        problem.judge_time = self.judge_time.unwrap_or(problem.judge_time);
        let seed = self.seed.unwrap_or_else(generate::fresh_seed);
        let setup = Setup {
            problem: &problem,
            command: &self.solver.command,
            limits: self.solver.limits(&P::PROFILE),
            generated: Generated::Cases { profile: &P::PROFILE, seed },
            max_runs: self.runs.unwrap_or(usize::MAX),
            shrink_time: self.search_time.max(MIN_SHRINK_TIME),
        };
        self.carry_out(setup, |test| test.on_puzzle(&problem))
    }
}

impl Stress {
    pub fn execute(&self) -> Result<Exit, Failure> {
        self.solver.check_no_stray_word()?;
        if self.runs == Some(0) && self.inputs.is_none() {
            return Err(Failure::new("with --runs 0 and no --inputs there is nothing to try"));
        }
        match self.problem.file() {
            Some(path) => self.run_external(path),
            None => dispatch(&self.problem.name, self),
        }
    }

    fn run_external(&self, path: &Path) -> Result<Exit, Failure> {
        if self.size.is_some() {
            return Err(Failure::new("--size applies only to the built-in puzzles"));
        }
        let mut problem = read_problem(path, &self.solver, self.inputs.is_some())?;
        problem.tool_time = self.judge_time.unwrap_or(problem.tool_time);
        problem.build().map_or(Ok(()), |build| build.run(&[]))?;
        let given = Some(self.solver.command.clone()).filter(|command| !command.is_empty());
        let setup = Setup {
            problem: &problem,
            command: &given
                .or_else(|| Some(problem.solver()?.into_iter().map(OsString::from).collect()))
                .unwrap_or_default(),
            limits: self.solver.limits_or(problem.time_limit(), problem.memory_limit()),
            generated: Generated::Seeds {
                first: self.seed.unwrap_or(0),
                are_used: !problem.ignores_seed(),
            },
            shrink_time: GENERATOR_SHRINK_TIME,
            max_runs: if problem.takes_seeds() { self.runs.unwrap_or(usize::MAX) } else { 0 },
        };
        self.carry_out(setup, |test| test.on_problem(&problem))
    }

    fn carry_out(
        &self,
        setup: Setup,
        run: impl FnOnce(&StressTest) -> Result<Report, arena::Error>,
    ) -> Result<Exit, Failure> {
        if setup.command.is_empty() {
            return Err(Failure::new("give your solver after --, as in: -- ./mine"));
        }
        let solver = Solver::new(setup.command)?;
        let files = self.files(setup.problem)?;
        let shrink_time = self.shrink_time.unwrap_or(setup.shrink_time);
        let stop = console::catch_interrupts()?;
        let bar = console::progress_bar(0, "{spinner} {elapsed:>3}  {msg}");
        let result = run(&StressTest {
            solver: &solver,
            limits: setup.limits,
            files: &files,
            seed: setup.generated.seed(),
            search_time: self.search_time,
            max_runs: setup.max_runs,
            shrink_time,
            jobs: self.jobs.unwrap_or_else(console::cores),
            stop: &stop,
            on_progress: &|message| bar.set_message(message),
        });
        bar.finish_and_clear();

        let Report { generated, different, finding } = result?;
        let account = Account {
            files: files.len(),
            generated: setup.generated,
            count: generated,
            different,
            has_used_all_runs: self.runs.is_some_and(|runs| generated >= runs),
            shrink_time,
        };
        let Some(finding) = finding else {
            console::say(account.of_no_failure());
            return Ok(Exit::DONE);
        };
        console::say(account.of_search(&finding));
        let printed = io::copy(&mut &finding.failure.input, &mut io::stdout().lock());
        console::say(account.of_failure(&finding));
        // The exit code must report the failure even if the reader has closed the pipe.
        match printed.and_then(|_| io::Write::flush(&mut io::stdout())) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(Exit::REJECTED),
        }
    }

    /// Reads every file of `--inputs` first, so that the solver is not blamed for an invalid input.
    fn files(&self, problem: &dyn Problem) -> Result<Vec<(String, PathBuf)>, Failure> {
        let Some(path) = &self.inputs else {
            return Ok(Vec::new());
        };
        let folder = find_tests(path)?;
        for path in folder.inputs.values() {
            for warning in problem.inspect(path)?.warnings {
                console::say(format!("warning: {}", warning.annotated(&path.to_string_lossy())));
            }
        }
        Ok(folder.inputs.into_iter().collect())
    }
}
