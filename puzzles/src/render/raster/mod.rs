//! Frames as PNG and animated GIF.

mod animation;
mod canvas;
mod still;

pub use animation::gif;
pub use still::png;
