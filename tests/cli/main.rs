//! The command line, run as users run it.

#[cfg(unix)]
mod best_outputs;
#[cfg(unix)]
mod changed_tools;
#[cfg(unix)]
mod contests;
#[cfg(unix)]
mod edit_run_loop;
#[cfg(unix)]
mod exact;
mod files;
#[cfg(unix)]
mod fingerprints;
#[cfg(unix)]
mod frozen_property;
#[cfg(unix)]
mod history;
#[cfg(unix)]
mod hosts;
#[cfg(unix)]
mod interactive;
mod judging;
mod layers;
mod misreads;
#[cfg(unix)]
mod problems;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(unix)]
mod records;
mod reports;
mod seeds;
mod server;
mod serving;
#[cfg(unix)]
mod snapshots;
mod solving;
#[cfg(unix)]
mod stress;
mod test_dir;
#[cfg(unix)]
mod test_folders;
#[cfg(unix)]
mod tune;
#[cfg(unix)]
mod tune_by_size;
mod viewing;
