//! The engine for `--hosts`: one ssh connection to each host, through which GNU parallel hands out
//! batches. The user's ssh configuration and host keys decide how each host is reached.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use tempfile::TempDir;

use super::REMOTE_ARGUMENT;
use super::connection::{Connection, HOST_FOLDER, POLL, bootstrap_script, last_errors};
use super::executor::{Engine, Group};
use super::job::{Contents, Job};
use super::messages::{Report, parse, send};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::pool::lock;
use crate::arena::process::{find_program, keep_exit_codes, os};

pub(super) const BATCH: &str = "batch";
/// By default sshd allows ten sessions on a connection. One carries the heartbeat, and one is
/// spare.
const MAX_BATCHES_ON_HOST: usize = 8;

/// An ssh name, written like `alpha`, `me@beta` or, with a number of jobs, `8/gamma`.
#[derive(Clone, Debug)]
pub(crate) struct Host {
    name: String,
    slots: Option<usize>,
}

impl FromStr for Host {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let counted =
            text.trim().split_once('/').and_then(|(slots, name)| Some((slots.parse().ok()?, name)));
        let (slots, name) =
            counted.map_or((None, text.trim()), |(slots, name)| (Some(slots), name));
        let is_name = !name.is_empty()
            && !name.starts_with('-')
            && !name.contains(|it: char| it.is_whitespace() || it.is_control());
        let host = Self { name: name.into(), slots };
        (is_name && slots != Some(0))
            .then_some(host)
            .ok_or("expected ssh names such as alpha,me@beta,8/gamma")
    }
}

pub(super) struct SshHosts {
    connections: Vec<Connection>,
    program: String,
    folder: TempDir,
}

impl SshHosts {
    pub fn connect(
        hosts: &[Host],
        job: &Job,
        contents: &Contents,
        stop: &AtomicBool,
        on_report: &mut dyn FnMut(Report),
    ) -> Result<Self, Error> {
        for program in ["ssh", "parallel"] {
            find_program(program.as_ref()).map_err(|_| {
                Error::Other(format!(
                    "--hosts needs ssh and GNU parallel here, and {program} is missing"
                ))
            })?;
        }
        keep_exit_codes();
        let own_path = std::env::current_exe().at(Path::new("gridwright"))?;
        let binary = std::fs::read(&own_path).at(&own_path)?;
        let program = format!("gridwright-{:.20}", sha1_of_bytes(&binary));
        // A socket's path must be short, and GNU parallel hands it to a shell.
        let folder = TempDir::with_prefix_in("gridwright-", "/tmp").at(Path::new("/tmp"))?;
        let script = bootstrap_script(&program, binary.len());
        let start = |(number, host): (usize, &Host)| {
            Connection::start(&host.name, folder.path().join(number.to_string()), &script)
        };
        let mut started: Vec<Connection> =
            hosts.iter().enumerate().map(start).collect::<Result<_, _>>()?;
        let processes: Vec<_> =
            started.iter().map(|connection| Arc::clone(&connection.ssh)).collect();
        let reports: Vec<Report> = thread::scope(|scope| {
            let threads: Vec<_> = (started.iter_mut().zip(hosts))
                .map(|(connection, host)| {
                    let job = Job {
                        host: host.name.clone(),
                        slots: host.slots.or(job.slots),
                        ..job.clone()
                    };
                    let binary = &binary;
                    scope.spawn(move || connection.prepare(&job, contents, binary))
                })
                .collect();
            while !threads.iter().all(|thread| thread.is_finished()) {
                if stop.load(Ordering::Relaxed) {
                    processes.iter().for_each(|ssh| _ = lock(ssh).kill());
                }
                thread::sleep(POLL);
            }
            threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
        });
        reports.into_iter().for_each(on_report);
        started.retain(|connection| connection.slots > 0);
        Ok(Self { connections: started, program, folder })
    }

