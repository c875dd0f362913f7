//! What all the protocols of `check` share: one input, and answers to judge against it.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use crate::Options;
use crate::cli::args::BoardSize;
use crate::cli::console;
use crate::cli::failure::{Exit, Failure};
use crate::cli::input_file::InputFile;
use crate::puzzle::Puzzle;
use crate::puzzle::judge::{CaseFault, Judge, Judgement, Strictness, Verdict, survey};
use crate::text::Scanner;

pub(super) struct Checker<'a> {
    pub input: &'a Path,
    pub size: &'a BoardSize,
    pub is_strict: bool,
    pub budget: Options,
}

/// How another judge is told the score of an accepted answer.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ScoreForm {
    /// No score, for a pass-fail problem
    None,
    /// From 0 to 100: Kattis's score.txt, or testlib's exit code 7
    Points,
    /// From 0 to 1: Kattis's score_multiplier.txt, or testlib's exit code 7
    Multiplier,
}

impl ScoreForm {
    pub fn of(self, judgement: &Judgement) -> Option<f64> {
        let score = judgement.score?.value;
        match self {
            Self::None => None,
            Self::Points => Some(score),
            Self::Multiplier => Some(score / 100.0),
        }
    }
}

impl Checker<'_> {
    /// Returns a judge of the `usual` strictness, or one that compares bytes if `--strict` is
    /// given.
    pub fn judge(&self, usual: Strictness) -> Judge {
        let strictness = if self.is_strict { Strictness::Bytes } else { usual };
        Judge { budget: self.budget.clone(), ..Judge::new(strictness) }
    }

    pub fn open(&self, answer: &Path) -> Result<Box<dyn Read>, Failure> {
        InputFile::pair(Some(self.input), answer)?.1.reader()
    }

    pub fn apply<P: Puzzle>(
        &self,
        judge: &Judge,
        answer: impl Read,
        on_fault: impl FnMut(&CaseFault),
    ) -> Result<Judgement, Failure> {
        let input = InputFile::new(Some(self.input));
        let mut cases = P::read(input.scanner()?, self.size.checked(&P::PROFILE)?);
        judge.answer_reporting::<P>(&mut cases, answer, on_fault).map_err(|error| {
            input.print_warnings(cases.warnings());
            input.failure(&error)
        })
    }

    /// Adds a hint to an error in the input, if `answer` is a valid input and the two may be
    /// swapped.
    pub fn suspect_swap<P: Puzzle>(&self, answer: &Path, mut failure: Failure) -> Failure {
        let is_input = |path: &Path| {
            let side = self.size.checked(&P::PROFILE).ok()?;
            let file = path.is_file().then(|| File::open(path).ok())??;
            Some(survey::<P>(&mut P::read(Scanner::new(file), side)).is_ok())
        };
        if let Some(message) = &mut failure.message
            && is_input(answer) == Some(true)
            && is_input(self.input) == Some(false)
        {
            message
                .push_str("\nnote: the second file reads as an input; the order is INPUT ANSWER");
        }
        failure
    }

    /// Judges for a tool that needs a verdict, and cannot accept "undecided".
    pub fn decide<P: Puzzle>(
        &self,
        answer: &Path,
        usual: Strictness,
    ) -> Result<Judgement, Failure> {
        self.decide_text::<P>(self.open(answer)?, usual)
    }

    pub fn decide_text<P: Puzzle>(
        &self,
        answer: impl Read,
        usual: Strictness,
    ) -> Result<Judgement, Failure> {
        let judge = Judge { max_faults: 1, ..self.judge(usual) };
        let judgement = self.apply::<P>(&judge, answer, |_| {})?;
        if judgement.verdict == Verdict::Undecided {
            return Err(undecided(&judgement));
        }
        Ok(judgement)
    }

    /// Prints the warnings about the input and the answer. Adds a note if the contest's judge would
    /// reject the answer's layout.
    pub fn print_warnings(&self, answer: &Path, judgement: &Judgement) {
        InputFile::new(Some(self.input)).print_warnings(&judgement.input_warnings);
        InputFile::new(Some(answer)).print_warnings(&judgement.answer_warnings);
        if let Some(note) = judgement.layout_note() {
            console::say(format!("note: {note}"));
        }
    }

    /// Judges the expected answer, ignoring its layout. Returns `None` if that answer is blank, or
    /// if the answer or the input is a pipe, which cannot be read twice.
    pub fn judge_expected<P: Puzzle>(&self, path: &Path) -> Result<Option<Judgement>, Failure> {
        let source = InputFile::new(Some(path));
        if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
            return Ok(None);
        }
        let answer = source.reader()?;
        let has_text = File::open(path).is_ok_and(|file| {
            BufReader::new(file).bytes().any(|byte| !byte.is_ok_and(|it| it.is_ascii_whitespace()))
        });
        if !has_text || InputFile::new(Some(self.input)).is_stdin() || !self.input.is_file() {
            return Ok(None);
        }
        let judge =
            Judge { strictness: Strictness::Content, budget: self.budget.clone(), max_faults: 1 };
        self.apply::<P>(&judge, answer, |_| {}).map(Some)
    }

    /// Checks the jury's answer. Judging does not need that file, but a missing or wrong one shows
    /// that the problem is set up wrongly. For an optimisation puzzle the file may hold anything,
    /// such as the jury's score.
    pub fn check_jury<P: Puzzle>(&self, path: &Path) -> Result<(), Failure> {
        if !P::PROFILE.is_exact() {
            return path.metadata().map(drop).map_err(|error| Failure::at_path(path, error));
        }
        match self.judge_expected::<P>(path)? {
            Some(jury) if !matches!(jury.verdict, Verdict::Accepted | Verdict::Undecided) => {
                let cause = format!("the jury's answer is not right. {}", jury.describe::<P>());
                Err(Failure::at_path(path, cause))
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn undecided(judgement: &Judgement) -> Failure {
    Failure::new(format!("undecided: {}", judgement.detail())).with_exit(Exit::OUT_OF_BUDGET)
}

/// Formats a score without rounding, as the contest's tester does, for a program to read.
pub(super) fn in_full(score: f64) -> String {
    format!("{score:?}")
}
