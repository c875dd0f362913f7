use super::*;
use crate::puzzle::scene::{Cell, Frame, Guide, Paint, Panel, Shape};
use crate::random::Rng;

/// A replay that places `tiles` tiles at random in each step.
struct RandomTiles {
    side: usize,
    tiles: usize,
    last_step: usize,
}

impl Replay for RandomTiles {
    fn last_step(&self) -> usize {
        self.last_step
    }

    fn frame(&mut self, step: usize) -> Frame {
        // Every second frame changes nothing.
        let mut rng = Rng::new(step as u64 / 2);
        let mut panel = Panel::empty(self.side);
        for _ in 0..self.tiles {
            let tile = Cell::new(b'x', Shape::Tile, Paint::Hue(rng.below(6) as u8));
            panel.cells[rng.below(self.side * self.side)] = tile;
        }
        Frame {
            caption: vec!["RandomTiles".into()],
            panels: vec![panel],
            verdict: None,
            event: None,
            legend: Vec::new(),
            aim: "",
        }
    }

    fn guide(&self) -> &'static Guide {
        &Guide { aim: "", rules: &[] }
    }

    fn page_data(&self) -> serde_json::Value {
        serde_json::Value::Null
    }
}

/// What a viewer shows after each frame.
fn screens(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut decoder = gif::DecodeOptions::new().read_info(bytes).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![0; width * usize::from(decoder.height())];
    let mut screens = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, &ink) in frame.buffer.iter().enumerate() {
            if Some(ink) != frame.transparent {
                screen[(top + index / across) * width + left + index % across] = ink;
            }
        }
        screens.push(screen.clone());
    }
    screens
}

fn drawn(replay: &mut RandomTiles, step: usize) -> Vec<u8> {
    Canvas::of(Picture::of(&replay.frame(step), ANIMATION_WIDTH)).pixels
}

#[test]
fn the_changes_add_up_to_each_frame() {
    for (side, tiles) in [(5, 1), (100, 2), (100, 3000)] {
        let mut replay = RandomTiles { side, tiles, last_step: 6 };
        let bytes = gif(&mut replay, 1, &mut |_, _| ControlFlow::Continue(())).unwrap();
        let expected: Vec<_> = (1..=6).map(|step| drawn(&mut replay, step)).collect();
        assert!(screens(&bytes) == expected, "{tiles} tiles on a side of {side}");
    }
}

#[test]
fn frames_are_left_out_to_keep_the_file_small_but_never_the_last() {
    let mut replay = RandomTiles { side: 100, tiles: 9000, last_step: 40 };
    let bytes = encode(&mut replay, 0, 50_000, &mut |_, _| ControlFlow::Continue(())).unwrap();
    let screens = screens(&bytes);
    assert!(bytes.len() < 100_000 && screens.len() > 2, "{} bytes", bytes.len());
    assert!(screens.last() == Some(&drawn(&mut replay, 40)));
}

#[test]
fn a_long_replay_is_sampled_and_can_be_stopped() {
    let mut replay = RandomTiles { side: 1000, tiles: 1, last_step: 1_000_000 };
    let mut planned = 0;
    let result = gif(&mut replay, 0, &mut |_, frames| {
        planned = frames;
        ControlFlow::Break(())
    });
    assert_eq!(result.unwrap_err().kind(), io::ErrorKind::Interrupted);
    assert!((30..=MAX_PIXELS / 1_000_000).contains(&planned), "{planned} frames");
}
