//! The list of puzzles, and the way from a name to its type.

use super::failure::{Exit, Failure};
use crate::puzzle::{Profile, Puzzle};
use crate::serve::Served;
use crate::text::printable;

/// Something to do with whichever puzzle the user named.
pub(super) trait Job {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure>;
}

macro_rules! puzzles {
    ($($puzzle:ty,)*) => {
        pub(super) const PROFILES: &[Profile] = &[$(<$puzzle>::PROFILE),*];

        pub(super) fn served_puzzles() -> Vec<Served> {
            vec![$(Served::of::<$puzzle>()),*]
        }

        pub(super) fn dispatch(name: &str, job: &impl Job) -> Result<Exit, Failure> {
            $(if name == <$puzzle>::PROFILE.name {
                return job.run::<$puzzle>();
            })*
            Err(Failure::new(format!("there is no puzzle called {}", printable(name))))
        }
    };
}

puzzles! {
    crate::black_white::tool::BlackWhite,
    crate::roses::tool::Roses,
    crate::centipedes::tool::Centipedes,
}
