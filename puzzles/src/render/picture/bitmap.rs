//! Draws a board as one square bitmap, when its cells are too small for shapes.

use crate::puzzle::scene::{Cell, Paint, Panel, Shape};
use crate::render::palette::Ink;

/// The minimum width of a path, in pixels, so that it stays visible.
const PATH: usize = 3;
/// The minimum width of a single highlighted cell, in pixels.
const SPOT: usize = 5;

pub(crate) struct Bitmap {
    pub width: usize,
    /// Indices into the palette, row by row from the top.
    pub pixels: Vec<u8>,
}

impl Bitmap {
    /// If there are fewer pixels than cells, the cells are sampled. Highlighted cells are always
    /// drawn.
    pub fn of(panel: &Panel, width: usize) -> Self {
        let side = panel.side;
        let lines: Vec<usize> = (0..width).map(|pixel| pixel * side / width).collect();
        let mut pixels = Vec::with_capacity(width * width);
        for &row in &lines {
            let cells = &panel.cells[row * side..][..side];
            pixels.extend(lines.iter().map(|&column| ink_of(cells[column]).0));
        }
        let mut bitmap = Self { width, pixels };
        bitmap.emphasise(panel);
        bitmap
    }

    /// Draws paths and alerts first. The other highlighted cells go on top, with a light border.
    fn emphasise(&mut self, panel: &Panel) {
        let side = panel.side;
        let cell_width = self.width.div_ceil(side);
        let mut lit: Vec<_> =
            panel.cells.iter().enumerate().filter(|(_, cell)| cell.is_lit).collect();
        // A whole line of tiles is easy to see, and widening it would hide its neighbours.
        let is_line = lit.len() >= side;
        lit.retain(|(_, cell)| match cell.shape {
            Shape::None => cell.paint != Paint::Plain,
            Shape::Tile => !is_line,
            _ => true,
        });
        let (paths, spots): (Vec<_>, Vec<_>) =
            lit.iter().partition(|(_, cell)| cell.shape == Shape::None);
        let alerts = panel.cells.iter().enumerate().filter(|(_, cell)| cell.paint == Paint::Alert);
        for (index, cell) in paths.into_iter().chain(alerts) {
            self.fill_around(index, side, cell_width.max(PATH), Ink::of(cell.paint));
        }
        for &(index, _) in &spots {
            self.fill_around(index, side, cell_width.max(SPOT) + 2, Ink::PLAIN);
        }
        for &(index, cell) in &spots {
            self.fill_around(index, side, cell_width.max(SPOT), Ink::of(cell.paint));
        }
    }

    /// Fills a square of `extent` pixels that is centred on a cell.
    fn fill_around(&mut self, index: usize, side: usize, extent: usize, ink: Ink) {
        let span = |line: usize| {
            let doubled_centre = (2 * line + 1) * self.width / side;
            doubled_centre.saturating_sub(extent) / 2
                ..((doubled_centre + extent) / 2).min(self.width)
        };
        let columns = span(index % side);
        for row in span(index / side) {
            self.pixels[row * self.width..][columns.clone()].fill(ink.0);
        }
    }
}

fn ink_of(cell: Cell) -> Ink {
    match cell.shape {
        Shape::None if cell.is_lit => Ink::LIT,
        Shape::None => Ink::GROUND,
        Shape::Disc => Ink::FAINT,
        _ => Ink::of(cell.paint),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_becomes_a_square_of_its_colour() {
        let mut panel = Panel::empty(2);
        panel.cells[1] = Cell::new(b'X', Shape::Tile, Paint::Plain);
        let [ground, tile] = [Ink::GROUND.0, Ink::PLAIN.0];
        let top = [ground, ground, tile, tile];
        assert_eq!(Bitmap::of(&panel, 4).pixels, [top, top, [ground; 4], [ground; 4]].concat());
    }

    #[test]
    fn an_alert_shows_wherever_it_is_at_any_scale() {
        const SIDE: usize = 21;
        for width in [7, 10, SIDE, 3 * SIDE] {
            for index in 0..SIDE * SIDE {
                let mut panel = Panel::empty(SIDE);
                panel.cells[index] = Cell::new(b'*', Shape::Cross, Paint::Alert).lit();
                let [row, column] = [index / SIDE, index % SIDE].map(|line| line * width / SIDE);
                assert_eq!(Bitmap::of(&panel, width).pixels[row * width + column], Ink::ALERT.0);
            }
        }
    }
}
