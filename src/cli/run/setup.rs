//! The arguments that `run` and `tune` share, and the plan that they make.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::arena::cores;
use crate::arena::problem::{DEFAULT_MEMORY, DEFAULT_TIME};
use crate::arena::project::Patterns;
use crate::arena::remote::{Engine, Host, RemoteExecutor};
use crate::arena::run::queue::Executor;
use crate::arena::run::{self, Inputs, LocalExecutor, Plan, SolverSpec};
use crate::arena::store::format::{Purpose, Setting};
use crate::arena::{
    Build, BuiltIn, Error, External, Limits, Problem, Seeds, Shard, Solver, quoted,
};
use crate::cli::args::{self, Named, ProblemParser, RecipeArgs, SolverArgs};
use crate::cli::console;
use crate::cli::failure::Failure;
use crate::cli::problem::{check_reference, exact_problem, find_tests, read_problem};
use crate::puzzle::list::{self, Visitor};
use crate::puzzle::{Puzzle, Recipe};

// The headings of `--help`.
pub(super) const VARIABLES: &str = "The solver's variables";
pub(super) const MACHINES: &str = "Other machines";
const PROJECT: &str = "The run's frozen copy of the project";

#[derive(clap::Args)]
pub(in crate::cli) struct RunArgs {
    /// A folder of tests, a problem's .toml file, or a built-in puzzle (black-white, roses or centipedes)
    #[arg(value_name = "PROBLEM", hide_possible_values = true, value_parser = ProblemParser { takes_folder: true })]
    problem: String,
    /// The seeds of the inputs, such as 1-100,200, or a file with one seed on each line
    #[arg(long, value_name = "LIST", value_parser = Seeds::from_argument)]
    pub seeds: Option<Seeds>,
    /// A folder of inputs, in place of seeds
    #[arg(long, value_name = "DIR", conflicts_with = "seeds")]
    inputs: Option<PathBuf>,
    /// Build the solver first with this command
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// A note to keep with the run
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// The folder to record the run in [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub solver: SolverArgs,
    /// Give the solver and its build this variable, in the environment and as {NAME}
    #[arg(long, value_name = "NAME=VALUE", value_parser = run::parse_setting, help_heading = VARIABLES)]
    pub set: Vec<Setting>,
    /// Also copy this path or glob, such as a hidden file or a folder outside the project
    #[arg(long, value_name = "PATH", help_heading = PROJECT)]
    include: Vec<String>,
    /// Do not copy this path or glob
    #[arg(long, value_name = "PATH", help_heading = PROJECT)]
    exclude: Vec<String>,
    /// Let the solver read and write this path or glob in your own folder
    #[arg(long, value_name = "PATH", help_heading = PROJECT)]
    shared: Vec<String>,
    /// Skip the problem file's build step
    #[arg(long, conflicts_with = "build", help_heading = PROJECT)]
    no_build: bool,
    #[command(flatten)]
    pub machines: MachineArgs,
    #[command(flatten)]
    pub recipe: RecipeArgs,
}

#[derive(clap::Args)]
pub(in crate::cli) struct MachineArgs {
    /// How many cases to run at a time on each machine [default: its cores, or 64 with --slurm]
    #[arg(short, long, value_name = "N", value_parser = args::positive, help_heading = None)]
    pub jobs: Option<usize>,
    /// Run on these machines, over ssh. Write 8/NAME to give one its own --jobs
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', help_heading = MACHINES)]
    hosts: Vec<Host>,
    /// Run as Slurm jobs, with these flags for srun
    #[arg(long, value_name = "FLAGS", num_args = 0..=1, require_equals = true, default_missing_value = "", conflicts_with = "hosts", allow_hyphen_values = true, help_heading = MACHINES)]
    slurm: Option<String>,
}

impl MachineArgs {
    /// Returns about how many cases are worth starting together. Hosts get more than they may have
    /// cores, since each start connects to them again.
    pub fn slots(&self, threads: usize) -> usize {
        const MIN_REMOTE_SLOTS: usize = 64;
        let each = self.jobs.unwrap_or((cores() / threads.max(1)).max(1));
        let is_remote = self.slurm.is_some() || !self.hosts.is_empty();
        if is_remote { MIN_REMOTE_SLOTS.max(each * self.hosts.len().max(1)) } else { each }
    }

