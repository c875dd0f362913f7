//! Applies the contest's scoring (absolute, relative or rank) to each result.
//!
//! The number that a result gets is called its *value*, and a higher value is always better. Every
//! comparison, ranking and curve is computed from values.

mod entry;

use std::borrow::Cow;

pub(crate) use entry::{Entry, Status, UNKNOWN_INPUT};
use gridwright_numerics::statistics::mean;
use serde::Serialize;

use crate::arena::store::format::{Objective, Scoring};

/// All results on one input.
#[derive(Clone, Default)]
struct Field {
    best_merit: Option<f64>,
    /// The highest merit below 0, such as that of the smallest positive cost.
    best_negative_merit: Option<f64>,
    best_points: Option<f64>,
    worst_points: Option<f64>,
    /// The merit of each run, in rising order, with failures first. Only rank scoring needs it.
    merits: Vec<f64>,
    /// The number of results that are not unofficial. A best-known cost and a removed run's result
    /// also count.
    results: u32,
    unofficial_results: u32,
}

impl Field {
    fn add_best(&mut self, merit: f64) {
        self.best_merit = Some(self.best_merit.map_or(merit, |best| best.max(merit)));
        if merit < 0.0 && self.best_negative_merit.is_none_or(|best| best < merit) {
            self.best_negative_merit = Some(merit);
        }
    }

    /// Returns 100 x best / own when minimising, and 100 x own / best when maximising. Only an
    /// unofficial result can exceed 100.
    fn relative(&self, own: f64) -> f64 {
        let best = self.best_merit.unwrap_or(own);
        // A perfect cost of 0 would give every other cost 0, so the smallest of those is added to
        // both sides of the ratio.
        let shift = if best == 0.0 && own < 0.0 { self.best_negative_merit } else { None };
        let (own, best) = (own + shift.unwrap_or(0.0), best + shift.unwrap_or(0.0));
        let (low, high) = (own.abs().min(best.abs()), own.abs().max(best.abs()));
        let have_same_sign = (own > 0.0 && best > 0.0) || (own < 0.0 && best < 0.0);
        match (own < best, have_same_sign) {
            (true, true) => (100.0 * low / high).min(100.0),
            (true, false) => 0.0,
            (false, true) => (100.0 * (high / low)).min(f64::MAX),
            (false, false) => 100.0,
        }
    }

    fn add(&mut self, entry: &Entry, keeps_merits: bool) {
        if entry.is_valid() {
            let points = entry.points;
            self.add_best(entry.merit());
            self.best_points = Some(self.best_points.map_or(points, |best| best.max(points)));
            self.worst_points = Some(self.worst_points.map_or(points, |worst| worst.min(points)));
        }
        if keeps_merits {
            let merit = if entry.is_valid() { entry.merit() } else { f64::NEG_INFINITY };
            self.merits.insert(self.merits.partition_point(|other| *other <= merit), merit);
        }
    }
}

#[derive(Clone)]
pub(crate) struct Measure {
    pub objective: Objective,
    /// The scoring that the problem states.
    pub stated: Option<Scoring>,
    /// All results, by judge and input.
    fields: Vec<Vec<Field>>,
    /// For each judge, the lowest points of any valid answer, or 0 if none is negative.
    worst_points: Vec<f64>,
}

impl Measure {
    pub fn new(objective: Objective, stated: Option<Scoring>) -> Self {
        let stated = match objective {
            Objective::Exact => Some(Scoring::Absolute),
            Objective::Cost => stated.or(Some(Scoring::Absolute)),
            Objective::Min | Objective::Max => stated,
        };
        Self { objective, stated, fields: Vec::new(), worst_points: Vec::new() }
    }

    /// The scoring that orders runs. A contest that minimises never adds up raw scores, because a
    /// failure's 0 would win.
    pub fn scoring(&self) -> Scoring {
        let is_min = self.objective == Objective::Min;
        self.stated.unwrap_or(if is_min { Scoring::Relative } else { Scoring::Absolute })
    }

    /// The second scoring to check if the problem states none. A comparison is clear only if both
    /// scorings agree.
    pub fn other_scoring(&self) -> Scoring {
        if self.scoring() == Scoring::Absolute { Scoring::Relative } else { Scoring::Absolute }
    }

