//! Replays Gridwright's route in the four facings, side by side. The user's answer is only a count,
//! so it has no route to show.

use serde_json::json;

use super::garden::turned;
use super::{Garden, Route};
use crate::puzzle::scene::{Cell, Frame, Guide, Paint, Panel, Replay, Shape, packed};

pub(super) const FACINGS: [&str; 4] = ["up", "right", "down", "left"];

const GUIDE: Guide = Guide {
    aim: "Walk out over the fewest roses. You may be facing any of four ways, and the worst counts.",
    rules: &[
        "You start on the plinth. You know the map, but not which of the four ways you face.",
        "You fix one route beforehand: steps to side neighbours, until you are off the map.",
        "The route is therefore walked in one of four rotations. Its cost is the most roses that \
         it tramples in any of them.",
        "The answer is the lowest cost of any route.",
    ],
};

const ROSE: Cell = Cell::new(b'R', Shape::Disc, Paint::Hue(3));
const PLINTH: Cell = Cell::new(b'P', Shape::Labelled, Paint::Plain).lit();
const TRAMPLED: Cell = Cell::new(b'*', Shape::Cross, Paint::Alert).lit();
const FOOTSTEP: Cell = Cell::new(b'o', Shape::None, Paint::Hue(1)).lit();

pub(crate) struct Walk {
    pub garden: Garden,
    pub route: Route,
    /// The proven lower bound. It is below the route's cost only if the search was cut short.
    pub at_least: usize,
    /// The count in the user's answer. It is `None` if there is no answer, and `Some(None)` if the
    /// answer cannot be read.
    pub given: Option<Option<i64>>,
}

impl Walk {
    pub fn panel(&self, facing: usize, steps: usize) -> Panel {
        let Garden { side, roses } = &self.garden;
        let mut panel = Panel::empty(*side);
        for (cell, &is_rose) in panel.cells.iter_mut().zip(roses) {
            *cell = if is_rose { ROSE } else { Cell::EMPTY };
        }
        panel.cells[roses.len() / 2] = PLINTH;
        let mut at = (0, 0);
        for step in &self.route.steps[..steps] {
            at = step.from(at);
            if let Some(cell) = self.garden.index(turned(at, facing)) {
                panel.cells[cell] = if roses[cell] { TRAMPLED } else { FOOTSTEP };
                panel.focus = (cell / side, cell % side);
            }
        }
        panel
    }

    fn state(&self) -> String {
        let cost = self.route.trampled();
        match self.given {
            _ if self.at_least < cost => {
                format!("Not proven: the answer lies from {} to {cost}.", self.at_least)
            }
            Some(None) => format!("Gridwright's route tramples {cost}."),
            Some(Some(given)) if usize::try_from(given) != Ok(cost) => {
                format!("Gridwright's route: {cost}; the answer says {given}.")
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
        let mut panels = [0, 1, 2, 3].map(|facing| self.panel(facing, step));
        let counts = panels
            .each_ref()
            .map(|panel| panel.cells.iter().filter(|cell| cell.glyph == TRAMPLED.glyph).count());
        let worst = counts.into_iter().fold(0, usize::max);
        for ((panel, facing), count) in panels.iter_mut().zip(FACINGS).zip(counts) {
            panel.is_marked = count > 0 && count == worst;
            panel.title =
                format!("{facing}: {count}{}", if panel.is_marked { " worst" } else { "" });
        }
        let legend = vec![
            (ROSE, "rose"),
            (PLINTH, "plinth"),
            (FOOTSTEP, "Gridwright's route"),
            (TRAMPLED, "trampled"),
        ];
        let caption = vec![format!("Step {step} of {}", self.last_step()), self.state()];
        Frame { verdict: None, caption, event: None, panels: panels.into(), legend, aim: GUIDE.aim }
    }

    fn guide(&self) -> &'static Guide {
        &GUIDE
    }

    fn page_data(&self) -> serde_json::Value {
        json!({
            "side": self.garden.side,
            "roses": packed(&self.garden.roses),
            "route": self.route.letters(),
            "cost": self.route.trampled(),
            "atLeast": self.at_least,
            // The count is sent as text, because JavaScript would round a number above 2^53.
            "given": self.given.flatten().map(|given| given.to_string()),
        })
    }
}
