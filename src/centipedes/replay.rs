//! The simulation, turn by turn.

use serde_json::json;

use super::printout::Cells;
use super::{Set, Simulation, Turn};
use crate::scene::{Cell, Frame, Paint, Panel, Replay, Shape};
use crate::text::counted;

pub(super) struct March {
    set: Set,
    /// The cells marked in the user's answer.
    given: Option<Cells>,
    /// For each segment, when it stops or falls, in turns since the start with idle ones counted.
    halts: Vec<Vec<usize>>,
    last_step: usize,
    simulation: Simulation,
    step: usize,
    turn: Option<Turn>,
}

impl March {
    pub fn new(set: &Set, given: Option<Cells>) -> Self {
        let mut halts: Vec<Vec<usize>> =
            set.centipedes.iter().map(|centipede| vec![0; centipede.length]).collect();
        let (mut simulation, mut halted, mut last_step) = (Simulation::new(set), Vec::new(), 0);
        while let Some(turn) =
            simulation.step_watching(|centipede, segment| halted.push((centipede, segment)))
        {
            last_step += 1;
            for (centipede, segment) in halted.drain(..) {
                halts[centipede][segment] =
                    (turn.round - 1) * set.centipedes.len() + turn.centipede;
            }
        }
        Self {
            set: set.clone(),
            given,
            halts,
            last_step,
            simulation: Simulation::new(set),
            step: 0,
            turn: None,
        }
    }
}

impl Replay for March {
    fn last_step(&self) -> usize {
        self.last_step
    }

    fn frame(&mut self, step: usize) -> Frame {
        if step < self.step {
            (self.simulation, self.step, self.turn) = (Simulation::new(&self.set), 0, None);
        }
        while self.step < step {
            (self.turn, self.step) = (self.simulation.step(), self.step + 1);
        }
        let size = self.set.size;
        let mut panel = Panel { has_rulers: true, ..Panel::empty(size) };
        let mut put =
            |(x, y): (usize, usize), cell: Cell| panel.cells[(size - 1 - y) * size + x] = cell;
        let mut previous = None;
        for segment in self.simulation.segments() {
            let leads = previous != Some((segment.centipede, segment.index));
            previous = Some((segment.centipede, segment.index + 1));
            let shape =
                if leads { Shape::Pointed(segment.direction as u8) } else { Shape::Labelled };
            let digit = b'0' + (segment.centipede % 10) as u8;
            put((segment.x, segment.y), Cell::new(digit, shape, Paint::Hue(segment.centipede)));
        }
        let sites: Cells = self.simulation.site_cells().collect();
        sites.iter().for_each(|&cell| put(cell, Cell::new(b'X', Shape::Cross, Paint::Alert)));

        let mut caption = vec![match self.turn {
            None => format!("Turn 0 of {}: the start", self.last_step),
            Some(Turn { round, centipede }) => {
                format!("Turn {step} of {}: round {round}, centipede {centipede}", self.last_step)
            }
        }];
        caption.push(format!(
            "{}, {} fell off",
            counted(sites.len(), "site"),
            self.simulation.outcome().fell_off
        ));
        if let Some(given) =
            self.given.as_ref().filter(|&given| step == self.last_step && *given != sites)
        {
            let flag = |glyph: u8| Cell {
                is_lit: true,
                ..Cell::new(glyph, Shape::Labelled, Paint::Alert)
            };
            sites.difference(given).for_each(|&cell| put(cell, flag(b'!')));
            given.difference(&sites).for_each(|&cell| put(cell, flag(b'?')));
            caption[1] = "Wrong: ! is a site missed, ? is no site".into();
        }
        Frame { caption, panels: vec![panel] }
    }

    fn page_data(&self) -> serde_json::Value {
        let centipedes = self.set.centipedes.iter().zip(&self.halts).map(|(centipede, halts)| {
            json!({ "direction": centipede.direction as u8, "x": centipede.x, "y": centipede.y, "halts": halts })
        });
        json!({ "size": self.set.size, "centipedes": centipedes.collect::<Vec<_>>(), "given": self.given })
    }
}
