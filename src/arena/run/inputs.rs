//! Where the inputs of a run come from.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use tempfile::TempDir;

use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{sha1_of, sha1_of_bytes, sha1_of_file};
use crate::arena::pool::{cores, lock, run_workers, temporary_folder};
use crate::arena::problem::case_runner::CaseRunner;
use crate::arena::problem::{InputFacts, Problem};
use crate::arena::project::Cache;
use crate::arena::seeds::Seeds;
use crate::arena::store::format::CaseList;
use crate::arena::store::frozen::Frozen;
use crate::arena::store::paths::CaseFiles;
use crate::arena::test_folder::TestFolder;
use crate::puzzle::Recipe;
use crate::text::{InputError, decoding_reader, printable};

/// More threads than this would only wait for the disk, and each may hold a whole input.
const MAX_READERS: usize = 4;

/// An input in a file that neither a solver nor a tool ever gets.
#[derive(Clone)]
struct KnownInput {
    path: PathBuf,
    sha1: String,
    facts: InputFacts,
}

/// The generated inputs that are needed again. The job that holds a case's lock makes its input,
/// and other jobs wait.
#[derive(Default)]
struct Made {
    cases: Mutex<HashMap<u64, Arc<Mutex<Option<KnownInput>>>>>,
    /// Holds those that no record keeps.
    folder: OnceLock<Option<TempDir>>,
}

#[derive(Clone, Default)]
pub(crate) struct Inputs {
    pub(crate) list: CaseList,
    /// The inputs that the user supplied, each with its own path and its copy in the cache.
    files: Arc<Vec<(PathBuf, KnownInput)>>,
    /// Each answer file by its case, with its own path and the hash of its copy in the cache.
    answers: Arc<BTreeMap<String, (PathBuf, String)>>,
    /// Whether these are the inputs of the whole contest.
    pub are_fixed: bool,
    /// Whether an input is needed by more than one task, as in a sweep.
    pub are_reused: bool,
    made: Arc<Made>,
}

impl Inputs {
    pub fn generated(seeds: Seeds, recipe: Recipe) -> Self {
        Self { list: CaseList::Generated { seeds, recipe }, ..Self::default() }
    }

    /// Returns the inputs of a record. The cache must have those that the user supplied.
    pub fn recorded(
        problem: &dyn Problem,
        list: &CaseList,
        frozen: &Frozen,
    ) -> Result<Self, Error> {
        let CaseList::Files { names, .. } = list else {
            return Ok(Self { list: list.clone(), ..Self::default() });
        };
        let cache = Cache::open()?;
        let path = |hashes: &BTreeMap<_, String>, name: &String| {
            Some((name.clone(), cache.object(hashes.get(name)?)))
        };
        let inputs = names.iter().map(|name| path(&frozen.inputs, name)).collect::<Option<_>>();
        let inputs = inputs.ok_or_else(|| Error::Other("the record lacks an input".into()))?;
        let answers = names.iter().filter_map(|name| path(&frozen.answers, name)).collect();
        Self::in_folder(problem, TestFolder { inputs, answers, ..TestFolder::default() })
    }

    /// Every file is read now, so that a bad one is found before any solver is blamed for it.
    pub fn in_folder(problem: &dyn Problem, folder: TestFolder) -> Result<Self, Error> {
        let (cache, is_exact) = (Cache::open()?, problem.exact().is_some());
        let keep = |path: &PathBuf| {
            if is_exact {
                return keep_as_utf8(path, &cache);
            }
            let sha1 = sha1_of_file(path)?;
            let is_kept = cache.gather(&sha1, None, std::slice::from_ref(path));
            let error = || Error::at(path, "this input cannot be copied, or is being changed");
            is_kept.then_some(sha1).ok_or_else(error)
        };
        let read = |&(case, path): &(&String, &PathBuf)| {
            let (mut facts, sha1, answer) =
                (problem.inspect(path)?, keep(path)?, folder.answers.get(case));
            facts.warnings.extend(answer.and_then(|answer| {
                let fault = problem.fault_of_answer(path, answer)?;
                let name = printable(&answer.to_string_lossy());
                Some(InputError::new(format!("its answer file, {name}, is not right. {fault}")))
            }));
            let answer = answer.filter(|_| is_exact);
            let answer = answer.map(|it| keep(it).map(|sha1| (case.clone(), (it.clone(), sha1))));
            let input = KnownInput { path: cache.object(&sha1), sha1, facts };
            Ok::<_, Error>(((path.clone(), input), answer.transpose()?))
        };
        let all: Vec<_> = folder.inputs.iter().collect();
        let readers = cores().min(MAX_READERS);
        let mut shares: Vec<_> = all.chunks(all.len().div_ceil(readers).max(1)).collect();
        let mut both = (Vec::new(), Vec::new());
        for share in
            run_workers(&mut shares, |it| it.iter().map(read).collect::<Result<Vec<_>, _>>())?
        {
            both.extend(share?);
        }
        let (files, answers) = (both.0, Arc::new(both.1.into_iter().flatten().collect()));
        let sha1 = sha1_of_all(files.iter().map(|(_, file)| &file.sha1));
        let list = CaseList::Files { names: folder.inputs.into_keys().collect(), sha1 };
        Ok(Self { list, files: Arc::new(files), answers, ..Self::default() })
    }

