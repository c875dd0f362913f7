//! Every constant of the search. Energies are in shifts; rates are tries per cursor step.
//!
//! A run *opens* with cheap groups, moves steadily to its *turn*, and then *closes*: groups become
//! dear, so that the last strays are brought in. The values come from a stochastic search over
//! seeds above 100. With the `tuning` feature, `GRIDWRIGHT_TUNING="name=value ..."` overrides them.

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $value:expr,)*) => {
        #[derive(Clone)]
        pub(super) struct Tuning {
            $($(#[$doc])* pub $name: f64,)*
        }

        const TUNED: Tuning = Tuning { $($name: $value,)* };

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
    turn: 0.9,
    /// It turns sooner if closing would otherwise have fewer steps than this for each group.
    closing_steps: 1700.0,
    earliest_turn: 0.4,
    open_temperature: 0.345,
    turn_temperature: 0.27,
    close_temperature: 0.3,
    /// The price of a group, before heat.
    open_price: 0.6,
    turn_price: 1.25,
    close_price: 2.3,
    /// The pull per cell of gap, for the first `near_gap` cells beyond the one that the price covers.
    open_pull: 0.58,
    turn_pull: 1.25,
    near_gap: 4.0,
    /// How many times stronger the pull is further out.
    far_pull: 1.3,
    /// What a white tile in the hand costs beyond one at the best edge cell.
    hand_pull: -0.6,
    /// The steps added to the way through the hand, whose two shifts must come together.
    open_toll: 5.0,
    turn_toll: 8.0,
    /// What a stray adds, at each survey, to the pull on its cell and to the price around it.
    open_pull_heating: 0.022,
    turn_pull_heating: 0.036,
    open_price_heating: 0.011,
    turn_price_heating: 0.02,
    most_price_heat: 3.2,
    /// The share of heat that is lost at each survey.
    pull_cooling: 0.004,
    price_cooling: 0.006,
    /// How far pull and heating are driven up while closing, if no answer is near.
    urgency: 5.0,
    /// Whether groups one cell from the body count as part of it.
    links_groups: 1.0,
    /// The groups that a guess expects for each extra side of a cell that turns white, or black.
    hoped_join: 1.53,
    feared_cut: 0.815,
    /// Cursor steps between surveys, per cell of the side.
    survey_interval: 5.5,
    /// Heat grows by the survey, so a short run has them more often, to have about this many.
    least_surveys: 800.0,
    insertions: 2.5,
    /// The share of aims that go to the stray itself rather than to a cell beside it.
    direct_aim: 0.33,
    /// After a deletion, the tries at a substitute.
    repairs: 9.0,
    /// The most damage, in groups, for which a substitute is sought.
    repairable: 1.6,
    /// The chance that a shift which fills the hand is given a partner that empties it.
    insertion_pairing: 0.3,
    deletion_pairing: 0.74,
    partners: 8.0,
    /// The most damage that a partner is expected to make good.
    partner_slack: 0.8,
    swaps: 0.7,
    /// From this share of the run on, and at these intervals, chains return to the best list so far.
    first_rally: 0.58,
    rally_interval: 0.012,
    /// They are further apart if heat would otherwise have fewer steps than this for each group.
    rally_steps: 900.0,
    /// With several threads, rallies are this many times as frequent.
    team_haste: 2.0,
    /// The shifts that a group, and a cell of gap, are taken to need when lists are compared.
    group_work: 1.2,
    gap_work: 0.9,
    /// The share of stretches between surveys that is taken back, and what a group counts for there.
    undone_share: 0.24,
    group_disorder: 0.6,
    /// How many times those figures have grown by the end of the run, when only the finisher is left.
    final_caution: 5.0,
}

/// The values in force at one moment of a run.
pub(super) struct Phase {
    pub temperature: f64,
    pub price: f64,
    pub pull: f64,
    pub toll: f64,
    pub pull_heating: f64,
    pub price_heating: f64,
}

impl Tuning {
    #[cfg(not(feature = "tuning"))]
    pub fn get() -> Self {
        TUNED
    }

    /// Panics on a misspelt setting, which would otherwise spoil an experiment in silence.
    #[cfg(feature = "tuning")]
    pub fn get() -> Self {
        let mut tuning = TUNED;
        for setting in std::env::var("GRIDWRIGHT_TUNING").unwrap_or_default().split_whitespace() {
            let applied = setting
                .split_once('=')
                .and_then(|(name, value)| tuning.set(name, value.parse().ok()?));
            assert!(applied.is_some(), "GRIDWRIGHT_TUNING has no setting {setting:?}");
        }
        tuning
    }

    /// The constants as they suit a run of about so many steps on a board.
    pub fn fitted(mut self, steps: u64, side: usize, groups: usize) -> Self {
        let steps = steps.max(1) as f64;
        let needed_turn = 1.0 - self.closing_steps * groups as f64 / steps;
        self.turn = self.turn.min(needed_turn.max(self.earliest_turn));
        self.survey_interval =
            self.survey_interval.min((steps / self.least_surveys / side as f64).max(1.0));
        // A rally also rebuilds the whole board, which must not take a noticeable share.
        let between_rallies = (self.rally_steps * groups as f64).max((2 * side * side) as f64);
        self.rally_interval = self.rally_interval.max(between_rallies / steps).min(0.2);
        self
    }

    fn closed(&self, used: f64) -> f64 {
        ((used - self.turn) / (1.0 - self.turn)).max(0.0)
    }

    pub fn caution(&self, used: f64) -> f64 {
        1.0 + (self.final_caution - 1.0) * self.closed(used)
    }

    /// The phase when `used` of the run has passed.
    pub fn phase(&self, used: f64, is_urgent: bool) -> Phase {
        let opened = (used / self.turn).min(1.0);
        let closed = self.closed(used);
        let linear = |open: f64, turn: f64| open + (turn - open) * opened;
        let geometric = |open: f64, turn: f64, close: f64| {
            open * (turn / open).powf(opened) * (close / turn).powf(closed)
        };
        let urgency = if is_urgent { 1.0 + closed * self.urgency } else { 1.0 };
        Phase {
            temperature: geometric(
                self.open_temperature,
                self.turn_temperature,
                self.close_temperature,
            ),
            price: geometric(self.open_price, self.turn_price, self.close_price),
            pull: linear(self.open_pull, self.turn_pull) * urgency.sqrt(),
            toll: linear(self.open_toll, self.turn_toll),
            pull_heating: linear(self.open_pull_heating, self.turn_pull_heating)
                * urgency
                * urgency,
            price_heating: linear(self.open_price_heating, self.turn_price_heating)
                * urgency
                * urgency,
        }
    }
}

/// Adds to the number of edits that this process has priced, and returns the total. For benchmarks.
#[cfg(feature = "tuning")]
pub fn count_proposals(more: u64) -> u64 {
    static TOTAL: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
    TOTAL.fetch_add(more, std::sync::atomic::Ordering::Relaxed) + more
}
