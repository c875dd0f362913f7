//! Standard output and error, progress bars and Ctrl-C.

use std::fmt::Display;
use std::io::{self, BufReader, IsTerminal, Read, Seek, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::SpooledTempFile;

use super::failure::{Exit, Failure};
use crate::arena;

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if the stream is closed.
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

/// Excel reads a file as UTF-8 only if it starts with a byte-order mark, which other programs do not
/// expect. So CSV gets the mark only if it goes straight into a new file and is not plain ASCII.
pub(super) fn write_csv(
    out: &mut impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if !std::fs::metadata("/dev/stdout").is_ok_and(|file| file.is_file() && file.len() == 0) {
        return write(out);
    }
    let mut draft = SpooledTempFile::new(8 << 20);
    write(&mut draft)?;
    draft.rewind()?;
    if BufReader::new(&mut draft).bytes().map_while(Result::ok).any(|byte| !byte.is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    draft.rewind()?;
    Ok(io::copy(&mut draft, out).map(drop)?)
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

/// Returns a flag that is set on SIGINT (Ctrl-C), SIGTERM or SIGHUP, so that the process can clean
/// up before it ends.
pub(super) fn catch_interrupts() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    // Under `nohup` the signal is ignored, and the run must go on.
    #[cfg(unix)]
    if !arena::process::os::ignores_hangups() {
        signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&flag))?;
    }
    Ok(flag)
}

/// Replaces `error` with `Interrupted` after Ctrl-C. The signal also kills a running build, and
/// that failure is not worth reporting.
pub(super) fn unless_interrupted(error: arena::Error, stop: &AtomicBool) -> arena::Error {
    if stop.load(Ordering::Relaxed) { arena::Error::Interrupted } else { error }
}
