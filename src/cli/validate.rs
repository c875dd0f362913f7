//! `gridwright validate`.

use std::io::{self, BufReader, BufWriter, Write};
use std::path::PathBuf;

use super::Job;
use super::args::PuzzleName;
use super::check::{KATTIS_ACCEPTED, KATTIS_REJECTED};
use super::failure::{Exit, Failure};
use super::source::Source;
use crate::puzzle::Puzzle;
use crate::text::exact::ExactLines;
use crate::text::{counted, printable};

/// Hold an input to the original contest's exact format and limits, and list every breach
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright validate centipedes sets.txt
  gridwright validate roses --protocol kattis < gardens.txt")]
pub(super) struct Validate {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// The input; none, or -, is standard input
    file: Option<PathBuf>,
    /// Give the exit codes that this tool expects
    #[arg(long, value_name = "TOOL")]
    protocol: Option<Protocol>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// Exits 42 for a good input and 43 for a bad one
    Kattis,
}

impl Job for Validate {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let source = Source::new(self.file.as_deref());
        let (mut input, name) = (BufReader::new(source.reader()?), printable(&source.name()));
        let mut out = BufWriter::new(io::stdout().lock());
        let mut breaches = 0u64;
        // The exit code is the verdict, whether or not anyone still reads the list.
        let mut report = |line: u64, cause: String| {
            breaches += 1;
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
            (None, 0) => Exit::DONE,
            (None, _) => Exit::REJECTED,
            (Some(Protocol::Kattis), 0) => KATTIS_ACCEPTED,
            (Some(Protocol::Kattis), _) => KATTIS_REJECTED,
        })
    }
}
