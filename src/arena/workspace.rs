//! Where one job runs its processes: a supervisor, and a working folder for the case at hand.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tempfile::TempDir;

use super::error::{AtPath, Error};
use super::process::{Ending, Finished, Log, Order, Role, Supervisor};
use super::record::Limits;
use super::recorded::CASE_VARIABLE;

/// The longest input that a generator may print.
const MOST_TOOL_OUTPUT: u64 = 1 << 30;

pub(crate) struct Workspace {
    // Dropped first, so that no process is still writing to the folder when that goes.
    supervisor: Supervisor,
    folder: Option<TempDir>,
    /// Whether what is in the folder belongs to the case at hand.
    is_folder_taken: bool,
    case: String,
    pub(super) stop: Arc<AtomicBool>,
}

impl Workspace {
    pub(super) fn new(stop: &Arc<AtomicBool>) -> Result<Self, Error> {
        let supervisor = Supervisor::start()
            .map_err(|error| Error::Other(format!("cannot start a supervisor: {error}")))?;
        Ok(Self {
            supervisor,
            folder: None,
            is_folder_taken: false,
            case: String::new(),
            stop: Arc::clone(stop),
        })
    }

    pub(super) fn case(&self) -> &str {
        &self.case
    }

    /// A case's generator and scorer share a folder, and no other case sees what they leave.
    pub(super) fn enter(&mut self, case: &str) {
        if self.case != case {
            self.leave();
            case.clone_into(&mut self.case);
        }
    }

    pub(super) fn leave(&mut self) {
        self.is_folder_taken = false;
    }

    /// The case's working folder, made when it is first asked for.
    pub(super) fn folder(&mut self) -> Result<PathBuf, Error> {
        let is_empty =
            |folder: &TempDir| fs::read_dir(folder).is_ok_and(|mut it| it.next().is_none());
        // Most tools leave nothing, and making a folder costs as much as the rest of a case's files.
        let folder = match self.folder.take().filter(|it| self.is_folder_taken || is_empty(it)) {
            Some(folder) => folder,
            None => TempDir::with_prefix("gridwright-").at(&std::env::temp_dir())?,
        };
        self.is_folder_taken = true;
        Ok(self.folder.insert(folder).path().to_owned())
    }

    pub(super) fn execute(&mut self, mut order: Order) -> Result<Finished, Error> {
        order.environment.push((CASE_VARIABLE.into(), self.case.clone()));
        self.supervisor.execute(&order, &self.stop)
    }

    /// Runs one of the problem's tools. Without `output`, its standard output joins its log.
    pub(super) fn run_tool(
        &mut self,
        command: Vec<OsString>,
        output: Option<&Path>,
        time: Duration,
    ) -> Result<(Ending, Log), Error> {
        let role = Role::Tool { folder: self.folder()?.into(), output: output.map(OsString::from) };
        let limits = Limits {
            time_ms: time.as_millis() as u64,
            memory_bytes: u64::MAX,
            output_bytes: MOST_TOOL_OUTPUT,
        };
        let overtime = Duration::ZERO;
        let finished =
            self.execute(Order { command, role, environment: Vec::new(), limits, overtime })?;
        Ok((finished.usage.ending, finished.log))
    }
}
