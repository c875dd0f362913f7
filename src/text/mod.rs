//! Reading text as people bring it, once for every puzzle.
//!
//! Bytes pass through `decode` (encodings, line ends, look-alike characters) and `scanner`
//! (tokens that know their place). `title` and `grid` are the shapes that puzzles share.
//! `exact` is the opposite reader: it forgives nothing, for `validate`.

mod cases;
mod decode;
mod error;
#[cfg(feature = "cli")]
pub(crate) mod exact;
pub(crate) mod grid;
mod scanner;
#[cfg(feature = "cli")]
mod score;
mod title;

pub use cases::Cases;
pub use error::InputError;
pub(crate) use error::{counted, printable};
pub(crate) use scanner::{Scanner, Token};
#[cfg(feature = "cli")]
pub(crate) use score::rounded_score;
