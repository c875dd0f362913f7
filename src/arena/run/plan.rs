//! What a run is asked to do, and the frozen version of the project that does it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::contender::Draft;
use super::inputs::Inputs;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{sha1_of_bytes, sha1_of_file};
use crate::arena::problem::Problem;
use crate::arena::process::{find_program, os};
use crate::arena::project::environment::{Texts, recordable};
use crate::arena::project::{
    Build, Cache, Freeze, Patterns, Scope, cargo, freeze, is_credential_in,
};
use crate::arena::seeds::Shard;
use crate::arena::shell::fill_command;
use crate::arena::store::format::{
    BuildCommand, Environment, FORMAT, Limits, Manifest, Origin, ProblemFacts, Purpose, Setting,
};
use crate::arena::store::frozen::{Content, Programs, name_of};
use crate::arena::store::reader::is_run;
use crate::arena::store::upkeep::forget_failed_build;
use crate::arena::store::writer::Store;

/// The name of our own program among a run's files, wherever it is installed.
const THIS_PROGRAM: &str = "gridwright";
/// What the solver's command is called in a frozen project's list.
pub(crate) const SOLVER_KEY: &str = "solver";
/// A build that rewrites a source file for only some settings looks like an edit every time.
const MAX_BUILD_ATTEMPTS: usize = 3;

pub(crate) struct Plan<'a> {
    /// The problem as it lies in the user's folder.
    pub problem: &'a dyn Problem,
    pub inputs: Inputs,
    /// The board's side length, for a puzzle whose input does not state it.
    pub side: Option<usize>,
    /// If this is `None`, Gridwright's own solver runs, on `threads` threads.
    pub solver: Option<SolverSpec<'a>>,
    pub threads: usize,
    pub limits: Limits,
    pub strict: bool,
    pub shard: Shard,
    pub jobs: usize,
    pub origin: Origin,
    pub purpose: Purpose,
}

pub(crate) struct SolverSpec<'a> {
    /// Returns the solver's command. Call it after the build, which may create the files that the
    /// command names.
    pub command: Box<dyn Fn() -> Vec<String> + Sync + 'a>,
    pub build: Option<Build>,
    /// Whether a failed build's output is wanted for the record.
    pub records_build: bool,
    /// The variables of `--set`, each name once.
    pub variables: Vec<Setting>,
    pub patterns: Patterns,
}

/// One combination of a sweep's values, and the folder for its results. A plain run has one
/// variant.
pub(crate) struct Variant {
    pub folder: PathBuf,
    pub settings: Vec<Setting>,
}

