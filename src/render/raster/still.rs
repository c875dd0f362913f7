//! One frame as PNG.

use std::io;

use super::canvas::Canvas;
use crate::puzzle::scene::Frame;
use crate::render::palette::COLOURS;
use crate::render::picture::{Picture, STILL_WIDTH};

pub(crate) fn png(frame: &Frame) -> io::Result<Vec<u8>> {
    let canvas = Canvas::of(Picture::of(frame, STILL_WIDTH));
    encode_png(&canvas.pixels, canvas.width())
}

/// `pixels` are indices into the palette.
pub(crate) fn encode_png(pixels: &[u8], width: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(COLOURS.as_flattened());
    // Differences of indices mean nothing, and pack worse than the indices do.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}