    /// Returns the batches, and the number of tasks in the smallest. Early batches are larger, so
    /// that fewer must be started.
    fn batches(&self, groups: Vec<Group>) -> (Vec<Group>, usize) {
        let slots = || self.connections.iter().map(|connection| connection.slots);
        let smallest = slots()
            .min()
            .unwrap_or(1)
            .max(slots().max().unwrap_or(1).div_ceil(MAX_BATCHES_ON_HOST - 1));
        let mut left: usize = groups.iter().map(Vec::len).sum();
        let mut batches: Vec<Group> = Vec::new();
        let mut room = 0;
        for group in groups {
            if room == 0 {
                room = smallest * (left / (8 * self.slots())).clamp(1, 32);
                batches.push(Vec::new());
            }
            (room, left) = (room.saturating_sub(group.len()), left - group.len());
            batches.last_mut().into_iter().for_each(|batch| batch.extend(group.iter().cloned()));
        }
        (batches, smallest)
    }

    /// Drops the hosts whose connection has ended, and reports each.
    fn drop_lost(&mut self, on_report: &mut dyn FnMut(Report) -> bool) {
        self.connections.retain_mut(|connection| {
            let is_lost = !matches!(lock(&connection.ssh).try_wait(), Ok(None));
            if is_lost {
                on_report(connection.failure("the connection was lost"));
            }
            !is_lost
        });
    }
}

impl Engine for SshHosts {
    fn slots(&self) -> usize {
        self.connections.iter().map(|connection| connection.slots).sum()
    }

    fn run_round(
        &mut self,
        groups: Vec<Group>,
        stop: &AtomicBool,
        on_report: &mut dyn FnMut(Report) -> bool,
    ) -> Result<(), Error> {
        let (batches, batch_size) = self.batches(groups);
        let mut list = tempfile::tempfile_in(self.folder.path()).at(self.folder.path())?;
        batches.iter().try_for_each(|batch| send(&mut list, batch)).at(self.folder.path())?;
        std::io::Seek::rewind(&mut list).at(self.folder.path())?;
        let mut command = Command::new("parallel");
        command.args([
            "--plain",
            "--will-cite",
            "--pipe",
            "-N1",
            "--block",
            "16M",
            "--line-buffer",
        ]);
        for connection in &self.connections {
            // Each host gets one spare batch, so that no slot is idle between two batches.
            let at_once = (connection.slots.div_ceil(batch_size) + 1).min(MAX_BATCHES_ON_HOST);
            let socket = connection.socket.display();
            command.arg(format!(
                "--sshlogin={at_once}/ssh -F /dev/null -o ProxyCommand=false -S {socket} host"
            ));
        }
        command.arg(format!("~/{HOST_FOLDER}/{} {REMOTE_ARGUMENT} {BATCH}", self.program));
        command.env("TMPDIR", self.folder.path()).env("PARALLEL_HOME", self.folder.path());
        command.stdin(list).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut parallel = os::in_own_group(&mut command).spawn().at(Path::new("parallel"))?;
        let errors = last_errors(&mut parallel);
        let (sender, reports) = mpsc::sync_channel(64);
        let lines = BufReader::new(parallel.stdout.take().expect("it is piped")).split(b'\n');
        thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .filter_map(|line| parse(&line))
                .try_for_each(|it| sender.send(it))
        });
        let (hosts_before, mut has_results, mut is_waiting) = (self.connections.len(), false, true);
        while is_waiting && !stop.load(Ordering::Relaxed) {
            match reports.recv_timeout(POLL) {
                Ok(Report::Failed { host, cause }) => {
                    if let Some(place) = self.connections.iter().position(|it| it.name == host) {
                        self.connections.remove(place);
                        on_report(Report::Failed { host, cause });
                    }
                }
                Ok(report) => (has_results, is_waiting) = (true, on_report(report)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            self.drop_lost(on_report);
        }
        drop(reports);
        if stop.load(Ordering::Relaxed) {
            self.connections.clear();
            os::end_group(parallel.id());
        }
        _ = parallel.wait();
        self.drop_lost(on_report);
        if !has_results && self.connections.len() == hosts_before {
            on_report(Report::Warning(format!(
                "GNU parallel ran nothing: {}",
                errors.join().unwrap_or_default()
            )));
        }
        Ok(())
    }
}

impl Drop for SshHosts {
    /// Stops every heartbeat before waiting for any host, so that the hosts clean up in parallel.
    fn drop(&mut self) {
        self.connections.iter_mut().for_each(|connection| connection.heartbeat = None);
    }
}
