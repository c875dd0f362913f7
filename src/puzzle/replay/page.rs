//! The data of a page: as many cases as fit, and those that fail before those that do not.
//! `viewer/views.js` describes its fields.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::ops::ControlFlow;

use serde_json::{Value, json};

use super::pass::{Remarks, Settings, ShownCase, pass, urgency};
use crate::puzzle::Puzzle;
use crate::puzzle::scene::{Guide, Tone};
use crate::text::{Cases, InputError, Scanner, counted, printable};

/// How many cases, and bytes of them, a page holds.
struct Capacity {
    cases: usize,
    bytes: usize,
}

/// For the cases from the first on, and for those together with later ones that are not accepted.
/// The first case, and the first that fails, are held in any event: none needs more than 8 MB.
const LEADING: Capacity = Capacity { cases: 500, bytes: 8_000_000 };
const WITH_SUSPECTS: Capacity = Capacity { cases: 600, bytes: 11_000_000 };

pub(crate) struct Page {
    pub data: Value,
    /// Of the case that it opens at.
    pub last_step: usize,
    pub remarks: Remarks,
}

/// The data for the texts of an input and an answer. Only a bad input is an error.
pub(crate) fn page_data<P: Puzzle>(
    input: &[u8],
    answer: Option<&[u8]>,
    settings: &Settings,
) -> Result<Value, InputError> {
    Ok(page::<P>(&mut P::read(Scanner::new(input), settings.side), answer, settings)?.data)
}

pub(crate) fn page<P: Puzzle>(
    cases: &mut Cases<P::Case>,
    answer: Option<impl Read>,
    settings: &Settings,
) -> Result<Page, InputError> {
    let has_answer = answer.is_some();
    let mut held = Held::default();
    let summary = pass::<P>(cases, answer, settings, |case, shown| {
        held.offer(case, &shown, has_answer && shown.verdict.tone != Tone::Good);
        if held.is_full && !has_answer { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let opening = held.opening.expect("a pass shows a case or fails");

    let mut remarks = summary.remarks;
    if settings.case.is_none() && (summary.has_more || held.is_full) {
        let leading = counted(held.leading, P::PROFILE.noun);
        let failing = match held.cases.len() - held.leading {
            0 => String::new(),
            kept => format!(", and {kept} of the {} later ones not accepted", held.later_suspects),
        };
        remarks.note = Some(format!("showing the first {leading}{failing}; --case picks another"));
    }
    let is_ours = settings.is_ours || !has_answer;
    let mut data = json!({
        "puzzle": P::PROFILE.name,
        "noun": P::PROFILE.noun,
        "aim": opening.guide.aim,
        "rules": opening.guide.rules,
        "inputName": printable(&settings.input_name),
        "answerName": (!is_ours).then(|| printable(&settings.answer_name)),
        "isOurs": is_ours,
        "fault": summary.fault,
        "note": remarks.note,
        "openAt": opening.number,
        "step": 0,
    });
    data["cases"] = held.cases.into();
    Ok(Page { data, last_step: opening.last_step, remarks })
}

/// The first of the most urgent cases.
struct Opening {
    number: usize,
    urgency: u8,
    last_step: usize,
    guide: &'static Guide,
}

#[derive(Default)]
struct Held {
    cases: Vec<Value>,
    bytes: usize,
    /// How many of the cases follow the first without a gap.
    leading: usize,
    /// Whether a case has been turned away.
    is_full: bool,
    later_suspects: usize,
    opening: Option<Opening>,
}

impl Held {
    fn has_room(&self, capacity: &Capacity, bytes: usize) -> bool {
        self.cases.len() < capacity.cases && self.bytes + bytes <= capacity.bytes
    }

    /// `is_suspect` says that the case is the user's, and not accepted.
    fn offer(&mut self, case: &impl ToString, shown: &ShownCase, is_suspect: bool) {
        let urgency = urgency(&shown.verdict);
        let is_most_urgent = self.opening.as_ref().is_none_or(|old| urgency > old.urgency);
        let is_wanted = |held: &Self, bytes: usize| {
            !held.is_full
                || (is_suspect && (is_most_urgent || held.has_room(&WITH_SUSPECTS, bytes)))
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
            // One that does not fit counts too, so that no more of its kind are built in vain.
            self.bytes += bytes;
        }
        self.leading += usize::from(!self.is_full);
        self.later_suspects += usize::from(self.is_full && is_suspect);
    }
}

fn case_data(case: &impl ToString, ShownCase { number, verdict, replay }: &ShownCase) -> Value {
    let mut fingerprint = DefaultHasher::new();
    case.to_string().hash(&mut fingerprint);
    let fingerprint = format!("{:x}", fingerprint.finish());
    let mut data = json!({ "number": number, "fingerprint": fingerprint, "verdict": verdict });
    data["replay"] = replay.page_data();
    data
}
