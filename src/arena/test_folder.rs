//! Finds the inputs in a folder of tests, as judges and archives lay them out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::error::{AtPath, Error};
use crate::arena::store::reader::is_run;

/// The extensions of answers, descriptions and scripts. Letter case is ignored.
const OTHER_ENDINGS: [&str; 31] = [
    "a",
    "ans",
    "answer",
    "cpp",
    "desc",
    "err",
    "exp",
    "expected",
    "gif",
    "hint",
    "html",
    "interaction",
    "jpeg",
    "jpg",
    "json",
    "log",
    "md",
    "ok",
    "out",
    "output",
    "pdf",
    "png",
    "py",
    "sh",
    "sol",
    "svg",
    "toml",
    "xml",
    "yaml",
    "yml",
    "zip",
];
const OTHER_NAMES: [&str; 11] = [
    "ans", "answer", "answers", "desktop", "expected", "license", "makefile", "out", "output",
    "outputs", "readme",
];
/// Folders that are skipped. Most are where Kattis keeps the tests of its validators.
const OTHER_FOLDERS: [&str; 6] = [
    "__macosx",
    "invalid_answer",
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "valid_output",
];

pub(crate) struct TestFolder {
    /// The inputs by case name, which is the path within the folder without the extension.
    pub inputs: BTreeMap<String, PathBuf>,
    /// The files that were skipped because of their name, though their extension could be an
    /// input's.
    pub left_out: Vec<PathBuf>,
}

impl TestFolder {
    /// `path` may also be a single input.
    pub fn find(path: &Path) -> Result<Self, Error> {
        let mut found = Self { inputs: BTreeMap::new(), left_out: Vec::new() };
        if path.metadata().at(path)?.is_file() {
            found
                .inputs
                .insert(case_name(path.file_name().unwrap_or_default().as_ref()), path.into());
            return Ok(found);
        }
        let walk = WalkDir::new(path).min_depth(1).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(may_hold_inputs) {
            let entry = entry.at(path)?;
            let inner = entry.path().strip_prefix(path).unwrap_or(entry.path());
            match kind_of(inner) {
                _ if !entry.file_type().is_file() => {}
                Kind::OtherByEnding => {}
                Kind::OtherByName => found.left_out.push(entry.into_path()),
                Kind::Input => {
                    if found.inputs.insert(case_name(inner), entry.path().into()).is_some() {
                        let cause = "another input has the same name before its ending";
                        return Err(Error::at(entry.path(), cause));
                    }
                }
            }
        }
        if found.inputs.is_empty() {
            let advice = "a file that ends in .in always counts as one";
            return Err(Error::at(path, format!("there are no inputs in this folder; {advice}")));
        }
        Ok(found)
    }
}

fn may_hold_inputs(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let is_other_folder = || OTHER_FOLDERS.contains(&name.as_str()) || is_run(entry.path());
    !(name.starts_with('.')
        || name.ends_with('~')
        || (entry.file_type().is_dir() && is_other_folder()))
}

fn case_name(inner: &Path) -> String {
    inner.with_extension("").to_string_lossy().into_owned()
}

#[derive(Debug, PartialEq)]
enum Kind {
    Input,
    OtherByEnding,
    OtherByName,
}

fn kind_of(inner: &Path) -> Kind {
    let ending = inner.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_other = |part: &str| {
        OTHER_NAMES
            .contains(&part.trim_end_matches(|it: char| it.is_ascii_digit() || "-_".contains(it)))
    };
    match ending.as_str() {
        "in" => Kind::Input,
        ending if OTHER_ENDINGS.contains(&ending) => Kind::OtherByEnding,
        _ if case_name(inner).to_lowercase().split('/').any(is_other) => Kind::OtherByName,
        _ => Kind::Input,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_are_told_from_what_lies_beside_them() {
        for (names, kind) in [
            ("01 A.IN in/0000.txt input01.txt secret/g1/a.in out.in outer.txt", Kind::Input),
            ("01.a A.OUT a.ans a.desc a.hint testdata.yaml", Kind::OtherByEnding),
            ("out/0000.txt output01.txt README.txt answer_3", Kind::OtherByName),
        ] {
            names.split(' ').for_each(|name| assert_eq!(kind_of(Path::new(name)), kind, "{name}"));
        }
    }
}
