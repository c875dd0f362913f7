//! Tests each stage against a simple reference search. The tests call the stages directly, because
//! `solve` would finish such small gardens in its quick search.

use super::branch::Branch;
use super::labels::{LabelSearch, Outcome, SearchParams};
use super::network::{EXIT, Network, START};
use super::part::Part;
use super::paths::ShortestPaths;
use super::progress::Progress;
use super::split::{Crossing, Fork};
use super::weights::{UNIT, Weights};
use super::{close_range, fit_whole, settle_limits, symmetry};
use crate::Options;
use crate::random::Rng;
use crate::roses::budget::{Budget, Resource};
use crate::roses::garden::turned;
use crate::roses::generator::{Recipe, Style};
use crate::roses::route::Offset;
use crate::roses::terrain::Terrain;
use crate::roses::{Garden, Route, Step, greedy};

/// The reference search. Finds the lowest cost (the count in the worst facing) of any walk from
/// `start` to a place for which `is_end` is true. It keeps all undominated counts at each place,
/// and expands them in order of cost.
fn plain_search<Place: Copy + Ord>(
    start: Place,
    is_end: impl Fn(Place) -> bool,
    neighbours: impl Fn(Place) -> Vec<Place>,
    roses: impl Fn(Place) -> [usize; 4],
) -> Option<usize> {
    let mut fronts = std::collections::BTreeMap::<Place, Vec<[usize; 4]>>::new();
    let mut queue = std::collections::BTreeSet::from([(0, [0; 4], start)]);
    while let Some((worst, counts, place)) = queue.pop_first() {
        if is_end(place) {
            return Some(worst);
        }
        let front = fronts.entry(place).or_default();
        if front.iter().any(|rival| (0..4).all(|facing| rival[facing] <= counts[facing])) {
            continue;
        }
        front.push(counts);
        for next in neighbours(place) {
            let here = roses(next);
            let counts = [0, 1, 2, 3].map(|facing| counts[facing] + here[facing]);
            queue.insert((counts.into_iter().fold(0, usize::max), counts, next));
        }
    }
    None
}

fn fewest_in_garden(garden: &Garden) -> usize {
    let is_rose = |offset: Offset| garden.index(offset).is_some_and(|cell| garden.roses[cell]);
    plain_search(
        (0, 0),
        |offset| garden.index(offset).is_none(),
        |offset| Step::ALL.map(|step| step.from(offset)).into(),
        |offset| [0, 1, 2, 3].map(|facing| usize::from(is_rose(turned(offset, facing)))),
    )
    .unwrap()
}

fn fewest_in_network(network: &Network) -> Option<usize> {
    plain_search(
        START,
        |node| node == EXIT,
        |node| network.neighbours(node).collect(),
        |node| [0, 1, 2, 3].map(|facing| usize::from(network.masks[node] >> facing & 1)),
    )
}

/// Generates gardens of every style, some with sparse roses outside a central circle. It skips
/// gardens whose answer is 0.
fn drawn(seed: u64, longest_side: usize) -> impl Iterator<Item = Garden> {
    let mut rng = Rng::new(seed);
    let draw = move |style: Style| {
        let side = 2 * rng.between(longest_side / 4, longest_side / 2) + 1;
        let drawn = Recipe { side: Some(side), density: None, style: Some(style) }.draw(&mut rng);
        let radius = if rng.chance(0.3) { side / 3 } else { side };
        Garden::planted(side, |row, column| {
            let distance = row.abs_diff(side / 2).pow(2) + column.abs_diff(side / 2).pow(2);
            if distance <= radius * radius { drawn.is_rose(row, column) } else { rng.chance(0.15) }
        })
    };
    Style::ALL.into_iter().cycle().map(draw).filter(has_no_free_way)
}

fn has_no_free_way(garden: &Garden) -> bool {
    greedy::route(&Terrain::of(garden), 0).trampled() > 0
}

fn gardens(seed: u64, count: usize, longest_side: usize) -> impl Iterator<Item = (Garden, usize)> {
    drawn(seed, longest_side).take(count).map(|garden| {
        let answer = fewest_in_garden(&garden);
        (garden, answer)
    })
}

