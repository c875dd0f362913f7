//! A frame as rows of characters, for the terminal and for pipes.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::palette::Ink;
use crate::scene::{Frame, Panel, Replay, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Glyph {
    pub character: char,
    /// `None` is the terminal's own colour.
    pub ink: Option<Ink>,
    pub is_lit: bool,
}

pub(super) type Row = Vec<Glyph>;

pub(super) fn row_of(text: &str, ink: Option<Ink>) -> Row {
    text.chars().map(|character| Glyph { character, ink, is_lit: false }).collect()
}

/// The panels side by side, in as many bands as `width` columns make necessary.
pub(super) fn board_rows(frame: &Frame, width: usize) -> Vec<Row> {
    const GAP: usize = 3;
    const LONGEST_TITLE: usize = 16;
    let side = frame.panels[0].side;
    let is_spaced = 2 * side + GAP <= width;
    let panels: Vec<Vec<Row>> =
        frame.panels.iter().map(|panel| panel_rows(panel, is_spaced)).collect();
    let slot = panels[0].iter().map(Vec::len).fold(LONGEST_TITLE, usize::max) + GAP;
    let abreast = 1 << (width.saturating_add(GAP) / slot).clamp(1, 4).ilog2();
    let mut rows = Vec::new();
    for band in panels.chunks(abreast) {
        for line in 0..band[0].len() {
            let mut row = Row::new();
            for (index, panel) in band.iter().enumerate() {
                row.extend(row_of(&" ".repeat((index * slot).saturating_sub(row.len())), None));
                row.extend(&panel[line]);
            }
            rows.push(row);
        }
    }
    rows
}

fn panel_rows(panel: &Panel, is_spaced: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    if !panel.title.is_empty() {
        rows.push(row_of(&panel.title, panel.is_marked.then_some(Ink::ALERT)));
    }
    let digits = if panel.has_rulers { (panel.side - 1).to_string().len().max(2) } else { 0 };
    let space = if is_spaced { " " } else { "" };
    for place in (0..digits as u32).rev().map(|power| 10usize.pow(power)) {
        let ruler: Vec<String> =
            (0..panel.side).map(|column| (column / place % 10).to_string()).collect();
        rows.push(row_of(&format!("{:digits$} {}", "", ruler.join(space)), Some(Ink::DIM)));
    }
    for (cells, number) in panel.cells.chunks(panel.side).zip((0..panel.side).rev()) {
        let mut row = if panel.has_rulers {
            row_of(&format!("{number:0digits$} "), Some(Ink::DIM))
        } else {
            Row::new()
        };
        for (column, cell) in cells.iter().enumerate() {
            if is_spaced && column > 0 {
                row.push(Glyph {
                    character: ' ',
                    ink: None,
                    is_lit: cell.is_lit && cells[column - 1].is_lit,
                });
            }
            let ink = match (Ink::of(cell.paint), cell.shape) {
                (Ink::PLAIN, Shape::None) => Some(Ink::DIM),
                (ink, _) => Some(ink).filter(|&ink| ink != Ink::PLAIN || cell.is_lit),
            };
            row.push(Glyph { character: cell.glyph.into(), ink, is_lit: cell.is_lit });
        }
        rows.push(row);
    }
    rows
}

/// Plain frames, each followed by an empty line.
pub(crate) fn write_frames(
    replay: &mut dyn Replay,
    steps: RangeInclusive<usize>,
    out: &mut impl Write,
) -> io::Result<()> {
    for step in steps {
        let frame = replay.frame(step);
        writeln!(out, "{}", frame.caption.join("\n"))?;
        for row in board_rows(&frame, usize::MAX) {
            writeln!(out, "{}", row.iter().map(|glyph| glyph.character).collect::<String>())?;
        }
        writeln!(out)?;
    }
    out.flush()
}
