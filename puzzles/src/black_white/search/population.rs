//! Population annealing. One chain commits early to a way of solving the board, and more steps only
//! refine it. So several chains share the run, and after each *generation* copies of the best
//! replace the worst. Each thread has its own chains, so more threads give a larger population.

use std::thread;

use super::chain::{Chain, Draft};
use super::tuning::Tuning;
use super::{Budget, Incumbent, OnDraft};
use crate::black_white::Shift;
use crate::black_white::bitboard::layout::{CellId, Layout, Move};
use crate::black_white::sorting::sort_by_ranks;
use crate::random::Rng;

const MAX_THREADS: usize = 64;
/// The limit on the cells allocated by all chains together, which keeps them under 100 MB. Each thread gets
/// one chain even if that exceeds the limit.
const MAX_CELLS: usize = 1 << 21;
/// The steps per thread in one round, after which progress is reported. A round takes a few
/// hundredths of a second.
const STEPS_PER_ROUND: f64 = 100_000.0;
/// The minimum steps per chain in a round, because each chain must first refill the CPU cache.
const STEPS_PER_TURN: f64 = 5_000.0;

/// Anneals from `start`, and returns the most promising list that any chain has seen.
pub(super) fn anneal<const W: usize, I: CellId>(
    incumbent: &mut Incumbent,
    start: &[Shift],
    tuning: &Tuning,
    budget: Budget,
    on_draft: OnDraft,
) -> Vec<Shift> {
    let mut population = Population::<W, I>::new(incumbent, start, tuning, budget);
    let steps = STEPS_PER_ROUND.max(STEPS_PER_TURN * population.per_thread as f64);
    let mut next_selection = tuning.generation;
    let mut next_return = tuning.first_return;
    let mut used: f64 = 0.0;
    loop {
        let until = (used + budget.share_for(steps, 0.1)).min(next_selection).min(next_return);
        population.run([used, until.min(1.0)], incumbent);
        used = until.min(1.0);
        incumbent.tick(budget.overall(used));
        let shifts: Vec<Shift> = population.best.moves.iter().copied().map(Shift::from).collect();
        if used >= 1.0 || incumbent.is_optimal() || budget.is_spent() {
            return shifts;
        }
        on_draft(incumbent, &shifts);
        if used >= next_selection {
            next_selection += tuning.generation;
            population.select(&mut incumbent.rng);
        }
        if used >= next_return {
            next_return += tuning.return_interval;
            population.return_to_best(used);
        }
    }
}

struct Population<'a, const W: usize, I: CellId> {
    chains: Vec<Chain<'a, W, I>>,
    per_thread: usize,
    best: Draft,
    tuning: &'a Tuning,
    budget: Budget<'a>,
}

impl<'a, const W: usize, I: CellId> Population<'a, W, I> {
    fn new<'b: 'a>(
        incumbent: &mut Incumbent<'b>,
        start: &[Shift],
        tuning: &'a Tuning,
        budget: Budget<'a>,
    ) -> Self {
        let threads = incumbent.threads().min(MAX_THREADS);
        let affordable = MAX_CELLS / Layout::<W>::cells(64 * W) / threads;
        let per_thread = (tuning.chains as usize).min(affordable).max(1);
        let mut first = Chain::new(incumbent.board, tuning, Rng::new(incumbent.rng.bits()));
        if !start.is_empty() {
            first.load(&start.iter().copied().map(Move::from).collect::<Vec<_>>(), &budget);
        }
        let best = first.best_draft.clone();
        let mut chains = vec![first];
        while chains.len() < threads * per_thread && !budget.is_spent() {
            chains.push(chains[0].fork(&mut incumbent.rng));
        }
        Self { chains, per_thread, best, tuning, budget }
    }

    /// Anneals from the fraction `from` of the budget to `until`. The chains of one thread divide
    /// that interval equally.
    fn run(&mut self, [from, until]: [f64; 2], incumbent: &mut Incumbent) {
        let (budget, shortest, lower_bound) = (self.budget, incumbent.len(), incumbent.lower_bound);
        let take_turns = &|chains: &mut [Chain<W, I>]| {
            let turn = (until - from) / chains.len() as f64;
            for (index, chain) in chains.iter_mut().enumerate() {
                chain.editor.shortest = shortest;
                let span = [index, index + 1].map(|turns| from + turn * turns as f64);
                chain.run(&budget, span, lower_bound);
            }
        };
        let batches = self.chains.chunks_mut(self.per_thread);
        let jobs = batches.map(|batch| Box::new(move || take_turns(batch)) as Job);
        run_side_by_side(jobs.collect());

        let estimate = |draft: &Draft| draft.evaluation.estimate(self.tuning, until);
        for chain in &mut self.chains {
            if let Some(win) = chain.editor.win.take() {
                incumbent.offer(win.into_iter().map(Shift::from).collect());
            }
            if estimate(&chain.best_draft) < estimate(&self.best) {
                self.best = chain.best_draft.clone();
            }
        }
    }

    /// Replaces the worst chains by copies of the best, with their penalties.
    fn select(&mut self, rng: &mut Rng) {
        let scores: Vec<f64> = self.chains.iter_mut().map(Chain::end_generation).collect();
        for [best, worst] in replacements(&scores, self.tuning.replaced_share, rng) {
            self.chains[worst] = self.chains[best].fork(rng);
        }
    }

    /// Restarts from the best list every chain whose own list has become worse than it.
    fn return_to_best(&mut self, used: f64) {
        let best = self.best.evaluation.estimate(self.tuning, used);
        for chain in &mut self.chains {
            if chain.evaluation.estimate(self.tuning, used) > best && !self.budget.is_spent() {
                chain.load(&self.best.moves, &self.budget);
            }
        }
    }
}

/// Returns pairs `[best, worst]`: a chain to copy, and the chain that the copy replaces. Lower
/// scores are better. The number of pairs is rounded at random, so that a small population also
/// replaces `share` of its chains on average.
fn replacements(scores: &[f64], share: f64, rng: &mut Rng) -> Vec<[usize; 2]> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    sort_by_ranks(&mut order, |&index| [(scores[index] * 1024.0) as usize, 0]);
    let count = ((scores.len() as f64 * share + rng.unit()) as usize).min(scores.len() / 2);
    (0..count).map(|rank| [order[rank], order[order.len() - 1 - rank]]).collect()
}

/// A job is boxed, so that the code to start a thread is compiled only once.
type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Runs one job on the calling thread, and each of the others on a thread of its own.
fn run_side_by_side(mut jobs: Vec<Job>) {
    let Some(own) = jobs.pop() else { return };
    thread::scope(|scope| {
        for job in jobs {
            // If a thread cannot be started, its chains just skip this round.
            _ = thread::Builder::new().spawn_scoped(scope, job);
        }
        own();
    });
}

#[test]
fn the_best_chains_replace_the_worst() {
    let scores = [30.5, 10.0, f64::INFINITY, 30.25, 20.0, 50.0, 40.0, 35.0];
    assert_eq!(replacements(&scores, 0.25, &mut Rng::new(1)), [[1, 2], [4, 5]]);
    assert!(replacements(&[1.0], 1.0, &mut Rng::new(1)).is_empty());
}

#[test]
fn a_small_population_replaces_its_share_on_average() {
    let mut rng = Rng::new(1);
    let count: usize = (0..1000).map(|_| replacements(&[2.0, 1.0], 0.2, &mut rng).len()).sum();
    assert!((350..450).contains(&count), "{count}");
}
