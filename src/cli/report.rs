//! `gridwright report`, and the reports that `run` ends with.

use std::cell::OnceCell;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::console;
use super::failure::{Exit, Failure};
use super::job::{Job, dispatch};
use crate::arena;
use crate::arena::analysis::{self, Archive, Damaged, Source, Split};
use crate::arena::hash::sha1_of;
use crate::arena::report::spreadsheet::{self, CaseRows};
use crate::arena::report::{self, Contents, Failures, Focus, Selection};
use crate::arena::stats::measure::KnownCosts;
use crate::arena::store::format::Manifest;
use crate::output::Output;
use crate::puzzle::{Puzzle, write_input};
use crate::text::printable;
use crate::web::pages;

/// Show a recorded run, compare several with the first, or give the history of a folder of runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright report runs                      the history, and how the latest run stands
  gridwright report runs/before runs/after
  gridwright report runs/mine --failures
  gridwright report runs --by size
  gridwright report students --table --csv > marks.csv
  gridwright report runs --html report.html")]
pub(super) struct Report {
    /// Folders made by `run`, or a folder of such. The shards of one run are joined
    #[arg(value_name = "DIR", default_value = "runs")]
    folders: Vec<PathBuf>,
    /// List every failure, with its reason, its last errors and the command that replays it
    #[arg(long, group = "topic")]
    failures: bool,
    /// Split the scores by a variable: size, a parameter of the input, or a solver's [DATA]
    #[arg(long, value_name = "NAME", group = "topic")]
    by: Option<String>,
    /// Rank the runs
    #[arg(long, group = "topic")]
    rank: bool,
    /// Rank the runs, and show each one's result on each case
    #[arg(long, group = "topic")]
    table: bool,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
    /// Print CSV: a row for each run and case, unless another table is asked for
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write one self-contained page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    first: &'a Contents<'a>,
    other_problems: &'a [Contents<'a>],
    damaged: &'a [Damaged],
}

impl Report {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let page = self.html.as_deref().map(|path| Output::new(path, &self.folders)).transpose()?;
        let (source, damaged) = Source::read(&self.folders, known_costs)?;
        for run in &damaged {
            console::say(printable(&format!("warning: a run is left out: {}", run.cause)));
        }
        let is_named = |run: &Damaged| self.folders.iter().any(|it| *it == Path::new(&run.folder));
        let exit = if damaged.iter().any(is_named) { Exit::BAD_INPUT } else { Exit::DONE };

        let mut out = BufWriter::new(io::stdout().lock());
        let is_by_case = self.failures || (self.csv && !self.has_other_table());
        if is_by_case {
            self.write_cases(&source, &mut out)?;
        }
        if !is_by_case || page.is_some() {
            let selections = source.select(self.focus())?;
            let contents = self.contents(&selections)?;
            if let Some((page, path)) = page.as_ref().zip(self.html.as_ref()) {
                page.write(pages::page(&contents[0], &contents[1..], &damaged, path))?;
                if contents.len() > 1 {
                    console::say("note: the page shows only the problem of the latest run");
                }
            }
            if !is_by_case && (page.is_none() || self.json || self.has_other_table()) {
                self.write_contents(&contents, &damaged, &mut out)?;
            }
        }
        out.flush()?;
        Ok(exit)
    }

    fn has_other_table(&self) -> bool {
        self.by.is_some() || self.rank || self.table
    }

    fn focus(&self) -> Focus {
        match (self.table, self.rank) {
            (true, _) => Focus::Matrix,
            (_, true) => Focus::Ranking,
            _ => Focus::Pairs,
        }
    }

    /// With `--by`, of those problems that have the variable. Never empty.
    fn contents<'a>(&self, selections: &'a [Selection]) -> Result<Vec<Contents<'a>>, Failure> {
        let mut contents: Vec<Contents> = selections.iter().map(Selection::contents).collect();
        if let Some(name) = &self.by {
            let mut first_error = None;
            contents.retain_mut(|problem| {
                let split = Split::of(&problem.comparison, name);
                problem.split = split.map_err(|error| _ = first_error.get_or_insert(error)).ok();
                problem.split.is_some()
            });
            if let Some(error) = first_error.filter(|_| contents.is_empty()) {
                return Err(error.into());
            }
        }
        Ok(contents)
    }

    fn write_contents(
        &self,
        contents: &[Contents],
        damaged: &[Damaged],
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let first = &contents[0];
        if self.json {
            return write_json(&Json { first, other_problems: &contents[1..], damaged }, out);
        }
        if !self.csv {
            let texts: Vec<String> = contents.iter().map(Contents::text).collect();
            return Ok(out.write_all(texts.join("\n").as_bytes())?);
        }
        if contents.len() > 1 {
            return Err(Failure::new("these runs are of several problems: name those of one"));
        }
        if let Some(split) = &first.split {
            spreadsheet::write_split(out, split)?;
        } else if let Some(ranking) = &first.ranking {
            spreadsheet::write_ranking(out, &first.comparison, ranking, self.table)?;
        }
        Ok(())
    }

    /// The exports that go through the runs one at a time.
    fn write_cases(&self, source: &Source, out: &mut impl Write) -> Result<(), Failure> {
        if self.csv {
            let mut rows = CaseRows::new(out, &source.variables(), self.failures)?;
            source.for_each_run(|run, bests| Ok::<_, Failure>(rows.add(run, bests)?))?;
            return Ok(rows.finish()?);
        }
        let mut runs = Vec::new();
        source.for_each_run(|run, _| {
            runs.push(Failures::of(run));
            Ok::<_, Failure>(())
        })?;
        if self.json {
            return write_json(&std::collections::BTreeMap::from([("runs", runs)]), out);
        }
        let texts: Vec<String> = runs.iter().map(Failures::text).collect();
        Ok(out.write_all(texts.join("\n").as_bytes())?)
    }
}

