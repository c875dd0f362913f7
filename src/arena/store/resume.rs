//! Decides whether a folder's run is the one that is asked for, and may go on.

use std::path::Path;

use super::format::{CaseList, Manifest, Objective};
use crate::arena::run::inputs::Inputs;

const MIXED_BUILDS: &str = "(begun by one build of gridwright, and resumed by another)";

/// The manifest with which the stored run goes on, or why it is a different run.
pub(crate) fn continued(
    stored: &Manifest,
    wanted: &Manifest,
    inputs: &Inputs,
) -> Result<Manifest, String> {
    let differences = [
        (!stored.is_same_problem(wanted), "it is of another puzzle"),
        (stored.problem.sha1 != wanted.problem.sha1, "the problem's tools have changed since"),
        (
            stored.command != wanted.command || stored.threads != wanted.threads,
            "its command differs",
        ),
        (stored.settings != wanted.settings, "its --sweep setting differs"),
        (stored.size != wanted.size, "its inputs differ"),
        (stored.limits != wanted.limits, "its limits differ"),
        (stored.strict != wanted.strict, "it differs in --strict"),
        (stored.shards != wanted.shards, "it is split into another number of shards"),
    ];
    if let Some((_, words)) = differences.into_iter().find(|(differs, _)| *differs) {
        return Err(words.into());
    }
    check_cases(stored, &wanted.cases, inputs)?;
    check_solver(stored, wanted)?;
    let mut manifest = Manifest { cases: wanted.cases.clone(), ..stored.clone() };
    manifest.origin.note = wanted.origin.note.clone().or(manifest.origin.note);
    // Builds of an exact solver give the same answers. Those of a search do not, and that must show.
    if stored.command.is_empty()
        && stored.solver_sha1 != wanted.solver_sha1
        && stored.objective() != Objective::Exact
    {
        let note = manifest.origin.note.get_or_insert_default();
        if !note.contains(MIXED_BUILDS) {
            *note = format!("{note} {MIXED_BUILDS}").trim_start().into();
        }
    }
    Ok(manifest)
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
    // A case that moved would fall to another shard, which may be in another folder.
    let last = stored.cases.count().saturating_sub(1);
    if stored.shards > 1 && stored.cases.count() > 0 && stored.cases.name(last) != wanted.name(last)
    {
        return Err("its inputs differ, and a sharded run can grow only at its end".into());
    }
    Ok(())
}

fn check_solver(stored: &Manifest, wanted: &Manifest) -> Result<(), String> {
    let Some(files) = &stored.solver_files else {
        // Our own solver's hash is that of all of gridwright, and a record outlasts an upgrade.
        let is_same = stored.command.is_empty() || stored.solver_sha1 == wanted.solver_sha1;
        return if is_same { Ok(()) } else { Err("the solver has changed since".into()) };
    };
    let now = |name: &String| wanted.solver_files.as_ref()?.get(name);
    match files.iter().find(|(name, sha1)| now(name) != Some(sha1)) {
        Some((name, _)) => Err(format!("the solver has changed since, in {name}")),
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
    // An absolute name is most often that of an interpreter, of which each machine has its own.
    let differs = |(name, sha1): &(&String, &String)| {
        Path::new(name).is_relative() && hash_in_other(name).is_some_and(|other| other != *sha1)
    };
    match one.solver_files.iter().flatten().find(differs) {
        Some((name, _)) => Some(format!("their solvers differ in {name}")),
        None => (one.solver_sha1 != other.solver_sha1).then(|| "their solvers differ".into()),
    }
}
