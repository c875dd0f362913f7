//! The launcher: a wrapper process that a tester starts in place of the solver.
//!
//! A tester runs in the case's working folder and does not report how its child ended. The launcher
//! starts the solver in the user's folder, with a separate standard error, and writes the solver's
//! exit status to a file. The launcher keeps the solver's pipes open until then, so that the tester
//! does not see the solver end and kill the launcher too early.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::os::spawn::Spawn;
use super::os::system::{self, Reaped, Spent};
use super::protocol::{OsArg, SUPERVISOR_ARGUMENT, Termination, Usage};
use crate::puzzle::push_json_line;

const STATUS: &str = ".solver-status";
const ERRORS: &str = ".solver-errors";
const SCRIPT: &str = ".solver";

#[derive(Serialize, Deserialize)]
pub(super) enum Status {
    /// The launcher reports this before and after it has started the solver.
    Running {
        launcher: u32,
        solver: Option<u32>,
        since: SystemTime,
    },
    Ended {
        usage: Usage,
        hung_up: bool,
        outlived_tester: bool,
    },
    NotStarted(String),
}

/// The supervisor's view of a launcher.
pub(super) struct Launcher {
    folder: PathBuf,
    /// The solver's working folder.
    directory: PathBuf,
}

impl Launcher {
    /// Returns the launcher, and the pipe that will carry the solver's standard error.
    pub fn prepare(folder: &Path, directory: Option<&OsStr>) -> io::Result<(Self, File)> {
        let errors = folder.join(ERRORS);
        // A case that is run again finds the files of its first attempt.
        [STATUS, ERRORS, SCRIPT].iter().for_each(|name| _ = fs::remove_file(folder.join(name)));
        system::make_fifo(&errors)?;
        // The pipe is opened for writing too. Otherwise it would block, or report end of file,
        // before the launcher starts.
        let pipe = File::options().read(true).write(true).open(errors)?;
        let directory = directory.map_or_else(std::env::current_dir, |it| Ok(it.into()))?;
        Ok((Self { folder: folder.to_owned(), directory }, pipe))
    }

    pub fn words(&self, solver: &[OsArg]) -> io::Result<Vec<OsString>> {
        let own = [std::env::current_exe()?.into(), SUPERVISOR_ARGUMENT.into()];
        let folders = [self.folder.clone().into(), self.directory.clone().into()];
        Ok(own.into_iter().chain(folders).chain(solver.iter().map(|word| word.0.clone())).collect())
    }

    /// Writes the launcher's command into a script, and returns the script's path. The path has no
    /// special characters, because a tester may split it at spaces or pass it to a shell.
    pub fn one_word(&self, solver: &[OsArg]) -> io::Result<String> {
        let words: Vec<Vec<u8>> = self.words(solver)?.into_iter().map(OsString::into_vec).collect();
        let line =
            shlex::bytes::try_join(words.iter().map(Vec::as_slice)).map_err(io::Error::other)?;
        let path = self.folder.join(SCRIPT);
        let script = [b"#!/bin/sh\nexec ", &line[..], b" \"$@\"\n"].concat();
        super::os::write_program(&path, &script)?;
        let is_plain = |path: &&str| {
            path.bytes().all(|it| it.is_ascii_alphanumeric() || b"/._-".contains(&it))
        };
        Ok(path.to_str().filter(is_plain).map_or(format!("./{SCRIPT}"), String::from))
    }

    /// Returns `None` until the tester has started the launcher.
    pub fn status(&self) -> Option<Status> {
        let lines = fs::read_to_string(self.folder.join(STATUS)).ok()?;
        lines.lines().rev().find_map(|line| serde_json::from_str(line).ok())
    }
}

pub(super) fn launch(folder: &Path, directory: &Path, solver: &[OsString]) -> ExitCode {
    let report = |status: &Status| {
        let mut line = Vec::new();
        push_json_line(status, &mut line);
        let file = File::options().append(true).create(true).open(folder.join(STATUS));
        _ = file.and_then(|mut file| file.write_all(&line));
    };
    let (launcher, since, tester) =
        (std::process::id(), SystemTime::now(), std::os::unix::process::parent_id());
    let report_running = |solver| report(&Status::Running { launcher, solver, since });
    report_running(None);
    match run_solver(folder, directory, solver, report_running) {
        Ok(usage) => {
            let hung_up =
                system::is_hung_up(io::stdin().as_fd()) || system::is_hung_up(io::stdout().as_fd());
            let outlived_tester = std::os::unix::process::parent_id() != tester;
            report(&Status::Ended { usage, hung_up, outlived_tester });
            match usage.termination {
                Termination::Exit(code) => ExitCode::from(code as u8),
                Termination::Signal(signal) => ExitCode::from(128 | signal as u8),
                _ => ExitCode::FAILURE,
            }
        }
        Err(error) => {
            report(&Status::NotStarted(error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run_solver(
    folder: &Path,
    directory: &Path,
    solver: &[OsString],
    on_start: impl Fn(Option<u32>),
) -> io::Result<Usage> {
    system::adopt_orphans();
    // A tester may have set SIGCHLD to be ignored, which would hide the exit code.
    signal_hook::flag::register(signal_hook::consts::SIGCHLD, Default::default())?;
    let (mut dismissal, signal_writer) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(signal_hook::consts::SIGTERM, signal_writer)?;
    let errors = File::options().write(true).open(folder.join(ERRORS))?;
    let spawn = Spawn {
        command: solver.iter().map(OsString::as_os_str).collect(),
        environment: &Default::default(),
        folder: Some(directory.as_os_str()),
        streams: [None, None, Some(errors.into())],
        has_own_group: false,
    };
    let began = Instant::now();
    let leader = spawn.start().map_err(io::Error::other)?;
    on_start(Some(leader));
    // Topcoder's tester sends SIGTERM when the game is over. That is no fault of the solver.
    let was_dismissed = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&was_dismissed);
    std::thread::Builder::new().stack_size(1 << 16).spawn(move || {
        if dismissal.read_exact(&mut [0]).is_ok() {
            flag.store(true, Ordering::SeqCst);
            system::kill(leader);
        }
    })?;
    let mut total = Spent::default();
    loop {
        match system::reap(true) {
            Reaped::Child(pid, termination, spent) => {
                total.add(spent);
                if pid == leader {
                    let is_dismissal = was_dismissed.load(Ordering::SeqCst)
                        && matches!(termination, Termination::Signal(_));
                    return Ok(Usage {
                        termination: if is_dismissal { Termination::Exit(0) } else { termination },
                        wall: began.elapsed(),
                        cpu: total.cpu,
                        waited: Duration::ZERO,
                        peak_bytes: total.peak_bytes,
                    });
                }
            }
            Reaped::NoneYet => {}
            Reaped::NoChildren => return Err(io::Error::last_os_error()),
        }
    }
}
