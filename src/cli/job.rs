//! Runs a command on whichever built-in puzzle the user named.

use super::failure::{Exit, Failure};
use crate::puzzle::Puzzle;
use crate::puzzle::list::{self, Visitor};
use crate::text::printable;

/// A command that works on any built-in puzzle.
pub(super) trait Job {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure>;
}

pub(super) fn dispatch(name: &str, job: &impl Job) -> Result<Exit, Failure> {
    struct Dispatch<'a, J>(&'a J);

    impl<J: Job> Visitor for Dispatch<'_, J> {
        type Output = Result<Exit, Failure>;

        fn visit<P: Puzzle>(&self) -> Self::Output {
            self.0.run::<P>()
        }
    }

    let unknown = || Failure::new(format!("there is no puzzle called {}", printable(name)));
    list::visit(name, &Dispatch(job)).ok_or_else(unknown)?
}
