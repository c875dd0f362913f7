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

// Only the flags of the chosen command are set up, so that the program starts sooner.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a solver on many inputs, and judge and record the results
    Run(Box<run::Run>),
    /// Search for an input on which a solver fails, and print a small one
    Stress(Box<stress::Stress>),
    /// Finish runs, or add seeds to them, each with the solver that it began with
    Extend(extend::Extend),
    /// Search for your solver's best constants, and check them against its present ones
    Tune(Box<tune::Tune>),
    /// Show a recorded run, compare several with the first, or give the history of a folder of runs
    Report(report::Report),
    #[command(subcommand)]
    History(history::History),
    /// Browse runs, cases and replays, and play the puzzles, in a browser
    Serve(serve::Serve),
    /// Write a problem file for an AtCoder or Topcoder contest
    Init(init::Init),
    /// Generate inputs from seeds
    Gen(generate::Generate),
    /// Solve a built-in puzzle, and print the answer in the contest's format
    Solve(solve::Solve),
    /// Judge an answer, and say where and why it is wrong
    Check(check::Check),
    /// Check that an input follows the contest's format and limits
    Validate(validate::Validate),
    /// Replay an answer in the terminal, or save it as a web page or a picture
    View(view::View),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  gridwright completions bash > ~/.local/share/bash-completion/completions/gridwright"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual, or one command's page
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
        <check::Check as clap::Args>::augment_args(clap::Command::new("check"))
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

/// Clap would take the doc comment of a struct of flags for the description of the whole command.
#[test]
fn each_command_keeps_its_description_when_its_flags_are_set_up() {
    let descriptions = |program: &clap::Command| {
        Vec::from_iter(program.get_subcommands().map(|it| it.get_about().map(ToString::to_string)))
    };
    let mut program = Cli::command().disable_help_subcommand(true);
    let listed = descriptions(&program);
    program.build();
    assert_eq!(descriptions(&program), listed);
    assert!(listed.iter().all(Option::is_some));
}
