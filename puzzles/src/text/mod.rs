//! The readers that all the puzzles share. They accept text that has one sensible meaning, and
//! refuse anything else with a message that gives the cause.
//!
//! Bytes pass through `decode` (encodings, line ends, look-alike characters) and `scanner` (tokens
//! with their line and column). `title` and `grid` read the parts that puzzles have in common.
//! `exact` is the strict reader for validation.

mod cases;
mod decode;
mod error;
#[cfg(feature = "judge")]
pub mod exact;
pub(crate) mod grid;
#[cfg(feature = "judge")]
mod json;
mod rows;
mod scanner;
#[cfg(feature = "judge")]
mod score;
mod title;
mod title_line;
mod token;

pub use cases::Cases;
pub use decode::{decode, decoding_reader};
pub use error::InputError;
pub use error::{counted, printable};
pub use scanner::Scanner;
#[cfg(feature = "judge")]
pub use score::rounded_score;
pub(crate) use title::Title;
pub(crate) use title_line::{Likeness, SIZE_NAMES, Vocabulary};
pub(crate) use token::Token;
