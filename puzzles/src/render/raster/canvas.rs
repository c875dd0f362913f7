//! Draws a picture's figures as pixels.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, ascii};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Rectangle, Triangle};
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};

use crate::render::palette::Ink;
use crate::render::picture::{Figure, Picture};

impl PixelColor for Ink {
    type Raw = ();
}

pub(super) struct Canvas {
    size: Size,
    /// Indices into the palette, row by row from the top.
    pub pixels: Vec<u8>,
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

/// Scales by drawing each pixel as a square, because the fonts come in only one size.
struct Magnified<'a> {
    canvas: &'a mut Canvas,
    origin: Point,
    scale: i32,
}

impl OriginDimensions for Magnified<'_> {
    fn size(&self) -> Size {
        self.canvas.size
    }
}

impl DrawTarget for Magnified<'_> {
    type Color = Ink;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Ink>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let size = Size::new_equal(self.scale as u32);
        for Pixel(point, ink) in pixels {
            self.canvas.fill_solid(&Rectangle::new(self.origin + point * self.scale, size), ink)?;
        }
        Ok(())
    }
}

impl Canvas {
    pub fn of(Picture { width, height, scale, figures }: Picture) -> Self {
        let mut canvas = Self {
            size: Size::new(width as u32, height as u32),
            pixels: vec![0; (width * height) as usize],
        };
        for (figure, ink) in figures {
            let Ok(()) = canvas.draw(figure, ink, scale);
        }
        canvas
    }

    pub fn width(&self) -> usize {
        self.size.width as usize
    }

    fn draw(&mut self, figure: Figure, ink: Ink, scale: i32) -> Result<(), Infallible> {
        let fill = PrimitiveStyle::with_fill(ink);
        match figure {
            Figure::Block { corner, width, height } => self.fill_solid(
                &Rectangle::new(corner.into(), Size::new(width as u32, height as u32)),
                ink,
            ),
            Figure::Bitmap { corner: (left, top), bitmap } => {
                let rows = self.pixels.chunks_mut(self.size.width as usize).skip(top as usize);
                for (row, pixels) in rows.zip(bitmap.pixels.chunks(bitmap.width)) {
                    row[left as usize..][..bitmap.width].copy_from_slice(pixels);
                }
                Ok(())
            }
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
                Point::zero(),
                MonoTextStyle::new(&ascii::FONT_9X18_BOLD, ink),
                Baseline::Top,
            )
            .draw(&mut Magnified { canvas: self, origin: corner.into(), scale })
            .map(drop),
            Figure::Label { centre, text } => {
                let centred = TextStyleBuilder::new()
                    .alignment(Alignment::Center)
                    .baseline(Baseline::Middle)
                    .build();
                Text::with_text_style(
                    &text,
                    Point::zero(),
                    MonoTextStyle::new(&ascii::FONT_7X13_BOLD, ink),
                    centred,
                )
                .draw(&mut Magnified { canvas: self, origin: centre.into(), scale })
                .map(drop)
            }
        }
    }
}
