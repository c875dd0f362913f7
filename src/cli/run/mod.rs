//! `gridwright run`.

pub(super) mod setup;
pub(super) mod watcher;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use self::setup::{MACHINES, RunArgs, Setup, VARIABLES, same_command};
use self::watcher::Watcher;
use super::args;
use super::console;
use super::failure::{Exit, Failure};
use super::history::run_name;
use crate::arena::analysis::Filter;
use crate::arena::cores;
use crate::arena::run::{self, Contender, Draft, Heat, Inputs, Plan, Sweep};
use crate::arena::store::format::{CaseList, Objective, Purpose, Setting, Verdict};
use crate::arena::{self, Problem, Recorded, Seeds, Shard, TestFolder};
use crate::text::printable;

const CASES: &str = "Building on earlier runs";

#[derive(clap::Args)]
#[command(after_help = "\
The solver works in a frozen copy of the current folder, so you can go on editing.
`gridwright extend` finishes a run that was cut short, or adds seeds to it.
For a built-in puzzle, Gridwright's own solver runs if you give no COMMAND.

Examples:
  gridwright run tests -- ./solver
  gridwright run tests --time 2s --tolerance 1e-6 -- python3 solver.py
  gridwright run problem.toml --seeds 0-99 --build make --note 'wider beam' -- ./solver
  gridwright run problem.toml --seeds 0-999 --sweep HEAT=1,10,100 --stop-early -- ./solver
  gridwright run problem.toml --failed latest --fail-fast -- ./solver
  gridwright run black-white --seeds 1-100 -- java -cp . Main")]
pub(super) struct Run {
    #[command(flatten)]
    common: RunArgs,
    /// Stop at the first failure, and exit with 1
    #[arg(long, help_heading = None)]
    fail_fast: bool,
    /// Run only the inputs that meet these conditions, such as 'n>=80 m<5'
    #[arg(long = "where", value_name = "CONDITIONS", allow_hyphen_values = true, help_heading = None)]
    filter: Option<Filter>,
    /// Print the result as JSON. Its `value` is the number to maximise
    #[arg(long, help_heading = None)]
    json: bool,
    /// Make a run for each value of a variable, and rank them. Repeat it for every combination
    #[arg(long, value_name = "NAME=a,b,c", help_heading = VARIABLES)]
    sweep: Vec<Sweep>,
    /// Drop a value of the sweep once another is clearly better
    #[arg(long, requires = "sweep", conflicts_with = "shard", help_heading = VARIABLES)]
    stop_early: bool,
    /// Run only the cases that RUN failed, with the variables that it had
    #[arg(long, value_name = "RUN", value_parser = run_name(), conflicts_with_all = ["seeds", "inputs"], help_heading = CASES)]
    failed: Option<PathBuf>,
    /// Give the solver the best output so far, as a path in GRIDWRIGHT_BEST
    #[arg(long, help_heading = CASES)]
    from_best: bool,
    /// Keep only the scores, and never compare later runs with this one
    #[arg(long, help_heading = CASES)]
    scratch: bool,
    /// Run only part K of N. K counts from 1 to N, or from 0 to N-1
    #[arg(long, value_name = "K/N", requires = "out", help_heading = MACHINES)]
    shard: Option<Shard>,
    /// Threads for Gridwright's own solver. The default of --jobs is divided by this [default: 1]
    #[arg(long, value_name = "N", value_parser = args::positive, conflicts_with = "command", help_heading = args::PUZZLES)]
    threads: Option<usize>,
    /// `gen` and `stress` have this flag, so it is often typed here.
    #[arg(long, hide = true)]
    seed: Option<String>,
}

