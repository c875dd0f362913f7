use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gridwright::Options;
use gridwright::roses::{self, Garden, Resource, Step};
use proptest::prelude::*;

use crate::oracle::roses::{fewest_trampled, walk};

fn gardens(
    halves: std::ops::Range<usize>,
    densities: std::ops::Range<f64>,
) -> impl Strategy<Value = Garden> {
    (halves, densities).prop_flat_map(|(half, density)| {
        let side = 2 * half + 1;
        prop::collection::vec(prop::bool::weighted(density), side * side)
            .prop_map(move |cells| Garden::from_fn(side, |r, c| cells[r * side + c]).unwrap())
    })
}

fn assert_optimal(garden: &Garden) {
    let route = roses::solve(garden, &Options::new()).unwrap();
    assert_eq!(walk(garden, &route.letters()), route.by_facing(), "{garden}");
    assert_eq!(route.trampled(), fewest_trampled(garden), "{garden}");
}

/// One quarter is thick with roses, so the mean of the facings is a poor guide to the worst.
fn lopsided(side: usize, seed: usize) -> Garden {
    let noise = |r: usize, c: usize| {
        ((r * 7919 + c * 104_729 + seed).wrapping_mul(0x9e37_79b9) >> 13).wrapping_mul(0x85eb_ca6b)
            >> 17
    };
    Garden::from_fn(side, |r, c| {
        noise(r, c) % 100 < if r < side / 2 && c >= side / 2 { 90 } else { 15 }
    })
    .unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn the_answer_is_the_oracles_and_the_route_earns_it(garden in gardens(0..9, 0.1..1.0)) {
        assert_optimal(&garden);
    }

    #[test]
    fn a_search_that_is_cut_short_brackets_the_answer(garden in gardens(3..9, 0.3..0.9), bytes in 0..12_000u64) {
        let (low, route) = match roses::solve(&garden, &Options::new().memory(bytes)) {
            Ok(route) => (route.trampled(), route),
            Err(unproven) => (unproven.at_least(), unproven.best_route().clone()),
        };
        prop_assert_eq!(walk(&garden, &route.letters()), route.by_facing());
        prop_assert!((low..=route.trampled()).contains(&fewest_trampled(&garden)));
    }
}

#[test]
fn lopsided_gardens_are_exact() {
    (0..12).for_each(|seed| assert_optimal(&lopsided(17 + seed % 3 * 4, seed)));
}

/// The mirrored garden has the same answer, by quite another search.
#[test]
fn large_lopsided_gardens_are_proven_in_little_memory_however_they_lie() {
    let options = Options::new().memory(16 << 20);
    for seed in 0..4 {
        let garden = lopsided(151, seed);
        let route = roses::solve(&garden, &options).unwrap();
        assert_eq!(walk(&garden, &route.letters()), route.by_facing());
        let mirrored = Garden::from_fn(151, |row, column| garden.is_rose(column, row)).unwrap();
        assert_eq!(roses::solve(&mirrored, &options).unwrap().trampled(), route.trampled());
    }
}

#[test]
fn generated_gardens_are_exact_in_a_stream_and_some_wind() {
    let gardens: Vec<Garden> = roses::generate(1).take(150).collect();
    let mut output = Vec::new();
    roses::run_contest(
        gardens.iter().map(Garden::to_string).collect::<String>().as_bytes(),
        &mut output,
    )
    .unwrap();
    let expected: String = gardens
        .iter()
        .map(|garden| format!("At most {} rose(s) trampled.\n", fewest_trampled(garden)))
        .collect();
    assert_eq!(String::from_utf8(output).unwrap(), expected);

    let turns_back = |garden: &&Garden| {
        let route = roses::solve(garden, &Options::new()).unwrap();
        [[Step::Up, Step::Down], [Step::Left, Step::Right]]
            .iter()
            .any(|pair| pair.iter().all(|step| route.steps().contains(step)))
    };
    assert!(gardens.iter().filter(turns_back).count() > 15);
}

#[test]
fn the_statements_sample_is_exact() {
    let mut output = Vec::new();
    roses::run_contest(&include_bytes!("../../../samples/roses/statement.in")[..], &mut output)
        .unwrap();
    assert_eq!(output, include_bytes!("../../../samples/roses/statement.out"));
}

#[test]
fn a_search_that_is_cut_short_names_the_cause_and_has_a_good_route() {
    let garden = lopsided(201, 0);
    let answer = roses::solve(&garden, &Options::new()).unwrap().trampled();
    let straight = walk(&garden, &"U".repeat(101)).into_iter().max().unwrap();
    for (options, resource, words) in [
        (Options::new().time(Duration::ZERO), Resource::Time, "out of time"),
        (Options::new().stop_when(Arc::new(AtomicBool::new(true))), Resource::Time, "out of time"),
        (Options::new().memory(0), Resource::Memory, "out of memory"),
    ] {
        let unproven = roses::solve(&garden, &options).unwrap_err();
        assert_eq!(unproven.ran_out_of(), resource);
        assert!(unproven.to_string().starts_with(words));
        let route = unproven.best_route();
        assert_eq!(walk(&garden, &route.letters()), route.by_facing());
        assert!((unproven.at_least()..=route.trampled()).contains(&answer));
        assert!(3 * (route.trampled() - answer) < straight - answer, "{route} {answer} {straight}");
    }
}

#[test]
fn a_walk_counts_each_rose_once_and_must_end_off_the_map() {
    let garden: Garden = "3\n.R.\n.P.\n...".parse().unwrap();
    assert_eq!(garden.walk(&[Step::Up, Step::Down, Step::Up, Step::Up]), Some([1, 0, 0, 0]));
    assert_eq!(garden.walk(&[Step::Left, Step::Left]), Some([0, 1, 0, 0]));
    assert_eq!(garden.walk(&[Step::Up]), None);
    assert_eq!(garden.walk(&[Step::Up, Step::Up, Step::Up]), None);
}
