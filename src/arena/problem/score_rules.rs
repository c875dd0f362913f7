//! Turns what a scorer or a tester printed, and how it ended, into a verdict.

use super::interface::Assessment;
use super::tool_output::{fault, last_lines};
use crate::arena::error::Error;
use crate::arena::process::{Log, Score, Termination};
use crate::arena::store::format::{Objective, Verdict};

/// `docs/contests.md` describes these keys of the problem file.
#[derive(Debug)]
pub(super) struct ScoreRules {
    /// `None` means that the key is absent. `Some(None)` means `failure_score = "none"`.
    pub failure_score: Option<Option<f64>>,
    pub failure_has_reason: bool,
    pub failure_exits: Vec<i32>,
    pub pattern: Option<String>,
}

impl ScoreRules {
    /// `tool` is "scorer" or "tester". Returns `None` if the tool failed without judging the
    /// answer.
    pub fn assess(
        &self,
        tool: &str,
        objective: Objective,
        termination: Termination,
        log: &Log,
    ) -> Option<Result<Assessment, Error>> {
        let reason = last_lines(log, self.pattern.as_deref());
        let rejection = |sign: String| {
            let detail =
                if reason.is_empty() { format!("the {tool} gave {sign}") } else { reason.clone() };
            Assessment::failed(Verdict::Wrong, detail)
        };
        if matches!(termination, Termination::Exit(code) if self.failure_exits.contains(&code)) {
            return Some(Ok(rejection(termination.to_string())));
        }
        if let Score::Number(score) = log.score
            && self.is_failure(score, objective, !reason.is_empty())
        {
            let could_be_valid = self.failure_score.is_none()
                && reason.is_empty()
                && termination == Termination::Exit(0);
            if could_be_valid && score == 0.0 && objective == Objective::Min {
                let what = "gave a score of 0 and no reason, which may be perfect or a rejection. \
                    In the problem file, set failure_has_reason = true if such a 0 is valid, and failure_score = 0 if not";
                return Some(Err(fault(tool, what, &Log::default())));
            }
            let warning = could_be_valid.then(|| {
                format!("a score of {score} is taken for a rejection, though the {tool} gave no reason. If it is a valid score, set failure_score = \"none\" in the problem file")
            });
            return Some(Ok(Assessment { warning, ..rejection(format!("Score = {score}")) }));
        }
        (termination == Termination::Exit(0)).then(|| match &log.score {
            Score::Number(score) => Ok(Assessment { score: *score, ..Assessment::default() }),
            Score::Missing => {
                let has_no_score = !self.failure_has_reason || reason.is_empty();
                Ok(Assessment { has_no_score, ..rejection("no score".into()) })
            }
            Score::Unclear(line) => {
                let what = format!("printed an ambiguous score, `{line:.100}`. Print a plain number, or set `score_regex`");
                Err(fault(tool, &what, &Log::default()))
            }
        })
    }

    /// Returns the verdict of a tool that printed both the score of a failure and a reason.
    pub fn stated_rejection(&self, objective: Objective, log: &Log) -> Option<Assessment> {
        let reason = last_lines(log, self.pattern.as_deref());
        let is_rejected =
            matches!(log.score, Score::Number(score) if self.is_failure(score, objective, true));
        (is_rejected && !reason.is_empty()).then(|| Assessment::failed(Verdict::Wrong, reason))
    }

    /// AtCoder's tools reject an answer with 0, and Topcoder's with -1.
    fn is_failure(&self, score: f64, objective: Objective, has_reason: bool) -> bool {
        let is_sign = match self.failure_score {
            Some(stated) => stated == Some(score),
            None => score == 0.0 || (score == -1.0 && (has_reason || objective == Objective::Min)),
        };
        is_sign && (has_reason || !self.failure_has_reason)
    }
}
