//! Reading text as people bring it, once for every puzzle: what has one sensible reading is read,
//! and the rest is refused with its cause.
//!
//! Bytes pass through `decode` (encodings, line ends, look-alike characters) and `scanner`
//! (tokens that know their place). `title` and `grid` are the shapes that puzzles share.
//! `exact` is the opposite reader: it forgives nothing, for `validate`.

mod cases;
mod decode;
mod error;
#[cfg(feature = "judge")]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod exact;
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
#[cfg(feature = "cli")]
pub(crate) use decode::{decode, decoding_reader};
pub use error::InputError;
pub(crate) use error::{counted, printable};
pub(crate) use scanner::Scanner;
#[cfg(feature = "judge")]
pub(crate) use score::rounded_score;
pub(crate) use title::Title;
pub(crate) use title_line::{Likeness, SIZE_NAMES, Vocabulary};
pub(crate) use token::Token;
