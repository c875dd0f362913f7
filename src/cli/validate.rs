//! `gridwright validate`.

use std::io::{self, BufReader, BufWriter, Write};
use std::path::PathBuf;

use super::args::PuzzleName;
use super::check::{kattis, testlib};
use super::console;
use super::failure::{Exit, Failure};
use super::input_file::InputFile;
use super::job::Job;
use crate::output::Output;
use crate::puzzle::Puzzle;
use crate::text::exact::ExactLines;
use crate::text::{counted, printable};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright validate centipedes sets.txt
  gridwright validate roses --protocol kattis < gardens.txt")]
pub(super) struct Validate {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// The input file [default: standard input]
    file: Option<PathBuf>,
    /// Use the exit codes that this contest tool expects
    #[arg(long, value_name = "TOOL")]
    protocol: Option<Protocol>,
    #[command(flatten)]
    _test_group: testlib::TestGroup,
    // Polygon reads this file to learn which variables reach their bounds in a test. This validator
    // does not track that, so it writes an empty file.
    #[arg(long = "testOverviewLogFileName", hide = true)]
    overview: Option<PathBuf>,
    #[command(flatten)]
    _case_markup: CaseMarkup,
}

// With these flags, a testlib validator marks or extracts the cases of a test, for display. This
// validator accepts the flags and ignores them.
#[derive(clap::Args)]
struct CaseMarkup {
    #[arg(long = "testMarkupFileName", hide = true)]
    markup_file: Option<PathBuf>,
    #[arg(long = "testCase", hide = true)]
    case: Option<String>,
    #[arg(long = "testCaseFileName", hide = true)]
    case_file: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// Exits 42 for a good input and 43 for a bad one
    Kattis,
    /// Exits 0 for a good input and 3 for a bad one, with the first error on standard error
    Testlib,
}

impl Job for Validate {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        match self.protocol {
            Some(Protocol::Testlib) => {
                self.validate::<P>().map_err(|failure| failure.with_exit(testlib::FAILED))
            }
            _ => self.validate::<P>(),
        }
    }
}

impl Validate {
    fn validate<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let source = InputFile::new(self.file.as_deref());
        if let Some(path) = &self.overview {
            Output::new(path, [source.path()])?.write("")?;
        }
        let mut input = BufReader::new(source.reader()?);
        let name = printable(&source.name());
        let mut out = BufWriter::new(io::stdout().lock());
        let mut breaches = 0u64;
        // The exit code must give the verdict even if the reader has closed the pipe.
        let mut report = |line: u64, cause: String| {
            breaches += 1;
            if breaches == 1 && matches!(self.protocol, Some(Protocol::Testlib)) {
                console::say(format!("FAIL line {line}: {cause}"));
            }
            _ = writeln!(out, "{name}:{line}: {cause}");
        };
        let mut lines = ExactLines::new(&mut input, &mut report);
        P::validate(&mut lines);
        lines.finish()?;
        _ = match breaches {
            0 => writeln!(out, "Valid"),
            _ => writeln!(out, "Invalid: {}", counted(breaches, "fault")),
        };
        Ok(match (self.protocol, breaches) {
            (None | Some(Protocol::Testlib), 0) => Exit::DONE,
            (None, _) => Exit::REJECTED,
            (Some(Protocol::Kattis), 0) => kattis::ACCEPTED,
            (Some(Protocol::Kattis), _) => kattis::REJECTED,
            (Some(Protocol::Testlib), _) => testlib::FAILED,
        })
    }
}
