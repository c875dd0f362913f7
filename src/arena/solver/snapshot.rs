//! What a solver consists of at the start of a run: its source, its files and its variables.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::environment::{named_variables, recordable};
use super::file_kind::FileKind;
use super::named_files::{NamedFile, NamedFiles, named_files};
use super::{SolverSpec, project};
use crate::arena::error::Error;
use crate::arena::hash::{sha1_of_bytes, sha1_of_file};
use crate::arena::process::os;
use crate::arena::store::format::{Environment, Setting};
use crate::arena::store::sources::SourceFile;
use crate::text::counted;

const MAX_FILE_BYTES: u64 = 1 << 20;
/// Code is kept first. Data that would take the source past this size is left out.
const MAX_TOTAL_BYTES: usize = 16 << 20;
/// A folder with more files of data than this holds tests or outputs, and not source.
const MAX_DATA_FILES_IN_FOLDER: usize = 50;
/// The name of our own program among a run's files, wherever it is installed.
pub(crate) const THIS_PROGRAM: &str = "gridwright";

#[derive(Default)]
pub(crate) struct Snapshot {
    /// The folder that the solver starts in. Names are relative to it, or else absolute.
    pub root: PathBuf,
    pub source: BTreeMap<String, KeptFile>,
    pub named: NamedFiles,
    /// The hashes of the named files, which become the manifest's `solver_files`.
    pub used: BTreeMap<String, String>,
    /// The manifest's `solver_sha1`.
    pub main_sha1: String,
    pub environment: Environment,
    pub foreign_files: HashSet<PathBuf>,
    /// Warnings about the snapshot, to show to the user.
    pub remarks: Vec<String>,
}

pub(crate) struct KeptFile {
    pub file: SourceFile,
    pub path: PathBuf,
    pub kind: FileKind,
    pub bytes: Vec<u8>,
}

impl Snapshot {
    pub(super) fn of_this_program(program: &Path) -> Result<Self, Error> {
        let main_sha1 = sha1_of_file(program)?;
        let file = NamedFile { kind: FileKind::Program, is_direct: true, is_fixed: true };
        let used = BTreeMap::from([(THIS_PROGRAM.into(), main_sha1.clone())]);
        Ok(Self {
            named: NamedFiles::from([(program.into(), file)]),
            used,
            main_sha1,
            ..Self::default()
        })
    }

    pub(super) fn take(
        root: PathBuf,
        command: &[OsString],
        spec: &SolverSpec,
        settings: &[Setting],
    ) -> Result<Self, Error> {
        let mut named = named_files(command, &root);
        named.retain(|path, file| file.is_direct || !spec.foreign_files.contains(path));
        let mut snapshot =
            Self { root, named, foreign_files: spec.foreign_files.clone(), ..Self::default() };
        snapshot.keep_source();
        // If a file can be executed but not read, we cannot see its changes.
        let hashed = |path: &PathBuf| Some((snapshot.name_of(path), snapshot.hash_of(path)?));
        snapshot.used = snapshot.named.keys().filter_map(hashed).collect();
        snapshot.main_sha1 = main_file_sha1(command, &snapshot);
        if spec.is_shard && spec.build.is_some() {
            snapshot.identify_by_source();
        }
        if spec.build.is_none() {
            snapshot.warn_of_stale_program();
        }
        let mut variables = snapshot.named_variables(command, spec);
        variables
            .retain(|name, _| settings.iter().chain(&spec.variables).all(|it| it.name != *name));
        snapshot.environment = recordable(variables);
        let set = spec.variables.iter().map(|it| (it.name.clone(), it.value.clone()));
        snapshot.environment.values.extend(set);
        Ok(snapshot)
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into_owned()
    }

    fn hash_of(&self, path: &Path) -> Option<String> {
        let kept = self.source.get(&self.name_of(path)).map(|kept| kept.file.sha1.clone());
        kept.or_else(|| sha1_of_file(path).ok())
    }

