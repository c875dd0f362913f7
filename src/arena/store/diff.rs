//! What differs between the solvers of two runs.

use std::collections::{BTreeMap, BTreeSet};

use similar::Algorithm;
use similar::udiff::unified_diff;

use super::frozen::{BYTECODE, Entry, Kept};
use super::recorded::Recorded;
use super::sources::Source;
use crate::arena::error::Error;
use crate::arena::shell::shell_line;

/// Returns the changed files, one on each line, the changed variables and commands, and then a
/// unified diff of the sources. It is empty if nothing that the runs recorded differs.
pub(crate) fn diff(from: &Recorded, to: &Recorded) -> Result<String, Error> {
    let (old, new) = (Source::of(from)?, Source::of(to)?);
    let are_whole = old.frozen.is_some() && new.frozen.is_some();
    let (before, after) = (states(from, &old, are_whole), states(to, &new, are_whole));
    let (mut list, mut patch) = (String::new(), String::new());
    for ((label, old), (_, new)) in settings(from, are_whole).iter().zip(settings(to, are_whole)) {
        // Without headers, `patch` does not take these lines for the diff of a file.
        let hunks = unified_diff(Algorithm::Myers, old, &new, 3, None);
        let lines: String =
            hunks.split_inclusive('\n').filter(|it| !it.starts_with("@@")).collect();
        patch.extend((!lines.is_empty()).then(|| format!("{label}\n{lines}")));
    }
    for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let (change, old_label, new_label) = match (before.get(name), after.get(name)) {
            (old, new) if old == new => continue,
            (None, _) => ("added", "/dev/null".into(), format!("b/{name}")),
            (_, None) => ("deleted", format!("a/{name}"), "/dev/null".into()),
            _ => ("changed", format!("a/{name}"), format!("b/{name}")),
        };
        let text = |source: &Source, is_there: bool| match is_there {
            true => Ok(source.content(name)?.filter(|bytes| !bytes.contains(&0))),
            false => Ok::<_, Error>(Some(Vec::new())),
        };
        let texts =
            text(&old, before.contains_key(name))?.zip(text(&new, after.contains_key(name))?);
        let remark = if texts.is_some() { "" } else { " (not source, so it has no diff)" };
        list += &format!("{change:7} {}{remark}\n", name.escape_debug());
        if let Some((old, new)) = texts {
            let [old, new] = [&old, &new].map(|bytes| String::from_utf8_lossy(bytes));
            patch += &unified(&old_label, &new_label, &old, &new);
        }
    }
    let gap = if list.is_empty() || patch.is_empty() { "" } else { "\n" };
    Ok(list + gap + &patch)
}

/// Says what an empty diff means.
pub(crate) fn sameness(from: &Recorded, to: &Recorded) -> &'static str {
    match from.is_frozen() && to.is_frozen() {
        true => "The frozen files, the commands and the variables are the same.",
        false => "No difference was recorded, but an older run recorded only some of its files.",
    }
}

/// Returns a text for each file that changes when the file does.
fn states(run: &Recorded, source: &Source, is_whole: bool) -> BTreeMap<String, String> {
    let state = |sha1: &str, executable: bool| format!("{sha1} {executable}");
    let mut states = BTreeMap::new();
    let entries = source.frozen.iter().filter(|_| is_whole).flat_map(|frozen| &frozen.entries);
    for (name, entry) in entries.filter(|(name, _)| !name.contains(BYTECODE)) {
        match entry {
            Entry::File(file) if file.kept != Kept::Source => {
                states.insert(name.clone(), state(&file.sha1, file.mode & 0o100 != 0))
            }
            Entry::Link(target) => states.insert(format!("{name} (link)"), target.clone()),
            _ => None,
        };
    }
    let used = run.manifest.solver_files.iter().flatten().filter(|_| !is_whole);
    states.extend(used.map(|(name, sha1)| (name.clone(), sha1.clone())));
    let files = source.files.iter();
    states.extend(files.map(|(name, file)| (name.clone(), state(&file.sha1, file.executable))));
    states
}

fn settings(run: &Recorded, has_build: bool) -> [(&'static str, String); 3] {
    let manifest = &run.manifest;
    let withheld = manifest.environment.iter().flat_map(|it| &it.withheld);
    let withheld = withheld.map(|(name, sum)| format!("{name}=(withheld, checksum {sum})\n"));
    let variables = manifest.variables().into_iter().map(|it| format!("{it}\n")).chain(withheld);
    let build = manifest.build.iter().filter(|_| has_build);
    [
        ("(variables)", variables.collect()),
        ("(build)", build.map(|build| shell_line(&build.words) + "\n").collect()),
        ("(command)", shell_line(&manifest.command) + "\n"),
    ]
}

fn unified(old_name: &str, new_name: &str, old: &str, new: &str) -> String {
    let [old_name, new_name] = &[old_name, new_name].map(|name| match name {
        // As in git, quotes or a closing tab show where an unusual name ends.
        _ if name.contains(char::is_control) => format!("{name:?}"),
        _ if name.contains(' ') => format!("{name}\t"),
        _ => name.into(),
    });
    // `TextDiff` is generic, and would add a tenth to the time that this crate takes to build.
    unified_diff(Algorithm::Myers, old, new, 3, Some((old_name, new_name)))
}
