//! The plain output of `check`: every wrong case, as text or as JSON.

use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::SpooledTempFile;

use super::checker::{Checker, in_full, undecided};
use crate::cli::console;
use crate::cli::failure::{Exit, Failure};
use crate::cli::input_file::InputFile;
use crate::puzzle::Puzzle;
use crate::puzzle::judge::{CaseFault, Judgement, Strictness, Verdict};
use crate::text::{InputError, printable, rounded_score};

pub(super) fn check<P: Puzzle>(
    checker: &Checker,
    answer: &Path,
    more: &[PathBuf],
    as_json: bool,
) -> Result<Exit, Failure> {
    if more.len() > 1 {
        return Err(Failure::new("too many files: check takes INPUT, ANSWER and perhaps EXPECTED"));
    }
    let mut list = FaultList::new(answer, as_json);
    let judge = checker.judge(Strictness::Content);
    let judgement = checker.apply::<P>(&judge, checker.open(answer)?, |fault| list.add(fault));
    let judgement = judgement.map_err(|failure| checker.suspect_swap::<P>(answer, failure))?;
    checker.print_warnings(answer, &judgement);
    if let Some(expected) = more.first() {
        report_expected::<P>(checker, expected);
    }
    let exit = match judgement.verdict {
        Verdict::Accepted => Exit::DONE,
        Verdict::Undecided if as_json => Exit::OUT_OF_BUDGET,
        Verdict::Undecided => return Err(undecided(&judgement)),
        _ => Exit::REJECTED,
    };
    let printed =
        if as_json { print_json::<P>(&judgement, list) } else { print_text::<P>(&judgement, list) };
    match printed {
        // The exit code must give the verdict even if the reader has closed the pipe.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(exit),
    }
}

/// Holds the faults until the whole input is known to be valid. A long list goes to disk.
struct FaultList {
    text: io::Result<SpooledTempFile>,
    count: u64,
    undecided: Vec<CaseFault>,
    answer_name: String,
    as_json: bool,
}

impl FaultList {
    fn new(answer: &Path, as_json: bool) -> Self {
        let text = Ok(SpooledTempFile::new(64 << 20));
        let answer_name = InputFile::new(Some(answer)).name();
        Self { text, count: 0, undecided: Vec::new(), answer_name, as_json }
    }

    fn add(&mut self, fault: &CaseFault) {
        if fault.verdict == Verdict::Undecided {
            return self.undecided.push(fault.clone());
        }
        let entry = match &fault.error {
            _ if self.as_json => {
                format!("{}{}", if self.count > 0 { "," } else { "" }, to_json(fault))
            }
            Some(error) => {
                format!("{}: {}\n", fault.verdict.label(), error.annotated(&self.answer_name))
            }
            None => format!("{fault}\n"),
        };
        self.count += 1;
        if let Ok(text) = &mut self.text
            && let Err(error) = text.write_all(entry.as_bytes())
        {
            self.text = Err(error);
        }
    }

    fn print(self, out: &mut impl Write) -> io::Result<()> {
        let mut text = self.text?;
        text.rewind()?;
        io::copy(&mut text, out).map(drop)
    }
}

fn to_json(fault: &CaseFault) -> serde_json::Value {
    let error = fault.error.as_ref();
    json!({
        "case": fault.case,
        "verdict": fault.verdict,
        "reason": fault.reason,
        "line": error.and_then(InputError::line),
        "column": error.and_then(InputError::column),
    })
}

/// Returns the score, or `None` for an exact puzzle or an undecided answer.
fn score<P: Puzzle>(judgement: &Judgement) -> Option<f64> {
    let is_scored = !P::PROFILE.is_exact() && judgement.verdict != Verdict::Undecided;
    is_scored.then(|| judgement.score.map_or(0.0, |score| score.value))
}

fn print_json<P: Puzzle>(judgement: &Judgement, list: FaultList) -> io::Result<()> {
    let warnings = |list: &[InputError]| list.iter().map(InputError::to_string).collect::<Vec<_>>();
    let fields = json!({
        "accepted": judgement.verdict == Verdict::Accepted,
        "verdict": judgement.verdict,
        "score": score::<P>(judgement),
        "cost": judgement.score.map(|score| score.cost),
        "cases": judgement.cases,
        "judged": judgement.judged,
        "undecided": list.undecided.iter().map(to_json).collect::<Vec<_>>(),
        "note": judgement.note,
        "input_warnings": warnings(&judgement.input_warnings),
        "answer_warnings": warnings(&judgement.answer_warnings),
    })
    .to_string();
    let mut out = io::stdout().lock();
    // The faults may not fit in memory, so they are streamed in before the JSON's final `}`.
    write!(out, "{},\"faults\":[", &fields[..fields.len() - 1])?;
    list.print(&mut out)?;
    writeln!(out, "]}}")
}

fn print_text<P: Puzzle>(judgement: &Judgement, mut list: FaultList) -> io::Result<()> {
    let undecided = std::mem::take(&mut list.undecided);
    let mut out = io::stdout().lock();
    list.print(&mut out)?;
    if judgement.verdict == Verdict::Accepted {
        writeln!(out, "{}", judgement.describe::<P>())?;
    }
    if let Some(score) = score::<P>(judgement) {
        let shown = if out.is_terminal() { rounded_score(score) } else { in_full(score) };
        writeln!(out, "Score = {shown}")?;
    }
    for fault in &undecided {
        console::say(format!("note: undecided: {}", fault.reason));
    }
    if let Some(note) = judgement.count_note::<P>() {
        console::say(format!("note: {note}"));
    }
    Ok(())
}

/// Reports whether the expected answer is right. The verdict never depends on that answer.
fn report_expected<P: Puzzle>(checker: &Checker, path: &Path) {
    let name = printable(&path.to_string_lossy());
    console::say(match checker.judge_expected::<P>(path) {
        Ok(Some(expected)) => match expected.verdict {
            Verdict::Accepted if P::PROFILE.is_exact() => return,
            Verdict::Accepted | Verdict::Undecided => {
                format!("note: {name}, the expected answer: {}", expected.describe::<P>())
            }
            _ => format!(
                "warning: {name}, the expected answer, is not right. {}",
                expected.describe::<P>()
            ),
        },
        Ok(None) => {
            format!("warning: {name} is not used: it is blank, or it or the input is a pipe")
        }
        Err(failure) => {
            format!("warning: the expected answer is not used: {}", failure.message.unwrap_or(name))
        }
    });
}