impl Run {
    pub fn execute(&self) -> Result<Exit, Failure> {
        if let Some(seed) = &self.seed {
            return Err(Failure::new(format!(
                "`run` has no --seed; use --seeds {}",
                printable(seed)
            )));
        }
        let common = &self.common;
        let setup = common.setup(self.failed.is_some())?;
        let failed = self.failed.as_deref().map(arena::load_one).transpose()?;
        let inputs = match &failed {
            Some(run) => failed_cases(run, &setup, common.input_folder(&setup))?,
            None => Some(common.inputs(&setup)?),
        };
        let Some(inputs) = inputs else { return Ok(Exit::DONE) };
        let mut plan = common.plan(&setup, inputs)?;
        self.adjust(&mut plan)?;

        // A mistake in the sweep, the build or the command must leave no folder behind.
        let unplaced = run::variants(&self.sweep, Path::new(""))?;
        if let Some(both) =
            common.set.iter().find(|set| unplaced[0].settings.iter().any(|it| it.name == set.name))
        {
            return Err(Failure::new(format!("{} is given to both --set and --sweep", both.name)));
        }
        if let Some((run, solver)) = failed.as_ref().zip(plan.solver.as_mut()) {
            inherit_variables(run, &unplaced[0].settings, &mut solver.variables);
        }
        let stop = console::catch_interrupts()?;
        plan.inputs.are_reused = unplaced.len() > 1 || self.filter.is_some();
        if let Some(filter) = &self.filter {
            let kept = cases_meeting(filter, plan.problem, &plan.inputs, plan.jobs, &stop)?;
            plan.origin.filter = Some(filter.text.clone());
            if kept.is_empty() {
                return Err(Failure::new("no case meets --where"));
            }
            plan.inputs.narrow(&kept);
        }
        let retried = failed.as_ref().and_then(|run| run.folders[0].canonicalize().ok());
        plan.origin.retry_of = retried.map(|folder| folder.to_string_lossy().into_owned());
        let executor = common.machines.executor(plan.threads)?;
        let settings: Vec<&[Setting]> = unplaced.iter().map(|it| &it.settings[..]).collect();
        let drafts = plan.drafts(&settings).map_err(|it| console::unless_interrupted(it, &stop));
        if let (Err(arena::Error::NotBuilt { output, .. }), Some(out), []) =
            (&drafts, &common.out, &self.sweep[..])
            && self.shard.is_none()
            && let Err(error) = plan.record_failed_build(out, output)
        {
            console::say(printable(&format!("warning: {error}")));
        }
        let mut drafts = drafts?;
        let names: Vec<&str> =
            settings[0].iter().chain(&common.set).map(|it| it.name.as_str()).collect();
        for warning in drafts[0].unread_warnings(&names)? {
            console::say(printable(&format!("warning: {warning}")));
        }

        let out = common.out.clone().map_or_else(run::new_folder, Ok)?;
        if !self.sweep.is_empty() && arena::is_run(&out) {
            return Err(Failure::at_path(&out, "this folder holds a run. Choose another --out"));
        }
        if self.from_best {
            super::best::hand_over(&mut drafts, &out)?;
        }
        let variants = run::variants(&self.sweep, &out)?;
        let heat = Heat {
            out: &out,
            variants: &variants,
            shard: plan.shard,
            stops_early: self.stop_early,
            stops_at_failure: self.fail_fast,
            executor: &*executor,
            stop: &stop,
        };
        let again = match plan.shard.count > 1 || self.stop_early || self.fail_fast {
            true => same_command(&out, common.out.is_none()),
            false => format!("`gridwright extend {}`", arena::quoted(&out.to_string_lossy())),
        };
        let mut watcher = Watcher::new(&heat, &drafts[0].manifest, again, self.json);
        watcher.is_new_folder = common.out.is_none();
        let result = heat.run(drafts, &|event| watcher.hear(event));
        // This succeeds only if the run never began.
        _ = watcher.is_new_folder.then(|| std::fs::remove_dir(&out));
        watcher.conclude(result)
    }

    fn adjust(&self, plan: &mut Plan) -> Result<(), Failure> {
        match &mut plan.solver {
            Some(_) if self.threads.is_some() => {
                return Err(Failure::new(
                    "--threads applies only to our own solver of the built-in puzzles",
                ));
            }
            Some(_) => {}
            None if self.sweep.is_empty() => {}
            None => {
                return Err(Failure::new("--sweep is for a solver of your own: give it after --"));
            }
        }
        if self.from_best
            && (plan.solver.is_none() || plan.problem.facts().objective == Objective::Exact)
        {
            return Err(Failure::new(
                "--from-best is for your own solver of a problem with scores",
            ));
        }
        plan.threads = self.threads.unwrap_or(1);
        plan.shard = self.shard.unwrap_or(plan.shard);
        plan.purpose = match (self.scratch, &self.failed) {
            (true, _) => Purpose::Scratch,
            (false, Some(_)) => Purpose::Retry,
            (false, None) => Purpose::Ordinary,
        };
        Ok(())
    }
}

