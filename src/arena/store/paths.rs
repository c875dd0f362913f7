//! What the files in a run's folder are called.

use std::path::{Path, PathBuf};

use crate::arena::seeds::Shard;

/// The folder that runs go into by default.
pub(crate) const RUNS: &str = "runs";
/// The folder, beside the runs, that keeps the scores of removed runs.
pub(crate) const REMOVED: &str = ".removed";
pub(crate) const MANIFEST: &str = "run.json";
pub(crate) const SOURCE_LIST: &str = "source.json";
pub(crate) const SOURCE_CONTENT: &str = "source";
pub(crate) const FROZEN_LIST: &str = "frozen.json";
/// The folder, in the user's cache, that stands for `/` while a solver runs.
pub(crate) const COPY_ROOT: &str = "frozen-root";
/// The environment variable that holds the path of `CaseFiles::best`.
pub(crate) const BEST_VARIABLE: &str = "GRIDWRIGHT_BEST";
pub(crate) const CASES: &str = "cases";
/// The extension of the file with a case's curves.
pub(crate) const CURVES: &str = "curves";
pub(crate) const RESULTS: &str = "results";
pub(crate) const UNJUDGED: &str = "unjudged";

/// Returns the file name of one shard's log. `kind` is `RESULTS` or `UNJUDGED`.
pub(crate) fn log_name(kind: &str, shard: Shard) -> String {
    if shard.count == 1 { format!("{kind}.jsonl") } else { format!("{kind}-{shard}.jsonl") }
}

/// Returns the name of the folder for what one shard's solver writes.
pub(crate) fn files_name(shard: Shard) -> String {
    if shard.count == 1 { "files".into() } else { format!("files-{shard}") }
}

/// Whether a run with this many shards writes this file. A user's copy of such a file is ignored.
pub(crate) fn is_log_name(name: &str, kind: &str, shards: u64) -> bool {
    let number = name.split('-').nth(1).and_then(|number| number.parse().ok()).unwrap_or(1);
    (1..=shards).contains(&number) && name == log_name(kind, Shard { number, count: shards })
}

/// The files of a case: the solver's input, standard output and standard error.
pub(crate) struct CaseFiles {
    pub input: PathBuf,
    pub output: PathBuf,
    pub errors: PathBuf,
    /// The answer that came with the input of an exact problem. It is only read.
    pub given_answer: Option<PathBuf>,
}

impl CaseFiles {
    pub fn new(folder: &Path, case: &str) -> Self {
        let file = |ending: &str| folder.join(format!("{case}.{ending}"));
        Self { input: file("in"), output: file("out"), errors: file("err"), given_answer: None }
    }

    /// Where the expected output is kept, whether it was given or made by a reference solver.
    pub fn answer(&self) -> PathBuf {
        self.with_ending("ans")
    }

    /// Where the output is kept that `--from-best` has handed to the solver.
    pub fn best(&self) -> PathBuf {
        self.with_ending("best")
    }

    /// `ending` may have two parts, such as `html.gz`.
    pub fn with_ending(&self, ending: &str) -> PathBuf {
        self.output.with_extension(ending)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_that_a_run_writes_are_its_logs() {
        assert!(is_log_name("results.jsonl", RESULTS, 1));
        assert!(is_log_name("results-3-of-3.jsonl", RESULTS, 3));
        for stray in ["results-old", "results copy", "results-4-of-3", "results-1-of-2", "results2"]
        {
            for shards in [1, 3] {
                assert!(!is_log_name(&format!("{stray}.jsonl"), RESULTS, shards), "{stray}");
            }
        }
        assert!(!is_log_name("results.jsonl", RESULTS, 3));
    }
}
