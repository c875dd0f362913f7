//! The replay of a best route, beside the user's answer if there is one.

use super::judging::read_answer;
use crate::Options;
use crate::roses::replay::Walk;
use crate::roses::{Garden, solve};
use crate::scene::Replay;
use crate::text::{InputError, Scanner};

pub(super) fn replay(
    garden: &Garden,
    answer: Option<&mut Scanner>,
    options: &Options,
) -> Result<Box<dyn Replay>, InputError> {
    let given = answer.map(read_answer).transpose()?;
    let (route, at_least) = match solve(garden, options) {
        Ok(route) => (route.clone(), route.trampled()),
        Err(unproven) => (unproven.best_route().clone(), unproven.at_least()),
    };
    Ok(Box::new(Walk { garden: garden.clone(), route, at_least, given }))
}
