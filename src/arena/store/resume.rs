//! Decides whether the run in a folder matches the requested run, and so can be resumed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::format::{CaseList, Environment, Manifest, Purpose};
use super::migration;
use crate::arena::hash::sha1_of_file;
use crate::arena::run::inputs::Inputs;

/// Returns the manifest for the resumed run, or the reason why it cannot be resumed.
pub(crate) fn continued(
    stored: &Manifest,
    wanted: &Manifest,
    inputs: &Inputs,
) -> Result<Manifest, String> {
    let mut manifest = relocated(stored, wanted);
    let generators =
        stored.problem.generator_sha1.as_ref().zip(wanted.problem.generator_sha1.as_ref());
    let has_same_tools = stored.problem.has_same_judge(&wanted.problem)
        && (stored.is_built_in() || generators.is_none_or(|(old, new)| old == new));
    let is_tuning = |manifest: &Manifest| manifest.purpose == Purpose::Tuning;
    let differences = [
        (!stored.is_same_problem(wanted), "it is of another puzzle"),
        (is_tuning(stored) && !is_tuning(wanted), "it is a tuning"),
        (is_tuning(wanted) && !is_tuning(stored), "it is not a tuning"),
        (!has_same_tools, "the problem's tools have changed since"),
        (
            manifest.command != wanted.command || stored.threads != wanted.threads,
            "its command differs",
        ),
        (stored.settings != wanted.settings, "its --sweep setting differs"),
        (stored.purpose != wanted.purpose, "it differs in --scratch or --failed"),
        (stored.size != wanted.size, "its inputs differ"),
        (stored.limits != wanted.limits, "its limits differ"),
        (stored.strict != wanted.strict, "it differs in --strict"),
        (stored.shards != wanted.shards, "it is split into another number of shards"),
    ];
    if let Some((_, words)) = differences.into_iter().find(|(differs, _)| *differs) {
        return Err(words.into());
    }
    check_cases(stored, &wanted.cases, inputs)?;
    match &stored.solver_files {
        Some(files) => check_files(files, wanted)?,
        None => migration::check_main_file(&mut manifest, wanted)?,
    }
    if let Some((old, new)) = stored.environment.as_ref().zip(wanted.environment.as_ref()) {
        check_environment(old, new)?;
        manifest.origin.arguments.clone_from(&wanted.origin.arguments);
        manifest.problem.scoring = wanted.problem.scoring;
    }
    manifest.progress.extensions += u32::from(wanted.cases.count() > stored.cases.count());
    manifest.progress.stopped_early = false;
    manifest.cases = wanted.cases.clone();
    manifest.origin.note = wanted.origin.note.clone().or(manifest.origin.note);
    Ok(manifest)
}

/// Rewrites the recorded paths, if the project has been moved or copied to the current folder.
fn relocated(stored: &Manifest, wanted: &Manifest) -> Manifest {
    let mut manifest = stored.clone();
    if let Some((old, new)) = stored.origin.directory.as_ref().zip(wanted.origin.directory.as_ref())
    {
        let moved = |word: &String| word.replace(&format!("{old}/"), &format!("{new}/"));
        if stored.command != wanted.command {
            manifest.command = stored.command.iter().map(moved).collect();
        }
        manifest.origin.directory = Some(new.clone());
        manifest.problem.file.clone_from(&wanted.problem.file);
        manifest.problem.tester.clone_from(&wanted.problem.tester);
    }
    manifest
}

fn check_cases(stored: &Manifest, wanted: &CaseList, inputs: &Inputs) -> Result<(), String> {
    if !inputs.include(&stored.cases) {
        return Err(match (&stored.cases, wanted) {
            (
                CaseList::Generated { seeds, recipe },
                CaseList::Generated { seeds: new, recipe: same },
            ) if recipe == same => {
                let all = String::from(seeds.union(new));
                format!("its inputs differ; --seeds {all} would keep those that it has")
            }
            _ => "its inputs differ".into(),
        });
    }
    // A case whose index changed would belong to another shard, which may be in another folder.
    let last = stored.cases.count().saturating_sub(1);
    if stored.shards > 1 && stored.cases.count() > 0 && stored.cases.name(last) != wanted.name(last)
    {
        return Err("its inputs differ, and a sharded run can grow only at its end".into());
    }
    Ok(())
}

fn check_files(files: &BTreeMap<String, String>, wanted: &Manifest) -> Result<(), String> {
    let named = |name: &String| wanted.solver_files.as_ref()?.get(name).cloned();
    let now = |name: &String| {
        named(name)
            .or_else(|| Path::new(name).is_file().then(|| sha1_of_file(name.as_ref()).ok())?)
    };
    match files.iter().find(|(name, sha1)| now(name).as_ref() != Some(sha1)) {
        Some((name, _)) => Err(format!("the solver has changed since, in {name}")),
        None => Ok(()),
    }
}

fn check_environment(old: &Environment, new: &Environment) -> Result<(), String> {
    let state = |environment: &Environment, name: &String| match environment.values.get(name) {
        Some(value) => format!("was {value}"),
        None if environment.withheld.contains_key(name) => "had another value".into(),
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
            Err(format!("the solver reads the variable {name}, which {} then", state(old, name)))
        }
        None => Ok(()),
    }
}

/// Returns why two folders cannot be shards of one run. Each machine may build its own program.
pub(super) fn why_not_joined(one: &Manifest, other: &Manifest) -> Option<String> {
    let differences = [
        (one.command != other.command || one.threads != other.threads, "their commands differ"),
        (one.settings != other.settings, "their --sweep settings differ"),
        (one.environment != other.environment, "their environment variables differ"),
        (one.cases != other.cases || one.size != other.size, "their inputs differ"),
        (one.limits != other.limits || one.strict != other.strict, "their limits differ"),
        (!one.problem.has_same_judge(&other.problem), "the problem's tools differ"),
    ];
    if let Some((_, words)) = differences.into_iter().find(|(differs, _)| *differs) {
        return Some(words.into());
    }
    let hash_in_other = |name: &String| other.solver_files.as_ref()?.get(name);
    // An absolute path is usually an interpreter, which may differ between machines.
    let differs = |(name, sha1): &(&String, &String)| {
        Path::new(name).is_relative() && hash_in_other(name).is_some_and(|other| other != *sha1)
    };
    match one.solver_files.iter().flatten().find(differs) {
        Some((name, _)) => Some(format!("their solvers differ in {name}")),
        None => (one.solver_sha1 != other.solver_sha1).then(|| "their solvers differ".into()),
    }
}
