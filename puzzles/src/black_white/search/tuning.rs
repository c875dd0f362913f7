//! The annealer's weights and schedule. Energies and temperatures are in shifts: one shift costs 1.
//! The parent module defines *stray*, *body*, *price*, *pull*, *penalty* and *survey*.
//!
//! A run has two phases. In the *opening phase*, each weight moves from its `open_` value to its
//! `turn_` value. In the *closing phase*, the price moves on to `close_price`. Groups are cheap at
//! first and expensive at the end, so that the last strays are joined to the body.
//!
//! The values were fitted on seeds above 100. With the `tuning` feature,
//! `GRIDWRIGHT_TUNING="name=value ..."` overrides them, and `tree:name=value` does so for one
//! strategy.

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $value:expr,)*) => {
        #[derive(Clone)]
        pub(super) struct Tuning {
            $($(#[$doc])* pub $name: f64,)*
        }

        const BODY: Tuning = Tuning { $($name: $value,)* };

        impl Tuning {
            #[cfg(feature = "tuning")]
            fn set(&mut self, name: &str, value: f64) -> Option<()> {
                match name {
                    $(stringify!($name) => self.$name = value,)*
                    _ => return None,
                }
                Some(())
            }
        }
    };
}

constants! {
    /// The fraction of the run after which the closing phase starts.
    turn: 0.92,
    /// The closing phase starts sooner if a chain would otherwise spend fewer steps in it than
    /// this, per group of the starting board.
    closing_steps: 1700.0,
    open_temperature: 0.345,
    turn_temperature: 0.27,
    /// The energy of one group, before penalties.
    open_price: 0.5,
    turn_price: 1.22,
    close_price: 2.15,
    /// The energy of a tile per cell of its gap to the body. The first cell is free, because the
    /// group's price covers it.
    open_pull: 0.58,
    turn_pull: 1.25,
    /// How many cells of a gap, after the first, are charged at the normal pull.
    near_gap: 4.0,
    /// The factor on the pull for the cells of a gap beyond `near_gap`.
    far_pull: 1.3,
    /// The extra distance, in cells, of a route that leaves the board and returns through the hand.
    /// Such a route is harder to find, because its two shifts must be consecutive.
    detour: 6.0,
    /// The energy that each survey adds to the pull on a stray's cell.
    pull_penalty: 0.036,
    /// The energy that each survey adds to the group price in the 3 x 3 cells around a stray.
    price_penalty: 0.02,
    /// The factor on `pull_penalty` and `price_penalty` at the start of a run. It rises to 1 during
    /// the opening phase.
    open_penalties: 0.5,
    max_price_penalty: 3.2,
    /// The fraction of every penalty that is removed at each survey.
    decay: 0.005,
    /// Raises the pull and the penalties in the closing phase, while the list does not win and the
    /// best answer is longer than the list plus one shift per group. A factor grows from 1 to
    /// `1 + urgency`. The pull is multiplied by its square root, and new penalties by its square.
    urgency: 5.0,
    /// The energy of one bridge cell, as a fraction of a group's price. 0 turns bridges off.
    bridge_share: 0.0,
    /// The minimum number of shifts that the cursor sweeps back from the end of the list, as a
    /// multiple of the board's side.
    min_depth: 2.0,
    /// The cursor steps between surveys, as a multiple of the board's side.
    survey_interval: 4.8,
    /// A short run surveys more often, so that each chain gets about this many surveys. Penalties
    /// grow only at a survey.
    min_surveys: 800.0,
    /// For the quick cost estimate in `guesses`. A cell that turns white may connect several
    /// *sides*: sets of white neighbours that are not joined within the 8 cells around it. Next to
    /// a stray, each side after the first is assumed to remove this many groups.
    hoped_join: 1.125,
    /// Replaces `hoped_join` for a cell that is not next to a stray. There the sides usually belong
    /// to one group already, so the new tile only closes a loop. A loop removes no group, but it
    /// may prevent a later split.
    hoped_loop: 0.4,
    /// For the quick cost estimate: when a cell turns black, each of its sides after the first is
    /// assumed to add this many groups.
    feared_cut: 0.5625,
    /// The fraction of insertion targets that are a stray's own cell, not a cell next to it.
    direct_aim: 0.33,
    /// The steps that one chain needs per group of the starting board. This sets how many chains a
    /// thread runs.
    chain_steps: 20_000.0,
    /// The number of chains per thread. With 0, `chain_steps` decides.
    chains: 0.0,
    /// The fraction of the run between selections, in which the best chains replace the worst.
    generation: 0.016,
    /// The fraction of the chains that each selection replaces.
    replaced_share: 0.24,
    /// When chains are ranked: the weight of the estimated shifts that a list still needs to win.
    ranked_work: 0.75,
    /// When chains are ranked: the weight of the strays' penalties. A high penalty marks a stray
    /// that is hard to join to the body.
    ranked_penalty: 0.4,
    /// The fraction of the run at which chains that have fallen behind first restart from the best
    /// list so far.
    first_return: 0.58,
    /// The fraction of the run between restarts from the best list.
    return_interval: 0.012,
    /// With several chains per thread, no restart from the best list comes before this fraction of
    /// the run, because a restart makes the chains alike.
    population_return: 0.8,
    /// The minimum steps of a chain between restarts, per group of the starting board, so that
    /// penalties have time to grow. The interval is still at most a fifth of the run.
    return_steps: 900.0,
    /// When lists are compared: the shifts that each remaining group is assumed to need.
    group_work: 1.1,
    /// When lists are compared: the shifts that each cell of a gap, after the first, is assumed to
    /// need.
    gap_work: 1.05,
    /// The fraction of the intervals between surveys whose edits `checkpoint` undoes.
    undone_share: 0.2,
    /// The factor on `group_work` and `gap_work` at the end of the run, when
    /// only constructions can finish a list. It grows from 1 during the closing phase.
    final_caution: 5.0,
}

/// On a large board a needless shift is seldom deleted again, so the opening phase is colder and
/// adds fewer shifts. A step also takes several times longer there, so `closing_steps` and
/// `chain_steps` are higher.
const LARGE_BODY: Tuning = Tuning {
    closing_steps: 4000.0,
    open_temperature: 0.28,
    turn_temperature: 0.24,
    open_price: 0.33,
    open_pull: 0.5,
    turn_pull: 1.45,
    far_pull: 1.7,
    detour: 15.0,
    pull_penalty: 0.028,
    price_penalty: 0.008,
    decay: 0.004,
    min_depth: 1.5,
    survey_interval: 7.5,
    direct_aim: 0.22,
    chain_steps: 200_000.0,
    undone_share: 0.0,
    ..BODY
};
/// The minimum side of a board that counts as large.
const LARGE_SIDE: usize = 160;

const GATHER: Tuning = Tuning {
    open_temperature: 0.1,
    turn_temperature: 0.15,
    open_pull: 0.15,
    detour: 11.0,
    open_price: 0.2,
    open_penalties: 0.0,
    undone_share: 0.0,
    min_depth: 0.3,
    ..BODY
};

/// The weights shared by the strategies that use `bridges`.
const BRIDGES: Tuning = Tuning {
    bridge_share: 1.0,
    turn: 0.85,
    hoped_join: 1.5,
    hoped_loop: 1.5,
    feared_cut: 0.8125,
    open_price: 0.5,
    turn_price: 1.2,
    close_price: 3.0,
    pull_penalty: 0.0,
    price_penalty: 0.08,
    max_price_penalty: 6.0,
    decay: 0.02,
    chain_steps: 100_000.0,
    ranked_penalty: 0.0,
    population_return: 0.0,
    group_work: 2.5,
    gap_work: 2.0,
    final_caution: 2.0,
    ..BODY
};

/// A long gap is filled by about one cell per survey, and only while a bridge cell costs more than
/// a shift. Checkpoints would undo much of that progress, so they are off.
const TREE: Tuning = Tuning {
    turn_temperature: 0.25,
    open_price: 1.5,
    turn_price: 2.4,
    price_penalty: 0.25,
    min_surveys: 4000.0,
    direct_aim: 0.45,
    group_work: 3.5,
    gap_work: 3.0,
    undone_share: 0.0,
    ..BRIDGES
};

const LINKS: Tuning = Tuning {
    bridge_share: 0.3,
    open_pull: 0.2,
    turn_pull: 0.4,
    max_price_penalty: 8.0,
    undone_share: 0.0,
    ..BRIDGES
};

/// `gap_work` is high, because a list that has opened a gap needs many shifts to win again.
const POLISH: Tuning = Tuning {
    open_price: 1.2,
    turn_price: 1.5,
    first_return: 0.1,
    gap_work: 4.5,
    undone_share: 0.0,
    ..BRIDGES
};

/// A run on a large board is *hurried* if a chain has fewer steps than this per shift that the
/// answer is expected to need.
const HURRIED_STEPS: f64 = 900.0;
/// The minimum `open_pull` of a hurried run.
const HURRIED_PULL: f64 = 0.7;
/// The maximum `turn` of a hurried run.
const HURRIED_TURN: f64 = 0.6;
/// `closing_steps` cannot start the closing phase before this fraction of the run.
const EARLIEST_TURN: f64 = 0.4;

/// A set of weights that suits a kind of board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::black_white) enum Strategy {
    /// Pulls strays to the largest group: for one body and its debris.
    Body,
    /// Like `Body`, but colder and with a weak pull at first: for sparse tiles that must all move.
    Gather,
    /// Minimises the bridges of a spanning tree: for large groups with gaps between them.
    Tree,
    /// Mostly minimises the number of groups, with cheap bridges: for dense noise.
    Links,
    /// Uses bridges and a high group price, to shorten a list that already wins.
    Polish,
}

