//! Lays a frame out as plain figures, which the SVG and the raster exporters then draw alike.

use super::palette::Ink;
use super::text::wrapped;
use crate::scene::{Cell, Frame, Panel, Shape};

pub(super) type Point = (i32, i32);

const MARGIN: i32 = 16;
const LINE: i32 = 22;
const RULER: i32 = 22;
/// The least width, which any caption fits.
const WIDTH: i32 = 520;
/// The widths of a character in a caption and in a label.
const CAPTION_PITCH: i32 = 9;
const LABEL_PITCH: i32 = 7;
/// The least cell size at which a label can be read.
const LEGIBLE: i32 = 12;

pub(super) enum Figure {
    Block {
        corner: Point,
        width: i32,
        height: i32,
    },
    Disc {
        corner: Point,
        diameter: i32,
    },
    Triangle([Point; 3]),
    Stroke {
        from: Point,
        to: Point,
        width: i32,
    },
    /// One line of a caption, from its top left.
    Caption {
        corner: Point,
        text: String,
    },
    Label {
        centre: Point,
        text: String,
    },
}

pub(super) struct Picture {
    pub width: i32,
    pub height: i32,
    pub figures: Vec<(Figure, Ink)>,
}

impl Picture {
    /// All frames of one replay come out the same size.
    pub fn of(frame: &Frame) -> Self {
        let first = &frame.panels[0];
        let (side, across) = (first.side as i32, frame.panels.len().min(2) as i32);
        let ruler = RULER;
        let title = if first.title.is_empty() { 0 } else { LINE };
        let cell = ((WIDTH - (across + 1) * MARGIN) / across / side)
            .max(if side <= 320 { 3 } else { 2 })
            .min(64);
        let (slot_width, slot_height) =
            (ruler + side * cell + MARGIN, title + side * cell + ruler + MARGIN);
        let width = (MARGIN + across * slot_width).max(WIDTH);
        let room = |pitch: i32| ((width - 2 * MARGIN) / pitch) as usize;
        let mut lines = Vec::new();
        if let Some(verdict) = &frame.verdict {
            let ink = Ink::of_tone(verdict.tone);
            let text = wrapped(&verdict.to_string(), room(CAPTION_PITCH), 3);
            lines.extend(text.into_iter().map(|line| (line, ink)));
        }
        lines.extend(frame.caption.iter().cloned().zip([Ink::PLAIN, Ink::DIM]));
        let aim = wrapped(frame.aim, room(LABEL_PITCH), 2);
        let top = MARGIN + LINE * lines.len() as i32 + 4;
        let bottom = top + frame.panels.len().div_ceil(2) as i32 * slot_height - MARGIN / 2;
        let height = bottom + LINE + MARGIN * (aim.len() as i32 + 1);
        let left = (width - across * slot_width + MARGIN) / 2;

        let mut picture = Self {
            width,
            height,
            figures: vec![(Figure::Block { corner: (0, 0), width, height }, Ink::BACKDROP)],
        };
        for ((text, ink), line) in lines.into_iter().zip(0..) {
            picture.add(Figure::Caption { corner: (MARGIN, MARGIN - 4 + line * LINE), text }, ink);
        }
        picture.add_legend(&frame.legend, bottom);
        for (text, line) in aim.into_iter().zip(0..) {
            let centre = (width / 2, bottom + LINE + MARGIN / 2 + line * MARGIN);
            picture.add(Figure::Label { centre, text }, Ink::DIM);
        }
        for (panel, index) in frame.panels.iter().zip(0..) {
            let corner = (left + index % 2 * slot_width + ruler, top + index / 2 * slot_height);
            if title > 0 {
                picture.add(
                    Figure::Caption { corner, text: panel.title.clone() },
                    if panel.is_marked { Ink::ALERT } else { Ink::DIM },
                );
            }
            picture.add_panel(panel, (corner.0, corner.1 + title), cell);
        }
        picture
    }

    fn add(&mut self, figure: Figure, ink: Ink) {
        self.figures.push((figure, ink));
    }

    fn add_square(&mut self, (x, y): Point, size: i32, inset: i32, ink: Ink) {
        self.add(
            Figure::Block {
                corner: (x + inset, y + inset),
                width: size - 2 * inset,
                height: size - 2 * inset,
            },
            ink,
        );
    }

