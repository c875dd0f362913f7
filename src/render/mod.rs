//! Draws scenes: in the terminal, or as SVG, PNG or GIF. This module names no puzzle.

mod palette;
mod picture;
mod raster;
mod svg;
mod terminal;
mod text;

pub(crate) use raster::{gif, png};
pub(crate) use svg::svg;
pub(crate) use terminal::animate;
pub(crate) use text::{steps_in_text, write_frames};
