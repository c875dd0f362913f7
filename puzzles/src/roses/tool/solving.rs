//! Solving a garden, and the formats of its answer.

use std::io::Write;

use crate::puzzle::{Format, Request, Unsolved, push_json_line};
use crate::roses::replay::{FACINGS, Walk};
use crate::roses::solver::Solver;
use crate::roses::{Garden, Route};

pub(super) fn solve(
    solver: &mut Solver,
    garden: &Garden,
    request: &Request,
    out: &mut Vec<u8>,
) -> Result<Option<String>, Unsolved> {
    let route = solver.solve(garden, &request.options).map_err(|unproven| {
        let route = unproven.best_route();
        if request.format == Format::Json {
            push_json_line(&Json::new(route, unproven.at_least()), out);
        }
        Unsolved::OutOfBudget(format!("{unproven}\nthe best route found: {}", route.letters()))
    })?;
    match request.format {
        Format::Contest => _ = writeln!(out, "{route}"),
        Format::Json => push_json_line(&Json::new(&route, route.trampled()), out),
        Format::Explained => out.extend(explain(garden, &route).bytes()),
    }
    Ok(None)
}

#[derive(serde::Serialize)]
struct Json {
    /// The answer, or null if the route is not proven optimal.
    trampled: Option<usize>,
    route: String,
    by_facing: [usize; 4],
    at_least: usize,
    at_most: usize,
}

impl Json {
    fn new(route: &Route, at_least: usize) -> Self {
        let at_most = route.trampled();
        let trampled = (at_least == at_most).then_some(at_most);
        Self { trampled, route: route.letters(), by_facing: route.by_facing, at_least, at_most }
    }
}

fn explain(garden: &Garden, route: &Route) -> String {
    let mut text = format!("{route}\nRoute: {}\n", route.letters());
    for (facing, count) in FACINGS.into_iter().zip(route.by_facing) {
        let mark = if count == route.trampled() { "  (worst)" } else { "" };
        text += &format!("  facing {facing:<5} {count}{mark}\n");
    }
    let walk = Walk { garden: garden.clone(), route: route.clone(), at_least: 0, given: None };
    text += "The route on the map (o a step, * a trampled rose):\n";
    for row in walk.panel(0, route.steps.len()).cells.chunks(garden.side) {
        text += "  ";
        text.extend(row.iter().map(|cell| char::from(cell.glyph)));
        text.push('\n');
    }
    text + "\n"
}
