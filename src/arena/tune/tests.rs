//! The search, on made-up solvers whose best setting is known.

use std::collections::{HashSet, VecDeque};

use proptest::prelude::*;

use super::budget::Split;
use super::findings::{Edge, findings};
use super::model::{Cholesky, Worth};
use super::search::Search;
use super::space::Parameter;
use crate::random::Rng;

fn parameters(specs: &str) -> Vec<Parameter> {
    specs.split(' ').map(|spec| spec.parse().unwrap()).collect()
}

/// Inputs differ by a factor of 20 in size, and noise is about 1%. `loss` is `None` for a crash.
fn search(specs: &str, cases: usize, slots: usize, loss: impl Fn(&[f64]) -> Option<f64>) -> Search {
    let mut search = Search::new(parameters(specs), 1);
    let (mut running, mut given, mut rng) = (VecDeque::new(), HashSet::new(), Rng::new(2));
    for _ in 0..cases {
        while running.len() < slots {
            let trial = search.ask(slots, running.len()).unwrap();
            assert!(given.insert(trial), "{trial:?} was given twice");
            running.push_back(trial);
        }
        let trial = running.remove(rng.below(slots)).unwrap();
        let size = 1000.0 * (3.0 * Rng::new((1000 * trial.block + trial.row) as u64).unit()).exp();
        let block = &search.blocks()[trial.block];
        let noise = 0.025 * (rng.unit() - rng.unit());
        let value = loss(&block.points[trial.setting]).map(|loss| size * (1.0 - loss + noise));
        let mut row = block.rows[trial.row].clone();
        row[trial.setting] = Some(Worth { value: value.unwrap_or(0.0), failed: value.is_none() });
        search.tell(trial.block, trial.row, row);
    }
    search.fit();
    search
}

#[test]
fn it_finds_the_peak_and_says_what_mattered() {
    let loss =
        |x: &[f64]| Some(0.4 * (x[0] - 0.3).powi(2) - 0.08 * x[1] + 0.03 * f64::from(x[2] != 2.0));
    for slots in [1, 24] {
        let search = search("A=0.0..1.0 B=1..50 C=x,y,z IDLE=1e0..1e3:log", 400, slots, loss);
        let model = search.model().unwrap();
        assert!(loss(model.best()).unwrap() < -0.074, "{:?}", model.best());
        let found = findings(search.parameters(), model);
        let said: Vec<_> = found.iter().map(|it| (it.matters, it.edge)).collect();
        assert_eq!(said, [(true, None), (true, Some(Edge::High)), (true, None), (false, None)]);
    }
}

#[test]
fn it_goes_near_a_crash_or_a_cliff_and_never_over() {
    for beyond in [None, Some(0.2)] {
        let loss =
            |x: &[f64]| if x[0] + x[1] > 1.2 { beyond } else { Some(0.1 * (1.2 - x[0] - x[1])) };
        let search = search("A=0.0..1.0 B=0.0..1.0", 300, 2, loss);
        let best = search.model().unwrap().best();
        assert!((1.08..=1.2).contains(&(best[0] + best[1])), "{best:?}");
    }
}

#[test]
fn noise_alone_makes_no_parameter_matter() {
    let search = search("A=0.0..1.0 B=1..9 C=x,y", 300, 2, |_| Some(0.0));
    assert!(findings(search.parameters(), search.model().unwrap()).iter().all(|it| !it.matters));
}

#[test]
fn the_smallest_spaces_and_endless_failures_keep_it_going() {
    assert_eq!(search("A=x,y", 100, 7, |x| Some(0.1 - 0.1 * x[0])).model().unwrap().best(), &[1.0]);
    assert!(search("A=1..2:log", 100, 3, |_| None).model().is_none());
}

#[test]
fn a_taker_of_every_trial_gets_a_few_for_each_slot() {
    let mut search = Search::new(parameters("A=0.0..1.0 B=1..9"), 1);
    let taken = (0..1000).map_while(|running| search.ask(64, running)).count();
    assert!((64..=4 * 64).contains(&taken), "{taken}");
}

#[test]
fn the_search_never_sees_an_input_of_the_check() {
    for (inputs, seed) in [(12, 0), (13, 5), (100, u64::MAX), (9_999_999, 77)] {
        let split = Split::new(inputs, seed).unwrap();
        let searched = split.check_inputs(u64::MAX)..inputs;
        assert!((0..500).all(|number| searched.contains(&split.search_input(number))));
    }
}

#[test]
fn specs_are_read_as_they_are_written() {
    let read = |spec: &str| {
        spec.parse::<Parameter>().map(|it| [0.0, 0.5, 1.0].map(|at| it.text(it.at_fraction(at))))
    };
    assert_eq!(read("A=1e2..1e6:log").unwrap(), ["100.0", "10000.0", "1000000.0"]);
    assert_eq!(read("A=-1.0..1").unwrap(), ["-1.0", "0.0", "1.0"]);
    assert_eq!(read("A=1..=9").unwrap(), ["1", "5", "9"]);
    assert_eq!(read("A=a, b,c").unwrap(), ["a", "b", "c"]);
    let wrong = "A =1..2 A= A=5 A=2..1 A=1..1 A=0..9:log A=1..9:lin A=1..x A=0..inf A=0...5 A=0,1..0,5 A=a,,b A=a,a A=-1e308..1e308";
    for spec in wrong.split(' ') {
        assert!(read(spec).is_err(), "{spec}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_value_lies_in_its_range_and_leads_back_to_its_place(
        low in 1u32..1000, width in 1u32..1000, power in -200i32..200, form in 0..4, at in 0.0..=1.0,
    ) {
        let scale = if form < 2 { String::new() } else { format!("e{power}") };
        let log = if form % 2 == 1 { ":log" } else { "" };
        let parameter: Parameter = format!("A={low}{scale}..{}{scale}{log}", low + width).parse().unwrap();
        let coordinate = parameter.at_fraction(at);
        let back = parameter.coordinate(&parameter.text(coordinate));
        prop_assert!(back.is_some_and(|back| (back - coordinate).abs() < 1e-3));
        prop_assert_eq!(parameter.to_string().parse(), Ok(parameter));
    }

    #[test]
    fn the_factor_solves_and_inverts_its_matrix(places in prop::collection::vec(0.0..9.0f64, 1..20)) {
        let entry = |i: usize, j: usize| (-(places[i] - places[j]).abs()).exp() + f64::from(i == j);
        let all = 0..places.len();
        let factor = Cholesky::new(all.clone().map(|i| (0..=i).map(|j| entry(i, j)).collect()).collect());
        let (solved, inverse) = (factor.solve(places.clone()), factor.inverse());
        for i in all.clone() {
            let product: f64 = all.clone().map(|k| entry(i, k) * solved[k]).sum();
            prop_assert!((product - places[i]).abs() < 1e-9);
            for j in all.clone() {
                let product: f64 = all.clone().map(|k| entry(i, k) * inverse[k.max(j)][k.min(j)]).sum();
                prop_assert!((product - f64::from(i == j)).abs() < 1e-9);
            }
        }
    }
}
