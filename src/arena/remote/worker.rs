//! What runs on a host: it checks out the frozen project, and runs the tasks that it is sent.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;

use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::connection::HEARTBEAT;
use super::messages::{
    Job, Order, Outcome, Packed, RemoteTask, Report, SentContender, parse, send,
};
use crate::arena::error::{AtPath, Error};
use crate::arena::pool::{cannot_start, cores, lock, temporary_folder};
use crate::arena::process::os;
use crate::arena::project::Cache;
use crate::arena::run::scheduler::{Task, TaskResult};
use crate::arena::run::{self, Contender, Draft, Machine};
use crate::arena::store::format::{CaseList, Record, Unjudged};
use crate::arena::store::frozen::{BYTECODE, Frozen, inner_name};
use crate::arena::store::paths::{CASES, CURVES, CaseFiles};

/// The worker ends after it has missed this many heartbeats in a row. Counting them, and not the
/// time, lets it survive being suspended.
const MAX_MISSED_HEARTBEATS: usize = 10;
const CONNECTION: &str = "the connection";

/// Runs as a worker. The program calls this if its first argument is `REMOTE_ARGUMENT`.
pub(crate) fn serve() -> ExitCode {
    match work() {
        Ok(()) | Err(Error::Interrupted) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&Report::Failed(error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn tell(report: &Report) {
    _ = send(&mut io::stdout().lock(), report);
}

fn receive<Message: DeserializeOwned>() -> Result<Message, Error> {
    let mut line = Vec::new();
    _ = io::stdin().lock().read_until(b'\n', &mut line);
    parse(&line)
        .ok_or_else(|| Error::at(CONNECTION.as_ref(), "it was lost, or is to another version"))
}

fn work() -> Result<(), Error> {
    let variable = |name: &str| std::env::var(name).ok();
    tell(&Report::Hello(variable("SLURMD_NODENAME")));
    let job: Job = receive()?;
    receive_files(&job.projects)?;
    let of_slurm = variable("SLURM_JOB_ID")
        .map(|_| variable("SLURM_CPUS_PER_TASK").and_then(|it| it.parse().ok()).unwrap_or(1));
    let slots = job.slots.or(of_slurm).unwrap_or_else(cores);
    let projects: Vec<Arc<Frozen>> = job.projects.into_iter().map(Arc::new).collect();
    let draft = |sent: &SentContender| Draft {
        manifest: sent.manifest.clone(),
        root: sent.manifest.origin.directory.as_deref().unwrap_or("/").into(),
        frozen: Arc::clone(&projects[sent.project]),
        secrets: sent.secrets.clone(),
        unset: sent.unset.clone(),
        ..Draft::default()
    };
    let stop = Arc::default();
    _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&stop));
    let orders = listen(Arc::clone(&stop));
    let mut order = orders.recv().ok();
    while let Some(Order::Open { rebuilds }) = order {
        let open = if rebuilds { Contender::rebuilt } else { Contender::open };
        order = match job.contenders.iter().map(draft).map(open).collect::<Result<Vec<_>, _>>() {
            Ok(contenders) => {
                tell(&Report::Ready { machine: os::machine_kind(), slots });
                run_tasks(&contenders, slots, &orders, &stop)?
            }
            Err(error) => {
                tell(&Report::Unfit(error.to_string()));
                orders.iter().find(|order| !matches!(order, Order::Run(_)))
            }
        };
    }
    Ok(())
}

fn receive_files(projects: &[Frozen]) -> Result<(), Error> {
    let cache = Cache::open()?;
    let mut needed = BTreeSet::new();
    for project in projects {
        cache.hold(project, None)?;
        let files = project.files().map(|(_, file)| (&file.sha1, Some(file.size)));
        let all = files.chain(project.case_hashes().map(|sha1| (sha1, None)));
        needed.extend(all.filter(|(sha1, size)| !cache.has(sha1, *size)).map(|it| it.0.clone()));
    }
    tell(&Report::Needs(needed.iter().cloned().collect()));
    for sha1 in needed {
        let size = receive()?;
        if cache.add(io::stdin().lock().take(size))?.0 != sha1 {
            return Err(Error::at(CONNECTION.as_ref(), "a file arrived damaged"));
        }
    }
    Ok(())
}

/// Returns the orders as they arrive. When the connection ends or falls silent, so does this process.
fn listen(stop: Arc<AtomicBool>) -> Receiver<Order> {
    let ((heard, lines), (pass_on, orders)) = (mpsc::channel(), mpsc::channel());
    thread::spawn(move || {
        io::stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(|it| heard.send(it))
    });
    thread::spawn(move || {
        let mut missed = 0;
        while missed < MAX_MISSED_HEARTBEATS && !stop.load(Ordering::Relaxed) {
            match lines.recv_timeout(HEARTBEAT) {
                Ok(line) => {
                    missed = 0;
                    _ = parse(&line).map(|order| pass_on.send(order));
                }
                Err(RecvTimeoutError::Timeout) => missed += 1,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        stop.store(true, Ordering::Relaxed);
        drop(pass_on);
        // Only a build can keep the process alive for this long.
        thread::sleep(HEARTBEAT);
        os::kill_own_group();
    });
    orders
}

/// Runs tasks until another kind of order comes, and returns that.
fn run_tasks(
    contenders: &[Contender],
    slots: usize,
    orders: &Receiver<Order>,
    stop: &Arc<AtomicBool>,
) -> Result<Option<Order>, Error> {
    let (machine, (sender, tasks)) = (Machine::default(), mpsc::channel::<RemoteTask>());
    let tasks = Mutex::new(tasks);
    let work = || -> Result<(), Error> {
        let mut job = None;
        while let Some(task) = { lock(&tasks).recv().ok() } {
            let job = match &mut job {
                Some(job) => job,
                None => job.insert(run::Job::new(contenders, &machine, stop)?),
            };
            let outcome = match &task.output {
                Some(output) => judge(&contenders[task.contender], task.case, output, stop),
                None => run_task(job, &contenders[task.contender], &task),
            };
            tell(&Report::Done(task.id, Box::new(outcome?)));
        }
        Ok(())
    };
    let work = || match work() {
        Ok(()) | Err(Error::Interrupted) => {}
        Err(error) => tell(&Report::Failed(error.to_string())),
    };
    let next = thread::scope(|scope| {
        let sender = sender;
        for _ in 0..slots {
            thread::Builder::new()
                .spawn_scoped(scope, work)
                .map_err(|cause| cannot_start(slots, cause))?;
        }
        Ok::<_, Error>(orders.iter().find_map(|order| match order {
            Order::Run(task) => sender.send(task).ok().and(None),
            other => Some(other),
        }))
    })?;
    if matches!(next, Some(Order::End)) {
        for (number, checkout) in contenders.iter().map(|it| &it.checkout).enumerate() {
            let written = checkout.iter().flat_map(|it| it.written());
            for (path, name) in
                written.filter(|(path, name)| !path.is_symlink() && !name.contains(BYTECODE))
            {
                tell(&Report::Wrote(
                    number,
                    inner_name(&name),
                    File::open(&path).and_then(Packed::new).at(&path)?,
                ));
            }
        }
    }
    Ok(next)
}

fn run_task(
    job: &mut run::Job,
    contender: &Contender,
    remote: &RemoteTask,
) -> Result<Outcome, Error> {
    let temporary = std::env::temp_dir();
    let folder = remote.keeps_files.then(temporary_folder).transpose()?;
    let folder = folder.as_ref().map(TempDir::path);
    folder.map(|it| fs::create_dir(it.join(CASES))).transpose().at(&temporary)?;
    let task = Task {
        case: remote.case,
        variant: 0,
        contender: remote.contender,
        settings: remote.settings.clone(),
        folder: folder.map(Path::to_owned),
    };
    let result = job.run(&task, &|warning| tell(&Report::Warning(warning.into())))?;
    let mut outcome = Outcome { result, files: Vec::new() };
    let Some(folder) = folder else { return Ok(outcome) };
    let files = CaseFiles::new(&folder.join(CASES), &contender.inputs.list.name(task.case));
    let picture = outcome.record().and_then(|record| record.picture.clone());
    for ending in ["in", "out", "err", "ans", "best", CURVES].into_iter().chain(picture.as_deref())
    {
        if let Ok(file) = File::open(files.with_ending(ending)) {
            outcome.files.push((ending.into(), Packed::new(file).at(folder)?));
        }
    }
    Ok(outcome)
}

/// Scores an output that another machine has made.
fn judge(
    contender: &Contender,
    index: u64,
    output: &Packed,
    stop: &Arc<AtomicBool>,
) -> Result<Outcome, Error> {
    let (list, mut case) = (&contender.inputs.list, run::single_case(contender, stop)?);
    let name = list.name(index);
    let (cache, frozen) = (Cache::open()?, &contender.draft.frozen);
    case.take_answer(frozen.answers.get(&name).map(|sha1| cache.object(sha1)));
    let prepared = match list {
        CaseList::Generated { seeds, .. } => case.generate(seeds.get(index)).map(drop),
        CaseList::Files { .. } => case.take_case(&name, &cache.object(&frozen.inputs[&name])),
    };
    let output = output.unpack().at(CONNECTION.as_ref())?;
    let result = match prepared.and_then(|()| case.judge(&output[..], false)) {
        Ok(it) => {
            TaskResult::Judged(Record { verdict: it.verdict, score: it.score, ..Record::default() })
        }
        Err(Error::Unjudged { reason, is_out_of_budget }) => {
            TaskResult::Unjudged { case: Unjudged { case: name, reason }, is_out_of_budget }
        }
        Err(error) => return Err(error),
    };
    Ok(Outcome { result, files: Vec::new() })
}
