//! Where one job runs its processes: a supervisor, and a working folder for the case at hand.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tempfile::TempDir;

use crate::arena::error::Error;
use crate::arena::pool::temporary_folder;
use crate::arena::process::{
    EnvironmentChanges, Finished, Log, OsArg, Role, SpawnRequest, Supervisor, Termination,
};
use crate::arena::store::format::Limits;
use crate::arena::store::recorded::CASE_VARIABLE;

/// The largest input that a generator may print, in bytes.
const MAX_TOOL_OUTPUT: u64 = 1 << 30;

/// Where a tool starts and what it reads and writes.
#[derive(Default)]
pub(super) struct ToolFiles<'a> {
    /// The default is the case's working folder.
    pub folder: Option<&'a Path>,
    pub input: Option<&'a Path>,
    /// Without this, the tool's standard output goes to its log.
    pub output: Option<&'a Path>,
}

pub(crate) struct Workspace {
    // This field is dropped first, so that no process is still writing when the folder is deleted.
    supervisor: Supervisor,
    folder: Option<TempDir>,
    /// Whether the folder's content belongs to the current case.
    is_folder_taken: bool,
    /// Whether the folder is known to be empty.
    is_folder_empty: bool,
    case: String,
    pub score_pattern: Option<String>,
    /// The changes to the environment of every process.
    pub environment: EnvironmentChanges,
    /// Whether the picture of the current case should be made and kept.
    pub wants_picture: bool,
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
            is_folder_empty: false,
            case: String::new(),
            score_pattern: None,
            environment: EnvironmentChanges::new(),
            wants_picture: false,
            stop: Arc::clone(stop),
        })
    }

    pub(super) fn case(&self) -> &str {
        &self.case
    }

    /// Starts a case. Its generator and scorer share a folder, and no other case sees their files.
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
        // An empty folder is reused. Most tools write no files, and making a folder takes as long
        // as making all the other files of a case.
        let is_usable = self.is_folder_taken || self.is_folder_empty;
        let folder = match self.folder.take().filter(|_| is_usable) {
            Some(folder) => folder,
            None => temporary_folder()?,
        };
        self.is_folder_taken = true;
        self.is_folder_empty = false;
        Ok(self.folder.insert(folder).path().to_owned())
    }

    /// Returns the case's working folder, and the paths that the tools have left in it.
    pub(super) fn left_behind(&mut self) -> Result<(PathBuf, Vec<PathBuf>), Error> {
        let folder = self.folder()?;
        let Ok(entries) = fs::read_dir(&folder) else { return Ok((folder, Vec::new())) };
        let paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        self.is_folder_empty = paths.is_empty();
        Ok((folder, paths))
    }

    pub(super) fn execute(&mut self, mut request: SpawnRequest) -> Result<Finished, Error> {
        for (name, value) in &self.environment {
            request.environment.entry(name.clone()).or_insert_with(|| value.clone());
        }
        request.environment.insert(CASE_VARIABLE.into(), Some(self.case.clone()));
        self.supervisor.execute(&request, &self.stop)
    }

    pub(super) fn run_tool(
        &mut self,
        command: Vec<OsString>,
        files: ToolFiles,
        time: Duration,
    ) -> Result<(Termination, Log), Error> {
        let command = command.into_iter().map(OsArg).collect();
        let [input, output] = [files.input, files.output].map(|it| it.as_ref().map(OsArg::from));
        let folder = files.folder.map_or_else(|| self.folder(), |folder| Ok(folder.into()))?;
        let role = Role::Tool { folder: OsArg::from(&folder), input, output };
        let limits = Limits {
            time_ms: time.as_millis() as u64,
            memory_bytes: u64::MAX,
            output_bytes: MAX_TOOL_OUTPUT,
        };
        let overtime = Duration::ZERO;
        let score_pattern = self.score_pattern.clone();
        let finished = self.execute(SpawnRequest {
            command,
            directory: None,
            role,
            environment: EnvironmentChanges::new(),
            limits,
            overtime,
            score_pattern,
        })?;
        Ok((finished.usage.termination, finished.log))
    }
}
