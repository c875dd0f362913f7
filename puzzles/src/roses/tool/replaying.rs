//! The replay of a best route, beside the user's answer if there is one.

use super::judging::{compare, read_answer};
use crate::Options;
use crate::puzzle::{Accepted, Fault, Replayed};
use crate::roses::replay::Walk;
use crate::roses::{Garden, solve};
use crate::text::{InputError, Scanner};

pub(super) fn replay(garden: &Garden, answer: Option<&mut Scanner>, options: &Options) -> Replayed {
    let read = answer.map(read_answer);
    let given = read.as_ref().map(|read| read.as_ref().ok().copied());
    let solved = solve(garden, options);
    let judged = match (read, &solved) {
        (Some(Ok(given)), _) => compare(given, &solved),
        (Some(Err(error)), _) => Err(error.into()),
        (None, Ok(_)) => Ok(()),
        (None, Err(unproven)) => Err(Fault::Undecided(unproven.to_string())),
    };
    let (at_least, route) = match solved {
        Ok(route) => (route.trampled(), route),
        Err(unproven) => (unproven.at_least(), unproven.best_route().clone()),
    };
    let result = judged.map(|()| Accepted {
        summary: route.to_string(),
        score: None,
        layout: format!("{route}\n").into_bytes(),
    });
    Replayed { replay: Box::new(Walk { garden: garden.clone(), route, at_least, given }), result }
}

pub(super) fn skip_answer(answer: &mut Scanner) -> Result<(), InputError> {
    read_answer(answer).map(drop)
}
