//! Runs a solver over many inputs, several at a time, and records each result as it arrives.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use super::bout::{Bout, Files, Referee};
use super::hash::{sha1_of, sha1_of_file};
use super::process::find_program;
use super::record::{FORMAT, Manifest, ProblemFacts, Record, Verdict};
use super::store::Store;
use super::{AtPath, Error, Inputs, Limits, Shard};
use crate::puzzle::Puzzle;

pub(crate) struct Plan<'a> {
    pub inputs: Inputs,
    pub size: Option<usize>,
    /// Empty for our own solver, which gets `threads`.
    pub command: &'a [OsString],
    pub threads: usize,
    pub limits: Limits,
    pub shard: Shard,
    pub jobs: usize,
    pub out: &'a Path,
}

/// How a shard stands.
#[derive(Default)]
pub(crate) struct Tally {
    pub planned: u64,
    pub done: u64,
    /// How many of those were found already recorded.
    pub resumed: u64,
    pub accepted: u64,
    pub score: f64,
}

impl Tally {
    fn add(&mut self, record: &Record) {
        self.done += 1;
        self.accepted += u64::from(record.verdict == Verdict::Accepted);
        self.score += record.score;
    }
}

/// `on_progress` hears of every result, and is shown those that failed.
pub(crate) fn run<P: Puzzle>(
    plan: &Plan,
    stop: &AtomicBool,
    on_progress: impl Fn(&Tally, Option<&Record>),
) -> Result<Tally, Error> {
    let command =
        if plan.command.is_empty() { own_command::<P>(plan)? } else { plan.command.to_vec() };
    let manifest = Manifest {
        format: FORMAT,
        puzzle: P::PROFILE.name.into(),
        command: plan.command.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
        threads: plan.threads,
        solver_sha1: fingerprint(&command)?,
        cases: plan.inputs.list.clone(),
        size: plan.size,
        limits: plan.limits,
        shards: plan.shard.count,
        problem: ProblemFacts::implied_by(P::PROFILE.name),
        ..Manifest::default()
    };
    let count = manifest.cases.count();
    let mut is_done = vec![false; count as usize];
    let mut tally = Tally { planned: plan.shard.indices(count).count() as u64, ..Tally::default() };
    let mut store = Store::claim(plan.out, &manifest, plan.shard, |record| {
        if !std::mem::replace(&mut is_done[record.index as usize], true) {
            tally.add(&record);
        }
    })?;
    tally.resumed = tally.done;
    on_progress(&tally, None);

    let pending = Mutex::new(plan.shard.indices(count).filter(|&index| !is_done[index as usize]));
    let next_index = || pending.lock().unwrap_or_else(PoisonError::into_inner).next();
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(0);
        for _ in 0..plan.jobs.min(tally.planned.saturating_sub(tally.done) as usize) {
            let (sender, command) = (sender.clone(), &command);
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                match Referee::new(command, plan.limits, plan.size, stop) {
                    Err(error) => _ = sender.send(Err(error)),
                    Ok(mut referee) => {
                        let mut outcomes = std::iter::from_fn(next_index)
                            .map(|index| run_case::<P>(plan, &mut referee, index));
                        outcomes.try_for_each(|outcome| {
                            let goes_on = outcome.is_ok();
                            sender.send(outcome).ok().filter(|()| goes_on)
                        });
                    }
                }
            });
            worker.map_err(|error| Error::Other(format!("cannot start so many jobs: {error}")))?;
        }
        drop(sender);
        // After an error the other jobs are stopped, but what they have finished is still kept.
        let (mut first_error, mut can_write) = (None, true);
        for outcome in results {
            match outcome {
                Ok(record) if can_write => match store.add(&record) {
                    Ok(()) => {
                        tally.add(&record);
                        on_progress(
                            &tally,
                            Some(&record).filter(|record| record.verdict != Verdict::Accepted),
                        );
                    }
                    Err(error) => (first_error, can_write) = (Some(error), false),
                },
                Ok(_) => {}
                Err(error) => _ = first_error.get_or_insert(error),
            }
            stop.fetch_or(first_error.is_some(), Ordering::Relaxed);
        }
        first_error.map_or(Ok(tally), Err)
    })
}

fn run_case<P: Puzzle>(plan: &Plan, referee: &mut Referee, index: u64) -> Result<Record, Error> {
    let case = plan.inputs.list.name(index);
    let files = Files::new(&plan.out.join("cases"), &case);
    let size = plan.inputs.write::<P>(index, &files.input)?;
    let input_sha1 = sha1_of_file(&files.input)?;
    let Bout { verdict, detail, marks, usage } = referee.hold::<P>(&files)?;
    let score =
        marks.map_or(if verdict == Verdict::Accepted { 100.0 } else { 0.0 }, |marks| marks.score);
    let cost = marks.map(|marks| marks.cost);
    let (wall_ms, cpu_ms) =
        (usage.wall.as_micros() as f64 / 1e3, usage.cpu.as_micros() as f64 / 1e3);
    Ok(Record {
        index,
        case,
        size,
        input_sha1,
        verdict,
        detail,
        score,
        cost,
        wall_ms,
        cpu_ms,
        peak_bytes: usage.peak_bytes,
        ..Record::default()
    })
}

fn own_command<P: Puzzle>(plan: &Plan) -> Result<Vec<OsString>, Error> {
    let mut arguments = format!("solve {} --threads {}", P::PROFILE.name, plan.threads);
    if !P::PROFILE.is_exact() {
        arguments += &format!(" --time {}ms", plan.limits.time_ms);
    }
    if let Some(size) = plan.size {
        arguments += &format!(" --size {size}");
    }
    let program = std::env::current_exe().at(Path::new("gridwright"))?;
    Ok(std::iter::once(program.into()).chain(arguments.split(' ').map(OsString::from)).collect())
}

/// A hash of the solver's own file: the program if it is named by a path, or else the script that
/// an installed interpreter is given. Other files among the arguments may be ones that it writes.
fn fingerprint(command: &[OsString]) -> Result<String, Error> {
    let program = find_program(&command[0])?;
    let script =
        command[1..].iter().map(Path::new).find(|word| !word.to_string_lossy().starts_with('-'));
    let own_file = if program == Path::new(&command[0]) {
        Some(&*program)
    } else {
        script.filter(|script| script.is_file())
    };
    own_file.map_or_else(|| sha1_of(&b""[..]).at(&program), sha1_of_file)
}
