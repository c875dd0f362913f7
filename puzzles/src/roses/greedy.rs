//! Finds a good route with one shortest-path search, so that there is always a route to show.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::quarter::PLINTH;
use super::terrain::{Counts, OUTSIDE, Terrain};
use super::{Route, Step};

/// Dijkstra's algorithm, where the distance is a norm of the rose counts in the four facings. The
/// four rotations of a cell keep only the first route that reaches any of them, so the result may
/// not be optimal.
///
/// `offset` is added to every count. With a larger offset, a low sum matters more and equal counts
/// matter less.
pub(super) fn route(terrain: &Terrain, offset: usize) -> Route {
    // For each twin cell, the step by which it was first reached.
    let mut arrivals: Vec<Option<Step>> = vec![None; terrain.masks.len()];
    arrivals[PLINTH] = Some(Step::Up);
    let mut queue = BinaryHeap::from([Reverse((0, terrain.plinth() as u32, Counts::all(offset)))]);
    while let Some(Reverse((_, cell, counts))) = queue.pop() {
        for (step, next) in Step::ALL.into_iter().zip(terrain.neighbours(cell as usize)) {
            let arrival = &mut arrivals[terrain.twins[next] as usize];
            if arrival.is_some() {
                continue;
            }
            *arrival = Some(step);
            if terrain.masks[next] == OUTSIDE {
                return terrain.trace_back(next, |cell| arrivals[terrain.twins[cell] as usize]);
            }
            let counts = counts.plus(terrain.masks[next]);
            queue.push(Reverse((norm(counts).to_bits(), next as u32, counts)));
        }
    }
    unreachable!("every garden has an outside")
}

/// The sum of the eighth powers. The largest count dominates it, but the other counts still matter.
/// The sum is never negative, so its bit patterns sort in the same order as its values.
fn norm(counts: Counts) -> f32 {
    let square = |number: f32| number * number;
    counts.each().into_iter().map(|count| square(square(square(f32::from(count))))).sum()
}
