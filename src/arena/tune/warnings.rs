//! Finds mistakes in the set-up early, before they waste the budget.

use super::planner::{BLOCK_SETTINGS, PROBE_INPUTS};
use super::space::Parameter;
use super::study::Study;
use crate::arena::error::Error;
use crate::arena::run::scheduler::TaskResult;
use crate::arena::run::{Draft, no_effect};
use crate::arena::shell::{placeholders, quoted};
use crate::arena::store::format::{Setting, Verdict};

/// This many cases after the first block are enough to sample all parts of the ranges.
const OPENING_CASES: u64 = BLOCK_SETTINGS as u64;

/// Returns the warnings about the parameters that are possible before any case has run. Fails if
/// the check would have no present constant to compare with.
pub(crate) fn opening_warnings(
    parameters: &[Parameter],
    draft: &Draft,
) -> Result<Vec<String>, Error> {
    let names: Vec<&str> = parameters.iter().map(|it| it.name.as_str()).collect();
    let given = draft.manifest.given_variables();
    let mut arguments = draft.manifest.command.iter().flat_map(|word| placeholders(word));
    let has_no_value = |name: &str| names.contains(&name) && given.iter().all(|it| it.name != name);
    if let Some((_, name)) = arguments.find(|it| has_no_value(it.1)) {
        return Err(Error::Other(format!(
            "the command has {{{name}}}, so the check needs its present value. Add --set {name}=VALUE"
        )));
    }
    let mut warnings = draft.unread_warnings(&names)?;
    for word in &draft.manifest.command {
        let name = word.rsplit('=').next().and_then(|it| it.strip_prefix('{')?.strip_suffix('}'));
        let is_name = |name: &&str| name.chars().all(|it| it.is_ascii_uppercase() || it == '_');
        let is_known = |name: &str| {
            name.is_empty() || names.contains(&name) || given.iter().any(|it| it.name == name)
        };
        if let Some(name) = name.filter(is_name).filter(|name| !is_known(name)) {
            warnings.push(format!(
                "nothing is called {name}, so the solver gets {{{name}}} as it stands"
            ));
        }
    }
    for Parameter { name, .. } in parameters.iter().filter(|it| it.domain.to_string() == "0..1") {
        warnings.push(format!(
            "{name}=0..1 has only the values 0 and 1. For real numbers, write 0.0..1.0"
        ));
    }
    Ok(warnings)
}

/// Watches the first results after a start or a resume.
#[derive(Default)]
pub(super) struct Opening {
    cases: u64,
    first_failure: Option<String>,
    is_any_judged: bool,
    /// The indices of the parameters that have already had a warning that they had no effect.
    unread: Vec<usize>,
}

impl Opening {
    pub fn observe(&mut self, result: &TaskResult, settings: &[Setting]) {
        self.cases += 1;
        match result {
            TaskResult::Judged(record) if !self.is_any_judged => {
                self.is_any_judged = true;
                let set = |it: &Setting| format!(" --set {}={}", it.name, quoted(&it.value));
                self.first_failure = (record.verdict != Verdict::Accepted).then(|| {
                    format!(
                        "The first was case {}: {}: {}. To see its messages, give that case to `gridwright run`, and add{}",
                        record.case,
                        record.verdict.words(),
                        record.detail,
                        settings.iter().map(set).collect::<String>()
                    )
                });
            }
            TaskResult::Unjudged { case, .. } if self.cases == 1 => {
                self.first_failure = Some(format!("Case {}: {}", case.case, case.reason));
            }
            _ => {}
        }
    }

    /// Returns a warning for each parameter that has just turned out to change nothing.
    pub fn new_warnings(&mut self, study: &Study, block: usize) -> Vec<String> {
        let mut warnings = Vec::new();
        // Only the first block tells, and a resumed study has it already.
        if block > 0 && self.cases > 1 {
            return warnings;
        }
        for (axis, parameter) in study.search.parameters().iter().enumerate() {
            if !self.unread.contains(&axis) && study.search.seems_unread(axis) {
                self.unread.push(axis);
                // Two values can also tie by chance, so the warning names them.
                let probes = &study.search.blocks()[0].points;
                let [from, to] = [0, axis + 1].map(|probe| parameter.text(probes[probe][axis]));
                let evidence =
                    format!("the same scores at {from} and {to}, in {PROBE_INPUTS} trials");
                warnings.push(no_effect::warning(&parameter.name, &evidence));
            }
        }
        warnings
    }

    /// Fails if every case has failed, or if no setting has changed any score.
    pub fn check(&self, study: &Study) -> Result<(), Error> {
        let parameters = study.search.parameters();
        let first_block = parameters.len() as u64 + 1;
        if study.failures == study.searched && self.cases >= first_block + OPENING_CASES {
            return Err(self.no_valid_answer(study));
        }
        let is_due = self.unread.len() == parameters.len()
            && self.cases >= PROBE_INPUTS as u64 * first_block + 2 * OPENING_CASES;
        if is_due && !study.search.has_seen_difference() {
            let names: Vec<&str> = parameters.iter().map(|it| it.name.as_str()).collect();
            return Err(Error::Other(format!(
                "every setting gave the same scores, so the solver seems never to read {}. It must read the parameters from its environment, or get them as {{NAME}} in its command",
                names.join(", ")
            )));
        }
        Ok(())
    }

    pub fn no_valid_answer(&self, study: &Study) -> Error {
        let (cases, first) = (study.searched, self.first_failure.as_deref().unwrap_or_default());
        Error::Other(if self.is_any_judged || self.cases == 0 {
            format!(
                "the solver failed on all {cases} cases, with every setting that was tried. {first}"
            )
        } else {
            format!(
                "the problem's tools failed on all {cases} cases. {first}. If they accept only some seeds, give --seeds"
            )
        })
    }
}
