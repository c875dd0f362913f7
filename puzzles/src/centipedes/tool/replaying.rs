//! The replay of a simulation, beside the user's printout if there is one.

use super::judging::{compare, read_answer};
use crate::centipedes::printout::Cells;
use crate::centipedes::replay::SetReplay;
use crate::centipedes::{Set, solve};
use crate::puzzle::{Accepted, Replayed};
use crate::text::{InputError, Scanner, counted};

pub(super) fn replay(set: &Set, answer: Option<&mut Scanner>) -> Replayed {
    let outcome = solve(set);
    let expected: Cells = outcome.sites().iter().map(|site| (site.x, site.y)).collect();
    let layout = if answer.is_some() { outcome.to_string().into_bytes() } else { Vec::new() };
    let mut replay = SetReplay::new(set, outcome);
    let judged = answer.map_or(Ok(()), |answer| {
        let given = read_answer(answer, set.side).map_err(|unreadable| {
            replay.mark_unreadable(unreadable.cell);
            unreadable.error
        })?;
        replay.mark_mistakes(&given, &expected);
        compare(&given, &expected)
    });
    let summary = counted(expected.len(), "collision site");
    let result = judged.map(|()| Accepted { summary, score: None, layout });
    Replayed { replay: Box::new(replay), result }
}

pub(super) fn skip_answer(set: &Set, answer: &mut Scanner) -> Result<(), InputError> {
    read_answer(answer, set.side).map(drop).map_err(|unreadable| unreadable.error)
}