fn write_json(value: &impl Serialize, out: &mut impl Write) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

/// How what was recorded in `out` stands against the run before it and the best beside it. `own` are
/// the folders of its runs; a sweep's leader stands for it. Empty if there is nothing to compare with.
pub(super) fn standing(out: &Path, own: &[PathBuf]) -> Result<String, arena::Error> {
    let manifest = arena::read_manifest(&own[0])?;
    let parent = out.parent().filter(|parent| *parent != Path::new(""));
    let mut beside = match parent {
        Some(parent) if parent.ends_with("runs") => analysis::runs_under(parent),
        // Any other may be a home folder, whose folders are not ours to search.
        _ => arena::runs_in(parent.unwrap_or(Path::new("."))).unwrap_or_default(),
    };
    for run in beside.iter_mut().filter(|_| parent.is_none()) {
        *run = run.file_name().unwrap_or_default().into();
    }
    beside.retain(|run| {
        !own.contains(run)
            && arena::read_manifest(run).is_ok_and(|it| it.is_same_problem(&manifest))
    });
    if beside.is_empty() {
        return Ok(String::new());
    }
    beside.extend_from_slice(own);
    let Some(history) = Archive::read(&beside, known_costs).histories.pop() else {
        return Ok(String::new());
    };
    let is_own = |run: &usize| history.runs[*run].folders.iter().any(|it| own.contains(it));
    let has_others = |&run: &usize| !history.standing(run).places().iter().all(is_own);
    let Some(run) = history.leader((0..history.runs.len()).filter(is_own)).filter(has_others)
    else {
        return Ok(String::new());
    };
    let selection = Selection::from_history(history, run, Focus::Pairs)?;
    Ok(report::text(&selection.contents().standing(), &[]))
}

/// The runs of a sweep in order of merit, under the conclusion.
pub(super) fn ranking(folders: &[PathBuf]) -> Result<String, arena::Error> {
    let runs = arena::load(folders)?;
    let known = runs.first().map(|run| known_costs(&run.manifest)).unwrap_or_default();
    Ok(Selection::named(runs, known, Focus::Ranking).contents().text())
}

/// The table of best-known costs, if the run is of a built-in puzzle that has one.
pub(super) fn known_costs(manifest: &Manifest) -> KnownCosts {
    let lookup = KnownCostsLookup(OnceCell::new());
    if manifest.is_built_in() {
        // A record of a puzzle that this release lacks is reported all the same.
        _ = dispatch(&manifest.puzzle, &lookup);
    }
    lookup.0.into_inner().unwrap_or_default()
}

struct KnownCostsLookup(OnceCell<KnownCosts>);

impl Job for KnownCostsLookup {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let mut costs = KnownCosts::new();
        for (case, cost) in P::best_known() {
            let mut input = Vec::new();
            write_input::<P>([case], &mut input)?;
            costs.insert(sha1_of(&input[..])?, cost);
        }
        _ = self.0.set(costs);
        Ok(Exit::DONE)
    }
}
