//! Frames as PNG and animated GIF.

mod animation;
mod canvas;
mod still;

pub(crate) use animation::gif;
pub(crate) use still::png;
