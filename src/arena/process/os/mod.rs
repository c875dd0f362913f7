//! Everything that depends on the operating system.

mod files;
#[cfg(unix)]
pub(super) mod spawn;
#[cfg(unix)]
pub(super) mod system;
#[cfg(unix)]
pub(super) mod tree;

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;

pub(crate) use files::*;

/// Returns a path that starts this very program, even after a new version has replaced its file.
pub(crate) fn own_program() -> io::Result<PathBuf> {
    let running = PathBuf::from("/proc/self/exe");
    if running.exists() { Ok(running) } else { std::env::current_exe() }
}

/// Returns the model of this machine's processor, or else its architecture.
pub(crate) fn machine_kind() -> String {
    use std::io::BufRead;
    // Reading all of this file is slow on a machine with many cores.
    let lines = File::open("/proc/cpuinfo").map(|file| io::BufReader::new(file).lines());
    let model =
        |line: String| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned());
    let found = lines.into_iter().flatten().map_while(Result::ok).take(20).find_map(model);
    found.unwrap_or_else(|| format!("{} {}", std::env::consts::OS, std::env::consts::ARCH))
}

pub(crate) fn host_name() -> String {
    #[cfg(unix)]
    return rustix::system::uname().nodename().to_string_lossy().into_owned();
    #[cfg(not(unix))]
    String::new()
}

/// Returns what `uname -sm` prints.
pub(crate) fn platform() -> String {
    #[cfg(unix)]
    {
        let system = rustix::system::uname();
        format!("{} {}", system.sysname().to_string_lossy(), system.machine().to_string_lossy())
    }
    #[cfg(not(unix))]
    String::new()
}

/// Gives the command its own process group, so that Ctrl-C does not reach it and we decide when it
/// ends.
pub(crate) fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

/// Asks the process group whose leader has the process id `leader` to end.
pub(crate) fn end_group(leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(leader as i32) {
        _ = rustix::process::kill_process_group(group, rustix::process::Signal::TERM);
    }
    #[cfg(not(unix))]
    let _ = leader;
}

pub(crate) fn kill_own_group() {
    #[cfg(unix)]
    {
        _ = rustix::process::kill_current_process_group(rustix::process::Signal::KILL);
    }
}

/// Whether this process was started under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
pub(crate) fn ignores_hangups() -> bool {
    // SAFETY: with a null new action, the call only fills `action`, for which zeroes are valid.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
