//! The limits of the contest, and how close a run comes to its own.

use serde::{Deserialize, Serialize};

use super::summary::Totals;
use crate::arena::problem::Stated;
use crate::arena::store::format::{Limits, Manifest, Record, Verdict};
use crate::puzzle::list::PROFILES;

/// An accepted case that uses more than this share of a limit may fail on another machine.
const CLOSE: f64 = 0.9;

/// Returns the limits under which a run could be submitted. They are the problem's own. If those
/// are unknown, or if no run keeps to them, they are the most common ones among the runs.
pub(super) fn contest_limits(
    manifest: &Manifest,
    in_file: Option<&Stated>,
    runs: &[Totals],
) -> Limits {
    let stated =
        match PROFILES.iter().find(|it| manifest.is_built_in() && it.name == manifest.puzzle) {
            Some(profile) => Some((profile.contest_time, profile.contest_memory)),
            None => in_file.map(|stated| (stated.time, stated.memory)),
        };
    let has_ordinary = runs.iter().any(|run| run.purpose.is_ordinary());
    let limit = |stated: Option<u64>, of: fn(&Limits) -> u64| {
        let ordinary = runs.iter().filter(|run| run.purpose.is_ordinary() || !has_ordinary);
        let mut used: Vec<u64> = ordinary.map(|run| of(&run.limits)).collect();
        used.sort_unstable();
        let most_common = used.chunk_by(u64::eq).rev().max_by_key(|same| same.len());
        stated.filter(|stated| used[0] <= *stated).or(most_common.map(|same| same[0])).unwrap_or(0)
    };
    Limits {
        time_ms: limit(stated.map(|it| it.0.as_millis() as u64), |it| it.time_ms),
        memory_bytes: limit(stated.map(|it| it.1), |it| it.memory_bytes),
        output_bytes: limit(None, |it| it.output_bytes),
    }
}

pub(super) fn are_looser(limits: Limits, contest: Limits) -> bool {
    limits.time_ms > contest.time_ms
        || limits.memory_bytes > contest.memory_bytes
        || limits.output_bytes > contest.output_bytes
}

/// The accepted cases that come close to one limit.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CloseToLimit {
    pub cases: usize,
    /// The case that comes closest, and what it uses.
    pub case: String,
    pub used: f64,
}

impl CloseToLimit {
    pub(super) fn of(records: &[&Record], limit: u64, used: fn(&Record) -> f64) -> Option<Self> {
        let is_close =
            |it: &&&Record| it.verdict == Verdict::Accepted && used(it) >= CLOSE * limit as f64;
        let close = records.iter().filter(is_close);
        let closest = close.clone().max_by(|a, b| used(a).total_cmp(&used(b)))?;
        Some(Self { cases: close.count(), case: closest.case.clone(), used: used(closest) })
    }
}
