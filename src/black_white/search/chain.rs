//! One annealing chain: a list of shifts, and the loop that sweeps the cursor along it.

use super::checkpoint::Checkpoint;
use super::energy::{Energy, Flips, SHIFT};
use super::layout::{CellId, Layout, Move};
use super::outcome::{Outcome, WHITE};
use super::proposals::Editor;
use super::standing::Standing;
use super::survey::Survey;
use super::timeline::Timeline;
use super::tuning::Tuning;
use super::{Budget, Progress};
use crate::black_white::{Board, Shift};
use crate::random::Rng;

/// Cursor steps between looks at the clock.
const STRIDE: u64 = 32;

#[derive(Clone)]
pub(super) struct Draft {
    pub moves: Vec<Move>,
    pub standing: Standing,
}

pub(super) struct Chain<const W: usize, I> {
    pub editor: Editor<W, I>,
    /// The most promising list that a survey has seen.
    pub best_draft: Draft,
    /// Of the present list, as of the last survey.
    pub standing: Standing,
    pub steps: u64,
    checkpoint: Checkpoint<W, I>,
    is_onward: bool,
}

impl<const W: usize, I: CellId> Chain<W, I> {
    pub fn new(progress: &Progress, tuning: &Tuning, rng: Rng) -> Self {
        let board = progress.board;
        let editor = Editor {
            timeline: Timeline::new(board),
            outcome: Outcome::new(board),
            energy: Energy::new(board.side, tuning),
            survey: Survey::new(board.side),
            tuning: tuning.clone(),
            rng,
            temperature: 0,
            repairable: 0,
            thresholds: Editor::<W, I>::thresholds(),
            shortest: progress.best_length(),
            win: None,
            damage: Flips::new(),
            proposals: 0,
        };
        let best_draft = Draft { moves: Vec::new(), standing: Standing::UNKNOWN };
        Self {
            editor,
            best_draft,
            standing: Standing::UNKNOWN,
            steps: 0,
            checkpoint: Checkpoint::new(),
            is_onward: true,
        }
    }

    /// Replaces the list by `moves`, or by as much of it as there is time for.
    pub fn load(&mut self, board: &Board, moves: &[Move], budget: &Budget) {
        let mut timeline = Timeline::new(board);
        for &shift in moves.iter().take_while(|_| !budget.is_spent()) {
            timeline.shift_board(shift);
            timeline.past.push(shift);
        }
        let shifts: Vec<Shift> = timeline.moves().map(Shift::from).collect();
        let (last, holds_white) = board.after(&shifts);
        self.checkpoint.forget();
        self.editor.timeline = timeline;
        self.editor.outcome = Outcome::new(&last);
        if holds_white {
            self.editor.outcome.flip_and_count(Layout::<W>::HAND);
        }
    }

    /// Anneals until `until` of the budget is used, or the answer is optimal.
    pub fn run(&mut self, progress: &Progress, budget: &Budget, until: f64) {
        let interval =
            (self.editor.tuning.survey_interval * progress.board.side.max(10) as f64) as u64;
        let mut flips = [Flips::new(), Flips::new()];
        let mut next_survey = self.steps;
        while self.editor.shortest > progress.lower_bound {
            let used = budget.used(self.steps);
            if used >= until {
                break;
            }
            if self.steps >= next_survey {
                next_survey += interval;
                self.survey(used);
                progress.report(self.editor.shortest);
                debug_assert!(self.agrees_with_replay(progress.board));
            }
            for _ in 0..STRIDE {
                self.is_onward ^= !self.editor.timeline.step(self.is_onward);
                self.editor.propose(&mut flips);
            }
            self.steps += STRIDE;
        }
    }

    /// Surveys work on whole rows, and gain from vector and bit instructions. Proposals do not.
    fn survey(&mut self, used: f64) {
        #[cfg(target_arch = "x86_64")]
        if has_modern_instructions() {
            // SAFETY: the processor has just been seen to have every feature that it is built with.
            #[allow(unsafe_code)]
            return unsafe { self.survey_with_modern_instructions(used) };
        }
        self.survey_portably(used);
    }

    /// The same code, compiled again: all of its hot paths are inlined here.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn survey_with_modern_instructions(&mut self, used: f64) {
        self.survey_portably(used);
    }

    #[inline(always)]
    fn look(&mut self) {
        let Editor { outcome, survey, tuning, .. } = &mut self.editor;
        survey.renew(outcome, tuning.links_groups > 0.0);
        self.standing = Standing::of(&self.editor);
    }

    #[inline(always)]
    fn survey_portably(&mut self, used: f64) {
        self.look();
        if self.checkpoint.keep_or_restore(&mut self.editor, self.standing, used) {
            self.look();
        }
        let Editor {
            timeline,
            outcome,
            energy,
            survey,
            tuning,
            shortest,
            temperature,
            repairable,
            ..
        } = &mut self.editor;
        if self.standing.promise(tuning, used) < self.best_draft.standing.promise(tuning, used) {
            self.best_draft = Draft { moves: timeline.moves().collect(), standing: self.standing };
        }

        let is_urgent = !outcome.is_won() && *shortest > timeline.len() + outcome.groups as usize;
        let phase = tuning.phase(used, is_urgent);
        energy.renew(survey, &phase, tuning);
        *temperature = (phase.temperature * f64::from(SHIFT << 8)) as i32;
        *repairable = (phase.price * tuning.repairable * f64::from(SHIFT)) as i32;
    }

    /// Whether the incremental state is what a plain replay and recount give.
    fn agrees_with_replay(&self, board: &Board) -> bool {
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

#[cfg(target_arch = "x86_64")]
fn has_modern_instructions() -> bool {
    use std::arch::is_x86_feature_detected as has;
    let is_refused = cfg!(feature = "tuning") && std::env::var_os("GRIDWRIGHT_PORTABLE").is_some();
    !is_refused && has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
}
