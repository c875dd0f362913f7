//! The words for one run: its name, how it did, and what is wrong with it.

use jiff::fmt::strtime::BrokenDownTime;
use textwrap::core::display_width;

use super::capitalised;
use crate::arena::analysis::Standing;
use crate::arena::analysis::limits::CloseToLimit;
use crate::arena::analysis::summary::{Disqualification, Totals};
use crate::arena::quoted;
use crate::arena::report::figures;
use crate::arena::store::format::{Objective, Purpose, Setting, Verdict};
use crate::arena::store::recorded::State;
use crate::text::counted;

/// The most columns that a note takes in a run's label.
const NOTE_WIDTH: usize = 28;

impl Totals {
    /// Returns a text such as `run 12`.
    pub fn short_label(&self) -> String {
        self.number.map_or_else(|| self.name.clone(), |number| format!("run {number}"))
    }

    /// Returns a text such as `run 12 "wide beam"`, `run 12 (K=3)` or `run 12 (runs/base)`.
    pub fn label(&self) -> String {
        let label = self.short_label();
        match self.note.as_deref().filter(|note| !note.trim().is_empty()) {
            _ if self.sweep.is_some() => format!("{label} ({})", self.settings_in_words()),
            Some(note) => format!("{label} \"{}\"", shortened(note)),
            None if self.is_named_by_time() || self.number.is_none() => label,
            None => format!("{label} ({})", self.name),
        }
    }

    /// Whether `run` chose the folder's name, which then tells a reader less than the number does.
    pub fn is_named_by_time(&self) -> bool {
        let is_time = |name| BrokenDownTime::parse_prefix("%Y-%m-%d_%H-%M-%S", name).is_ok();
        self.number.is_some() && self.name.rsplit(['/', '\\']).take(2).any(is_time)
    }

    /// Returns the name for a table that also has the number. A folder that `run` named is replaced
    /// by the setting of its sweep, or by its time.
    pub fn short_name(&self) -> String {
        match self.is_named_by_time() {
            false => self.name.clone(),
            true if self.sweep.is_some() => self.settings_in_words(),
            true => figures::time(self.started),
        }
    }

    /// Returns a label for the start of a sentence. A label that is a folder keeps its letter case.
    pub fn at_start(&self, label: String) -> String {
        if self.number.is_some() { capitalised(&label) } else { label }
    }

    /// Returns the words that name the run in a shell command.
    pub fn in_command(&self) -> String {
        self.arguments().iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
    }

    /// Returns the mean score of this run alone, and whether it leaves the failures out.
    pub fn own_mean(&self, objective: Objective) -> Option<(String, bool)> {
        figures::own_mean(self.total_score, self.accepted as u64, self.recorded as u64, objective)
    }

    /// Returns a text such as "98/100". Unjudged cases count as tried, and so do all cases of a run
    /// that was not built.
    pub fn accepted_of_tried(&self) -> String {
        let tried = (self.recorded + self.unjudged.len()) as u64;
        format!(
            "{}/{}",
            self.accepted,
            if self.build_error.is_some() { self.planned } else { tried }
        )
    }

    /// Returns a text such as "2 wrong, 1 too slow", or the line that says why the build failed.
    pub fn failures_in_words(&self) -> String {
        if let Some(output) = &self.build_error {
            let error = output.lines().find(|line| line.to_lowercase().contains("error"));
            return error.or(output.trim().lines().next()).unwrap_or_default().trim().into();
        }
        let failures = self.verdicts.iter().filter(|(verdict, _)| **verdict != Verdict::Accepted);
        let counts = failures.map(|(verdict, count)| format!("{count} {}", verdict.words()));
        counts.collect::<Vec<_>>().join(", ")
    }