/// Generates gardens that fitting the weights does not solve. They are too large for the plain
/// search, so their answers come from the label search, which is tested against the plain search
/// below.
fn resisting(seed: u64, count: usize) -> impl Iterator<Item = (Garden, usize)> {
    let answer_if_open = |garden: Garden| {
        let options = Options::new();
        let budget = budget(&options, usize::MAX);
        let terrain = Terrain::of(&garden);
        let start = straight_route(&garden);
        let mut progress = Progress::new(1, start.trampled());
        progress.ring = symmetry::thick_ring(&terrain, &start);
        fit_whole(&terrain, &mut progress, budget).unwrap();
        if progress.is_proven() {
            return None;
        }
        let network = Network::of(&terrain, |_| true);
        let mut search =
            LabelSearch::new(&network, Weights::EQUAL, &mut progress.paths, budget).unwrap();
        let answer = (1..).find(|&limit| {
            let params =
                SearchParams { limit, facings: 0b1111, tolerance: 0, max_work: usize::MAX };
            matches!(search.run(&params, budget), Ok(Outcome::Found(_)))
        });
        Some((garden, answer?))
    };
    let mut rng = Rng::new(seed);
    let kinds = [(Style::Quarter, 1.0), (Style::Diagonal, 0.6), (Style::Halves, 0.6)];
    let draw = move |(style, density)| {
        Recipe { side: Some(37), density: Some(density), style: Some(style) }.draw(&mut rng)
    };
    kinds
        .into_iter()
        .cycle()
        .map(draw)
        .filter(has_no_free_way)
        .filter_map(answer_if_open)
        .take(count)
}

fn straight_route(garden: &Garden) -> Route {
    let steps = vec![Step::Up; garden.side / 2 + 1];
    Route { by_facing: garden.walk(&steps).unwrap(), steps }
}

fn budget(options: &Options, bytes: usize) -> Budget<'_> {
    Budget { clock: options.start_clock(), bytes }
}

#[test]
fn the_search_is_exact_in_every_style() {
    let options = Options::new();
    for (garden, answer) in gardens(1, 140, 21).chain(resisting(1, 30)) {
        let mut at_least = 1;
        let mut best = straight_route(&garden);
        close_range(&Terrain::of(&garden), &mut at_least, &mut best, budget(&options, usize::MAX))
            .unwrap();
        assert_eq!(garden.walk(&best.steps), Some(best.by_facing), "{garden}");
        assert_eq!((at_least, best.trampled()), (answer, answer), "{garden}");
    }
}

#[test]
fn whenever_the_memory_runs_out_the_range_holds_the_answer() {
    let options = Options::new();
    let mut cut_short_midway = 0;
    for (garden, answer) in gardens(2, 42, 21) {
        let terrain = Terrain::of(&garden);
        for kilobytes in [0, 5, 10, 20, 40, 80] {
            let mut progress = Progress::new(1, garden.side);
            let mut whole = Part::new(symmetry::by_last_rose(&terrain), answer + 3, Weights::EQUAL);
            progress.paths.raise_bounds(&mut whole.network, Weights::EQUAL, 100 * UNIT);
            let ended =
                settle_limits(&terrain, &whole, &mut progress, budget(&options, kilobytes << 10));
            assert!((progress.at_least..=progress.at_most).contains(&answer), "{garden}");
            assert_eq!(ended, if progress.is_proven() { Ok(()) } else { Err(Resource::Memory) });
            cut_short_midway += usize::from(ended.is_err() && progress.at_least > 1);
        }
    }
    assert!(cut_short_midway > 0);
}

#[test]
fn the_searches_of_a_branch_are_exact_with_no_pruning_and_ill_fitted_weights() {
    let options = Options::new();
    for (garden, answer) in gardens(6, 70, 21) {
        let network = symmetry::by_last_rose(&Terrain::of(&garden));
        let mut branch = Branch::new(Part::new(network, answer + 1, Weights([UNIT, 0, 0, 0])));
        branch.allowance = usize::MAX;
        let mut progress = Progress::new(0, garden.side);
        let mut search = || branch.search(&mut progress, budget(&options, usize::MAX)).unwrap();
        while !matches!(search(), Outcome::Impossible) {}
        assert_eq!(progress.at_most, answer, "{garden}");
    }
}

