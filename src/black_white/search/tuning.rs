//! The annealer's weights and schedule. Energies are in shifts.
//!
//! A run *opens* with cheap groups, moves steadily to its *turn*, and then *closes*: groups become
//! dear, so that the last strays are brought in. The values were fitted on seeds above 100. With
//! the `tuning` feature, `GRIDWRIGHT_TUNING="name=value ..."` overrides them, and
//! `tree:name=value` does so for one strategy.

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
    /// The share of the run at which it turns to closing.
    turn: 0.92,
    /// It turns sooner if closing would otherwise have fewer steps than this for each group.
    closing_steps: 1700.0,
    open_temperature: 0.345,
    turn_temperature: 0.27,
    close_temperature: 0.38,
    /// The price of a group, before penalties.
    open_price: 0.5,
    turn_price: 1.22,
    close_price: 2.15,
    /// The pull per cell of gap, for the first `near_gap` cells beyond the one that the price covers.
    open_pull: 0.58,
    turn_pull: 1.25,
    near_gap: 4.0,
    /// How many times stronger the pull is further out.
    far_pull: 1.3,
    /// What a white tile in the hand costs beyond one at the best edge cell.
    hand_pull: -0.6,
    /// The steps added to the way through the hand, whose two shifts must come together.
    open_detour: 5.0,
    turn_detour: 8.0,
    /// What a stray adds, at each survey, to the pull on its cell and to the price around it.
    pull_penalty: 0.036,
    price_penalty: 0.02,
    /// The share of those that is added at the opening.
    open_penalties: 0.5,
    max_price_penalty: 3.2,
    /// The share of every penalty that is lost at each survey.
    decay: 0.005,
    /// How far pull and penalties are driven up while closing, if no answer is near.
    urgency: 5.0,
    /// With the tree energy, what a cell of bridge costs as a share of a group's price; 0 without.
    bridge_share: 0.0,
    /// Every sweep goes at least this many shifts back from the end, per cell of the side.
    min_depth: 2.0,
    /// Cursor steps between surveys, per cell of the side.
    survey_interval: 4.8,
    /// Penalties grow by the survey, so a short run has them more often, to have about this many.
    min_surveys: 800.0,
    /// The groups that a guess expects to save for each extra side of a cell that turns white,
    /// beside a stray and elsewhere. A loop saves none, but it may prevent a cut.
    hoped_join: 1.25,
    hoped_loop: 0.4,
    /// The groups that a guess expects for each extra side of a cell that turns black.
    feared_cut: 0.625,
    /// The groups that it expects of a cell that turns white beside a lone tile and nothing else.
    /// Mostly that tile has only slid there.
    feared_slide: 1.0,
    /// Insertions tried at each step.
    aims: 3.0,
    /// The share of aims that go to the stray itself rather than to a cell beside it.
    direct_aim: 0.33,
    /// Each thread has as many chains as can get this many steps for each group of the board.
    chain_steps: 20_000.0,
    /// The chains of each thread; 0 to choose by `chain_steps`.
    chains: 0.0,
    /// The share of the run between selections, and the share of the chains that each replaces.
    generation: 0.016,
    replaced_share: 0.24,
    /// How much of the work that a list leaves is counted when chains are ranked.
    ranked_work: 0.75,
    /// How much the strays' penalties count there. They mark the strays that are hard to bring in.
    ranked_penalty: 0.4,
    /// From this share of the run on, and at these intervals, chains return to the best list so far.
    first_return: 0.58,
    return_interval: 0.012,
    /// A return makes all chains alike, so a population has none before this share.
    population_return: 0.8,
    /// They are further apart if penalties would otherwise have fewer steps than this for each group.
    return_steps: 900.0,
    /// The shifts that a group, and a cell of gap, are taken to need when lists are compared.
    group_work: 1.1,
    gap_work: 1.05,
    /// The share of stretches between surveys that is taken back, and what a group counts for there.
    undone_share: 0.2,
    lenient_group_work: 0.6,
    /// How many times those figures have grown by the end of the run, when only the finisher is left.
    final_caution: 5.0,
}

/// On a large board a needless shift is seldom deleted again, so the opening is colder and more
/// sparing. A step costs several times more there, so the close and each chain need more of them.
const LARGE_BODY: Tuning = Tuning {
    closing_steps: 4000.0,
    open_temperature: 0.28,
    turn_temperature: 0.24,
    open_price: 0.33,
    open_pull: 0.5,
    turn_pull: 1.45,
    far_pull: 1.7,
    open_detour: 10.0,
    turn_detour: 20.0,
    pull_penalty: 0.028,
    price_penalty: 0.008,
    decay: 0.004,
    min_depth: 1.5,
    survey_interval: 7.5,
    feared_cut: 0.58,
    aims: 4.0,
    direct_aim: 0.22,
    chain_steps: 200_000.0,
    undone_share: 0.0,
    ..BODY
};
/// The least side that counts as large.
const LARGE_SIDE: usize = 160;

