//! `trials.jsonl`: every plan and result of a study, in order. A study is resumed by replaying this
//! file. The rules of `store/format.rs` apply here too.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::check::{Arm, Choice};
use super::pool::Input;
use super::search::Trial;
use crate::arena::error::{AtPath, Error};
use crate::arena::run::scheduler::TaskResult;
use crate::arena::stats::measure::Entry;
use crate::arena::store::format::{CaseList, Objective, Record, Verdict};
use crate::arena::store::{reader, writer};

const TRIALS: &str = "trials.jsonl";

/// The values of all parameters, as the solver gets them.
pub(super) type Values = Vec<String>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Line {
    Start(Start),
    /// More inputs that meet `--where`, with their sizes. The run's first `until` have been looked at.
    Survey {
        inputs: Vec<Input>,
        until: u64,
    },
    Block {
        settings: Vec<Values>,
        inputs: usize,
    },
    Trial {
        #[serde(flatten)]
        trial: Trial,
        #[serde(flatten)]
        result: Score,
    },
    /// The search has ended.
    Check(Choice),
    /// A result of a tuned arm in the check.
    Chosen {
        arm: Arm,
        index: usize,
        result: Box<TaskResult>,
        seconds: f64,
    },
    /// A result of the baseline in the check: the solver run without any tuned setting.
    Baseline {
        index: usize,
        #[serde(flatten)]
        result: Score,
    },
}

/// What must stay the same when a study is resumed, in addition to the fields of `run.json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    pub parameters: Vec<String>,
    pub seed: u64,
    pub inputs_sha1: String,
    /// All inputs that the study may use. The run's own list has only those of the check.
    #[serde(default)]
    pub cases: Option<CaseList>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(default, rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
}

impl Start {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(TRIALS);
        let lines =
            serde_json::Deserializer::from_reader(BufReader::new(File::open(&path).at(&path)?));
        match lines.into_iter().next() {
            Some(Ok(Line::Start(start))) => Ok(start),
            _ => Err(Error::at(&path, "its first line is damaged")),
        }
    }

    /// Says how the stored study differs from the wanted one.
    pub fn difference(&self, wanted: &Self) -> Option<String> {
        if self.parameters != wanted.parameters {
            Some(format!("its parameters are {}", self.parameters.join(" ")))
        } else if self.seed != wanted.seed {
            Some(format!("its --seed is {}", self.seed))
        } else if self.by != wanted.by {
            Some(format!("its --by is {}", self.by.as_deref().unwrap_or("not given")))
        } else if self.filter != wanted.filter {
            Some(format!("its --where is {}", self.filter.as_deref().unwrap_or("not given")))
        } else {
            (self.inputs_sha1 != wanted.inputs_sha1).then(|| "its inputs differ".into())
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Score {
    pub case: String,
    /// `None` if the case could not be judged.
    pub verdict: Option<Verdict>,
    pub score: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<u64>,
    /// The study's total running time when this result arrived.
    pub seconds: f64,
}

impl Score {
    pub fn new(result: &TaskResult, seconds: f64) -> Self {
        let seconds = (seconds * 1e3).round() / 1e3;
        match result {
            TaskResult::Judged(Record { case, verdict, score, cost, .. }) => Self {
                case: case.clone(),
                verdict: Some(*verdict),
                score: *score,
                cost: *cost,
                seconds,
            },
            TaskResult::Unjudged { case, .. } => {
                Self { case: case.case.clone(), verdict: None, score: 0.0, cost: None, seconds }
            }
        }
    }

    pub fn entry(&self, input: usize, objective: Objective) -> Entry {
        let record =
            |verdict| Record { verdict, score: self.score, cost: self.cost, ..Record::default() };
        Entry::new(input as u32, objective, self.verdict.map(record).as_ref())
    }
}

pub(super) struct Journal {
    file: File,
    path: PathBuf,
    /// A failed write may leave half a line, which would damage any line after it.
    is_torn: bool,
}

impl Journal {
    /// Calls `on_line` with each stored line. The caller must hold the run's lock.
    pub fn open(
        folder: &Path,
        on_line: impl FnMut(Line) -> Result<(), String>,
    ) -> Result<Self, Error> {
        let path = folder.join(TRIALS);
        let file = File::options().read(true).append(true).create(true).open(&path).at(&path)?;
        let whole_lines = reader::read_lines(&file, &path, on_line)?;
        file.set_len(whole_lines).at(&path)?;
        Ok(Self { file, path, is_torn: false })
    }

    pub fn add(&mut self, line: &Line) -> Result<(), Error> {
        if self.is_torn {
            return Err(Error::at(&self.path, "an earlier write failed"));
        }
        writer::append(&self.file, line).inspect_err(|_| self.is_torn = true).at(&self.path)
    }
}
