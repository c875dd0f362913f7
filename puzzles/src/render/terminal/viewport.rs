//! The part of a frame's boards that fits the terminal, with axis numbers, at any zoom.

use std::ops::Range;

use super::screen::{Glyph, Row, row_of};
use crate::puzzle::scene::{Cell, Paint, Panel, Shape};
use crate::render::palette::Ink;

/// The number of blank columns between two panels.
const GAP: usize = 2;

#[derive(Default)]
pub(super) struct Viewport {
    /// The number of zoom steps from the view of the whole board.
    zoom: u32,
    /// The offset in rows and columns from a panel's focus to the centre of the view.
    offset: (isize, isize),
    /// The shorter side of the last view, in cells. It sets the size of a panning step.
    reach: usize,
    /// Whether the last drawing was in blocks of colour, and not in letters.
    was_in_colour_blocks: bool,
}

/// How cells are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    /// Each cell is a letter and a space.
    Letters,
    /// The upper and the lower half of a character each show a square of this many cells a side.
    Blocks(usize),
}

impl Viewport {
    pub fn zoom_by(&mut self, steps: i32) {
        self.zoom = self.zoom.saturating_add_signed(steps);
    }

    pub fn fit(&mut self) {
        *self = Self::default();
    }

    pub fn pan(&mut self, down: isize, right: isize) {
        let stride = (self.reach / 3).max(1) as isize;
        self.offset = (self.offset.0 + down * stride, self.offset.1 + right * stride);
    }

    /// Draws at most `height` rows, unless that leaves no room for any cell.
    pub fn rows(
        &mut self,
        panels: &[Panel],
        width: usize,
        height: usize,
        has_colour: bool,
    ) -> Vec<Row> {
        let side = panels[0].side;
        let gutter = (side - 1).to_string().len() + 1;
        let heading = 1 + usize::from(!panels[0].title.is_empty());
        // Sizes here are in blocks. A character is one block wide and two high, and a cell drawn as
        // a letter is two blocks wide and two high.
        let blocks = |abreast: usize| {
            let rows = (height / panels.len().div_ceil(abreast)).saturating_sub(heading).max(1);
            (2 * rows, ((width + GAP) / abreast).saturating_sub(gutter + GAP).max(2))
        };
        let square = |&abreast: &usize| blocks(abreast).0.min(blocks(abreast).1);
        let arrangements = [1, 2, 4].into_iter().filter(|&abreast| abreast <= panels.len());
        let abreast = arrangements.max_by_key(square).unwrap_or(1);

        let fitted = if 2 * side <= square(&abreast) { 0 } else { side.div_ceil(square(&abreast)) };
        self.zoom = self.zoom.min(usize::BITS - fitted.leading_zeros());
        let scale = match fitted >> self.zoom {
            0 => Scale::Letters,
            cells => Scale::Blocks(cells),
        };
        self.was_in_colour_blocks = has_colour && scale != Scale::Letters;
        let in_cells = |blocks: usize| match scale {
            Scale::Letters => side.min(blocks / 2),
            Scale::Blocks(cells) => side.min(blocks * cells),
        };
        let (high, wide) = blocks(abreast);
        let size = (in_cells(high), in_cells(wide));
        self.reach = size.0.min(size.1);
        self.hold_offset(&panels[0], size);

        let mut rows = Vec::new();
        for band in panels.chunks(abreast) {
            let drawn: Vec<Vec<Row>> = band
                .iter()
                .map(|panel| panel_rows(panel, self.window(panel, size), scale, gutter, has_colour))
                .collect();
            let widest = drawn.iter().flatten().map(Vec::len).fold(0, usize::max);
            let slot = (widest.max(16) + GAP).min((width + GAP) / abreast);
            rows.extend((0..drawn[0].len()).map(|line| {
                let mut row = Row::new();
                for (index, panel) in drawn.iter().enumerate() {
                    row.resize(index * slot, Glyph { character: ' ', ink: None, ground: None });
                    row.extend(&panel[line]);
                }
                row
            }));
        }
        rows
    }

