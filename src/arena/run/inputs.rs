//! Where the inputs of a run come from.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempDir;

use super::input_cache::{InputCache, KnownInput};
use crate::arena::case_runner::CaseRunner;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{copy_with_sha1, sha1_of_bytes, sha1_of_file};
use crate::arena::pool::{lock, run_workers};
use crate::arena::problem::{InputFacts, Problem};
use crate::arena::seeds::Seeds;
use crate::arena::store::format::{CaseList, Manifest};
use crate::arena::store::paths::CaseFiles;
use crate::arena::test_folder::TestFolder;
use crate::arena::variables::Variables;
use crate::puzzle::Recipe;

/// More threads than this would only wait for the disk, and each may hold a whole input.
const MAX_READERS: usize = 4;

struct InputFile {
    path: PathBuf,
    sha1: String,
    side: usize,
    variables: Variables,
    warnings: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Inputs {
    pub(crate) list: CaseList,
    files: Vec<InputFile>,
    /// Whether an input is needed by more than one task, as in a sweep.
    pub are_reused: bool,
    cache: InputCache,
    /// A temporary folder for inputs that are needed again, when the tasks' own files are deleted.
    spare_folder: OnceLock<Option<TempDir>>,
}

impl Inputs {
    pub fn generated(seeds: Seeds, recipe: Recipe) -> Self {
        Self { list: CaseList::Generated { seeds, recipe }, ..Self::default() }
    }

    /// Every file is read now, so that a bad one is found before any solver is blamed for it.
    pub fn in_folder(problem: &dyn Problem, folder: TestFolder) -> Result<Self, Error> {
        let paths: Vec<&PathBuf> = folder.inputs.values().collect();
        let readers = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_READERS);
        let mut shares: Vec<_> = paths.chunks(paths.len().div_ceil(readers).max(1)).collect();
        let read_all = |share: &mut &[&PathBuf]| {
            share.iter().map(|path| InputFile::read(problem, path)).collect::<Result<Vec<_>, _>>()
        };
        let mut files = Vec::new();
        for share in run_workers(&mut shares, read_all)? {
            files.extend(share?);
        }
        let sha1 = sha1_of_all(&files);
        let list = CaseList::Files { names: folder.inputs.into_keys().collect(), sha1 };
        Ok(Self { list, files, ..Self::default() })
    }