    fn keep_source(&mut self) {
        let listed = project::files(&self.root);
        let is_whole = listed.is_some();
        let mut files = listed.unwrap_or_default();
        let mut data_files: BTreeMap<PathBuf, usize> = BTreeMap::new();
        let data_folder = |path: &Path| {
            FileKind::by_name(path).is_none().then(|| path.parent().map(Path::to_owned)).flatten()
        };
        files
            .iter()
            .filter_map(|path| data_folder(path))
            .for_each(|it| *data_files.entry(it).or_default() += 1);
        let is_test_data = |path: &PathBuf| {
            let is_numbered = path
                .file_stem()
                .is_some_and(|stem| stem.as_encoded_bytes().iter().all(u8::is_ascii_digit));
            is_numbered
                && data_folder(path)
                    .is_some_and(|folder| data_files[&folder] > MAX_DATA_FILES_IN_FOLDER)
        };
        files.retain(|path| self.named.contains_key(path) || !is_test_data(path));
        let is_missed = |(path, file): &(&PathBuf, &NamedFile)| {
            let is_inside = path.starts_with(&self.root);
            let is_code = file.kind == FileKind::Script && !file.is_fixed;
            (if is_inside { !is_whole } else { is_code }) && project::is_listed(&self.root, path)
        };
        files.extend(self.named.iter().filter(is_missed).map(|(path, _)| path.clone()));
        files.sort_by_cached_key(|path| {
            (!self.named.contains_key(path), FileKind::by_name(path).is_none(), path.clone())
        });

        let mut total = 0;
        let mut too_large = Vec::new();
        for path in files {
            let Ok(facts) = path.metadata() else { continue };
            let is_wanted = || self.named.contains_key(&path) || FileKind::by_name(&path).is_some();
            if facts.len() > MAX_FILE_BYTES || total + facts.len() as usize > MAX_TOTAL_BYTES {
                let is_source = is_wanted()
                    && !matches!(FileKind::of(&path), FileKind::Program | FileKind::Byproduct);
                too_large.extend(is_source.then(|| self.name_of(&path)));
                continue;
            }
            let Ok(bytes) = fs::read(&path) else { continue };
            let kind = FileKind::by_name(&path).unwrap_or_else(|| FileKind::by_content(&bytes));
            let is_built =
                kind == FileKind::Program || (kind == FileKind::Byproduct && bytes.contains(&0));
            let is_secret = kind == FileKind::Data && project::looks_secret(&path, &bytes);
            if !is_built && !is_secret {
                total += bytes.len();
                let file = SourceFile {
                    sha1: sha1_of_bytes(&bytes),
                    executable: os::is_executable(&facts),
                };
                self.source.insert(self.source_name(&path), KeptFile { file, path, kind, bytes });
            }
        }
        if !is_whole {
            let names: Vec<&str> = self.source.keys().take(5).map(String::as_str).collect();
            let (kept, colon) =
                (counted(self.source.len(), "file"), if names.is_empty() { "" } else { ": " });
            self.remarks.push(format!(
                "this is a home folder or has more than {} files, so the run keeps only the {kept} that the command names{colon}{}",
                project::MAX_FILES,
                names.join(", ")
            ));
        }
        if let Some(first) = too_large.first() {
            let count = counted(too_large.len(), "file");
            self.remarks
                .push(format!("the run's source leaves out {count} for size, such as {first}"));
        }
    }

    /// A script from outside the project is kept under `outside/`, with the name of its folder.
    fn source_name(&self, path: &Path) -> String {
        let outside = || {
            let start = path.components().count().saturating_sub(2).max(1);
            Path::new("outside").join(path.components().skip(start).collect::<PathBuf>())
        };
        path.strip_prefix(&self.root)
            .map_or_else(|_| outside(), Path::to_owned)
            .to_string_lossy()
            .into_owned()
    }

    fn sources(&self) -> impl Iterator<Item = (&String, &KeptFile)> {
        self.source.iter().filter(|(_, kept)| kept.kind == FileKind::Source)
    }

