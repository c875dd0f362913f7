//! Helpers for shrinking, which simplifies a case on which a solver fails.

use std::ops::Range;

/// Builds a simpler case, or returns `None` if that case would be invalid. An edit is lazy because
/// a large case has very many edits.
pub type Edit<'a, Case> = Box<dyn Fn() -> Option<Case> + Sync + 'a>;

/// A list is split into at most about this many parts, because more would take too long to try.
/// Smaller parts are tried later, when the case has shrunk.
const MAX_PARTS: usize = 4096;

/// Returns the ranges to try removing from a list of `count` items: its halves, then its quarters,
/// and so on down to single items. Among ranges of one size, later ones come first, because items
/// after a failure cannot have caused it.
pub fn parts(count: usize) -> impl Iterator<Item = Range<usize>> {
    let halve = |length: usize| (length > 1).then(|| length.div_ceil(2));
    std::iter::successors(halve(count).or(Some(1)), move |&length| halve(length))
        .take_while(move |&length| count / length <= MAX_PARTS)
        .flat_map(move |length| {
            (0..count).step_by(length).rev().map(move |start| start..count.min(start + length))
        })
}

/// Sets some of the `true` cells to `false`. The indices in `part` count only the `true` cells.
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