    /// A cell as the last drawing would show it, for the legend.
    pub fn sample(&self, cell: Cell) -> Glyph {
        if !self.was_in_colour_blocks {
            return letter(cell);
        }
        let ink = block_ink(&Panel { cells: vec![cell], ..Panel::empty(1) }, 0..1, 0..1);
        blocks(ink, ink, true)
    }

    /// Returns the ranges of visible rows and columns.
    fn window(&self, panel: &Panel, size: (usize, usize)) -> (Range<usize>, Range<usize>) {
        let span = |focus: usize, offset: isize, length: usize| {
            let middle = focus.saturating_add_signed(offset);
            let first = middle.saturating_sub(length / 2).min(panel.side - length);
            first..first + length
        };
        (span(panel.focus.0, self.offset.0, size.0), span(panel.focus.1, self.offset.1, size.1))
    }

    /// Clamps the offset to the board, so that panning back has an effect at once.
    fn hold_offset(&mut self, panel: &Panel, size: (usize, usize)) {
        let (rows, columns) = self.window(panel, size);
        let held = |offset: isize, span: Range<usize>, focus: usize| {
            let actual = (span.start + span.len() / 2) as isize - focus as isize;
            if offset == 0 || span.len() == panel.side { 0 } else { actual }
        };
        self.offset =
            (held(self.offset.0, rows, panel.focus.0), held(self.offset.1, columns, panel.focus.1));
    }
}

fn panel_rows(
    panel: &Panel,
    (rows, columns): (Range<usize>, Range<usize>),
    scale: Scale,
    gutter: usize,
    has_colour: bool,
) -> Vec<Row> {
    let mut lines = Vec::new();
    if !panel.title.is_empty() {
        lines.push(row_of(&panel.title, panel.is_marked.then_some(Ink::ALERT)));
    }
    lines.push(row_of(&ruler(&columns, scale, gutter), Some(Ink::DIM)));
    let rows_to_a_line = if let Scale::Blocks(cells) = scale { 2 * cells } else { 1 };
    for row in rows.clone().step_by(rows_to_a_line) {
        let mut line =
            row_of(&format!("{:>1$} ", panel.row_number(row), gutter - 1), Some(Ink::DIM));
        match scale {
            Scale::Letters => {
                let cells = &panel.cells[row * panel.side..][columns.clone()];
                line.extend(
                    cells
                        .iter()
                        .map(|&cell| letter(cell))
                        .flat_map(|glyph| [glyph, Glyph { character: ' ', ..glyph }]),
                );
            }
            Scale::Blocks(cells) => line.extend(columns.clone().step_by(cells).map(|column| {
                let across = column..columns.end.min(column + cells);
                let [upper, lower] = [row, row + cells]
                    .map(|top| block_ink(panel, top..rows.end.min(top + cells), across.clone()));
                blocks(upper, lower, has_colour)
            })),
        }
        lines.push(line);
    }
    lines
}

/// The ruler of column numbers. Each number starts above its column.
fn ruler(columns: &Range<usize>, scale: Scale, gutter: usize) -> String {
    let width =
        |cells: usize| if let Scale::Blocks(each) = scale { cells / each } else { 2 * cells };
    let round = [1, 2, 5, 10, 20, 50, 100, 200, 500];
    let every = round.into_iter().find(|&every| width(every) > gutter).unwrap_or(1000);
    let mut text = String::new();
    for column in columns.clone().filter(|column| column % every == 0) {
        let start = width(column - columns.start);
        if start + column.to_string().len() <= width(columns.len()).max(1) {
            text = format!("{text:start$}{column}");
        }
    }
    " ".repeat(gutter) + &text
}

fn letter(cell: Cell) -> Glyph {
    let ink = match (Ink::of(cell.paint), cell.shape) {
        (Ink::PLAIN, Shape::None) => Some(Ink::DIM),
        (ink, _) => Some(ink).filter(|&ink| ink != Ink::PLAIN || cell.is_lit),
    };
    Glyph { character: cell.glyph.into(), ink, ground: cell.is_lit.then_some(Ink::LIT) }
}

