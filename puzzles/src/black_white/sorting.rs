//! One sort function for the whole solver. Each further item or key type would add 10 KB of sorting
//! code, and the contest's program must stay under 1 MB.

/// Sorts stably, by the first rank and then by the second.
pub(super) fn sort_by_ranks<T>(items: &mut [T], ranks: impl FnMut(&T) -> [usize; 2]) {
    items.sort_by_cached_key(ranks);
}
