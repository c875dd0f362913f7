//! The inputs of a study: those of the search, in bands of size, and those of the final check.

use std::ops::Range;

use gridwright_numerics::model::Sizes;
use serde::{Deserialize, Serialize};

use crate::random::Rng;

/// With fewer held-out inputs than this, the check can never have a confidence interval.
const MIN_HELD: u64 = 6;
const MAX_HELD: u64 = 5000;
/// A search that needs more inputs than this takes them again.
const MAX_SEARCHED: u64 = 200_000;
/// A range of sizes can end only where a band ends.
const BANDS: usize = 32;

/// An index among the run's inputs, and that input's value of `--by`, which is otherwise 0.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Input(pub u64, pub f64);

struct Band {
    /// The least and the greatest size, among the check's inputs too.
    from: f64,
    to: f64,
    searched: Vec<u64>,
    taken: usize,
}

#[derive(Default)]
pub(super) struct Pool {
    /// The inputs of the check.
    held: Vec<Input>,
    bands: Vec<Band>,
    /// Whether the check repeats the search's inputs, because they are few or the whole contest.
    pub repeats: bool,
    has_fractions: bool,
}

impl Pool {
    /// Returns a pool that `add` fills. `is_fixed` says that the inputs are the whole contest.
    pub fn new(is_fixed: bool) -> Self {
        Self { repeats: is_fixed, ..Self::default() }
    }

    /// Returns a pool of all the run's inputs. The first ones are held out.
    pub fn of_all(count: u64, seed: u64, is_fixed: bool) -> Self {
        let repeats = is_fixed || count < 2 * MIN_HELD;
        let held = if repeats { count } else { (count / 3).clamp(MIN_HELD, MAX_HELD) };
        let first = if repeats { 0 } else { held };
        let rest = count - first;
        let start = seed % rest * 10_007 % rest;
        let searched = (0..rest.min(MAX_SEARCHED)).map(|it| first + (start + it) % rest).collect();
        Self {
            held: (0..held).map(|index| Input(index, 0.0)).collect(),
            bands: vec![Band { from: 0.0, to: 0.0, searched, taken: 0 }],
            repeats,
            has_fractions: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bands.is_empty()
    }

    pub fn held_count(&self) -> u64 {
        self.held.len() as u64
    }

    /// Adds surveyed inputs, and holds out a third that is spread evenly over the sizes. The first
    /// call fixes the bands.
    pub fn add(&mut self, inputs: &[Input]) {
        // A folder may be sorted by size, and a generator may cycle, so the order is shuffled.
        let shuffled = |input: &Input| Rng::new(input.0).bits();
        let mut inputs = inputs.to_vec();
        inputs.sort_by(|a, b| a.1.total_cmp(&b.1).then(shuffled(a).cmp(&shuffled(b))));
        let count = inputs.len() as u64;
        self.repeats |= self.is_empty() && count < 2 * MIN_HELD;
        let share = (count / 3).max(if self.is_empty() { MIN_HELD } else { 0 });
        let (mut held, mut searched) = (Vec::new(), Vec::new());
        for (place, &input) in (0..).zip(&inputs) {
            let is_held = place * share / count < (place + 1) * share / count;
            held.extend((is_held || self.repeats).then_some(input));
            searched.extend((!is_held || self.repeats).then_some(input));
        }
        if self.is_empty() {
            let sizes = (0..BANDS).filter_map(|band| searched.get(band * searched.len() / BANDS));
            let band = |it: &Input| Band { from: it.1, to: it.1, searched: Vec::new(), taken: 0 };
            self.bands = sizes.map(band).collect();
            self.bands.dedup_by_key(|band| band.from);
        }
        for Input(_, size) in inputs {
            let band = self.band_of(size);
            let Band { from, to, .. } = &mut self.bands[band];
            (*from, *to) = (from.min(size), to.max(size));
            self.has_fractions |= size.fract() != 0.0;
        }
        held.sort_by_key(shuffled);
        self.held.extend(held);
        searched.sort_by_key(shuffled);
        for Input(index, size) in searched {
            let band = self.band_of(size);
            self.bands[band].searched.push(index);
        }
    }

    pub fn band_of(&self, size: f64) -> usize {
        self.bands.partition_point(|band| band.from <= size).saturating_sub(1)
    }

    pub fn sizes(&self) -> Sizes {
        Sizes::new(&self.bands.iter().map(|band| band.searched.len()).collect::<Vec<_>>())
    }

    /// Returns the least and the greatest size in these bands. Ranges of whole numbers leave no
    /// gaps: they meet halfway between the sizes that were seen.
    pub fn ends(&self, bands: Range<usize>) -> (f64, f64) {
        let start = |band: usize| {
            let (below, above) = (self.bands.get(band.checked_sub(1)?)?, self.bands.get(band)?);
            (!self.has_fractions).then(|| below.to.midpoint(above.from).floor() + 1.0)
        };
        let from = start(bands.start).unwrap_or(self.bands[bands.start].from);
        (from, start(bands.end).map_or(self.bands[bands.end - 1].to, |next| next - 1.0))
    }

    /// Returns the next inputs of a band for the search. After the last, they begin again.
    pub fn take(&mut self, band: usize, count: usize) -> Vec<u64> {
        let Band { searched, taken, .. } = &mut self.bands[band];
        *taken += count;
        (*taken - count..*taken).map(|number| searched[number % searched.len()]).collect()
    }

    /// Returns the input of the check's `number`th comparison.
    pub fn check_input(&self, number: usize) -> Input {
        self.held[number % self.held.len()]
    }

    /// Returns the most comparisons, up to `wanted`, that the check can make. Repeats come in whole
    /// rounds, so that every input counts equally.
    pub fn comparisons(&self, wanted: u64) -> u64 {
        match self.held_count() {
            held if wanted <= held => wanted,
            held if self.repeats => wanted - wanted % held,
            held => held,
        }
    }
}