#[test]
fn either_way_to_break_the_symmetry_keeps_a_best_route() {
    for (garden, answer) in gardens(3, 42, 15) {
        let terrain = Terrain::of(&garden);
        let by_rings = (1..=garden.side / 2 + 1).map(|ring| symmetry::by_ring(&terrain, ring));
        for network in by_rings.chain([symmetry::by_last_rose(&terrain)]) {
            assert_eq!(fewest_in_network(&network), Some(answer), "{garden}");
        }
    }
}

#[test]
fn pruning_keeps_a_best_route() {
    let options = Options::new();
    for (garden, answer) in gardens(4, 70, 19) {
        let terrain = Terrain::of(&garden);
        for limit in [answer, answer + 3] {
            let mut part = Part::new(symmetry::by_last_rose(&terrain), limit, Weights::EQUAL);
            let mut progress = Progress::new(0, limit + 1);
            part.prune_by_fan(&mut progress, budget(&options, usize::MAX)).unwrap();
            part.compact();
            let left = fewest_in_network(&part.network).unwrap_or(usize::MAX);
            assert_eq!(left.min(progress.at_most), answer, "{garden}");
        }
    }
}

#[test]
fn a_split_keeps_a_best_route_on_one_side_or_the_other() {
    let mut paths = ShortestPaths::default();
    let mut outright_wins = [[0; 2]; 2];
    for (garden, answer) in gardens(7, 70, 17) {
        let terrain = Terrain::of(&garden);
        let mut network = symmetry::by_last_rose(&terrain);
        let [one, other] = [[UNIT, 0, 0, 0], [0, 0, UNIT, 0]].map(|weights| {
            paths.raise_bounds(&mut network, Weights(weights), 100 * UNIT).unwrap().0
        });
        let mixture = [(&one, 0.5), (&other, 0.5)];
        let fork = Fork::widest(&terrain, &network, &mixture);
        let crossing = Crossing::widest(&terrain, &network, &mixture, 1 + garden.side / 4);
        let splits = [
            fork.map(|it| it.split(&terrain, &network)),
            crossing.map(|it| it.split(&terrain, &network)),
        ];
        for (sides, wins) in splits.into_iter().zip(&mut outright_wins) {
            let Some(sides) = sides else { continue };
            let [first, second] = sides.map(|side| fewest_in_network(&side).unwrap_or(usize::MAX));
            assert_eq!(first.min(second), answer, "{garden}");
            wins[usize::from(second < first)] += usize::from(first != second);
        }
    }
    assert!(outright_wins.as_flattened().iter().all(|&count| count > 0), "{outright_wins:?}");
}

#[test]
fn a_label_search_calls_no_limit_impossible_that_is_not() {
    let options = Options::new();
    let budget = budget(&options, usize::MAX);
    let mut paths = ShortestPaths::default();
    let mut missed = 0;
    for (garden, answer) in gardens(5, 70, 21) {
        let network = symmetry::by_last_rose(&Terrain::of(&garden));
        let mut search = LabelSearch::new(&network, Weights::EQUAL, &mut paths, budget).unwrap();
        let mut ask = |limit, facings, tolerance| {
            let params = SearchParams { limit, facings, tolerance, max_work: usize::MAX };
            search.run(&params, budget).unwrap()
        };
        assert!(
            matches!(ask(answer, 0b1111, 0), Outcome::Found(path) if path.trampled() == answer)
        );
        assert!(matches!(ask(answer - 1, 0b1111, 0), Outcome::Impossible), "{garden}");
        for facings in [0b0001, 0b0110, 0b1011] {
            let Outcome::Found(path) = ask(answer, facings, 0) else { panic!("{garden}") };
            assert_eq!(path.facings_above(answer) & facings, 0, "{garden}");
        }
        match ask(answer, 0b1111, 8) {
            Outcome::Found(path) => assert_eq!(path.trampled(), answer, "{garden}"),
            Outcome::TooCoarse => missed += 1,
            Outcome::Impossible | Outcome::OutOfWork => panic!("{garden}"),
        }
    }
    assert!(missed > 0);
}
