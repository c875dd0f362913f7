//! What the puzzles' shrinkers share.

use std::ops::Range;

/// Builds a simpler case, if the result is legal. It is lazy, because a large case has very many.
pub(crate) type Edit<'a, Case> = Box<dyn Fn() -> Option<Case> + Sync + 'a>;

/// Smaller parts would take too long to try. They are tried later, when the case has shrunk.
const MAX_PARTS: usize = 4096;

/// Lists the parts of a list to try removing: its halves, then its quarters, and so on to single
/// items.
/// Later parts come first, since what follows a fault cannot have caused it.
pub(crate) fn parts(count: usize) -> impl Iterator<Item = Range<usize>> {
    let halve = |length: usize| (length > 1).then(|| length.div_ceil(2));
    std::iter::successors(halve(count).or(Some(1)), move |&length| halve(length))
        .take_while(move |&length| count / length <= MAX_PARTS)
        .flat_map(move |length| {
            (0..count).step_by(length).rev().map(move |start| start..count.min(start + length))
        })
}

/// Clears a part of the marked cells, which are counted in order.
pub(crate) fn clear(cells: &mut [bool], part: &Range<usize>) {
    let marked = cells.iter_mut().filter(|cell| **cell);
    marked.skip(part.start).take(part.len()).for_each(|cell| *cell = false);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_go_from_halves_to_single_items() {
        assert_eq!(parts(0).count(), 0);
        assert!(parts(1).eq(std::iter::once(0..1)));
        assert_eq!(parts(3).collect::<Vec<_>>(), [2..3, 0..2, 2..3, 1..2, 0..1]);
        assert!(parts(1_000_000).count() <= 2 * MAX_PARTS);
    }

    #[test]
    fn only_marked_cells_are_counted_for_clearing() {
        let mut cells = [true, false, true, false, true, true];
        clear(&mut cells, &(1..3));
        assert_eq!(cells, [true, false, false, false, false, true]);
    }
}
