//! `gridwright report`.

use std::path::PathBuf;

use super::failure::{Exit, Failure};
use super::{Job, console, dispatch};
use crate::arena::report::{self, Comparison};
use crate::arena::{self, Recorded};
use crate::puzzle::{Puzzle, push_json_line};

/// Show one recorded run, or compare several with the first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright report runs/mine
  gridwright report runs/before runs/after
  gridwright report runs/* --html report.html")]
pub(super) struct Report {
    /// Folders made by `run`. The shards of one run are joined
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
    /// Write one self-contained page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

struct Loaded<'a> {
    args: &'a Report,
    runs: Vec<Recorded>,
}

impl Report {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let runs = arena::load(&self.folders)?;
        let puzzle = runs[0].manifest.puzzle.clone();
        dispatch(&puzzle, &Loaded { args: self, runs })
    }
}

impl Job for Loaded<'_> {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let comparison = Comparison::of::<P>(&self.runs);
        if let Some(path) = &self.args.html {
            console::save(path, report::html(&comparison))?;
        }
        let mut text = Vec::new();
        if self.args.json {
            push_json_line(&comparison, &mut text);
        } else if self.args.html.is_none() {
            text = report::text(&comparison).into_bytes();
        }
        console::print(text)
    }
}
