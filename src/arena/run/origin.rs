//! Records when and where a run starts, and makes the run's folder if the user names none.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jiff::{Timestamp, ZonedDateTime};

use crate::arena::error::{AtPath, Error};
use crate::arena::process::{keep_exit_codes, os};
use crate::arena::project::environment::is_withheld;
use crate::arena::store::format::{Commit, Origin};
use crate::arena::store::paths::RUNS;

pub(crate) fn origin(note: Option<String>) -> Origin {
    let directory = std::env::current_dir().ok().and_then(|it| it.to_str().map(String::from));
    let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    Origin {
        started: Some(Timestamp::now()),
        note,
        commit: commit(),
        directory,
        machine: Some(os::machine_kind()),
        arguments: without_out_and_note(arguments),
        ..Origin::default()
    }
}

/// Removes `--out` and `--note`. The resume command adds its own `--out`, and must not undo an edit
/// of the note. Also removes a `--set` that gives a credential.
fn without_out_and_note(mut arguments: impl Iterator<Item = String>) -> Vec<String> {
    let is_secret =
        |it: &str| it.split_once('=').is_some_and(|(name, value)| is_withheld(name, value));
    let mut kept = Vec::new();
    while let Some(word) = arguments.next() {
        match word.as_str() {
            "--" => kept.extend([word].into_iter().chain(&mut arguments)),
            "--out" | "--note" => _ = arguments.next(),
            "--set" => {
                let value = arguments.next().filter(|it| !is_secret(it));
                kept.extend(value.into_iter().flat_map(|value| [word.clone(), value]));
            }
            _ if word.strip_prefix("--set=").is_some_and(is_secret) => {}
            _ if word.starts_with("--out=") || word.starts_with("--note=") => {}
            _ => kept.push(word),
        }
    }
    kept
}

/// Returns the current git commit. There is none without git, outside a repository, or before the
/// first commit.
fn commit() -> Option<Commit> {
    keep_exit_codes();
    let status = Command::new("git")
        .args([
            "--no-optional-locks",
            "status",
            "--porcelain=v2",
            "--branch",
            "--untracked-files=no",
        ])
        .stdin(Stdio::null())
        .output()
        .ok()?;
    parse_status(&String::from_utf8_lossy(&status.stdout))
}

fn parse_status(status: &str) -> Option<Commit> {
    let hash = status.lines().find_map(|line| line.strip_prefix("# branch.oid "))?;
    let dirty = status.lines().any(|line| !line.starts_with('#'));
    (hash != "(initial)").then(|| Commit { hash: hash.into(), dirty })
}

/// Makes an empty folder under `runs/`, named by the local time.
pub(crate) fn new_folder() -> Result<PathBuf, Error> {
    let parent = Path::new(RUNS);
    fs::create_dir_all(parent).at(parent)?;
    let time = ZonedDateTime::now().strftime("%Y-%m-%d_%H-%M-%S").to_string();
    let mut folder = parent.join(&time);
    for number in 2u64.. {
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                folder = parent.join(format!("{time}_{number:02}"));
            }
            other => {
                other.at(&folder)?;
                break;
            }
        }
    }
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_gives_the_commit_and_whether_files_differ() {
        let clean = "# branch.oid 0123456789abcdef\n# branch.head main\n";
        assert_eq!(parse_status(clean).unwrap().to_string(), "0123456");
        let changed = format!("{clean}1 .M N... 100644 100644 100644 a a main.rs\n");
        assert_eq!(parse_status(&changed).unwrap().to_string(), "0123456+");
        assert_eq!(parse_status("# branch.oid (initial)\n"), None);
    }
}