const GATHER: Tuning = Tuning {
    open_temperature: 0.1,
    turn_temperature: 0.15,
    open_pull: 0.15,
    open_detour: 10.0,
    turn_detour: 12.0,
    open_price: 0.2,
    open_penalties: 0.0,
    undone_share: 0.0,
    min_depth: 0.3,
    ..BODY
};

/// What the strategies with the tree energy have in common.
const BRIDGES: Tuning = Tuning {
    bridge_share: 1.0,
    turn: 0.85,
    close_temperature: 0.3,
    hoped_join: 1.5,
    hoped_loop: 1.5,
    feared_cut: 0.8125,
    feared_slide: 0.0,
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

/// A long bridge grows by about one cell for each survey, and only while a cell is worth more than
/// a shift. Checkpoints would take much of that growth back.
const TREE: Tuning = Tuning {
    turn_temperature: 0.25,
    close_temperature: 0.15,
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

/// Gaps count for much, because a list that has opened one is dear to finish again.
const POLISH: Tuning = Tuning {
    open_price: 1.2,
    turn_price: 1.5,
    first_return: 0.1,
    gap_work: 4.5,
    undone_share: 0.0,
    ..BRIDGES
};

/// A run on a large board is hurried if it has fewer steps than this for each shift that it needs.
const HURRIED_STEPS: f64 = 900.0;
const HURRIED_PULL: f64 = 0.7;
const HURRIED_TURN: f64 = 0.6;
/// A board is crowded, as noise is, if it has fewer cells than this for each group.
const CROWDED_CELLS: usize = 16;
const CROWDED_TURN: f64 = 0.5;
const CROWDED_RETURN: f64 = 0.3;
/// The earliest share of a run at which it turns.
const EARLIEST_TURN: f64 = 0.4;

/// A set of weights that suits a kind of board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::black_white) enum Strategy {
    /// Pulls strays to the largest group: for one body and its debris.
    Body,
    /// The same, cold and with a weak pull at first: for sparse tiles that must all travel.
    Gather,
    /// Pays for the bridges of a spanning tree: for large groups with gaps between them.
    Tree,
    /// Pays mostly for groups, and little for bridges: for dense noise.
    Links,
    /// The tree energy with dear groups, to shorten a list that wins already.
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

/// The values in force at one moment of a run.
pub(super) struct Phase {
    pub temperature: f64,
    pub price: f64,
    pub pull: f64,
    pub detour: f64,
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

    /// The constants as they suit a run of about so many steps on a board.
    pub fn fitted(mut self, steps: u64, side: usize, groups: usize) -> Self {
        if self.chains == 0.0 {
            // A few large groups are no less work than many small ones.
            let work = groups.max(side / 2) as f64;
            self.chains = (steps as f64 / (self.chain_steps * work)).round().max(1.0);
        }
        if side * side < CROWDED_CELLS * groups {
            // With so many groups, closing is most of the work, and a chain soon drifts.
            self.turn = self.turn.min(CROWDED_TURN);
            self.first_return = self.first_return.min(CROWDED_RETURN);
        } else if self.chains > 1.0 {
            self.first_return = self.first_return.max(self.population_return);
        }
        let steps = steps.max(1) as f64 / self.chains;
        // A cautious opening would leave most tiles on the way. The list grows with this figure.
        let travel = (side * groups.isqrt()) as f64;
        if side >= LARGE_SIDE && steps < HURRIED_STEPS * travel {
            self.open_pull = self.open_pull.max(HURRIED_PULL);
            self.turn = self.turn.min(HURRIED_TURN);
        }
        let needed_turn = 1.0 - self.closing_steps * groups as f64 / steps;
        self.turn = self.turn.min(needed_turn.max(EARLIEST_TURN));
        self.survey_interval =
            self.survey_interval.min((steps / self.min_surveys / side as f64).max(1.0));
        // A return also rebuilds the whole board, which must not take a noticeable share.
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

    /// The phase when `used` of the run has passed.
    #[inline(never)]
    pub fn phase(&self, used: f64, is_urgent: bool) -> Phase {
        let opened = (used / self.turn).min(1.0);
        let closed = self.closed(used);
        let linear = |open: f64, turn: f64| open + (turn - open) * opened;
        let geometric = |open: f64, turn: f64, close: f64| {
            open * (turn / open).powf(opened) * (close / turn).powf(closed)
        };
        let urgency = if is_urgent { 1.0 + closed * self.urgency } else { 1.0 };
        let penalties = linear(self.open_penalties, 1.0) * urgency * urgency;
        Phase {
            temperature: geometric(
                self.open_temperature,
                self.turn_temperature,
                self.close_temperature,
            ),
            price: geometric(self.open_price, self.turn_price, self.close_price),
            pull: geometric(self.open_pull, self.turn_pull, self.turn_pull) * urgency.sqrt(),
            detour: linear(self.open_detour, self.turn_detour),
            pull_penalty: self.pull_penalty * penalties,
            price_penalty: self.price_penalty * penalties,
        }
    }
}
