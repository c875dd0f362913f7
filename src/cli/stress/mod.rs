//! `gridwright stress`.

mod account;
mod excerpt;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use account::{Account, Generated};

use super::args::{self, Named, ProblemParser, SolverArgs};
use super::failure::{Exit, Failure};
use super::job::{Job, dispatch};
use super::problem::{check_reference, exact_problem, find_tests, read_problem};
use super::{console, generate};
use crate::arena::cores;
use crate::arena::problem::{DEFAULT_MEMORY, DEFAULT_TIME};
use crate::arena::shell::split_command;
use crate::arena::stress::{Report, StressTest, TestFile};
use crate::arena::{self, BuiltIn, Limits, Problem, Solver};
use crate::puzzle::{Puzzle, Recipe};

const MIN_SHRINK_TIME: Duration = Duration::from_secs(30);
/// A search among a generator's inputs always takes its whole time, so that time is short.
const GENERATOR_SHRINK_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "\
Exits with 1 and prints the input if it finds a failure, and with 0 if it finds none.

Examples:
  gridwright stress --generator 'python3 gen.py {seed}' --reference ./brute -- ./mine
  gridwright stress problem.toml -- ./solver
  gridwright stress centipedes -- ./mine > failing.txt
  gridwright stress roses --inputs big.txt -- ./mine > small.txt")]
pub(super) struct Stress {
    /// A problem's .toml file, a folder of tests to try first, or a built-in puzzle (black-white,
    /// roses or centipedes)
    #[arg(value_name = "PROBLEM", hide_possible_values = true, value_parser = ProblemParser { takes_folder: true }, required_unless_present = "generator")]
    problem: Option<String>,
    /// A command that prints a random input. It may take {seed}. Give --reference too
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,
    /// How long to search for a failure
    #[arg(long = "for", value_name = "TIME", value_parser = args::duration, default_value = "10s")]
    search_time: Duration,
    /// How long to search for a smaller input after that; 0 turns this off [default: 5s; for a
    /// built-in puzzle, as --for and at least 30s]
    #[arg(long = "shrink-for", value_name = "TIME", value_parser = arena::units::duration_or_zero)]
    shrink_time: Option<Duration>,
    /// Stop after this many generated inputs; 0 tries only --inputs
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
    /// A file, or a folder of them, to try before any input is generated
    #[arg(long, value_name = "PATH")]
    inputs: Option<PathBuf>,
    /// The first seed [default: 0; for a built-in puzzle, a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many inputs to try at a time [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = args::positive)]
    jobs: Option<usize>,
    /// The side of a centipede board, 1 to 1000 [default: 30]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    #[command(flatten)]
    solver: SolverArgs,
}

/// What differs between the kinds of problem.
struct Setup<'a> {
    problem: &'a dyn Problem,
    command: &'a [OsString],
    inputs: Option<PathBuf>,
    limits: Limits,
    generated: Generated,
    max_runs: usize,
    shrink_time: Duration,
}

impl Job for Stress {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        args::refuse_if(self.size.is_some() && !P::PROFILE.takes_size, "--size", &P::PROFILE)?;
        self.solver.refuse_exact_rules()?;
        let recipe = Recipe { size: self.size, ..Recipe::default() };
        drop(P::generate(0, &recipe)?);
        let mut problem = BuiltIn::<P>::new(recipe, self.solver.strictness());
        problem.judge_time = self.solver.judge_time.unwrap_or(problem.judge_time);
        let seed = self.seed.unwrap_or_else(generate::fresh_seed);
        let setup = Setup {
            problem: &problem,
            command: &self.solver.command,
            inputs: self.inputs.clone(),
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
        match self.problem.as_deref().map(Named::of) {
            Some(Named::Puzzle(_) | Named::File(_)) if self.generator.is_some() => {
                Err(Failure::new(
                    "--generator takes the place of a puzzle or a problem file, so give only one of them",
                ))
            }
            Some(Named::Puzzle(name)) => dispatch(name, self),
            _ if self.size.is_some() => {
                Err(Failure::new("--size applies only to the built-in puzzles"))
            }
            Some(Named::File(path)) => self.run_external(path),
            Some(Named::Tests(folder)) => self.run_from_flags(Some(folder)),
            None => self.run_from_flags(None),
        }
    }

