//! Everything that the arena keeps on disk: the format of a run, and how it is written and read.

pub(crate) mod diff;
pub(crate) mod format;
pub(crate) mod frozen;
mod migration;
pub(crate) mod paths;
pub(crate) mod reader;
mod record;
pub(crate) mod recorded;
mod replay;
pub(crate) mod shards;
pub(crate) mod sources;
pub(crate) mod upkeep;
pub(crate) mod writer;
