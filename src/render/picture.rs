//! Lays a frame out as plain figures, which the SVG and the raster exporters then draw alike.

use super::palette::Ink;
use crate::scene::{Cell, Frame, Panel, Shape};

pub(super) type Point = (i32, i32);

const MARGIN: i32 = 16;
const LINE: i32 = 22;
const RULER: i32 = 22;
/// The least width, which any caption fits.
const WIDTH: i32 = 520;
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
        let ruler = if first.has_rulers { RULER } else { 0 };
        let title = if first.title.is_empty() { 0 } else { LINE };
        let cell = ((WIDTH - (across + 1) * MARGIN) / across / side)
            .max(if side <= 320 { 3 } else { 2 })
            .min(64);
        let (slot_width, slot_height) =
            (ruler + side * cell + MARGIN, title + side * cell + ruler + MARGIN);
        let top = MARGIN + LINE * frame.caption.len() as i32 + 4;
        let width = (MARGIN + across * slot_width).max(WIDTH);
        let height = top + frame.panels.len().div_ceil(2) as i32 * slot_height;
        let left = (width - across * slot_width + MARGIN) / 2;

        let mut picture = Self {
            width,
            height,
            figures: vec![(Figure::Block { corner: (0, 0), width, height }, Ink::BACKDROP)],
        };
        for (text, line) in frame.caption.iter().cloned().zip(0..) {
            picture.add(
                Figure::Caption { corner: (MARGIN, MARGIN - 4 + line * LINE), text },
                if line == 0 { Ink::PLAIN } else { Ink::DIM },
            );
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
        for line in (0..side).step_by(every as usize).filter(|_| panel.has_rulers) {
            let (along, bottom) = (line * size + size / 2, top + side * size);
            for centre in
                [(left + along, bottom + RULER / 2), (left - RULER * 2 / 3, bottom - along)]
            {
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
