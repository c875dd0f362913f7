//! The messages between machines. Each is one line of JSON.

use std::io::{self, Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arena::run::Contender;
use crate::arena::run::scheduler::TaskResult;
use crate::arena::store::format::{Manifest, Record, Setting, Verdict};
use crate::arena::store::frozen::{Entry, Frozen, Kept};
use crate::arena::store::recorded::without_copy_prefix;

/// A login script may print to the same stream, so each message starts with this.
pub(super) const MARK: &str = "gridwright:";

/// The first message to a worker. Each file that it `Needs` follows, as its size and its bytes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Job {
    pub slots: Option<usize>,
    pub projects: Vec<Frozen>,
    pub contenders: Vec<SentContender>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SentContender {
    pub manifest: Manifest,
    /// An index into the job's `projects`.
    pub project: usize,
    pub secrets: Vec<Setting>,
    pub unset: Vec<String>,
}

impl Job {
    /// Another machine gets only the credentials that the user gave with `--set` or `include`.
    pub fn of(contenders: &[Contender], is_for_this_machine: bool) -> Self {
        let mut job = Self::default();
        for Contender { draft, inputs, .. } in contenders {
            let mut project = Frozen::clone(&draft.frozen);
            let mut secrets = draft.secrets.clone();
            if !is_for_this_machine {
                let is_credential =
                    |it: &Entry| matches!(it, Entry::File(file) if file.kept == Kept::Credential);
                project
                    .entries
                    .values_mut()
                    .filter(|it| is_credential(it))
                    .for_each(|it| *it = Entry::InPlace);
                let lists = project.search_paths.values_mut();
                lists.for_each(|folders| folders.retain(|name| !name.starts_with('/')));
                secrets.retain(|it| {
                    draft.manifest.environment.iter().any(|all| all.set.contains(&it.name))
                });
            }
            if job.projects.last() != Some(&project) {
                job.projects.push(project);
            }
            job.contenders.push(SentContender {
                manifest: Manifest { cases: inputs.list.clone(), ..draft.manifest.clone() },
                project: job.projects.len() - 1,
                secrets,
                unset: draft.unset.clone(),
            });
        }
        job
    }
}

/// A later message to a worker, which carries them out in order.
#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// Makes clean working folders, and answers with `Ready` or `Unfit`.
    Open {
        rebuilds: bool,
    },
    Run(RemoteTask),
    /// Sends what the solver has written, and ends.
    End,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct RemoteTask {
    /// The executor's number for the task.
    pub id: u64,
    pub contender: usize,
    pub case: u64,
    pub settings: Vec<Setting>,
    pub keeps_files: bool,
    /// An output to judge, in place of running the solver.
    pub output: Option<Packed>,
}

/// A message from a worker.
#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// The shell on the host asks for this program.
    NeedsProgram,
    /// With the name that Slurm has for the machine.
    Hello(Option<String>),
    /// The hashes of the files that the host lacks.
    Needs(Vec<String>),
    Ready {
        machine: String,
        slots: usize,
    },
    /// The solver or a tool cannot start, for this reason.
    Unfit(String),
    Done(u64, Box<Outcome>),
    Warning(String),
    /// A file that a contender wrote, with its name.
    Wrote(usize, String, Packed),
    /// The worker cannot go on, through no fault of the solver.
    Failed(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub result: TaskResult,
    /// The extension and the content of each of the case's files.
    pub files: Vec<(String, Packed)>,
}

impl Outcome {
    pub fn record(&self) -> Option<&Record> {
        match &self.result {
            TaskResult::Judged(record) => Some(record),
            TaskResult::Unjudged { .. } => None,
        }
    }

    /// Returns the score of an accepted answer.
    pub fn score(&self) -> Option<f64> {
        self.record().filter(|it| it.verdict == Verdict::Accepted).map(|it| it.score)
    }

    pub fn file(&self, ending: &str) -> Option<&Packed> {
        self.files.iter().find(|(known, _)| known == ending).map(|(_, content)| content)
    }

    /// Says how the case failed, with the last line that the solver printed on standard error.
    pub fn failure(&self) -> String {
        let errors = self.file("err").and_then(|it| it.unpack().ok()).unwrap_or_default();
        let errors = without_copy_prefix(&String::from_utf8_lossy(&errors));
        let last =
            errors.trim().lines().last().map(|it| format!(": {it:.200}")).unwrap_or_default();
        match &self.result {
            TaskResult::Judged(record) => {
                format!("{}, {}{last}", record.verdict.words(), record.detail)
            }
            TaskResult::Unjudged { case, .. } => case.reason.clone(),
        }
    }
}

/// A file's content, compressed and written in Base64.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Packed(String);

impl Packed {
    pub fn new(content: impl Read) -> io::Result<Self> {
        let mut compressed = Vec::new();
        GzEncoder::new(content, Compression::fast()).read_to_end(&mut compressed)?;
        Ok(Self(BASE64_STANDARD.encode(compressed)))
    }

    pub fn unpack(&self) -> io::Result<Vec<u8>> {
        let compressed = BASE64_STANDARD.decode(&self.0).map_err(io::Error::other)?;
        let mut content = Vec::new();
        GzDecoder::new(&compressed[..]).read_to_end(&mut content)?;
        Ok(content)
    }
}

pub(super) fn send(out: &mut (impl Write + ?Sized), message: &impl Serialize) -> io::Result<()> {
    out.write_all(format!("{MARK}{}\n", serde_json::to_string(message)?).as_bytes())?;
    out.flush()
}

/// Returns `None` if the line is not a message, or was cut short because the host died.
pub(super) fn parse<Message: DeserializeOwned>(line: &[u8]) -> Option<Message> {
    let line = str::from_utf8(line).ok()?;
    serde_json::from_str(&line[line.find(MARK)? + MARK.len()..]).ok()
}
