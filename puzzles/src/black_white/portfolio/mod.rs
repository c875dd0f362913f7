//! Decides how a budget is spent. A board with one main group and small scattered groups gets one
//! long anneal. For other boards no single method is best, so the constructions are tried, and the
//! annealing strategies *race*: short trial runs choose one of them.

mod kinds;
mod previews;
mod recipes;

use std::time::{Duration, Instant};

use self::kinds::Kind;
use self::previews::Previews;
use super::Shift;
use super::bound::Bound;
use super::finisher::{Recipe, gaps_after};
use super::search::{self, Budget, Incumbent, Strategy};
use super::sorting::sort_by_ranks;

/// If the lower bound is below this many shifts, a proof of optimality may be possible. A short
/// anneal then looks for the answer to prove.
const SHORT_ANSWER: usize = 12;
const SCOUTING_STEPS: f64 = 20_000.0;
/// The minimum budget for a race, in steps. A shorter race says little about the strategies, and
/// leaves too little time for the winner.
const MIN_RACE: u64 = 2_000_000;
/// The rounds of the race, as `(share, max_steps, lag)`:
/// - `share`: the fraction of the remaining budget that each strategy gets.
/// - `max_steps`: the limit on each strategy's steps.
/// - `lag`: a strategy is dropped if it needs more than this multiple of the leader's shifts.
const ROUNDS: [(f64, f64, f64); 2] = [(0.02, 1e6, 1.6), (0.08, 2e7, 1.1)];
/// The shifts assumed per cell of a gap, when no construction could finish a list.
const GAP_COST: usize = 8;
/// The time that an interrupted search may spend on turning its list into a winning answer.
const GRACE: Duration = Duration::from_millis(200);
/// The minimum time, per cell of the board, that a long anneal leaves for finishing its list.
const FINISHING_PER_CELL: Duration = Duration::from_micros(1);

struct Portfolio<'a, 'b> {
    incumbent: &'b mut Incumbent<'a>,
    kind: Kind,
    /// The remaining budget.
    budget: Budget<'a>,
}

/// An annealing strategy, and the result of its last run.
struct Entry {
    strategy: Strategy,
    shifts: usize,
    /// The time to leave for finishing its list.
    finishing: Duration,
}

impl Entry {
    fn new(strategy: Strategy) -> Self {
        Self { strategy, shifts: 0, finishing: Duration::ZERO }
    }
}

/// Improves the best answer so far. `is_given` says that the user supplied that answer.
pub(super) fn spend<'a>(
    incumbent: &mut Incumbent<'a>,
    is_given: bool,
    bound: &Bound,
    budget: Budget<'a>,
) {
    let given = is_given.then(|| incumbent.shifts().to_vec());
    let mut portfolio = Portfolio { kind: Kind::of(incumbent.board), incumbent, budget };
    portfolio.construct(&[], recipes::MEND_ONLY, 0.01, 1);
    let mut body = Entry::new(Strategy::Body);
    if bound.shifts < SHORT_ANSWER && portfolio.kind.groups <= 4 * SHORT_ANSWER {
        portfolio.run(&mut body, &[], budget.share_for(SCOUTING_STEPS, 0.05));
        search::exhaust(portfolio.incumbent, bound, portfolio.budget);
    }
    let is_short = budget.expected_steps() < MIN_RACE;
    if portfolio.kind.is_one_body || (portfolio.kind.has_debris && is_short) {
        let start = given.filter(|given| given == portfolio.incumbent.shifts());
        // The last 1% of the budget is for finishing a list that does not win.
        portfolio.run(&mut body, &start.unwrap_or_default(), 0.99);
    } else {
        portfolio.try_constructions();
        portfolio.race();
    }
}

impl Portfolio<'_, '_> {
    /// Tries a recipe within a share of the time that is left.
    fn construct(
        &mut self,
        start: &[Shift],
        recipe: Recipe,
        share: f64,
        slack: usize,
    ) -> Option<usize> {
        let part = self.budget.clone().take(share);
        let length = recipes::construct(self.incumbent, start, recipe, part, slack);
        self.incumbent.tick(part.overall(0.0));
        length
    }

    fn try_constructions(&mut self) {
        let Kind { side, tiles, groups, .. } = self.kind;
        if groups > side / 2 {
            // Very sparse tiles are better gathered by the search, which needs the time.
            let share = if self.kind.density() < 0.05 { 0.04 } else { 0.4 };
            self.construct(&[], recipes::ALIGN_AND_SPINES, 0.04, 1);
            if tiles > 2 * side && self.kind.density() < 0.25 {
                self.construct(&[], recipes::COMB, share, 1);
            }
            self.construct(&[], recipes::ALIGN_AND_MEND, share, 1);
        }
        for recipe in [recipes::SPINES, recipes::LONG_SPINES] {
            self.construct(&[], recipe, 0.03, 1);
        }
        self.draw_lots(recipes::STAIRS, 8, 0.03);
        self.draw_lots(recipes::EXTRUDE, 200, 0.04);
    }

