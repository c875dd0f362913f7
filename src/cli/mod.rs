//! The command line. Each command has one file, which reads its arguments, calls the library and
//! prints the result.

mod args;
mod best;
mod check;
mod console;
mod extend;
mod failure;
mod generate;
mod history;
mod init;
mod input_file;
mod job;
mod manual;
mod problem;
mod report;
mod run;
mod serve;
mod solve;
mod stream;
mod stress;
mod tune;
mod validate;
mod view;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Instant;

use clap::{CommandFactory, Parser, Subcommand};
use failure::{Exit, Failure};
use job::dispatch;

use crate::text::printable;

/// Run, judge, compare and replay contest solvers, with three grid puzzles built in
#[derive(Parser)]
#[command(
    name = "gridwright",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  gridwright run tests -- ./solver
  gridwright stress --generator ./gen --reference ./brute -- ./solver
  gridwright run problem.toml --seeds 1-100 -- ./solver
  gridwright gen black-white --seed 1 > board.txt
  gridwright solve black-white board.txt --time 2s > answer.txt
  gridwright check black-white board.txt answer.txt
  gridwright view black-white board.txt answer.txt -o replay.html

Exit codes: 0 done or accepted; 1 rejected, invalid, or a failure found; 2 bad input or usage;
3 an exact search ran out of time or memory; 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Run>),
    Stress(Box<stress::Stress>),
    Extend(extend::Extend),
    Tune(Box<tune::Tune>),
    Report(report::Report),
    #[command(subcommand)]
    History(history::History),
    Serve(serve::Serve),
    Init(init::Init),
    Gen(generate::Generate),
    Solve(solve::Solve),
    Check(check::Check),
    Validate(validate::Validate),
    View(view::View),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  gridwright completions bash > ~/.local/share/bash-completion/completions/gridwright"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    Man(manual::Manual),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let started = Instant::now();
    if std::env::args_os().nth(1).is_some_and(|first| first == crate::arena::SUPERVISOR_ARGUMENT) {
        return crate::arena::supervise();
    }
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == crate::arena::remote::REMOTE_ARGUMENT)
    {
        return crate::arena::remote::serve();
    }
    let arguments = check::arguments::shield_foreign_flags(std::env::args_os().collect(), || {
        Cli::command().find_subcommand("check").cloned().unwrap_or_default()
    });
    let result = match Cli::try_parse_from(&arguments) {
        Ok(cli) => execute(cli.command, started),
        Err(error) => return usage(&error, &arguments),
    };
    ExitCode::from(result.unwrap_or_else(console::print_error).0)
}

fn execute(command: Command, started: Instant) -> Result<Exit, Failure> {
    match command {
        Command::Solve(job) => dispatch(&job.puzzle.name, &solve::Timed { job: &job, started }),
        Command::Gen(job) => job.execute(),
        Command::Check(job) => job.execute(),
        Command::Validate(job) => dispatch(&job.puzzle.name, &job),
        Command::View(job) => job.execute(),
        Command::Init(job) => job.execute(),
        Command::Run(job) => job.execute(),
        Command::Extend(job) => job.execute(),
        Command::Tune(job) => job.execute(),
        Command::Stress(job) => job.execute(),
        Command::Report(job) => job.execute(),
        Command::History(job) => job.execute(),
        Command::Serve(job) => job.execute(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gridwright", &mut script);
            console::print(script)
        }
        Command::Man(job) => job.execute(Cli::command()),
    }
}

/// Prints help or a usage error. An error may quote an argument, so control characters are escaped.
fn usage(error: &clap::Error, arguments: &[OsString]) -> ExitCode {
    let is_tame =
        |argument: &OsString| printable(&argument.to_string_lossy()) == argument.to_string_lossy();
    if !error.use_stderr() || arguments.iter().all(is_tame) {
        _ = error.print();
    } else {
        console::say(
            error.render().to_string().split('\n').map(printable).collect::<Vec<_>>().join("\n"),
        );
    }
    let exit = match error.use_stderr() {
        false => Exit::DONE,
        // For testlib, exit code 2 would mean that the contestant is at fault.
        true if check::arguments::names_protocol(arguments, "testlib") => check::testlib::FAILED,
        true => Exit::BAD_INPUT,
    };
    ExitCode::from(exit.0)
}