    fn run_from_flags(&self, tests: Option<&Path>) -> Result<Exit, Failure> {
        let mut problem = exact_problem(tests.unwrap_or(".".as_ref()), &self.solver)?;
        let generator = self.generator.as_ref().map(|it| split_command("--generator", it));
        let uses_seed = generator.map(|words| problem.generate_with(words?)).transpose()?;
        let setup = Setup {
            inputs: self.inputs.clone().or(tests.map(Path::to_owned)),
            ..self.with_generator(&problem, uses_seed)?
        };
        self.carry_out(setup, |test| test.on_problem(&problem))
    }

    fn run_external(&self, path: &Path) -> Result<Exit, Failure> {
        let problem = read_problem(path, &self.solver, self.inputs.is_some())?;
        problem.build().map_or(Ok(()), |build| build.run(&[]))?;
        let of_file = || problem.solver().into_iter().flatten().map(OsString::from).collect();
        let given = Some(self.solver.command.clone()).filter(|command| !command.is_empty());
        let setup = Setup {
            command: &given.unwrap_or_else(of_file),
            inputs: self.inputs.clone().or_else(|| problem.inputs()),
            limits: self.solver.limits_or(problem.time_limit(), problem.memory_limit()),
            ..self
                .with_generator(&problem, problem.takes_seeds().then(|| !problem.ignores_seed()))?
        };
        self.carry_out(setup, |test| test.on_problem(&problem))
    }

    /// `uses_seed` is `None` if the problem has no generator.
    fn with_generator<'a>(
        &'a self,
        problem: &'a dyn Problem,
        uses_seed: Option<bool>,
    ) -> Result<Setup<'a>, Failure> {
        let max_runs = uses_seed.map_or(0, |_| self.runs.unwrap_or(usize::MAX));
        if max_runs > 0 {
            check_reference(problem)?;
        }
        Ok(Setup {
            problem,
            command: &self.solver.command,
            inputs: None,
            limits: self.solver.limits_or(DEFAULT_TIME, DEFAULT_MEMORY),
            generated: Generated::Seeds {
                first: self.seed.unwrap_or(0),
                are_used: uses_seed == Some(true),
            },
            max_runs,
            shrink_time: GENERATOR_SHRINK_TIME,
        })
    }

    fn carry_out(
        &self,
        setup: Setup,
        run: impl FnOnce(&StressTest) -> Result<Report, arena::Error>,
    ) -> Result<Exit, Failure> {
        if setup.max_runs == 0 && setup.inputs.is_none() {
            return Err(Failure::new("with --runs 0 and no --inputs there is nothing to try"));
        }
        if setup.command.is_empty() {
            return Err(Failure::new("give your solver after --, as in: -- ./mine"));
        }
        let solver = Solver::new(setup.command)?;
        let files = files(&setup)?;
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
            jobs: self.jobs.unwrap_or_else(cores),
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
}

/// Reads every file first, so that the solver is not blamed for an invalid input.
fn files(Setup { inputs, problem, .. }: &Setup) -> Result<Vec<TestFile>, Failure> {
    let Some(path) = inputs else { return Ok(Vec::new()) };
    let mut folder = find_tests(path, *problem)?;
    for path in folder.inputs.values() {
        for warning in problem.inspect(path)?.warnings {
            console::say(format!("warning: {}", warning.annotated(&path.to_string_lossy())));
        }
    }
    let test = |(name, input)| TestFile { answer: folder.answers.remove(&name), name, input };
    Ok(folder.inputs.into_iter().map(test).collect())
}
