//! Where the inputs of a run come from.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::arena::case_runner::CaseRunner;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{copy_with_sha1, sha1_of_bytes, sha1_of_file};
use crate::arena::problem::{InputFacts, Problem};
use crate::arena::seeds::Seeds;
use crate::arena::store::format::CaseList;
use crate::arena::store::paths::CaseFiles;
use crate::arena::test_folder::TestFolder;
use crate::arena::variables::Variables;
use crate::puzzle::Recipe;

struct InputFile {
    path: PathBuf,
    sha1: String,
    side: usize,
    variables: Variables,
}

pub(crate) struct Inputs {
    pub(crate) list: CaseList,
    files: Vec<InputFile>,
    /// What reading the files had to say, ready to print.
    pub warnings: Vec<String>,
}

impl Inputs {
    pub fn generated(seeds: Seeds, recipe: Recipe) -> Self {
        Self {
            list: CaseList::Generated { seeds, recipe },
            files: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Every file is read now, so that a bad one is found before any solver is blamed for it.
    pub fn in_folder(problem: &dyn Problem, folder: TestFolder) -> Result<Self, Error> {
        let mut files = Vec::new();
        let mut warnings = Vec::new();
        for path in folder.inputs.values() {
            let facts = problem.inspect(path)?;
            let name = path.to_string_lossy();
            warnings.extend(facts.warnings.iter().map(|warning| warning.annotated(&name)));
            let sha1 = sha1_of_file(path)?;
            files.push(InputFile {
                path: path.clone(),
                sha1,
                side: facts.side,
                variables: facts.variables,
            });
        }
        let sha1 = sha1_of_all(&files);
        let list = CaseList::Files { names: folder.inputs.into_keys().collect(), sha1 };
        Ok(Self { list, files, warnings })
    }

    /// Whether every case of `earlier` is among these, unchanged.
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

    /// Writes one input among a case's files, and returns its facts and its hash.
    pub(crate) fn write(
        &self,
        index: u64,
        files: &CaseFiles,
        runner: &mut CaseRunner,
    ) -> Result<(InputFacts, String), Error> {
        let path = &files.input;
        if let CaseList::Generated { seeds, .. } = &self.list {
            return Ok((runner.generate(seeds.get(index), files)?, sha1_of_file(path)?));
        }
        if let Some(folder) = path.parent().filter(|_| self.list.name(index).contains('/')) {
            fs::create_dir_all(folder).at(folder)?;
        }
        let source = &self.files[index as usize];
        let original = File::open(&source.path).at(&source.path)?;
        if File::create(path).and_then(|copy| copy_with_sha1(original, copy)).at(path)?
            != source.sha1
        {
            return Err(Error::at(&source.path, "this input changed during the run"));
        }
        let variables = source.variables.clone();
        Ok((InputFacts { side: source.side, variables, warnings: Vec::new() }, source.sha1.clone()))
    }
}

fn sha1_of_all<'a>(files: impl IntoIterator<Item = &'a InputFile>) -> String {
    sha1_of_bytes(&files.into_iter().map(|file| file.sha1.as_str()).collect::<String>())
}
