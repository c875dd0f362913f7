//! Lets a crate's optimiser work alone, with no model of ours.
//!
//! Usage: `crates NAME DIMENSIONS SEED`. It prints a point and reads its cost, until its input ends.
//! The points should lie in the unit cube.

use std::error::Error;

use optimizer::prelude::{FloatParam, Parameter};
use optimizer::sampler::{Sampler, gp::GpSampler, tpe::MultivariateTpeSampler};
use rand::{SeedableRng, rngs::StdRng};

/// `rust_crates.py` gives each generation of this size one seed.
const POPULATION: usize = 40;
const FIRST_STEP: f64 = 0.25;

type Outcome = Result<(), Box<dyn Error>>;

fn cost(point: &[f64]) -> f64 {
    println!("{point:?}");
    let cost = std::io::stdin().lines().next().and_then(|line| line.ok()?.parse().ok());
    cost.unwrap_or_else(|| std::process::exit(0))
}

struct Piped;

impl basin::CostFunction for Piped {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = std::convert::Infallible;

    fn cost(&self, point: &Vec<f64>) -> Result<f64, Self::Error> {
        Ok(cost(point))
    }
}

fn basin(dimensions: usize, seed: u64) -> Outcome {
    let solver = basin::CmaEs::<_, basin::DenseMatrix>::new(seed, FIRST_STEP);
    let start = basin::PopulationProgress::from_point(vec![0.5; dimensions]);
    basin::Executor::new(Piped, solver.with_lambda(POPULATION), start).run()?;
    Ok(())
}

fn cmaes(dimensions: usize, seed: u64) -> Outcome {
    let options = cmaes::CMAESOptions::new(vec![0.5; dimensions], FIRST_STEP);
    let objective = |point: &cmaes::DVector<f64>| cost(point.as_slice());
    let search = options.population_size(POPULATION).seed(seed).build(objective);
    let mut search = search.map_err(|error| format!("{error:?}"))?;
    loop {
        _ = search.next();
    }
}

fn tpe(dimensions: usize, seed: u64) -> Outcome {
    let (range, mut rng) = (tpe::range(0.0, 1.0)?, StdRng::seed_from_u64(seed));
    let axis = |_| tpe::TpeOptimizer::new(tpe::parzen_estimator(), range);
    let mut axes: Vec<_> = (0..dimensions).map(axis).collect();
    loop {
        let point: Vec<f64> = axes.iter_mut().map(|it| it.ask(&mut rng)).collect::<Result<_, _>>()?;
        let cost = cost(&point);
        axes.iter_mut().zip(point).try_for_each(|(axis, at)| axis.tell(at, cost))?;
    }
}

fn optimizer(dimensions: usize, sampler: impl Sampler + 'static) -> Outcome {
    let study = optimizer::Study::<f64>::minimize(sampler);
    let axes: Vec<_> = (0..dimensions).map(|_| FloatParam::new(0.0, 1.0)).collect();
    loop {
        let mut trial = study.ask();
        let point: Result<Vec<f64>, _> = axes.iter().map(|it| it.suggest(&mut trial)).collect();
        study.complete_trial(trial, cost(&point?));
    }
}

fn main() -> Outcome {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [name, dimensions, seed] = &words[..] else { return Err("expected three words".into()) };
    let (dimensions, seed) = (dimensions.parse()?, seed.parse()?);
    match name.as_str() {
        "basin" => basin(dimensions, seed),
        "cmaes" => cmaes(dimensions, seed),
        "tpe" => tpe(dimensions, seed),
        "optimizer-tpe" => {
            optimizer(dimensions, MultivariateTpeSampler::builder().seed(seed).build()?)
        }
        "optimizer-gp" => {
            optimizer(dimensions, GpSampler::builder().noise_variance(0.1).seed(seed).build())
        }
        _ => Err("there is no such optimiser".into()),
    }
}
