//! The tiles of one line as a mask of `W` words, white as 1, cell 0 in the lowest bit.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const W: usize>(pub(super) [u64; W]);

/// Like `array::from_fn`, which is slow to compile and is not always inlined.
#[inline(always)]
pub(super) fn from_fn<const W: usize>(word_at: impl Fn(usize) -> u64) -> [u64; W] {
    let (mut words, mut index) = ([0; W], 0);
    while index < W {
        words[index] = word_at(index);
        index += 1;
    }
    words
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const W: usize> $operator for Bits<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const W: usize> Not for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|word| !self.0[word]))
    }
}

impl<const W: usize> Bits<W> {
    pub const NONE: Self = Self([0; W]);

    #[inline(always)]
    pub fn single(index: usize) -> Self {
        Self(from_fn(|word| u64::from(word == index / 64 % W) << (index % 64)))
    }

    #[inline(always)]
    pub fn words(self) -> [u64; W] {
        self.0
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> bool {
        self.0[index / 64 % W] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn toggle(&mut self, index: usize) {
        self.0[index / 64 % W] ^= 1 << (index % 64);
    }

    /// The mask if `keep`, or else nothing, without a branch.
    #[inline(always)]
    pub fn only_if(self, keep: bool) -> Self {
        Self(from_fn(|word| select_unpredictable(keep, self.0[word], 0)))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, BitOr::bitor) != 0
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Every bit one place higher.
    #[inline(always)]
    pub fn up(self) -> Self {
        Self(from_fn(|word| self.0[word] << 1 | if word > 0 { self.0[word - 1] >> 63 } else { 0 }))
    }

    /// Every bit one place lower.
    #[inline(always)]
    pub fn down(self) -> Self {
        Self(from_fn(|word| {
            self.0[word] >> 1 | if word + 1 < W { self.0[word + 1] << 63 } else { 0 }
        }))
    }

    /// Every bit one place higher, or lower if `is_down`, without a branch. The bit that leaves at
    /// one end of the mask enters at the other.
    #[inline(always)]
    pub fn rotated(self, is_down: bool) -> Self {
        let places = select_unpredictable(is_down, 63, 1);
        let carried = select_unpredictable(is_down, 1 << 63, 1);
        let words: [u64; W] = from_fn(|word| self.0[word].rotate_left(places));
        Self(from_fn(|word| {
            let beside =
                select_unpredictable(is_down, words[(word + 1) % W], words[(word + W - 1) % W]);
            words[word] ^ (words[word] ^ beside) & carried
        }))
    }

    /// The places on either side of each bit.
    #[inline(always)]
    pub fn beside(self) -> Self {
        self.up() | self.down()
    }

    /// Returns each run of ones in `within` that overlaps this mask.
    #[inline(always)]
    pub fn spread(self, within: Self) -> Self {
        let mut runs = self & within;
        // Towards higher bits, the carry of an addition fills each run from its first overlapping
        // bit.
        let mut carry = 0;
        for (word, mask) in runs.0.iter_mut().zip(within.0) {
            *word |= carry & mask;
            *word |= (mask.wrapping_add(*word) ^ mask) & mask;
            carry = *word >> 63;
        }
        // Towards lower bits there is no carry, so fill in six steps of doubling distance.
        let mut carry = 0;
        for (word, mut mask) in runs.0.iter_mut().zip(within.0).rev() {
            *word |= carry & mask;
            for reach in [1, 2, 4, 8, 16, 32] {
                *word |= mask & *word >> reach;
                mask &= mask >> reach;
            }
            carry = *word << 63;
        }
        runs
    }

    #[inline(always)]
    pub fn lowest(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// Calls `visit` with the place of each bit, lowest first.
    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(usize)) {
        if let [mut rest] = self.0[..] {
            while rest != 0 {
                visit(rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
            return;
        }
        if let [low, high] = self.0[..] {
            // A single loop over both words has only one exit branch to mispredict.
            let mut rest = u128::from(high) << 64 | u128::from(low);
            while rest != 0 {
                visit(rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
            return;
        }
        // Looping over only the non-zero words stops the compiler from copying `visit` for each
        // word.
        let mut words = (0..W).fold(0, |words, word| words | u32::from(self.0[word] != 0) << word);
        while words != 0 {
            let word = words.trailing_zeros() as usize % W;
            let mut rest = self.0[word];
            while rest != 0 {
                visit(64 * word + rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
            words &= words - 1;
        }
    }
}
