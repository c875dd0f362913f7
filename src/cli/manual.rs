//! `gridwright man`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::console;
use super::failure::{Exit, Failure};
use crate::output::{Output, create_folder};
use crate::text::printable;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright man | man -l -
  gridwright man check | man -l -
  gridwright man --dir ~/.local/share/man/man1")]
pub(super) struct Manual {
    /// The command whose page to print [default: one page with all of them]
    command: Option<String>,
    /// Write gridwright.1, and a page for each command, into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "command")]
    dir: Option<PathBuf>,
}

impl Manual {
    pub fn execute(&self, program: Command) -> Result<Exit, Failure> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        let commands = || program.get_subcommands().filter(|command| !command.is_hide_set());
        if let Some(dir) = &self.dir {
            create_folder(dir)?;
            let write = |command: &Command, page: Vec<u8>| {
                let path = dir.join(Man::new(command.clone()).get_filename());
                Output::new(&path, [] as [PathBuf; 0])?.write(page)
            };
            commands().try_for_each(|command| write(command, command_page(command)?))?;
            write(&program, page(&program)?)?;
            return Ok(Exit::DONE);
        }
        if let Some(name) = &self.command {
            let unknown = || {
                let names = commands().map(Command::get_name).collect::<Vec<_>>().join(", ");
                Failure::new(format!(
                    "there is no command called {}; there are {names}",
                    printable(name)
                ))
            };
            return console::print(command_page(
                program.find_subcommand(name).ok_or_else(unknown)?,
            )?);
        }
        let mut manual = page(&program)?;
        for command in commands() {
            // Each page becomes a section, and its sections become subsections.
            let page = String::from_utf8_lossy(&page(command)?).replace("\n.SH ", "\n.SS ");
            let body = page.find(".SS SYNOPSIS").map_or(&*page, |start| &page[start..]);
            write!(manual, ".SH {}\n{body}", command.get_name().to_uppercase())?;
        }
        console::print(manual)
    }
}

fn page(command: &Command) -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    // clap_mangen's own synopsis leaves out the `--` before a solver, and the values of flags.
    let usage = command.clone().render_usage().to_string();
    let usage = usage.trim_start_matches("Usage: ").to_owned();
    // clap_mangen would also join the examples into one paragraph, so they are added below.
    Man::new(command.clone().override_usage(usage).after_help(None::<&str>))
        .source(concat!("gridwright ", env!("CARGO_PKG_VERSION")))
        .render(&mut page)?;
    let after_help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let (examples, exit_codes) =
        after_help.split_once("\n\nExit codes: ").unwrap_or((&after_help, ""));
    let mut roff = Roff::new();
    roff.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in examples.lines().filter(|line| !matches!(*line, "Example:" | "Examples:")) {
        roff.text([roman(line.strip_prefix("  ").unwrap_or(line))]);
    }
    roff.control("fi", []);
    if !exit_codes.is_empty() {
        roff.control("SH", ["EXIT STATUS"]).text([roman(exit_codes)]);
    }
    roff.to_writer(&mut page)?;
    Ok(page)
}

/// Returns one command's page. It refers to the main page for what all commands share.
fn command_page(command: &Command) -> io::Result<Vec<u8>> {
    let mut page = page(command)?;
    Roff::new()
        .control("SH", ["SEE ALSO"])
        .text([bold("gridwright"), roman("(1), for the exit codes and the other commands")])
        .to_writer(&mut page)?;
    Ok(page)
}
