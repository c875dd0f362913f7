use gridwright::centipedes::{self, Centipede, Direction, Set, Simulation};
use proptest::prelude::*;

use crate::oracle::centipedes::simulate;

/// Tries to lay many centipedes on a small board, and keeps those that fit.
fn crowded_sets() -> impl Strategy<Value = Set> {
    let direction = prop::sample::select(
        &[Direction::Up, Direction::Right, Direction::Down, Direction::Left][..],
    );
    (1..14usize, prop::collection::vec((direction, 1..9usize, 0..99usize, 0..99usize), 1..60))
        .prop_filter_map("none fits", |(size, tries)| {
            let mut kept = Vec::new();
            for (direction, length, x, y) in tries {
                kept.push(Centipede { direction, length, x: x % size, y: y % size });
                if Set::new(size, kept.clone()).is_err() {
                    kept.pop();
                }
            }
            Set::new(size, kept).ok()
        })
}

fn assert_same_story(set: &Set) {
    let outcome = centipedes::solve(set);
    let trace = simulate(set);
    let mut sites: Vec<_> = outcome
        .sites()
        .iter()
        .map(|site| {
            ((site.x as i64, site.y as i64), site.round, site.segments, site.centipedes.clone())
        })
        .collect();
    let first_arrivals = |all: &[usize]| {
        (0..all.len()).filter(|&i| !all[..i].contains(&all[i])).map(|i| all[i]).collect::<Vec<_>>()
    };
    let mut expected: Vec<_> = trace
        .sites
        .iter()
        .map(|(cell, round, all)| (*cell, *round, all.len(), first_arrivals(all)))
        .collect();
    sites.sort();
    expected.sort();
    assert_eq!((sites, outcome.fell_off()), (expected, trace.fell_off), "{set}");
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn the_story_is_the_oracles(set in crowded_sets()) {
        assert_same_story(&set);
    }

    #[test]
    fn every_turn_is_the_oracles_and_conserves_segments(set in crowded_sets()) {
        let total: usize = set.centipedes().iter().map(|centipede| centipede.length).sum();
        let mut simulation = Simulation::new(&set);
        for expected in simulate(&set).turns {
            prop_assert!(simulation.step().is_some());
            let mut free: Vec<_> = simulation.segments().map(|s| (s.centipede, s.index, (s.x as i64, s.y as i64))).collect();
            free.sort_unstable();
            let outcome = simulation.outcome();
            prop_assert_eq!(free.len() + outcome.fell_off() + outcome.sites().iter().map(|site| site.segments).sum::<usize>(), total);
            prop_assert_eq!(free, expected);
        }
        prop_assert_eq!(simulation.step(), None);
        prop_assert_eq!(simulation.outcome(), centipedes::solve(&set));
    }
}

#[test]
fn a_stream_of_generated_sets_is_answered_like_each_alone() {
    let sets: Vec<Set> = centipedes::generate(1).take(400).collect();
    sets.iter().for_each(assert_same_story);
    let mut output = Vec::new();
    centipedes::run_contest(
        sets.iter().map(Set::to_string).collect::<String>().as_bytes(),
        &mut output,
    )
    .unwrap();
    assert_eq!(
        String::from_utf8(output).unwrap(),
        sets.iter().map(|set| centipedes::solve(set).to_string()).collect::<String>()
    );
    let with_sites = sets.iter().filter(|set| !centipedes::solve(set).sites().is_empty()).count();
    assert!(with_sites > 280, "only {with_sites} of 400 sets have a collision");
}

#[test]
fn the_statements_sample_is_exact() {
    let mut output = Vec::new();
    centipedes::run_contest(
        &include_bytes!("../../../samples/centipedes/statement.in")[..],
        &mut output,
    )
    .unwrap();
    assert_eq!(output, include_bytes!("../../../samples/centipedes/statement.out"));
}

#[test]
fn who_moves_first_decides_a_meeting() {
    let sites = |text: &str| {
        centipedes::solve(&text.parse().unwrap())
            .sites()
            .iter()
            .map(|site| (site.x, site.y, site.segments))
            .collect::<Vec<_>>()
    };
    assert_eq!(sites("2\nU 2 7 3\nU 2 7 5"), [(7, 4, 3)], "the follower runs into its leader");
    assert_eq!(sites("2\nU 2 7 5\nU 2 7 3"), [], "the leader makes room in time");
    assert_eq!(sites("2\nU 1 7 3\nD 1 7 4"), [(7, 4, 2)], "head-on they never swap");
    assert_eq!(sites("2\nR 1 29 29\nU 1 29 28"), [], "nothing collides off the board");
}

#[test]
fn the_header_gains_a_digit_row_past_a_hundred() {
    let page = |size| {
        let pair = [(Direction::Right, size - 2), (Direction::Left, size - 1)];
        let set = Set::new(
            size,
            pair.map(|(direction, x)| Centipede { direction, length: 1, x, y: 0 }).to_vec(),
        )
        .unwrap();
        centipedes::solve(&set).to_string()
    };
    assert_eq!(page(2), "   0 0\n   0 1\n01 . .\n00 . X\n\n");
    assert!(page(100).lines().nth(2).unwrap().starts_with("99 ."));
    let wide = page(101);
    let lines: Vec<&str> = wide.lines().collect();
    assert_eq!(
        [&lines[0][199..], &lines[1][199..], &lines[2][199..]],
        [" 0 0 1", " 9 9 0", " 8 9 0"]
    );
    assert!(
        lines[3].starts_with("100 .")
            && lines[103].starts_with("000 .")
            && lines[103].ends_with(". X")
    );
}
