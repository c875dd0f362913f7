//! What a tester starts in place of the solver.
//!
//! A tester runs in the case's working folder and hides how its child ended. The launcher starts
//! the solver in the user's folder, with a standard error of its own, and notes how it ends. It
//! holds the solver's pipes open until that is written, so the tester cannot kill it first.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::os::spawn::Spawn;
use super::os::system::{self, Reaped, Spent};
use super::protocol::{OsArg, SUPERVISOR_ARGUMENT, Termination, Usage};
use crate::puzzle::push_json_line;

const STATUS: &str = ".solver-status";
const ERRORS: &str = ".solver-errors";

#[derive(Serialize, Deserialize)]
pub(super) enum Status {
    Running { launcher: u32, since: SystemTime },
    Ended { usage: Usage, hung_up: bool },
    NotStarted(String),
}

/// The supervisor's view of a launcher.
pub(super) struct Launcher {
    folder: PathBuf,
}

impl Launcher {
    /// Also returns the pipe on which the solver's standard error will come.
    pub fn prepare(folder: &Path) -> io::Result<(Self, File)> {
        let errors = folder.join(ERRORS);
        system::make_fifo(&errors)?;
        // Opened for writing too, it neither waits for the launcher nor ends before it comes.
        let pipe = File::options().read(true).write(true).open(errors)?;
        Ok((Self { folder: folder.to_owned() }, pipe))
    }

    pub fn words(&self, solver: &[OsArg]) -> io::Result<Vec<OsString>> {
        let own = [std::env::current_exe()?.into(), SUPERVISOR_ARGUMENT.into()];
        let folders = [self.folder.clone().into(), std::env::current_dir()?.into()];
        Ok(own.into_iter().chain(folders).chain(solver.iter().map(|word| word.0.clone())).collect())
    }

    /// `None` until the tester has started it.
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
    report(&Status::Running { launcher: std::process::id(), since: SystemTime::now() });
    match run_solver(folder, directory, solver) {
        Ok(usage) => {
            let hung_up =
                system::is_hung_up(io::stdin().as_fd()) || system::is_hung_up(io::stdout().as_fd());
            report(&Status::Ended { usage, hung_up });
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

fn run_solver(folder: &Path, directory: &Path, solver: &[OsString]) -> io::Result<Usage> {
    system::adopt_orphans();
    // A tester, too, may hand down an ignored SIGCHLD.
    signal_hook::flag::register(signal_hook::consts::SIGCHLD, Default::default())?;
    let errors = File::options().write(true).open(folder.join(ERRORS))?;
    let spawn = Spawn {
        command: solver.iter().map(OsString::as_os_str).collect(),
        environment: &[],
        folder: Some(directory.as_os_str()),
        streams: [None, None, Some(errors.into())],
        has_own_group: false,
    };
    let began = Instant::now();
    let leader = spawn.start().map_err(io::Error::other)?;
    let mut total = Spent::default();
    loop {
        match system::reap(true) {
            Reaped::Child(pid, termination, spent) => {
                total.add(spent);
                if pid == leader {
                    let wall = began.elapsed();
                    return Ok(Usage {
                        termination,
                        wall,
                        cpu: total.cpu,
                        waited: Default::default(),
                        peak_bytes: total.peak_bytes,
                    });
                }
            }
            Reaped::NoneYet => {}
            Reaped::NoChildren => return Err(io::Error::last_os_error()),
        }
    }
}
