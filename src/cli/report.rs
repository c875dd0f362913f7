//! `gridwright report`, and the reports that `run` ends with.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::failure::{Exit, Failure};
use super::{args, console};
use crate::arena::analysis::names::resolve_all;
use crate::arena::analysis::summary::worst;
use crate::arena::analysis::{Damaged, Filter, Reading, Source, Split};
use crate::arena::report::export::csv::Csv;
use crate::arena::report::table::Medium;
use crate::arena::report::{Contents, Failures, Focus, Selection, views};
use crate::arena::store::format::Scoring;
use crate::output::Output;
use crate::text::printable;
use crate::web::pages;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright report runs                      the history, and how the latest run stands
  gridwright report 7 12                      run 12 against run 7
  gridwright report best latest
  gridwright report runs/mine --failures
  gridwright report latest --worst 20
  gridwright report runs --by size
  gridwright report runs --where 'n>=80' --by n,m
  gridwright report students --table --csv > marks.csv
  gridwright report runs --html report.html")]
pub(super) struct Report {
    /// Runs (a folder, a number, latest, previous or best), or a folder of runs
    #[arg(value_name = "RUN", default_value = "runs")]
    folders: Vec<PathBuf>,
    /// List every failure, with its reason, its last errors and the command that replays it
    #[arg(long, group = "topic")]
    failures: bool,
    /// List the N cases that are furthest behind the best, with their parameters and the best run
    #[arg(long, value_name = "N", value_parser = args::positive, group = "topic", conflicts_with = "csv")]
    worst: Option<usize>,
    /// Split the scores by one or two variables: size, a parameter of the input, a derived
    /// variable, or a solver's [DATA]
    #[arg(long, value_name = "NAME[,NAME]", group = "topic")]
    by: Option<String>,
    /// Use only the inputs on which some run meets these conditions, such as 'n>=80 m<5'
    #[arg(long = "where", value_name = "CONDITIONS", allow_hyphen_values = true)]
    filter: Option<Filter>,
    /// Compare the runs as a contest with this scoring would [default: the problem's own]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    scoring: Option<Scoring>,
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
pub(super) struct Json<'a> {
    #[serde(flatten)]
    pub first: &'a Contents<'a>,
    pub other_problems: &'a [Contents<'a>],
    pub damaged: &'a [Damaged],
}

impl Report {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let folders = resolve_all(&self.folders)?;
        let page = self.html.as_deref().map(|path| Output::new(path, &folders)).transpose()?;
        let mut reading = Reading::new(self.scoring);
        let (source, damaged) = Source::read(&folders, self.filter.as_ref(), &mut reading)?;
        for run in &damaged {
            console::say(printable(&format!("warning: a run is left out: {}", run.cause)));
        }
        let is_named = |run: &Damaged| folders.iter().any(|it| *it == Path::new(&run.folder));
        let exit = if damaged.iter().any(is_named) { Exit::BAD_INPUT } else { Exit::DONE };

        let mut out = BufWriter::new(io::stdout().lock());
        let is_by_case = self.failures || (self.csv && !self.has_other_table());
        if let [folder] = &folders[..]
            && !(is_by_case || self.json || self.csv || page.is_some() || self.has_other_table())
            && let Some(result) = super::tune::recorded_result(folder)
        {
            writeln!(out, "{result}")?;
        }
        if is_by_case {
            self.write_cases(&source, &reading, &mut out)?;
        }
        if !is_by_case || page.is_some() {
            let selections = Selection::all(source, self.focus(), &reading)?;
            let contents = self.contents(&selections)?;
            if let Some(page) = &page {
                page.write(pages::page(&contents[0], &contents[1..], &damaged, &reading)?)?;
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
        self.focus() != Focus::Pairs
    }

    fn focus(&self) -> Focus {
        match (self.table, self.rank) {
            (true, _) => Focus::Matrix,
            (_, true) => Focus::Ranking,
            _ if self.by.is_some() => Focus::Groups,
            _ if self.worst.is_some() => Focus::Worst,
            _ => Focus::Pairs,
        }
    }

    /// Returns the report's contents for each problem. With `--by`, problems that lack the variable
    /// are left out, and it is an error if all of them lack it.
    fn contents<'a>(&'a self, selections: &'a [Selection]) -> Result<Vec<Contents<'a>>, Failure> {
        let mut contents: Vec<Contents> = selections.iter().map(Selection::contents).collect();
        for problem in &mut contents {
            problem.filter = self.filter.as_ref();
            if let Some(count) = self.worst {
                let runs = problem.comparison.runs.iter_mut();
                runs.for_each(|run| run.worst = worst(&run.cases, count, problem.history));
            }
        }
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
        let Csv { heading, rows } = Csv::of(&first.topic_tables(Medium::Csv)[0])?;
        console::write_csv(out, |out| Ok(out.write_all(&[heading, rows].concat())?))
    }

    /// Writes the CSV of cases, or the list of failures. Both read only a few runs at a time.
    fn write_cases(
        &self,
        source: &Source,
        reading: &Reading,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        if self.csv {
            let variables = source.variables();
            let csv_of = |run: &_, history: &_| {
                Csv::of(&views::cases_for_csv(run, history, &variables, self.failures))
            };
            let mut is_first = true;
            return console::write_csv(out, |out| {
                source.for_each_run(reading, csv_of, |csv| {
                    let Csv { heading, rows } = csv?;
                    if std::mem::take(&mut is_first) {
                        out.write_all(&heading)?;
                    }
                    Ok(out.write_all(&rows)?)
                })
            });
        }
        let mut runs = Vec::new();
        source.for_each_run(
            reading,
            |run, _| Failures::of(run),
            |failures| {
                runs.push(failures);
                Ok::<_, Failure>(())
            },
        )?;
        if self.json {
            return write_json(&std::collections::BTreeMap::from([("runs", runs)]), out);
        }
        let texts: Vec<String> = runs.iter().map(Failures::text).collect();
        Ok(out.write_all(texts.join("\n").as_bytes())?)
    }
}

pub(super) fn write_json(value: &impl Serialize, out: &mut impl Write) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
