//! The quick search: is there a route that tramples at most `limit` roses in every facing? It
//! prunes with the lower bound of `EvenBound`.
//!
//! A label is a partial route: its last cell, and its rose count in each facing. A label is dropped
//! if its lower bound exceeds the limit, or if another label on any rotation of its cell dominates
//! it (is no worse in any facing). The search prefers labels that have similar counts and are near
//! the exit, so it needs few labels to find a route. If there is no route, the bound prunes most
//! labels.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::even_bound::EvenBound;
use super::quarter::{OFF_MAP, PLINTH, Quarter};
use super::terrain::Counts;
use super::{Route, Step};
use crate::options::Clock;

struct Label {
    /// The counts of the route's rotation that ends on `twin`.
    counts: Counts,
    twin: u32,
    parent: u32,
    /// The next in the linked list of undominated labels on this twin.
    rival: u32,
    step: Step,
    /// The clockwise quarter turns from `twin` to the route's last cell.
    turns: u8,
    is_dominated: bool,
}

impl Label {
    const FIRST: Self = Self {
        counts: Counts::NONE,
        twin: PLINTH as u32,
        parent: NO_LABEL,
        rival: NO_LABEL,
        step: Step::Up,
        turns: 0,
        is_dominated: false,
    };
}

/// The label with the lowest rank is expanded first. The rank is a weighted sum of three terms,
/// whose weights were tuned on gardens of side 201. This is the weight of the label's lower bound.
const BOUND_WEIGHT: usize = 1536;
/// The weight of the fraction of the distance that remains, multiplied by the slack (the gap
/// between the limit and the lower bound at the plinth).
const WAY_OUT_WEIGHT: usize = 300;
/// The weight of the difference between the label's highest count and its mean count.
const IMBALANCE_WEIGHT: usize = 700;

const NO_LABEL: u32 = u32::MAX;
/// The memory that a label takes, with its place in the queue.
pub(super) const BYTES_PER_LABEL: usize = size_of::<Label>() + size_of::<u64>();

pub(super) enum Decision {
    Found(Route),
    Impossible,
    /// The search reached `max_labels` or ran out of time.
    Open,
}

pub(super) struct SearchParams<'a> {
    pub quarter: &'a Quarter,
    pub bound: &'a EvenBound,
    pub limit: usize,
    pub max_labels: usize,
    pub clock: &'a Clock<'a>,
}

#[derive(Default)]
pub(super) struct Search {
    labels: Vec<Label>,
    /// For each twin cell, the first label in its list of undominated labels.
    fronts: Vec<u32>,
    /// The high 32 bits of an entry are a label's rank. The low 32 bits are the label's index with
    /// its bits inverted, so that the newest label wins a tie.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Search {
    /// The number of labels that the last search made.
    pub fn labels_made(&self) -> usize {
        self.labels.len()
    }

    pub fn decide(&mut self, params: &SearchParams) -> Decision {
        let &SearchParams { quarter, bound, limit, .. } = params;
        self.labels.clear();
        self.queue.clear();
        self.fronts.clear();
        self.fronts.resize(quarter.masks.len(), NO_LABEL);
        self.add(Label::FIRST, 0);

        let whole_way = bound.summed_way_out(PLINTH);
        let slack = (4 * limit).saturating_sub(whole_way);
        let way_out_weight = 1 + WAY_OUT_WEIGHT * slack / whole_way.max(1);
        let mut popped = 0usize;
        while let Some(Reverse(key)) = self.queue.pop() {
            let index = !(key as u32);
            let Label { counts, twin, step, turns, is_dominated, .. } = self.labels[index as usize];
            if is_dominated {
                continue;
            }
            popped += 1;
            if self.labels.len() > params.max_labels
                || (popped.is_multiple_of(1024) && params.clock.is_over())
            {
                return Decision::Open;
            }
            // The processor cannot predict which steps fit the limit, so all are tested first.
            let (mut ahead, mut fitting) = ([(counts, 0, 0); 4], 0u32);
            let neighbours = &quarter.neighbours[twin as usize];
            let neighbour = |step: usize| neighbours[step.wrapping_sub(turns.into()) % 4];
            for (step, ahead) in ahead.iter_mut().enumerate() {
                let next = neighbour(step);
                if next.twin() == OFF_MAP {
                    return Decision::Found(self.route(index, Step::ALL[step]));
                }
                let counts = counts.turned_back(next.turns()).plus(quarter.masks[next.twin()]);
                let way_out = bound.summed_way_out(next.twin());
                let summed = counts.sum() + way_out;
                let fits = (summed <= 4 * limit) & counts.is_nowhere_above(Counts::all(limit));
                *ahead = (counts, way_out, summed);
                fitting |= u32::from(fits) << step;
            }
            // A step back is always dominated.
            fitting &= !(u32::from(index > 0) << (step as u32 ^ 2));
            while fitting != 0 {
                let step = fitting.trailing_zeros() as usize % 4;
                fitting &= fitting - 1;
                let ((counts, way_out, summed), next) = (ahead[step], neighbour(step));
                let imbalance = 4 * counts.highest() - counts.sum();
                let rank =
                    BOUND_WEIGHT * summed + way_out_weight * way_out + IMBALANCE_WEIGHT * imbalance;
                let label = Label {
                    counts,
                    twin: next.twin() as u32,
                    parent: index,
                    step: Step::ALL[step],
                    turns: (turns + next.turns() as u8) % 4,
                    ..Label::FIRST
                };
                self.add(label, rank);
            }
        }
        Decision::Impossible
    }

    /// Queues a label, unless an existing label dominates it. Unlinks the existing labels that the
    /// new one dominates.
    #[inline(always)]
    fn add(&mut self, label: Label, rank: usize) {
        let (twin, own) = (label.twin as usize, label.counts);
        let mut previous = NO_LABEL;
        let mut current = self.fronts[twin];
        while let Some(rival) = self.labels.get_mut(current as usize) {
            let theirs = rival.counts;
            if theirs.is_nowhere_above(own) {
                return;
            }
            let next = rival.rival;
            if own.is_nowhere_above(theirs) {
                rival.is_dominated = true;
                match self.labels.get_mut(previous as usize) {
                    Some(label) => label.rival = next,
                    None => self.fronts[twin] = next,
                }
            } else {
                previous = current;
            }
            current = next;
        }
        let index = self.labels.len() as u32;
        let rival = std::mem::replace(&mut self.fronts[twin], index);
        self.labels.push(Label { rival, ..label });
        self.queue.push(Reverse((rank as u64) << 32 | u64::from(!index)));
    }

    fn route(&self, last: u32, step_off: Step) -> Route {
        let mut label = &self.labels[last as usize];
        let by_facing =
            label.counts.turned_back(4 - u32::from(label.turns)).each().map(usize::from);
        let mut steps = Vec::with_capacity(32);
        steps.push(step_off);
        while let Some(parent) = self.labels.get(label.parent as usize) {
            steps.push(label.step);
            label = parent;
        }
        steps.reverse();
        Route { steps, by_facing }
    }
}