    /// Tries a randomised recipe several times. Each try is quick if there are few groups.
    fn draw_lots(&mut self, recipe: Recipe, max_tries: usize, share: f64) {
        let Kind { side, groups, .. } = self.kind;
        let part = self.budget.clone().take(share);
        let affordable = part.expected_steps() as usize / (side * side * groups / 8).max(2000);
        for _ in (0..affordable.clamp(1, max_tries)).take_while(|_| !part.is_spent()) {
            recipes::construct(self.incumbent, &[], recipe, part, 1);
        }
    }

    /// Gives the winner of a race most of the time, and ends by polishing the best answer.
    fn race(&mut self) {
        let mut winner = self.find_winner();
        let mut polish = Entry { strategy: Strategy::Polish, ..winner };
        if !self.is_hopeless(&winner) {
            self.run(&mut winner, &[], 0.9);
        }
        let best = self.incumbent.shifts().to_vec();
        self.run(&mut polish, &best, 1.0);
    }

    fn is_hopeless(&self, entry: &Entry) -> bool {
        entry.shifts > 2 * self.incumbent.len()
    }

    fn find_winner(&mut self) -> Entry {
        use Strategy::{Body, Gather, Links, Tree};
        // Choose `Gather` without a race. A short run would underrate it, because most tiles would
        // not have reached the body yet.
        if self.kind.gathering().is_some_and(|shifts| 3 * shifts < 2 * self.incumbent.len()) {
            // `Gather` needs more time to finish: its list is long, and its last strays are far
            // from the body.
            let finishing = FINISHING_PER_CELL * (4 * self.kind.side.pow(2)) as u32;
            return Entry { finishing, ..Entry::new(Gather) };
        }
        let mut entries = Vec::from([Tree, Links, Body, Gather].map(Entry::new));
        for (share, max_steps, lag) in ROUNDS {
            if entries.len() == 1 || self.is_hopeless(&entries[0]) {
                break;
            }
            for entry in &mut entries {
                self.run(entry, &[], self.budget.share_for(max_steps, share));
            }
            sort_by_ranks(&mut entries, |entry| [entry.shifts, 0]);
            let most = entries[0].shifts as f64 * lag;
            entries.retain(|entry| entry.shifts as f64 <= most);
            entries.truncate(3);
        }
        entries.swap_remove(0)
    }

    /// Anneals from `start` for a share of what is left, and finishes the most promising list.
    fn run(&mut self, entry: &mut Entry, start: &[Shift], share: f64) {
        if self.incumbent.is_optimal() || self.budget.is_spent() {
            return;
        }
        let board = self.incumbent.board;
        let is_last = share > 0.5;
        let reserve = entry.finishing.max(FINISHING_PER_CELL * board.white.len() as u32);
        let part = self.budget.take(share).less(if is_last { reserve } else { Duration::ZERO });
        let before = self.incumbent.len();
        let mut previews = Previews::new(part);
        let mut preview =
            |incumbent: &mut Incumbent, draft: &[Shift]| previews.offer(incumbent, draft);
        let draft = search::anneal(self.incumbent, start, entry.strategy, part, &mut preview);

        let mut lengths = Vec::new();
        if self.budget.clock.was_stopped() {
            let grace = Budget::new(self.budget.clock.with_grace(GRACE), None);
            return recipes::finish_quickly(self.incumbent, &draft, grace);
        } else if !self.incumbent.is_optimal() && draft != start {
            let began = Instant::now();
            let share = if is_last { 1.0 } else { 0.15 };
            lengths.extend(self.construct(&draft, recipes::quickest_for(board, &draft), share, 3));
            entry.finishing = began.elapsed().mul_f64(1.2);
            for recipe in [recipes::EXTRUDE_AND_MEND, recipes::SPINES] {
                lengths.extend(self.construct(&draft, recipe, share / 5.0, 1));
            }
        }
        lengths.extend(Some(self.incumbent.len()).filter(|&now| now < before));
        // A strategy that found no shift worth making must not win over one that is merely slow.
        let stuck = if draft.is_empty() { before } else { 0 };
        let guessed = || stuck + draft.len() + GAP_COST * gaps_after(board, &draft);
        entry.shifts = lengths.into_iter().min().unwrap_or_else(guessed);
    }
}
