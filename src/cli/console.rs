//! Standard output and error, progress bars and Ctrl-C.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::failure::{Exit, Failure};

/// A line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(super) fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// The one place that prints errors.
pub(super) fn print_error(failure: Failure) -> Exit {
    if let Some(message) = failure.message {
        say(format!("error: {message}"));
    }
    failure.exit
}

pub(super) fn print(bytes: impl AsRef<[u8]>) -> Result<Exit, Failure> {
    let mut out = io::stdout().lock();
    out.write_all(bytes.as_ref())?;
    out.flush()?;
    Ok(Exit::DONE)
}

pub(super) fn stderr_is_terminal() -> bool {
    io::stderr().is_terminal()
}

/// A bar on standard error, hidden unless that is a terminal.
pub(super) fn progress_bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template)
        .expect("the templates are fixed")
        .progress_chars("=> ");
    ProgressBar::new(length).with_style(style)
}

/// A flag that Ctrl-C or a request to terminate sets, in place of ending the process.
pub(super) fn catch_interrupts() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    Ok(flag)
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
