//! Chooses the settings of the next block.

use std::f64::consts::TAU;

use gridwright_numerics::model::{Cholesky, Model, Triangle, dot};

use super::optimiser::climb;
use super::space::{Parameter, Point};
use crate::random::Rng;

/// How many candidates are sampled from the settings that the optimiser visited. The same number
/// are made by random changes to the best of those settings.
const CANDIDATES: usize = 70;
/// The largest random change, as a fraction of the parameter's range.
const MAX_CHANGE: f64 = 0.6;
/// A candidate's noise variance grows by this factor times (peak merit - its merit) squared.
const DISTANCE_NOISE: f64 = 0.03;
/// The number of samples that are drawn from the model's posterior distribution.
const DRAWS: usize = 48;

fn add_new(points: &mut Vec<Point>, point: Point) {
    if !points.contains(&point) {
        points.push(point);
    }
}

/// Returns a base setting, and then for each parameter a copy with only that parameter changed.
pub(super) fn one_at_a_time(parameters: &[Parameter]) -> Vec<Point> {
    let point = |changed: Option<usize>| {
        let fraction = |axis| if changed == Some(axis) { 0.75 } else { 0.25 };
        parameters.iter().enumerate().map(|(axis, it)| it.at_fraction(fraction(axis))).collect()
    };
    [None].into_iter().chain((0..parameters.len()).map(Some)).map(point).collect()
}

/// Returns a Latin hypercube of at most `count` different settings.
pub(super) fn spread(parameters: &[Parameter], count: usize, rng: &mut Rng) -> Vec<Point> {
    let mut drawn = vec![Point::new(); count];
    for parameter in parameters {
        let mut strata: Vec<usize> = (0..count).collect();
        for point in &mut drawn {
            let stratum = strata.swap_remove(rng.below(strata.len()));
            point.push(parameter.at_fraction((stratum as f64 + rng.unit()) / count as f64));
        }
    }
    let mut points = Vec::new();
    drawn.into_iter().for_each(|point| add_new(&mut points, point));
    points
}

/// Returns distinct settings that may be worth running. The first is the peak: the setting with the
/// highest predicted merit that was found. The best setting that has run is also included.
fn candidates(parameters: &[Parameter], model: &Model, rng: &mut Rng) -> Vec<Point> {
    let anywhere = spread(parameters, CANDIDATES / 3, rng);
    let mut trail = climb(parameters, model, model.best(), rng.bits());
    trail.extend(climb(parameters, model, &anywhere[0], rng.bits()));
    trail.push((model.best().clone(), model.merit(model.best())));
    let peak = trail.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(model.best(), |it| &it.0);
    let mut points = vec![peak.clone()];
    add_new(&mut points, model.best().clone());
    for _ in 0..CANDIDATES {
        add_new(&mut points, trail[rng.below(trail.len())].0.clone());
    }
    // CMA-ES does not know that choices have no order, so the peak also gets random changes.
    for _ in 0..CANDIDATES {
        let mut point = peak.clone();
        let reach = MAX_CHANGE * rng.unit();
        for _ in 0..=rng.below(parameters.len()) {
            let axis = rng.below(parameters.len());
            let fraction = match parameters[axis].choice_count() {
                Some(_) => rng.unit(),
                None => (peak[axis] + reach * (2.0 * rng.unit() - 1.0)).clamp(0.0, 1.0),
            };
            point[axis] = parameters[axis].at_fraction(fraction);
        }
        add_new(&mut points, point);
    }
    anywhere.into_iter().for_each(|point| add_new(&mut points, point));
    points
}

/// Returns the index of the best candidate in each of `DRAWS` posterior samples.
fn possible_winners(merits: &[f64], mut uncertainty: Triangle, rng: &mut Rng) -> Vec<usize> {
    // Candidates that are almost equal would make the matrix singular.
    uncertainty.iter_mut().enumerate().for_each(|(i, row)| row[i] += 1e-7);
    let factor = Cholesky::new(uncertainty);
    let mut normal = || (-2.0 * (1.0 - rng.unit()).ln()).sqrt() * (TAU * rng.unit()).cos();
    let winner = |_| {
        let errors = factor.times(&merits.iter().map(|_| normal()).collect::<Vec<_>>());
        let drawn = |&index: &usize| merits[index] + errors[index];
        (0..merits.len()).max_by(|a, b| drawn(a).total_cmp(&drawn(b))).unwrap_or(0)
    };
    (0..DRAWS).map(winner).collect()
}

/// Returns at most `count` settings, each of which will run on `inputs` inputs.
///
/// Some settings are possible winners, as in Thompson sampling. Others are chosen because their
/// results would best show which possible winner is really the best. When results are noisy, these
/// informative settings lie further from the peak.
pub(super) fn promising(
    parameters: &[Parameter],
    model: &Model,
    count: usize,
    inputs: usize,
    rng: &mut Rng,
) -> Vec<Point> {
    // Scouts are random settings, in case the model is confident but wrong. If even the best
    // setting sometimes fails, more scouts run, because only they can find a safe region.
    let scouts = if model.failure_rate(model.best()) > 0.0 { count / 3 } else { 1 };
    let count = count - scouts;
    let points = candidates(parameters, model, rng);
    let size = points.len();
    let merits: Vec<f64> = points.iter().map(|point| model.hoped_merit(point)).collect();
    let triangle = model.uncertainty(&points);
    let row = |i: usize| (0..size).map(|j| triangle[i.max(j)][i.min(j)]).collect();
    let mut covariance: Vec<Vec<f64>> = (0..size).map(row).collect();
    let winners = possible_winners(&merits, triangle, rng);
    // A poor setting tells the model less: its result is compressed, and a failure has no score.
    let noise = |index: usize| {
        let point = &points[index];
        let noise =
            model.noise(point, inputs) + DISTANCE_NOISE * (merits[0] - merits[index]).powi(2);
        noise / (1.0 - model.failure_rate(point)).max(1e-3)
    };
    let noises: Vec<f64> = (0..size).map(noise).collect();

    // The best setting so far runs again, so that this block can be compared with earlier blocks.
    let mut chosen = vec![0];
    chosen.extend(points.iter().position(|point| point == model.best()).filter(|&index| index > 0));
    let mut lucky = winners.iter().copied().take(count / 4);
    while chosen.len() < count.min(size) {
        let information = |index: usize| {
            let row = &covariance[index];
            let with_winners: Vec<f64> = winners.iter().map(|&winner| row[winner]).collect();
            dot(&with_winners, &with_winners) / (row[index].max(0.0) + noises[index])
        };
        let most_informative = || {
            let free = (0..size).filter(|index| !chosen.contains(index));
            free.map(|index| (index, information(index))).max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let next = lucky.find(|winner| !chosen.contains(winner));
        let Some(next) = next.or_else(|| most_informative().map(|it| it.0)) else { break };
        // Update the covariance as if `next` had run. The update does not depend on the result.
        let column = covariance[next].clone();
        for (row, own) in covariance.iter_mut().zip(&column) {
            let share = own / (column[next].max(0.0) + noises[next]);
            row.iter_mut().zip(&column).for_each(|(entry, other)| *entry -= share * other);
        }
        chosen.push(next);
    }
    let mut block = chosen.into_iter().map(|index| points[index].clone()).collect();
    for mut scout in spread(parameters, scouts, rng) {
        let changed = rng.below(parameters.len());
        for axis in (0..parameters.len()).filter(|&axis| axis != changed) {
            if rng.chance(0.5) {
                scout[axis] = points[0][axis];
            }
        }
        add_new(&mut block, scout);
    }
    block
}
