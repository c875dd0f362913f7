//! Draws scenes in the terminal, or as SVG, PNG or GIF. Nothing here depends on a specific puzzle.

mod indexed_png;
pub(crate) mod palette;
mod picture;
#[cfg(feature = "cli")]
mod raster;
mod svg;
#[cfg(feature = "cli")]
mod terminal;
mod text;

#[cfg(feature = "cli")]
pub(crate) use raster::{gif, png};
pub(crate) use svg::svg;
#[cfg(feature = "cli")]
pub(crate) use terminal::animate;
pub(crate) use text::{steps_in_text, write_frames};