impl Plan<'_> {
    /// Builds the solver and freezes the project, for each of `settings`.
    pub fn drafts(&self, settings: &[&[Setting]]) -> Result<Vec<Draft>, Error> {
        let Some(spec) = &self.solver else { return Ok(vec![self.own_draft()?]) };
        let root = self.origin.directory.as_deref().map(Path::new);
        let root = root.ok_or_else(|| Error::Other("this folder's path is not UTF-8".into()))?;
        let is_built = spec.build.is_some() || cargo::run_position(&(spec.command)()).is_some();
        // Two runs in one project must not build at once. If locking fails, build anyway.
        let lock = is_built.then(|| File::open(root).ok()).flatten();
        _ = lock.as_ref().map(File::lock);
        let group_size = if is_built { 1 } else { settings.len() };
        let mut attempts = 0;
        loop {
            let (began, mut drafts) = (SystemTime::now(), Vec::new());
            for group in settings.chunks(group_size) {
                let draft = self.draft(spec, root, group)?;
                drafts.extend(group.iter().map(|&settings| {
                    let mut draft = draft.clone();
                    draft.manifest.settings = settings.into();
                    draft
                }));
            }
            attempts += 1;
            // All settings must come from one version, so an edit starts the builds again.
            match edited_between(&drafts, began) {
                Some(_) if attempts < MAX_BUILD_ATTEMPTS => continue,
                Some(name) => drafts[0].remarks.push(format!(
                    "{name} kept changing during the builds, so it differs between the settings"
                )),
                None => {}
            }
            return Ok(drafts);
        }
    }

    /// Records in `folder` that the solver did not build, unless a run with results is there.
    pub fn record_failed_build(&self, folder: &Path, output: &str) -> Result<(), Error> {
        let mut manifest = self.manifest();
        manifest.command = self.solver.as_ref().map(|spec| (spec.command)()).unwrap_or_default();
        manifest.progress.build_error = Some(output.into());
        let has_secret = is_credential_in(&manifest.command.join(" "));
        forget_failed_build(folder)?;
        if !is_run(folder) && !has_secret && !is_credential_in(output) {
            Store::claim(folder, &manifest, self.shard, |it| Ok(it.clone()), |_| true, drop)?;
        }
        Ok(())
    }

    fn manifest(&self) -> Manifest {
        let judge_time_ms = Some(self.problem.judge_time().as_millis() as u64);
        Manifest {
            format: FORMAT,
            puzzle: self.problem.name().into(),
            problem: ProblemFacts { fixed_inputs: self.inputs.are_fixed, ..self.problem.facts() },
            threads: self.threads,
            environment: Some(Environment::default()),
            cases: self.inputs.list.clone(),
            size: self.side,
            limits: self.limits,
            strict: self.strict,
            shards: self.shard.count,
            purpose: self.purpose,
            origin: Origin { judge_time_ms, ..self.origin.clone() },
            ..Manifest::default()
        }
    }

    fn own_draft(&self) -> Result<Draft, Error> {
        let solver_sha1 = own_sha1()?;
        let solver_files = Some([(THIS_PROGRAM.into(), solver_sha1.clone())].into());
        let manifest = Manifest { solver_sha1, solver_files, ..self.manifest() };
        Ok(self.with_inputs(manifest, Freeze::default()))
    }

    fn with_inputs(&self, manifest: Manifest, mut freeze: Freeze) -> Draft {
        freeze.frozen.inputs = self.inputs.hashes();
        freeze.frozen.answers = self.inputs.answer_hashes();
        Draft {
            manifest,
            root: self.origin.directory.as_deref().unwrap_or_default().into(),
            frozen: Arc::new(freeze.frozen),
            source: Arc::new(freeze.source),
            inputs: Some(self.inputs.clone()),
            remarks: freeze.remarks,
            ..Draft::default()
        }
    }

    /// Makes one draft that serves all settings of `group`. A build gets the first.
    fn draft(&self, spec: &SolverSpec, root: &Path, group: &[&[Setting]]) -> Result<Draft, Error> {
        let variables = [&spec.variables, group[0]].concat();
        let run = if spec.records_build { Build::run_recorded } else { Build::run };
        spec.build.iter().try_for_each(|build| run(build, &variables))?;
        let mut manifest = Manifest { command: (spec.command)(), ..self.manifest() };
        manifest.build = spec.build.as_ref().map(|build| BuildCommand {
            words: build.command.clone(),
            folder: name_of(root, build.folder.as_deref().unwrap_or(root)),
        });
        let values = group.iter().flat_map(|it| it.iter()).map(|it| &it.value);
        let recorded = manifest
            .command
            .iter()
            .chain(manifest.build.iter().flat_map(|it| &it.words))
            .chain(values);
        if is_credential_in(&recorded.cloned().collect::<Vec<_>>().join(" ")) {
            return Err(Error::Other(
                "a command or a swept value holds a credential, which the record would keep. Give it with --set NAME=VALUE".into(),
            ));
        }
        let (mut scope, programs) = self.scope(spec, &manifest, root, group)?;
        scope.solver.extend(programs.get(SOLVER_KEY).cloned().unwrap_or_default());
        let cache = Cache::open()?;
        let mut freeze = freeze(&scope, &cache)?;
        freeze.frozen.programs = programs;

        let hash = |name: &String| Some((name.clone(), freeze.frozen.file(name)?.sha1.clone()));
        let named: Vec<(String, String)> = freeze.named.iter().filter_map(hash).collect();
        manifest.solver_sha1 = named.first().map_or_else(|| sha1_of_bytes(""), |it| it.1.clone());
        manifest.solver_files = Some(named.into_iter().collect());
        let mut found =
            Texts::of(&manifest, &freeze.frozen, &cache, &scope.other_words).variables();
        found.retain(|name, _| group[0].iter().all(|it| it.name != *name));
        manifest.environment = Some(recordable(found, &spec.variables));
        if spec.build.is_none() {
            freeze.remarks.extend(stale_program(&freeze));
        }
        Ok(Draft { secrets: spec.variables.clone(), ..self.with_inputs(manifest, freeze) })
    }

    /// Returns what to freeze, and the programs that start in place of `cargo run`.
    fn scope(
        &self,
        spec: &SolverSpec,
        manifest: &Manifest,
        root: &Path,
        group: &[&[Setting]],
    ) -> Result<(Scope, Programs), Error> {
        let problem_file = manifest.problem.file.as_deref().map(Path::new);
        let problem_folder = problem_file.and_then(Path::parent);
        let mut scope = Scope {
            root: root.into(),
            problem_folder: problem_folder.map(Path::to_owned),
            other_words: manifest.problem.file.iter().cloned().collect(),
            patterns: spec.patterns.clone(),
            inputs: self.inputs.real_paths(),
            ..Scope::default()
        };
        for settings in group {
            let values = settings.iter().chain(&spec.variables).map(|it| (&*it.name, &*it.value));
            let words = fill_command(&manifest.command, &values.collect::<Vec<_>>());
            if std::env::current_dir().is_ok_and(|here| here == root) && !words[0].contains('{') {
                find_program(words[0].as_ref()).map_err(Error::Other)?;
            }
            scope.solver.extend(words);
        }
        scope.other_words.extend(manifest.build.iter().flat_map(|build| build.words.clone()));
        let mut programs = Programs::new();
        let mut freeze_program = |word: &str, folder: &Path| {
            let path = folder.join(word).canonicalize().at(word.as_ref())?;
            scope.patterns.include.push(name_of(root, &path));
            Ok::<_, Error>(())
        };
        let variables = [&spec.variables, group[0]].concat();
        if let Some(program) = cargo::program(&manifest.command, root, &variables)? {
            freeze_program(&program.words[0], root)?;
            programs.insert(SOLVER_KEY.into(), program.with_package());
        }
        for tool in self.problem.commands() {
            let folder = problem_folder.unwrap_or(root);
            if let Some(program) = cargo::program(&tool.words, folder, &[])? {
                freeze_program(&program.words[0], folder)?;
                programs.insert(tool.key.into(), program.words);
            }
            scope.other_words.extend(tool.words);
        }
        Ok((scope, programs))
    }
}

