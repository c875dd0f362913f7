//! The search, on made-up solvers whose best setting is known.

use std::collections::{HashSet, VecDeque};

use gridwright_numerics::model::{Cholesky, Sizes, Worth};
use proptest::prelude::*;

use super::findings::{Edge, findings};
use super::pool::{Input, Pool};
use super::search::Search;
use super::space::Parameter;
use super::space::axes;
use crate::random::Rng;

fn parameters(specs: &str) -> Vec<Parameter> {
    specs.split(' ').map(|spec| spec.parse().unwrap()).collect()
}

/// Inputs differ by a factor of 20 in size, and noise is about 1%. `loss` is `None` for a crash.
fn search(specs: &str, cases: usize, slots: usize, loss: impl Fn(&[f64]) -> Option<f64>) -> Search {
    search_by_size(specs, 1, cases, slots, |x, _| loss(x))
}

/// `loss` also gets the band of the input's size.
fn search_by_size(
    specs: &str,
    bands: usize,
    cases: usize,
    slots: usize,
    loss: impl Fn(&[f64], usize) -> Option<f64>,
) -> Search {
    let mut search = Search::new(parameters(specs), 1);
    search.sizes = Sizes::new(&vec![1; bands]);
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
        let value =
            loss(&block.points[trial.setting], block.band).map(|loss| size * (1.0 - loss + noise));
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
        let found = findings(search.parameters(), model, model);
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
    let model = search.model().unwrap();
    assert!(findings(search.parameters(), model, model).iter().all(|it| !it.matters));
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
fn effects_keep_their_size_among_many_idle_parameters() {
    let specs: Vec<String> = (0..24).map(|index| format!("P{index}=0.0..1.0")).collect();
    let loss = |x: &[f64]| Some(x[..3].iter().map(|at| 0.3 * (at - 0.7).powi(2)).sum());
    let search = search(&specs.join(" "), 450, 1, loss);
    let model = search.model().unwrap();
    let scale = model.uncompressed(&axes(search.parameters()), search.blocks()).unwrap();
    let truth = 0.3 * 0.49 * 1000.0 * (3f64.exp() - 1.0) / 3.0;
    for finding in &findings(search.parameters(), model, &scale)[..3] {
        assert!(
            finding.matters && (0.5..2.0).contains(&(finding.loss / truth)),
            "{}",
            finding.loss
        );
    }
}

#[test]
fn sizes_are_divided_at_a_step_and_only_the_parameter_that_moves_differs() {
    let loss = |x: &[f64], band| {
        Some(0.4 * (x[0] - if band < 5 { 0.2 } else { 0.8 }).powi(2) + 0.2 * (x[1] - 0.4).powi(2))
    };
    for slots in [1, 40] {
        let search = search_by_size("A=0.0..1.0 B=0.0..1.0", 8, 350, slots, loss);
        let (_, groups) = search.model().unwrap().divide();
        assert_eq!(groups.iter().map(|it| it.bands.clone()).collect::<Vec<_>>(), [0..5, 5..8]);
        assert!(
            groups.iter().all(|it| loss(&it.best, it.bands.start).unwrap() < 0.003),
            "{groups:?}"
        );
        assert_eq!(groups[0].best[1], groups[1].best[1]);
    }
}

#[test]
fn sizes_that_only_magnify_the_differences_are_not_divided() {
    let loss = |x: &[f64], band| Some((1.0 + band as f64 / 4.0) * 0.2 * (x[0] - 0.3).powi(2));
    let search = search_by_size("A=0.0..1.0 B=1..9", 8, 350, 1, loss);
    assert_eq!(search.model().unwrap().divide().1.len(), 1);
}

#[test]
fn each_range_keeps_within_a_time_limit_that_falls_with_the_size() {
    let loss = |x: &[f64], band| {
        let limit = 0.9 - 0.1 * band as f64;
        (x[0] <= limit).then(|| 0.2 * (limit - x[0]))
    };
    let (_, groups) = search_by_size("A=0.0..1.0", 7, 400, 1, loss).model().unwrap().divide();
    assert!(groups.len() > 1 && groups[0].best[0] > 0.5, "{groups:?}");
    assert!(groups.iter().all(|it| loss(&it.best, it.bands.end - 1).is_some()), "{groups:?}");
}

#[test]
fn the_search_never_sees_an_input_of_the_check() {
    for (inputs, held, seed) in [(12, 6, 0), (19, 6, 5), (100, 33, u64::MAX), (9_999_999, 5000, 77)]
    {
        let mut pool = Pool::of_all(inputs, seed, false);
        assert_eq!(pool.comparisons(u64::MAX), held);
        assert!(pool.take(0, 500).iter().all(|input| (held..inputs).contains(input)));
    }
}

#[test]
fn few_or_fixed_inputs_are_checked_in_whole_rounds() {
    for (inputs, is_fixed, comparisons) in [(1, false, 50), (11, false, 44), (15, true, 45)] {
        let mut pool = Pool::of_all(inputs, 3, is_fixed);
        assert_eq!(pool.comparisons(50), comparisons);
        assert_eq!(HashSet::<u64>::from_iter(pool.take(0, 15)), (0..inputs).collect());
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
    assert_eq!(read("A=10..100:step=5").unwrap(), ["10", "55", "100"]);
    assert_eq!(read("A=1..100 : Step = 7").unwrap(), ["1", "50", "99"]);
    assert_eq!(read("A=-0.3..0.3:step=0.1").unwrap(), ["-0.3", "0.0", "0.3"]);
    assert_eq!(read("A=0..1:step=0.25").unwrap(), ["0.0", "0.5", "1.0"]);
    let wrong = "A=[0.1,0.9] A=1..9:step=0 A=1..9:step=-1 A=1..9:step=9 A=1..9:step= A=1..9:step=2:log A=1..9:log:step=2 A =1..2 A= A=5 A=2..1 A=1..1 A=0..9:log A=1..9:lin A=1..x A=0..inf A=0...5 A=0,1..0,5 A=a,,b A=a,a A=-1e308..1e308";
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
    fn a_stepped_range_has_exactly_its_steps(low in -50i32..50, step in 1i32..30, steps in 1i32..12) {
        let text = |hundredths: i32| format!("{:?}", f64::from(hundredths) / 100.0);
        let spec = format!("A={}..{}:step={}", text(low), text(low + step * steps), text(step));
        let parameter: Parameter = spec.parse().unwrap();
        let mut values: Vec<_> = (0..=99).map(|at| parameter.text(parameter.at_fraction(at as f64 / 99.0))).collect();
        values.dedup();
        prop_assert_eq!(values, (0..=steps).map(|it| text(low + step * it)).collect::<Vec<_>>());
        prop_assert_eq!(parameter.to_string(), spec);
    }

    #[test]
    fn bands_hold_their_own_inputs_and_none_of_the_check(
        sizes in prop::collection::vec(0u8..60, 12..200), later in prop::collection::vec(0u8..80, 0..50), is_whole: bool,
    ) {
        let all = sizes.iter().chain(&later).map(|&it| f64::from(it) / if is_whole { 1.0 } else { 7.0 });
        let inputs: Vec<Input> = (0..).zip(all).map(|(index, size)| Input(index, size)).collect();
        let mut pool = Pool::new(false);
        pool.add(&inputs[..sizes.len()]);
        pool.add(&inputs[sizes.len()..]);
        let mut seen: HashSet<u64> = (0..pool.held_count()).map(|it| pool.check_input(it as usize).0).collect();
        prop_assert_eq!(seen.len(), (sizes.len() / 3).max(6) + later.len() / 3);
        for band in 0..pool.sizes().0.len() {
            for index in HashSet::<u64>::from_iter(pool.take(band, inputs.len())) {
                prop_assert!(seen.insert(index) && pool.band_of(inputs[index as usize].1) == band);
            }
        }
        prop_assert_eq!(seen.len(), inputs.len());
        for Input(_, size) in inputs {
            let (from, to) = pool.ends(pool.band_of(size)..pool.band_of(size) + 1);
            prop_assert!((from..=to).contains(&size));
        }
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
