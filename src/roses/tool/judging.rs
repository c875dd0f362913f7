//! Reading and judging an answer to a garden.

use std::io::Write;

use crate::Options;
use crate::puzzle::{Fault, Marks};
use crate::roses::Garden;
use crate::roses::solver::Solver;
use crate::text::{InputError, Scanner};

pub(super) fn judge(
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

/// Reads "At most K rose(s) trampled.", in which the brackets part tokens.
pub(super) fn read_answer(answer: &mut Scanner) -> Result<i64, InputError> {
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
