//! Frames as PNG and animated GIF, drawn on a canvas of palette indices.

use std::convert::Infallible;
use std::io;
use std::ops::ControlFlow;

use embedded_graphics::mono_font::{MonoTextStyle, ascii};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Rectangle, Triangle};
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};

use super::palette::{COLOURS, Ink};
use super::picture::{Figure, Picture};
use crate::scene::{Frame, Replay};

/// A longer replay is sampled evenly.
const MOST_FRAMES: usize = 240;
/// Times in hundredths of a second: of the whole motion, and of the pause at either end.
const DURATION: usize = 900;
const PAUSE: u16 = 180;

impl PixelColor for Ink {
    type Raw = ();
}

struct Canvas {
    size: Size,
    pixels: Vec<u8>,
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Ink;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Ink>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, ink) in pixels {
            self.fill_solid(&Rectangle::new(point, Size::new_equal(1)), ink)?;
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, ink: Ink) -> Result<(), Infallible> {
        let area = area.intersection(&self.bounding_box());
        for y in area.rows().filter(|_| !area.is_zero_sized()) {
            let start = y as usize * self.size.width as usize + area.top_left.x as usize;
            self.pixels[start..][..area.size.width as usize].fill(ink.0);
        }
        Ok(())
    }
}

impl Canvas {
    fn of(frame: &Frame) -> Self {
        let Picture { width, height, figures } = Picture::of(frame);
        let mut canvas = Self {
            size: Size::new(width as u32, height as u32),
            pixels: vec![0; (width * height) as usize],
        };
        for (figure, ink) in figures {
            let Ok(()) = canvas.draw(figure, ink);
        }
        canvas
    }

    fn draw(&mut self, figure: Figure, ink: Ink) -> Result<(), Infallible> {
        let fill = PrimitiveStyle::with_fill(ink);
        match figure {
            Figure::Block { corner, width, height } => self.fill_solid(
                &Rectangle::new(corner.into(), Size::new(width as u32, height as u32)),
                ink,
            ),
            Figure::Disc { corner, diameter } => {
                Circle::new(corner.into(), diameter as u32).into_styled(fill).draw(self)
            }
            Figure::Triangle([a, b, c]) => {
                Triangle::new(a.into(), b.into(), c.into()).into_styled(fill).draw(self)
            }
            Figure::Stroke { from, to, width } => Line::new(from.into(), to.into())
                .into_styled(PrimitiveStyle::with_stroke(ink, width as u32))
                .draw(self),
            Figure::Caption { corner, text } => Text::with_baseline(
                &text,
                corner.into(),
                MonoTextStyle::new(&ascii::FONT_9X18_BOLD, ink),
                Baseline::Top,
            )
            .draw(self)
            .map(drop),
            Figure::Label { centre, text } => {
                let centred = TextStyleBuilder::new()
                    .alignment(Alignment::Center)
                    .baseline(Baseline::Middle)
                    .build();
                Text::with_text_style(
                    &text,
                    centre.into(),
                    MonoTextStyle::new(&ascii::FONT_7X13_BOLD, ink),
                    centred,
                )
                .draw(self)
                .map(drop)
            }
        }
    }
}

pub(crate) fn png(frame: &Frame) -> io::Result<Vec<u8>> {
    let (canvas, mut bytes) = (Canvas::of(frame), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, canvas.size.width, canvas.size.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(COLOURS.as_flattened());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// The replay from `first_step` to its end, looping. `on_frame` is told how many frames are done,
/// and of how many, and may interrupt.
pub(crate) fn gif(
    replay: &mut dyn Replay,
    first_step: usize,
    on_frame: &mut dyn FnMut(usize, usize) -> ControlFlow<()>,
) -> io::Result<Vec<u8>> {
    let span = replay.last_step() - first_step;
    let moves = span.min(MOST_FRAMES);
    let mut shown = Canvas::of(&replay.frame(first_step));
    let (width, height) = (shown.size.width as u16, shown.size.height as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, COLOURS.as_flattened())
        .map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    for index in 0..=moves {
        if on_frame(index, moves + 1).is_break() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let mut pixels = shown.pixels.clone();
        if index > 0 {
            shown = Canvas::of(&replay.frame(first_step + span * index / moves));
            // Unchanged pixels become transparent, and then pack into next to nothing.
            pixels
                .iter_mut()
                .zip(&shown.pixels)
                .for_each(|(old, &new)| *old = if *old == new { Ink::UNCHANGED.0 } else { new });
        }
        let mut frame = gif::Frame::from_indexed_pixels(
            width,
            height,
            pixels,
            (index > 0).then_some(Ink::UNCHANGED.0),
        );
        frame.delay = if index == 0 || index == moves {
            PAUSE
        } else {
            (DURATION / moves).clamp(4, 40) as u16
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
    }
    encoder.into_inner().map_err(io::Error::other)
}
