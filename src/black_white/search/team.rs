//! Runs one chain per thread in rounds. At the rally after a round, every chain that has fallen
//! behind takes up the most promising list that any has seen. A lone chain rallies too: it drifts,
//! and its best moments are worth returning to.

use std::thread;

use super::chain::Chain;
use super::layout::{CellId, Move};
use super::standing::Standing;
use super::tuning::Tuning;
use super::{Budget, Progress};
use crate::black_white::Shift;
use crate::random::Rng;

/// More chains than this add memory and nothing else.
const MOST_THREADS: usize = 64;

pub(super) fn anneal<const W: usize, I: CellId>(
    progress: &mut Progress,
    start: &[Shift],
    budget: Budget,
    threads: usize,
) -> Option<Vec<Shift>> {
    let tuning = Tuning::get().fitted(
        budget.expected_steps(),
        progress.board.side,
        progress.board.groups().len(),
    );
    let mut seeds = Rng::new(progress.options.seed);
    let start: Vec<Move> = start.iter().copied().map(Move::from).collect();
    let mut chains: Vec<Chain<W, I>> = Vec::new();
    while chains.is_empty() || (chains.len() < threads.min(MOST_THREADS) && !budget.is_spent()) {
        let mut chain = Chain::new(progress, &tuning, Rng::new(seeds.bits()));
        if !start.is_empty() {
            chain.load(progress.board, &start, &budget);
        }
        chains.push(chain);
    }

    let interval = tuning.rally_interval / if threads > 1 { tuning.team_haste } else { 1.0 };
    let mut until: f64 = 0.0;
    loop {
        until = (until + interval).min(1.0);
        run_round(&mut chains, progress, &budget, until);
        progress.options.report_tick(until);
        for win in chains.iter_mut().filter_map(|chain| chain.editor.win.take()) {
            progress.offer(win.into_iter().map(Shift::from).collect());
        }
        let promise = |standing: Standing| standing.promise(&tuning, until);
        let drafts = chains.iter().map(|chain| &chain.best_draft);
        let best =
            drafts.min_by(|a, b| promise(a.standing).total_cmp(&promise(b.standing)))?.clone();
        if until >= 1.0 || progress.is_optimal() || budget.is_spent() {
            #[cfg(feature = "tuning")]
            super::tuning::count_proposals(chains.iter().map(|chain| chain.editor.proposals).sum());
            let might_pay = !progress.is_optimal()
                && best.standing.promise(&tuning, 0.0) < progress.best_length() as f64;
            return might_pay.then(|| best.moves.into_iter().map(Shift::from).collect());
        }
        for chain in &mut chains {
            chain.editor.shortest = progress.best_length();
            if until >= tuning.first_rally && promise(chain.standing) > promise(best.standing) {
                chain.load(progress.board, &best.moves, &budget);
            }
        }
    }
}

fn run_round<const W: usize, I: CellId>(
    chains: &mut [Chain<W, I>],
    progress: &Progress,
    budget: &Budget,
    until: f64,
) {
    let Some((own, others)) = chains.split_first_mut() else { return };
    thread::scope(|scope| {
        for chain in others {
            // A thread that the system refuses only leaves its chain idle.
            _ = thread::Builder::new()
                .spawn_scoped(scope, move || chain.run(progress, budget, until));
        }
        own.run(progress, budget, until);
    });
}
