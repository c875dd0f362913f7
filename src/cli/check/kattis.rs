//! The output validator of the problem package format, which Kattis, DOMjudge and BAPCtools call.

use std::path::{Path, PathBuf};

use super::checker::{Checker, ScoreForm, in_full};
use crate::cli::failure::{Exit, Failure};
use crate::output::Output;
use crate::puzzle::Puzzle;
use crate::puzzle::judge::{Strictness, Verdict};

pub(in crate::cli) const ACCEPTED: Exit = Exit(42);
pub(in crate::cli) const REJECTED: Exit = Exit(43);

pub(super) fn check<P: Puzzle>(
    checker: &Checker,
    jury: &Path,
    more: &[PathBuf],
    form: ScoreForm,
) -> Result<Exit, Failure> {
    let [feedback, arguments @ ..] = more else {
        return Err(Failure::new("kattis passes INPUT ANSWER FEEDBACK_DIR"));
    };
    let answer = Path::new("-");
    let file = |name| Output::new(&feedback.join(name), [checker.input, jury, answer]);
    let message = file("judgemessage.txt")?;
    // A problem passes the same arguments to all its validators, so unknown ones are ignored.
    let has = |flag: &str| arguments.iter().any(|argument| argument.as_os_str() == flag);
    let strictness = Strictness::Tokens {
        case_sensitive: has("case_sensitive"),
        space_sensitive: has("space_change_sensitive"),
    };
    let judged = checker.decide::<P>(answer, strictness);
    let judged = judged.and_then(|judgement| checker.check_jury::<P>(jury).map(|()| judgement));
    let judgement = judged.inspect_err(|failure| {
        _ = message.write(failure.message.clone().unwrap_or_default() + "\n");
    })?;
    checker.print_warnings(answer, &judgement);
    message.write(judgement.describe::<P>() + "\n")?;
    if let Some(score) = form.of(&judgement) {
        let name = if form == ScoreForm::Multiplier { "score_multiplier.txt" } else { "score.txt" };
        file(name)?.write(in_full(score) + "\n")?;
    }
    Ok(if judgement.verdict == Verdict::Accepted { ACCEPTED } else { REJECTED })
}
