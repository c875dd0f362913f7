//! Runs one batch of tasks on another machine, and reports each result with its files.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::host::{ALIVE, SESSION_FILE, Session, session_folder};
use super::messages::{Packed, RemoteTask, Report, parse, send};
use crate::arena::TestFolder;
use crate::arena::error::{AtPath, Error};
use crate::arena::pool::lock;
use crate::arena::process::os;
use crate::arena::run::queue::run_tasks;
use crate::arena::run::scheduler::{Scheduler, Task, TaskResult};
use crate::arena::run::{Inputs, LocalExecutor};
use crate::arena::store::format::Verdict;
use crate::arena::store::paths::{CASES, CURVES, CaseFiles};

/// A failure is reported only after this delay. When a host shuts down, the solver is killed just
/// before this process, and that must not be recorded as a crash.
const DYING_TIME: Duration = Duration::from_millis(500);

pub(super) fn run_over_ssh() -> Result<(), Error> {
    let folder = session_folder()?;
    os::use_temporary_folder(&folder);
    let path = folder.join(SESSION_FILE);
    let session: Session = serde_json::from_slice(&fs::read(&path).at(&path)?).at(&path)?;
    let mut line = Vec::new();
    io::stdin().read_to_end(&mut line).at(Path::new("the connection"))?;
    let tasks: Vec<RemoteTask> = parse(&line).unwrap_or_default();
    let stop = stop_flag();
    let (alive, flag) = (File::open(folder.join(ALIVE)).at(&folder)?, Arc::clone(&stop));
    std::thread::spawn(move || {
        _ = alive.lock_shared();
        flag.store(true, Ordering::Relaxed);
    });
    run_and_report(&session, &tasks, Some(&folder), &stop, &mut io::stdout())
}

pub(super) fn stop_flag() -> Arc<AtomicBool> {
    let stop = Arc::default();
    _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&stop));
    stop
}

/// Batches with the same `slot_folder` share one limit on how many tasks run at a time.
pub(super) fn run_and_report(
    session: &Session,
    tasks: &[RemoteTask],
    slot_folder: Option<&Path>,
    stop: &Arc<AtomicBool>,
    out: &mut (dyn Write + Send),
) -> Result<(), Error> {
    let out = Mutex::new(out);
    let was_terminated = stop_flag();
    run(session, tasks, slot_folder, stop, &out).inspect_err(|error| {
        // If the job was cancelled or preempted, the host is not at fault and is not reported.
        std::thread::sleep(DYING_TIME);
        if !was_terminated.load(Ordering::Relaxed) && !matches!(error, Error::Interrupted) {
            _ = send(
                *lock(&out),
                &Report::Failed { host: session.job.host.clone(), cause: error.to_string() },
            );
        }
    })
}

fn run(
    session: &Session,
    tasks: &[RemoteTask],
    slot_folder: Option<&Path>,
    stop: &Arc<AtomicBool>,
    out: &Output,
) -> Result<(), Error> {
    let (problem, solvers) = (session.problem()?, session.solvers()?);
    let files = tasks
        .iter()
        .filter_map(|task| Some((task.case.clone(), session.problem_path(task.input.as_ref()?))));
    let files = TestFolder { inputs: files.collect(), left_out: Vec::new() };
    let mut inputs = match files.inputs.is_empty() {
        true => Inputs::generated(
            tasks.iter().filter_map(|task| task.case.parse().ok()).collect(),
            session.job.recipe.clone(),
        ),
        false => Inputs::in_folder(&*problem, files)?,
    };
    inputs.are_reused = true;
    let folder = TempDir::with_prefix("gridwright-").at(&std::env::temp_dir())?;
    let mut executor =
        LocalExecutor::new(&*problem, &inputs, &solvers, session.job.limits, session.slots);
    executor.slot_folder = slot_folder;
    let mut scheduler = Batch {
        host: &session.job.host,
        tasks,
        given: 0,
        inputs: &inputs,
        folder: folder.path(),
        stop,
        out,
        failures: VecDeque::new(),
    };
    run_tasks(&executor, &mut scheduler, stop, &|warning| {
        _ = send(*lock(out), &Report::Warning(warning.into()))
    })?;
    if let Some((ended, _)) = scheduler.failures.back() {
        std::thread::sleep(DYING_TIME.saturating_sub(ended.elapsed()));
    }
    scheduler.send_confirmed_failures()
}

type Output<'a> = Mutex<&'a mut (dyn Write + Send)>;

struct Batch<'a, 'w> {
    host: &'a str,
    tasks: &'a [RemoteTask],
    given: usize,
    inputs: &'a Inputs,
    folder: &'a Path,
    stop: &'a AtomicBool,
    out: &'a Output<'w>,
    /// Failures wait here for `DYING_TIME`. A shutdown can cause any failure, since it may kill
    /// only a child of the solver at first.
    failures: VecDeque<(Instant, Report)>,
}

impl Scheduler for Batch<'_, '_> {
    fn next_task(&mut self, _slots: usize) -> Option<Task> {
        let (variant, task) = (self.given, self.tasks.get(self.given)?);
        self.given += 1;
        let folder: Option<PathBuf> =
            task.keeps_files.then(|| self.folder.join(variant.to_string()));
        _ = folder.as_ref().map(|folder| fs::create_dir_all(folder.join(CASES)));
        let case = self.inputs.list.index_of(&task.case)?;
        Some(Task { case, variant, solver: task.solver, settings: task.settings.clone(), folder })
    }

    fn observe(&mut self, task: &Task, mut result: TaskResult) -> Result<(), Error> {
        let remote = &self.tasks[task.variant];
        let mut endings = vec!["in".to_owned(), "out".into(), "err".into(), CURVES.into()];
        let mut is_accepted = false;
        if let TaskResult::Judged(record) = &mut result {
            record.host = Some(self.host.into());
            endings.extend(record.picture.as_deref().map(String::from));
            is_accepted = record.verdict == Verdict::Accepted;
        }
        if !is_accepted {
            self.check_disk()?;
        }
        let mut files = Vec::new();
        for (folder, ending) in
            task.folder.iter().flat_map(|folder| endings.iter().map(move |it| (folder, it)))
        {
            let path = CaseFiles::new(&folder.join(CASES), &remote.case).with_ending(ending);
            if let Ok(file) = File::open(&path) {
                files.push((ending.clone(), Packed::new(file).at(&path)?));
            }
            if ending != "in" {
                _ = fs::remove_file(path);
            }
        }
        let report = Report::Result { id: remote.id, result: Box::new(result), files };
        if is_accepted {
            self.send(&report)?;
        } else {
            self.failures.push_back((Instant::now(), report));
        }
        self.send_confirmed_failures()
    }
}

impl Batch<'_, '_> {
    fn send(&self, report: &Report) -> Result<(), Error> {
        send(*lock(self.out), report).at(Path::new("the connection"))
    }

    /// Sends the failures that are older than `DYING_TIME`, and so were not caused by a shutdown.
    fn send_confirmed_failures(&mut self) -> Result<(), Error> {
        while let Some((_, report)) =
            self.failures.front().filter(|it| it.0.elapsed() >= DYING_TIME)
        {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            self.send(report)?;
            self.failures.pop_front();
        }
        Ok(())
    }

    /// Fails if the disk is full, because that may be why the solver failed.
    fn check_disk(&self) -> Result<(), Error> {
        tempfile::tempfile_in(self.folder)
            .and_then(|mut probe| probe.write_all(&[1; 1 << 18]))
            .at(self.folder)
    }
}
