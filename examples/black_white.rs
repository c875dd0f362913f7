//! The contest program for Black and White: standard input to standard output, on one thread.

use std::io::{BufWriter, stdin, stdout};
use std::process::ExitCode;

fn main() -> ExitCode {
    let result =
        gridwright::black_white::run_contest(stdin().lock(), BufWriter::new(stdout().lock()));
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}
