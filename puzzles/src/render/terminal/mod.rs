//! Plays a replay in the terminal, with keyboard controls.

mod screen;
mod viewport;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use screen::{Row, Screen, row_of};
use viewport::Viewport;

use super::palette::Ink;
use super::text::wrapped;
use crate::puzzle::scene::{Frame, Guide, Replay};

const MAIN_KEYS: &str = "space play  ←/→ step  i/o zoom  wasd pan  ? rules and keys  q quit";
const ALL_KEYS: &str = "Space plays and pauses. ← and → step, g and G jump to the ends, + and - set \
    the speed. i and o zoom in and out, f fits the board, w a s d pan. q quits. Any other key goes back.";

struct Player {
    step: usize,
    last_step: usize,
    is_playing: bool,
    shows_guide: bool,
    steps_per_second: f64,
    viewport: Viewport,
}

/// Plays from the start, or opens paused at `first_step` if that is given. Returns when the user
/// quits or `stop` is set.
pub fn animate(
    replay: &mut dyn Replay,
    first_step: Option<usize>,
    stop: &AtomicBool,
) -> io::Result<()> {
    let screen = Screen::take()?;
    let last_step = replay.last_step();
    let mut player = Player {
        step: first_step.unwrap_or(0),
        last_step,
        is_playing: first_step.is_none() && last_step > 0,
        shows_guide: false,
        steps_per_second: (last_step as f64 / 20.0).max(4.0),
        viewport: Viewport::default(),
    };
    let mut is_stale = true;
    let mut stepped_at = Instant::now();
    while !stop.load(Ordering::Relaxed) {
        // Pending keys are handled before drawing. A large board is slow to draw, so the events of
        // a held key would otherwise pile up.
        if is_stale && !event::poll(Duration::ZERO)? {
            let frame = replay.frame(player.step);
            screen.draw(&match player.shows_guide {
                true => guide_rows(&frame, replay.guide(), screen.size().0),
                false => player.rows(&frame, &screen),
            })?;
            is_stale = false;
        }
        if event::poll(Duration::from_millis(25))? {
            is_stale = true;
            if let Event::Key(key) = event::read()?
                && key.kind != KeyEventKind::Release
            {
                let is_break = key.modifiers.contains(KeyModifiers::CONTROL)
                    && matches!(key.code, KeyCode::Char('c' | 'd'));
                let is_escape = key.code == KeyCode::Esc && !player.shows_guide;
                if is_break || is_escape || key.code == KeyCode::Char('q') {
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
            player.is_playing = player.step < last_step;
            is_stale = true;
        }
    }
    Ok(())
}

impl Player {
    fn pause_at(&mut self, step: usize) {
        self.step = step.min(self.last_step);
        self.is_playing = false;
    }

    fn press(&mut self, key: KeyCode) {
        let was_guide = std::mem::take(&mut self.shows_guide);
        match key {
            KeyCode::Char('?' | 'h') if !was_guide => {
                self.shows_guide = true;
                self.is_playing = false;
            }
            KeyCode::Home | KeyCode::Char('g') => self.pause_at(0),
            KeyCode::End | KeyCode::Char('G') => self.pause_at(self.last_step),
            KeyCode::Left => self.pause_at(self.step.saturating_sub(1)),
            KeyCode::Right => self.pause_at(self.step + 1),
            KeyCode::Char(' ') if self.step == self.last_step => {
                self.step = 0;
                self.is_playing = true;
            }
            KeyCode::Char(' ') => self.is_playing = !self.is_playing,
            KeyCode::Char('+' | '=') => {
                self.steps_per_second = (self.steps_per_second * 2.0).min(1e7)
            }
            KeyCode::Char('-') => self.steps_per_second = (self.steps_per_second / 2.0).max(0.5),
            KeyCode::Char('i') => self.viewport.zoom_by(1),
            KeyCode::Char('o') => self.viewport.zoom_by(-1),
            KeyCode::Char('f') => self.viewport.fit(),
            KeyCode::Char('a') => self.viewport.pan(0, -1),
            KeyCode::Char('d') => self.viewport.pan(0, 1),
            KeyCode::Up | KeyCode::Char('w') => self.viewport.pan(-1, 0),
            KeyCode::Down | KeyCode::Char('s') => self.viewport.pan(1, 0),
            _ => {}
        }
    }

    fn rows(&mut self, frame: &Frame, screen: &Screen) -> Vec<Row> {
        let (width, height) = screen.size();
        let mut rows = verdict_rows(frame, width, 2);
        rows.extend(frame.full_caption().iter().map(|line| row_of(line, None)));
        let room = height.saturating_sub(rows.len() + 2);
        rows.extend(self.viewport.rows(&frame.panels, width, room, screen.has_colour));
        rows.push(legend_row(frame, &self.viewport));
        let state = if self.is_playing { "playing" } else { "paused " };
        rows.push(row_of(&format!("{state}  {MAIN_KEYS}"), Some(Ink::DIM)));
        rows
    }
}

fn verdict_rows(frame: &Frame, width: usize, most: usize) -> Vec<Row> {
    let Some(verdict) = &frame.verdict else { return Vec::new() };
    let lines = wrapped(&verdict.to_string(), width, most);
    lines.iter().map(|line| row_of(line, Some(Ink::of_tone(verdict.tone)))).collect()
}

fn legend_row(frame: &Frame, viewport: &Viewport) -> Row {
    let mut row = Row::new();
    for &(cell, meaning) in &frame.legend {
        row.push(viewport.sample(cell));
        row.extend(row_of(&format!(" {meaning}   "), Some(Ink::DIM)));
    }
    row
}

/// The help screen: the rules, the keys, and the full verdict.
fn guide_rows(frame: &Frame, guide: &Guide, width: usize) -> Vec<Row> {
    let paragraph = |text: &str, ink| -> Vec<Row> {
        wrapped(text, width.min(100), usize::MAX).iter().map(|line| row_of(line, ink)).collect()
    };
    let rules = guide.rules.iter().flat_map(|rule| paragraph(&format!("- {rule}"), None));
    let parts = [
        paragraph(guide.aim, None),
        rules.collect(),
        vec![legend_row(frame, &Viewport::default())],
        paragraph(ALL_KEYS, Some(Ink::DIM)),
        verdict_rows(frame, width, 8),
    ];
    parts.join(&Row::new())
}