    /// `threads` is how many cores each case uses.
    pub fn executor(&self, threads: usize) -> Result<Box<dyn Executor>, Failure> {
        let unclosed = || Failure::new("--slurm has a quote that is not closed");
        let engine = match &self.slurm {
            Some(flags) => Engine::Slurm(shlex::split(flags).ok_or_else(unclosed)?),
            None if !self.hosts.is_empty() => Engine::Ssh(self.hosts.clone()),
            None => return Ok(Box::new(LocalExecutor { jobs: self.slots(threads) })),
        };
        Ok(Box::new(RemoteExecutor { engine, jobs: self.jobs }))
    }
}

/// The problem that the arguments name.
pub(in crate::cli) struct Setup {
    problem: AnyProblem,
    pub recipe: Recipe,
    side: Option<usize>,
    limits: Limits,
    /// The folder of the inputs that are the whole contest.
    fixed_inputs: Option<PathBuf>,
}

enum AnyProblem {
    /// A built-in puzzle, or a folder of tests.
    Fileless(Box<dyn Problem>),
    External(Box<External>),
}

impl Setup {
    pub fn problem(&self) -> &dyn Problem {
        match &self.problem {
            AnyProblem::Fileless(problem) => &**problem,
            AnyProblem::External(problem) => &**problem,
        }
    }

    pub fn generated(&self, seeds: Seeds) -> Result<Inputs, Failure> {
        check_reference(self.problem())?;
        if self.external().is_some_and(External::ignores_seed) {
            console::say("warning: `generate` has no {seed}, so the inputs may all be the same");
        }
        Ok(Inputs::generated(seeds, self.recipe.clone()))
    }

    pub fn external(&self) -> Option<&External> {
        match &self.problem {
            AnyProblem::Fileless(_) => None,
            AnyProblem::External(problem) => Some(problem),
        }
    }
}

/// Returns a phrase that tells the user which command resumes the run in `out`.
pub(in crate::cli) fn same_command(out: &Path, is_new_folder: bool) -> String {
    match is_new_folder {
        true => format!("the same command with --out {}", quoted(&out.to_string_lossy())),
        false => "the same command".into(),
    }
}

/// Returns a hint on how to resume the run, if that is possible after this error.
pub(in crate::cli) fn resume_hint(error: &Error, command: &str) -> Option<String> {
    let lacks_hosts = matches!(error, Error::NoHostLeft) && command.contains("extend");
    let place = if lacks_hosts { " It runs here, unless you add --hosts or --slurm." } else { "" };
    error.is_a_pause().then(|| format!("What was finished is recorded; {command} resumes.{place}"))
}

impl Visitor for RunArgs {
    type Output = Result<Setup, Failure>;

    fn visit<P: Puzzle>(&self) -> Self::Output {
        self.solver.refuse_exact_rules()?;
        let recipe = self.recipe.checked(&P::PROFILE)?;
        let limits = self.solver.limits(&P::PROFILE);
        let mut problem = BuiltIn::<P>::new(recipe.clone(), self.solver.strictness());
        let ample = problem.judge_time.max(3 * Duration::from_millis(limits.time_ms));
        problem.judge_time = self.solver.judge_time.unwrap_or(ample);
        let side = problem.side();
        if self.inputs.is_none() {
            drop(P::generate(0, &recipe)?);
        } else if recipe != (Recipe { size: side, ..Recipe::default() }) {
            return Err(Failure::new("the generator's flags do not apply to --inputs"));
        }
        Ok(Setup {
            problem: AnyProblem::Fileless(Box::new(problem)),
            recipe,
            side,
            limits,
            fixed_inputs: None,
        })
    }
}

