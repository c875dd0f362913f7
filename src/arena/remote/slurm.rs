//! The engine for `--slurm`: a job array for each round, over a folder that the nodes share with
//! us.
//!
//! Each element of the array claims one batch after another, so faster nodes take more of them.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::REMOTE_ARGUMENT;
use super::batch::{run_and_report, stop_flag};
use super::executor::{Engine, Group};
use super::host::{OBJECTS, Session};
use super::job::{Contents, Job};
use super::messages::{Report, parse, send};
use crate::arena::error::{AtPath, Error};
use crate::arena::process::{find_program, keep_exit_codes, os};

pub(super) const ELEMENT: &str = "element";
const DEFAULT_ELEMENTS: usize = 64;
const JOB_FILE: &str = "job.json";
const PROGRAM: &str = "gridwright";
/// These three are folders of a round.
const BATCHES: &str = "batches";
const CLAIMS: &str = "claims";
const REPORTS: &str = "reports";
const POLL: Duration = Duration::from_millis(100);
const QUEUE_POLL: Duration = Duration::from_secs(2);

pub(super) struct Slurm<'a> {
    flags: &'a [String],
    elements: usize,
    folder: TempDir,
    rounds: usize,
    failed_nodes: BTreeSet<String>,
}

/// Cancels a job when it is dropped, and even when this process is killed.
struct Canceller(Child);

impl Drop for Canceller {
    fn drop(&mut self) {
        // `wait` closes the child's input, which makes it cancel the job.
        _ = self.0.wait();
    }
}

impl<'a> Slurm<'a> {
    /// Puts the job in a hidden folder within the current one.
    pub fn stage(flags: &'a [String], mut job: Job, contents: &Contents) -> Result<Self, Error> {
        find_program("sbatch".as_ref())
            .map_err(|_| Error::Other("--slurm needs sbatch, which is not on the PATH".into()))?;
        keep_exit_codes();
        let folder = TempDir::with_prefix_in(".gridwright-slurm-", ".").at(Path::new("."))?;
        let objects = folder.path().join(OBJECTS);
        fs::create_dir(&objects).at(&objects)?;
        job.hashes()
            .try_for_each(|sha1| fs::write(objects.join(sha1), contents.get(sha1)?).at(&objects))?;
        let (own, copy) =
            (std::env::current_exe().at(Path::new(PROGRAM))?, folder.path().join(PROGRAM));
        fs::hard_link(&own, &copy).or_else(|_| fs::copy(&own, &copy).map(drop)).at(&copy)?;
        let elements = job.slots.take().unwrap_or(DEFAULT_ELEMENTS);
        fs::write(folder.path().join(JOB_FILE), serde_json::to_vec(&job).at(&objects)?)
            .at(folder.path())?;
        Ok(Self { flags, elements, folder, rounds: 0, failed_nodes: BTreeSet::new() })
    }

