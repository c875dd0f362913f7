//! Finds the inputs and their answers in a folder of tests, as judges and archives lay them out.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::error::{AtPath, Error};
use crate::arena::store::reader::is_run;

/// The words that mark an input in a file's path. Letter case is ignored in all these lists.
const INPUT_WORDS: [&str; 5] = ["i", "in", "inp", "input", "inputs"];
/// The words that mark an answer. An earlier one wins if an input has two answers, since `01.out`
/// beside `01.ans` is usually some solver's output.
const ANSWER_WORDS: &str =
    "ans answer answers expected a correct exp ok sol out output outputs o res result";
/// These are marks only as the file's extension.
const ONLY_AS_ENDING: [&str; 9] = ["a", "correct", "exp", "i", "o", "ok", "res", "result", "sol"];
/// The extensions of descriptions, pictures and programs.
const OTHER_ENDINGS: &str = "c cc cpp desc err gif h hint html interaction java jpeg jpg json log md \
                             pdf png py rs sh svg toml xml yaml yml zip";
const OTHER_NAMES: [&str; 4] = ["desktop", "license", "makefile", "readme"];
/// Folders that are skipped. Most are where Kattis keeps the tests of its validators.
const OTHER_FOLDERS: [&str; 6] = [
    "__macosx",
    "invalid_answer",
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "valid_output",
];

#[derive(Default)]
pub(crate) struct TestFolder {
    /// The inputs by case name, which is the path within the folder without the extension.
    pub inputs: BTreeMap<String, PathBuf>,
    /// The answer of each case that has one.
    pub answers: BTreeMap<String, PathBuf>,
    /// The files that are named like a description, or like an answer that belongs to no input.
    pub left_out: Vec<PathBuf>,
}

/// The inputs and the answers whose paths differ only in the words that mark them.
#[derive(Default)]
struct Group {
    inputs: Vec<String>,
    /// Each answer's place in `ANSWER_WORDS`, its case name, and its path.
    answers: Vec<(usize, String, PathBuf)>,
}

impl TestFolder {
    /// `path` may also be a single input, with its answer beside it.
    pub fn find(path: &Path) -> Result<Self, Error> {
        let is_single = path.metadata().at(path)?.is_file();
        let (mut found, mut groups) = (Self::default(), BTreeMap::<_, Group>::new());
        let files = if is_single { with_siblings(path) } else { files_in(path)? };
        for (inner, file) in files {
            let (kind, key) = classify(&inner);
            let (name, group) = (case_name(&inner), groups.entry(key).or_default());
            match if file == path { Kind::Input } else { kind } {
                Kind::Answer(rank) => group.answers.push((rank, name, file)),
                Kind::OtherByName => found.left_out.push(file),
                Kind::Input if file == path || !is_single => {
                    if found.inputs.insert(name.clone(), file.clone()).is_some() {
                        let cause = "another input has the same name before its ending. If one of them is an answer, make it end in .out";
                        return Err(Error::at(&file, cause));
                    }
                    group.inputs.push(name);
                }
                Kind::Input | Kind::OtherByEnding => {}
            }
        }
        if found.inputs.is_empty() {
            let advice = "a file that ends in .in always counts as one";
            return Err(Error::at(path, format!("there are no inputs in this folder; {advice}")));
        }
        groups.into_values().try_for_each(|group| found.pair(group))?;
        found.left_out.retain(|_| !is_single);
        Ok(found)
    }

    fn pair(&mut self, Group { inputs, mut answers }: Group) -> Result<(), Error> {
        answers.sort();
        for input in &inputs {
            // Inputs such as `1-2.in` and `1_2.in` share a group, and need an answer of their name.
            let fits = |answer: &(_, String, _)| inputs.len() == 1 || answer.1 == *input;
            let Some(place) = answers.iter().position(fits) else { continue };
            let (rank, _, answer) = answers.remove(place);
            if let Some((.., other)) = answers.iter().find(|it| fits(it) && it.0 == rank) {
                let (answer, other) = (answer.display(), other.display());
                let cause = format!("its answer could be {answer} or {other}; keep one of them");
                return Err(Error::at(&self.inputs[input], cause));
            }
            self.answers.insert(input.clone(), answer);
        }
        self.left_out.extend(answers.into_iter().map(|(.., path)| path));
        Ok(())
    }
}

/// Returns each file's path within the folder, and its whole path.
fn files_in(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>, Error> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(may_hold_inputs) {
        let entry = entry.at(folder)?;
        if entry.file_type().is_file() {
            let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            files.push((inner.to_owned(), entry.into_path()));
        }
    }
    Ok(files)
}

/// Like `files_in`, for one file and the others in its folder.
fn with_siblings(file: &Path) -> Vec<(PathBuf, PathBuf)> {
    let own = file.file_name().unwrap_or_default();
    let walk = WalkDir::new(file.with_file_name(".")).min_depth(1).max_depth(1).into_iter();
    let others = walk.flatten().filter(|it| may_hold_inputs(it) && it.path().is_file());
    let others = others.map(|it| it.file_name().to_owned()).filter(|name| name != own);
    let others = others.map(|name| (name.clone().into(), file.with_file_name(name)));
    others.chain([(own.into(), file.into())]).collect()
}

fn may_hold_inputs(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let is_other_folder = || OTHER_FOLDERS.contains(&name.as_str()) || is_run(entry.path());
    !(name.starts_with('.')
        || name.ends_with('~')
        || (entry.file_type().is_dir() && is_other_folder()))
}

