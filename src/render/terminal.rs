//! The replay as an animation that takes keys.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::style::{Color, Print, ResetColor, SetBackgroundColor, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::palette::Ink;
use super::text::{Row, board_rows, row_of};
use crate::scene::{Frame, Replay};

const KEYS: &str = "space play/pause  ←/→ step  g/G ends  +/- speed  wasd scroll  q quit";

/// The terminal in raw mode on its alternate screen. Dropping this, in a panic too, restores it.
struct Screen;

impl Screen {
    fn take() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        _ = execute!(io::stdout(), ResetColor, cursor::Show, terminal::LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}

struct Player {
    step: usize,
    last_step: usize,
    is_playing: bool,
    steps_per_second: f64,
    /// The columns and rows of the board that are scrolled out of sight.
    scroll: (usize, usize),
}

/// Plays from the start, or waits at `first_step`, until a key or `stop` ends it.
pub(crate) fn animate(
    replay: &mut dyn Replay,
    first_step: Option<usize>,
    stop: &AtomicBool,
) -> io::Result<()> {
    let _screen = Screen::take()?;
    let last_step = replay.last_step();
    let steps_per_second = (last_step as f64 / 20.0).max(4.0);
    let mut player = Player {
        step: first_step.unwrap_or(0),
        last_step,
        is_playing: first_step.is_none(),
        steps_per_second,
        scroll: (0, 0),
    };
    let (mut is_stale, mut stepped_at) = (true, Instant::now());
    while !stop.load(Ordering::Relaxed) {
        if std::mem::take(&mut is_stale) {
            player.draw(&replay.frame(player.step))?;
        }
        if event::poll(Duration::from_millis(25))? {
            is_stale = true;
            if let Event::Key(key) = event::read()?
                && key.kind != KeyEventKind::Release
            {
                let is_break = key.modifiers.contains(KeyModifiers::CONTROL)
                    && matches!(key.code, KeyCode::Char('c' | 'd'));
                if is_break || matches!(key.code, KeyCode::Esc | KeyCode::Char('q')) {
                    break;
                }
                player.press(key.code);
            }
        }
        let due = (stepped_at.elapsed().as_secs_f64() * player.steps_per_second) as usize;
        if due > 0 || !player.is_playing {
            stepped_at = Instant::now();
        }
        if due > 0 && player.is_playing {
            player.step = last_step.min(player.step + due);
            (player.is_playing, is_stale) = (player.step < last_step, true);
        }
    }
    Ok(())
}

impl Player {
    fn press(&mut self, key: KeyCode) {
        let mut pause_at =
            |step: usize| (self.step, self.is_playing) = (step.min(self.last_step), false);
        match key {
            KeyCode::Home | KeyCode::Char('g') => pause_at(0),
            KeyCode::End | KeyCode::Char('G') => pause_at(usize::MAX),
            KeyCode::Left => (self.step, self.is_playing) = (self.step.saturating_sub(1), false),
            KeyCode::Right => {
                (self.step, self.is_playing) = (self.last_step.min(self.step + 1), false)
            }
            KeyCode::Char(' ') if self.step == self.last_step => {
                (self.step, self.is_playing) = (0, true)
            }
            KeyCode::Char(' ') => self.is_playing = !self.is_playing,
            KeyCode::Char('+' | '=') => {
                self.steps_per_second = (self.steps_per_second * 2.0).min(1e7)
            }
            KeyCode::Char('-') => self.steps_per_second = (self.steps_per_second / 2.0).max(0.5),
            KeyCode::Char('a') => self.scroll.0 = self.scroll.0.saturating_sub(8),
            KeyCode::Char('d') => self.scroll.0 += 8,
            KeyCode::Up | KeyCode::Char('w') => self.scroll.1 = self.scroll.1.saturating_sub(4),
            KeyCode::Down | KeyCode::Char('s') => self.scroll.1 += 4,
            _ => {}
        }
    }

    fn draw(&mut self, frame: &Frame) -> io::Result<()> {
        let size = terminal::size()
            .ok()
            .filter(|&(width, height)| width > 0 && height > 0)
            .unwrap_or((80, 24));
        let (width, height) = (usize::from(size.0), usize::from(size.1));
        let board = board_rows(frame, width);
        let room = height.saturating_sub(frame.caption.len() + 1);
        let widest = board.iter().map(Vec::len).fold(0, usize::max);
        self.scroll = (
            self.scroll.0.min(widest.saturating_sub(width)),
            self.scroll.1.min(board.len().saturating_sub(room)),
        );

        let mut rows: Vec<Row> = frame.caption.iter().map(|line| row_of(line, None)).collect();
        rows.extend(
            board
                .into_iter()
                .skip(self.scroll.1)
                .take(room)
                .map(|row| row.into_iter().skip(self.scroll.0).collect()),
        );
        rows.push(row_of(
            &format!("{} {KEYS}", if self.is_playing { "playing" } else { "paused " }),
            Some(Ink::DIM),
        ));

        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        for (row, line) in rows.iter().zip(0..size.1) {
            queue!(out, cursor::MoveTo(0, line), Clear(ClearType::UntilNewLine))?;
            for run in
                row[..row.len().min(width)].chunk_by(|a, b| (a.ink, a.is_lit) == (b.ink, b.is_lit))
            {
                let text = Print(run.iter().map(|glyph| glyph.character).collect::<String>());
                if has_colour {
                    let ground = run[0].is_lit.then_some(Ink::LIT);
                    queue!(
                        out,
                        SetForegroundColor(colour(run[0].ink)),
                        SetBackgroundColor(colour(ground)),
                        text,
                        ResetColor
                    )?;
                } else {
                    queue!(out, text)?;
                }
            }
        }
        queue!(out, Clear(ClearType::FromCursorDown))?;
        out.flush()
    }
}

/// The nearest of the 216 colours that nearly every terminal has.
fn colour(ink: Option<Ink>) -> Color {
    ink.map_or(Color::Reset, |ink| {
        let [red, green, blue] = ink.rgb().map(|level| level.saturating_sub(35) / 40);
        Color::AnsiValue(16 + 36 * red + 6 * green + blue)
    })
}
