//! Numbers the inputs and the judges of a history, so that a result fits in a small `Entry`.

use std::collections::HashMap;

use super::digest::{Keys, Results};
use super::limits::are_looser;
use crate::arena::Recorded;
use crate::arena::stats::measure::{Entry, UNKNOWN_INPUT};
use crate::arena::store::format::{CaseList, Limits, Manifest, ProblemFacts, Purpose, Unjudged};

#[derive(Default)]
pub(super) struct InputIndex {
    by_hash: HashMap<Box<str>, u32>,
    /// An unjudged case has no hash, so it is matched by name with a case of another run.
    by_name: HashMap<String, u32>,
    /// The cases of the run that was added last, and their inputs. Most runs have the same ones.
    last: (Keys, Vec<u32>),
    judges: Vec<ProblemFacts>,
    /// The contest's limits, once all runs have been seen.
    pub limits: Option<Limits>,
}

impl InputIndex {
    /// Numbers the run's inputs and judge, and returns the entries of its judged cases.
    pub fn add(&mut self, manifest: &Manifest, results: Results) -> Vec<Entry> {
        match self.judges.iter_mut().find(|known| known.has_same_judge(&manifest.problem)) {
            Some(known) if known.judge_sha1.is_none() => *known = manifest.problem.clone(),
            Some(_) => {}
            None => self.judges.push(manifest.problem.clone()),
        }
        let blank = self.blank_entry(manifest);
        if results.keys != self.last.0 {
            let input = |[sha1, case]: [&str; 2]| {
                self.input(sha1).unwrap_or_else(|| {
                    let input = self.by_hash.len() as u32;
                    self.by_hash.insert(sha1.into(), input);
                    self.by_name.insert(case_key(manifest, case), input);
                    input
                })
            };
            let inputs = results.keys.iter().map(input).collect();
            self.last = (results.keys, inputs);
        }
        let entries = results.entries.into_iter().zip(&self.last.1);
        entries.map(|(entry, &input)| filled(blank, input, entry)).collect()
    }

    pub fn input(&self, sha1: &str) -> Option<u32> {
        self.by_hash.get(sha1).copied()
    }

    /// Returns the entries of the run's judged cases, in the order of its records.
    pub fn judged(&self, run: &Recorded) -> impl Iterator<Item = Entry> {
        let blank = self.blank_entry(&run.manifest);
        run.records.values().map(move |record| {
            let input = self.input(&record.input_sha1).unwrap_or(UNKNOWN_INPUT);
            filled(blank, input, Entry::new(input, run.manifest.objective(), Some(record)))
        })
    }

    /// Call this after every run has been added.
    pub fn unjudged(&self, cases: &UnjudgedCases) -> Vec<Entry> {
        let input = |key: &String| self.by_name.get(key).copied();
        let inputs = cases.keys.iter().map(input);
        // A filter keeps an unjudged case only if it keeps that case of another run.
        let kept = inputs.filter(|input| input.is_some() || !cases.is_filtered);
        kept.map(|input| Entry { input: input.unwrap_or(UNKNOWN_INPUT), ..cases.blank }).collect()
    }

    pub fn unjudged_cases<'a>(
        &self,
        manifest: &Manifest,
        cases: impl Iterator<Item = &'a Unjudged>,
        is_filtered: bool,
    ) -> UnjudgedCases {
        UnjudgedCases {
            keys: cases.map(|it| case_key(manifest, &it.case)).collect(),
            blank: self.blank_entry(manifest),
            is_filtered,
        }
    }

    /// Returns an unjudged entry with the run's `judge` and `is_unofficial`.
    pub fn blank_entry(&self, manifest: &Manifest) -> Entry {
        let judge = self.judges.iter().position(|known| known.has_same_judge(&manifest.problem));
        let is_scratch = matches!(manifest.purpose, Purpose::Scratch | Purpose::Tuning);
        Entry {
            judge: judge.unwrap_or(self.judges.len()) as u16,
            is_unofficial: is_scratch
                || self.limits.is_some_and(|it| are_looser(manifest.limits, it)),
            ..Entry::new(UNKNOWN_INPUT, manifest.objective(), None)
        }
    }
}

pub(super) struct UnjudgedCases {
    keys: Vec<String>,
    blank: Entry,
    is_filtered: bool,
}

fn filled(blank: Entry, input: u32, result: Entry) -> Entry {
    Entry { input, judge: blank.judge, is_unofficial: blank.is_unofficial, ..result }
}

fn case_key(manifest: &Manifest, case: &str) -> String {
    match &manifest.cases {
        CaseList::Generated { recipe, .. } => format!("{case}\0{recipe:?}"),
        CaseList::Files { .. } => case.into(),
    }
}
