//! A solver with its problem and its inputs, first as data and then ready to run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::inputs::Inputs;
use super::plan::{SOLVER_KEY, own_sha1};
use crate::arena::error::{AtPath, Error, listed};
use crate::arena::problem::{self, Problem, Solver};
use crate::arena::process::{find_program, os};
use crate::arena::project::environment::{Texts, checksum};
use crate::arena::project::{CMAKE_MARK, Cache, Checkout};
use crate::arena::store::format::{Manifest, Setting};
use crate::arena::store::frozen::{BYTECODE, Entry, Frozen, Kept};
use crate::arena::store::paths::{CASES, CaseFiles};
use crate::arena::store::recorded::{Recorded, without_copy_prefix};
use crate::arena::store::sources::SourceList;

/// All that defines a run. The contents of its files are in the cache.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    pub manifest: Manifest,
    /// The project's folder.
    pub root: PathBuf,
    pub frozen: Arc<Frozen>,
    pub source: Arc<SourceList>,
    /// The inputs, if they have been read already.
    pub inputs: Option<Inputs>,
    /// The values of variables that the manifest may withhold.
    pub secrets: Vec<Setting>,
    /// The variables of this process that the solver must not get.
    pub unset: Vec<String>,
    /// What the user should know of the frozen project.
    pub remarks: Vec<String>,
}

impl Draft {
    /// Returns the version that a run began with, or `None` if its record is too old to have one.
    pub fn recorded(run: &Recorded) -> Result<Option<Self>, Error> {
        let folder = &run.folders[0];
        if run.manifest.progress.build_error.is_some() {
            return Err(Error::at(folder, "its solver did not build. Mend it, and repeat `run`"));
        }
        let Some(frozen) = Frozen::read(folder)? else { return Ok(None) };
        let mut manifest = run.manifest.clone();
        run.project().iter().for_each(|root| manifest.move_to(&root.to_string_lossy()));
        if manifest.command.is_empty() && manifest.solver_sha1 != own_sha1()? {
            return Err(Error::at(folder, "its solver was another build of gridwright"));
        }
        let root = PathBuf::from(manifest.origin.directory.as_deref().unwrap_or("/"));
        let frozen = recall(frozen, folder, &root, &manifest)?;
        let environment = manifest.environment.clone().unwrap_or_default();
        let mut secrets = Vec::new();
        for (name, sum) in environment.withheld {
            let value = std::env::var(&name).ok().filter(|value| checksum(value) == sum);
            let advice = format!(
                "the record does not keep the value of {name}. Set it in your shell as it was"
            );
            secrets.push(Setting { name, value: value.ok_or_else(|| Error::at(folder, advice))? });
        }
        let now = Texts::of(&manifest, &frozen, &Cache::open()?, &[]).variables();
        let unset = now.into_keys().collect();
        Ok(Some(Self {
            manifest,
            root,
            frozen: Arc::new(frozen),
            secrets,
            unset,
            ..Self::default()
        }))
    }

    /// Returns the variables and the files that the solver has here, and not on another machine.
    pub fn withheld(&self) -> Vec<String> {
        let environment = self.manifest.environment.iter();
        let variables =
            environment.flat_map(|it| it.withheld.keys().filter(|name| !it.set.contains(name)));
        let is_withheld = |(name, entry): &(&String, &Entry)| match entry {
            Entry::File(file) => file.kept == Kept::Credential,
            entry => {
                **entry == Entry::InPlace && !name.contains(".git") && self.frozen.inputs.is_empty()
            }
        };
        variables
            .chain(self.frozen.entries.iter().filter(is_withheld).map(|it| it.0))
            .cloned()
            .collect()
    }

    /// Warns of each name that occurs neither in the project's code nor in the commands. A misspelt
    /// name would make all settings the same.
    pub fn unread_warnings(&self, names: &[&str]) -> Result<Vec<String>, Error> {
        let cache = Cache::open()?;
        let build = self.manifest.build.as_ref().map_or(&[][..], |build| &build.words);
        let mut texts = Texts::of(&self.manifest, &self.frozen, &cache, build);
        // No shell reads such a word, so the solver would get the dollar sign.
        texts.words.retain(|word| !word.strip_prefix('$').is_some_and(|it| names.contains(&it)));
        let found = texts.mentioned(names);
        let warning =
            |name| format!("{name} is not in the solver's files, so it may never be read");
        Ok(names.iter().filter(|name| !found.contains(**name)).map(warning).collect())
    }
}

/// Brings the files of a recorded run into the cache, or fails with the names of those that are lost.
pub(super) fn recall(
    mut frozen: Frozen,
    folder: &Path,
    root: &Path,
    manifest: &Manifest,
) -> Result<Frozen, Error> {
    let cache = Cache::open()?;
    let mut lost = cache.gather_all(&frozen, folder, root);
    let is_lost = |(case, sha1): &(&String, &String)| {
        !cache.gather(sha1, None, &[CaseFiles::new(&folder.join(CASES), case).answer()])
    };
    lost.extend(
        frozen.answers.iter().filter(is_lost).map(|(case, _)| format!("the answer {case}")),
    );
    lost.retain(|name| !(name.contains(BYTECODE) && frozen.entries.remove(name).is_some()));
    if lost.is_empty() {
        return Ok(frozen);
    }
    let cause = if manifest.progress.pruned { "it was pruned" } else { "your cache lacks them" };
    Err(Error::at(
        folder,
        format!(
            "some of this run's files are gone, because {cause}: {}. `gridwright history restore` gives its source",
            listed(&lost)
        ),
    ))
}

