//! The engine for `--hosts`: one ssh connection to each host, through which GNU parallel hands out
//! batches. The user's ssh configuration and host keys decide how each host is reached.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tempfile::TempDir;

use super::REMOTE_ARGUMENT;
use super::executor::{Engine, Group};
use super::job::{Contents, Job};
use super::messages::{MARK, Packed, Report, parse, send};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::pool::lock;
use crate::arena::process::{find_program, keep_exit_codes, os};

pub(super) const PREPARE: &str = "prepare";
pub(super) const BATCH: &str = "batch";
/// Within the home folder on a host. Nothing is written outside it.
pub(super) const HOST_FOLDER: &str = ".cache/gridwright";
pub(super) const LONGEST_SILENCE: Duration = Duration::from_secs(20);
const HEARTBEAT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);
/// sshd allows ten sessions on a connection. One keeps the host prepared, and one is spare.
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

/// The connection to one host. The host stops its solvers when this closes.
struct Connection {
    name: String,
    socket: PathBuf,
    slots: usize,
    ssh: Arc<Mutex<Child>>,
    errors: Option<JoinHandle<String>>,
    /// Dropping this ends the heartbeat, which closes the host's input.
    heartbeat: Option<mpsc::Sender<()>>,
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
            Connection::start(host, folder.path().join(number.to_string()), &script)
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

    /// Returns the batches, and the tasks in the smallest. Early ones are larger, which saves starts.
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
            // One batch more than fills the host waits there, so that no slot is idle between two.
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

impl Connection {
    fn start(host: &Host, socket: PathBuf, script: &str) -> Result<Self, Error> {
        let mut command = Command::new("ssh");
        let options = [
            "BatchMode=yes",
            "ConnectTimeout=15",
            "ServerAliveInterval=5",
            "ServerAliveCountMax=3",
            "ControlPersist=no",
        ];
        command
            .args(["-T", "-M", "-S"])
            .arg(&socket)
            .args(options.into_iter().flat_map(|option| ["-o", option]));
        command
            .args(["--", &host.name, script])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut ssh = os::in_own_group(&mut command).spawn().at(Path::new("ssh"))?;
        let errors = Some(last_errors(&mut ssh));
        Ok(Self {
            name: host.name.clone(),
            socket,
            slots: 0,
            ssh: Arc::new(Mutex::new(ssh)),
            errors,
            heartbeat: None,
        })
    }

    /// Sends what the host lacks, and waits for its build. Returns `Ready` or `Failed`.
    fn prepare(&mut self, job: &Job, contents: &Contents, binary: &[u8]) -> Report {
        let pipes = {
            let mut ssh = lock(&self.ssh);
            (ssh.stdin.take(), ssh.stdout.take())
        };
        let (mut input, Some(output)) = pipes else { return self.failure("ssh has no pipes") };
        let mut cause = String::from("ssh ended");
        for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
            let says = |word: &str| line.ends_with(format!("{MARK}{word}").as_bytes());
            let sent = match (parse(&line), &mut input) {
                (Some(ready @ Report::Ready { slots, .. }), _) => {
                    self.slots = slots;
                    return ready;
                }
                (Some(Report::Needs(hashes)), Some(pipe)) => {
                    let file = |sha1: &String| {
                        let content = contents
                            .get(sha1)
                            .map_err(|error| std::io::Error::other(error.to_string()))?;
                        send(pipe, &Packed::new(&content[..])?)
                    };
                    let sent = hashes.iter().try_for_each(file);
                    self.heartbeat = input.take().filter(|_| sent.is_ok()).map(start_heartbeat);
                    sent
                }
                (_, Some(pipe)) if says("program") => pipe.write_all(binary),
                (_, Some(pipe)) if says("job") => send(pipe, job),
                _ => Ok(()),
            };
            if let Err(error) = sent {
                (cause, input) = (error.to_string(), None);
            }
        }
        self.failure(&cause)
    }

    /// Ends the connection. What the host or ssh said last explains the failure best.
    fn failure(&mut self, fallback: &str) -> Report {
        self.close();
        let said = self
            .errors
            .take()
            .and_then(|errors| errors.join().ok())
            .filter(|said| !said.is_empty());
        Report::Failed { host: self.name.clone(), cause: said.unwrap_or(fallback.into()) }
    }

    /// Gives the host a moment to clean up.
    fn close(&mut self) {
        self.heartbeat = None;
        let mut ssh = lock(&self.ssh);
        for _ in 0..100 {
            if matches!(ssh.try_wait(), Ok(None)) {
                thread::sleep(POLL / 2);
            }
        }
        _ = (ssh.kill(), ssh.wait());
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
    }
}

impl Drop for SshHosts {
    /// All hosts are told first, so that they clean up at the same time.
    fn drop(&mut self) {
        self.connections.iter_mut().for_each(|connection| connection.heartbeat = None);
    }
}

fn start_heartbeat(mut pipe: ChildStdin) -> mpsc::Sender<()> {
    let (sender, end) = mpsc::channel();
    thread::spawn(move || {
        while end.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout)
            && pipe.write_all(b"\n").is_ok()
        {}
    });
    sender
}

/// Returns a thread that reads a child's standard error, and ends with its last lines.
fn last_errors(child: &mut Child) -> JoinHandle<String> {
    let pipe = child.stderr.take();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(4)..].join("; ")
    })
}

/// Returns the command that puts this program on a host and starts it. It holds none of the user's
/// text, and any login shell reads it in the same way.
fn bootstrap_script(program: &str, bytes: usize) -> String {
    let (platform, version) = (os::platform(), env!("CARGO_PKG_VERSION"));
    let steps = [
        format!(
            "umask 077; mkdir -p \"$HOME/{HOST_FOLDER}\" && cd \"$HOME/{HOST_FOLDER}\" || exit 1"
        ),
        format!(
            "if [ -x {program} ] || [ \"$(uname -sm)\" = \"{platform}\" ]; then [ -x {program} ] || {{ echo {MARK}program"
        ),
        format!(
            "head -c {bytes} > new.$$ && [ $(wc -c < new.$$) -eq {bytes} ] && chmod +x new.$$ && mv -f new.$$ {program} || {{ rm -f new.$$; exit 1; }}; }}; fi"
        ),
        format!(
            "./{program} --version > /dev/null 2>&1 || {{ own=$(command -v gridwright) && [ \"$(\"$own\" --version)\" = \"gridwright {version}\" ] && ln -sf \"$own\" {program}; }} \
                 || {{ echo \"this build of gridwright does not run on $(uname -sm) there. Install gridwright {version} on its PATH\" >&2; exit 1; }}"
        ),
        format!("echo {MARK}job; exec ./{program} {REMOTE_ARGUMENT} {PREPARE}"),
    ];
    format!("exec sh -c '{}'", steps.join("; "))
}