/// Whether the extension is a test's number, as in `I.1` and `sum.in.1a`.
fn ends_in_number(inner: &Path) -> bool {
    inner
        .extension()
        .is_some_and(|it| it.as_encoded_bytes().first().is_some_and(u8::is_ascii_digit))
}

fn case_name(inner: &Path) -> String {
    let name = if ends_in_number(inner) { inner.into() } else { inner.with_extension("") };
    name.to_string_lossy().into_owned()
}

#[derive(Clone, Copy)]
enum Kind {
    Input,
    /// Holds the best place of its words in `ANSWER_WORDS`.
    Answer(usize),
    OtherByEnding,
    OtherByName,
}

/// Returns a file's kind, and the words of its path other than its marks and its extension. An input and its
/// answer have the same such words. If a path has both marks, the last one counts.
fn classify(inner: &Path) -> (Kind, Vec<String>) {
    let lower = |part: Option<&OsStr>| part.unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, ending) = (lower(inner.file_stem()), lower(inner.extension()));
    // USACO's older tests are `I.1` and `O.1`.
    let is_letter = ends_in_number(inner) && ["i", "o"].contains(&&*stem);
    let (mut rank, mut key) = (None::<usize>, Vec::new());
    let words = words(&inner.to_string_lossy());
    for (words_after, word) in (0..words.len()).rev().zip(words) {
        let is_ending = words_after == 0 && word == ending;
        let may_mark = !ONLY_AS_ENDING.contains(&&*word) || is_ending || is_letter;
        match ANSWER_WORDS.split(' ').position(|it| it == word).filter(|_| may_mark) {
            Some(place) => rank = Some(rank.map_or(place, |rank| rank.min(place))),
            None if may_mark && INPUT_WORDS.contains(&&*word) => rank = None,
            None if is_ending && !ends_in_number(inner) => {}
            None => key.push(word),
        }
    }
    let kind = match rank {
        _ if ending == "in" => Kind::Input,
        _ if OTHER_ENDINGS.split(' ').any(|it| it == ending) => Kind::OtherByEnding,
        _ if OTHER_NAMES.contains(&&*stem) => Kind::OtherByName,
        Some(rank) => Kind::Answer(rank),
        None => Kind::Input,
    };
    (kind, key)
}

/// Splits a path into numbers and lower-case words. `expectedOutput1.txt` has four.
fn words(path: &str) -> Vec<String> {
    let letters: Vec<char> = path.chars().collect();
    let is_joined = |a: &char, b: &char| {
        (a.is_numeric() && b.is_numeric())
            || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
    };
    let words = letters.chunk_by(is_joined).filter(|word| word[0].is_alphanumeric());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns `INPUT=ANSWER` for each input.
    fn pairs(names: &str, given: &str) -> Result<String, Error> {
        let folder = tempfile::tempdir().unwrap();
        for path in names.split(' ').map(|name| folder.path().join(name)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let found = TestFolder::find(&folder.path().join(given))?;
        let inner = |path: &PathBuf| {
            path.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/")
        };
        let pair = |(name, input)| {
            inner(input) + "=" + &found.answers.get(name).map(inner).unwrap_or_default()
        };
        Ok(found.inputs.iter().map(pair).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn inputs_are_paired_with_answers_as_each_judge_names_them() {
        for layout in [
            "sample-1.in=sample-1.out sample-2.in=",
            "sample/1.in=sample/1.ans secret/g1/1.in=secret/g1/1.ans",
            "01=01.a 02=02.a",
            "a=a.a b=b.a",
            "A.IN=A.OUT Test01/SUM.INP=Test01/SUM.OUT",
            "1.i=1.o 2.dat=2.res 3.in=3.correct 4.case=4.out i.in=i.out",
            "I.1=O.1 I.2=O.2",
            "sum.in.1a=sum.out.1a sum.in.1b=sum.out.1b",
            "input/input00.txt=output/output00.txt input/input01.txt=output/output01.txt",
            "in/0000.txt=out/0000.txt",
            "in/x.in=out/x.out",
            "1/input.txt=1/output.txt 2/input.txt=2/output.txt",
            "input2.txt=expected_output2.txt test1_input.txt=test1_output.txt",
            "input1.txt=expectedOutput1.txt",
            "1.in.txt=1.out.txt 2.txt=2.ans",
            "1-2.in=1-2.out 1_2.in=",
            "out.in=out.out outer.txt= time.in=time.out time_out.in=time_out.out",
            "a_example.txt= b_read_on.txt=",
        ] {
            let names = layout.split(['=', ' ']).filter(|name| !name.is_empty());
            let names = names.chain(["README.txt", "1.desc", "gen.py"]).collect::<Vec<_>>();
            assert_eq!(pairs(&names.join(" "), "").unwrap(), layout);
        }
    }

    #[test]
    fn an_answer_is_never_an_input_and_is_never_guessed() {
        assert_eq!(pairs("1.in 1.ans 1.out 2.out output3.txt", "").unwrap(), "1.in=1.ans");
        assert_eq!(pairs("1.in 1.out 2.in 2.out", "2.in").unwrap(), "2.in=2.out");
        let error = pairs("1.in 1.out out/1.txt", "").unwrap_err().to_string();
        assert!(error.contains("its answer could be"), "{error}");
    }
}
