//! Simulated sweeps in which the better setting is known. `-- --nocapture` prints the error rates.

use super::Elimination;
use crate::arena::stats::measure::Entry;
use crate::arena::stats::simulation::normal;
use crate::arena::store::format::{Manifest, Objective, Record, Scoring, Verdict};
use crate::random::Rng;

const SWEEPS: usize = 100;

/// Draws the score of a setting on one case, to be maximised. `None` is a failure.
type Draw = fn(&mut Rng, usize) -> Option<f64>;

/// Runs until a setting is beaten. Returns that setting's index and the number of cases run.
fn first_beaten(
    rng: &mut Rng,
    settings: usize,
    max_cases: usize,
    draw: Draw,
) -> Option<(usize, usize)> {
    let mut manifest = Manifest::default();
    manifest.problem.objective = Objective::Max;
    manifest.problem.scoring = [None, Some(Scoring::Absolute)][usize::from(rng.chance(0.5))];
    let mut test = Elimination::new(&manifest, settings);
    let mut records = vec![Record::default(); settings];
    (1..=max_cases).find_map(|cases| {
        for (setting, record) in records.iter_mut().enumerate() {
            let score = draw(rng, setting);
            record.verdict = if score.is_some() { Verdict::Accepted } else { Verdict::Wrong };
            record.score = score.unwrap_or(0.0);
        }
        let entry = |record| Entry::new(cases as u32, Objective::Max, Some(record));
        test.observe(&records.iter().map(entry).collect::<Vec<_>>());
        let beaten = (0..settings).find(|&setting| test.beaten_by(setting).is_some())?;
        assert_eq!(
            test.is_settled(),
            (0..settings).filter_map(|at| test.beaten_by(at)).count() + 1 == settings
        );
        Some((beaten, cases))
    })
}

#[test]
fn equal_settings_are_told_apart_no_more_often_than_claimed() {
    let sweeps: [(&str, usize, Draw); 5] = [
        ("log-normal", 2, |rng, _| Some((0.5 * normal(rng)).exp())),
        ("heavy-tailed", 2, |rng, _| Some((1.0 - rng.unit()).powi(-2))),
        ("failing half the time", 2, |rng, _| rng.chance(0.5).then_some(1.0)),
        ("heavy-tailed", 5, |rng, _| Some((1.0 - rng.unit()).powi(-2))),
        ("failing half the time", 8, |rng, _| rng.chance(0.5).then_some(1.0)),
    ];
    for (name, settings, draw) in sweeps {
        let mut rng = Rng::new(1);
        let errors =
            (0..SWEEPS).filter_map(|_| first_beaten(&mut rng, settings, 150, draw)).count();
        println!("{settings} equal settings, {name}: {errors} of {SWEEPS} sweeps erred");
        assert!(errors * 20 <= SWEEPS, "{name}");
    }
}

#[test]
fn a_gain_that_rare_losses_cancel_wins_no_more_often_than_claimed() {
    let sweeps: [(&str, Draw); 2] = [
        // Setting 1 scores 2 points more 49 times in 50, and about 96 points less the other time.
        ("a rare collapse", |rng, setting| match setting {
            0 => Some(98.0),
            _ => Some(if rng.chance(0.02) { 98.0 * 0.02 } else { 100.0 }),
        }),
        // Setting 1 scores 10 points more 9 times in 10, and fails the other time.
        ("a rare failure", |rng, setting| match setting {
            0 => Some(90.0),
            _ => rng.chance(0.9).then_some(100.0),
        }),
    ];
    for (name, draw) in sweeps {
        let mut rng = Rng::new(1);
        let errors = (0..400).filter_map(|_| first_beaten(&mut rng, 2, 500, draw)).count();
        println!("2 equal settings, {name}: {errors} of 400 sweeps erred");
        assert!(errors <= 20, "{name}");
    }
}

#[test]
fn a_worse_setting_is_dropped_soon() {
    let sweeps: [(&str, usize, Draw); 4] = [
        ("always fails", 12, |_, setting| (setting == 0).then_some(1.0)),
        ("20% worse", 30, |rng, setting| Some([100.0, 80.0][setting] + 5.0 * normal(rng))),
        ("5% worse", 100, |rng, setting| Some([100.0, 95.0][setting] + 5.0 * normal(rng))),
        ("0.5% worse", 750, |rng, setting| Some([100.0, 99.5][setting] + 2.0 * normal(rng))),
    ];
    for (name, max_cases, draw) in sweeps {
        let mut rng = Rng::new(2);
        let stops: Vec<_> =
            (0..SWEEPS).filter_map(|_| first_beaten(&mut rng, 2, 800, draw)).collect();
        assert!(stops.iter().all(|&(beaten, _)| beaten == 1), "{name}");
        let mut cases: Vec<usize> = stops.iter().map(|&(_, cases)| cases).collect();
        cases.resize(SWEEPS, usize::MAX);
        cases.sort_unstable();
        println!("{name}: dropped after a median of {} cases", cases[SWEEPS / 2]);
        assert!(cases[SWEEPS / 2] <= max_cases, "{name}");
    }
}

#[test]
fn a_small_steady_gain_does_not_hide_a_failure_in_ten() {
    let draw: Draw = |rng, setting| match setting {
        0 => Some(99.0),
        _ => rng.chance(0.9).then_some(100.0),
    };
    let mut rng = Rng::new(3);
    let stops: Vec<_> = (0..SWEEPS).filter_map(|_| first_beaten(&mut rng, 2, 400, draw)).collect();
    assert!(stops.len() > SWEEPS / 2 && stops.iter().all(|&(beaten, _)| beaten == 1));
}