/// Returns a source file that differs between the drafts, although the first build did not write it.
fn edited_between(drafts: &[Draft], began: SystemTime) -> Option<String> {
    let (first, later) = drafts.split_first()?;
    // A file's time comes from a clock that may lag by a tick.
    let is_old = |name: &str| {
        first.frozen.file(name).is_some_and(|file| file.time() + Duration::from_millis(20) < began)
    };
    let mut source = first.source.iter();
    let edited = source.find(|&(name, file)| {
        later.iter().any(|draft| draft.source.get(name) != Some(file)) && is_old(name)
    });
    edited.map(|(name, _)| name.clone())
}

pub(super) fn own_sha1() -> Result<String, Error> {
    sha1_of_file(&os::own_program().at(THIS_PROGRAM.as_ref())?)
}

/// Returns a remark if the program is older than the source that it seems to come from.
fn stale_program(freeze: &Freeze) -> Option<String> {
    let mut named = freeze.named.iter().filter_map(|name| Some((name, freeze.frozen.file(name)?)));
    let (program, built) = named.next().filter(|(name, file)| {
        file.content == Content::Binary
            && file.mode & os::EXECUTABLE != 0
            && !name.starts_with("..")
    })?;
    let stem = |name: &str| Path::new(name).file_stem().map(std::ffi::OsStr::to_owned);
    let (source, _) = freeze.frozen.files().find(|(name, file)| {
        file.content == Content::Code
            && !name.ends_with(".py")
            && !name.ends_with(".sh")
            && file.modified > built.modified
            && [stem("main"), stem(program)].contains(&stem(name))
    })?;
    Some(format!(
        "{source} is newer than {program}, so the run may keep a source that it did not run"
    ))
}
