//! Seeded records whose truth is known, read by the real `report`.
//!
//! `cargo test --release --test cli simulation -- --include-ignored --nocapture` prints the rates.

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::invented::{FAILED, Run, row};
use crate::test_dir::TestDir;

const SCORINGS: [&str; 4] = ["", " --scoring absolute", " --scoring relative", " --scoring rank"];

/// The inputs of one imagined contest.
struct World {
    rng: TestRng,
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
    fn new(seed: usize, is_rough: bool) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&(seed as u64).to_le_bytes());
        let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
        let spread = if is_rough { 1.5 } else { 0.2 };
        let scales = (0..1000).map(|_| 1000.0 * (spread * normal(&mut rng)).exp()).collect();
        Self { rng, objective: ["max", "min"][seed % 2], scales, is_rough }
    }

    /// A run with 5% noise on each case, which is truly better by `gain`.
    fn run(&mut self, cases: usize, gain: f64) -> Run {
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

type Scenario = fn(&mut World, &TestDir) -> [bool; 4];

/// Returns the percentage of trials with a verdict, with no scoring stated and under each of the three.
fn rates(name: &str, scenario: Scenario, is_rough: bool, trials: usize) -> [f64; 4] {
    let results: Vec<_> = (0..trials)
        .map(|seed| scenario(&mut World::new(seed, is_rough), &TestDir::new()))
        .collect();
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
#[ignore = "takes minutes"]
fn false_verdicts_are_rare_and_a_true_gain_is_seen() {
    let scenarios: [(&str, Scenario); 3] = [
        ("30 equal settings against an equal baseline", sweep_of_equal_settings),
        ("the latest of 30 equal runs", latest_of_equal_runs),
        ("100 seeds, then 1,000", extended_after_a_look),
    ];
    for (name, scenario) in scenarios {
        for is_rough in [false, true] {
            assert!(rates(name, scenario, is_rough, 600).iter().all(|&rate| rate <= 5.0), "{name}");
        }
    }
    // Rank scoring sees only who wins each case, which is less to go by.
    assert!(
        rates("a true gain of 2.5%", true_gain, false, 600)[..3].iter().all(|&rate| rate >= 80.0)
    );
}

#[test]
fn a_few_sweeps_of_equal_settings_give_no_verdict_and_a_true_gain_does() {
    assert!(
        rates("equal settings", sweep_of_equal_settings, true, 6).iter().all(|&rate| rate < 20.0)
    );
    assert!(rates("a true gain", true_gain, false, 10)[..3].iter().all(|&rate| rate >= 70.0));
}

#[test]
fn no_two_views_of_the_same_records_disagree() {
    for seed in 0..24 {
        let (dir, mut world) = (TestDir::new(), World::new(seed, seed % 3 == 0));
        for (hour, name) in ["a", "b", "c", "d"].into_iter().enumerate() {
            let gain = 0.2 * world.rng.random::<f64>();
            world.run(40, gain).at_hour(hour).save(&dir, &format!("runs/{name}"));
        }
        let flags = SCORINGS[seed / 2 % 4];
        let history = dir.json(&format!("report --json{flags}"));
        let runs = history["runs"].as_array().unwrap();
        let value = |name: &Value| {
            runs.iter().find(|run| run["name"] == *name).unwrap()["value"].as_f64().unwrap()
        };
        let ranking = dir.json(&format!("report --rank --json{flags}"));
        let places = ranking["ranking"]["places"].as_array().unwrap();
        assert_eq!(places[0]["name"], history["best"]);
        assert!(
            places.is_sorted_by(|a, b| value(&a["name"]) >= value(&b["name"]) - 1e-9),
            "seed {seed}"
        );
        assert!(places.iter().all(|place| place["outcome"] != "better"));
        let named = dir.json(&format!("report runs/d runs/a runs/b runs/c --json{flags}"));
        for pair in
            [&history, &named].into_iter().flat_map(|report| report["pairs"].as_array().unwrap())
        {
            let lead = value(&pair["run"]) - value(&pair["baseline"]);
            let (low, high) = (
                pair["difference"]["low"].as_f64().unwrap(),
                pair["difference"]["high"].as_f64().unwrap(),
            );
            let conclusion = pair["conclusion"].as_str().unwrap();
            match pair["outcome"].as_str().unwrap() {
                "better" => {
                    assert!(lead > 0.0 && low > 0.0 && conclusion.starts_with("Better"))
                }
                "worse" => {
                    assert!(lead < 0.0 && high < 0.0 && conclusion.starts_with("Worse"))
                }
                _ => assert!((low <= 0.0 && high >= 0.0) || conclusion.contains("`scoring`")),
            }
        }
        assert!(
            named["runs"]
                .as_array()
                .unwrap()
                .iter()
                .all(|run| (run["value"].as_f64().unwrap() - value(&run["name"])).abs() < 1e-9)
        );
        let text = dir.output(&format!("report{flags}"));
        assert!(row(&text, history["best"].as_str().unwrap()).contains(&"best"), "{text}");
    }
}
