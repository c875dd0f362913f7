//! Computes the position at any turn of a simulation from the simulation's outcome.
//!
//! A strike (a head runs into a segment) splits the struck centipede. The struck segment and the
//! segments behind it end on the new site. So a centipede consists of pieces. All segments of a
//! piece end on one cell, where they arrive in successive moves. This gives the position at any
//! turn without a board or a simulation.
//!
//! A time is the number of a turn, counted from 1. It also counts the turns of centipedes that have
//! nothing left to move: with `n` centipedes, centipede `c` has the times `c + 1`, `c + 1 + n`, and
//! so on. A step is a turn in which something moves.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Centipede, Direction, Outcome, Set, Site, Turn};

/// Segments of one centipede that end on the same cell.
pub(super) struct Piece {
    /// The indices of the segments, counted from the head.
    pub segments: Range<usize>,
    /// The distance in cells from the head's start to the piece's final cell. It is negative if
    /// that cell is behind the head's start.
    pub reach: isize,
    /// The time at which the piece's first segment is struck on the final cell. It is `None` if
    /// that segment is not struck, but moves onto a site or off the board.
    pub struck_at: Option<usize>,
    pub falls_off: bool,
}

pub(super) struct Positions {
    /// The pieces of each centipede, starting at its head.
    pub pieces: Vec<Vec<Piece>>,
    /// For each centipede, its total number of moves.
    pub moves: Vec<usize>,
    /// The number of steps played before each round. The last entry is the total.
    pub steps_by_round: Vec<usize>,
}

impl Positions {
    pub fn new(set: &Set, outcome: &Outcome) -> Self {
        let count = set.centipedes.len();
        let mut ends = vec![Vec::new(); count];
        for site in outcome.sites() {
            for (arrival, &number) in site.centipedes.iter().enumerate() {
                let struck_at = (arrival == 0).then(|| time_of(site, count));
                ends[number].push((reach(&set.centipedes[number], site.x, site.y), struck_at));
            }
        }
        let pieces: Vec<Vec<Piece>> =
            ends.into_iter().enumerate().map(|(number, ends)| pieces(set, number, ends)).collect();
        let last_move = |piece: &Piece| (piece.reach + piece.segments.end as isize - 1) as usize;
        let moves: Vec<usize> =
            pieces.iter().map(|pieces| pieces.iter().map(last_move).fold(0, usize::max)).collect();

        let mut rising = moves.clone();
        rising.sort_unstable();
        let mut steps_by_round = vec![0];
        for round in 0..outcome.rounds() {
            let movers = count - rising.partition_point(|&moves| moves <= round);
            steps_by_round.push(steps_by_round[round] + movers);
        }
        Self { pieces, moves, steps_by_round }
    }

    pub fn last_step(&self) -> usize {
        self.steps_by_round[self.steps_by_round.len() - 1]
    }

    /// The centipedes that move in a round, in order.
    fn movers(&self, round: usize) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(move |&number| self.moves[number] >= round)
    }

    /// The turn that is played in a step, or `None` for step 0.
    pub fn turn(&self, step: usize) -> Option<Turn> {
        let round = self.steps_by_round.partition_point(|&steps| steps < step);
        let earlier = self.steps_by_round[round.checked_sub(1)?];
        Some(Turn { round, centipede: self.movers(round).nth(step - earlier - 1)? })
    }

    /// Returns the step in which each site forms. `sites` must be in the order in which they
    /// formed.
    pub fn steps_of(&self, sites: &[Site]) -> Vec<usize> {
        let mut steps = Vec::new();
        for sites in sites.chunk_by(|a, b| a.round == b.round) {
            let round = sites[0].round;
            let movers: Vec<usize> = self.movers(round).collect();
            let rank = |site: &Site| movers.partition_point(|&mover| mover <= site.centipedes[1]);
            steps.extend(sites.iter().map(|site| self.steps_by_round[round - 1] + rank(site)));
        }
        steps
    }

    pub fn time(&self, turn: Turn) -> usize {
        (turn.round - 1) * self.moves.len() + turn.centipede + 1
    }

    /// The moves that a centipede has made by `time`, if it is still marching.
    pub fn moves_by(&self, number: usize, time: usize) -> isize {
        moves_by(number, time, self.moves.len())
    }

    /// The segments of a piece that have neither stopped nor fallen off by `time`.
    pub fn marching(&self, number: usize, piece: &Piece, time: usize) -> Range<usize> {
        let Range { start, end } = piece.segments;
        if piece.struck_at.is_some_and(|struck_at| time < struck_at) {
            return start..end;
        }
        let first_short_of_end = self.moves_by(number, time) - piece.reach + 1;
        first_short_of_end.clamp(start as isize, end as isize) as usize..end
    }
}

/// The time at which a site forms, in a set of `count` centipedes.
pub(super) fn time_of(site: &Site, count: usize) -> usize {
    (site.round - 1) * count + site.centipedes[1] + 1
}

fn moves_by(number: usize, time: usize, count: usize) -> isize {
    ((time + count - 1 - number) / count) as isize
}

/// The distance from a centipede's head to the cell (x, y), along the centipede's direction. It is
/// negative behind the head.
fn reach(centipede: &Centipede, x: usize, y: usize) -> isize {
    let (dx, dy) = centipede.direction.delta();
    dx * (x as isize - centipede.x as isize) + dy * (y as isize - centipede.y as isize)
}

/// Splits a centipede into pieces. `ends` has the `reach` and the `struck_at` (see `Piece`) of each
/// site where the centipede leaves segments.
fn pieces(set: &Set, number: usize, mut ends: Vec<(isize, Option<usize>)>) -> Vec<Piece> {
    let centipede = &set.centipedes[number];
    ends.sort_unstable_by_key(|&(reach, _)| Reverse(reach));
    let mut pieces = Vec::new();
    let mut end = centipede.length;
    for &(reach, struck_at) in ends.iter().rev() {
        let struck_segment = |time| moves_by(number, time, set.centipedes.len()) - reach;
        let start = struck_at.map_or(0, struck_segment) as usize;
        pieces.push(Piece { segments: start..end, reach, struck_at, falls_off: false });
        end = start;
    }
    if end > 0 {
        let edge = match centipede.direction {
            Direction::Up | Direction::Right => set.side - 1,
            Direction::Down | Direction::Left => 0,
        };
        let reach = reach(centipede, edge, edge) + 1;
        pieces.push(Piece { segments: 0..end, reach, struck_at: None, falls_off: true });
    }
    pieces.reverse();
    pieces
}
