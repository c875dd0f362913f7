//! Draws scenes in the terminal, or as SVG, PNG or GIF. Nothing here depends on a specific puzzle.

mod indexed_png;
pub mod palette;
mod picture;
#[cfg(feature = "animation")]
mod raster;
mod svg;
#[cfg(feature = "animation")]
mod terminal;
mod text;

#[cfg(feature = "animation")]
pub use raster::{gif, png};
pub use svg::svg;
#[cfg(feature = "animation")]
pub use terminal::animate;
pub use text::{steps_in_text, write_frames};
