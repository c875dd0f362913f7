//! Splits values into ranges that each hold about the same number of values.

const BANDS: usize = 4;

/// The least and greatest value of each range. Equal values stay together.
pub(crate) fn bands<T: Copy + PartialOrd>(sorted: &[T]) -> Vec<(T, T)> {
    let mut bands: Vec<(T, T)> = Vec::new();
    for part in sorted.chunks(sorted.len().div_ceil(BANDS).max(1)) {
        let is_new = |value: &&T| bands.last().is_none_or(|band| **value > band.1);
        if let Some(&from) = part.iter().find(is_new) {
            bands.push((from, part[part.len() - 1]));
        }
    }
    bands
}

#[test]
fn bands_cover_every_value_once() {
    assert_eq!(bands(&[1, 2, 3, 4, 5, 6, 7, 8]), [(1, 2), (3, 4), (5, 6), (7, 8)]);
    assert_eq!(bands(&[1, 1, 1, 1, 1, 2, 3, 9]), [(1, 1), (2, 2), (3, 9)]);
    assert_eq!(bands::<u8>(&[]), []);
}
