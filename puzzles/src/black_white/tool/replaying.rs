//! The replay of the user's answer, or of the solver's answer if none is given.

use crate::Options;
use crate::black_white::answer::Answer;
use crate::black_white::read::scan_answer;
use crate::black_white::replay::{Ending, GameReplay};
use crate::black_white::{Board, Loss, judge, solve};
use crate::puzzle::{Accepted, Fault, Replayed, Score};
use crate::text::{InputError, Scanner, counted, rounded_score};

pub(super) fn replay(board: &Board, answer: Option<&mut Scanner>, options: &Options) -> Replayed {
    // A malformed answer is replayed up to the place where it cannot be read.
    let (shifts, error) = match answer {
        Some(answer) => scan_answer(answer, board.side),
        None => (solve(board, options).shifts().to_vec(), None),
    };
    let (ending, result) = match error.map_or_else(|| Ok(judge(board, &shifts)), Err) {
        Ok(Ok(score)) => {
            let cost = counted(shifts.len(), "shift");
            let accepted = Accepted {
                summary: format!("{cost}, score {}", rounded_score(score)),
                score: Some(Score { value: score, cost: shifts.len() as u64 }),
                layout: Answer { side: board.side, shifts: &shifts }.to_string().into_bytes(),
            };
            (Ending::Won { score }, Ok(accepted))
        }
        Ok(Err(loss)) => {
            (Ending::Lost { stray: stray_tile(&loss) }, Err(Fault::Wrong(loss.to_string())))
        }
        Err(error) => (Ending::Malformed { line: error.line().unwrap_or(1) }, Err(error.into())),
    };
    Replayed { replay: Box::new(GameReplay::new(board, shifts, ending)), result }
}

pub(super) fn skip_answer(board: &Board, answer: &mut Scanner) -> Result<(), InputError> {
    scan_answer(answer, board.side).1.map_or(Ok(()), Err)
}

fn stray_tile(loss: &Loss) -> Option<(usize, usize)> {
    let (Loss::WhiteInHand(groups) | Loss::Scattered(groups)) = loss else { return None };
    groups.get(1).map(|group| (group.row, group.column))
}
