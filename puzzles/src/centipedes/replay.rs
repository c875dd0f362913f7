//! The simulation, turn by turn.

use serde_json::json;

use super::hues::hues;
use super::positions::{Piece, Positions, time_of};
use super::printout::Cells;
use super::{Outcome, Set, Turn};
use crate::puzzle::scene::{Cell, Frame, Guide, Paint, Panel, Replay, Shape};
use crate::text::counted;

const GUIDE: Guide = Guide {
    aim: "March the centipedes to the end, and find the cells where they collide.",
    rules: &[
        "In each round centipede 0 moves, then 1, and so on. In its turn, all its free segments \
         advance one cell.",
        "A cell that then holds two segments is a collision site. They stay there for good, and \
         so does any segment that enters later.",
        "The segments ahead of a stopped one march on. Those that leave the board are gone.",
        "The answer is the board with an X on every site. (0, 0) is the bottom left.",
    ],
};

const SITE: Cell = Cell::new(b'X', Shape::Cross, Paint::Alert);
// The next three cells are never drawn beside coloured centipedes, so they can reuse their colours.
const MISSED: Cell = Cell::new(b'!', Shape::Labelled, Paint::Hue(4)).lit();
const INVENTED: Cell = Cell::new(b'?', Shape::Labelled, Paint::Hue(1)).lit();
const UNREADABLE: Cell = Cell::new(b'#', Shape::Labelled, Paint::Hue(4)).lit();

pub(super) struct SetReplay {
    set: Set,
    outcome: Outcome,
    positions: Positions,
    hues: Vec<u8>,
    /// The sites that the user's answer leaves out, as sorted indices into a panel.
    missed: Vec<usize>,
    /// The cells that the user's answer marks but that are not sites, as sorted indices into a
    /// panel.
    invented: Vec<usize>,
    /// The cell for which the user's answer has a character other than `X` or `.`.
    unreadable: Option<usize>,
}

impl SetReplay {
    pub fn new(set: &Set, outcome: Outcome) -> Self {
        Self {
            set: set.clone(),
            positions: Positions::new(set, &outcome),
            hues: hues(set.centipedes.len(), outcome.sites()),
            outcome,
            missed: Vec::new(),
            invented: Vec::new(),
            unreadable: None,
        }
    }

    pub fn mark_mistakes(&mut self, given: &Cells, expected: &Cells) {
        self.missed = expected.difference(given).map(|&cell| self.index(cell)).collect();
        self.invented = given.difference(expected).map(|&cell| self.index(cell)).collect();
        self.missed.sort_unstable();
        self.invented.sort_unstable();
    }

    pub fn mark_unreadable(&mut self, cell: Option<(usize, usize)>) {
        self.unreadable = cell.map(|cell| self.index(cell));
    }

    fn index(&self, (x, y): (usize, usize)) -> usize {
        (self.set.side - 1 - y) * self.set.side + x
    }

    /// Draws the segments that are marching at `time`, and counts those that have fallen off.
    fn draw_segments(&self, time: usize, panel: &mut Panel) -> usize {
        let mut fallen = 0;
        for (number, centipede) in self.set.centipedes.iter().enumerate() {
            let digit = b'0' + (number % 10) as u8;
            let moves = self.positions.moves_by(number, time);
            let mut follower = None;
            for piece in &self.positions.pieces[number] {
                let marching = self.positions.marching(number, piece, time);
                fallen += usize::from(piece.falls_off) * (marching.start - piece.segments.start);
                for segment in marching {
                    let shape = match follower.replace(segment + 1) == Some(segment) {
                        true => Shape::Labelled,
                        false => Shape::Pointed(centipede.direction as u8),
                    };
                    panel.cells[self.index(centipede.cell_ahead(moves - segment as isize))] =
                        Cell::new(digit, shape, Paint::Hue(self.hues[number]));
                }
            }
        }
        fallen
    }
}

impl Replay for SetReplay {
    fn last_step(&self) -> usize {
        self.positions.last_step()
    }

    fn frame(&mut self, step: usize) -> Frame {
        let side = self.set.side;
        let last_step = self.last_step();
        let turn = self.positions.turn(step);
        let time = turn.map_or(0, |turn| self.positions.time(turn));
        let mut panel = Panel { counts_rows_upward: true, ..Panel::empty(side) };
        let fallen = self.draw_segments(time, &mut panel);
        let sites = self.outcome.sites();
        let formed_at = |site| time_of(site, self.set.centipedes.len());
        let sites = &sites[..sites.iter().take_while(|&site| formed_at(site) <= time).count()];
        sites.iter().for_each(|site| panel.cells[self.index((site.x, site.y))] = SITE);

        let heading = match turn {
            None => format!("Turn 0 of {last_step}: the start"),
            Some(Turn { round, centipede }) => {
                format!("Turn {step} of {last_step}: round {round}, centipede {centipede}")
            }
        };
        let mut state = format!("{}, {fallen} fell off", counted(sites.len(), "site"));
        let mut event = sites.last().filter(|&site| formed_at(site) == time).map(|site| {
            let [struck, striker] = [0, 1].map(|arrival| site.centipedes[arrival]);
            format!("{striker} strikes {struck} at ({}, {})", site.x, site.y)
        });
        let head = Cell::new(b'0', Shape::Pointed(1), Paint::Hue(self.hues[0]));
        let mut legend = vec![(head, "centipede"), (SITE, "site")];
        if let Some(&first) = self.missed.first().into_iter().chain(self.invented.first()).min() {
            panel.focus = (first / side, first % side);
            legend.extend([(MISSED, "site missed"), (INVENTED, "marked, but no site")]);
            if step == last_step {
                self.missed.iter().for_each(|&cell| panel.cells[cell] = MISSED);
                self.invented.iter().for_each(|&cell| panel.cells[cell] = INVENTED);
                state = "Wrong: ! is a site missed, ? is no site".into();
                event = None;
            }
        }
        if let Some(cell) = self.unreadable {
            panel.focus = (cell / side, cell % side);
            legend.push((UNREADABLE, "neither X nor ."));
            if step == last_step {
                panel.cells[cell] = UNREADABLE;
            }
        }
        let caption = vec![heading, state];
        Frame { verdict: None, caption, event, panels: vec![panel], legend, aim: GUIDE.aim }
    }

