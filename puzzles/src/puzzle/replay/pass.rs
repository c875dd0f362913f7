//! One pass over the cases and their answers. The pass uses the same judge as the `check` command,
//! so that a replay and `check` cannot disagree.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::summary::{Summary, verdict_of};
use crate::Options;
use crate::puzzle::judge::{self, CaseFault, CaseJudge, CaseResult, Judge, Strictness};
use crate::puzzle::scene::{Replay, Tone, Verdict};
use crate::puzzle::{Accepted, Fault, Puzzle, Replayed};
use crate::text::{Cases, InputError, Scanner, counted};

/// No new case starts after this time, or after three times the time limit of one case if that is
/// longer.
const TOTAL_TIME: Duration = Duration::from_secs(6);

#[derive(Clone, Default)]
pub struct Settings {
    /// The board's side, for a puzzle whose input does not state it.
    pub side: Option<usize>,
    /// The only case to show, counted from 1.
    pub case: Option<usize>,
    /// If this has any cases, only they and the first are shown. It is for a replay without an answer.
    pub picked: BTreeSet<usize>,
    /// The budget for solving each case.
    pub options: Options,
    pub input_name: String,
    pub answer_name: String,
    /// Whether Gridwright's solver wrote the answer. An empty answer then means "none yet".
    pub is_ours: bool,
    /// A verdict that does not come from the answer's text, such as a crash. It replaces the
    /// verdict on the whole answer file.
    pub verdict: Option<Verdict>,
}

pub(super) struct ShownCase {
    pub number: usize,
    pub verdict: Verdict,
    /// False if an earlier case's answer was malformed.
    pub is_judged: bool,
    pub replay: Box<dyn Replay>,
}

/// Calls `visit` with each requested case, until `visit` returns `Break` or the time is up. If the
/// pass succeeds, `visit` was called at least once.
pub(super) fn pass<P: Puzzle>(
    cases: &mut Cases<P::Case>,
    answer: Option<impl Read>,
    settings: &Settings,
    visit: impl FnMut(&P::Case, ShownCase) -> ControlFlow<()>,
) -> Result<Summary, InputError> {
    let mut pass =
        Pass { settings, visit, summary: Summary::default(), is_done: false, malformed_case: None };
    let budget = total_budget(settings);
    if let Some(answer) = answer {
        let judge = Judge { budget, ..Judge::new(Strictness::Content) };
        let mut judgement = judge.answer_by::<P>(cases, answer, &mut pass, |_| {})?;
        if !pass.is_done {
            // The judge stops reading when its time is up. Count the remaining cases, so that the
            // user can be told how many there are.
            judgement.cases += cases.try_fold(0, |count, case| case.map(|_| count + 1))?;
            pass.summary.has_more = judgement.cases > pass.summary.count as u64;
        }
        pass.summary.add_judgement::<P>(judgement, settings);
    } else {
        let clock = budget.start_clock();
        for case in cases.by_ref() {
            let case = case?;
            pass.is_done |= pass.summary.count > 0 && clock.is_over();
            match pass.advance() {
                Action::Stop => break,
                Action::Skip => {}
                Action::Show => _ = pass.show::<P>(&case, None),
            }
        }
    }
    let mut summary = pass.summary;
    let wanted = settings.case.unwrap_or(1);
    if summary.count < wanted {
        let count = counted(summary.count, P::PROFILE.noun);
        return Err(InputError::new(format!("there is no case {wanted}: the input has {count}")));
    }
    summary.verdict = settings.verdict.clone().or(summary.verdict);
    summary.remarks.input_warnings = cases.warnings().to_vec();
    Ok(summary)
}

/// The budget for all the cases together. A case that the user has picked is always reached.
fn total_budget(settings: &Settings) -> Options {
    if settings.case.is_some() {
        return Options::new();
    }
    let deadline = settings.options.start_clock().deadline;
    let time_for_one = deadline.map(|end| end - Instant::now()).unwrap_or_default();
    settings.options.clone().time(TOTAL_TIME.max(time_for_one.saturating_mul(3)))
}