    /// One centred line of cells, each followed by its meaning.
    fn add_legend(&mut self, legend: &[(Cell, &str)], top: i32) {
        const SWATCH: i32 = 16;
        let text_width = |meaning: &str| LABEL_PITCH * meaning.len() as i32;
        let entry_width = |meaning: &str| SWATCH + 6 + text_width(meaning) + MARGIN;
        let total: i32 = legend.iter().map(|(_, meaning)| entry_width(meaning)).sum();
        let mut left = (self.width - total + MARGIN) / 2;
        for &(cell, meaning) in legend {
            self.add_square((left, top), SWATCH, 0, Ink::GROUND);
            self.add_cell(cell, (left, top), SWATCH);
            let centre = (left + SWATCH + 6 + text_width(meaning) / 2, top + SWATCH / 2);
            self.add(Figure::Label { centre, text: meaning.into() }, Ink::PLAIN);
            left += entry_width(meaning);
        }
    }

    fn add_panel(&mut self, panel: &Panel, (left, top): Point, size: i32) {
        let side = panel.side as i32;
        if panel.is_marked {
            self.add_square((left, top), side * size, -2, Ink::ALERT);
        }
        self.add_square((left, top), side * size, 0, Ink::GROUND);
        for (&cell, index) in panel.cells.iter().zip(0..) {
            self.add_cell(cell, (left + index % side * size, top + index / side * size), size);
        }
        let every = [1, 5, 10, 20, 50].into_iter().find(|every| every * size >= 28).unwrap_or(100);
        for line in (0..side).step_by(every as usize) {
            let (along, bottom) = (line * size + size / 2, top + side * size);
            let y = if panel.counts_rows_upward { bottom - along } else { top + along };
            for centre in [(left + along, bottom + RULER / 2), (left - RULER * 2 / 3, y)] {
                self.add(Figure::Label { centre, text: line.to_string() }, Ink::DIM);
            }
        }
    }

    fn add_cell(&mut self, cell: Cell, corner @ (x, y): Point, size: i32) {
        let (ink, seam) = (Ink::of(cell.paint), i32::from(size >= 6));
        let (inner, centre) = (size - seam, (x + size / 2, y + size / 2));
        if cell.is_lit {
            self.add_square(corner, size, 0, Ink::LIT);
        }
        match cell.shape {
            Shape::None if size >= LEGIBLE => {
                self.add_square((centre.0 - 1, centre.1 - 1), 2, 0, Ink::LIT)
            }
            Shape::None => {}
            Shape::Disc if size >= 6 => self.add(
                Figure::Disc {
                    corner: (x + size / 6, y + size / 6),
                    diameter: size - size / 6 * 2,
                },
                ink,
            ),
            Shape::Cross if size >= 8 => {
                let (near, far, width) = (size / 5, size - 1 - size / 5, (size / 5).max(2));
                self.add(
                    Figure::Stroke { from: (x + near, y + near), to: (x + far, y + far), width },
                    ink,
                );
                self.add(
                    Figure::Stroke { from: (x + near, y + far), to: (x + far, y + near), width },
                    ink,
                );
            }
            Shape::Pointed(quarters) if size >= 6 => {
                // A pentagon in thirds of the cell, as it points up, and then turned.
                let turn =
                    |point: Point| (0..quarters).fold(point, |(dx, dy), _| (inner - 1 - dy, dx));
                let [tip, a, b, c, d] = [
                    (inner / 2, 0),
                    (0, inner / 3),
                    (inner - 1, inner / 3),
                    (inner - 1, inner - 1),
                    (0, inner - 1),
                ]
                .map(turn)
                .map(|(dx, dy)| (x + dx, y + dy));
                self.add(Figure::Triangle([tip, a, b]), ink);
                let corner = (a.0.min(c.0), b.1.min(d.1));
                self.add(
                    Figure::Block {
                        corner,
                        width: (a.0 - c.0).abs() + 1,
                        height: (b.1 - d.1).abs() + 1,
                    },
                    ink,
                );
            }
            _ => self.add_square(corner, inner, 0, ink),
        }
        if matches!(cell.shape, Shape::Labelled | Shape::Pointed(_)) && size >= LEGIBLE {
            self.add(
                Figure::Label {
                    centre: (x + inner / 2, y + inner / 2),
                    text: char::from(cell.glyph).into(),
                },
                Ink::BACKDROP,
            );
        }
    }
}
