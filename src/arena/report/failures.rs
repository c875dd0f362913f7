//! Lists every case that a run did not pass, with its reason and its replay command.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::arena::Recorded;
use crate::arena::analysis::summary::Totals;
use crate::arena::store::format::{Objective, Record, Unjudged, Verdict};
use crate::text::{counted, printable};

const LAST_LINES: usize = 5;
const MAX_LINE_LENGTH: usize = 200;
/// A case's file is shown whole if it is within both limits.
const SHORT_LINES: usize = 30;
const SHORT_BYTES: u64 = 2000;
/// The most cases that are named as having the same failure as another.
const MAX_REPEATS_NAMED: usize = 30;
const MAX_KINDS_IN_BRIEF: usize = 10;

#[derive(Serialize)]
pub(crate) struct Failures {
    name: String,
    recorded: usize,
    /// The cases that have not been run.
    #[serde(skip)]
    missing: u64,
    failures: Vec<FailedCase>,
    unjudged: Vec<Unjudged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    build_error: Option<String>,
}

#[derive(Serialize)]
struct FailedCase {
    case: String,
    verdict: Verdict,
    detail: String,
    /// The last lines of standard error.
    stderr: Vec<String>,
    /// The shell command that runs the case again. `None` if the input has been deleted.
    replay: Option<String>,
    /// A file of the run that has changed since, so that `replay` runs another solver.
    changed_file: Option<String>,
    /// The command that runs the case with the solver that the run had.
    frozen_replay: Option<String>,
    /// The `gridwright view` command. It needs a built-in puzzle, and the input and output files.
    view: Option<String>,
    /// For an exact problem, the files that explain the failure, each with its heading.
    #[serde(skip)]
    texts: Vec<(&'static str, PathBuf)>,
}

impl Failures {
    pub fn of(run: &Recorded) -> Self {
        let changed = failed(run).next().and_then(|_| run.changed_file());
        Self {
            name: run.name.clone(),
            recorded: run.records.len(),
            missing: Totals::of(run).missing_count(),
            failures: failed(run)
                .map(|record| FailedCase::of(run, record, changed.clone()))
                .collect(),
            unjudged: run.unjudged.values().cloned().collect(),
            build_error: run.manifest.progress.build_error.clone(),
        }
    }

    /// The first failure alone, as `text` lists it.
    pub fn first_of(run: &Recorded) -> Option<String> {
        failed(run)
            .next()
            .map(|record| FailedCase::of(run, record, run.changed_file()).text().trim().into())
    }

    /// The first failure in full, and a line for each of the next few kinds.
    pub fn brief(&self) -> String {
        let (mut text, kinds) = (String::new(), self.alike());
        for (place, alike) in kinds.iter().enumerate().take(MAX_KINDS_IN_BRIEF) {
            text += &if place == 0 { alike[0].text() } else { alike[0].heading() + "\n" };
            text.extend(repeats(&alike[1..]));
        }
        text += if kinds.len() > MAX_KINDS_IN_BRIEF { "…" } else { "" };
        text.trim().into()
    }

    pub fn text(&self) -> String {
        let name = printable(&self.name);
        if let Some(error) = &self.build_error {
            let lines = error.lines().map(|line| format!("  | {}\n", printable(&shortened(line))));
            return format!("{name} was not built.\n\n{}", lines.collect::<String>());
        }
        let cases = counted(self.recorded, "case");
        let mut text = match self.failures.len() {
            0 if self.recorded == 0 => format!("{name} has no results.\n"),
            0 => format!("{name} has no failure in {cases}.\n"),
            failed => format!("{name} fails {failed} of {cases}.\n"),
        };
        if self.recorded > 0 && self.missing > 0 {
            text += &format!("It is incomplete, with {} not run.\n", counted(self.missing, "case"));
        }
        for alike in self.alike() {
            text += &alike[0].text();
            text.extend(repeats(&alike[1..]));
        }
        for Unjudged { case, reason } in &self.unjudged {
            let line = format!("{case}: not judged: {reason}");
            text += &format!("\n{}\n", printable(&line));
        }
        text
    }

