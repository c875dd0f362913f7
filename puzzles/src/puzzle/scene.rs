//! The frames of a replay, in a form that every renderer can draw.

use std::fmt;

/// A case and an answer, as a sequence of frames.
pub trait Replay {
    /// The number of the last step. Step 0 is the frame before anything has moved.
    fn last_step(&self) -> usize;

    /// Returns the frame of a step. This takes longer for a step that is far from the previous one.
    /// All frames of a replay have the same panels and verdict, and as many lines of caption and
    /// entries in the legend.
    fn frame(&mut self, step: usize) -> Frame;

    /// Returns the one picture that says most about the replay.
    fn still(&mut self) -> Frame {
        self.frame(self.last_step())
    }

    fn guide(&self) -> &'static Guide;

    /// Returns the data from which the puzzle's script draws the same replay in a page.
    fn page_data(&self) -> serde_json::Value;
}

/// The puzzle's aim and rules for a newcomer, in ASCII.
pub struct Guide {
    pub aim: &'static str,
    pub rules: &'static [&'static str],
}

/// The verdict on an answer. The terminal, pictures and pages all show the same words.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Verdict {
    pub tone: Tone,
    pub title: String,
    /// This text is safe to print, and may be of any length.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// The user's answer is accepted. Nothing else has this tone.
    Good,
    Bad,
    Unsure,
    /// The answer is Gridwright's own, so it is not judged.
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

pub struct Frame {
    /// A puzzle leaves this empty, and [`super::replay`] fills it in.
    pub verdict: Option<Verdict>,
    /// Lines of ASCII text above the boards.
    pub caption: Vec<String>,
    /// A notable event of this step. Text output to a pipe omits it, because that format must not
    /// change.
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

pub struct Panel {
    pub title: String,
    pub is_marked: bool,
    pub side: usize,
    /// Row by row from the top.
    pub cells: Vec<Cell>,
    /// Whether row 0 is at the bottom.
    pub counts_rows_upward: bool,
    /// The cell to keep visible if the board does not fit, as (row from the top, column).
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

    /// Converts a row counted from the top to the number that the puzzle gives it.
    pub fn row_number(&self, row: usize) -> usize {
        if self.counts_rows_upward { self.side - 1 - row } else { row }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The ASCII character that stands for the cell in text.
    pub glyph: u8,
    pub shape: Shape,
    pub paint: Paint,
    /// Whether the cell is highlighted: it is on a path, in the line that moved, or wrong.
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
pub enum Shape {
    None,
    Tile,
    Disc,
    Cross,
    /// A tile that shows its glyph.
    Labelled,
    /// A labelled tile that points in a direction, given in quarter turns clockwise from up.
    Pointed(u8),
}

/// How many hues there are.
pub(crate) const HUES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Plain,
    Alert,
    /// One of the `HUES` colours that tell things apart. The first six are the most distinct.
    Hue(u8),
}

/// Encodes cells as hexadecimal text for an HTML page. Each digit holds four cells, with the first
/// cell in its highest bit.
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