    /// Returns `None` for a finished run.
    pub fn state_in_words(&self) -> Option<&'static str> {
        match self.state {
            _ if self.build_error.is_some() => Some("not built"),
            State::Finished => None,
            state => Some(state.words()),
        }
    }

    pub fn settings_in_words(&self) -> String {
        self.settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ")
    }

    /// Returns a text such as "K=3 T=0.5", with the settings of a sweep before the other variables.
    pub fn variables_in_words(&self) -> String {
        let others = self.environment.iter().map(|(name, value)| format!("{name}={value}"));
        self.settings.iter().map(Setting::to_string).chain(others).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn shortened(note: &str) -> String {
    if display_width(note) <= NOTE_WIDTH {
        return note.into();
    }
    let starts = note.char_indices().map(|(at, _)| &note[..at]);
    let start = starts.take_while(|start| display_width(start) < NOTE_WIDTH).last();
    format!("{}…", start.unwrap_or_default())
}

/// Returns the line that says how a run did.
pub(crate) fn headline(run: &Totals, objective: Objective) -> String {
    let label = run.at_start(run.label());
    if run.build_error.is_some() {
        return format!("{label} was not built: {}", run.failures_in_words());
    }
    let mut words = match run.recorded + run.unjudged.len() {
        0 => format!("{label}: no results"),
        tried => format!("{label}: {} of {tried} accepted", run.accepted),
    };
    if run.failed() > 0 {
        words += &format!(" ({})", run.failures_in_words());
    }
    if !run.unjudged.is_empty() {
        words += &format!(", {} not judged", run.unjudged.len());
    }
    if let Some((mean, is_partial)) = run.own_mean(objective).filter(|_| run.accepted > 0) {
        words += &format!(", mean score {mean}{}", if is_partial { " where accepted" } else { "" });
    }
    if run.is_whole_contest && objective != Objective::Exact && run.accepted > 0 {
        words += &format!(", total {}", figures::score(Some(run.total_score), objective));
    }
    let left = counted(run.missing_count(), "case");
    match run.state {
        State::Finished => words + ".",
        State::Running => format!("{words}. It is running, with {left} to go."),
        State::Searching => format!("{label} is a tuning that is still searching."),
        State::Failed => format!("{label} failed: {}", run.error.as_deref().unwrap_or_default()),
        _ if run.purpose == Purpose::Tuning => {
            format!("{label} is a tuning that stopped before it chose its values.")
        }
        state => format!("{words}. It was {}, with {left} not run.", state.words()),
    }
}

/// Returns a line for each reason why a run cannot be submitted, or could fail if it were.
pub(crate) fn warnings(run: &Totals) -> Vec<String> {
    let close = |kind, close: &Option<CloseToLimit>, limit: u64, spell: fn(f64) -> String| {
        let CloseToLimit { cases, case, used } = close.as_ref()?;
        let (cases, used, limit) = (counted(cases, "case"), spell(*used), spell(limit as f64));
        Some(format!("Close to the {kind} limit: {cases}, up to {used} of {limit} (case {case})."))
    };
    let cannot_be_best = |reason: String| Some(format!("It cannot be the best, because {reason}."));
    let lines = [
        match run.disqualified {
            Some(Disqualification::LooserLimits) => {
                cannot_be_best("it had looser limits than the contest's".into())
            }
            Some(Disqualification::Restricted) => run.filter.as_ref().and_then(|conditions| {
                cannot_be_best(format!("it ran only on inputs that meet `{conditions}`"))
            }),
            None if run.state == State::StoppedEarly && !run.has_run_its_plan() => {
                Some("It cannot replace the best run until it is finished.".into())
            }
            _ => None,
        },
        close("time", &run.close_to_time_limit, run.limits.time_ms, figures::duration),
        close("memory", &run.close_to_memory_limit, run.limits.memory_bytes, figures::memory),
    ];
    lines.into_iter().flatten().collect()
}

impl Disqualification {
    pub fn words(self) -> &'static str {
        match self {
            Self::NotBuilt => "not built",
            Self::LooserLimits => "looser limits",
            Self::Restricted => "only some inputs",
            Self::NoValidAnswer => "no valid answer",
        }
    }
}

impl Standing {
    /// Returns the role of the run at `place`, such as "the run before".
    pub fn role(&self, place: usize) -> String {
        let roles = [
            (self.retried, "which it retries"),
            (self.pinned, "the pinned run"),
            (
                self.previous,
                if self.skips_runs { "the last run like it" } else { "the run before" },
            ),
            (self.rival, if self.is_best { "the next best" } else { "the best" }),
        ];
        let roles = roles.iter().filter(|it| it.0 == Some(place)).map(|it| it.1);
        roles.collect::<Vec<_>>().join(" and ")
    }
}
