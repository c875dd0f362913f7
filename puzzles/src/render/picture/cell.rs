//! Turns one cell into the shapes that draw it.

use super::figure::{Figure, Point};
use crate::puzzle::scene::{Cell, Paint, Shape};
use crate::render::palette::Ink;

/// The minimum cell size, in pixels, at which a label can be read.
const MIN_LABELLED_CELL: i32 = 12;

pub(super) fn draw(
    cell: Cell,
    corner @ (x, y): Point,
    size: i32,
    mut add: impl FnMut(Figure, Ink),
) {
    let ink = Ink::of(cell.paint);
    let inner = size - 1;
    let centre = (x + size / 2, y + size / 2);
    if cell.is_lit {
        add(Figure::square(corner, size, 0), Ink::LIT);
    }
    match cell.shape {
        Shape::None if cell.paint != Paint::Plain => {
            add(Figure::square(corner, size, size / 3), ink)
        }
        Shape::None if size >= MIN_LABELLED_CELL => {
            add(Figure::square((centre.0 - 1, centre.1 - 1), 2, 0), Ink::LIT)
        }
        Shape::None => {}
        Shape::Disc => add(
            Figure::Disc { corner: (x + size / 6, y + size / 6), diameter: size - size / 6 * 2 },
            ink,
        ),
        Shape::Cross if size >= 8 => {
            let near = size / 5;
            let far = inner - near;
            let width = near.max(2);
            add(Figure::Stroke { from: (x + near, y + near), to: (x + far, y + far), width }, ink);
            add(Figure::Stroke { from: (x + near, y + far), to: (x + far, y + near), width }, ink);
        }
        Shape::Pointed(quarters) => {
            // The pentagon is defined pointing up, in thirds of the cell, and is then rotated.
            let turn = |point: Point| (0..quarters).fold(point, |(dx, dy), _| (inner - 1 - dy, dx));
            let [tip, a, b, c, d] = [
                (inner / 2, 0),
                (0, inner / 3),
                (inner - 1, inner / 3),
                (inner - 1, inner - 1),
                (0, inner - 1),
            ]
            .map(turn)
            .map(|(dx, dy)| (x + dx, y + dy));
            add(Figure::Triangle([tip, a, b]), ink);
            let corner = (a.0.min(c.0), b.1.min(d.1));
            add(
                Figure::Block {
                    corner,
                    width: (a.0 - c.0).abs() + 1,
                    height: (b.1 - d.1).abs() + 1,
                },
                ink,
            );
        }
        _ => add(Figure::square(corner, inner, 0), ink),
    }
    if matches!(cell.shape, Shape::Labelled | Shape::Pointed(_)) && size >= MIN_LABELLED_CELL {
        add(
            Figure::Label {
                centre: (x + inner / 2, y + inner / 2),
                text: char::from(cell.glyph).into(),
            },
            Ink::BACKDROP,
        );
    }
}
