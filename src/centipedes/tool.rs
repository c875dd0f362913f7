//! Centipedes behind the puzzle interface.

use std::collections::BTreeSet;
use std::time::Duration;

use super::generator::{self, JUDGE_CENTIPEDES, Style};
use super::printout::header_digits;
use super::replay::March;
use super::{Outcome, Set, Site, Solver, read};
use crate::Options;
use crate::puzzle::{
    Fault, Format, Generated, Marks, Profile, Puzzle, Recipe, Request, Unsolved, push_json_line,
};
use crate::random::Rng;
use crate::scene::Replay;
use crate::text::exact::ExactLines;
use crate::text::{Cases, InputError, Scanner, Token, counted};

pub(crate) struct Centipedes;

/// Cells as (x, y).
pub(super) type Cells = BTreeSet<(usize, usize)>;

impl Puzzle for Centipedes {
    const PROFILE: Profile = Profile {
        name: "centipedes",
        title: "Centipede Collisions",
        noun: "set",
        cost_noun: None,
        input_end: "",
        takes_size: true,
        contest_time: Duration::from_secs(3),
        contest_memory: 1024 << 20,
        styles: &["random", "crowded", "meetings"],
        recipe_flags: &["cases", "density", "count"],
        scripts: &[include_str!("../../viewer/centipedes.js")],
    };

    type Case = Set;
    type Solver = Solver;

    fn read(scanner: Scanner<'_>, size: Option<usize>) -> Cases<'_, Set> {
        read::scan(scanner, size.unwrap_or(Set::CONTEST_SIZE))
    }

    fn side(set: &Set) -> usize {
        set.size
    }

    fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Set>, InputError> {
        let sets = generator::Recipe {
            size: recipe.size.unwrap_or(Set::CONTEST_SIZE),
            count: recipe.count,
            density: recipe.density,
            style: recipe
                .style_among(&Self::PROFILE, &[Style::Random, Style::Crowded, Style::Meetings]),
        };
        Ok(Box::new(sets.sets(Rng::new(seed))?.take(recipe.cases_or_default())))
    }

    fn solve(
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

    fn judge(
        solver: &mut Solver,
        set: &Set,
        answer: &mut Scanner,
        layout: &mut Vec<u8>,
    ) -> Result<Option<Marks>, Fault> {
        let given = read_answer(answer, set.size)?;
        solver.print(set, layout);
        let expected: Cells = solver.simulation.site_cells().collect();
        let differences = given.symmetric_difference(&expected);
        let Some(&(x, y)) = differences.clone().min_by_key(|&&(x, y)| (set.size - y, x)) else {
            return Ok(None);
        };
        let values =
            if expected.contains(&(x, y)) { "expected X, given ." } else { "expected ., given X" };
        Err(Fault::Wrong(format!(
            "cell ({x}, {y}): {values} ({} wrong)",
            counted(differences.count(), "cell")
        )))
    }

    fn validate(lines: &mut ExactLines) {
        super::validate::validate(lines);
    }

    fn adversary(rng: &mut Rng, scale: f64) -> Set {
        let count = Some(rng.between(1, 2 + (scale * (JUDGE_CENTIPEDES - 2) as f64) as usize));
        let recipe =
            generator::Recipe { size: Set::CONTEST_SIZE, count, density: None, style: None };
        let set = recipe.sets(Rng::new(rng.bits())).ok().and_then(|mut sets| sets.next());
        set.expect("the judge's limits make a valid recipe")
    }

    fn shrink(set: &Set) -> Vec<Set> {
        super::shrink::simpler_sets(set)
    }

    fn replay(
        set: &Set,
        answer: Option<&mut Scanner>,
        _options: &Options,
    ) -> Result<Box<dyn Replay>, InputError> {
        let given = answer.map(|answer| read_answer(answer, set.size)).transpose()?;
        Ok(Box::new(March::new(set, given)))
    }
}

fn explain(outcome: &Outcome) -> String {
    let mut text = outcome.to_string();
    for Site { x, y, segments, round, centipedes } in &outcome.sites {
        let met: Vec<String> = centipedes.iter().map(usize::to_string).collect();
        let (victim, striker) = (&met[0], &met[1]);
        text += &format!(
            "Round {round}: centipede {striker} strikes {victim} at ({x}, {y}); {segments} segments stay"
        );
        if met.len() > 2 {
            text += &format!(", some from {}", met[2..].join(", "));
        }
        text += ".\n";
    }
    let (sites, fallen) =
        (counted(outcome.sites.len(), "site"), counted(outcome.fell_off, "segment"));
    text + &format!("{sites} after {}; {fallen} fell off.\n\n", counted(outcome.rounds, "round"))
}

/// Reads a printout, and returns the cells that it marks.
fn read_answer(answer: &mut Scanner, size: usize) -> Result<Cells, InputError> {
    fn next(answer: &mut Scanner) -> Result<Token, InputError> {
        answer.next()?.ok_or_else(|| answer.error(answer.last().end(), "the answer ends early"))
    }
    let unexpected = |answer: &Scanner, token: Token, wanted: String| {
        answer.error(token, format!("expected {wanted}, but found {}", answer.quote(token)))
    };
    if answer.last().len == 0 {
        answer.skip_title(|_| false)?;
    }
    for digit in header_digits(size).flatten() {
        let token = next(answer)?;
        if answer.bytes(token) != [digit] {
            return Err(unexpected(
                answer,
                token,
                format!("the header's digit {}", char::from(digit)),
            ));
        }
    }
    let mut marked = Cells::new();
    for y in (0..size).rev() {
        let label = next(answer)?;
        if answer.number(label) != Some(y as i64) {
            return Err(unexpected(answer, label, format!("the number of row {y}")));
        }
        for x in 0..size {
            let token = next(answer)?;
            match answer.bytes(token) {
                b"." => {}
                b"X" | b"x" => _ = marked.insert((x, y)),
                _ => return Err(unexpected(answer, token, format!("X or . for cell ({x}, {y})"))),
            }
        }
    }
    Ok(marked)
}
