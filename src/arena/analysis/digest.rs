//! What a history needs of one run. Any thread can work it out, since it depends on no other run.

use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::comparison::VariableNames;
use super::reading::files_behind;
use super::summary::Totals;
use super::sums::Sums;
use crate::arena::Recorded;
use crate::arena::project::{Cache, Memo};
use crate::arena::stats::measure::{Entry, UNKNOWN_INPUT};
use crate::arena::store::format::Manifest;
use crate::arena::store::reader::load_without_cases;
use crate::arena::store::recorded::State;

pub(crate) struct Digest {
    pub(super) manifest: Manifest,
    pub(super) totals: Totals,
    /// Whether `--where` has left out some results.
    pub(super) is_narrowed: bool,
    pub(super) results: Results,
}

/// The part of a digest that comes from reading every case.
#[derive(Serialize, Deserialize)]
pub(super) struct Results {
    sums: Sums,
    pub variables: Vec<String>,
    /// These do not know their input and their judge yet.
    pub entries: Vec<Entry>,
    pub keys: Keys,
}

/// The input's hash and the case's name for each result. One text saves many allocations.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Keys {
    text: String,
    lengths: Vec<[usize; 2]>,
}

impl Digest {
    pub fn of(run: &Recorded) -> Self {
        let objective = run.manifest.objective();
        let mut entries = Vec::with_capacity(run.records.len());
        let mut keys = Keys::default();
        for record in run.records.values() {
            entries.push(Entry::new(UNKNOWN_INPUT, objective, Some(record)));
            keys.text.extend([&*record.input_sha1, &record.case]);
            keys.lengths.push([record.input_sha1.len(), record.case.len()]);
        }
        let (sums, variables) = (Sums::of(run), VariableNames::of(run));
        Self::new(run, Results { sums, variables, entries, keys })
    }

    fn new(run: &Recorded, results: Results) -> Self {
        Self {
            manifest: run.manifest.clone(),
            totals: Totals::new(run, results.sums.clone()),
            is_narrowed: run.all_variables.is_some(),
            results,
        }
    }

    /// Returns the digest of a finished run from the cache, if the run and its problem file are
    /// unchanged. Otherwise calls `work_out`, and keeps the result for next time.
    pub(super) fn remembered(folder: &Path, work_out: impl FnOnce() -> Vec<Self>) -> Vec<Self> {
        let Some((run, memo)) = memo_of(folder) else { return work_out() };
        if let Some(results) = memo.read() {
            return vec![Self::new(&Recorded { state: State::Finished, ..run }, results)];
        }
        let digests = work_out();
        if let [digest] = &digests[..]
            && digest.totals.state == State::Finished
        {
            memo.write(&digest.results);
        }
        digests
    }
}

fn memo_of(folder: &Path) -> Option<(Recorded, Memo)> {
    static CACHE: LazyLock<Option<Cache>> = LazyLock::new(|| Cache::open().ok());
    let run = load_without_cases(folder).ok()?;
    let memo = Memo::new(CACHE.as_ref()?, folder, &files_behind(folder, Some(&run)).ok()?)?;
    Some((run, memo))
}

impl Keys {
    /// Returns each hash with its case's name.
    pub fn iter(&self) -> impl Iterator<Item = [&str; 2]> {
        let mut rest = self.text.as_str();
        self.lengths.iter().map(move |lengths| {
            lengths.map(|length| {
                let key;
                (key, rest) = rest.split_at(length);
                key
            })
        })
    }
}
