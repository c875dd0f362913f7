//! One annealing chain: a list of shifts, and the loop that sweeps the cursor along it.

use super::Budget;
use super::checkpoint::Checkpoint;
use super::evaluation::Evaluation;
use super::proposals::Editor;
use super::survey::Survey;
use super::timeline::Timeline;
use super::tuning::Tuning;
use crate::black_white::bitboard::instructions::{Instructions, with_best_instructions};
use crate::black_white::bitboard::layout::{CellId, Layout, Move};
use crate::black_white::bitboard::outcome::{Outcome, WHITE};
use crate::black_white::{Board, Shift};
use crate::random::Rng;

/// The maximum number of cursor steps between checks of the clock.
const STRIDE: u64 = 128;
/// When lists are compared: the extra distance, in cells, of a route through the hand.
const HAND_DETOUR: u8 = 2;

#[derive(Clone)]
pub(super) struct Draft {
    pub moves: Vec<Move>,
    pub evaluation: Evaluation,
}

#[derive(Clone)]
pub(super) struct Chain<'a, const W: usize, I: CellId> {
    pub editor: Editor<W, I>,
    /// The most promising list that a survey has seen.
    pub best_draft: Draft,
    /// The evaluation of the current list at the last survey.
    pub evaluation: Evaluation,
    /// The sum and the count of the scores from the surveys since the last selection.
    scores: (f64, u32),
    steps: u64,
    board: &'a Board,
    tuning: &'a Tuning,
    survey: Survey<W>,
    next_survey: u64,
    checkpoint: Checkpoint<W, I>,
    is_onward: bool,
    /// How many shifts back from the end of the list this sweep goes.
    depth: usize,
}

impl<'a, const W: usize, I: CellId> Chain<'a, W, I> {
    pub fn new(board: &'a Board, tuning: &'a Tuning, rng: Rng) -> Self {
        let editor = Editor::new(board, tuning, rng);
        Self {
            checkpoint: Checkpoint::new(&editor),
            editor,
            best_draft: Draft { moves: Vec::new(), evaluation: Evaluation::UNKNOWN },
            evaluation: Evaluation::UNKNOWN,
            scores: (0.0, 0),
            steps: 0,
            board,
            tuning,
            survey: Survey::new(board.side),
            next_survey: 0,
            is_onward: true,
            depth: 0,
        }
    }

    /// A copy that makes random choices of its own.
    #[inline(never)]
    pub fn fork(&self, rng: &mut Rng) -> Self {
        let mut copy = self.clone();
        copy.editor.rng = Rng::new(rng.bits());
        copy
    }

    /// Returns this generation's mean score, where lower is better, and resets it. The score is
    /// infinite if the chain had no time for a survey.
    pub fn end_generation(&mut self) -> f64 {
        let (sum, count) = std::mem::take(&mut self.scores);
        if count == 0 { f64::INFINITY } else { sum / f64::from(count) }
    }

    /// Replaces the list by `moves`, or by only its first part if the budget runs out.
    #[inline(never)]
    pub fn load(&mut self, moves: &[Move], budget: &Budget) {
        let mut timeline = Timeline::new(self.board);
        for batch in moves.chunks(STRIDE as usize).take_while(|_| !budget.is_spent()) {
            batch.iter().for_each(|&shift| timeline.shift_board(shift, Instructions::PORTABLE));
            timeline.past.extend(batch);
        }
        let shifts: Vec<Shift> = timeline.moves().map(Shift::from).collect();
        let (last, holds_white) = self.board.after(&shifts);
        self.checkpoint.forget();
        self.next_survey = self.steps;
        self.editor.timeline = timeline;
        self.editor.outcome = Outcome::new(&last);
        if holds_white {
            self.editor.outcome.flip_and_count(Layout::<W>::HAND);
        }
    }

    /// Anneals from the fraction `span[0]` of the budget to `span[1]`, or until an answer meets the
    /// lower bound.
    pub fn run(&mut self, budget: &Budget, span: [f64; 2], lower_bound: usize) {
        let interval = (self.tuning.survey_interval * self.board.side.max(10) as f64) as u64;
        // Other chains have used part of the budget since this chain last ran, so count steps from
        // the start of `span`.
        let (own, shared) = (self.steps, (span[0] * budget.expected_steps() as f64) as u64);
        while self.editor.shortest > lower_bound {
            let used = budget.used(shared + self.steps - own);
            if used >= span[1] {
                break;
            }
            if self.steps >= self.next_survey {
                if !self.survey(used) {
                    continue;
                }
                self.next_survey = self.steps + interval;
                debug_assert!(self.agrees_with_replay());
            }
            let stride = STRIDE.min(self.next_survey - self.steps);
            with_best_instructions(
                #[inline(always)]
                |cpu| self.advance(stride, cpu),
            );
            self.steps += stride;
        }
    }

    #[inline(always)]
    fn advance(&mut self, steps: u64, cpu: Instructions) {
        self.choose_targets();
        for _ in 0..steps {
            self.step(cpu);
            self.editor.propose(cpu);
        }
    }

    /// Moves the cursor. In a long list the cursor mostly stays near the end. Few early edits are
    /// accepted, because the later shifts scatter their effect.
    #[inline(always)]
    fn step(&mut self, cpu: Instructions) {
        let Editor { timeline, targets, rng, .. } = &mut self.editor;
        let may_go = self.is_onward || timeline.future.len() < self.depth;
        if may_go && let Some(shift) = timeline.step(self.is_onward, cpu) {
            return targets.follow(shift, timeline.side);
        }
        self.is_onward ^= true;
        self.depth = (self.tuning.min_depth * timeline.side as f64 / rng.unit()) as usize;
    }