    /// The last frame has only the sites, so the centipedes are added where they started.
    fn still(&mut self) -> Frame {
        let start = self.frame(0).panels.remove(0);
        let mut frame = self.frame(self.last_step());
        let has_marks = self.missed.len() + self.invented.len() > 0 || self.unreadable.is_some();
        let painted = |cell| if has_marks { Cell { paint: Paint::Plain, ..cell } } else { cell };
        for (cell, start) in frame.panels[0].cells.iter_mut().zip(start.cells) {
            if *cell == Cell::EMPTY {
                *cell = painted(start);
            }
        }
        frame.caption[0] =
            format!("The start, and the sites after {}", counted(self.last_step(), "turn"));
        frame.event = None;
        frame.legend[0] = (painted(frame.legend[0].0), "start");
        frame
    }

    fn guide(&self) -> &'static Guide {
        &GUIDE
    }

    fn page_data(&self) -> serde_json::Value {
        let positions = &self.positions;
        let piece = |Piece { segments, reach, struck_at, .. }: &Piece| {
            json!([segments.start, segments.len(), reach, struck_at])
        };
        let centipedes = self.set.centipedes.iter().enumerate().map(|(number, centipede)| {
            json!({
                "direction": centipede.direction as u8,
                "x": centipede.x,
                "y": centipede.y,
                "hue": self.hues[number],
                "moves": positions.moves[number],
                "pieces": positions.pieces[number].iter().map(piece).collect::<Vec<_>>(),
            })
        });
        let sites = self.outcome.sites();
        let sites = sites.iter().zip(positions.steps_of(sites)).map(|(site, step)| {
            let mut told = json!(site);
            told["time"] = time_of(site, self.set.centipedes.len()).into();
            told["step"] = step.into();
            told
        });
        json!({
            "side": self.set.side,
            "centipedes": centipedes.collect::<Vec<_>>(),
            "sites": sites.collect::<Vec<_>>(),
            "stepsByRound": positions.steps_by_round,
            "missed": self.missed,
            "invented": self.invented,
            "unreadable": self.unreadable,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::centipedes::generator::Recipe;
    use crate::centipedes::{Simulation, solve};
    use crate::random::Rng;

    fn assert_follows_simulation(set: &Set) {
        let mut replay = SetReplay::new(set, solve(set));
        let site_steps = replay.positions.steps_of(replay.outcome.sites());
        let mut simulation = Simulation::new(set);
        for step in 0..=replay.last_step() {
            let turn = if step == 0 { None } else { simulation.step() };
            assert_eq!(replay.positions.turn(step), turn, "step {step} of\n{set}");
            let mut expected = vec![b'.'; set.side * set.side];
            for segment in simulation.segments() {
                expected[replay.index((segment.x, segment.y))] =
                    b'0' + (segment.centipede % 10) as u8;
            }
            let so_far = simulation.outcome();
            so_far.sites().iter().for_each(|site| expected[replay.index((site.x, site.y))] = b'X');
            assert_eq!(site_steps.partition_point(|&at| at <= step), so_far.sites().len());

            let frame = replay.frame(step);
            let glyphs: Vec<u8> = frame.panels[0].cells.iter().map(|cell| cell.glyph).collect();
            assert_eq!(glyphs, expected, "step {step} of\n{set}");
            assert!(frame.caption[1].contains(&format!(" {} fell off", so_far.fell_off())));
        }
        assert_eq!(simulation.step(), None, "{set}");
        for site in replay.outcome.sites() {
            assert_ne!(replay.hues[site.centipedes[0]], replay.hues[site.centipedes[1]]);
        }
    }

    #[test]
    fn the_turn_of_a_strike_says_who_struck_whom() {
        let set: Set = "2\nR 1 4 5\nL 2 6 5".parse().unwrap();
        let mut replay = SetReplay::new(&set, solve(&set));
        let events = [1, 2, 3].map(|step| replay.frame(step).full_caption().remove(1));
        let strike = "1 site, 0 fell off; 1 strikes 0 at (5, 5)";
        assert_eq!(events, ["0 sites, 0 fell off", strike, "1 site, 0 fell off"]);
    }

    #[test]
    fn the_still_picture_has_the_start_and_the_sites() {
        let set: Set = "2\nR 1 4 5\nL 2 6 5".parse().unwrap();
        let mut replay = SetReplay::new(&set, solve(&set));
        let cells = replay.still().panels.remove(0).cells;
        let row: Vec<u8> = (3..9).map(|x| cells[replay.index((x, 5))].glyph).collect();
        assert_eq!(row, b".0X11.");
    }

    #[test]
    fn every_frame_is_the_simulation_at_that_turn() {
        for (side, count) in [(3, 2), (6, 5), (12, 9), (20, 40)] {
            let recipe = Recipe { side, count: Some(count), density: None, style: None };
            let sets = recipe.sets(Rng::new(side as u64)).unwrap();
            sets.take(40).for_each(|set| assert_follows_simulation(&set));
        }
    }
}
