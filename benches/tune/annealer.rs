//! A real solver to tune: simulated annealing for a tour of clustered cities.
//! It reads a seed, makes that seed's cities, and prints a score that rises as the tour gets shorter.
//! The number of cities may follow the seed.

const MOVES: usize = 40_000;

struct Rng(u64);

impl Rng {
    fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let wide = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        (((wide >> 64) as u64 ^ wide as u64) >> 11) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.unit() * bound as f64) as usize
    }
}

fn constant<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

fn main() {
    let start_heat: f64 = constant("START_HEAT", 100.0);
    let end_heat: f64 = constant("END_HEAT", 0.1);
    let neighbours: usize = constant("NEIGHBOURS", 20);
    let far_share: f64 = constant("FAR_SHARE", 0.5);
    let is_linear = constant("LINEAR", 0) == 1;

    let input = std::io::read_to_string(std::io::stdin()).expect("the input is text");
    let mut numbers = input.split_whitespace().map(|word| word.parse().expect("a number"));
    let mut rng = Rng(numbers.next().expect("the input has a seed"));
    let given = numbers.next().map(|count: u64| count as usize);
    let count = given.unwrap_or_else(|| 80 + rng.below(120));
    let centres: Vec<_> = (0..=rng.below(8)).map(|_| (rng.unit(), rng.unit())).collect();
    let city = |index: usize| {
        let (x, y) = centres[index % centres.len()];
        (700.0 * x + 300.0 * rng.unit(), 700.0 * y + 300.0 * rng.unit())
    };
    let cities: Vec<(f64, f64)> = (0..count).map(city).collect();
    let distance = |a: usize, b: usize| {
        ((cities[a].0 - cities[b].0).powi(2) + (cities[a].1 - cities[b].1).powi(2)).sqrt()
    };
    let nearest = |city: usize| {
        let mut others: Vec<usize> = (0..count).filter(|&other| other != city).collect();
        others.select_nth_unstable_by_key(neighbours, |&other| distance(city, other).to_bits());
        others
    };
    let nearest: Vec<Vec<usize>> = (0..count).map(nearest).collect();

    let (mut tour, mut places): (Vec<usize>, Vec<usize>) = (0..count).map(|at| (at, at)).unzip();
    let mut heat = start_heat;
    for step in 0..MOVES {
        if step % 100 == 0 {
            let time = step as f64 / MOVES as f64;
            heat = match is_linear {
                true => start_heat + (end_heat - start_heat) * time,
                false => start_heat * (end_heat / start_heat).powf(time),
            };
        }
        let a = rng.below(count);
        let reach = if rng.unit() < far_share { count - 1 } else { neighbours };
        let b = nearest[a][rng.below(reach)];
        let [after_a, after_b] = [a, b].map(|city| tour[(places[city] + 1) % count]);
        let change = distance(a, b) + distance(after_a, after_b)
            - distance(a, after_a)
            - distance(b, after_b);
        if change < 0.0 || (change < 12.0 * heat && rng.unit() < (-change / heat).exp()) {
            let reversed = places[a].min(places[b]) + 1..places[a].max(places[b]) + 1;
            tour[reversed.clone()].reverse();
            reversed.for_each(|place| places[tour[place]] = place);
        }
    }
    let length: f64 = (0..count).map(|at| distance(tour[at], tour[(at + 1) % count])).sum();
    // A good tour's length grows with the root of the cities, so all sizes count about equally.
    let scale = given.map_or(1.0, |count| (count as f64).sqrt());
    println!("Score = {}", (1e10 * scale / length).round());
}
