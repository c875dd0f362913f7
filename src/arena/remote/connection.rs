//! The ssh connection to one host. It sets the host up for a run, and then sends heartbeats.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::REMOTE_ARGUMENT;
use super::job::{Contents, Job};
use super::messages::{MARK, Packed, Report, parse, send};
use crate::arena::error::{AtPath, Error};
use crate::arena::pool::lock;
use crate::arena::process::os;

pub(super) const PREPARE: &str = "prepare";
/// Gridwright's folder in the home folder of a host. Nothing is written outside it.
pub(super) const HOST_FOLDER: &str = ".cache/gridwright";
pub(super) const MAX_SILENCE: Duration = Duration::from_secs(20);
const HEARTBEAT: Duration = Duration::from_secs(2);
pub(super) const POLL: Duration = Duration::from_millis(20);

/// The connection to one host. The host stops its solvers when this closes.
pub(super) struct Connection {
    pub name: String,
    pub socket: PathBuf,
    pub slots: usize,
    pub ssh: Arc<Mutex<Child>>,
    errors: Option<JoinHandle<String>>,
    /// Dropping this ends the heartbeat, which closes the host's input.
    pub heartbeat: Option<mpsc::Sender<()>>,
}

impl Connection {
    pub fn start(host: &str, socket: PathBuf, script: &str) -> Result<Self, Error> {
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
            .args(["--", host, script])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut ssh = os::in_own_group(&mut command).spawn().at(Path::new("ssh"))?;
        let errors = Some(last_errors(&mut ssh));
        Ok(Self {
            name: host.to_owned(),
            socket,
            slots: 0,
            ssh: Arc::new(Mutex::new(ssh)),
            errors,
            heartbeat: None,
        })
    }

    /// Sends the files that the host lacks, and waits for the host to build the solver. Returns
    /// `Ready` or `Failed`.
    pub fn prepare(&mut self, job: &Job, contents: &Contents, binary: &[u8]) -> Report {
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

    /// Ends the connection and returns `Failed`. The cause is the last error output of the host or
    /// of ssh, or `fallback` if there was none.
    pub fn failure(&mut self, fallback: &str) -> Report {
        self.close();
        let said = self
            .errors
            .take()
            .and_then(|errors| errors.join().ok())
            .filter(|said| !said.is_empty());
        Report::Failed { host: self.name.clone(), cause: said.unwrap_or(fallback.into()) }
    }

    /// Waits up to a second for the host to clean up, and then kills ssh.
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

fn start_heartbeat(mut pipe: ChildStdin) -> mpsc::Sender<()> {
    let (sender, end) = mpsc::channel();
    thread::spawn(move || {
        while end.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout)
            && pipe.write_all(b"\n").is_ok()
        {}
    });
    sender
}

/// Starts a thread that reads a child's standard error and returns the last lines.
pub(super) fn last_errors(child: &mut Child) -> JoinHandle<String> {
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

/// Returns the shell command that installs this program on a host and starts it. The command
/// contains no text from the user, and means the same in every login shell.
pub(super) fn bootstrap_script(program: &str, bytes: usize) -> String {
    let (platform, version) = (os::platform(), env!("CARGO_PKG_VERSION"));
    let steps = [
        format!(
            "umask 077; mkdir -p \"$HOME/{HOST_FOLDER}\" && cd \"$HOME/{HOST_FOLDER}\" || exit 1"
        ),
        format!(
            "if [ -x {program} ] || [ \"$(uname -sm)\" = \"{platform}\" ]; then [ -x {program} ] || {{ echo {MARK}program"
        ),
        format!(
            "new=$(mktemp new.XXXXXX) && head -c {bytes} > $new && [ $(wc -c < $new) -eq {bytes} ] && chmod +x $new || {{ rm -f $new; exit 1; }}"
        ),
        // Hosts may share a home folder, so a program that one of them runs is never replaced.
        format!(
            "ln $new {program} 2> /dev/null || [ -x {program} ] || mv $new {program}; rm -f $new; }}; fi"
        ),
        format!(
            "./{program} --version > /dev/null 2>&1 || {{ own=$(command -v gridwright) && [ \"$(\"$own\" --version)\" = \"gridwright {version}\" ] && ln -sf \"$own\" {program}; }} \
                 || {{ echo \"this build of gridwright does not run on $(uname -sm) there. Install gridwright {version} on its PATH\" >&2; exit 1; }}"
        ),
        format!("echo {MARK}job; exec ./{program} {REMOTE_ARGUMENT} {PREPARE}"),
    ];
    format!("exec sh -c '{}'", steps.join("; "))
}