    /// Returns the warnings from reading the files, ready to print.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.files.iter().flat_map(|(path, file)| {
            file.facts.warnings.iter().map(|warning| warning.annotated(&path.to_string_lossy()))
        })
    }

    /// Returns the user's files, with their links resolved.
    pub fn real_paths(&self) -> HashSet<PathBuf> {
        let paths = self.files.iter().map(|it| &it.0).chain(self.answers.values().map(|it| &it.0));
        paths.filter_map(|path| path.canonicalize().ok()).collect()
    }

    /// Returns the hash of each answer file, by its case.
    pub fn answer_hashes(&self) -> BTreeMap<String, String> {
        self.answers.iter().map(|(case, (_, sha1))| (case.clone(), sha1.clone())).collect()
    }

    /// Returns the hash of each input that the user supplied, by its case.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        let files = self.files.iter().zip(0..);
        files.map(|((_, file), index)| (self.list.name(index), file.sha1.clone())).collect()
    }

    /// Keeps only the cases at these indices, which must be in rising order and not be empty.
    pub fn narrow(&mut self, kept: &[u64]) {
        match &mut self.list {
            CaseList::Generated { seeds, .. } => {
                *seeds = kept.iter().map(|&index| seeds.get(index)).collect()
            }
            CaseList::Files { names, sha1 } => {
                self.files = Arc::new(
                    kept.iter().map(|&index| self.files[index as usize].clone()).collect(),
                );
                *names = kept.iter().map(|&index| names[index as usize].clone()).collect();
                *sha1 = sha1_of_all(self.files.iter().map(|(_, file)| &file.sha1));
            }
        }
    }

    /// Returns the list of the cases at these indices, which must be in rising order.
    pub fn list_of(&self, indices: &[u64]) -> CaseList {
        let mut part = self.clone();
        part.narrow(indices);
        part.list
    }

    /// Writes one input to `files.input`, which a solver or a tool may change at will, and returns
    /// its facts and its hash. `kept` has the path at which a record keeps the input, and the paths
    /// of other runs' files that may have the same content.
    pub(crate) fn write(
        &self,
        index: u64,
        files: &CaseFiles,
        kept: Option<(&Path, &[PathBuf])>,
        runner: &mut CaseRunner,
    ) -> Result<(InputFacts, String), Error> {
        let seed = match &self.list {
            CaseList::Generated { seeds, .. } => Some(seeds.get(index)),
            CaseList::Files { .. } => None,
        };
        let slot = seed
            .filter(|_| self.are_reused)
            .map(|seed| Arc::clone(lock(&self.made.cases).entry(seed).or_default()));
        let slot = slot.unwrap_or_default();
        let mut made = lock(&slot);
        let supplied = self.files.get(index as usize).map(|(_, file)| file);
        let (facts, sha1) = match (supplied.or(made.as_ref()), seed) {
            (Some(known), _) => {
                copy(&known.path, &files.input).at(&known.path)?;
                (known.facts.clone(), known.sha1.clone())
            }
            (None, seed) => {
                (runner.generate(seed.unwrap_or_default(), files)?, sha1_of_file(&files.input)?)
            }
        };
        if let Some((path, others)) = kept {
            let others = made.iter().map(|known| &known.path).chain(others);
            store(path, &sha1, others, || copy(&files.input, path))?;
        }
        if made.is_none() && seed.is_some() && self.are_reused {
            let spare = || {
                let folder = self.made.folder.get_or_init(|| temporary_folder().ok());
                let path = folder.as_ref()?.path().join(seed?.to_string());
                copy(&files.input, &path).ok().map(|()| path)
            };
            // Such a tester's record keeps the input that it made, in place of the seed.
            let lasting = kept.filter(|_| !runner.tester_makes_case()).map(|it| it.0.to_owned());
            *made = lasting.or_else(spare).map(|path| KnownInput {
                path,
                sha1: sha1.clone(),
                facts: facts.clone(),
            });
        }
        Ok((facts, sha1))
    }
}

/// Puts a text into the cache without its byte-order mark, and returns its hash.
fn keep_as_utf8(path: &Path, cache: &Cache) -> Result<String, Error> {
    let text = || File::open(path).map(decoding_reader).at(path);
    let sha1 = sha1_of(text()?).at(path)?;
    if cache.has(&sha1, None) { Ok(sha1) } else { Ok(cache.add(text()?)?.0) }
}

/// The copy can be written, even if the original cannot.
pub(super) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut File::create(to)?).map(drop)
}

/// Puts an input at `path`: a hard link to one of `others` with the same content, or else what
/// `write` writes there.
pub(crate) fn store<'a>(
    path: &Path,
    sha1: &str,
    mut others: impl Iterator<Item = &'a PathBuf>,
    write: impl FnOnce() -> io::Result<()>,
) -> Result<(), Error> {
    // A file from an earlier attempt may be shared with another run, so it is never overwritten.
    _ = fs::remove_file(path);
    let link = |other: &PathBuf| {
        let Some(file) = other.symlink_metadata().ok().filter(fs::Metadata::is_file) else {
            return false;
        };
        let is_linked =
            sha1_of_file(other).is_ok_and(|it| it == sha1) && fs::hard_link(other, path).is_ok();
        let mut permissions = file.permissions();
        if is_linked && !permissions.readonly() {
            // An edit through one link would change the input of every run that shares it.
            permissions.set_readonly(true);
            _ = fs::set_permissions(path, permissions);
        }
        is_linked
    };
    if others.any(link) { Ok(()) } else { write().at(path) }
}

pub(super) fn sha1_of_all<'a>(hashes: impl Iterator<Item = &'a String>) -> String {
    sha1_of_bytes(hashes.map(String::as_str).collect::<String>())
}
