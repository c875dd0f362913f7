//! What a puzzle shows of itself, in terms that every renderer understands.

use std::fmt;

/// A case and an answer, as a sequence of frames.
pub(crate) trait Replay {
    /// Frames run from step 0, before anything has moved, to this one.
    fn last_step(&self) -> usize;

    /// The frame of a step, in time that follows its cells and the distance from the step before.
    /// All frames of a replay have the same panels, legend, verdict and number of caption lines.
    fn frame(&mut self, step: usize) -> Frame;

    fn guide(&self) -> &'static Guide;

    /// What the puzzle's script needs to draw the same in the page.
    fn page_data(&self) -> serde_json::Value;
}

/// The puzzle for a newcomer, in ASCII.
pub(crate) struct Guide {
    pub aim: &'static str,
    pub rules: &'static [&'static str],
}

/// What is said of an answer, in the same words in the terminal, pictures and pages.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Verdict {
    pub tone: Tone,
    pub title: String,
    /// Printable, and of any length.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    /// Only for an answer of the user's that is accepted.
    Good,
    Bad,
    Unsure,
    /// No judgement: the answer is ours.
    Plain,
}

impl Verdict {
    pub fn new(tone: Tone, title: impl Into<String>, detail: impl AsRef<str>) -> Self {
        Self { tone, title: title.into(), detail: crate::text::printable(detail.as_ref()) }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.title, self.detail)
    }
}

pub(crate) struct Frame {
    /// A puzzle leaves it out; `showing` adds it.
    pub verdict: Option<Verdict>,
    /// Lines of ASCII text above the boards.
    pub caption: Vec<String>,
    /// What has just happened, if that is worth a word. Piped text, whose format is fixed, omits it.
    pub event: Option<String>,
    /// Boards of one size, shown side by side.
    pub panels: Vec<Panel>,
    /// Each kind of cell, with its meaning.
    pub legend: Vec<(Cell, &'static str)>,
    pub aim: &'static str,
}

impl Frame {
    /// The caption, with the event at the end of its last line.
    pub fn full_caption(&self) -> Vec<String> {
        let mut lines = self.caption.clone();
        if let Some((line, event)) = lines.last_mut().zip(self.event.as_ref()) {
            *line += &format!("; {event}");
        }
        lines
    }
}

pub(crate) struct Panel {
    pub title: String,
    pub is_marked: bool,
    pub side: usize,
    /// Row by row from the top.
    pub cells: Vec<Cell>,
    /// Whether row 0 is at the bottom.
    pub counts_rows_upward: bool,
    /// The row from the top and the column to show when there is no room for all.
    pub focus: (usize, usize),
}

impl Panel {
    pub fn empty(side: usize) -> Self {
        Self {
            title: String::new(),
            is_marked: false,
            side,
            cells: vec![Cell::EMPTY; side * side],
            counts_rows_upward: false,
            focus: (side / 2, side / 2),
        }
    }

    /// The number of the row that lies so far from the top.
    pub fn row_number(&self, row: usize) -> usize {
        if self.counts_rows_upward { self.side - 1 - row } else { row }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    /// The ASCII character that stands for the cell in text.
    pub glyph: u8,
    pub shape: Shape,
    pub paint: Paint,
    /// Whether it is being pointed out: on a path, in the line that moved, or wrong.
    pub is_lit: bool,
}

impl Cell {
    pub const EMPTY: Self = Self::new(b'.', Shape::None, Paint::Plain);

    pub const fn new(glyph: u8, shape: Shape, paint: Paint) -> Self {
        Self { glyph, shape, paint, is_lit: false }
    }

    pub const fn lit(self) -> Self {
        Self { is_lit: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    None,
    Tile,
    Disc,
    Cross,
    /// A tile that shows its glyph.
    Labelled,
    /// A labelled tile, pointed towards so many quarter turns clockwise from up.
    Pointed(u8),
}

/// How many hues there are.
pub(crate) const HUES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paint {
    Plain,
    Alert,
    /// One of the [`HUES`] colours that tell things apart. The first six are the most distinct.
    Hue(u8),
}

/// Cells for a page: four to a hexadecimal digit, the first in its highest bit.
pub(crate) fn packed(cells: &[bool]) -> String {
    let digit = |four: &[bool]| {
        let bits = four.iter().zip([8, 4, 2, 1]).map(|(&is_set, bit)| usize::from(is_set) * bit);
        char::from(b"0123456789abcdef"[bits.sum::<usize>()])
    };
    cells.chunks(4).map(digit).collect()
}

#[test]
fn cells_are_packed_from_the_highest_bit() {
    assert_eq!(packed(&[true, false, true, true, false, true]), "b4");
}
