//! The time and memory that are left to a search.

use std::fmt;

use crate::options::Clock;

/// What a search can run out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// The time limit or the deadline passed, or the stop flag was set.
    Time,
    /// The search's tables reached the memory cap.
    Memory,
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "time",
            Self::Memory => "memory",
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    pub clock: Clock<'a>,
    pub bytes: usize,
}

impl Budget<'_> {
    pub fn check_clock(&self) -> Result<(), Resource> {
        if self.clock.is_over() { Err(Resource::Time) } else { Ok(()) }
    }

    /// Returns the budget that remains while `bytes` are in use.
    pub fn less(self, bytes: usize) -> Result<Self, Resource> {
        Ok(Self { bytes: self.bytes.checked_sub(bytes).ok_or(Resource::Memory)?, ..self })
    }
}
