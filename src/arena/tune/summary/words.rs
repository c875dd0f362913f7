//! The verdicts of the final check, as sentences.

use super::Summary;
use crate::arena::report::words::verdict::{Wording, legend};
use crate::arena::stats::paired::{Difference, Outcome};
use crate::arena::tune::check::Arm;
use crate::text::counted;

/// `repeats` is how often each input ran, if the check had to use the inputs of the search.
pub(super) fn conclusion(difference: &Difference, other: Arm, repeats: Option<usize>) -> String {
    let inputs = match repeats {
        None => counted(difference.inputs, "fresh input"),
        Some(repeats) => {
            let inputs = counted(difference.inputs, "input");
            format!("the search's own {inputs}, {} each", counted(repeats, "more run"))
        }
    };
    if other != Arm::Baseline {
        let wording = Wording::of(difference, "one setting");
        return wording.paragraph(&format!("one setting, on {inputs}"));
    }
    let wording = Wording::of(difference, "the untuned solver");
    let verdict = wording.paragraph(&format!("the present constants, on {inputs}"));
    let failures = difference.tally.fails_alone.1 + difference.tally.both_fail;
    let advice = "Without the parameters the solver fails on every input, so give it defaults to compare with.";
    let advice = (failures == difference.inputs).then(|| advice.into());
    [verdict].into_iter().chain(advice).chain(legend(difference)).collect::<Vec<_>>().join(" ")
}

impl Summary {
    /// Returns the verdicts, once the check is complete.
    pub fn conclusions(&self) -> Vec<String> {
        let Some(check) = &self.check else { return Vec::new() };
        let of_split = self.by.as_ref().map(|by| match &self.split_check {
            None => {
                format!("The search found no gain in splitting by {by}, so one setting is advised.")
            }
            Some(split) => {
                let advice = match self.groups.len() {
                    1 => "Splitting did not beat it, so one setting is advised.".into(),
                    count => format!("So {count} ranges are advised."),
                };
                format!("Split by {by}: {} {advice}", split.conclusion)
            }
        });
        let scope =
            self.filter.as_ref().map(|it| format!("This holds only for inputs that meet `{it}`."));
        let subject = match &self.by {
            Some(by) if self.groups.len() > 1 => format!("Split by {by}: "),
            Some(_) => "One setting: ".into(),
            None => String::new(),
        };
        let keep = (check.outcome == Outcome::Worse).then(|| "Keep the present constants.".into());
        let failures = (self.failures > 0).then(|| {
            let cases = counted(self.failures, "case");
            format!(
                "In the search, {cases} failed. The tuning's page in the app shows at which values."
            )
        });
        let verdict = subject + &check.conclusion;
        [Some(verdict), of_split, scope, failures, keep].into_iter().flatten().collect()
    }
}
