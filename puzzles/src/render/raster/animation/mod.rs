//! A replay as a looping GIF, within a budget of frames, pixels and bytes.

use std::io;
use std::ops::ControlFlow;

use super::canvas::Canvas;
use crate::puzzle::scene::Replay;
use crate::render::palette::{COLOURS, Ink};
use crate::render::picture::Picture;

/// The maximum total width of the boards in a GIF, in pixels.
const ANIMATION_WIDTH: i32 = 1024;
/// The maximum number of frames after the first. A longer replay is sampled evenly.
const MAX_MOVES: usize = 240;
/// The pixel limit for all frames together. By default, ImageMagick refuses a GIF with 75 million.
const MAX_PIXELS: usize = 60_000_000;
/// Frames are skipped while the file is growing too fast to stay under this size.
const MAX_BYTES: usize = 16_000_000;
/// The target length of the animation without its pauses, in hundredths of a second.
const DURATION: usize = 900;
/// How long the first and the last frame are shown, in hundredths of a second.
const PAUSE: u16 = 180;

/// Encodes the replay from `first_step` to its end. `on_frame` gets the number of finished frames
/// and the total. If `on_frame` returns `Break`, encoding fails with `ErrorKind::Interrupted`.
pub fn gif(
    replay: &mut dyn Replay,
    first_step: usize,
    on_frame: &mut dyn FnMut(usize, usize) -> ControlFlow<()>,
) -> io::Result<Vec<u8>> {
    encode(replay, first_step, MAX_BYTES, on_frame)
}

fn encode(
    replay: &mut dyn Replay,
    first_step: usize,
    max_bytes: usize,
    on_frame: &mut dyn FnMut(usize, usize) -> ControlFlow<()>,
) -> io::Result<Vec<u8>> {
    let span = replay.last_step() - first_step;
    let mut draw = |step: usize| Canvas::of(Picture::of(&replay.frame(step), ANIMATION_WIDTH));
    let mut shown = draw(first_step);
    let moves = span.min(MAX_MOVES).min(MAX_PIXELS / shown.pixels.len());
    let width = shown.width() as u16;
    let height = (shown.pixels.len() / shown.width()) as u16;
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, COLOURS.as_flattened())
        .map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    let first = gif::Frame::from_indexed_pixels(width, height, shown.pixels.clone(), None);
    encoder.write_frame(&gif::Frame { delay: PAUSE, ..first }).map_err(io::Error::other)?;
    for index in 1..=moves {
        if on_frame(index, moves + 1).is_break() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if index < moves && encoder.get_ref().len() > max_bytes / moves * index {
            continue;
        }
        let next = draw(first_step + (span as u128 * index as u128 / moves as u128) as usize);
        let delay = if index == moves { PAUSE } else { (DURATION / moves).clamp(4, 40) as u16 };
        // Unchanged pixels become transparent, which compresses very well.
        let mut changes = shown.pixels;
        for (old, &new) in changes.iter_mut().zip(&next.pixels) {
            *old = if *old == new { Ink::UNCHANGED.0 } else { new };
        }
        let frame = gif::Frame::from_indexed_pixels(width, height, changes, Some(Ink::UNCHANGED.0));
        encoder.write_frame(&gif::Frame { delay, ..frame }).map_err(io::Error::other)?;
        shown = next;
    }
    encoder.into_inner().map_err(io::Error::other)
}

#[cfg(test)]
mod tests;
