//! Lists every case that a run did not pass, with its reason and its replay command.

use serde::Serialize;

use crate::arena::Recorded;
use crate::arena::store::format::{Record, Unjudged, Verdict};
use crate::text::{counted, printable};

const LAST_LINES: usize = 5;
const MAX_LINE_LENGTH: usize = 200;

#[derive(Serialize)]
pub(crate) struct Failures {
    name: String,
    recorded: usize,
    failures: Vec<FailedCase>,
    unjudged: Vec<Unjudged>,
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
    /// The `gridwright view` command. It needs a built-in puzzle, and the input and output files.
    view: Option<String>,
}

impl Failures {
    pub fn of(run: &Recorded) -> Self {
        Self {
            name: run.name.clone(),
            recorded: run.records.len(),
            failures: failed(run).map(|record| FailedCase::of(run, record)).collect(),
            unjudged: run.unjudged.values().cloned().collect(),
        }
    }

    /// The first failure alone, as `text` lists it.
    pub fn first_of(run: &Recorded) -> Option<String> {
        failed(run).next().map(|record| FailedCase::of(run, record).text().trim().into())
    }

    pub fn text(&self) -> String {
        let name = printable(&self.name);
        let cases = counted(self.recorded, "case");
        let mut text = match self.failures.len() {
            0 if self.recorded == 0 => format!("{name} has no results.\n"),
            0 => format!("{name} has no failure in {cases}.\n"),
            failed => format!("{name} fails {failed} of {cases}.\n"),
        };
        text.extend(self.failures.iter().map(FailedCase::text));
        for Unjudged { case, reason } in &self.unjudged {
            let line = format!("{case}: not judged: {reason}");
            text += &format!("\n{}\n", printable(&line));
        }
        text
    }
}

fn failed(run: &Recorded) -> impl Iterator<Item = &Record> {
    run.records.values().filter(|record| record.verdict != Verdict::Accepted)
}

impl FailedCase {
    fn of(run: &Recorded, record: &Record) -> Self {
        let files = run.files(&record.case);
        let has_input = files.input.is_file();
        Self {
            case: record.case.clone(),
            verdict: record.verdict,
            detail: record.detail.clone(),
            stderr: run.last_errors(&record.case, LAST_LINES),
            replay: has_input.then(|| run.replay_command(&record.case)),
            view: run.view_command(&record.case).filter(|_| has_input && files.output.is_file()),
        }
    }

    fn text(&self) -> String {
        let heading = format!("{}: {}: {}", self.case, self.verdict.words(), self.detail);
        let mut lines = vec![String::new(), printable(heading.trim_end_matches([':', ' ']))];
        lines.extend(self.stderr.iter().map(|line| format!("  | {}", printable(&shortened(line)))));
        lines.push(match &self.replay {
            Some(command) => format!("  replay: {}", command_text(command)),
            None => "  Its input is no longer in the run's folder.".into(),
        });
        lines
            .extend(self.view.iter().map(|command| format!("  view:   {}", command_text(command))));
        lines.join("\n") + "\n"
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