    /// Adds a result. Unofficial results must come last, in the order of their runs. On an input
    /// that no other run has solved, the first valid one serves as the best result.
    pub fn add(&mut self, entry: &Entry) {
        let keeps_merits = self.stated == Some(Scoring::Rank);
        let Some(field) = self.field_mut(entry.judge, entry.input) else { return };
        *(if entry.is_unofficial { &mut field.unofficial_results } else { &mut field.results }) +=
            1;
        if !entry.is_unofficial || (entry.is_valid() && field.best_merit.is_none()) {
            field.add(entry, keeps_merits);
            if entry.is_valid() {
                let worst = &mut self.worst_points[usize::from(entry.judge)];
                *worst = worst.min(entry.points);
            }
        }
    }

    /// Adds a best-known cost or a removed run's result. It can only raise the input's best merit.
    pub fn add_best(&mut self, judge: u16, input: u32, merit: f64) {
        if let Some(field) = self.field_mut(judge, input) {
            field.add_best(merit);
            field.results += 1;
        }
    }

    fn field_mut(&mut self, judge: u16, input: u32) -> Option<&mut Field> {
        let (judge, input) =
            (usize::from(judge), (input != UNKNOWN_INPUT).then_some(input)? as usize);
        if self.fields.len() <= judge {
            self.fields.resize(judge + 1, Vec::new());
            self.worst_points.resize(judge + 1, 0.0);
        }
        let fields = &mut self.fields[judge];
        if fields.len() <= input {
            fields.resize(input + 1, Field::default());
        }
        Some(&mut fields[input])
    }

