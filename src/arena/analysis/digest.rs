//! What a history needs of one run. Any thread can work it out, since it depends on no other run.

use super::comparison::VariableNames;
use super::summary::Totals;
use crate::arena::Recorded;
use crate::arena::stats::measure::{Entry, UNKNOWN_INPUT};
use crate::arena::store::format::Manifest;

pub(super) struct Digest {
    pub manifest: Manifest,
    pub totals: Totals,
    pub variables: Vec<String>,
    /// Whether `--where` has left out some results.
    pub is_narrowed: bool,
    /// The results, which do not know their input and their judge yet.
    entries: Vec<Entry>,
    /// The input's hash and the case's name for each result. One text saves many allocations.
    keys: String,
    key_ends: Vec<[usize; 2]>,
}

impl Digest {
    pub fn of(run: &Recorded) -> Self {
        let (objective, count) = (run.manifest.objective(), run.records.len());
        let (mut entries, mut key_ends) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut keys = String::with_capacity(48 * count);
        for record in run.records.values() {
            entries.push(Entry::new(UNKNOWN_INPUT, objective, Some(record)));
            key_ends.push([&record.input_sha1, &record.case].map(|key| {
                keys.push_str(key);
                keys.len()
            }));
        }
        Self {
            manifest: run.manifest.clone(),
            totals: Totals::of(run),
            variables: VariableNames::of(run),
            is_narrowed: run.all_variables.is_some(),
            entries,
            keys,
            key_ends,
        }
    }

    /// Each result, with the hash of its input and the name of its case.
    pub fn results(&self) -> impl Iterator<Item = (Entry, &str, &str)> {
        let mut start = 0;
        self.entries.iter().zip(&self.key_ends).map(move |(&entry, &[middle, end])| {
            let start = std::mem::replace(&mut start, end);
            (entry, &self.keys[start..middle], &self.keys[middle..end])
        })
    }
}
