//! Simulating a set, and the formats of its outcome.

use crate::centipedes::{Outcome, Set, Site, Solver};
use crate::puzzle::{Format, Request, Unsolved, push_json_line};
use crate::text::counted;

pub(super) fn solve(
    solver: &mut Solver,
    set: &Set,
    request: &Request,
    out: &mut Vec<u8>,
) -> Result<Option<String>, Unsolved> {
    #[derive(serde::Serialize)]
    struct Json {
        sites: Vec<Site>,
        fell_off: usize,
        rounds: usize,
    }
    if request.options.start_clock().is_over() {
        return Err(Unsolved::OutOfBudget("out of time".into()));
    }
    match request.format {
        Format::Contest => solver.print(set, out),
        Format::Json => {
            let Outcome { sites, fell_off, rounds, .. } = solver.run(set).outcome();
            push_json_line(&Json { sites, fell_off, rounds }, out);
        }
        Format::Explained => out.extend(explain(&solver.run(set).outcome()).bytes()),
    }
    Ok(None)
}

fn explain(outcome: &Outcome) -> String {
    let mut text = outcome.to_string();
    for Site { x, y, segments, round, centipedes } in &outcome.sites {
        let met: Vec<String> = centipedes.iter().map(usize::to_string).collect();
        let victim = &met[0];
        let striker = &met[1];
        text += &format!(
            "Round {round}: centipede {striker} strikes {victim} at ({x}, {y}); {segments} segments stay"
        );
        if met.len() > 2 {
            text += &format!(", some from {}", met[2..].join(", "));
        }
        text += ".\n";
    }
    let sites = counted(outcome.sites.len(), "site");
    let fallen = counted(outcome.fell_off, "segment");
    text + &format!("{sites} after {}; {fallen} fell off.\n\n", counted(outcome.rounds, "round"))
}
