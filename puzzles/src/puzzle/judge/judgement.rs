//! The result of judging an answer, and its wording.

use std::fmt;

use crate::puzzle::{Fault, Puzzle, Score};
use crate::text::{InputError, counted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Accepted,
    Wrong,
    Malformed,
    /// The content is right, but the layout is not.
    #[serde(rename = "slip")]
    PresentationError,
    /// The judge ran out of time or memory, or was stopped. The answer may still be right.
    Undecided,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::Wrong => "Wrong answer",
            Self::Malformed => "Malformed answer",
            Self::PresentationError => "Presentation error",
            Self::Undecided => "Undecided",
        }
    }
}

/// One reason why an answer is not accepted.
#[derive(Clone, Debug)]
pub struct CaseFault {
    /// The case's number, from 1. It is `None` for a fault of the whole file, such as its layout.
    pub case: Option<u64>,
    pub verdict: Verdict,
    /// One line of text. It names the case if the input can have several.
    pub reason: String,
    /// For a malformed answer, the parse error with its position.
    pub error: Option<InputError>,
}

impl CaseFault {
    pub fn new<P: Puzzle>(case: u64, fault: Fault) -> Self {
        let subject = P::PROFILE.is_exact().then(|| format!("case {case}"));
        let worded = |verdict, reason: String| {
            let lead = subject.as_ref().map(|subject| format!("{subject}: "));
            Self {
                case: Some(case),
                verdict,
                reason: lead.unwrap_or_default() + &reason,
                error: None,
            }
        };
        match fault {
            Fault::Wrong(reason) => worded(Verdict::Wrong, reason),
            Fault::Undecided(reason) => worded(Verdict::Undecided, reason),
            Fault::Malformed(error) => {
                let error = subject.iter().fold(error, |error, subject| error.about(subject));
                Self { case: Some(case), ..Self::malformed(error) }
            }
        }
    }

    pub(super) fn malformed(error: InputError) -> Self {
        let reason = error.to_string();
        Self { case: None, verdict: Verdict::Malformed, reason, error: Some(error) }
    }

    pub(super) fn presentation_error(departure: &str) -> Self {
        let reason = format!("the content is right, but {departure}");
        Self { case: None, verdict: Verdict::PresentationError, reason, error: None }
    }
}

impl fmt::Display for CaseFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.verdict.label(), self.reason)
    }
}

#[derive(Clone, Debug)]
pub struct Judgement {
    /// The verdict of the first fault. `Undecided` is used only if there is no other fault.
    pub verdict: Verdict,
    /// The number of cases in the input, or the number that were read before judging was stopped.
    pub cases: u64,
    /// The number of cases that were judged. They are the first ones.
    pub judged: u64,
    /// The number of cases whose answer is wrong or malformed.
    pub failed_cases: u64,
    /// The number of faults: `failed_cases`, plus any fault of the whole file.
    pub fault_count: u64,
    /// The score, if the answer is accepted and the puzzle is an optimisation puzzle.
    pub score: Option<Score>,
    /// The first thousand faults, and any later one that is malformed or changes the verdict.
    pub faults: Vec<CaseFault>,
    /// The reason why the contest's own judge would reject the layout of an accepted answer.
    pub note: Option<String>,
    pub input_warnings: Vec<InputError>,
    pub answer_warnings: Vec<InputError>,
}

impl Judgement {
    pub(super) fn new() -> Self {
        Self {
            verdict: Verdict::Accepted,
            cases: 0,
            judged: 0,
            failed_cases: 0,
            fault_count: 0,
            score: None,
            faults: Vec::new(),
            note: None,
            input_warnings: Vec::new(),
            answer_warnings: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, fault: CaseFault) {
        const MAX_KEPT: usize = 1000;
        let before = self.verdict;
        if matches!(before, Verdict::Accepted | Verdict::Undecided) {
            self.verdict = fault.verdict;
        }
        self.score = None;
        if fault.verdict != Verdict::Undecided {
            self.fault_count += 1;
            self.failed_cases += u64::from(fault.case.is_some());
        }
        if self.faults.len() < MAX_KEPT || self.verdict != before || fault.error.is_some() {
            self.faults.push(fault);
        }
    }

    /// The reason for the verdict; empty for an accepted answer.
    pub fn detail(&self) -> String {
        let fault = self.faults.iter().find(|fault| fault.verdict == self.verdict);
        fault.map(|fault| fault.reason.clone()).unwrap_or_default()
    }

    /// For an accepted answer, its cost or its number of cases. Otherwise, the reason for the
    /// verdict.
    pub fn summary<P: Puzzle>(&self) -> String {
        match (self.verdict, self.score.zip(P::PROFILE.cost_noun)) {
            (Verdict::Accepted, Some((score, noun))) => counted(score.cost, noun),
            (Verdict::Accepted, None) => counted(self.cases, P::PROFILE.noun),
            _ => self.detail(),
        }
    }

    /// The verdict on one line.
    pub fn describe<P: Puzzle>(&self) -> String {
        format!("{}: {}", self.verdict.label(), self.summary::<P>())
    }

    /// [`Self::note`] as a sentence.
    pub fn layout_note(&self) -> Option<String> {
        self.note.as_ref().map(|note| format!("the contest's judge would mind the layout: {note}"))
    }

    /// Says which cases are not judged, or else how many faults there are if there are several.
    pub fn count_note<P: Puzzle>(&self) -> Option<String> {
        if self.judged < self.cases {
            return Some(format!("the cases after case {} are not judged", self.judged));
        }
        let cases = counted(self.cases, P::PROFILE.noun);
        (self.fault_count > 1).then(|| format!("{} faults in {cases}", self.fault_count))
    }
}
