//! `gridwright check`, in its own words and in those of other contest tools.

use std::path::{Path, PathBuf};

use super::args::{BoardSize, PuzzleName};
use super::failure::{Exit, Failure};
use super::source::Source;
use super::{Job, console};
use crate::puzzle::Puzzle;
use crate::verdict::{Judge, Judgement, Strictness, Verdict};

pub(super) const KATTIS_ACCEPTED: Exit = Exit(42);
pub(super) const KATTIS_REJECTED: Exit = Exit(43);
const TESTLIB_MALFORMED: Exit = Exit(2);
const TESTLIB_FAILED: Exit = Exit(3);

/// Judge an answer, and say where and why it is wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright check black-white board.txt answer.txt
  ./mine < gardens.txt | gridwright check roses gardens.txt - --strict
  oj test -c ./mine --judge-command 'gridwright check centipedes'
  gridwright check roses --protocol kattis 1.in 1.ans feedback/ < output.txt")]
pub(super) struct Check {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// The input; - is standard input
    input: PathBuf,
    /// The answer to judge; - is standard input. For kattis, the jury's answer
    answer: PathBuf,
    /// What a tool passes next: the expected output, a report file, or a feedback folder
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    /// Take the arguments, and give the exit codes and files, that this tool expects
    #[arg(long, value_name = "TOOL")]
    protocol: Option<Protocol>,
    /// Compare bytes, and tell a layout slip from a wrong answer
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    size: BoardSize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// INPUT OUTPUT ANSWER and perhaps REPORT; exits 0 accepted, 1 wrong, 2 malformed, 3 failed
    Testlib,
    /// INPUT ANSWER FEEDBACK_DIR, with the output on standard input; exits 42 or 43
    Kattis,
    /// INPUT OUTPUT; prints Score = SHIFTS, to be minimised, or 1 for an exact puzzle
    Pahcer,
}

impl Job for Check {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        match self.protocol {
            None => self.plain::<P>(),
            Some(Protocol::Pahcer) => self.pahcer::<P>(),
            Some(Protocol::Kattis) => self.kattis::<P>(),
            Some(Protocol::Testlib) => {
                self.testlib::<P>().map_err(|failure| failure.with_exit(TESTLIB_FAILED))
            }
        }
    }
}

impl Check {
    fn judge<P: Puzzle>(
        &self,
        answer: &Path,
        strictness: Strictness,
    ) -> Result<Judgement, Failure> {
        let (input, answer) = Source::pair(Some(&self.input), answer)?;
        let mut cases = P::read(input.scanner()?, self.size.checked(&P::PROFILE)?);
        let judgement = Judge::new(strictness).answer::<P>(&mut cases, answer.reader()?);
        input.warn(&cases);
        let judgement = judgement.map_err(|error| input.failure(&error))?;
        if judgement.verdict == Verdict::Undecided {
            return Err(Failure::new(judgement.detail()).with_exit(Exit::OUT_OF_BUDGET));
        }
        Ok(judgement)
    }

    fn strictness(&self) -> Strictness {
        match (self.strict, self.protocol) {
            (true, _) => Strictness::Bytes,
            (false, Some(_)) => Strictness::Lines,
            (false, None) => Strictness::Content,
        }
    }

    /// A tool's own expected answer is not needed, but one that is wrong is the jury's fault.
    fn check_jury<P: Puzzle>(&self, answer: &Path) -> Result<(), Failure> {
        if !(P::PROFILE.is_exact()
            && self.input.is_file()
            && answer.metadata().is_ok_and(|file| file.len() > 1))
        {
            return Ok(());
        }
        match self.judge::<P>(answer, Strictness::Content)? {
            judgement if judgement.verdict == Verdict::Accepted => Ok(()),
            other => Err(Failure::at_path(
                answer,
                format!("the jury's answer is not right. {}", other.describe::<P>()),
            )),
        }
    }

    fn plain<P: Puzzle>(&self) -> Result<Exit, Failure> {
        if self.more.len() > 1 {
            return Err(Failure::new("too many files: check takes INPUT and ANSWER"));
        }
        let verdict = self.judge::<P>(&self.answer, self.strictness())?;
        let mut text = verdict.describe::<P>();
        let score = verdict.marks.map_or(0.0, |marks| marks.score);
        if let Some(slip) = &verdict.note {
            console::say(format!("note: the contest's judge would mind the layout: {slip}"));
        }
        if let Some(error) = verdict.faults.first().and_then(|fault| fault.error.as_ref()) {
            let name = Source::new(Some(&self.answer)).name();
            text = format!("Malformed answer: {}", error.annotated(&name));
        }
        if !P::PROFILE.is_exact() {
            text += &format!("\nScore = {}", decimal(score));
        }
        console::print_then_exit(text + "\n", exit_of(&verdict))
    }

    fn pahcer<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let verdict = self.judge::<P>(&self.answer, self.strictness())?;
        // To pahcer 0 is a failure, so a board that needs no shift must score 1.
        let score = match verdict.verdict {
            Verdict::Accepted => verdict.marks.map_or(1, |marks| marks.cost.max(1)),
            _ => 0,
        };
        console::print_then_exit(
            format!("{}\nScore = {score}\n", verdict.describe::<P>()),
            exit_of(&verdict),
        )
    }

    fn testlib<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let jury =
            self.more.first().ok_or(Failure::new("testlib passes INPUT OUTPUT ANSWER [REPORT]"))?;
        self.check_jury::<P>(jury)?;
        let verdict = self.judge::<P>(&self.answer, self.strictness())?;
        let message = verdict.describe::<P>();
        console::say(&message);
        if let Some(report) = self.more.get(1) {
            console::save(report, message + "\n")?;
        }
        Ok(if matches!(verdict.verdict, Verdict::Malformed | Verdict::Slip) {
            TESTLIB_MALFORMED
        } else {
            exit_of(&verdict)
        })
    }

    fn kattis<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let feedback =
            self.more.first().ok_or(Failure::new("kattis passes INPUT ANSWER FEEDBACK_DIR"))?;
        self.check_jury::<P>(&self.answer)?;
        let verdict = self.judge::<P>(Path::new("-"), self.strictness())?;
        console::save(&feedback.join("judgemessage.txt"), verdict.describe::<P>() + "\n")?;
        let Judgement { verdict: Verdict::Accepted, marks, .. } = verdict else {
            return Ok(KATTIS_REJECTED);
        };
        if let Some(marks) = marks {
            console::save(&feedback.join("score.txt"), decimal(marks.score) + "\n")?;
        }
        Ok(KATTIS_ACCEPTED)
    }
}

fn exit_of(judgement: &Judgement) -> Exit {
    if judgement.verdict == Verdict::Accepted { Exit::DONE } else { Exit::REJECTED }
}

/// A score in full, as the contest's tester prints it.
fn decimal(score: f64) -> String {
    format!("{score:?}")
}
