//! The pass over the cases and their answers, and the wording of each verdict.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::Options;
use crate::puzzle::judge::{self, CaseFault, Judge, Strictness};
use crate::puzzle::scene::{Replay, Tone, Verdict};
use crate::puzzle::{Fault, Puzzle, Replayed};
use crate::text::{Cases, InputError, Scanner, counted};

/// No new case is begun after this long, or after three times the time for one if that is longer.
const PATIENCE: Duration = Duration::from_secs(6);

#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// The board's side, for a puzzle whose input does not state it.
    pub side: Option<usize>,
    /// The one case to show, from 1.
    pub case: Option<usize>,
    /// The budget for solving each case.
    pub options: Options,
    pub input_name: String,
    pub answer_name: String,
    /// Whether the answer's text is our own solver's. Empty, it then means that there is none yet.
    pub is_ours: bool,
    /// What is known against the answer beyond its text, such as a crash. It heads every case.
    pub verdict: Option<Verdict>,
}

/// What the user should hear beside the replay.
#[derive(Default)]
pub(crate) struct Remarks {
    /// On the cases that are not shown.
    pub note: Option<String>,
    pub input_warnings: Vec<InputError>,
    /// These include the place from which the answer cannot be read.
    pub answer_warnings: Vec<InputError>,
}

pub(super) struct ShownCase {
    pub number: usize,
    pub verdict: Verdict,
    pub replay: Box<dyn Replay>,
}

/// What a pass leaves to say about the whole of the input and the answer.
#[derive(Default)]
pub(super) struct Summary {
    /// The cases that were read, not counting one that was only seen to be there.
    pub count: usize,
    pub has_more: bool,
    /// What is wrong or unsure about the answer, but about no case in it.
    pub fault: Option<Verdict>,
    pub remarks: Remarks,
}

/// Gives `visit` the wanted cases, at least one, until it has had enough or time is up.
pub(super) fn pass<P: Puzzle>(
    cases: &mut Cases<P::Case>,
    answer: Option<impl Read>,
    settings: &Settings,
    visit: impl FnMut(&P::Case, ShownCase) -> ControlFlow<()>,
) -> Result<Summary, InputError> {
    let began = Instant::now();
    let time_for_one = settings.options.start_clock().deadline.map(|end| end - began);
    let mut pass = Pass {
        settings,
        visit,
        began,
        patience: PATIENCE.max(time_for_one.unwrap_or_default().saturating_mul(3)),
        summary: Summary::default(),
        is_satisfied: false,
        has_failed: false,
        unreadable_from: None,
    };
    match answer {
        Some(answer) => pass.with_answer::<P>(cases, answer)?,
        None => {
            for case in cases.by_ref() {
                if pass.take::<P>(&case?, None).is_break() {
                    break;
                }
            }
        }
    }
    let mut summary = pass.summary;
    let wanted = settings.case.unwrap_or(1);
    if summary.count < wanted {
        let count = counted(summary.count, P::PROFILE.noun);
        return Err(InputError::new(format!("there is no case {wanted}: the input has {count}")));
    }
    summary.fault = settings.verdict.clone().or(summary.fault);
    summary.remarks.input_warnings = cases.warnings().to_vec();
    Ok(summary)
}

struct Pass<'a, Visit> {
    settings: &'a Settings,
    visit: Visit,
    began: Instant,
    patience: Duration,
    summary: Summary,
    is_satisfied: bool,
    has_failed: bool,
    /// Past a malformed case, there is no telling which text answers which case.
    unreadable_from: Option<usize>,
}

