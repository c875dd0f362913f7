//! One run's result on the case that the page is about.

use maud::{Markup, html};

use crate::arena::Recorded;
use crate::arena::analysis::case::SIZE;
use crate::arena::report::figures;
use crate::arena::store::format::{Objective, Record, Verdict};
use crate::text::printable;
use crate::web::pages::{brief, case_address, fact, grouped};
use crate::web::serve::context::Context;

pub(super) struct Side<'a> {
    pub run: &'a Recorded,
    pub record: &'a Record,
    /// The link to this result's own page.
    link: String,
}

pub(super) fn title_of(verdict: Verdict) -> String {
    let (first, rest) = verdict.words().split_at(1);
    first.to_uppercase() + rest
}

impl<'a> Side<'a> {
    pub fn new(run: &'a Recorded, record: &'a Record, context: &Context) -> Self {
        Self { run, record, link: context.link(&case_address(&run.name, &record.case)) }
    }

    /// Returns another run's result on the same input, or why there is none.
    pub fn beside<'b>(&self, other: &'b Recorded, context: &Context) -> Result<Side<'b>, String> {
        let name = &other.name;
        if !other.manifest.is_same_problem(&self.run.manifest) {
            return Err(format!("{name} is of a different problem."));
        }
        let record = other.records.values().find(|it| it.input_sha1 == self.record.input_sha1);
        let record = record.ok_or_else(|| format!("{name} has no verdict on this input."))?;
        Ok(match context.pair(&self.run.name) {
            Some(_) => Side::new(other, record, context),
            None => Side::new(other, record, &context.with("baseline", &self.run.name)),
        })
    }

    /// The address under which the case's files are served.
    pub fn address(&self) -> String {
        case_address(&self.run.name, &self.record.case)
    }

    pub fn has_failed(&self) -> bool {
        self.record.verdict != Verdict::Accepted
    }

    pub fn is_pruned(&self) -> bool {
        self.run.manifest.progress.pruned && !self.run.files(&self.record.case).output.exists()
    }

    fn score(&self) -> Option<String> {
        let objective = self.run.manifest.objective();
        let has_score = !self.has_failed() && objective != Objective::Exact;
        has_score.then(|| grouped(&figures::score(Some(self.record.score), objective)))
    }

    /// Returns a caption such as "runs/a (greedy): score 120".
    pub fn caption(&self) -> Markup {
        html! {
            a href=(self.link) { (printable(&self.run.name)) }
            @if let Some(note) = &self.run.manifest.origin.note { " (" (brief(note)) ")" }
            ": "
            @match self.score() {
                Some(score) => b { "score " (score) },
                None => span.badge.(if self.has_failed() { "bad" } else { "good" }) { (self.record.verdict.words()) },
            }
        }
    }

    /// What follows a baseline's caption: why it failed, and what is no longer kept of it.
    pub fn remarks(&self) -> Markup {
        html! {
            @if !self.record.detail.is_empty() { " " (brief(&self.record.detail)) }
            @if self.is_pruned() { ". Its curves and picture have been pruned." }
        }
    }

    /// The recorded score, time, memory and variables.
    pub fn facts(&self) -> Markup {
        let Self { run, record, .. } = self;
        let cost = record.cost.zip(run.manifest.problem.cost_noun.as_ref());
        let cost_name = cost.map(|(_, noun)| format!("{noun}s"));
        let measured = [
            ("score", self.score()),
            (cost_name.as_deref().unwrap_or_default(), cost.map(|(cost, _)| cost.to_string())),
            ("time", Some(format!("{:.1} ms", record.wall_ms))),
            ("CPU", Some(format!("{:.1} ms", record.cpu_ms))),
            ("memory", Some(format!("{} MB", figures::megabytes(record.peak_bytes)))),
            ("host", record.host.as_deref().map(String::from)),
        ];
        html! {
            dl.particulars {
                @for (name, value) in &measured { @if let Some(value) = value { (fact(name, value)) } }
                @if record.size > 0 { (fact(SIZE, record.size.to_string())) }
                // What a solver says of itself must not pass for what was measured.
                @for (name, value) in record.variables.iter() {
                    @match measured.iter().find(|fact| fact.0.eq_ignore_ascii_case(name)) {
                        None => (fact(name, value.to_string())),
                        Some(("score", None)) if self.has_failed() => {},
                        Some(_) => (fact(&format!("{name} as printed"), value.to_string())),
                    }
                }
            }
        }
    }
}
