//! Judges a whole answer file against a whole input, for any puzzle, in constant memory.

mod comparison;
mod judgement;
mod layout;
#[cfg(test)]
mod token_changes;

use std::cell::RefCell;
use std::io::Read;
use std::ops::ControlFlow;

pub use comparison::{Comparison, Spacing};
pub use judgement::{CaseFault, Judgement, Verdict};
pub use layout::Strictness;
use layout::{Layout, Tee};

use crate::Options;
use crate::puzzle::{Fault, Puzzle, Score};
use crate::text::{Cases, InputError, Scanner};

const JSON_NOTE: &str = "it is JSON, of which only the answer is judged, not the figures beside it";

/// How answers are judged.
#[derive(Clone)]
pub struct Judge {
    pub strictness: Strictness,
    /// The time limit, stop flag and memory limit for judging one whole answer file.
    pub budget: Options,
    /// Judging ends when this many cases are wrong.
    pub max_faults: usize,
}

/// The result of one case, or `Break` to leave it and all later cases unjudged.
pub(crate) type CaseResult = ControlFlow<(), Result<Option<Score>, Fault>>;

/// Judges the cases of one file, in order. Replays have their own implementation, which also builds
/// each case's replay.
pub trait CaseJudge<P: Puzzle> {
    /// Takes the same arguments as [`Puzzle::judge`].
    fn judge(
        &mut self,
        case: &P::Case,
        answer: &mut Scanner,
        budget: &Options,
        layout: &mut Vec<u8>,
    ) -> CaseResult;

    /// Is called for each case that is read after a fault has ended the judging.
    fn on_unjudged(&mut self, _case: &P::Case) {}
}

struct PlainJudge<P: Puzzle>(P::Solver);

impl<P: Puzzle> CaseJudge<P> for PlainJudge<P> {
    fn judge(
        &mut self,
        case: &P::Case,
        answer: &mut Scanner,
        budget: &Options,
        layout: &mut Vec<u8>,
    ) -> CaseResult {
        ControlFlow::Continue(P::judge(&mut self.0, case, answer, budget, layout))
    }
}

impl Judge {
    /// A judge that looks at every case, however long that takes.
    pub fn new(strictness: Strictness) -> Self {
        Self { strictness, budget: Options::new(), max_faults: usize::MAX }
    }

    /// Judges an answer file. Returns an error only if the input is bad or has no case.
    pub fn answer<P: Puzzle>(
        &self,
        cases: &mut Cases<P::Case>,
        answer: impl Read,
    ) -> Result<Judgement, InputError> {
        self.answer_reporting::<P>(cases, answer, |_| {})
    }

    /// Like [`Self::answer`], and calls `on_fault` with every fault as soon as it is found.
    pub fn answer_reporting<P: Puzzle>(
        &self,
        cases: &mut Cases<P::Case>,
        answer: impl Read,
        on_fault: impl FnMut(&CaseFault),
    ) -> Result<Judgement, InputError> {
        self.answer_by::<P>(cases, answer, &mut PlainJudge(P::Solver::default()), on_fault)
    }

    /// Like [`Self::answer_reporting`], but `case_judge` judges each case.
    pub fn answer_by<P: Puzzle>(
        &self,
        cases: &mut Cases<P::Case>,
        answer: impl Read,
        case_judge: &mut impl CaseJudge<P>,
        mut on_fault: impl FnMut(&CaseFault),
    ) -> Result<Judgement, InputError> {
        let layout = RefCell::new(Layout::new(self.strictness, P::CONTEST_READER));
        let mut scanner = Scanner::new(Tee(answer, &layout));
        let clock = self.budget.start_clock();
        // All the cases share one deadline. A `time` limit would start again for each case.
        let budget = clock.deadline.into_iter().fold(self.budget.clone(), Options::deadline);
        let mut judgement = Judgement::new();
        let mut add = |judgement: &mut Judgement, fault: CaseFault| {
            layout.borrow_mut().abandon();
            on_fault(&fault);
            judgement.add(fault);
        };

        let mut spelling = Vec::new();
        let mut is_judging = true;
        // The input is read to its end, because an error in it matters more than one in the answer.
        for case in cases.by_ref() {
            let case = case?;
            judgement.cases += 1;
            let is_over = judgement.cases > 1 && clock.is_over();
            if !is_judging && is_over {
                break;
            } else if !is_judging {
                case_judge.on_unjudged(&case);
                continue;
            }
            spelling.clear();
            let result = match is_over {
                true => ControlFlow::Break(()),
                false => case_judge.judge(&case, &mut scanner, &budget, &mut spelling),
            };
            let ControlFlow::Continue(result) = result else {
                let is_late = is_over && !clock.was_stopped();
                let cause = if is_late { "out of time" } else { "judging was stopped" };
                let fault = Fault::Undecided(format!("{cause} before this case"));
                let fault = CaseFault::new::<P>(judgement.cases, fault);
                add(&mut judgement, fault);
                is_judging = false;
                break;
            };
            judgement.judged += 1;
            match result {
                Ok(score) => {
                    judgement.score = score;
                    layout.borrow_mut().expect(&spelling);
                }
                Err(fault) => {
                    let fault = CaseFault::new::<P>(judgement.cases, fault);
                    // After a malformed case, the rest of the answer cannot be matched with cases.
                    let is_readable = fault.verdict != Verdict::Malformed;
                    add(&mut judgement, fault);
                    is_judging = is_readable && judgement.failed_cases < self.max_faults as u64;
                }
            }
        }
        if judgement.cases == 0 {
            return Err(no_case::<P>());
        }

        if is_judging && let Err(error) = scanner.expect_end("text after the last case's answer") {
            add(&mut judgement, CaseFault::malformed(error));
        }
        if judgement.verdict == Verdict::Accepted {
            let errors = layout.borrow_mut().finish(scanner.title_line());
            match errors.refused {
                Some(departure) => add(&mut judgement, CaseFault::presentation_error(&departure)),
                None if scanner.has_read_json => judgement.note = Some(JSON_NOTE.into()),
                None => judgement.note = errors.forgiven,
            }
        }
        judgement.input_warnings = cases.warnings().to_vec();
        judgement.answer_warnings = scanner.take_warnings();
        Ok(judgement)
    }
}

/// A summary of a whole input.
pub struct Survey {
    pub cases: u64,
    pub longest_side: usize,
    pub warnings: Vec<InputError>,
}

/// Reads a whole input. Returns an error if the input is bad or has no case.
pub fn survey<P: Puzzle>(cases: &mut Cases<P::Case>) -> Result<Survey, InputError> {
    let mut survey = Survey { cases: 0, longest_side: 0, warnings: Vec::new() };
    for case in cases.by_ref() {
        survey.longest_side = survey.longest_side.max(P::side(&case?));
        survey.cases += 1;
    }
    survey.warnings = cases.warnings().to_vec();
    if survey.cases == 0 { Err(no_case::<P>()) } else { Ok(survey) }
}

pub fn no_case<P: Puzzle>() -> InputError {
    InputError::new(format!("no {} before the closing 0", P::PROFILE.noun))
}
