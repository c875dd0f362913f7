//! The built-in puzzles of Gridwright. Use them through the crate `gridwright`, which exports the
//! stable part. The hidden modules serve its command and its Python package, and may change in any
//! release.

pub mod black_white;
pub mod centipedes;
mod options;
pub mod roses;
#[cfg(feature = "serde")]
mod serial;

#[cfg(feature = "judge")]
#[doc(hidden)]
pub mod bindings;
#[cfg(all(any(fuzzing, test), feature = "judge"))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "judge")]
#[doc(hidden)]
pub mod puzzle;
#[doc(hidden)]
pub mod random;
#[cfg(feature = "judge")]
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod text;

pub use options::Options;
pub use text::{Cases, InputError};