    /// Samples targets among the strays and their neighbours, and traces each target back to its
    /// position at the cursor.
    #[inline(always)]
    fn choose_targets(&mut self) {
        let Editor { timeline, targets, rng, new_strays, outcome, bridges, .. } = &mut self.editor;
        let strays = &mut self.survey.strays;
        strays.append(new_strays);
        if bridges.is_none() {
            strays.retain(|&cell| outcome.state(cell as usize) & WHITE != 0);
        }
        targets.renew::<W>(|| {
            if strays.is_empty() {
                return Layout::<W>::HAND;
            }
            let stray = rng.pick(strays) as usize;
            let beside = stray.wrapping_add_signed(rng.pick(&Layout::<W>::AROUND));
            let is_direct = rng.chance(self.tuning.direct_aim);
            if is_direct | !Layout::<W>::is_on_board(beside, timeline.side) {
                stray
            } else {
                beside
            }
        });
        for shift in &timeline.future {
            targets.follow(shift.inverse(), timeline.side);
        }
    }

    fn look(&mut self) {
        let Editor { timeline, outcome, energy, bridges, rng, .. } = &mut self.editor;
        let groups = f64::from(outcome.groups - 1);
        if let Some(bridges) = bridges {
            bridges.renew(outcome, rng);
            self.survey.renew_with_bridges(outcome, bridges);
        } else {
            self.survey.renew(outcome);
        }
        self.survey.measure_distances();
        let gaps = if let Some(bridges) = bridges {
            let from_hand =
                if outcome.holds_white() { self.survey.edge_distance.max(1) } else { 0 };
            (bridges.cells.len() as f64 + f64::from(from_hand) - groups).max(0.0)
        } else {
            let distance =
                |&stray: &u32| energy.distance(&self.survey, stray as usize, HAND_DETOUR);
            self.survey
                .strays
                .iter()
                .map(|stray| f64::from(distance(stray).saturating_sub(2)))
                .sum()
        };
        self.evaluation = Evaluation { length: timeline.len() as f64, groups, gaps };
    }

    /// Surveys the final board and updates the weights. Returns `false` if the chain was rolled
    /// back to the checkpoint instead. The restored list then needs its own survey.
    fn survey(&mut self, used: f64) -> bool {
        let tuning = self.tuning;
        self.look();
        if self.checkpoint.keep_or_restore(&mut self.editor, self.evaluation, tuning, used) {
            return false;
        }
        let Editor { timeline, outcome, energy, guesses, bridges, shortest, .. } = &mut self.editor;
        if self.evaluation.estimate(tuning, used)
            < self.best_draft.evaluation.estimate(tuning, used)
        {
            self.best_draft =
                Draft { moves: timeline.moves().collect(), evaluation: self.evaluation };
        }
        let score = self.evaluation.score(energy.penalties(&self.survey.strays), tuning, used);
        self.scores = (self.scores.0 + score, self.scores.1 + 1);
        let is_urgent = !outcome.is_won() && *shortest > timeline.len() + outcome.groups as usize;
        let phase = tuning.phase(used, is_urgent);
        with_best_instructions(
            #[inline(always)]
            |_| {
                energy.renew(&self.survey, &phase, tuning);
                if let Some(bridges) = bridges {
                    energy.reward_bridges(bridges);
                }
                guesses.renew(outcome, energy, &self.survey.strays);
            },
        );
        self.editor.set_temperature(phase.temperature);
        true
    }

    /// Whether the incremental state is what a plain replay and recount give.
    fn agrees_with_replay(&self) -> bool {
        let board = self.board;
        let Editor { timeline, outcome, .. } = &self.editor;
        let (last, holds_white) =
            board.after(&timeline.moves().map(Shift::from).collect::<Vec<_>>());
        let fresh = Outcome::<W>::new(&last);
        let mut cells = (0..board.white.len())
            .map(|index| Layout::<W>::cell(index / board.side, index % board.side));
        cells.all(|cell| outcome.state(cell) == fresh.state(cell))
            && outcome.rows == fresh.rows
            && (outcome.state(Layout::<W>::HAND) == WHITE) == holds_white
            && outcome.groups == fresh.groups + i32::from(holds_white)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::black_white::search::Strategy;

    fn check<const W: usize, I: CellId>(side: usize) {
        let mut rng = Rng::new(1);
        // The chequered rows flip more cells than half a vector holds.
        let board = Board::painted(side, |row, column| match row % 8 {
            0 => column % 2 == 0,
            _ => rng.chance(0.6),
        });
        let tuning = Strategy::Body.tuning(side);
        let mut portable = Chain::<W, I>::new(&board, &tuning, rng);
        portable.survey(0.9);
        let mut best = portable.clone();
        for _ in 0..10 {
            portable.advance(STRIDE, Instructions::PORTABLE);
            with_best_instructions(|cpu| best.advance(STRIDE, cpu));
        }
        assert!(best.editor.timeline.len() > 0 && best.agrees_with_replay(), "{side}");
        assert!(best.editor.timeline.moves().eq(portable.editor.timeline.moves()), "{side}");
    }

    #[test]
    fn every_processor_makes_the_same_edits_at_the_largest_side_of_each_layout() {
        check::<1, u16>(64);
        check::<2, u16>(128);
        check::<4, u32>(256);
        check::<8, u32>(512);
    }
}
