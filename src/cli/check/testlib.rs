//! The checker of testlib, which Polygon and many other judges call.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::checker::{Checker, ScoreForm};
use crate::cli::console;
use crate::cli::failure::{Exit, Failure};
use crate::cli::input_file::InputFile;
use crate::output::Output;
use crate::puzzle::Puzzle;
use crate::puzzle::judge::{Judgement, Strictness, Verdict};

pub(in crate::cli) const FAILED: Exit = Exit(3);

// Polygon passes a test's set and group to checkers and validators. Both flags are ignored.
#[derive(clap::Args)]
pub(in crate::cli) struct TestGroup {
    #[arg(long, hide = true)]
    testset: Option<String>,
    #[arg(long, hide = true)]
    group: Option<String>,
}

#[derive(Clone, Copy)]
enum Outcome {
    Accepted,
    Wrong,
    Malformed,
    Failed,
    Points(f64),
}

impl Outcome {
    /// Returns the exit code, and the outcome's name in the XML report.
    fn exit(self) -> (Exit, &'static str) {
        match self {
            Self::Accepted => (Exit(0), "accepted"),
            Self::Wrong => (Exit(1), "wrong-answer"),
            Self::Malformed => (Exit(2), "presentation-error"),
            Self::Failed => (FAILED, "fail"),
            Self::Points(_) => (Exit(7), "points"),
        }
    }
}

pub(super) fn check<P: Puzzle>(
    checker: &Checker,
    answer: &Path,
    more: &[PathBuf],
    form: ScoreForm,
) -> Result<Exit, Failure> {
    check_and_report::<P>(checker, answer, more, form).map_err(|failure| failure.with_exit(FAILED))
}

fn check_and_report<P: Puzzle>(
    checker: &Checker,
    answer: &Path,
    more: &[PathBuf],
    form: ScoreForm,
) -> Result<Exit, Failure> {
    let (jury, report, is_xml) = match more {
        [jury] => (jury, None, false),
        [jury, report] => (jury, Some(report), false),
        [jury, report, flag] if flag.as_os_str().eq_ignore_ascii_case("-appes") => {
            (jury, Some(report), true)
        }
        _ => return Err(Failure::new("testlib passes INPUT OUTPUT ANSWER [REPORT [-appes]]")),
    };
    let report = report.map(|path| Output::new(path, [checker.input, answer, jury])).transpose()?;
    let judged = judge::<P>(checker, answer, jury);
    let (outcome, message) = match &judged {
        Ok(judgement) => (outcome(judgement, form), judgement.describe::<P>()),
        Err((outcome, failure)) => (*outcome, failure.message.clone().unwrap_or_default()),
    };
    let (lead, message) = match outcome {
        Outcome::Points(points) => ("points ", format!("{points} {message}")),
        Outcome::Failed => ("error: ", message),
        _ => ("", message),
    };
    // A judge may read the points from the very start of standard error.
    console::say(format!("{lead}{message}"));
    if let Ok(judgement) = &judged {
        checker.print_warnings(answer, judgement);
    }
    if let Some(report) = report {
        report.write(if is_xml { xml(outcome, &message) } else { message + "\n" })?;
    }
    Ok(outcome.exit().0)
}

fn judge<P: Puzzle>(
    checker: &Checker,
    answer: &Path,
    jury: &Path,
) -> Result<Judgement, (Outcome, Failure)> {
    let failed = |failure| (Outcome::Failed, failure);
    InputFile::pair(Some(checker.input), answer)
        .and_then(|(input, _)| input.reader())
        .map_err(failed)?;
    // A contestant who wrote no file is at fault, not the checker.
    let text = checker.open(answer).map_err(|failure| (Outcome::Malformed, failure))?;
    let mut text = BufReader::new(text);
    let mark = "\u{feff}".as_bytes();
    if !checker.is_strict && text.fill_buf().is_ok_and(|start| start.starts_with(mark)) {
        text.consume(mark.len());
    }
    let judgement = checker.decide_text::<P>(text, Strictness::Lines).map_err(failed)?;
    checker.check_jury::<P>(jury).map_err(failed)?;
    Ok(judgement)
}

fn outcome(judgement: &Judgement, form: ScoreForm) -> Outcome {
    match judgement.verdict {
        Verdict::Accepted => form.of(judgement).map_or(Outcome::Accepted, Outcome::Points),
        Verdict::Wrong => Outcome::Wrong,
        Verdict::Malformed | Verdict::PresentationError => Outcome::Malformed,
        Verdict::Undecided => Outcome::Failed,
    }
}

/// Writes the report with testlib's spacing. It uses only ASCII, so the declared encoding is right.
fn xml(outcome: Outcome, message: &str) -> String {
    let points = match outcome {
        Outcome::Points(points) => format!(" points = \"{points}\""),
        _ => String::new(),
    };
    let escape = |character| match character {
        '&' | '<' | '>' | '"' | '\u{7f}'..='\u{fffd}' | '\u{10000}'.. => {
            format!("&#{};", u32::from(character))
        }
        ' '..='~' | '\n' => character.into(),
        _ => ".".into(),
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{}\"{points}>{}</result>\n",
        outcome.exit().1,
        message.chars().map(escape).collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contestants_text_stays_text_in_the_report() {
        let report = xml(Outcome::Malformed, "found </result>&é\u{ffff}");
        assert!(report.ends_with(">found &#60;/result&#62;&#38;&#233;.</result>\n"), "{report}");
    }
}