    /// Returns the files that a build may have made.
    pub fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        let is_built = |path: &Path, file: &NamedFile| {
            let is_bytecode =
                path.extension().is_some_and(|ending| ending == "class" || ending == "jar");
            !file.is_fixed && (file.kind == FileKind::Program || is_bytecode)
        };
        self.named.iter().filter(move |(path, file)| is_built(path, file)).map(|(path, _)| path)
    }

    fn identify_by_source(&mut self) {
        let sources: Vec<_> =
            self.sources().map(|(name, kept)| (name.clone(), kept.file.sha1.clone())).collect();
        if !sources.is_empty() {
            let programs: Vec<String> = self.programs().map(|path| self.name_of(path)).collect();
            self.used.retain(|name, _| !programs.contains(name));
            self.used.extend(sources);
            self.main_sha1 = sha1_of_bytes("");
        }
    }

    fn warn_of_stale_program(&mut self) {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let Some(program) = self.programs().find(|path| path.starts_with(&self.root)) else {
            return;
        };
        let is_newer = |name: &&String| {
            let path = self.root.join(name);
            modified(&path) > modified(program)
                && path
                    .file_stem()
                    .is_some_and(|stem| stem == "main" || Some(stem) == program.file_stem())
        };
        let newer = self.sources().map(|(name, _)| name).find(is_newer).cloned();
        if let Some(source) = newer {
            let program = self.name_of(program);
            self.remarks.push(format!(
                "{source} is newer than {program}, so the run may keep a source that it did not run"
            ));
        }
    }

    fn named_variables(&self, command: &[OsString], spec: &SolverSpec) -> BTreeMap<String, String> {
        let is_compiled = self.programs().next().is_some() || spec.build.is_some();
        let is_script = |file: &&NamedFile| {
            !file.is_fixed && file.kind == FileKind::Script || file.kind == FileKind::Source
        };
        let scripts = self.named.iter().filter(|(_, file)| is_script(file));
        let scripts: Vec<Vec<u8>> = scripts.filter_map(|(path, _)| fs::read(path).ok()).collect();
        let sources = self.sources().filter(|_| is_compiled).map(|(_, kept)| &kept.bytes[..]);
        let words = command.iter().map(|word| word.as_encoded_bytes());
        let lacks_source =
            |path: &&PathBuf| self.sources().next().is_none() || !path.starts_with(&self.root);
        let programs = self.programs().filter(lacks_source).filter_map(|path| fs::read(path).ok());
        named_variables(scripts.iter().map(Vec::as_slice).chain(sources).chain(words), programs)
    }

    /// Returns the names of the files that a solver could use, and that differ in `other`.
    pub(super) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let hashes = |snapshot: &'a Self| -> BTreeSet<(&'a String, &'a String)> {
            let kept = snapshot
                .source
                .iter()
                .filter(|(_, kept)| matches!(kept.kind, FileKind::Data | FileKind::Script));
            kept.map(|(name, kept)| (name, &kept.file.sha1)).chain(&snapshot.used).collect()
        };
        (&hashes(self) ^ &hashes(other)).into_iter().map(|(name, _)| name.as_str())
    }
}

/// Returns the hash of the program if the command gives its path. Otherwise returns the hash of the
/// first argument that is not a flag, which is usually a script.
fn main_file_sha1(command: &[OsString], snapshot: &Snapshot) -> String {
    let is_path = command[0].to_string_lossy().contains('/');
    let mut operands = command[1..].iter().filter(|word| !word.to_string_lossy().starts_with('-'));
    let file = if is_path { command.first() } else { operands.next() };
    let file = file.map(Path::new).filter(|file| file.is_file()).map(super::named_files::absolute);
    let hash = |file: PathBuf| {
        snapshot.used.get(&snapshot.name_of(&file)).cloned().or_else(|| sha1_of_file(&file).ok())
    };
    file.and_then(hash).unwrap_or_else(|| sha1_of_bytes(""))
}
