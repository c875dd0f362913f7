//! Pairs of simulated solvers that are extended until their verdict is clear, thousands of times.
//! `tests/cli/reports/settling.rs` does the same, fewer times, through the commands.

use gridwright_numerics::sequential::{critical_t, next_batch};

use super::measure::{Entry, Measure};
use super::paired::{Chances, Difference, LATER_RISK, Look, Outcome};
use crate::arena::store::format::{Objective, Record, Scoring, Verdict};
use crate::random::Rng;

const SCORINGS: [Option<Scoring>; 4] =
    [None, Some(Scoring::Absolute), Some(Scoring::Relative), Some(Scoring::Rank)];

/// Draws a score as a multiple of the input's scale. `None` is a failure.
type Draw = fn(&mut Rng) -> Option<f64>;
const SMOOTH: Draw = |rng| Some(1.0 + 0.02 * normal(rng));
const ROUGH: Draw = |rng| rng.chance(0.95).then(|| (0.3 * normal(rng).powi(2)).exp());

pub(super) fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.unit()).ln()).sqrt() * (std::f64::consts::TAU * rng.unit()).cos()
}

struct Pair {
    scoring: Option<Scoring>,
    draw: Draw,
    /// The deviation of the logarithm of an input's scale.
    spread: f64,
    gain: f64,
    first_seeds: u64,
    max_seeds: u64,
}

impl Pair {
    /// Returns the last outcome, and the number of seeds that each run has by then.
    fn settle(&self, seed: u64) -> (Outcome, u64) {
        let mut rng = Rng::new(seed);
        let objective = [Objective::Max, Objective::Min][seed as usize % 2];
        let mut measure = Measure::new(objective, self.scoring);
        let mut runs = [Vec::new(), Vec::new()];
        let (mut seeds, mut look) = (self.first_seeds, Look::First);
        loop {
            for input in runs[0].len() as u32..seeds as u32 {
                let scale = (self.spread * normal(&mut rng)).exp();
                for (run, gain) in runs.iter_mut().zip([self.gain, 0.0]) {
                    let score =
                        (self.draw)(&mut rng).map(|it| it * scale * (1.0 + objective.merit(gain)));
                    let verdict = score.map_or(Verdict::Wrong, |_| Verdict::Accepted);
                    let record =
                        Record { verdict, score: score.unwrap_or(0.0), ..Record::default() };
                    let entry = Entry::new(input, objective, Some(&record));
                    measure.add(&entry);
                    run.push(entry);
                }
            }
            let chances = Chances { look, ..Chances::ONE };
            let outcome = Difference::of(&measure, &runs[0], &runs[1], chances).unwrap().outcome;
            if outcome != Outcome::Unclear || seeds == self.max_seeds {
                return (outcome, seeds);
            }
            (seeds, look) = (self.max_seeds.min(seeds + next_batch(seeds)), Look::Later);
        }
    }

    /// Returns the percentage of trials whose outcome is one of these, and the mean number of seeds.
    fn rate(&self, outcomes: &[Outcome], trials: u64) -> (f64, f64) {
        let ends: Vec<_> = (0..trials).map(|seed| self.settle(seed)).collect();
        let count = ends.iter().filter(|end| outcomes.contains(&end.0)).count();
        let seeds: u64 = ends.iter().map(|end| end.1).sum();
        (100.0 * count as f64 / trials as f64, seeds as f64 / trials as f64)
    }
}

#[test]
#[ignore = "a full simulation"]
fn equal_solvers_are_seldom_told_apart_within_the_default_budget() {
    for scoring in SCORINGS {
        for (name, draw, spread) in [("2% noise", SMOOTH, 0.0), ("skewed and failing", ROUGH, 1.5)]
        {
            let pair = Pair { scoring, draw, spread, gain: 0.0, first_seeds: 30, max_seeds: 1030 };
            let (rate, _) = pair.rate(&[Outcome::Better, Outcome::Worse], 1000);
            println!("equal solvers, {scoring:?}, {name}: {rate:.1}% of 1000");
            assert!(rate <= 5.0);
        }
    }
}

#[test]
#[ignore = "a full simulation"]
fn a_look_after_each_of_ten_thousand_seeds_keeps_within_the_risk() {
    const TRIALS: u64 = 4000;
    let bounds: Vec<Option<f64>> =
        (1..=10_000).map(|count| critical_t(count, LATER_RISK)).collect();
    let errs = |seed: &u64| {
        let (mut rng, mut sum, mut squares) = (Rng::new(*seed), 0.0, 0.0);
        (1..).map(f64::from).zip(&bounds).any(|(count, bound)| {
            let difference = normal(&mut rng);
            (sum, squares) = (sum + difference, squares + difference * difference);
            let error = ((squares - sum * sum / count) / (count - 1.0) / count).sqrt();
            bound.is_some_and(|bound| (sum / count).abs() > bound * error)
        })
    };
    let rate = (0..TRIALS).filter(errs).count() as f64 / TRIALS as f64;
    println!("equal solvers, a look after every seed: {:.1}% of {TRIALS}", 100.0 * rate);
    assert!(rate <= LATER_RISK);
}

#[test]
#[ignore = "a full simulation"]
fn half_a_percent_is_settled_on_fewer_seeds_than_a_fixed_test_needs() {
    for scoring in SCORINGS {
        for first_seeds in [30, 100] {
            let pair = Pair {
                scoring,
                draw: SMOOTH,
                spread: 0.0,
                gain: 0.005,
                first_seeds,
                max_seeds: first_seeds + 1000,
            };
            let (rate, seeds) = pair.rate(&[Outcome::Better], 1000);
            println!(
                "a gain of 0.5%, {scoring:?}, from {first_seeds} seeds: {rate:.1}% of 1000, on {seeds:.0} seeds"
            );
            // Rank scoring sees only who wins each case, which is less to go by.
            assert!(scoring == Some(Scoring::Rank) || (rate >= 90.0 && seeds <= 336.0));
        }
    }
}

#[test]
fn a_short_simulation_tells_a_gain_from_none() {
    let pair = |draw, gain| Pair {
        scoring: None,
        draw,
        spread: 1.0,
        gain,
        first_seeds: 20,
        max_seeds: 200,
    };
    assert!(pair(ROUGH, 0.0).rate(&[Outcome::Better, Outcome::Worse], 400).0 <= 5.0);
    assert!(pair(SMOOTH, 0.015).rate(&[Outcome::Better], 100).0 >= 95.0);
}