    fn field(&self, entry: &Entry) -> Cow<'_, Field> {
        let fields = self.fields.get(usize::from(entry.judge));
        let field = fields.and_then(|fields| fields.get(entry.input as usize));
        field.map_or_else(Cow::default, Cow::Borrowed)
    }

    pub fn value(&self, scoring: Scoring, entry: &Entry) -> f64 {
        self.value_in(&self.field(entry), scoring, entry)
    }

    /// Returns the values of two results on one input, on a scale that treats both alike.
    pub fn values(&self, scoring: Scoring, own: &Entry, other: &Entry) -> (f64, f64) {
        let mut field = self.field(own);
        if own.judge != other.judge {
            field = Cow::default();
        }
        for entry in [own, other] {
            if entry.is_unofficial || own.judge != other.judge {
                field.to_mut().add(entry, scoring == Scoring::Rank);
            }
        }
        (self.value_in(&field, scoring, own), self.value_in(&field, scoring, other))
    }

    fn value_in(&self, field: &Field, scoring: Scoring, entry: &Entry) -> f64 {
        match (scoring, entry.is_valid()) {
            (Scoring::Absolute, true) => entry.points,
            (Scoring::Absolute, false) => self.points_of_failure(field, entry.judge),
            (_, false) => 0.0,
            (Scoring::Relative, true) => field.relative(entry.merit()),
            (Scoring::Rank, true) => rank(entry.merit(), &field.merits),
        }
    }

    /// Returns the points of a failure: normally 0, as in a contest. If valid answers have negative
    /// points, a failure gets twice the points of the worst valid answer on this input. If this
    /// input has no usable worst answer, the worst answer on any input is used.
    fn points_of_failure(&self, field: &Field, judge: u16) -> f64 {
        let anywhere = self.worst_anywhere(judge);
        let is_min = self.objective == Objective::Min;
        let worst = match field.worst_points {
            Some(worst) if worst != 0.0 || !is_min => worst,
            _ if is_min && anywhere == 0.0 => -1.0,
            _ => anywhere,
        };
        (2.0 * worst).clamp(f64::MIN, 0.0)
    }

    fn worst_anywhere(&self, judge: u16) -> f64 {
        self.worst_points.get(usize::from(judge)).copied().unwrap_or(0.0)
    }

    /// Returns the best cost or score on the input of `entry`.
    pub fn best(&self, entry: &Entry) -> Option<f64> {
        self.field(entry).best_merit.map(|merit| self.objective.merit(merit))
    }

    /// Returns how much value `entry` loses to the best result on its input.
    pub fn behind_best(&self, entry: &Entry) -> f64 {
        let best = match self.scoring() {
            Scoring::Absolute => self.field(entry).best_points.unwrap_or(0.0),
            Scoring::Relative | Scoring::Rank => 100.0,
        };
        best - self.value(self.scoring(), entry)
    }

    /// Whether there is another result on the input of `entry`.
    fn has_rival(&self, entry: &Entry) -> bool {
        let field = self.field(entry);
        field.results > u32::from(!entry.is_unofficial)
            || (entry.is_unofficial && field.unofficial_results > 1)
    }

    /// Returns `None` for an exact puzzle, and for a valid answer that is the only result on its
    /// input.
    pub fn relative_score(&self, entry: &Entry) -> Option<f64> {
        let has_one =
            self.objective != Objective::Exact && (!entry.is_valid() || self.has_rival(entry));
        has_one.then(|| self.value(Scoring::Relative, entry))
    }

    pub fn means(&self, entries: &[Entry]) -> Means {
        let valid = || entries.iter().filter(|entry| entry.is_valid());
        let is_counted = |entry: &&Entry| match entry.status {
            Status::Valid => true,
            Status::Failed => self.objective != Objective::Min,
            Status::Unjudged => false,
        };
        let points = |entry: &Entry| if entry.is_valid() { entry.points } else { 0.0 };
        let absolute = mean(entries.iter().map(|entry| self.value(Scoring::Absolute, entry)));
        // Assume that the run does as well on inputs that no other run has as on the shared inputs.
        let among_rivals = |scoring| {
            let contested = valid().filter(|entry| self.has_rival(entry));
            let value = mean(contested.map(|entry| self.value(scoring, entry))).unwrap_or(100.0);
            (!entries.is_empty()).then(|| value * (valid().count() as f64 / entries.len() as f64))
        };
        let is_contested =
            self.objective != Objective::Exact && entries.iter().any(|it| self.has_rival(it));
        let relative = among_rivals(Scoring::Relative);
        let is_any_judged = entries.iter().any(|entry| entry.status != Status::Unjudged);
        // When minimising, the penalty for a failure is arbitrary until some answer has a score.
        let has_scale = self.objective != Objective::Min
            || valid().next().is_some()
            || entries.iter().any(|entry| self.worst_anywhere(entry.judge) != 0.0);
        let to_score = |points| self.objective.points(points);
        let mean_score = mean(entries.iter().filter(is_counted).map(points)).map(to_score);
        Means {
            mean_score,
            relative_score: relative.filter(|_| is_contested),
            value: match self.scoring() {
                Scoring::Absolute => absolute,
                Scoring::Relative => relative,
                Scoring::Rank => among_rivals(Scoring::Rank),
            },
            charged_score: match self.objective {
                Objective::Exact => mean_score,
                _ => absolute.filter(|_| is_any_judged && has_scale).map(to_score),
            },
            valid_score: mean(valid().map(points)).map(to_score),
        }
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Means {
    /// A failure counts as 0, or is left out if a lower score is better.
    pub mean_score: Option<f64>,
    pub relative_score: Option<f64>,
    /// The mean under the contest's scoring. Higher is better. Unjudged cases count as failures.
    pub value: Option<f64>,
    /// The mean score, where each failure gets the penalty from `Measure::points_of_failure`. For an
    /// exact problem it is a mark, which leaves out the cases that were not judged.
    #[serde(skip)]
    pub charged_score: Option<f64>,
    /// The mean score of the valid answers.
    #[serde(skip)]
    pub valid_score: Option<f64>,
}

/// AtCoder's rank score: each better result costs one place, and each equal one costs half.
fn rank(own: f64, merits: &[f64]) -> f64 {
    let not_better = merits.partition_point(|other| *other <= own);
    let equal = not_better - merits.partition_point(|other| *other < own);
    let others_equal = equal.saturating_sub(1);
    let places_lost = (merits.len() - not_better) as f64 + others_equal as f64 / 2.0;
    100.0 * (1.0 - places_lost / (merits.len() + usize::from(equal == 0)) as f64)
}

#[cfg(test)]
mod tests;
