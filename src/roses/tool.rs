//! Roses behind the puzzle interface.

use std::io::Write;
use std::time::Duration;

use super::generator::{self, JUDGE_SIDE, Style};
use super::replay::{FACINGS, Walk};
use super::solver::Solver;
use super::{Garden, Route, read};
use crate::Options;
use crate::puzzle::{
    Fault, Format, Generated, Marks, Profile, Puzzle, Recipe, Request, Unsolved, push_json_line,
};
use crate::random::Rng;
use crate::scene::Replay;
use crate::text::exact::ExactLines;
use crate::text::{Cases, InputError, Scanner};

pub(crate) struct Roses;

impl Puzzle for Roses {
    const PROFILE: Profile = Profile {
        name: "roses",
        title: "Be Wary of Roses",
        noun: "garden",
        cost_noun: None,
        input_end: "0\n",
        takes_size: false,
        contest_time: Duration::from_secs(3),
        contest_memory: 1024 << 20,
        styles: &["random", "maze", "winding"],
        recipe_flags: &["cases", "density"],
        scripts: &[include_str!("../../viewer/roses.js")],
    };

    type Case = Garden;
    type Solver = Solver;

    fn read(scanner: Scanner<'_>, _size: Option<usize>) -> Cases<'_, Garden> {
        read::scan(scanner)
    }

    fn side(garden: &Garden) -> usize {
        garden.side
    }

    fn generate(seed: u64, recipe: &Recipe) -> Result<Generated<Garden>, InputError> {
        if let Some(side) = recipe.size {
            (read::LEGEND.check_side)(side.try_into().unwrap_or(i64::MAX))
                .map_err(InputError::new)?;
        }
        let style =
            recipe.style_among(&Self::PROFILE, &[Style::Random, Style::Maze, Style::Winding]);
        let style = style.or(recipe.density.map(|_| Style::Random));
        let gardens = generator::Recipe { side: recipe.size, density: recipe.density, style };
        let mut rng = Rng::new(seed);
        Ok(Box::new((0..recipe.cases_or_default()).map(move |_| gardens.draw(&mut rng))))
    }

    fn solve(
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

    fn judge(
        solver: &mut Solver,
        garden: &Garden,
        answer: &mut Scanner,
        layout: &mut Vec<u8>,
    ) -> Result<Option<Marks>, Fault> {
        let given = read_answer(answer)?;
        let best = solver
            .solve(garden, &Options::new())
            .map_err(|unproven| Fault::Undecided(unproven.to_string()))?;
        if usize::try_from(given) != Ok(best.trampled()) {
            let (expected, route) = (best.trampled(), best.letters());
            return Err(Fault::Wrong(format!(
                "expected {expected}, given {given} (a best route is {route})"
            )));
        }
        _ = writeln!(layout, "{best}");
        Ok(None)
    }

    fn validate(lines: &mut ExactLines) {
        while let Some(fields) = lines.next() {
            match lines.header(&fields, "the side", 0..=JUDGE_SIDE as i64) {
                None => return,
                Some(0) => return lines.expect_end("the closing 0"),
                Some(side) => {
                    if side % 2 == 0 {
                        lines.breach("the side must be odd");
                    }
                    let centre = |row: usize, column: usize| row == side / 2 && column == side / 2;
                    lines.grid(side, |row, column| match side % 2 {
                        0 => "R.P",
                        _ if centre(row, column) => "P",
                        _ => "R.",
                    });
                }
            }
        }
        lines.breach("the closing 0 is missing");
    }

    fn adversary(rng: &mut Rng, scale: f64) -> Garden {
        let side = 2 * rng.between(0, (scale * (JUDGE_SIDE / 2) as f64).ceil() as usize) + 1;
        let extreme = rng.pick(&[0.0, 0.1, 1.0]);
        let density = rng.chance(0.15).then_some(extreme);
        generator::Recipe { side: Some(side), density, style: None }.draw(rng)
    }

    fn shrink(garden: &Garden) -> Vec<Garden> {
        let (side, half) = (garden.side, garden.side / 2);
        // Taking out the rows and columns at one distance from the plinth keeps it in the centre.
        let without_ring = |ring: usize| {
            let kept: Vec<usize> = (0..side).filter(|line| line.abs_diff(half) != ring).collect();
            Garden::planted(side - 2, |row, column| garden.is_rose(kept[row], kept[column]))
        };
        let centres = (0..half.saturating_sub(1)).map(|reach| {
            Garden::planted(2 * reach + 1, |row, column| {
                garden.is_rose(row + half - reach, column + half - reach)
            })
        });
        let mut simpler: Vec<Garden> = centres.chain((1..=half).rev().map(without_ring)).collect();
        let roses: Vec<usize> = (0..side * side).filter(|&cell| garden.roses[cell]).collect();
        for picked in [32, 8, 1].into_iter().flat_map(|count| roses.chunks_exact(count)) {
            let mut thinner = garden.clone();
            picked.iter().for_each(|&cell| thinner.roses[cell] = false);
            simpler.push(thinner);
        }
        simpler
    }

    fn replay(
        garden: &Garden,
        answer: Option<&mut Scanner>,
        options: &Options,
    ) -> Result<Box<dyn Replay>, InputError> {
        let given = answer.map(read_answer).transpose()?;
        let (route, at_least) = match super::solve(garden, options) {
            Ok(route) => (route.clone(), route.trampled()),
            Err(unproven) => (unproven.best_route().clone(), unproven.at_least()),
        };
        Ok(Box::new(Walk { garden: garden.clone(), route, at_least, given }))
    }
}

#[derive(serde::Serialize)]
struct Json {
    /// Null unless it is proven.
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

/// Reads "At most K rose(s) trampled.", in which the brackets part tokens.
fn read_answer(answer: &mut Scanner) -> Result<i64, InputError> {
    if answer.last().len == 0 {
        answer.skip_title(|token| token == b"AT")?;
    }
    let mut count = 0;
    for word in ["At", "most", "", "rose", "s", "trampled."] {
        let Some(token) = answer.next()? else {
            return Err(answer.error(answer.last().end(), "the answer ends early"));
        };
        if word.is_empty() {
            count = answer.require_number(token, "the number of roses")?;
        } else if !answer.bytes(token).eq_ignore_ascii_case(word.as_bytes()) {
            let cause = format!(
                "expected \"At most K rose(s) trampled.\", but found {}",
                answer.quote(token)
            );
            return Err(answer.error(token, cause));
        }
    }
    Ok(count)
}