/// A run that is ready for its cases: one setting of a sweep, or one of the runs to extend.
pub(crate) struct Contender {
    pub draft: Draft,
    pub problem: Box<dyn Problem>,
    pub inputs: Inputs,
    pub solver: Solver,
    /// The run's folder. It is empty on a host.
    pub folder: PathBuf,
    /// The runs that may have the same inputs on disk already.
    pub donors: Vec<PathBuf>,
    /// Our own solver of a built-in puzzle needs none.
    pub checkout: Option<Checkout>,
}

impl Contender {
    pub fn open(draft: Draft) -> Result<Self, Error> {
        let checkout = Self::check_out(&draft)?;
        Self::in_checkout(draft, checkout)
    }

    pub fn check_out(draft: &Draft) -> Result<Option<Checkout>, Error> {
        let is_needed = !draft.manifest.command.is_empty();
        is_needed.then(|| Checkout::new(&draft.frozen, &draft.root, &Cache::open()?)).transpose()
    }

    pub fn in_checkout(draft: Draft, checkout: Option<Checkout>) -> Result<Self, Error> {
        let plainly = |error: Error| Error::Other(without_copy_prefix(&error.to_string()));
        let problem = problem::open(&draft.manifest, checkout.as_ref()).map_err(plainly)?;
        let solver = match &checkout {
            Some(checkout) => frozen_solver(&draft, checkout).map_err(plainly)?,
            None => {
                let program = os::own_program().at("gridwright".as_ref())?;
                let program = program.to_string_lossy().into_owned();
                Solver {
                    command: [vec![program], draft.manifest.own_arguments()].concat(),
                    ..Solver::default()
                }
            }
        };
        let inputs = match &draft.inputs {
            Some(inputs) => inputs.clone(),
            None => Inputs::recorded(&*problem, &draft.manifest.cases, &draft.frozen)?,
        };
        Ok(Self {
            draft,
            problem,
            inputs,
            solver,
            folder: PathBuf::new(),
            donors: Vec::new(),
            checkout,
        })
    }

    /// Returns advice if `messages` or the project's code name a file that the frozen copy lacks.
    pub fn missing_file_advice(&self, messages: &str) -> Option<String> {
        let (checkout, cache) = (self.checkout.as_ref()?, Cache::open().ok()?);
        let frozen = &self.draft.frozen;
        let is_cmake = |(name, entry): (&String, &Entry)| {
            *entry == Entry::Absent && name.ends_with(CMAKE_MARK)
        };
        if (messages.contains("make") || messages.contains("cache"))
            && frozen.entries.iter().any(is_cmake)
        {
            return Some(format!(
                "{CMAKE_MARK} and CMake's build files are not frozen, as they lead to your own folder. Build with --build, and start the program itself"
            ));
        }
        let lacks_some = frozen.entries.values().any(|entry| *entry == Entry::Absent);
        let code = frozen.code().filter(|_| lacks_some);
        let code =
            code.filter_map(|(_, file)| std::fs::read_to_string(cache.object(&file.sha1)).ok());
        let mut texts = [without_copy_prefix(messages)].into_iter().chain(code);
        let name = texts.find_map(|text| checkout.missing_file(&text))?;
        Some(format!(
            "{name} is not in the run's frozen copy of the project. If it is needed, add it to `include`, or give --include"
        ))
    }
}

fn frozen_solver(draft: &Draft, checkout: &Checkout) -> Result<Solver, Error> {
    let (manifest, folder) = (&draft.manifest, checkout.folder());
    let recorded = manifest.environment.clone().unwrap_or_default();
    // A variable must not lead back to the user's own files.
    let root = draft.root.to_string_lossy();
    let values = recorded.values.into_iter().map(|(name, value)| Setting {
        name,
        value: if value.contains(&*root) { checkout.word(&value) } else { value },
    });
    let secrets = draft.secrets.iter().filter(|it| recorded.withheld.contains_key(&it.name));
    let (variables, of_shell): (Vec<_>, Vec<_>) =
        values.chain(secrets.cloned()).partition(|it| recorded.set.contains(&it.name));
    let mut solver = Solver {
        command: checkout.command(SOLVER_KEY, &manifest.command),
        folder: Some(folder.clone()),
        variables,
        environment: draft.unset.iter().map(|name| (name.clone(), None)).collect(),
    };
    solver.environment.extend(of_shell.into_iter().map(|it| (it.name, Some(it.value))));
    solver
        .environment
        .extend(checkout.search_paths().map(|(name, list)| (name.clone(), Some(list))));

    let program = &solver.command[0];
    if !program.contains('{') && !solver.variables.iter().any(|it| it.name == "PATH") {
        let search_path = solver.environment.get("PATH").cloned().flatten().unwrap_or_default();
        let mut places = std::env::split_paths(&search_path).map(|it| it.join(program));
        let path = match program.contains('/') {
            true => folder.join(program),
            false => places.find(|path| path.is_file()).unwrap_or(program.into()),
        };
        find_program(path.as_ref()).map_err(Error::Other)?;
    }
    Ok(solver)
}
