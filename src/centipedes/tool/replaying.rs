//! The replay of a simulation, beside the user's printout if there is one.

use super::judging::read_answer;
use crate::centipedes::Set;
use crate::centipedes::replay::March;
use crate::scene::Replay;
use crate::text::{InputError, Scanner};

pub(super) fn replay(
    set: &Set,
    answer: Option<&mut Scanner>,
) -> Result<Box<dyn Replay>, InputError> {
    let given = answer.map(|answer| read_answer(answer, set.size)).transpose()?;
    Ok(Box::new(March::new(set, given)))
}
