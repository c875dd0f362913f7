//! `gridwright extend`.

mod until_clear;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::args;
use super::console;
use super::failure::{Exit, Failure};
use super::history::run_name;
use super::run::setup::MachineArgs;
use super::run::watcher::Watcher;
use crate::arena::project::Patterns;
use crate::arena::run::{Draft, Heat, Inputs, Plan, SolverSpec, Variant};
use crate::arena::store::format::{CaseList, Origin, Purpose};
use crate::arena::{self, External, Problem, Recorded, Seeds, Shard, TestFolder, problem};

#[derive(clap::Args)]
#[command(after_help = "\
Several runs take turns, so that a busy machine slows them equally.

Examples:
  gridwright extend runs/beam
  gridwright extend runs/beam runs/anneal --seeds 100-499
  gridwright extend 7 12 --until-clear
  gridwright extend previous latest --until-clear --for 20m")]
pub(super) struct Extend {
    /// The runs (a folder, a number, latest, previous or best), or a sweep's folder
    #[arg(value_name = "RUN", required = true, value_parser = run_name())]
    runs: Vec<PathBuf>,
    /// Seeds to add, such as 101-200, or a file with one seed on each line
    #[arg(long, value_name = "LIST", value_parser = Seeds::from_argument)]
    seeds: Option<Seeds>,
    /// Add fresh seeds to two runs until the verdict on them is clear
    #[arg(long, conflicts_with = "seeds")]
    until_clear: bool,
    /// The most new cases, for a tuning or for both runs of --until-clear [default there: 2000, or none with --for]
    #[arg(long, value_name = "CASES", value_parser = args::positive)]
    budget: Option<usize>,
    /// Stop a tuning or --until-clear after about this long
    #[arg(long = "for", value_name = "TIME", value_parser = args::duration)]
    time: Option<Duration>,
    /// Print a tuning's result as code in this language
    #[arg(long, value_name = "LANGUAGE", ignore_case = true, conflicts_with_all = ["seeds", "until_clear"])]
    code: Option<crate::arena::tune::Language>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The time allowed to judge one output [default: what the run had]
    #[arg(long, value_name = "TIME", value_parser = args::duration)]
    judge_time: Option<Duration>,
    #[command(flatten)]
    machines: MachineArgs,
}

