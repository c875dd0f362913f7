//! Starts a supervisor process, sends it requests and reads its replies.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::protocol::{Finished, SUPERVISOR_ARGUMENT, SpawnRequest};
use crate::arena::error::Error;
use crate::puzzle::push_json_line;

/// The process ids of the supervisors. Any other child of the runner is an orphan of a dead
/// supervisor.
fn supervisors() -> MutexGuard<'static, BTreeSet<u32>> {
    static SUPERVISORS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());
    SUPERVISORS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Installs a SIGCHLD handler. A parent may have set that signal to be ignored, which hides exit
/// codes.
pub(crate) fn keep_exit_codes() {
    #[cfg(unix)]
    {
        static HANDLER: std::sync::Once = std::sync::Once::new();
        HANDLER.call_once(|| {
            _ = signal_hook::flag::register(signal_hook::consts::SIGCHLD, Default::default());
        });
    }
}

pub(crate) struct Supervisor {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Supervisor {
    pub fn start() -> io::Result<Self> {
        keep_exit_codes();
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(SUPERVISOR_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(unix)]
        super::os::system::adopt_orphans();
        // In its own process group, the supervisor survives Ctrl-C and can clean up.
        super::os::in_own_group(&mut command);
        let mut known = supervisors();
        let mut process = command.spawn()?;
        known.insert(process.id());
        let replies = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { process, replies: BufReader::new(replies) })
    }

    pub fn execute(
        &mut self,
        request: &SpawnRequest,
        stop: &AtomicBool,
    ) -> Result<Finished, Error> {
        let lost = || Error::Other("the solver's supervisor has died".into());
        let mut line = Vec::new();
        push_json_line(request, &mut line);
        let requests = self.process.stdin.as_mut().ok_or_else(lost)?;
        requests.write_all(&line).map_err(|_| lost())?;
        while !stop.load(Ordering::Relaxed) {
            if self.has_reply() {
                line.clear();
                self.replies.read_until(b'\n', &mut line).map_err(|_| lost())?;
                let reply: Result<_, String> = serde_json::from_slice(&line).map_err(|_| lost())?;
                return reply.map_err(Error::Other);
            }
        }
        Err(Error::Interrupted)
    }

    /// Waits briefly, and returns whether a reply has arrived.
    fn has_reply(&self) -> bool {
        #[cfg(unix)]
        {
            use std::os::fd::AsFd;
            let moment = std::time::Duration::from_millis(20);
            super::os::system::readable(&[Some(self.replies.get_ref().as_fd())], moment)[0]
        }
        #[cfg(not(unix))]
        true
    }
}

impl Drop for Supervisor {
    /// Closes the supervisor's input, and returns when all its children are dead.
    fn drop(&mut self) {
        // Close the pipe, or the supervisor could block on a long reply that nobody reads.
        drop(self.process.stdin.take());
        _ = io::copy(&mut self.replies, &mut io::sink());
        let has_cleaned_up = self.process.wait().is_ok_and(|status| status.success());
        let mut known = supervisors();
        known.remove(&self.process.id());
        if !has_cleaned_up {
            #[cfg(target_os = "linux")]
            super::os::tree::kill_adopted(&known);
        }
    }
}
