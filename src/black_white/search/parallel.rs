//! Runs one chain per thread. From time to time they *sync*: every chain that has fallen behind
//! takes up the most promising list that any has seen. A lone chain does so too, because it drifts.

use std::thread;

use super::chain::{Chain, Draft};
use super::tuning::Tuning;
use super::{Budget, Incumbent, OnDraft};
use crate::black_white::Shift;
use crate::black_white::bitboard::layout::{CellId, Move};
use crate::random::Rng;

/// More chains than this add memory and nothing else.
const MAX_THREADS: usize = 64;
/// The steps after which the calling thread reports: some hundredths of a second.
const STEPS_PER_ROUND: f64 = 100_000.0;

pub(super) fn anneal<const W: usize, I: CellId>(
    incumbent: &mut Incumbent,
    start: &[Shift],
    tuning: &Tuning,
    budget: Budget,
    on_draft: OnDraft,
) -> Vec<Shift> {
    let start: Vec<Move> = start.iter().copied().map(Move::from).collect();
    let threads = incumbent.threads().min(MAX_THREADS);
    let mut chains: Vec<Chain<W, I>> = Vec::new();
    while chains.is_empty() || (chains.len() < threads && !budget.is_spent()) {
        let rng = Rng::new(incumbent.rng.bits());
        let mut chain = Chain::new(incumbent.board, incumbent.len(), tuning, rng);
        if !start.is_empty() {
            chain.load(&start, &budget);
        }
        chains.push(chain);
    }

    let sync_interval = tuning.sync_interval / threads.min(2) as f64;
    let mut next_sync = tuning.first_sync;
    let mut until: f64 = 0.0;
    loop {
        until = (until + budget.share_for(STEPS_PER_ROUND, 0.1)).min(next_sync).min(1.0);
        run_round(&mut chains, &budget, until, incumbent.lower_bound);
        for win in chains.iter_mut().filter_map(|chain| chain.editor.win.take()) {
            incumbent.offer(win.into_iter().map(Shift::from).collect());
        }
        incumbent.tick(budget.overall(until));
        let estimate = |draft: &Draft| draft.evaluation.estimate(tuning, until);
        let drafts = chains.iter().map(|chain| &chain.best_draft);
        let best = drafts
            .fold(&chains[0].best_draft, |best, draft| {
                if estimate(draft) < estimate(best) { draft } else { best }
            })
            .clone();
        let shifts: Vec<Shift> = best.moves.iter().copied().map(Shift::from).collect();
        if until >= 1.0 || incumbent.is_optimal() || budget.is_spent() {
            return shifts;
        }
        on_draft(incumbent, &shifts);
        for chain in &mut chains {
            chain.editor.shortest = incumbent.len();
            if until >= next_sync && chain.evaluation.estimate(tuning, until) > estimate(&best) {
                chain.load(&best.moves, &budget);
            }
        }
        if until >= next_sync {
            next_sync += sync_interval;
        }
    }
}

fn run_round<const W: usize, I: CellId>(
    chains: &mut [Chain<W, I>],
    budget: &Budget,
    until: f64,
    lower_bound: usize,
) {
    let Some((own, others)) = chains.split_first_mut() else { return };
    thread::scope(|scope| {
        for chain in others {
            // A thread that the system refuses only leaves its chain idle.
            _ = thread::Builder::new()
                .spawn_scoped(scope, move || chain.run(budget, until, lower_bound));
        }
        own.run(budget, until, lower_bound);
    });
}
