//! The data of an HTML replay page. A page holds as many cases as fit, and prefers failed cases.
//! `viewer/views.js` describes the fields.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::ops::ControlFlow;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::Remarks;
use super::pass::{Settings, ShownCase, pass, urgency};
use crate::puzzle::Puzzle;
use crate::puzzle::scene::{Guide, Tone};
use crate::text::{Cases, InputError, Scanner, counted, printable};

/// A limit on the number of cases in a page, and on the total size of their JSON.
struct Capacity {
    cases: usize,
    bytes: usize,
}

/// The limit for the cases at the start of the input. The first case and the first that fails are
/// always kept, and no single case needs more than 8 MB.
const LEADING: Capacity = Capacity { cases: 500, bytes: 8_000_000 };
/// The limit for the whole page: the cases at the start, and later cases that are not accepted.
const WITH_FAILURES: Capacity = Capacity { cases: 600, bytes: 11_000_000 };

/// A page keeps an answer of up to this many bytes as it was given, for its Save button.
const MAX_GIVEN_BYTES: u64 = 1 << 20;

pub struct Page {
    pub data: Value,
    /// The last step of the case that the page opens at.
    pub last_step: usize,
    pub remarks: Remarks,
}

/// Like [`page`], for texts in memory. A bad input is an error, but a bad answer is not.
pub fn page_data<P: Puzzle>(
    input: &[u8],
    answer: Option<&[u8]>,
    settings: &Settings,
) -> Result<Value, InputError> {
    Ok(page::<P>(&mut P::read(Scanner::new(input), settings.side), answer, settings)?.data)
}