impl<Visit> Pass<'_, Visit> {
    fn with_answer<P: Puzzle>(
        &mut self,
        cases: &mut Cases<P::Case>,
        answer: impl Read,
    ) -> Result<(), InputError>
    where
        Visit: FnMut(&P::Case, ShownCase) -> ControlFlow<()>,
    {
        // Each case's result stays here. The judge is left with the faults of the whole file.
        let take = |case: &_, answer: &mut Scanner, _: &_, _: &mut _| {
            self.take::<P>(case, Some(answer)).map_continue(|()| Ok(None))
        };
        let judgement =
            Judge::new(Strictness::Content).answer_by::<P>(cases, answer, take, |_| {})?;
        let Summary { count, has_more, fault, remarks } = &mut self.summary;
        remarks.answer_warnings.extend(judgement.answer_warnings);
        let of_file = judgement.faults.into_iter().find(|fault| fault.case.is_none());
        if let Some(of_file) = of_file.filter(|_| self.unreadable_from.is_none()) {
            *fault = Some(verdict_of(&of_file));
            remarks.answer_warnings.extend(of_file.error);
        } else if *has_more && !self.is_satisfied && !self.has_failed {
            let detail = format!("time ran out after case {count}; check judges them all");
            *fault = Some(Verdict::new(Tone::Unsure, judge::Verdict::Undecided.label(), detail));
        }
        Ok(())
    }

    fn take<P: Puzzle>(&mut self, case: &P::Case, answer: Option<&mut Scanner>) -> ControlFlow<()>
    where
        Visit: FnMut(&P::Case, ShownCase) -> ControlFlow<()>,
    {
        let Settings { case: wanted, options, .. } = self.settings;
        let number = self.summary.count + 1;
        let is_late = || self.began.elapsed() > self.patience || options.start_clock().is_over();
        if self.is_satisfied || (wanted.is_none() && number > 1 && is_late()) {
            self.summary.has_more = true;
            return ControlFlow::Break(());
        }
        self.summary.count = number;
        if wanted.is_some_and(|wanted| number < wanted) {
            let answer = answer.filter(|_| self.unreadable_from.is_none());
            if let Some(Err(error)) = answer.map(|answer| P::skip_answer(case, answer)) {
                self.give_up_on_answer(&CaseFault::new::<P>(number as u64, error.into()));
            }
            return ControlFlow::Continue(());
        }
        let shown = self.show::<P>(case, answer);
        self.has_failed |= shown.verdict.tone == Tone::Bad;
        self.is_satisfied = (self.visit)(case, shown).is_break() || wanted.is_some();
        ControlFlow::Continue(())
    }

    fn show<P: Puzzle>(&mut self, case: &P::Case, mut answer: Option<&mut Scanner>) -> ShownCase {
        let Settings { options, is_ours, .. } = self.settings;
        let number = self.summary.count;
        let is_ours = *is_ours || answer.is_none();
        let Replayed { replay, result } = match self.unreadable_from {
            Some(_) => P::replay(case, Some(&mut Scanner::new(io::empty())), options),
            None => P::replay(case, answer.as_deref_mut(), options),
        };
        let is_empty = answer.is_some_and(|answer| answer.last().len == 0);
        let mut verdict = match (self.unreadable_from, result) {
            _ if is_ours && is_empty => {
                Verdict::new(Tone::Plain, "No answer yet", "Gridwright has not searched this board")
            }
            (Some(first), _) => {
                let detail = format!("the answer cannot be read from case {first} on");
                Verdict::new(Tone::Bad, "Not answered", detail)
            }
            (None, Ok(summary)) if is_ours => {
                Verdict::new(Tone::Plain, "Gridwright's answer", summary)
            }
            (None, Ok(summary)) => {
                Verdict::new(Tone::Good, judge::Verdict::Accepted.label(), summary)
            }
            (None, Err(Fault::Undecided(reason))) if is_ours => {
                Verdict::new(Tone::Unsure, "Not proven", reason)
            }
            (None, Err(fault)) => {
                let fault = CaseFault::new::<P>(number as u64, fault);
                if fault.verdict == judge::Verdict::Malformed {
                    self.give_up_on_answer(&fault);
                }
                verdict_of(&fault)
            }
        };
        if self.unreadable_from.is_some() && P::PROFILE.is_exact() {
            verdict.detail += "; what is shown is Gridwright's own";
        }
        ShownCase { number, verdict, replay }
    }

    fn give_up_on_answer(&mut self, fault: &CaseFault) {
        self.unreadable_from = Some(self.summary.count);
        self.summary.remarks.answer_warnings.extend(fault.error.clone());
    }
}

fn verdict_of(fault: &CaseFault) -> Verdict {
    let tone = if fault.verdict == judge::Verdict::Undecided { Tone::Unsure } else { Tone::Bad };
    Verdict::new(tone, fault.verdict.label(), &fault.reason)
}

/// Orders cases by how much they need to be seen.
pub(super) fn urgency(verdict: &Verdict) -> u8 {
    match verdict.tone {
        Tone::Good | Tone::Plain => 0,
        Tone::Unsure => 1,
        Tone::Bad => 2,
    }
}