/// Makes every input, and returns the indices of those whose parameters meet the filter.
fn cases_meeting(
    filter: &Filter,
    problem: &dyn Problem,
    inputs: &Inputs,
    jobs: usize,
    stop: &Arc<AtomicBool>,
) -> Result<Vec<u64>, Failure> {
    let mut kept = Vec::new();
    for (index, variables) in run::survey(problem, inputs, 0..inputs.list.count(), jobs, stop)? {
        kept.extend(filter.keeps_input(&variables)?.then_some(index));
    }
    Ok(kept)
}

/// Returns those of `seeds` that meet the run's `--where`, or `None` if none does.
pub(super) fn seeds_meeting(
    draft: &Draft,
    seeds: &Seeds,
    stop: &Arc<AtomicBool>,
) -> Result<Option<Seeds>, Failure> {
    let (Some(text), CaseList::Generated { recipe, .. }) =
        (&draft.manifest.origin.filter, &draft.manifest.cases)
    else {
        return Ok(Some(seeds.clone()));
    };
    let (filter, contender) =
        (text.parse().map_err(Failure::new)?, Contender::open(draft.clone())?);
    let inputs = Inputs::generated(seeds.clone(), recipe.clone());
    let kept = cases_meeting(&filter, &*contender.problem, &inputs, cores(), stop)?;
    Ok((!kept.is_empty()).then(|| kept.into_iter().map(|index| seeds.get(index)).collect()))
}

/// A retry needs the failed run's variables, or else a bug that depends on one would seem fixed.
fn inherit_variables(failed: &Recorded, swept: &[Setting], variables: &mut Vec<Setting>) {
    let (manifest, mut inherited) = (&failed.manifest, failed.manifest.variables());
    inherited.retain(|old| !(manifest.progress.is_split && manifest.settings.contains(old)));
    inherited.retain(|old| variables.iter().chain(swept).all(|new| new.name != old.name));
    if !inherited.is_empty() {
        let words: Vec<String> = inherited.iter().map(Setting::to_string).collect();
        console::say(printable(&format!(
            "note: the solver gets {}, as in {}. Use --set to give another value",
            words.join(" "),
            failed.name
        )));
    }
    variables.extend(inherited);
}

/// Returns the inputs on which a run failed or was not judged, or `None` if there are none.
/// They are judged against the answers that `tests` has now.
fn failed_cases(
    run: &Recorded,
    setup: &Setup,
    tests: Option<&Path>,
) -> Result<Option<Inputs>, Failure> {
    let folder = &run.folders[0];
    if run.manifest.puzzle != setup.problem().name() {
        return Err(Failure::at_path(folder, format!("this is a run of {}", run.manifest.puzzle)));
    }
    let failed = run.records.values().filter(|record| record.verdict != Verdict::Accepted);
    let indices: Vec<u64> =
        failed.map(|record| record.index).chain(run.unjudged.keys().copied()).collect();
    if indices.is_empty() {
        console::say(printable(&format!(
            "{} has no failures, so there is nothing to run.",
            run.name
        )));
        return Ok(None);
    }
    match &run.manifest.cases {
        CaseList::Generated { recipe, .. } if *recipe != setup.recipe => Err(Failure::at_path(
            folder,
            "this run's inputs were made with other flags of the generator. Give the same flags",
        )),
        CaseList::Generated { seeds, recipe } => Ok(Some(Inputs::generated(
            indices.iter().map(|&index| seeds.get(index)).collect(),
            recipe.clone(),
        ))),
        list @ CaseList::Files { .. } => {
            let mut failed = TestFolder::default();
            let mut present = tests.map(TestFolder::find).transpose()?.unwrap_or_default();
            for name in indices.iter().map(|&index| list.name(index)) {
                let files = run.files(&name);
                // A test is taken whole, from the folder if that still has it.
                let (input, answer) = match present
                    .inputs
                    .remove(&name)
                    .filter(|_| setup.problem().exact().is_some())
                {
                    Some(input) => (input, present.answers.remove(&name)),
                    None => (files.input.clone(), Some(files.answer()).filter(|it| it.is_file())),
                };
                failed.answers.extend(answer.map(|answer| (name.clone(), answer)));
                failed.inputs.insert(name, input);
            }
            Ok(Some(Inputs::in_folder(setup.problem(), failed)?))
        }
    }
}
