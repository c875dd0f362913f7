//! The lines of `results.jsonl` and `unjudged.jsonl`. The rules of `format.rs` apply here too.

use serde::{Deserialize, Serialize};

use crate::arena::variables::Variables;

/// One line of `results.jsonl`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The case's place in the run, from 0.
    pub index: u64,
    pub case: String,
    /// The longest side of any board in the input; 0 for a problem of the user's own.
    pub size: usize,
    pub input_sha1: String,
    /// The hash of the answer file that the output was judged against.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer_sha1: Option<Box<str>>,
    pub verdict: Verdict,
    pub detail: String,
    /// The contest's score; for an exact puzzle, 100. Always 0 for a failure, even when minimising.
    pub score: f64,
    /// The cost of an accepted answer, if the objective is `Objective::Cost`.
    pub cost: Option<u64>,
    pub wall_ms: f64,
    pub cpu_ms: f64,
    pub peak_bytes: u64,
    /// The input's parameters, and the solver's `[DATA]` lines.
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// The entries of `variables` that the generator printed. Only format 2 has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator_variables: Option<Box<Variables>>,
    /// The file extension of the case's picture, which is stored beside the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Box<str>>,
    /// Whether the answer was rejected only because the scorer or tester printed no score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_score: bool,
    /// Where the case ran, unless that is the machine on which the run was started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Box<str>>,
}

/// One line of `unjudged.jsonl`: a case left without a verdict through no fault of the solver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unjudged {
    pub case: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    #[default]
    Accepted,
    Wrong,
    Malformed,
    TooSlow,
    TooMuchMemory,
    TooMuchOutput,
    Crashed,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Wrong => "wrong",
            Self::Malformed => "malformed",
            Self::TooSlow => "too slow",
            Self::TooMuchMemory => "too much memory",
            Self::TooMuchOutput => "too much output",
            Self::Crashed => "crashed",
        }
    }
}
