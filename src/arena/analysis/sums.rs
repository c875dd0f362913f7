//! The counts, means and extremes of one run's records.

use std::collections::BTreeMap;

use gridwright_numerics::statistics::mean;
use serde::{Deserialize, Serialize};

use super::limits::CloseToLimit;
use crate::arena::Recorded;
use crate::arena::store::format::{Unjudged, Verdict};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sums {
    pub unjudged: Vec<Unjudged>,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub total_score: f64,
    pub mean_wall_ms: Option<f64>,
    pub max_wall_ms: f64,
    pub mean_cpu_ms: Option<f64>,
    pub peak_bytes: u64,
    pub close_to_time_limit: Option<CloseToLimit>,
    pub close_to_memory_limit: Option<CloseToLimit>,
}

impl Sums {
    pub fn of(run: &Recorded) -> Self {
        // A list is much quicker to walk than the map, and a history does this for every run.
        let records: Vec<_> = run.records.values().collect();
        let limits = run.manifest.limits;
        let mut verdicts = BTreeMap::new();
        records.iter().for_each(|record| *verdicts.entry(record.verdict).or_default() += 1);
        Self {
            unjudged: run.unjudged.values().cloned().collect(),
            verdicts,
            total_score: records.iter().fold(0.0, |total, record| total + record.score),
            mean_wall_ms: mean(records.iter().map(|record| record.wall_ms)),
            max_wall_ms: records.iter().map(|record| record.wall_ms).fold(0.0, f64::max),
            mean_cpu_ms: mean(records.iter().map(|record| record.cpu_ms)),
            peak_bytes: records.iter().map(|record| record.peak_bytes).fold(0, u64::max),
            close_to_time_limit: CloseToLimit::of(&records, limits.time_ms, |it| it.wall_ms),
            close_to_memory_limit: CloseToLimit::of(&records, limits.memory_bytes, |it| {
                it.peak_bytes as f64
            }),
        }
    }
}
