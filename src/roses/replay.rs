//! The route, walked in the four facings side by side.

use serde_json::json;

use super::garden::turned;
use super::{Garden, Route};
use crate::scene::{Cell, Frame, Paint, Panel, Replay, Shape};

pub(super) const FACINGS: [&str; 4] = ["up", "right", "down", "left"];

const ROSE: Cell = Cell::new(b'R', Shape::Disc, Paint::Hue(3));
const TRAMPLED: Cell = Cell::new(b'*', Shape::Cross, Paint::Alert);
const FOOTSTEP: Cell = Cell::new(b'o', Shape::None, Paint::Hue(1));

pub(super) struct Walk {
    pub garden: Garden,
    pub route: Route,
    /// Below the route's cost only if the search was cut short.
    pub at_least: usize,
    /// The count in the user's answer.
    pub given: Option<i64>,
}

impl Walk {
    pub fn panel(&self, facing: usize, steps: usize) -> Panel {
        let garden = &self.garden;
        let mut panel = Panel::empty(garden.side);
        for (cell, _) in panel.cells.iter_mut().zip(&garden.roses).filter(|(_, is_rose)| **is_rose)
        {
            *cell = ROSE;
        }
        panel.cells[garden.roses.len() / 2] =
            Cell { is_lit: true, ..Cell::new(b'P', Shape::Labelled, Paint::Plain) };
        let mut at = (0, 0);
        for step in &self.route.steps[..steps] {
            at = step.from(at);
            if let Some(cell) = garden.index(turned(at, facing)) {
                panel.cells[cell] =
                    Cell { is_lit: true, ..if garden.roses[cell] { TRAMPLED } else { FOOTSTEP } };
            }
        }
        panel
    }

    fn verdict(&self) -> String {
        let cost = self.route.trampled();
        match self.given {
            _ if self.at_least < cost => {
                format!("Not proven: the answer lies from {} to {cost}.", self.at_least)
            }
            Some(given) if usize::try_from(given) != Ok(cost) => {
                format!("{} Wrong: the answer says {given}.", self.route)
            }
            _ => self.route.to_string(),
        }
    }
}

impl Replay for Walk {
    fn last_step(&self) -> usize {
        self.route.steps.len()
    }

    fn frame(&mut self, step: usize) -> Frame {
        let mut panels: Vec<Panel> = (0..4).map(|facing| self.panel(facing, step)).collect();
        let trampled =
            |panel: &Panel| panel.cells.iter().filter(|cell| cell.glyph == TRAMPLED.glyph).count();
        let worst = panels.iter().map(trampled).max();
        for (panel, facing) in panels.iter_mut().zip(FACINGS) {
            let count = trampled(panel);
            panel.is_marked = count > 0 && Some(count) == worst;
            panel.title =
                format!("{facing}: {count}{}", if panel.is_marked { " worst" } else { "" });
        }
        Frame {
            caption: vec![format!("Step {step} of {}", self.last_step()), self.verdict()],
            panels,
        }
    }

    fn page_data(&self) -> serde_json::Value {
        json!({
            "rows": self.garden.to_string().lines().skip(1).collect::<Vec<_>>(),
            "route": self.route.letters(),
            "cost": self.route.trampled(),
            "atLeast": self.at_least,
            "given": self.given,
        })
    }
}
