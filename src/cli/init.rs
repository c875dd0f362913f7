//! `gridwright init`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::{Exit, Failure};
use super::{args, console};
use crate::arena::store::format::Objective;
use crate::arena::{problem_file_for, quoted};
use crate::output::Output;
use crate::text::printable;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Direction {
    /// A lower score is better
    Min,
    /// A higher score is better
    Max,
}

/// Write a problem file for `run` from an AtCoder contest's tools/ folder
#[derive(clap::Args)]
#[command(after_help = "\
The first run builds the tools, with cargo.

Example:
  gridwright init tools --objective min --time 3s
  gridwright run problem.toml --seeds 0-99 -- ./solver")]
pub(super) struct Init {
    /// The folder with the contest's Cargo.toml and src/bin/
    #[arg(value_name = "TOOLS", default_value = "tools")]
    tools: PathBuf,
    /// Which way the score goes, as the statement says
    #[arg(long, value_name = "WAY")]
    objective: Direction,
    /// The statement's time limit
    #[arg(long, value_name = "TIME", value_parser = args::duration, default_value = "2s")]
    time: Duration,
    /// The problem's name [default: that of the folder that holds TOOLS]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// The file to write, which must not exist
    #[arg(short, long, value_name = "FILE", default_value = "problem.toml")]
    output: PathBuf,
}

impl Init {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let path = &self.output;
        if path.extension().is_none_or(|ending| ending != "toml") {
            return Err(Failure::at_path(path, "a problem file's name must end in .toml"));
        }
        if path.exists() {
            return Err(Failure::at_path(
                path,
                "this file exists. Remove it, or choose another with -o",
            ));
        }
        let output = Output::new(path, [&self.tools])?;
        let tools =
            self.tools.canonicalize().map_err(|error| Failure::at_path(&self.tools, error))?;
        let contest = tools.parent().and_then(Path::file_name).unwrap_or("contest".as_ref());
        let name = self.name.clone().unwrap_or_else(|| contest.to_string_lossy().into_owned());
        let objective = match self.objective {
            Direction::Min => Objective::Min,
            Direction::Max => Objective::Max,
        };
        let folder = Path::new(".").join(path).with_file_name("");
        let time = humantime::format_duration(self.time.max(Duration::from_millis(1))).to_string();
        output.write(problem_file_for(&self.tools, &folder, &name, objective, &time)?)?;
        let file = quoted(&path.to_string_lossy());
        console::say(printable(&format!(
            "Wrote {file}, with a time limit of {time}. Next: gridwright run {file} -- ./solver"
        )));
        Ok(Exit::DONE)
    }
}
