//! Lays a frame out as simple shapes, so that the SVG and raster exporters draw the same picture.

mod bitmap;
mod cell;
mod figure;

use bitmap::Bitmap;
pub(super) use figure::Figure;
use figure::Point;

use super::palette::Ink;
use super::text::wrapped;
use crate::puzzle::scene::{Cell, Frame, Panel};

const MARGIN: i32 = 16;
const LINE: i32 = 22;
const RULER: i32 = 22;
/// The minimum width of a picture, in pixels.
const WIDTH: i32 = 520;
/// The width of a character in a caption, in pixels.
const CAPTION_PITCH: i32 = 9;
/// The width of a character in a label, in pixels.
const LABEL_PITCH: i32 = 7;
/// A cell narrower than this many pixels is drawn as a plain colour, without a shape.
const MIN_SHAPED_CELL: i32 = 6;
/// The maximum total width of the boards in a still picture, in pixels. It leaves at least one
/// pixel for each cell.
pub(super) const STILL_WIDTH: i32 = 2048;

/// An image viewer shrinks a large picture to fit the screen. To keep text readable, its scale
/// factor is the boards' total width divided by this many pixels.
const SCREENFUL: i32 = 700;

pub(super) struct Picture {
    pub width: i32,
    pub height: i32,
    /// The scale factor of the text and the margins.
    pub scale: i32,
    pub figures: Vec<(Figure, Ink)>,
}

/// Returns a board's width in pixels. It is a multiple of `side`, unless there is less than one
/// pixel for each cell.
fn board_width(side: i32, across: i32, max_width: i32) -> i32 {
    let usual = (WIDTH - (across + 1) * MARGIN) / across;
    let room = max_width / across;
    match (usual / side).clamp(3, 64).min(room / side) {
        0 => room,
        cell => side * cell,
    }
}

impl Picture {
    /// All frames of one replay come out the same size.
    pub fn of(frame: &Frame, max_width: i32) -> Self {
        let first = &frame.panels[0];
        let across = frame.panels.len().min(2) as i32;
        let board = board_width(first.side as i32, across, max_width);
        let scale = (across * board / SCREENFUL).max(1);
        let [margin, line_height, ruler] = [MARGIN, LINE, RULER].map(|length| scale * length);
        let title = if first.title.is_empty() { 0 } else { line_height };
        let slot_width = ruler + board + margin;
        let slot_height = title + board + ruler + margin;
        let width = (margin + across * slot_width).max(WIDTH);
        let room = |pitch: i32| ((width - 2 * margin) / (scale * pitch)) as usize;
        let mut lines = Vec::new();
        if let Some(verdict) = &frame.verdict {
            let ink = Ink::of_tone(verdict.tone);
            let text = wrapped(&verdict.to_string(), room(CAPTION_PITCH), 3);
            lines.extend(text.into_iter().map(|line| (line, ink)));
        }
        let caption = frame
            .full_caption()
            .into_iter()
            .flat_map(|line| wrapped(&line, room(CAPTION_PITCH), 1));
        lines.extend(caption.zip([Ink::PLAIN, Ink::DIM]));
        let aim = wrapped(frame.aim, room(LABEL_PITCH), 2);
        let top = margin + line_height * lines.len() as i32 + 4;
        let bottom = top + frame.panels.len().div_ceil(2) as i32 * slot_height - margin / 2;
        let height = bottom + line_height + margin * (aim.len() as i32 + 1);
        let left = (width - across * slot_width + margin) / 2;

        let mut picture = Self {
            width,
            height,
            scale,
            figures: vec![(Figure::Block { corner: (0, 0), width, height }, Ink::BACKDROP)],
        };
        for ((text, ink), line) in lines.into_iter().zip(0..) {
            picture.add(
                Figure::Caption { corner: (margin, margin - 4 + line * line_height), text },
                ink,
            );
        }
        picture.add_legend(&frame.legend, bottom);
        for (text, line) in aim.into_iter().zip(0..) {
            let centre = (width / 2, bottom + line_height + margin / 2 + line * margin);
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
            picture.add_panel(panel, (corner.0, corner.1 + title), board);
        }
        picture
    }

    fn add(&mut self, figure: Figure, ink: Ink) {
        self.figures.push((figure, ink));
    }

    /// One centred line of cells, each followed by its meaning.
    fn add_legend(&mut self, legend: &[(Cell, &str)], top: i32) {
        let [swatch, gap, pitch, margin] = [16, 6, LABEL_PITCH, MARGIN].map(|it| self.scale * it);
        let text_width = |meaning: &str| pitch * meaning.len() as i32;
        let entry_width = |meaning: &str| swatch + gap + text_width(meaning) + margin;
        let total: i32 = legend.iter().map(|(_, meaning)| entry_width(meaning)).sum();
        let mut left = (self.width - total + margin) / 2;
        for &(cell, meaning) in legend {
            self.add(Figure::square((left, top), swatch, 0), Ink::GROUND);
            self.add_cell(cell, (left, top), swatch);
            let centre = (left + swatch + gap + text_width(meaning) / 2, top + swatch / 2);
            self.add(Figure::Label { centre, text: meaning.into() }, Ink::PLAIN);
            left += entry_width(meaning);
        }
    }

    fn add_panel(&mut self, panel: &Panel, corner @ (left, top): Point, width: i32) {
        let side = panel.side as i32;
        let size = width / side;
        if panel.is_marked {
            self.add(Figure::square(corner, width, -2 * self.scale), Ink::ALERT);
        }
        if size < MIN_SHAPED_CELL {
            let bitmap = Bitmap::of(panel, width as usize);
            self.add(Figure::Bitmap { corner, bitmap }, Ink::GROUND);
        } else {
            self.add(Figure::square(corner, width, 0), Ink::GROUND);
            for (&cell, index) in panel.cells.iter().zip(0..) {
                self.add_cell(cell, (left + index % side * size, top + index / side * size), size);
            }
        }
        self.add_rulers(panel, corner, width);
    }

    fn add_rulers(&mut self, panel: &Panel, (left, top): Point, width: i32) {
        let side = panel.side as i32;
        let is_roomy = |every: &i32| every * width / side >= 28 * self.scale;
        let every = [1, 5, 10, 20, 50].into_iter().find(is_roomy).unwrap_or(100);
        let bottom = top + width;
        for line in (0..side).step_by(every as usize) {
            let along = (2 * line + 1) * width / (2 * side);
            let y = if panel.counts_rows_upward { bottom - along } else { top + along };
            let text = line.to_string();
            let x = left - self.scale * (5 + LABEL_PITCH * text.len() as i32 / 2);
            for centre in [(left + along, bottom + self.scale * RULER / 2), (x, y)] {
                self.add(Figure::Label { centre, text: text.clone() }, Ink::DIM);
            }
        }
    }

    fn add_cell(&mut self, cell: Cell, corner: Point, size: i32) {
        cell::draw(cell, corner, size, |figure, ink| self.add(figure, ink));
    }
}
