//! The messages between machines. Each is one line of JSON.

use std::io::{self, Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arena::run::scheduler::TaskResult;
use crate::arena::store::format::Setting;

/// A login script may print to the same stream, so each message starts with this.
pub(super) const MARK: &str = "gridwright:";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RemoteTask {
    /// The executor's number for the task.
    pub id: u64,
    pub case: String,
    /// The path of an input of the user's, on the user's machine.
    pub input: Option<String>,
    pub solver: usize,
    pub settings: Vec<Setting>,
    pub keeps_files: bool,
}

/// A message from a host to the user's machine.
#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// The hashes of the files that the host lacks.
    Needs(Vec<String>),
    Ready {
        host: String,
        machine: String,
        slots: usize,
    },
    /// `files` holds the extension and the content of each of the case's files.
    Result {
        id: u64,
        result: Box<TaskResult>,
        files: Vec<(String, Packed)>,
    },
    Warning(String),
    /// The host cannot go on, through no fault of the solver.
    Failed {
        host: String,
        cause: String,
    },
}

/// A file's content, compressed and written in Base64.
#[derive(Serialize, Deserialize)]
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
