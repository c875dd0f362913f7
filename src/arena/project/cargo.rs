//! Finds the program behind `cargo run`. Cargo would build it again in the frozen copy.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::arena::error::{AtPath, Error};
use crate::arena::process::keep_exit_codes;
use crate::arena::shell::fill_command;
use crate::arena::store::format::Setting;
use crate::arena::store::frozen::{name_of, path_of};

/// Cargo starts this in place of the program, and gives it the program's command.
const RUNNER: &str = r#"target.'cfg(all())'.runner = ['sh', '-c', 'printf "%s\0" "$CARGO_MANIFEST_DIR" "$@"', 'sh']"#;

pub(crate) struct Program {
    /// The package's folder.
    package: String,
    pub words: Vec<String>,
}

impl Program {
    /// Returns the command with the one variable that programs often want from Cargo.
    pub fn with_package(self) -> Vec<String> {
        [vec!["env".into(), format!("CARGO_MANIFEST_DIR={}", self.package)], self.words].concat()
    }
}

/// Returns the place of `run`, if the command is `cargo run`.
pub(crate) fn run_position(words: &[String]) -> Option<usize> {
    let (program, arguments) = words.split_first()?;
    let place = arguments.iter().position(|word| !word.starts_with(['+', '-']))?;
    let is_run = ["run", "r"].contains(&arguments[place].as_str());
    (is_run && Path::new(program).ends_with("cargo")).then_some(place + 1)
}

/// Builds the program, and returns its command with paths from `folder`. Returns `None` if the
/// command is not `cargo run`.
pub(crate) fn program(
    words: &[String],
    folder: &Path,
    variables: &[Setting],
) -> Result<Option<Program>, Error> {
    let Some(place) = run_position(words) else { return Ok(None) };
    // A variable may choose the program, as in `--bin {NAME}`. Its arguments are filled for each case.
    let (own, arguments) =
        words.split_at(words.iter().position(|it| it == "--").unwrap_or(words.len()));
    let values: Vec<_> = variables.iter().rev().map(|it| (&*it.name, &*it.value)).collect();
    let words = [&fill_command(own, &values), arguments].concat();
    keep_exit_codes();
    let mut cargo = Command::new(&words[0]);
    cargo
        .args(&words[1..=place])
        .args(["--config", RUNNER, "--config", "term.quiet=true"])
        .args(&words[place + 1..]);
    cargo.envs(variables.iter().map(|it| (&it.name, &it.value))).current_dir(folder);
    let output =
        cargo.stdin(Stdio::null()).stderr(Stdio::inherit()).output().at("cargo".as_ref())?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let relative = |path: &str| format!("./{}", name_of(folder, &path_of(folder, path)));
    match printed.split_terminator('\0').collect::<Vec<_>>()[..] {
        [package, program, ref arguments @ ..] if output.status.success() => {
            let words =
                [relative(program)].into_iter().chain(arguments.iter().map(|&it| it.into()));
            Ok(Some(Program { package: relative(package), words: words.collect() }))
        }
        _ => Err(Error::Other("`cargo run` gave no program, so nothing was run".into())),
    }
}