impl Strategy {
    pub(super) fn tuning(self, side: usize) -> Tuning {
        let tuning = match self {
            Self::Body if side >= LARGE_SIDE => LARGE_BODY,
            Self::Body => BODY,
            Self::Gather => GATHER,
            Self::Tree => TREE,
            Self::Links => LINKS,
            Self::Polish => POLISH,
        };
        #[cfg(feature = "tuning")]
        let tuning = tuning.overridden(self);
        tuning
    }
}

/// The weights that apply at one moment of a run.
pub(super) struct Phase {
    pub temperature: f64,
    pub price: f64,
    pub pull: f64,
    pub pull_penalty: f64,
    pub price_penalty: f64,
}

impl Tuning {
    #[cfg(feature = "tuning")]
    fn overridden(mut self, strategy: Strategy) -> Self {
        for setting in std::env::var("GRIDWRIGHT_TUNING").unwrap_or_default().split_whitespace() {
            let (only, setting) = setting.split_once(':').unwrap_or(("", setting));
            if !only.is_empty() && !only.eq_ignore_ascii_case(&format!("{strategy:?}")) {
                continue;
            }
            let applied = setting
                .split_once('=')
                .and_then(|(name, value)| self.set(name, value.parse().ok()?));
            assert!(applied.is_some(), "GRIDWRIGHT_TUNING has no setting {setting:?}");
        }
        self
    }

