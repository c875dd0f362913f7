//! Judging an answer to a board.

use crate::black_white::answer::Answer;
use crate::black_white::read::scan_answer;
use crate::black_white::{self, Board};
use crate::puzzle::{Fault, Score};
use crate::text::Scanner;

pub(super) fn judge(
    board: &Board,
    answer: &mut Scanner,
    layout: &mut Vec<u8>,
) -> Result<Option<Score>, Fault> {
    let (shifts, error) = scan_answer(answer, board.side);
    error.map_or(Ok(()), Err)?;
    let score =
        black_white::judge(board, &shifts).map_err(|loss| Fault::Wrong(loss.to_string()))?;
    layout.extend(Answer { side: board.side, shifts: &shifts }.to_string().bytes());
    Ok(Some(Score { value: score, cost: shifts.len() as u64 }))
}

/// Explains why the contest's tester would reject the text `given`, if it would. The tester parses
/// the whole first line as the count. It splits each shift's line at every space, and drops empty
/// pieces at the end. It reads only as many shifts as the count says.
pub(super) fn testers_objection(given: &[u8], wanted: &[u8]) -> Option<String> {
    let given = String::from_utf8_lossy(given).replace("\r\n", "\n");
    let numbers = |line: &str| -> Option<Vec<i32>> {
        line.split(' ').map(|piece| piece.parse().ok()).collect()
    };
    let mut lines = given.split(['\n', '\r']);
    for (index, wanted) in String::from_utf8_lossy(wanted).lines().enumerate() {
        let line = lines.next().unwrap_or_default();
        if numbers(if index == 0 { line } else { line.trim_end_matches(' ') }) == numbers(wanted) {
            continue;
        }
        let fault = match line.strip_prefix(wanted) {
            Some(rest) if rest.trim_matches(' ').is_empty() => "ends in a space".into(),
            Some(rest) if rest.trim_matches([' ', '\t']).is_empty() => "ends in a tab".into(),
            _ => format!("is not just \"{wanted}\""),
        };
        return Some(format!(
            "line {} {fault}, for which the contest's tester scores 0",
            index + 1
        ));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::testers_objection;

    #[test]
    fn the_testers_reading_is_followed() {
        let objection = |given: &str| testers_objection(given.as_bytes(), b"1\n0 -1\n");
        for taken in ["1\n0 -1", "+1\r\n00 -1\r\n", "01\r0 -1  \r", "1\n0 -1\n\n\t\n"] {
            assert_eq!(objection(taken), None, "{taken:?}");
        }
        for (refused, fault) in [
            ("1 \n0 -1\n", "line 1 ends in a space"),
            ("1\t\n0 -1\n", "line 1 ends in a tab"),
            ("1\n0 -1\t\n", "line 2 ends in a tab"),
            ("1\n0  -1\n", "line 2 is not just \"0 -1\""),
            ("1\n 0 -1\n", "line 2 is not just"),
            ("1\n\n0 -1\n", "line 2 is not just"),
            ("\u{feff}1\n0 -1\n", "line 1 is not just \"1\""),
        ] {
            assert!(objection(refused).is_some_and(|text| text.starts_with(fault)), "{refused:?}");
        }
    }
}