struct Pass<'a, Visit> {
    settings: &'a Settings,
    visit: Visit,
    summary: Summary,
    /// Whether no more cases are wanted.
    is_done: bool,
    /// After a malformed case, the rest of the answer cannot be matched with the cases.
    malformed_case: Option<usize>,
}

/// What to do with a case.
enum Action {
    Show,
    Skip,
    Stop,
}

impl<P: Puzzle, Visit> CaseJudge<P> for Pass<'_, Visit>
where
    Visit: FnMut(&P::Case, ShownCase) -> ControlFlow<()>,
{
    fn judge(
        &mut self,
        case: &P::Case,
        answer: &mut Scanner,
        _total_budget: &Options,
        layout: &mut Vec<u8>,
    ) -> CaseResult {
        let result = match self.advance() {
            Action::Stop => return ControlFlow::Break(()),
            Action::Skip => P::skip_answer(case, answer).map(|()| None).map_err(Fault::from),
            Action::Show => self.show::<P>(case, Some(answer)).map(|accepted| {
                *layout = accepted.layout;
                accepted.score
            }),
        };
        if matches!(result, Err(Fault::Malformed(_))) {
            self.malformed_case = Some(self.summary.count);
        }
        ControlFlow::Continue(result)
    }

    fn on_unjudged(&mut self, case: &P::Case) {
        if let Action::Show = self.advance() {
            _ = self.show::<P>(case, Some(&mut Scanner::new(io::empty())));
        }
    }
}

impl<Visit> Pass<'_, Visit> {
    /// Counts the next case, unless no more are wanted.
    fn advance(&mut self) -> Action {
        if self.is_done {
            self.summary.has_more = true;
            return Action::Stop;
        }
        self.summary.count += 1;
        let (number, Settings { case, picked, .. }) = (self.summary.count, self.settings);
        let is_early = case.is_some_and(|wanted| number < wanted);
        let is_left_out = number > 1 && !picked.is_empty() && !picked.contains(&number);
        if is_early || is_left_out { Action::Skip } else { Action::Show }
    }

    fn show<P: Puzzle>(
        &mut self,
        case: &P::Case,
        mut answer: Option<&mut Scanner>,
    ) -> Result<Accepted, Fault>
    where
        Visit: FnMut(&P::Case, ShownCase) -> ControlFlow<()>,
    {
        let number = self.summary.count;
        let is_ours = self.settings.is_ours || answer.is_none();
        let Replayed { replay, result } =
            P::replay(case, answer.as_deref_mut(), &self.settings.options);
        let is_empty = answer.is_some_and(|answer| answer.last().len == 0);
        let mut verdict = match (self.malformed_case, &result) {
            _ if is_ours && is_empty => {
                Verdict::new(Tone::Plain, "No answer yet", "Gridwright has not searched this board")
            }
            (Some(first), _) => {
                let detail = format!("the answer cannot be read from case {first} on");
                Verdict::new(Tone::Bad, "Not answered", detail)
            }
            (None, Ok(accepted)) if is_ours => {
                Verdict::new(Tone::Plain, "Gridwright's answer", &accepted.summary)
            }
            (None, Ok(accepted)) => {
                Verdict::new(Tone::Good, judge::Verdict::Accepted.label(), &accepted.summary)
            }
            (None, Err(Fault::Undecided(reason))) if is_ours => {
                Verdict::new(Tone::Unsure, "Not proven", reason)
            }
            (None, Err(fault)) => verdict_of(&CaseFault::new::<P>(number as u64, fault.clone())),
        };
        if matches!(result, Err(Fault::Malformed(_))) && P::PROFILE.is_exact() {
            verdict.detail += "; the replay is Gridwright's own";
        }
        self.summary.undecided += usize::from(verdict.tone == Tone::Unsure);
        let shown = ShownCase { number, verdict, is_judged: self.malformed_case.is_none(), replay };
        self.is_done = (self.visit)(case, shown).is_break() || self.settings.case.is_some();
        result
    }
}

/// Ranks verdicts: the user most needs to see the case with the highest rank.
pub(super) fn urgency(verdict: &Verdict) -> u8 {
    match verdict.tone {
        Tone::Good | Tone::Plain => 0,
        Tone::Unsure => 1,
        Tone::Bad => 2,
    }
}