/// Picks one colour for a square of cells. Alerts and highlighted cells take priority.
fn block_ink(panel: &Panel, rows: Range<usize>, columns: Range<usize>) -> Option<Ink> {
    let cells = rows.clone().flat_map(|row| &panel.cells[row * panel.side..][columns.clone()]);
    let is_blank = |cell: &Cell| cell.shape == Shape::None && cell.paint == Paint::Plain;
    let filled = cells.clone().filter(|cell| !is_blank(cell)).count();
    let notable =
        cells.max_by_key(|cell| (cell.is_lit, cell.paint == Paint::Alert, !is_blank(cell)))?;
    let is_faint = 2 * filled < rows.len() * columns.len() && notable.shape != Shape::Labelled;
    Some(match (is_blank(notable), notable.is_lit || notable.paint == Paint::Alert) {
        (true, true) => Ink::LIT,
        (true, false) => Ink::GROUND,
        (false, false) if is_faint => Ink::DIM,
        (false, _) => Ink::of(notable.paint),
    })
}

fn blocks(upper: Option<Ink>, lower: Option<Ink>, has_colour: bool) -> Glyph {
    let is_filled = |ink: Option<Ink>| ink.is_some_and(|ink| ink != Ink::GROUND);
    let character = match (is_filled(upper), is_filled(lower)) {
        _ if has_colour => '▀',
        _ if [upper, lower].contains(&Some(Ink::ALERT)) => '*',
        (false, false) => ' ',
        (true, false) => '▀',
        (false, true) => '▄',
        (true, true) => '█',
    };
    Glyph { character, ink: upper, ground: lower }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(
        viewport: &mut Viewport,
        panels: &[Panel],
        width: usize,
        height: usize,
    ) -> Vec<String> {
        let text = |row: Row| row.iter().map(|glyph| glyph.character).collect::<String>();
        let rows = viewport.rows(panels, width, height, false);
        rows.into_iter().map(|row| text(row).trim_end().into()).collect()
    }

    fn with_alert(side: usize, row: usize, column: usize) -> Panel {
        let mut panel = Panel { focus: (row, column), ..Panel::empty(side) };
        panel.cells[row * side + column] = Cell::new(b'!', Shape::Labelled, Paint::Alert);
        panel
    }

    #[test]
    fn a_small_board_is_letters_with_its_axes() {
        let panels = [Panel { counts_rows_upward: true, ..with_alert(3, 0, 2) }];
        let rows = shown(&mut Viewport::default(), &panels, 80, 20);
        assert_eq!(rows, ["  0   2", "2 . . !", "1 . . .", "0 . . ."]);
    }

    #[test]
    fn a_large_board_fits_keeps_its_one_alert_and_zooms_in_on_it() {
        let panels = [with_alert(1000, 700, 123)];
        let mut viewport = Viewport::default();
        let whole = shown(&mut viewport, &panels, 80, 20);
        assert!(whole.len() <= 20);
        assert_eq!(whole.concat().matches('*').count(), 1);
        viewport.zoom_by(99);
        let close = shown(&mut viewport, &panels, 80, 20);
        assert!(close.iter().any(|row| row.starts_with("700 ") && row.contains('!')), "{close:#?}");
        (0..500).for_each(|_| viewport.pan(1, 0));
        assert!(shown(&mut viewport, &panels, 80, 20)[19].starts_with("999 "));
        viewport.pan(-1, 0);
        assert!(shown(&mut viewport, &panels, 80, 20)[19].starts_with("993 "));
    }

    #[test]
    fn no_terminal_is_too_small() {
        let panels = [0, 1, 2, 3].map(|_| Panel { title: "up".into(), ..with_alert(21, 3, 4) });
        for (width, height, zoom) in [(0, 0, 0), (1, 1, 9), (9, 3, 1), (200, 2, 9)] {
            let mut viewport = Viewport::default();
            viewport.zoom_by(zoom);
            assert!(!shown(&mut viewport, &panels, width, height).is_empty());
        }
    }
}
