//! The `gridwright` command. Its modules belong to the binary, and not to the library, so that the
//! compiler generates code only for what the command reaches.

mod arena;
mod cli;
mod output;
mod web;

use gridwright_puzzles::{InputError, Options, puzzle, random, render, text};

fn main() -> std::process::ExitCode {
    cli::main()
}
