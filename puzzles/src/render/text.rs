//! Frames as plain text, for pipes.

use std::io::{self, Write};

use crate::puzzle::scene::{Frame, Panel, Replay, Tone};

/// A replay that would take more bytes than this is sampled.
const MAX_BYTES: usize = 19_000_000;

/// Picks the steps to write. If not all fit, it picks the first, the last, and evenly spaced ones.
pub fn steps_in_text(replay: &mut dyn Replay) -> Vec<usize> {
    const CAPTION_BYTES: usize = 100;
    let last_step = replay.last_step();
    let bytes = CAPTION_BYTES + board_text(&replay.frame(0)).len();
    let gaps = (MAX_BYTES / bytes).saturating_sub(1).max(1).min(last_step);
    let step = |gap: usize| (gap as u64 * last_step as u64 / gaps.max(1) as u64) as usize;
    (0..=gaps).map(step).collect()
}

/// Writes each frame and an empty line. A `Bad` or `Unsure` verdict is written before the frames.
pub fn write_frames(
    replay: &mut dyn Replay,
    steps: &[usize],
    out: &mut impl Write,
) -> io::Result<()> {
    for (index, &step) in steps.iter().enumerate() {
        let frame = replay.frame(step);
        if let Some(verdict) = frame.verdict.as_ref().filter(|_| index == 0)
            && matches!(verdict.tone, Tone::Bad | Tone::Unsure)
        {
            writeln!(out, "{verdict}")?;
        }
        writeln!(out, "{}\n{}", frame.caption.join("\n"), board_text(&frame))?;
    }
    out.flush()
}

/// The panels side by side.
fn board_text(frame: &Frame) -> String {
    const GAP: usize = 3;
    const MAX_TITLE_BYTES: usize = 16;
    let panels: Vec<Vec<String>> = frame.panels.iter().map(panel_lines).collect();
    let slot = panels[0].iter().map(String::len).fold(MAX_TITLE_BYTES, usize::max) + GAP;
    let mut text = String::new();
    for line in 0..panels[0].len() {
        let mut padding = 0;
        for panel in &panels {
            text += &" ".repeat(padding);
            text += &panel[line];
            padding = slot.saturating_sub(panel[line].len());
        }
        text.push('\n');
    }
    text
}

fn panel_lines(panel: &Panel) -> Vec<String> {
    let mut lines = Vec::from_iter((!panel.title.is_empty()).then(|| panel.title.clone()));
    // Rows are numbered only if they count from the bottom, as in the contest's printout.
    let digits =
        if panel.counts_rows_upward { (panel.side - 1).to_string().len().max(2) } else { 0 };
    for place in (0..digits as u32).rev().map(|power| 10usize.pow(power)) {
        let ruler = (0..panel.side).map(|column| b'0' + (column / place % 10) as u8);
        lines.push(spaced(" ".repeat(digits), ruler));
    }
    for (row, cells) in panel.cells.chunks(panel.side).enumerate() {
        let number = (digits > 0).then(|| format!("{:0digits$}", panel.row_number(row)));
        lines.push(spaced(number.unwrap_or_default(), cells.iter().map(|cell| cell.glyph)));
    }
    lines
}

fn spaced(mut line: String, glyphs: impl Iterator<Item = u8>) -> String {
    for glyph in glyphs {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push(glyph.into());
    }
    line
}

/// Breaks text at spaces into at most `most` lines of `width` characters, and marks a cut with dots.
pub(super) fn wrapped(text: &str, width: usize, most: usize) -> Vec<String> {
    let width = width.max(4);
    let characters: Vec<char> = text.chars().collect();
    let mut rest = &characters[..];
    let mut lines = Vec::new();
    while rest.len() > width {
        if lines.len() + 1 >= most {
            lines.push(String::from_iter(&rest[..width - 3]) + "...");
            return lines;
        }
        let space = rest[..=width].iter().rposition(|&character| character == ' ');
        lines.push(String::from_iter(&rest[..space.unwrap_or(width)]));
        rest = &rest[space.map_or(width, |space| space + 1)..];
    }
    lines.push(String::from_iter(rest));
    lines
}

#[test]
fn text_is_wrapped_at_spaces_and_cut_with_dots() {
    assert_eq!(wrapped("one two three", 7, 3), ["one two", "three"]);
    assert_eq!(wrapped("unbreakable é", 6, 3), ["unbrea", "kable", "é"]);
    assert_eq!(wrapped("one two three four", 7, 2), ["one two", "thre..."]);
}
