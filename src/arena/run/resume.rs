//! Decides whether the run in a folder matches the requested run, and so can be resumed.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::contender::{Draft, recall};
use super::inputs::sha1_of_all;
use crate::arena::error::{Error, listed};
use crate::arena::hash::sha1_of_file;
use crate::arena::shell::quoted;
use crate::arena::store::format::{CaseList, Environment, Manifest, Purpose};
use crate::arena::store::frozen::{BYTECODE, Frozen, path_of};

pub(super) const TOOLS_CHANGED: &str = "the problem's tools have changed since";

pub(super) fn refusal(folder: &Path, difference: &str) -> Error {
    let advice = "Choose another --out, or leave it out for a new folder";
    Error::at(folder, format!("this folder holds a different run: {difference}. {advice}"))
}

/// Returns the draft for the resumed run, which has the files that the run began with.
pub(super) fn continued(
    stored: &Manifest,
    mut wanted: Draft,
    folder: &Path,
) -> Result<Draft, Error> {
    let mut manifest = stored.clone();
    let (new, root) = (&wanted.manifest, wanted.manifest.origin.directory.as_deref());
    if let Some(root) = root.filter(|_| stored.origin.directory.is_some()) {
        manifest.move_to(root);
    }
    if stored.is_same_problem(new) {
        manifest.problem.file.clone_from(&new.problem.file);
    }
    if stored.command == new.command {
        manifest.command.clone_from(&new.command);
    }
    check_request(&manifest, new)
        .and_then(|()| check_cases(stored, &wanted))
        .map_err(|it| refusal(folder, &it))?;
    let frozen = Frozen::read(folder)?;
    let has_list = frozen.is_some();
    check_version(stored, frozen.as_ref(), &wanted).map_err(|difference| {
        let is_recallable = has_list && !stored.command.is_empty();
        let command = is_recallable.then(|| extend_command(stored, new, folder));
        refusal(folder, &(difference + &command.unwrap_or_default()))
    })?;

    if stored.environment.is_some() {
        manifest.origin.arguments.clone_from(&new.origin.arguments);
        manifest.problem.scoring = new.problem.scoring;
    }
    if new.cases.count() > stored.cases.count() {
        manifest.progress.extensions += 1;
        manifest.progress.extended = Some(Timestamp::now());
    }
    manifest.progress.stopped_early = false;
    manifest.cases = new.cases.clone();
    manifest.origin.note = new.origin.note.clone().or(manifest.origin.note);
    if has_list {
        manifest.origin.judge_time_ms = new.origin.judge_time_ms;
    }
    // Each shard works in its own copy, which has its own build.
    if let Some(frozen) = frozen.filter(|it| stored.shards == 1 && *it != *wanted.frozen) {
        let is_new =
            |name: &&String| !frozen.entries.contains_key(*name) && !name.contains(BYTECODE);
        let added: Vec<String> =
            wanted.frozen.files().map(|it| it.0).filter(is_new).cloned().collect();
        wanted.remarks = Vec::from_iter((!added.is_empty()).then(|| {
            format!(
                "the run goes on without the files that were added since it began: {}",
                listed(&added)
            )
        }));
        let frozen = frozen.with_cases_of(&wanted.frozen);
        wanted.frozen = Arc::new(recall(frozen, folder, &wanted.root, &manifest)?);
    } else {
        wanted.remarks.clear();
    }
    Ok(Draft { manifest, ..wanted })
}

fn extend_command(stored: &Manifest, wanted: &Manifest, folder: &Path) -> String {
    let seeds = match &wanted.cases {
        CaseList::Generated { seeds, .. } if wanted.cases != stored.cases => {
            format!(" --seeds {}", String::from(seeds.clone()))
        }
        _ => String::new(),
    };
    let folder = quoted(&folder.to_string_lossy());
    format!(". `gridwright extend {folder}{seeds}` goes on with the version that it began with")
}

