//! Everything that the arena keeps on disk: the format of a run, and how it is written and read.

pub(crate) mod format;
pub(crate) mod paths;
pub(crate) mod reader;
pub(crate) mod recorded;
pub(crate) mod resume;
pub(crate) mod writer;
