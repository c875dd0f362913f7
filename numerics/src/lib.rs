//! The heavy arithmetic of the `gridwright` command. It is a crate of its own so that it is optimised
//! in a debug build too. It has no other users, and may change in any release.

pub mod model;
pub mod sequential;
pub mod statistics;