fn check_request(stored: &Manifest, wanted: &Manifest) -> Result<(), String> {
    let is_tuning = |manifest: &Manifest| manifest.purpose == Purpose::Tuning;
    let differences = [
        (!stored.is_same_problem(wanted), "it is of another puzzle"),
        (is_tuning(stored) && !is_tuning(wanted), "it is a tuning"),
        (is_tuning(wanted) && !is_tuning(stored), "it is not a tuning"),
        (
            stored.command != wanted.command || stored.threads != wanted.threads,
            "its command differs",
        ),
        (stored.settings != wanted.settings, "its --sweep setting differs"),
        (stored.purpose != wanted.purpose, "it differs in --scratch or --failed"),
        (stored.size != wanted.size, "its inputs differ"),
        (stored.limits != wanted.limits, "its limits differ"),
        (stored.strict != wanted.strict, "it differs in --strict"),
        (stored.shards != wanted.shards, "it is split into another number of shards"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map_or(Ok(()), |it| Err(it.1.into()))
}

fn check_cases(stored: &Manifest, wanted: &Draft) -> Result<(), String> {
    let cases = &wanted.manifest.cases;
    match (&stored.cases, cases) {
        (
            CaseList::Generated { seeds, recipe },
            CaseList::Generated { seeds: new, recipe: same },
        ) if recipe == same => {
            if !new.includes(seeds) {
                let all = String::from(seeds.union(new));
                return Err(format!(
                    "its inputs differ; --seeds {all} would keep those that it has"
                ));
            }
        }
        // A corrected test of an exact problem runs again.
        (CaseList::Files { names, .. }, CaseList::Files { .. })
            if !wanted.frozen.answers.is_empty() =>
        {
            if let Some(gone) = names.iter().find(|name| cases.index_of(name).is_none()) {
                return Err(format!("its inputs differ: it has the test {gone}, which is gone"));
            }
        }
        (CaseList::Files { names, sha1 }, CaseList::Files { .. })
            if sha1_of_all(names.iter().filter_map(|it| wanted.frozen.inputs.get(it))) == *sha1 => {
        }
        _ => return Err("its inputs differ".into()),
    }
    // A case whose index changed would belong to another shard, which may be in another folder.
    let last = stored.cases.count().saturating_sub(1);
    if stored.shards > 1 && stored.cases.count() > 0 && stored.cases.name(last) != cases.name(last)
    {
        return Err("its inputs differ, and a sharded run can grow only at its end".into());
    }
    Ok(())
}

/// Fails if a file or a variable that the run has recorded is different now.
fn check_version(stored: &Manifest, frozen: Option<&Frozen>, wanted: &Draft) -> Result<(), String> {
    let new = &wanted.manifest;
    if stored.problem.scorer_sha1.is_some() && stored.problem.scorer_sha1 != new.problem.scorer_sha1
    {
        return Err(TOOLS_CHANGED.into());
    }
    let changed: Vec<String> = match (frozen, &stored.solver_files) {
        _ if stored.command.is_empty() => {
            Vec::from_iter((stored.solver_sha1 != new.solver_sha1).then(|| "gridwright".into()))
        }
        (Some(frozen), _) if stored.shards > 1 => {
            frozen.changed_in_shard(&wanted.frozen, stored.build.is_some()).cloned().collect()
        }
        (Some(frozen), _) => frozen.changed_in(&wanted.frozen).cloned().collect(),
        (None, Some(files)) => {
            let has = |name: &str, sha1: &str| {
                let path = path_of(&wanted.root, name);
                path.is_file() && sha1_of_file(&path).is_ok_and(|now| now == sha1)
            };
            files.iter().filter(|(name, sha1)| !has(name, sha1)).map(|it| it.0.clone()).collect()
        }
        (None, None) => {
            Vec::from_iter((stored.solver_sha1 != new.solver_sha1).then(|| "its main file".into()))
        }
    };
    if !changed.is_empty() {
        return Err(format!("the solver has changed since, in {}", listed(&changed)));
    }
    match (&stored.environment, &new.environment) {
        (Some(old), Some(new)) => check_environment(old, new),
        (None, Some(new)) if !new.set.is_empty() => Err("it had no --set".into()),
        _ => Ok(()),
    }
}

fn check_environment(old: &Environment, new: &Environment) -> Result<(), String> {
    let state = |name: &String| match old.values.get(name) {
        Some(value) => format!("was {value}"),
        None if old.withheld.contains_key(name) => "had another value".into(),
        None => "was not set".into(),
    };
    let names: BTreeSet<&String> =
        [old, new].into_iter().flat_map(|it| it.values.keys().chain(it.withheld.keys())).collect();
    let has_changed = |name: &&String| {
        old.values.get(*name) != new.values.get(*name)
            || old.withheld.get(*name) != new.withheld.get(*name)
    };
    match names.into_iter().find(has_changed) {
        Some(name) => {
            Err(format!("the solver reads the variable {name}, which {} then", state(name)))
        }
        None => Ok(()),
    }
}
