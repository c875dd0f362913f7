//! What a puzzle shows of itself, in terms that every renderer understands.

/// A case and an answer, as a sequence of frames.
pub(crate) trait Replay {
    /// Frames run from step 0, before anything has moved, to this one.
    fn last_step(&self) -> usize;

    /// The frame of a step. Asking in rising order is cheapest.
    fn frame(&mut self, step: usize) -> Frame;

    /// What the puzzle's script needs to draw the same in the page.
    fn page_data(&self) -> serde_json::Value;
}

pub(crate) struct Frame {
    /// Lines of ASCII text above the boards.
    pub caption: Vec<String>,
    /// Boards of one size, shown side by side.
    pub panels: Vec<Panel>,
}

pub(crate) struct Panel {
    pub title: String,
    pub is_marked: bool,
    pub side: usize,
    /// Row by row from the top.
    pub cells: Vec<Cell>,
    /// Whether rows, from the bottom, and columns are numbered.
    pub has_rulers: bool,
}

impl Panel {
    pub fn empty(side: usize) -> Self {
        Self {
            title: String::new(),
            is_marked: false,
            side,
            cells: vec![Cell::EMPTY; side * side],
            has_rulers: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    /// The ASCII character that stands for the cell in text.
    pub glyph: u8,
    pub shape: Shape,
    pub paint: Paint,
    /// Whether it lies on a path or line that is being pointed out.
    pub is_lit: bool,
}

impl Cell {
    pub const EMPTY: Self = Self::new(b'.', Shape::None, Paint::Plain);

    pub const fn new(glyph: u8, shape: Shape, paint: Paint) -> Self {
        Self { glyph, shape, paint, is_lit: false }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paint {
    Plain,
    Alert,
    /// One of several colours that tell things apart; they repeat.
    Hue(usize),
}
