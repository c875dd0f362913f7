//! Joins folders that hold different shards of one run.

use std::path::Path;

use super::frozen::Frozen;
use super::recorded::{Recorded, State};

pub(crate) fn join_shards(parts: impl IntoIterator<Item = Recorded>) -> Vec<Recorded> {
    let mut runs: Vec<Recorded> = Vec::new();
    for mut run in parts {
        let is_same_run =
            |other: &Recorded| may_be_shards(other, &run) && why_not_joined(other, &run).is_none();
        match runs.iter_mut().find(|other| is_same_run(other)) {
            Some(whole) => {
                whole.name = format!("{} + …", whole.name.trim_end_matches(" + …"));
                whole.folders.append(&mut run.folders);
                whole.records.append(&mut run.records);
                whole.unjudged.append(&mut run.unjudged);
                whole.update_state([whole.state, run.state].contains(&State::Running));
            }
            None => runs.push(run),
        }
    }
    runs
}

/// Whether two folders hold different parts of a run that is split in the same way.
fn may_be_shards(one: &Recorded, other: &Recorded) -> bool {
    one.manifest.shards > 1
        && one.manifest.shards == other.manifest.shards
        && !other.records.keys().any(|index| one.records.contains_key(index))
}

/// Explains why two runs that look like shards of one run were not joined.
pub(crate) fn unjoined_shards(one: &Recorded, other: &Recorded) -> Option<String> {
    may_be_shards(one, other).then(|| why_not_joined(one, other)).flatten()
}

fn why_not_joined(first: &Recorded, second: &Recorded) -> Option<String> {
    let (one, other) = (&first.manifest, &second.manifest);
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
    let differ_in = |name: &String| format!("their solvers differ in {name}");
    let frozen = |run: &Recorded| Frozen::read(run.folders.first()?).ok()?;
    if let Some((old, new)) = frozen(first).zip(frozen(second)).filter(|_| !one.command.is_empty())
    {
        return old.changed_in_shard(&new, one.build.is_some()).next().map(differ_in);
    }
    let hash_in_other = |name: &String| other.solver_files.as_ref()?.get(name);
    // An absolute path is usually an interpreter, which may differ between machines.
    let differs = |(name, sha1): &(&String, &String)| {
        Path::new(name).is_relative() && hash_in_other(name).is_some_and(|other| other != *sha1)
    };
    match one.solver_files.iter().flatten().find(differs) {
        Some((name, _)) => Some(differ_in(name)),
        None => (one.solver_sha1 != other.solver_sha1).then(|| "their solvers differ".into()),
    }
}