    /// Returns the warnings from reading the files, ready to print.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.files.iter().flat_map(|file| &file.warnings)
    }

    /// Returns the files of `--inputs`.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// Keeps only the cases at these indices, which must be in rising order and not be empty.
    pub fn narrow(&mut self, kept: &[u64]) {
        match &mut self.list {
            CaseList::Generated { seeds, .. } => {
                *seeds = kept.iter().map(|&index| seeds.get(index)).collect()
            }
            CaseList::Files { names, sha1 } => {
                let mut index = 0..;
                self.files.retain(|_| {
                    index.next().is_some_and(|index| kept.binary_search(&index).is_ok())
                });
                *names = kept.iter().map(|&index| names[index as usize].clone()).collect();
                *sha1 = sha1_of_all(&self.files);
            }
        }
    }

    /// Returns the list of the first `count` cases. There must be at least that many.
    pub fn first(&self, count: u64) -> CaseList {
        match &self.list {
            CaseList::Generated { seeds, recipe } => CaseList::Generated {
                seeds: seeds.iter().take(count as usize).collect(),
                recipe: recipe.clone(),
            },
            CaseList::Files { names, .. } => CaseList::Files {
                names: names[..count as usize].into(),
                sha1: sha1_of_all(&self.files[..count as usize]),
            },
        }
    }

    /// Lets later tasks share the inputs that the runs in `folders` already have.
    pub fn share_with(&self, folders: &[PathBuf], manifest: &Manifest) {
        self.cache.learn(folders, manifest);
    }

    /// Whether these inputs include every case of `earlier`, unchanged.
    pub(crate) fn include(&self, earlier: &CaseList) -> bool {
        match (&self.list, earlier) {
            (
                CaseList::Generated { seeds, recipe },
                CaseList::Generated { seeds: fewer, recipe: same },
            ) => recipe == same && seeds.includes(fewer),
            (CaseList::Files { .. }, CaseList::Files { names, sha1 }) => {
                let file = |name: &String| self.files.get(self.list.index_of(name)? as usize);
                let files: Option<Vec<&InputFile>> = names.iter().map(file).collect();
                files.is_some_and(|files| sha1_of_all(files) == *sha1)
            }
            _ => false,
        }
    }

    /// Stores an input that another machine has made, as a link to an equal one if there is one.
    pub fn store_received(&self, case: &str, path: &Path, content: &[u8]) -> Result<(), Error> {
        _ = fs::remove_file(path);
        let (slot, sha1) = (self.cache.slot(case, self.are_reused), sha1_of_bytes(content));
        let mut known = lock(&slot);
        if !known.as_ref().is_some_and(|known| known.sha1 == sha1 && known.share(path)) {
            fs::write(path, content).at(path)?;
            *known = Some(KnownInput {
                path: path.into(),
                sha1,
                side: 0,
                generator_variables: Variables::default(),
            });
        }
        Ok(())
    }

    /// Writes one input to `files.input`, and returns its facts and its hash. `is_lasting` says
    /// whether that file is kept after the task ends.
    pub(crate) fn write(
        &self,
        index: u64,
        files: &CaseFiles,
        is_lasting: bool,
        runner: &mut CaseRunner,
    ) -> Result<(InputFacts, String), Error> {
        let (case, path) = (self.list.name(index), &files.input);
        if let Some(folder) = path.parent().filter(|_| case.contains('/')) {
            fs::create_dir_all(folder).at(folder)?;
        }
        // A file from an earlier attempt may be shared with another run, so it is never
        // overwritten.
        _ = fs::remove_file(path);
        let slot = self.cache.slot(&case, self.are_reused);
        let mut known = lock(&slot);
        let source = self.files.get(index as usize);
        let is_wanted = |known: &&KnownInput| source.is_none_or(|source| source.sha1 == known.sha1);
        if let Some(known) = known.as_ref().filter(is_wanted).filter(|known| known.share(path)) {
            let facts = match source {
                Some(source) => source.facts(),
                None => InputFacts {
                    side: known.side,
                    variables: runner.parameters(path)?,
                    generator_variables: known.generator_variables.clone(),
                    ..InputFacts::default()
                },
            };
            return Ok((facts, known.sha1.clone()));
        }
        let (facts, sha1) = match (&self.list, source) {
            (CaseList::Generated { seeds, .. }, _) => {
                (runner.generate(seeds.get(index), files)?, sha1_of_file(path)?)
            }
            (_, source) => source.expect("each name has a file").copy_to(path)?,
        };
        let lasting_path = || match is_lasting {
            true => Some(path.clone()),
            false => {
                let folder =
                    self.spare_folder.get_or_init(|| TempDir::with_prefix("gridwright-").ok());
                let spare = folder.as_ref()?.path().join(sha1_of_bytes(&case));
                fs::hard_link(path, &spare).ok().map(|()| spare)
            }
        };
        *known = self.are_reused.then(lasting_path).flatten().map(|path| KnownInput {
            path,
            sha1: sha1.clone(),
            side: facts.side,
            generator_variables: facts.generator_variables.clone(),
        });
        Ok((facts, sha1))
    }
}

impl InputFile {
    fn read(problem: &dyn Problem, path: &Path) -> Result<Self, Error> {
        let InputFacts { side, variables, warnings, .. } = problem.inspect(path)?;
        let name = path.to_string_lossy();
        let warnings = warnings.iter().map(|warning| warning.annotated(&name)).collect();
        Ok(Self { path: path.into(), sha1: sha1_of_file(path)?, side, variables, warnings })
    }

    fn facts(&self) -> InputFacts {
        InputFacts { side: self.side, variables: self.variables.clone(), ..InputFacts::default() }
    }

    fn copy_to(&self, path: &Path) -> Result<(InputFacts, String), Error> {
        let original = File::open(&self.path).at(&self.path)?;
        if File::create(path).and_then(|copy| copy_with_sha1(original, copy)).at(path)? != self.sha1
        {
            return Err(Error::at(&self.path, "this input changed during the run"));
        }
        Ok((self.facts(), self.sha1.clone()))
    }
}

fn sha1_of_all<'a>(files: impl IntoIterator<Item = &'a InputFile>) -> String {
    sha1_of_bytes(files.into_iter().map(|file| file.sha1.as_str()).collect::<String>())
}
