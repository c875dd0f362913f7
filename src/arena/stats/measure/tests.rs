use super::*;
use crate::arena::store::format::{Record, Verdict};
use crate::random::Rng;

const SCORINGS: [Scoring; 3] = [Scoring::Absolute, Scoring::Relative, Scoring::Rank];

fn entry(input: u32, objective: Objective, score: Option<f64>) -> Entry {
    let verdict = if score.is_some() { Verdict::Accepted } else { Verdict::Crashed };
    let record = Record { verdict, score: score.unwrap_or(0.0), ..Record::default() };
    Entry::new(input, objective, Some(&record))
}

fn values(objective: Objective, scoring: Scoring, scores: &[Option<f64>]) -> Vec<f64> {
    let entries: Vec<Entry> = scores.iter().map(|&score| entry(0, objective, score)).collect();
    let mut measure = Measure::new(objective, Some(scoring));
    entries.iter().for_each(|entry| measure.add(entry));
    entries.iter().map(|entry| measure.value(scoring, entry)).collect()
}

#[test]
fn each_scoring_gives_the_contests_values() {
    let scores = [Some(200.0), Some(50.0), Some(50.0), None];
    let of = |objective, scoring| values(objective, scoring, &scores);
    assert_eq!(of(Objective::Max, Scoring::Absolute), [200.0, 50.0, 50.0, 0.0]);
    assert_eq!(of(Objective::Min, Scoring::Absolute), [-200.0, -50.0, -50.0, -400.0]);
    assert_eq!(of(Objective::Max, Scoring::Relative), [100.0, 25.0, 25.0, 0.0]);
    assert_eq!(of(Objective::Min, Scoring::Relative), [25.0, 100.0, 100.0, 0.0]);
    assert_eq!(of(Objective::Max, Scoring::Rank), [100.0, 62.5, 62.5, 0.0]);
}

#[test]
fn values_follow_the_scores_and_a_failure_comes_last_whatever_the_signs() {
    let mut rng = Rng::new(1);
    for round in 0..3000 {
        let objective = [Objective::Min, Objective::Max][round % 2];
        let mut score = || rng.chance(0.8).then(|| (rng.unit() * 9.0).floor() - 4.0);
        let scores = [score(), score(), score()];
        let values = values(objective, SCORINGS[round % 3], &scores);
        for (one, other) in [(0, 1), (1, 0), (0, 2), (2, 0)] {
            let merit = |at: usize| scores[at].map(|score| objective.merit(score));
            assert!(merit(one) < merit(other) || values[one] >= values[other], "{scores:?}");
        }
    }
}

#[test]
fn a_crash_is_worse_than_a_perfect_zero() {
    let values = values(Objective::Min, Scoring::Absolute, &[Some(0.0), None]);
    assert!(values[1] < values[0]);
}

#[test]
fn a_perfect_zero_leaves_the_other_scores_in_order() {
    let values =
        values(Objective::Min, Scoring::Relative, &[Some(0.0), Some(5.0), Some(15.0), None]);
    assert_eq!(values, [100.0, 50.0, 25.0, 0.0]);
}

#[test]
fn an_input_that_only_one_run_has_earns_no_relative_score() {
    let own = [entry(0, Objective::Max, Some(40.0)), entry(1, Objective::Max, Some(7.0))];
    let mut measure = Measure::new(Objective::Max, None);
    own.iter().for_each(|entry| measure.add(entry));
    assert_eq!(measure.means(&own).relative_score, None);
    measure.add(&entry(0, Objective::Max, Some(80.0)));
    assert_eq!(own.map(|entry| measure.relative_score(&entry)), [Some(50.0), None]);
    assert_eq!(measure.means(&own).relative_score, Some(50.0));
}

#[test]
fn scratch_runs_share_a_scale_that_they_do_not_move() {
    let scratch = |score| Entry { is_unofficial: true, ..entry(0, Objective::Min, Some(score)) };
    let trials = [scratch(100.0), scratch(50.0), scratch(400.0)];
    let mut measure = Measure::new(Objective::Min, None);
    let mut value_at_the_time = |trial: Entry| {
        measure.add(&trial);
        measure.means(&[trial]).value
    };
    assert_eq!(trials.map(&mut value_at_the_time), [100.0, 200.0, 25.0].map(Some));
}
