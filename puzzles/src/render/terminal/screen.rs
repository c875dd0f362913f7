//! The terminal as a grid of coloured characters.

use std::io::{self, BufWriter, Write};

use crossterm::style::{Color, Print, ResetColor, SetBackgroundColor, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use crate::render::palette::Ink;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Glyph {
    pub character: char,
    /// `None` is the terminal's own colour.
    pub ink: Option<Ink>,
    pub ground: Option<Ink>,
}

pub(super) type Row = Vec<Glyph>;

pub(super) fn row_of(text: &str, ink: Option<Ink>) -> Row {
    text.chars().map(|character| Glyph { character, ink, ground: None }).collect()
}

/// The terminal in raw mode on its alternate screen. Dropping this restores it, even in a panic.
pub(super) struct Screen {
    pub has_colour: bool,
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen =
            Self { has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) };
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }

    /// Returns the terminal's size as (columns, rows).
    pub fn size(&self) -> (usize, usize) {
        let known = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
        known.map_or((80, 24), |(width, height)| (width.into(), height.into()))
    }

    pub fn draw(&self, rows: &[Row]) -> io::Result<()> {
        let (width, height) = self.size();
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        for line in 0..height {
            let row = rows.get(line).map_or(&[][..], |row| &row[..row.len().min(width)]);
            queue!(out, cursor::MoveTo(0, line as u16), Clear(ClearType::UntilNewLine))?;
            for run in row.chunk_by(|a, b| (a.ink, a.ground) == (b.ink, b.ground)) {
                let text = Print(run.iter().map(|glyph| glyph.character).collect::<String>());
                if self.has_colour {
                    let ink = SetForegroundColor(colour(run[0].ink));
                    queue!(out, ink, SetBackgroundColor(colour(run[0].ground)), text, ResetColor)?;
                } else {
                    queue!(out, text)?;
                }
            }
        }
        out.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        _ = execute!(io::stdout(), ResetColor, cursor::Show, terminal::LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}

/// The nearest of the 216 colours that nearly every terminal has.
fn colour(ink: Option<Ink>) -> Color {
    ink.map_or(Color::Reset, |ink| {
        let [red, green, blue] = ink.rgb().map(|level| level.saturating_sub(35) / 40);
        Color::AnsiValue(16 + 36 * red + 6 * green + blue)
    })
}