impl Extend {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let runs = self.load()?;
        if self.until_clear {
            return until_clear::execute(self, &runs);
        }
        if let ([run], None) = (&runs[..], &self.seeds)
            && run.manifest.purpose == Purpose::Tuning
        {
            let more = (self.budget.map(|cases| cases as u64), self.time);
            return super::tune::extend(run, more, self.code, &self.machines, self.json);
        }
        if self.code.is_some() {
            return Err(Failure::new("--code is for a tuning"));
        }
        if self.budget.is_some() || self.time.is_some() {
            return Err(Failure::new("--budget and --for need --until-clear, or a tuning"));
        }
        let stop = console::catch_interrupts()?;
        let drafts = runs.iter().map(|run| self.draft(run, self.seeds.as_ref(), &stop));
        let drafts = drafts.collect::<Result<Vec<_>, _>>()?;
        let variants = variants(runs.iter());
        let (executor, count) = (self.machines.executor(1)?, runs[0].manifest.shards.max(1));
        let out = self.runs.first().filter(|it| it.is_dir() && self.runs.len() == 1);
        let mut exit = Exit::DONE;
        for number in 1..=count {
            let heat = Heat {
                out: out.unwrap_or(&variants[0].folder),
                variants: &variants,
                shard: Shard { number, count },
                stops_early: false,
                stops_at_failure: false,
                executor: &*executor,
                stop: &stop,
            };
            let mut watcher =
                Watcher::new(&heat, &drafts[0].manifest, "the same command".into(), self.json);
            watcher.assurance = "The run goes on with the solver that it began with.";
            exit = watcher.conclude(heat.run(drafts.clone(), &|event| watcher.hear(event)))?;
        }
        Ok(exit)
    }

    fn load(&self) -> Result<Vec<Recorded>, Failure> {
        let mut runs: Vec<Recorded> = Vec::new();
        for given in &self.runs {
            let mut folders = arena::runs_in(given).unwrap_or_default();
            let is_setting =
                |it: &PathBuf| arena::read_manifest(it).is_ok_and(|it| !it.settings.is_empty());
            if arena::is_run(given) || folders.is_empty() || !folders.iter().all(is_setting) {
                folders = vec![given.clone()];
            }
            for folder in folders {
                let run = arena::load_one(&folder)?;
                if runs
                    .iter()
                    .any(|it| it.folders[0].canonicalize().ok() == folder.canonicalize().ok())
                {
                    let cause = "this run is given twice. `gridwright report` shows its rivals";
                    return Err(Failure::at_path(&folder, cause));
                }
                let is_like = |it: &Recorded| {
                    it.manifest.is_same_problem(&run.manifest)
                        && it.manifest.shards == run.manifest.shards
                };
                if !runs.iter().all(is_like) {
                    return Err(Failure::at_path(
                        &folder,
                        "this run has another problem or other shards, so extend it alone",
                    ));
                }
                runs.push(run);
            }
        }
        Ok(runs)
    }

    /// Returns what a run is with these seeds added.
    fn draft(
        &self,
        run: &Recorded,
        added: Option<&Seeds>,
        stop: &Arc<AtomicBool>,
    ) -> Result<Draft, Failure> {
        let folder = &run.folders[0];
        if run.manifest.purpose == Purpose::Tuning {
            let advice = "this is a tuning. Extend it alone, and with --budget in place of seeds";
            return Err(Failure::at_path(folder, advice));
        }
        let mut draft = Draft::recorded(run)?.map_or_else(|| present_version(run), Ok)?;
        let manifest = &mut draft.manifest;
        manifest.origin.judge_time_ms =
            self.judge_time.map(|it| it.as_millis() as u64).or(manifest.origin.judge_time_ms);
        let Some(added) = added else { return Ok(draft) };
        let added = super::run::seeds_meeting(&draft, added, stop)?;
        let CaseList::Generated { seeds, .. } = &mut draft.manifest.cases else {
            return Err(Failure::at_path(folder, "this run has files as inputs, and no seeds"));
        };
        *seeds = added.map_or(seeds.clone(), |added| seeds.union(&added));
        Ok(Draft { inputs: None, ..draft })
    }
}

fn variants<'a>(runs: impl Iterator<Item = &'a Recorded>) -> Vec<Variant> {
    let variant = |run: &Recorded| Variant {
        folder: run.folders[0].clone(),
        settings: run.manifest.settings.clone(),
    };
    runs.map(variant).collect()
}

/// Freezes the project as it is now, for a record that is too old to have a frozen version. The run
/// is refused later if any file that it did record has changed.
fn present_version(run: &Recorded) -> Result<Draft, Failure> {
    let mut manifest = run.manifest.clone();
    let root = run.project().map_or_else(std::env::current_dir, Ok)?;
    manifest.move_to(&root.to_string_lossy());
    let mut patterns = Patterns::default();
    let problem: Box<dyn Problem> = match &manifest.problem.file {
        Some(file) => {
            let problem = External::read(Path::new(file))?;
            let (written, folder) = problem.patterns();
            patterns.add(written, folder, &root);
            Box::new(problem)
        }
        None => problem::open(&manifest, None)?,
    };
    let inputs = match &manifest.cases {
        CaseList::Generated { seeds, recipe } => Inputs::generated(seeds.clone(), recipe.clone()),
        CaseList::Files { names, .. } => {
            let inputs = names.iter().map(|name| (name.clone(), run.files(name).input)).collect();
            Inputs::in_folder(&*problem, TestFolder { inputs, ..TestFolder::default() })?
        }
    };
    let variables =
        manifest.variables().into_iter().filter(|it| !manifest.settings.contains(it)).collect();
    let solver = SolverSpec {
        command: Box::new(|| manifest.command.clone()),
        build: None,
        records_build: false,
        variables,
        patterns,
    };
    let plan = Plan {
        problem: &*problem,
        inputs,
        side: manifest.size,
        solver: (!manifest.command.is_empty()).then_some(solver),
        threads: manifest.threads,
        limits: manifest.limits,
        strict: manifest.strict,
        shard: Shard { number: 1, count: manifest.shards },
        jobs: 1,
        origin: Origin { note: None, ..manifest.origin.clone() },
        purpose: manifest.purpose,
    };
    Ok(plan.drafts(&[&manifest.settings])?.remove(0))
}