    /// Submits the array, and returns its id.
    fn submit(&self, round: &Path, elements: usize) -> Result<String, Error> {
        // The script contains no absolute path. The log's name is relative too, because Slurm would
        // expand any `%` in the path.
        let script = round.join("script");
        fs::write(&script, format!("#!/bin/sh\nexec ../{PROGRAM} {REMOTE_ARGUMENT} {ELEMENT} .\n"))
            .at(&script)?;
        let mut command = Command::new("sbatch");
        command.args(["--parsable", "--job-name=gridwright", "--no-requeue"]).args(self.flags);
        command.args([
            "--output=log",
            "--open-mode=append",
            &format!("--array=0-{}", elements - 1),
        ]);
        if !self.failed_nodes.is_empty() {
            command.arg(format!(
                "--exclude={}",
                self.failed_nodes.iter().cloned().collect::<Vec<_>>().join(",")
            ));
        }
        let output =
            os::in_own_group(command.arg("script").current_dir(round).stdin(Stdio::null()))
                .output()
                .at(Path::new("sbatch"))?;
        let id: String = String::from_utf8_lossy(&output.stdout)
            .chars()
            .take_while(char::is_ascii_digit)
            .collect();
        let refusal = || {
            Error::Other(format!(
                "sbatch refused the job: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            ))
        };
        Some(id).filter(|id| !id.is_empty()).ok_or_else(refusal)
    }
}

impl Engine for Slurm<'_> {
    fn slots(&self) -> usize {
        self.elements
    }

    fn run_round(
        &mut self,
        groups: Vec<Group>,
        stop: &AtomicBool,
        on_report: &mut dyn FnMut(Report) -> bool,
    ) -> Result<(), Error> {
        self.rounds += 1;
        let round = self.folder.path().join(format!("round-{}", self.rounds));
        [BATCHES, CLAIMS, REPORTS]
            .iter()
            .try_for_each(|name| fs::create_dir_all(round.join(name)))
            .at(&round)?;
        let batches: Vec<Group> =
            groups.chunks(groups.len().div_ceil(16 * self.elements)).map(<[_]>::concat).collect();
        for (number, batch) in batches.iter().enumerate() {
            let path = round.join(BATCHES).join(number.to_string());
            File::create(&path).and_then(|mut file| send(&mut file, batch)).at(&path)?;
        }
        let id = self.submit(&round, self.elements.min(batches.len()))?;
        let mut canceller = Command::new("sh");
        canceller
            .args(["-c", "read _; exec scancel \"$0\"", &id])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let canceller =
            Canceller(os::in_own_group(&mut canceller).spawn().at(Path::new("scancel"))?);

        let mut reports = Reports { folder: round.join(REPORTS), open: HashMap::new() };
        let (mut asked, mut has_ended, mut is_waiting) = (Instant::now(), false, true);
        while is_waiting && !has_ended && !stop.load(Ordering::Relaxed) {
            std::thread::sleep(POLL);
            if asked.elapsed() > QUEUE_POLL {
                (asked, has_ended) = (Instant::now(), !is_queued(&id));
            }
            for report in reports.take() {
                let is_repeat = matches!(&report, Report::Failed { host, .. } if !self.failed_nodes.insert(host.clone()));
                is_waiting = if is_repeat { is_waiting } else { on_report(report) };
            }
        }
        drop(canceller);
        if is_waiting && has_ended {
            let log = fs::read_to_string(round.join("log")).unwrap_or_else(|_| {
                "it left no log, so the nodes may not share this folder".into()
            });
            let last = log
                .lines()
                .rev()
                .take(3)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect::<Vec<_>>()
                .join("; ");
            on_report(Report::Warning(format!(
                "Slurm job {id} ended with cases left, which are submitted again: {last}"
            )));
        }
        // The folder is deleted next, so wait for the array's elements to end.
        let deadline = Instant::now() + 5 * QUEUE_POLL;
        while is_waiting && is_queued(&id) && Instant::now() < deadline {
            std::thread::sleep(2 * POLL);
        }
        Ok(())
    }
}

/// Whether Slurm still lists the job. If the Slurm controller does not answer, the job counts as
/// still queued.
fn is_queued(id: &str) -> bool {
    let Ok(output) =
        Command::new("squeue").args(["--noheader", "--jobs", id]).stdin(Stdio::null()).output()
    else {
        return false;
    };
    !output.stdout.is_empty()
        || (!output.status.success()
            && !String::from_utf8_lossy(&output.stderr).contains("Invalid job id"))
}

/// The report files that the array's elements write. Each is read up to its last complete line.
struct Reports {
    folder: PathBuf,
    open: HashMap<PathBuf, (BufReader<File>, Vec<u8>)>,
}

impl Reports {
    fn take(&mut self) -> Vec<Report> {
        for path in
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path())
        {
            if let Some(file) =
                (!self.open.contains_key(&path)).then(|| File::open(&path).ok()).flatten()
            {
                self.open.insert(path, (BufReader::new(file), Vec::new()));
            }
        }
        let mut reports = Vec::new();
        for (reader, line) in self.open.values_mut() {
            while reader.read_until(b'\n', line).is_ok() && line.ends_with(b"\n") {
                reports.extend(parse::<Report>(&std::mem::take(line)));
            }
        }
        reports
    }
}

/// What one element of the array does. `round` is the round's folder.
pub(super) fn run_element(round: &Path) -> Result<(), Error> {
    let round = round.canonicalize().at(round)?;
    let home = round.parent().unwrap_or(&round);
    let variable = |name: &str| std::env::var(name).ok();
    let path = round.join(REPORTS).join(variable("SLURM_ARRAY_TASK_ID").unwrap_or_default());
    let mut out = File::create(&path).at(&path)?;
    let host = variable("SLURMD_NODENAME").unwrap_or_else(os::host_name);
    let slots = variable("SLURM_CPUS_PER_TASK").and_then(|count| count.parse().ok()).unwrap_or(1);
    let job: Job = serde_json::from_slice(&fs::read(home.join(JOB_FILE)).at(home)?).at(home)?;
    let session = Session::prepare(Job { host: host.clone(), slots: Some(slots), ..job }, home)
        .inspect_err(|error| {
            _ = send(&mut out, &Report::Failed { host: host.clone(), cause: error.to_string() })
        })?;
    send(&mut out, &Report::Ready { host, machine: os::machine_kind(), slots }).at(&path)?;
    let stop = stop_flag();
    let batch = |number: usize| {
        Some((number, fs::read(round.join(BATCHES).join(number.to_string())).ok()?))
    };
    let mut claimed = (0..).map_while(batch).filter(|(number, _)| {
        File::create_new(round.join(CLAIMS).join(number.to_string())).is_ok()
    });
    loop {
        let mut tasks = Group::new();
        while let Some((_, line)) = (tasks.len() < slots).then(|| claimed.next()).flatten() {
            tasks.extend(parse::<Group>(&line).unwrap_or_default());
        }
        if tasks.is_empty() {
            return Ok(());
        }
        run_and_report(&session, &tasks, None, &stop, &mut out)?;
    }
}