impl RunArgs {
    /// Reads the problem, and builds its tools. `has_inputs` says that no generator is needed.
    pub fn setup(&self, has_inputs: bool) -> Result<Setup, Failure> {
        self.solver.check_no_stray_word()?;
        let (problem, limits, fixed_inputs) = match Named::of(&self.problem) {
            Named::Puzzle(name) => return list::visit(name, self).expect("the name is a puzzle's"),
            _ if self.recipe.is_given() => {
                return Err(Failure::new(
                    "the generator's flags apply only to the built-in puzzles",
                ));
            }
            Named::Tests(_) if self.seeds.is_some() => {
                return Err(Failure::new(
                    "a folder of tests has no seeds. To pick cases, use --where or --inputs",
                ));
            }
            Named::Tests(_) if self.solver.command.is_empty() => {
                return Err(Failure::new(
                    "a folder of tests needs your solver after --, as in: -- ./mine. For a problem with \
                     scores, give its FILE.toml; `gridwright init` writes one for a contest's tools",
                ));
            }
            Named::Tests(folder) => {
                let problem = Box::new(exact_problem(folder, &self.solver)?);
                let limits = self.solver.limits_or(DEFAULT_TIME, DEFAULT_MEMORY);
                (AnyProblem::Fileless(problem), limits, Some(folder.into()))
            }
            Named::File(path) => {
                let problem =
                    read_problem(path, &self.solver, has_inputs || self.inputs.is_some())?;
                let limits = self.solver.limits_or(problem.time_limit(), problem.memory_limit());
                let inputs = problem.inputs();
                (AnyProblem::External(Box::new(problem)), limits, inputs)
            }
        };
        Ok(Setup { problem, recipe: Recipe::default(), side: None, limits, fixed_inputs })
    }

    /// Returns the folder of inputs, unless the inputs are generated.
    pub fn input_folder<'a>(&'a self, setup: &'a Setup) -> Option<&'a Path> {
        self.inputs.as_deref().or(setup.fixed_inputs.as_deref().filter(|_| self.seeds.is_none()))
    }

    /// Returns the inputs that the flags name, or else those that the problem names.
    pub fn inputs(&self, setup: &Setup) -> Result<Inputs, Failure> {
        let problem = setup.problem();
        if let Some(path) = self.input_folder(setup) {
            let mut inputs = Inputs::in_folder(problem, find_tests(path, problem)?)?;
            inputs.warnings().for_each(|warning| console::say(format!("warning: {warning}")));
            inputs.are_fixed = self.inputs.is_none();
            return Ok(inputs);
        }
        let seeds = match (&self.seeds, setup.external()) {
            (None, Some(file)) => file.seeds()?,
            (seeds, _) => seeds.clone(),
        };
        let in_file = setup.external().map_or("", |_| ", or put seeds = \"1-100\" in the file");
        let missing =
            || Failure::new(format!("give --seeds, such as --seeds 1-100, or --inputs{in_file}"));
        setup.generated(seeds.ok_or_else(missing)?)
    }

    /// Returns the plan of an ordinary run.
    pub fn plan<'a>(&'a self, setup: &'a Setup, inputs: Inputs) -> Result<Plan<'a>, Failure> {
        let given = self.build.as_deref().map(Build::parse).transpose()?;
        let build = given.or_else(|| setup.external()?.build()).filter(|_| !self.no_build);
        let words = Solver::words(&self.solver.command)?;
        let command = move || {
            let given = Some(words.clone()).filter(|command| !command.is_empty());
            given.or_else(|| setup.external()?.solver()).unwrap_or_default()
        };
        let is_own = command().is_empty();
        if is_own && !self.set.is_empty() {
            return Err(Failure::new("--set is for a solver of your own: give it after --"));
        }
        build.iter().filter(|_| is_own).try_for_each(|build| build.run(&[]))?;
        let mut variables: Vec<Setting> = Vec::new();
        for variable in &self.set {
            variables.retain(|earlier| earlier.name != variable.name);
            variables.push(variable.clone());
        }
        let (root, mut patterns) = (std::env::current_dir()?, Patterns::default());
        let [include, exclude, shared] =
            [&self.include, &self.exclude, &self.shared].map(Vec::clone);
        patterns.add(&Patterns { include, exclude, shared }, &root, &root);
        setup
            .external()
            .map(External::patterns)
            .into_iter()
            .for_each(|(written, folder)| patterns.add(written, folder, &root));
        let solver = SolverSpec {
            command: Box::new(command),
            build,
            records_build: self.out.is_some(),
            variables,
            patterns,
        };
        Ok(Plan {
            problem: setup.problem(),
            inputs,
            side: setup.side,
            solver: (!is_own).then_some(solver),
            threads: 1,
            limits: setup.limits,
            strict: self.solver.strict
                && (setup.external().is_none() || setup.problem().exact().is_some()),
            shard: Shard { number: 1, count: 1 },
            jobs: self.machines.jobs.unwrap_or_else(cores),
            origin: run::origin(self.note.clone()),
            purpose: Purpose::Ordinary,
        })
    }
}
