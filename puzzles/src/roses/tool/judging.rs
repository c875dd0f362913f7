//! Reading and judging an answer to a garden.

use std::io::Write;

use crate::Options;
use crate::puzzle::{Fault, Score};
use crate::roses::solver::Solver;
use crate::roses::{Garden, Route, Unproven};
use crate::text::{InputError, Likeness, Scanner, Vocabulary};

pub(super) fn judge(
    solver: &mut Solver,
    garden: &Garden,
    answer: &mut Scanner,
    budget: &Options,
    layout: &mut Vec<u8>,
) -> Result<Option<Score>, Fault> {
    let given = read_answer(answer)?;
    let solved = solver.solve(garden, budget);
    if let Ok(best) = &solved {
        _ = writeln!(layout, "{best}");
    }
    compare(given, &solved).map(|()| None)
}

/// Compares the user's count with the solver's result. Even if the search did not finish, a count
/// outside the proven range is wrong.
pub(super) fn compare(given: i64, solved: &Result<Route, Unproven>) -> Result<(), Fault> {
    let (least, route) = match solved {
        Ok(best) => (best.trampled(), best),
        Err(unproven) => (unproven.at_least(), unproven.best_route()),
    };
    let most = route.trampled();
    let is_in_range = usize::try_from(given).is_ok_and(|given| (least..=most).contains(&given));
    let expected = match solved {
        Ok(_) if is_in_range => return Ok(()),
        Err(unproven) if is_in_range => {
            return Err(Fault::Undecided(format!("{unproven}, and {given} is given")));
        }
        Ok(_) => format!("{most}, given {given} (a best route is"),
        Err(_) => format!("from {least} to {most}, given {given} (the best route found is"),
    };
    Err(Fault::Wrong(format!("expected {expected} {})", route.letters())))
}

/// Reads "At most K rose(s) trampled.", or its JSON. The brackets count as separators.
pub(super) fn read_answer(answer: &mut Scanner) -> Result<i64, InputError> {
    #[derive(serde::Deserialize)]
    struct Json {
        trampled: Option<i64>,
    }
    if answer.last().len == 0 {
        // An answer line with a typing error must not be skipped as a title.
        let likeness = &|piece: &[u8]| {
            let is_telling = matches!(piece, b"AT" | b"MOST" | b"ATMOST" | b"TRAMPLED.");
            is_telling.then_some(Likeness::Certain)
        };
        answer.skip_answer_title(&Vocabulary { likeness, names: &[], is_numeric: false })?;
    }
    if let Some((Json { trampled }, place)) = answer.json_object(16 << 20)? {
        return trampled.ok_or_else(|| answer.error(place, "\"trampled\" has no number"));
    }
    let mut count = 0;
    for word in ["At", "most", "", "rose", "s", "trampled."] {
        let Some(token) = answer.next()? else {
            return Err(answer.ends_early("line \"At most K rose(s) trampled.\""));
        };
        if word.is_empty() {
            count = answer.require_exact_number(token, "the number of roses")?;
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
