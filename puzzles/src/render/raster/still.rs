//! One frame as PNG.

use std::io;

use super::canvas::Canvas;
use crate::puzzle::scene::Frame;
use crate::render::indexed_png::encode_png;
use crate::render::picture::{Picture, STILL_WIDTH};

pub fn png(frame: &Frame) -> io::Result<Vec<u8>> {
    let canvas = Canvas::of(Picture::of(frame, STILL_WIDTH));
    encode_png(&canvas.pixels, canvas.width())
}