    /// Adapts the schedule to the board, and to a run of about `steps` steps per thread.
    pub fn fitted(mut self, steps: u64, side: usize, groups: usize) -> Self {
        if self.chains == 0.0 {
            // A few large groups are no less work than many small ones.
            let work = groups.max(side / 2) as f64;
            self.chains = (steps as f64 / (self.chain_steps * work)).round().max(1.0);
        }
        if self.chains > 1.0 {
            self.first_return = self.first_return.max(self.population_return);
        }
        let steps = steps.max(1) as f64 / self.chains;
        // With a weak pull, most tiles would not reach the body in time. The length of the answer
        // grows with `travel`.
        let travel = (side * groups.isqrt()) as f64;
        if side >= LARGE_SIDE && steps < HURRIED_STEPS * travel {
            self.open_pull = self.open_pull.max(HURRIED_PULL);
            self.turn = self.turn.min(HURRIED_TURN);
        }
        let needed_turn = 1.0 - self.closing_steps * groups as f64 / steps;
        self.turn = self.turn.min(needed_turn.max(EARLIEST_TURN));
        self.survey_interval =
            self.survey_interval.min((steps / self.min_surveys / side as f64).max(1.0));
        // A restart from the best list rebuilds the whole board, so restarts must be rare enough to
        // take little of the time.
        let between_returns = (self.return_steps * groups as f64).max((2 * side * side) as f64);
        self.return_interval = self.return_interval.max(between_returns / steps).min(0.2);
        self
    }

    fn closed(&self, used: f64) -> f64 {
        ((used - self.turn) / (1.0 - self.turn)).max(0.0)
    }

    pub fn caution(&self, used: f64) -> f64 {
        1.0 + (self.final_caution - 1.0) * self.closed(used)
    }

    /// The weights after the fraction `used` of the run.
    #[inline(never)]
    pub fn phase(&self, used: f64, is_urgent: bool) -> Phase {
        let opened = (used / self.turn).min(1.0);
        let closed = self.closed(used);
        let geometric = |open: f64, turn: f64| open * (turn / open).powf(opened);
        let closing = (self.close_price / self.turn_price).powf(closed);
        let urgency = if is_urgent { 1.0 + closed * self.urgency } else { 1.0 };
        let penalties =
            (self.open_penalties + (1.0 - self.open_penalties) * opened) * urgency * urgency;
        Phase {
            temperature: geometric(self.open_temperature, self.turn_temperature),
            price: geometric(self.open_price, self.turn_price) * closing,
            pull: geometric(self.open_pull, self.turn_pull) * urgency.sqrt(),
            pull_penalty: self.pull_penalty * penalties,
            price_penalty: self.price_penalty * penalties,
        }
    }
}
