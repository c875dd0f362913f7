//! The command line, run as users run it.

mod files;
mod judging;
mod misreads;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(unix)]
mod records;
mod reports;
mod sandbox;
mod seeds;
mod server;
mod serving;
mod solving;
#[cfg(unix)]
mod stress;
mod viewing;
