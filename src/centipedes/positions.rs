//! Every position of a run, worked out from its outcome alone.
//!
//! A strike splits a centipede. The struck segment and those behind it end on that site. So a
//! centipede consists of pieces, each of which ends on one cell, where its segments arrive in
//! successive moves. This gives the position at any turn without a board or a simulation.
//!
//! Time counts turns from 1, idle ones included: of `n` centipedes, number `c` moves at `c + 1`,
//! `c + 1 + n`, and so on. A step is a turn that is not idle.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Centipede, Direction, Outcome, Set, Site, Turn};

/// Segments of one centipede that end on the same cell.
pub(super) struct Piece {
    /// The indices of the segments, counted from the head.
    pub segments: Range<usize>,
    /// How far that cell lies ahead of where the head began.
    pub reach: isize,
    /// The time at which the first segment is struck there. It is `None` if that segment walks in.
    pub struck_at: Option<usize>,
    pub falls_off: bool,
}

pub(super) struct Positions {
    /// The pieces of each centipede, starting at its head.
    pub pieces: Vec<Vec<Piece>>,
    /// For each centipede, the moves that it makes in all.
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

    /// The turn that is played in a step; none in step 0.
    pub fn turn(&self, step: usize) -> Option<Turn> {
        let round = self.steps_by_round.partition_point(|&steps| steps < step);
        let earlier = self.steps_by_round[round.checked_sub(1)?];
        Some(Turn { round, centipede: self.movers(round).nth(step - earlier - 1)? })
    }

    /// The step in which each site forms. The sites are in that order.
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

/// When a site forms, among `count` centipedes.
pub(super) fn time_of(site: &Site, count: usize) -> usize {
    (site.round - 1) * count + site.centipedes[1] + 1
}

fn moves_by(number: usize, time: usize, count: usize) -> isize {
    ((time + count - 1 - number) / count) as isize
}

/// How far a cell of its line lies ahead of a centipede's head.
fn reach(centipede: &Centipede, x: usize, y: usize) -> isize {
    let (dx, dy) = centipede.direction.delta();
    dx * (x as isize - centipede.x as isize) + dy * (y as isize - centipede.y as isize)
}

/// Splits a centipede into pieces. For each site where it leaves segments, `ends` has the distance
/// from its head, and the time if it was struck there.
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
