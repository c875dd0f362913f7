//! Seeded records whose truth is known, read by the real `report`.
//!
//! `.ci/run simulate` runs the full simulations, and prints the rates.

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::invented::{FAILED, Run};
use crate::test_dir::TestDir;

pub const SCORINGS: [&str; 4] =
    ["", " --scoring absolute", " --scoring relative", " --scoring rank"];

/// The inputs of one imagined contest.
pub struct World {
    pub rng: TestRng,
    objective: &'static str,
    scales: Vec<f64>,
    /// Whether scores have a heavy tail, and 5% of cases fail.
    is_rough: bool,
}

fn normal(rng: &mut impl Rng) -> f64 {
    (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt()
        * (std::f64::consts::TAU * rng.random::<f64>()).cos()
}

impl World {
    pub fn new(seed: usize, is_rough: bool) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&(seed as u64).to_le_bytes());
        let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
        let spread = if is_rough { 1.5 } else { 0.2 };
        let scales = (0..1000).map(|_| 1000.0 * (spread * normal(&mut rng)).exp()).collect();
        Self { rng, objective: ["max", "min"][seed % 2], scales, is_rough }
    }

    /// A run with 5% noise on each case, which is truly better by `gain`.
    pub fn run(&mut self, cases: usize, gain: f64) -> Run {
        let factor = if self.objective == "max" { 1.0 + gain } else { 1.0 / (1.0 + gain) };
        let mut score = |scale: &f64| match self.is_rough {
            true if self.rng.random_bool(0.05) => FAILED,
            true => scale * factor * (0.3 * normal(&mut self.rng).abs().powi(2)).exp(),
            false => scale * factor * (1.0 + 0.05 * normal(&mut self.rng)),
        };
        Run::new(self.objective, &self.scales[..cases].iter().map(&mut score).collect::<Vec<_>>())
    }
}

/// Returns the verdicts on the latest run under each scoring.
fn outcomes(dir: &TestDir) -> [Vec<Value>; 4] {
    let of_pairs = |report: Value| {
        report["pairs"].as_array().unwrap().iter().map(|pair| pair["outcome"].clone()).collect()
    };
    SCORINGS.map(|flags| of_pairs(dir.json(&format!("report --json{flags}"))))
}

fn has_verdict(dir: &TestDir) -> [bool; 4] {
    outcomes(dir)
        .map(|outcomes| outcomes.iter().any(|outcome| outcome == "better" || outcome == "worse"))
}

fn sweep_of_equal_settings(world: &mut World, dir: &TestDir) -> [bool; 4] {
    world.run(100, 0.0).at_hour(0).save(dir, "runs/baseline");
    for value in 0..30 {
        let run = world
            .run(100, 0.0)
            .at_hour(1)
            .with("settings", json!([{"name": "K", "value": value.to_string()}]));
        run.save(dir, &format!("runs/sweep/{value}"));
    }
    has_verdict(dir)
}

fn latest_of_equal_runs(world: &mut World, dir: &TestDir) -> [bool; 4] {
    (0..30)
        .for_each(|number| world.run(100, 0.0).at_hour(0).save(dir, &format!("runs/{number:02}")));
    has_verdict(dir)
}

fn extended_after_a_look(world: &mut World, dir: &TestDir) -> [bool; 4] {
    let mut runs = [world.run(1000, 0.0), world.run(1000, 0.0)];
    let mut look = |cases: usize, extensions: u32| {
        for (run, name) in runs.iter_mut().zip(["runs/a", "runs/b"]) {
            let manifest = Run::new(world.objective, &vec![0.0; cases])
                .at_hour(0)
                .with("extensions", json!(extensions))
                .manifest;
            Run { manifest, results: run.results[..cases].to_vec() }.save(dir, name);
        }
        has_verdict(dir)
    };
    let (first, second) = (look(100, 0), look(1000, 1));
    std::array::from_fn(|at| first[at] || second[at])
}

fn true_gain(world: &mut World, dir: &TestDir) -> [bool; 4] {
    world.run(100, 0.0).at_hour(0).save(dir, "runs/a");
    world.run(100, 0.025).at_hour(1).save(dir, "runs/b");
    outcomes(dir).map(|outcomes| outcomes[0] == "better")
}

/// The variable TRIALS asks for a longer simulation.
pub fn trials_or(count: usize) -> usize {
    std::env::var("TRIALS").map_or(count, |it| it.parse().unwrap())
}

/// Runs the trials on all cores. Each gets its number as a seed.
pub fn in_parallel<T: Send>(trials: usize, trial: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let part = |first| (first..trials).step_by(threads).map(&trial).collect::<Vec<T>>();
        let parts: Vec<_> = (0..threads).map(|first| scope.spawn(move || part(first))).collect();
        parts.into_iter().flat_map(|part| part.join().unwrap()).collect()
    })
}

type Scenario = fn(&mut World, &TestDir) -> [bool; 4];

/// Returns the percentage of trials with a verdict, with no scoring stated and under each of the three.
fn rates(name: &str, scenario: Scenario, is_rough: bool, trials: usize) -> [f64; 4] {
    let trials = trials_or(trials);
    let results =
        in_parallel(trials, |seed| scenario(&mut World::new(seed, is_rough), &TestDir::new()));
    let rates = std::array::from_fn(|at| {
        100.0 * results.iter().filter(|it| it[at]).count() as f64 / trials as f64
    });
    println!(
        "{name}{}: {rates:.1?}% of {trials}",
        if is_rough { ", skewed and failing" } else { "" }
    );
    rates
}

#[test]
#[ignore = "a full simulation"]
fn false_verdicts_are_rare() {
    let scenarios: [(&str, Scenario); 3] = [
        ("30 equal settings against an equal baseline", sweep_of_equal_settings),
        ("the latest of 30 equal runs", latest_of_equal_runs),
        ("100 seeds, then 1,000", extended_after_a_look),
    ];
    for (name, scenario) in scenarios {
        for is_rough in [false, true] {
            assert!(rates(name, scenario, is_rough, 200).iter().all(|&rate| rate <= 5.0), "{name}");
        }
    }
}

#[test]
#[ignore = "a full simulation"]
fn a_true_gain_is_seen_at_the_first_look() {
    // Rank scoring sees only who wins each case, which is less to go by.
    assert!(
        rates("a true gain of 2.5%", true_gain, false, 600)[..3].iter().all(|&rate| rate >= 80.0)
    );
}
