//! The list of built-in puzzles, and dispatch from a puzzle's name to its type.

use super::{Profile, Puzzle};

/// An operation that works on any built-in puzzle.
pub trait Visitor {
    type Output;

    fn visit<P: Puzzle>(&self) -> Self::Output;
}

macro_rules! puzzles {
    ($($puzzle:ty,)*) => {
        pub const PROFILES: &[Profile] = &[$(<$puzzle>::PROFILE),*];

        /// Applies the visitor to the puzzle with this name, if there is one.
        pub fn visit<V: Visitor>(name: &str, visitor: &V) -> Option<V::Output> {
            $(if name == <$puzzle>::PROFILE.name {
                return Some(visitor.visit::<$puzzle>());
            })*
            None
        }
    };
}

puzzles! {
    crate::black_white::tool::BlackWhite,
    crate::roses::tool::Roses,
    crate::centipedes::tool::Centipedes,
}
