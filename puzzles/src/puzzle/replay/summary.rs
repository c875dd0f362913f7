//! What a replay says about the whole answer file, in the words that `check` uses.

use super::Settings;
use crate::puzzle::Puzzle;
use crate::puzzle::judge::{self, CaseFault, Judgement};
use crate::puzzle::scene::{Tone, Verdict};
use crate::text::{InputError, counted, rounded_score};

/// The messages that a command prints beside a replay.
#[derive(Default)]
pub struct Remarks {
    /// Says which cases are shown, if some are left out.
    pub selection: Option<String>,
    /// Notes about the whole answer: its layout, its count of faults, and what was not judged.
    pub notes: Vec<String>,
    pub input_warnings: Vec<InputError>,
    pub answer_warnings: Vec<InputError>,
    /// The error after which the answer cannot be read.
    pub answer_error: Option<InputError>,
}

#[derive(Default)]
pub(super) struct Summary {
    /// The number of cases that the pass has reached.
    pub count: usize,
    /// Whether the input has more than `count` cases.
    pub has_more: bool,
    /// The number of cases whose answer is wrong or malformed.
    pub failed: u64,
    /// The number of cases whose search ran out of time or memory.
    pub undecided: usize,
    /// The verdict of the whole file. Gridwright's own answer has none.
    pub verdict: Option<Verdict>,
    pub remarks: Remarks,
}

impl Summary {
    pub fn add_judgement<P: Puzzle>(&mut self, judgement: Judgement, settings: &Settings) {
        if settings.is_ours {
            return;
        }
        let file_fault = judgement.faults.iter().find(|fault| fault.case.is_none());
        self.failed = judgement.failed_cases;
        match settings.case {
            // The other cases were skipped, so the file's layout and counts are not known.
            Some(case) if self.count > 1 || self.has_more => {
                self.verdict = file_fault.map(verdict_of);
                self.remarks.notes.push(format!("only case {case} is judged"));
            }
            _ => {
                self.verdict = Some(file_verdict::<P>(&judgement));
                self.remarks.notes.extend(judgement.layout_note());
                self.remarks.notes.extend(judgement.count_note::<P>());
                self.remarks.notes.extend(self.time_note::<P>(&judgement));
            }
        }
        self.remarks.answer_error = judgement.faults.into_iter().find_map(|fault| fault.error);
        self.remarks.answer_warnings = judgement.answer_warnings;
    }

    /// Says how many cases were not judged in time. A replay has a time limit, but `check` has
    /// none.
    fn time_note<P: Puzzle>(&self, judgement: &Judgement) -> Option<String> {
        let is_malformed = judgement.faults.iter().any(|fault| fault.error.is_some());
        let unreached = if is_malformed { 0 } else { judgement.cases - judgement.judged };
        let unknown = unreached + self.undecided as u64;
        let cases = counted(judgement.cases, P::PROFILE.noun);
        (unknown > 0).then(|| {
            format!("{unknown} of {cases} could not be judged in time; check has no time limit")
        })
    }
}

fn file_verdict<P: Puzzle>(judgement: &Judgement) -> Verdict {
    let tone = match judgement.verdict {
        judge::Verdict::Accepted if judgement.note.is_some() => Tone::Unsure,
        verdict => tone_of(verdict),
    };
    let score = judgement.score.map(|score| format!(", score {}", rounded_score(score.value)));
    let detail = judgement.summary::<P>() + &score.unwrap_or_default();
    Verdict::new(tone, judgement.verdict.label(), detail)
}

pub(super) fn verdict_of(fault: &CaseFault) -> Verdict {
    Verdict::new(tone_of(fault.verdict), fault.verdict.label(), &fault.reason)
}

fn tone_of(verdict: judge::Verdict) -> Tone {
    match verdict {
        judge::Verdict::Accepted => Tone::Good,
        judge::Verdict::Undecided => Tone::Unsure,
        _ => Tone::Bad,
    }
}
