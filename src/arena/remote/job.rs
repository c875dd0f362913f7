//! All that another machine needs in order to run a run's tasks.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{sha1_of_bytes, sha1_of_file};
use crate::arena::process::os;
use crate::arena::run::Plan;
use crate::arena::solver::Solver;
use crate::arena::solver::named_files::absolute;
use crate::arena::store::format::{CaseList, Limits, Setting};
use crate::arena::store::sources::SourceFile;
use crate::puzzle::Recipe;

/// Files by their absolute path on the user's machine. A host mirrors these paths in its own
/// folder.
pub(super) type Tree = BTreeMap<String, SourceFile>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Job {
    /// The user's name for the host that gets this job.
    pub host: String,
    pub slots: Option<usize>,
    /// The name of the built-in puzzle, or of the user's problem.
    pub puzzle: String,
    /// The path of the problem file on the user's machine. `None` for a built-in puzzle.
    pub problem_file: Option<String>,
    pub recipe: Recipe,
    pub strict: bool,
    pub judge_time: Duration,
    pub limits: Limits,
    /// A seed on which the host tries the problem's generator.
    pub first_seed: Option<u64>,
    /// The problem file, its tools and any inputs of the user's.
    pub problem_files: Tree,
    /// The variables that the problem's tools read.
    pub tool_variables: BTreeMap<String, String>,
    pub solvers: Vec<SolverJob>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SolverJob {
    /// If this is not empty, the solver is Gridwright's own, with these arguments.
    pub own_arguments: Vec<String>,
    pub files: Tree,
    pub folder: String,
    pub command: Vec<String>,
    /// The build's command, and its folder.
    pub build: Option<(Vec<String>, String)>,
    pub build_variables: Vec<Setting>,
    pub variables: Vec<Setting>,
}

/// Finds a file's content on this machine by its hash.
#[derive(Default)]
pub(super) struct Contents<'a> {
    in_memory: HashMap<String, &'a [u8]>,
    on_disk: HashMap<String, PathBuf>,
}

impl<'a> Contents<'a> {
    pub fn get(&self, sha1: &str) -> Result<Vec<u8>, Error> {
        if let Some(bytes) = self.in_memory.get(sha1) {
            return Ok(bytes.to_vec());
        }
        let path = self
            .on_disk
            .get(sha1)
            .ok_or_else(|| Error::Other("a host asked for an unknown file".into()))?;
        let bytes = Some(fs::read(path).at(path)?).filter(|bytes| sha1_of_bytes(bytes) == sha1);
        bytes.ok_or_else(|| Error::at(path, "this file changed while the run was starting"))
    }

    fn add_file(&mut self, path: &Path, tree: &mut Tree) -> Result<(), Error> {
        let executable = os::is_executable(&path.metadata().at(path)?);
        let file = SourceFile { sha1: sha1_of_file(path)?, executable };
        self.on_disk.insert(file.sha1.clone(), path.to_owned());
        tree.insert(text(&absolute(path)), file);
        Ok(())
    }

    fn add_solver(&mut self, plan: &Plan, solver: &'a Solver) -> Result<SolverJob, Error> {
        let words = |command: &[std::ffi::OsString]| {
            command.iter().map(|word| text(word.as_ref())).collect()
        };
        let Some(spec) = &plan.solver else {
            return Ok(SolverJob {
                own_arguments: words(&solver.command[1..]),
                ..SolverJob::default()
            });
        };
        let snapshot = &solver.snapshot;
        let mut files = Tree::new();
        for kept in snapshot.source.values() {
            self.in_memory.insert(kept.file.sha1.clone(), &kept.bytes);
            files.insert(text(&kept.path), kept.file.clone());
        }
        // Interpreters are not sent, because the host has its own. Compiled programs are not sent
        // if the host can build them.
        let is_built = |path: &PathBuf| {
            spec.build.is_some() && snapshot.programs().any(|program| program == path)
        };
        for (path, named) in &snapshot.named {
            let is_installed = named.is_fixed && named.kind.is_runnable();
            if !is_installed && !is_built(path) && !files.contains_key(&text(path)) {
                self.add_file(path, &mut files)?;
            }
        }
        // The problem file's build may name sources outside the solver's folder, so send those too.
        for build in spec.build.iter().filter(|build| build.folder.is_some()) {
            let named =
                build.command.iter().filter_map(|word| Some(build.folder.as_ref()?.join(word)));
            for path in named.filter(|path| {
                path.is_file() && !path.starts_with(&snapshot.root) && !is_built(path)
            }) {
                self.add_file(&path, &mut files)?;
            }
        }
        let environment = &snapshot.environment;
        let withheld = environment
            .withheld
            .keys()
            .filter_map(|name| Some((name.clone(), std::env::var(name).ok()?)));
        let variables = environment.values.clone().into_iter().chain(withheld);
        let variables: Vec<Setting> =
            variables.map(|(name, value)| Setting { name, value }).collect();
        let mut build_variables = [&variables[..], &solver.build_settings].concat();
        build_variables.retain(|variable| plan.build_reads(&variable.name));
        Ok(SolverJob {
            own_arguments: Vec::new(),
            files,
            folder: text(&snapshot.root),
            command: words(&solver.given),
            build: spec.build.as_ref().map(|build| {
                (words(&build.command), text(build.folder.as_ref().unwrap_or(&snapshot.root)))
            }),
            build_variables,
            variables,
        })
    }
}

pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Job {
    pub fn of<'a>(plan: &Plan, solvers: &'a [Solver]) -> Result<(Self, Contents<'a>), Error> {
        let mut contents = Contents::default();
        let facts = plan.problem.facts();
        let problem_file = facts.file.as_deref().map(|file| absolute(file.as_ref()));
        let mut problem_files = Tree::new();
        let inputs = plan.inputs.paths().map(Path::to_owned);
        for path in
            plan.problem.files_to_send().into_iter().chain(problem_file.clone()).chain(inputs)
        {
            contents.add_file(&path, &mut problem_files)?;
        }
        let (recipe, first_seed) = match &plan.inputs.list {
            CaseList::Generated { seeds, recipe } => (recipe.clone(), Some(seeds.get(0))),
            CaseList::Files { .. } => (Recipe { size: plan.side, ..Recipe::default() }, None),
        };
        let job = Self {
            host: String::new(),
            slots: None,
            puzzle: plan.problem.name().into(),
            problem_file: problem_file.as_deref().map(text),
            recipe,
            strict: plan.strict,
            judge_time: plan.problem.judge_time(),
            limits: plan.limits,
            first_seed,
            problem_files,
            tool_variables: plan.problem.variables(),
            solvers: solvers
                .iter()
                .map(|solver| contents.add_solver(plan, solver))
                .collect::<Result<_, _>>()?,
        };
        Ok((job, contents))
    }

    pub fn hashes(&self) -> impl Iterator<Item = &String> {
        let trees = self.solvers.iter().map(|solver| &solver.files).chain([&self.problem_files]);
        trees.flat_map(|tree| tree.values().map(|file| &file.sha1))
    }
}
