//! Where the inputs of a run come from.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::hash::{sha1_of, sha1_of_file};
use super::record::CaseList;
use super::{AtPath, Error, Seeds};
use crate::puzzle::{Puzzle, Recipe, write_input};
use crate::text::Scanner;

/// Files that lie beside inputs without being any.
const OTHER_ENDINGS: [&str; 4] = ["out", "ans", "err", "md"];

pub(crate) struct Inputs {
    pub(super) list: CaseList,
    /// For a folder, each file with its longest side.
    files: Vec<(PathBuf, usize)>,
}

impl Inputs {
    pub fn generated<P: Puzzle>(seeds: Seeds, recipe: Recipe) -> Result<Self, Error> {
        drop(P::generate(0, &recipe).map_err(|error| Error::Other(error.to_string()))?);
        Ok(Self { list: CaseList::Generated { seeds, recipe }, files: Vec::new() })
    }

    /// Every file is read now, so that a bad one is found before any solver is blamed for it.
    pub fn in_folder<P: Puzzle>(folder: &Path, size: Option<usize>) -> Result<Self, Error> {
        let mut by_name = BTreeMap::new();
        for entry in fs::read_dir(folder).at(folder)? {
            let path = entry.at(folder)?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let is_other = path
                .extension()
                .is_some_and(|ending| OTHER_ENDINGS.iter().any(|other| ending == *other));
            if path.is_file()
                && !name.starts_with('.')
                && !is_other
                && by_name.insert(name, path.clone()).is_some()
            {
                return Err(Error::at(&path, "another input has the same name before its ending"));
            }
        }
        if by_name.is_empty() {
            return Err(Error::at(folder, "there are no inputs in this folder"));
        }
        let (mut files, mut hashes) = (Vec::new(), String::new());
        for path in by_name.values() {
            let mut cases = P::read(Scanner::new(File::open(path).at(path)?), size);
            let side = cases.try_fold(0, |side, case| case.map(|case| P::side(&case).max(side)));
            files.push((
                path.clone(),
                side.map_err(|error| Error::BadInput(path.display().to_string(), error))?,
            ));
            hashes += &sha1_of_file(path)?;
        }
        let sha1 = sha1_of(hashes.as_bytes()).at(folder)?;
        Ok(Self { list: CaseList::Files { names: by_name.into_keys().collect(), sha1 }, files })
    }

    /// Writes one input to `path`, and returns the longest side in it.
    pub(super) fn write<P: Puzzle>(&self, index: u64, path: &Path) -> Result<usize, Error> {
        let mut out = BufWriter::new(File::create(path).at(path)?);
        let mut side = 0;
        if let CaseList::Generated { seeds, recipe } = &self.list {
            let cases = P::generate(seeds.get(index), recipe).at(path)?;
            write_input::<P>(cases.inspect(|case| side = P::side(case).max(side)), &mut out)
                .at(path)?;
        } else {
            let source;
            (source, side) = self.files[index as usize].clone();
            std::io::copy(&mut File::open(&source).at(&source)?, &mut out).at(path)?;
        }
        out.flush().at(path)?;
        Ok(side)
    }
}
