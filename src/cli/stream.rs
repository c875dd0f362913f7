//! Answers any number of cases on several threads, in constant memory and in input order.
//!
//! Batches of cases go to the workers round-robin, and the answers are collected in the same order.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use super::failure::Failure;
use super::input_file::InputFile;
use crate::puzzle::judge::no_case;
use crate::puzzle::{Puzzle, Request};
use crate::text::Cases;

/// The number of board cells in a batch. It is small enough to stay in the cache.
const BATCH_CELLS: usize = 60_000;
/// A batch for another thread is larger, because waking that thread takes time too.
const SHARED_BATCH_CELLS: usize = 300_000;
/// More workers than this would only wait for the one reader.
const MAX_WORKERS: usize = 16;

struct Batch<Case> {
    /// The number of the first case, from 1.
    first: u64,
    cases: Vec<Case>,
    /// The input error that came after these cases, if any.
    failure: Option<Failure>,
    /// Whether the batch is full, so that more cases may be ready.
    is_full: bool,
}

struct Answers {
    text: Vec<u8>,
    failure: Option<Failure>,
}

pub(super) fn answer_all<P: Puzzle>(
    source: &InputFile,
    cases: &mut Cases<P::Case>,
    request: &Request,
    threads: usize,
    out: &mut (dyn Write + Send),
) -> Result<(), Failure> {
    let mut next_number = 1;
    let size = if threads > 1 { SHARED_BATCH_CELLS } else { BATCH_CELLS };
    let mut batches = std::iter::from_fn(|| read_batch::<P>(source, cases, size, &mut next_number));
    let mut solver = P::Solver::default();
    let mut text = Vec::new();
    // A short input, or one that is typed case by case, is answered without starting threads.
    while let Some(batch) = batches.next() {
        if threads > 1 && batch.is_full {
            return in_parallel::<P>(
                std::iter::once(batch).chain(batches),
                request,
                threads.min(MAX_WORKERS),
                out,
            );
        }
        text = write(answer::<P>(&mut solver, batch, request, text), out)?;
    }
    if next_number == 1 {
        source.print_warnings(&[no_case::<P>()]);
    }
    Ok(())
}

fn read_batch<P: Puzzle>(
    source: &InputFile,
    cases: &mut Cases<P::Case>,
    size: usize,
    next_number: &mut u64,
) -> Option<Batch<P::Case>> {
    let mut batch = Batch { first: *next_number, cases: Vec::new(), failure: None, is_full: false };
    let mut cells = 0;
    while !batch.is_full && (batch.cases.is_empty() || !cases.would_wait()) {
        match cases.next() {
            None => break,
            Some(Err(error)) => batch.failure = Some(source.failure(&error)),
            Some(Ok(case)) => {
                cells += P::side(&case).pow(2) + 64;
                batch.is_full = cells >= size;
                batch.cases.push(case);
            }
        }
    }
    *next_number += batch.cases.len() as u64;
    (!batch.cases.is_empty() || batch.failure.is_some()).then_some(batch)
}

fn answer<P: Puzzle>(
    solver: &mut P::Solver,
    batch: Batch<P::Case>,
    request: &Request,
    mut text: Vec<u8>,
) -> Answers {
    text.clear();
    for (case, number) in batch.cases.iter().zip(batch.first..) {
        if let Err(cause) = P::solve(solver, case, request, &mut text) {
            let failure = Some(Failure::unsolved(&format!("case {number}"), cause));
            return Answers { text, failure };
        }
    }
    Answers { text, failure: batch.failure }
}

/// Writes the answers to `out`, and returns their buffer for reuse.
fn write(Answers { text, failure }: Answers, out: &mut dyn Write) -> Result<Vec<u8>, Failure> {
    out.write_all(&text)?;
    out.flush()?;
    failure.map_or(Ok(text), Err)
}

fn in_parallel<P: Puzzle>(
    batches: impl Iterator<Item = Batch<P::Case>>,
    request: &Request,
    workers: usize,
    out: &mut (dyn Write + Send),
) -> Result<(), Failure> {
    let has_ended = Arc::new(AtomicBool::new(false));
    let request = &Request {
        options: request.options.clone().stop_when(Arc::clone(&has_ended)),
        ..request.clone()
    };
    thread::scope(|scope| {
        let mut inboxes: Vec<SyncSender<Batch<P::Case>>> = Vec::new();
        let mut outboxes: Vec<Receiver<Answers>> = Vec::new();
        for _ in 0..workers {
            let (inbox, work) = sync_channel(2);
            let (done, outbox) = sync_channel(2);
            thread::Builder::new().spawn_scoped(scope, move || {
                let mut solver = P::Solver::default();
                let mut room = 0;
                work.into_iter().try_for_each(|batch| {
                    let answers =
                        answer::<P>(&mut solver, batch, request, Vec::with_capacity(room));
                    room = answers.text.len();
                    done.send(answers).ok()
                })
            })?;
            inboxes.push(inbox);
            outboxes.push(outbox);
        }
        let writer = thread::Builder::new().spawn_scoped(scope, move || {
            let mut in_order = outboxes.iter().cycle().map_while(|outbox| outbox.recv().ok());
            let result = in_order.try_for_each(|answers| write(answers, out).map(drop));
            has_ended.store(true, Ordering::Relaxed);
            result
        })?;
        _ = batches
            .zip(inboxes.iter().cycle())
            .try_for_each(|(batch, inbox)| inbox.send(batch).ok());
        drop(inboxes);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