    /// Groups the failures that have the same verdict, reason and standard error.
    fn alike(&self) -> Vec<Vec<&FailedCase>> {
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        for failure in &self.failures {
            let key = (failure.verdict.words(), &failure.detail, &failure.stderr);
            let place = *places.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(failure);
        }
        groups
    }
}

fn repeats(failures: &[&FailedCase]) -> Option<String> {
    let cases: Vec<&str> = failures.iter().map(|it| it.case.as_str()).collect();
    let mut names = cases[..cases.len().min(MAX_REPEATS_NAMED)].join(", ");
    names += if cases.len() > MAX_REPEATS_NAMED { ", …" } else { "" };
    let count = counted(cases.len(), "more case");
    (!cases.is_empty()).then(|| format!("  The same failure on {count}: {}\n", printable(&names)))
}

fn failed(run: &Recorded) -> impl Iterator<Item = &Record> {
    run.records.values().filter(|record| record.verdict != Verdict::Accepted)
}

impl FailedCase {
    fn of(run: &Recorded, record: &Record, changed_file: Option<String>) -> Self {
        let files = run.files(&record.case);
        let has_input = files.input.is_file();
        let mut texts = Vec::new();
        if run.manifest.objective() == Objective::Exact {
            texts.push(("input", files.input.clone()));
            texts.push(("expected", files.answer()));
            if matches!(record.verdict, Verdict::Wrong | Verdict::Malformed) {
                texts.push(("given", files.output.clone()));
            }
        }
        Self {
            texts,
            case: record.case.clone(),
            verdict: record.verdict,
            detail: record.detail.clone(),
            stderr: run.last_errors(&record.case, LAST_LINES),
            replay: has_input.then(|| run.replay_command(&record.case)),
            changed_file,
            frozen_replay: run.frozen_replay_command(&record.case),
            view: run.view_command(&record.case).filter(|_| has_input && files.output.is_file()),
        }
    }

    fn heading(&self) -> String {
        let heading = format!("{}: {}: {}", self.case, self.verdict.words(), self.detail);
        printable(heading.trim_end_matches([':', ' ']))
    }

    fn text(&self) -> String {
        let mut lines = vec![String::new(), self.heading()];
        lines.extend(self.stderr.iter().map(|line| format!("  | {}", printable(&shortened(line)))));
        lines.extend(self.texts.iter().flat_map(|(heading, path)| whole_or_path(heading, path)));
        lines.push(match &self.replay {
            Some(command) => format!("  replay: {}", command_text(command)),
            None => "  Its input is no longer in the run's folder.".into(),
        });
        if let Some(name) = &self.changed_file {
            let command = self.frozen_replay.as_deref().unwrap_or("gridwright history restore");
            lines.push(printable(&format!("  The project has changed since, in {name}.")));
            lines.push(format!("  For the recorded solver: {}", command_text(command)));
        }
        lines
            .extend(self.view.iter().map(|command| format!("  view:   {}", command_text(command))));
        lines.join("\n") + "\n"
    }
}

/// Shows a short file whole, and gives the path of a long one. A missing file gives no lines.
fn whole_or_path(heading: &str, path: &Path) -> Vec<String> {
    let mut start = Vec::new();
    let read = |file: File| file.take(SHORT_BYTES + 1).read_to_end(&mut start);
    if !path.is_file() || File::open(path).and_then(read).is_err() {
        return Vec::new();
    }
    let text = String::from_utf8_lossy(&start);
    if start.is_empty() {
        vec![format!("  {heading}: nothing")]
    } else if start.len() as u64 > SHORT_BYTES || text.lines().count() > SHORT_LINES {
        vec![printable(&format!("  {heading}: see {}", path.display()))]
    } else {
        let lines = text.lines().map(|line| format!("    {}", printable(line)));
        [format!("  {heading}:")].into_iter().chain(lines).collect()
    }
}

fn shortened(line: &str) -> String {
    let line = line.replace('\t', "    ");
    match line.char_indices().nth(MAX_LINE_LENGTH) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}

/// Keeps line breaks and tabs, because escaping them inside quotes would change the command.
fn command_text(command: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    command.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_list_says_when_cases_have_not_been_run() {
    use crate::arena::store::format::CaseList;
    let mut run = Recorded { name: "mine".into(), ..Recorded::default() };
    run.manifest.cases =
        CaseList::Files { names: vec!["a".into(), "b".into()], sha1: String::new() };
    run.records.insert(0, Default::default());
    let text = "mine has no failure in 1 case.\nIt is incomplete, with 1 case not run.\n";
    assert_eq!(Failures::of(&run).text(), text);
}