pub fn page<P: Puzzle>(
    cases: &mut Cases<P::Case>,
    answer: Option<impl Read>,
    settings: &Settings,
) -> Result<Page, InputError> {
    let has_answer = answer.is_some();
    let has_picks = !settings.picked.is_empty();
    let mut start = Vec::new();
    let mut is_whole = false;
    let answer = answer.map(|mut answer| {
        // If reading fails, the judge meets the same error, and reports it.
        let length = answer.by_ref().take(MAX_GIVEN_BYTES).read_to_end(&mut start);
        is_whole = length.is_ok_and(|length| (length as u64) < MAX_GIVEN_BYTES);
        start.as_slice().chain(answer)
    });
    let mut selected = Selection::default();
    let summary = pass::<P>(cases, answer, settings, |case, shown| {
        let has_failed = has_answer && shown.is_judged && shown.verdict.tone != Tone::Good;
        selected.offer(case, &shown, has_failed || has_picks);
        if selected.is_full && !has_answer && !has_picks {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    let opening = selected.opening.expect("a pass shows a case or fails");

    let mut remarks = summary.remarks;
    if has_picks {
        let cases = counted(selected.cases.len(), P::PROFILE.noun);
        remarks.selection = Some(format!("showing only {cases}, which the answer's tab has too"));
    } else if settings.case.is_none() && (summary.has_more || selected.is_full) {
        let leading = counted(selected.leading, P::PROFILE.noun);
        let failing = match selected.cases.len() - selected.leading {
            0 => String::new(),
            kept => {
                format!(", and {kept} of the {} later ones not accepted", selected.later_failures)
            }
        };
        remarks.selection = Some(format!("showing the first {leading}{failing}"));
    }
    let warnings = [("input", &remarks.input_warnings), ("answer", &remarks.answer_warnings)];
    let warnings = warnings
        .into_iter()
        .flat_map(|(file, warnings)| warnings.iter().map(move |it| warning_in(file, it)));
    let is_ours = settings.is_ours || !has_answer;
    let mut data = json!({
        "puzzle": P::PROFILE.name,
        "noun": P::PROFILE.noun,
        "aim": opening.guide.aim,
        "rules": opening.guide.rules,
        "inputName": printable(&settings.input_name),
        "answerName": (!is_ours).then(|| printable(&settings.answer_name)),
        "isOurs": is_ours,
        "verdict": summary.verdict,
        "notes": remarks.notes,
        "warnings": warnings.collect::<Vec<_>>(),
        "failed": summary.failed,
        "undecided": summary.undecided,
        "selection": remarks.selection,
        "openAt": opening.number,
        "step": null,
    });
    if !is_ours && !P::PROFILE.is_exact() && (is_whole || remarks.answer_error.is_some()) {
        data["given"] = is_whole.then(|| BASE64_STANDARD.encode(&start)).into();
    }
    data["cases"] = selected.cases.into();
    Ok(Page { data, last_step: opening.last_step, remarks })
}

/// Formats a warning from parsing for a page. `file` is "input" or "answer".
pub fn warning_in(file: &str, warning: &InputError) -> String {
    printable(&format!("in the {file}, {warning}"))
}

/// The case that the page opens at: the first case with the highest [`urgency`].
struct Opening {
    number: usize,
    urgency: u8,
    last_step: usize,
    guide: &'static Guide,
}

#[derive(Default)]
struct Selection {
    cases: Vec<Value>,
    bytes: usize,
    /// The number of cases that are kept from the start of the input, with no gap.
    leading: usize,
    /// Whether some case did not fit.
    is_full: bool,
    later_failures: usize,
    opening: Option<Opening>,
}

impl Selection {
    fn has_room(&self, capacity: &Capacity, bytes: usize) -> bool {
        self.cases.len() < capacity.cases && self.bytes + bytes <= capacity.bytes
    }

    /// Keeps the case if there is room. `is_failure` gives it a claim to the room for later cases.
    fn offer(&mut self, case: &impl ToString, shown: &ShownCase, is_failure: bool) {
        let urgency = urgency(&shown.verdict);
        let is_most_urgent = self.opening.as_ref().is_none_or(|old| urgency > old.urgency);
        let is_wanted = |selected: &Self, bytes: usize| {
            !selected.is_full
                || (is_failure && (is_most_urgent || selected.has_room(&WITH_FAILURES, bytes)))
        };
        if is_wanted(self, 0) {
            let data = case_data(case, shown);
            let bytes = data.to_string().len();
            self.is_full |= !self.cases.is_empty() && !self.has_room(&LEADING, bytes);
            if is_wanted(self, bytes) {
                self.cases.push(data);
                if is_most_urgent {
                    let ShownCase { number, replay, .. } = shown;
                    let last_step = replay.last_step();
                    self.opening = Some(Opening {
                        number: *number,
                        urgency,
                        last_step,
                        guide: replay.guide(),
                    });
                }
            }
            // The size of a case that does not fit is added too, so that no more large cases are
            // built.
            self.bytes += bytes;
        }
        self.leading += usize::from(!self.is_full);
        self.later_failures += usize::from(self.is_full && is_failure);
    }
}

fn case_data(case: &impl ToString, shown: &ShownCase) -> Value {
    let ShownCase { number, verdict, is_judged, replay } = shown;
    let mut fingerprint = DefaultHasher::new();
    case.to_string().hash(&mut fingerprint);
    let fingerprint = format!("{:x}", fingerprint.finish());
    let mut data = json!({
        "number": number,
        "fingerprint": fingerprint,
        "verdict": verdict,
        "isJudged": is_judged,
    });
    data["replay"] = replay.page_data();
    data
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::Options;
    use crate::roses::tool::Roses;

    #[test]
    fn a_page_whose_time_is_up_counts_the_cases_that_it_did_not_reach() {
        let options = Options::new().stop_when(Arc::new(AtomicBool::new(true)));
        let settings = Settings { options, ..Settings::default() };
        let input = "1\nP\n".repeat(40);
        for (count, title, failed) in [(0, "Undecided", 0), (1, "Wrong answer", 1)] {
            let answer = format!("At most {count} rose(s) trampled.\n").repeat(40);
            let data =
                page_data::<Roses>(input.as_bytes(), Some(answer.as_bytes()), &settings).unwrap();
            assert_eq!(
                (&data["verdict"]["title"], &data["failed"]),
                (&json!(title), &json!(failed))
            );
            let notes = [
                "the cases after case 1 are not judged",
                "39 of 40 gardens could not be judged in time; check has no time limit",
            ];
            assert_eq!(data["notes"], json!(notes));
        }
    }
}
