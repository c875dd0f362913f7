//! Everything that depends on the operating system.

pub(crate) mod file_events;
#[cfg(unix)]
pub(super) mod spawn;
#[cfg(unix)]
pub(super) mod system;
#[cfg(unix)]
pub(super) mod tree;

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

/// Creates a file that must not exist yet.
pub(crate) fn write_file(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if is_executable { 0o777 } else { 0o666 },
    );
    #[cfg(not(unix))]
    let _ = is_executable;
    options.write(true).create_new(true).open(path)?.write_all(bytes)
}

pub(crate) fn is_executable(file: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0;
    #[cfg(not(unix))]
    file.is_dir()
}

/// Returns the bytes that deleting a file would free. This is 0 if the file has another hard link.
pub(crate) fn bytes_freed_by_deleting(file: &Metadata) -> u64 {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        if file.nlink() > 1 { 0 } else { file.blocks() * 512 }
    }
    #[cfg(not(unix))]
    file.len()
}

/// Returns when a file was last written, created or moved (its ctime on Unix).
pub(crate) fn last_change(file: &Metadata) -> Option<std::time::SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let since = std::time::Duration::new(
            file.ctime().try_into().ok()?,
            file.ctime_nsec().try_into().ok()?,
        );
        std::time::UNIX_EPOCH.checked_add(since)
    }
    #[cfg(not(unix))]
    file.modified().ok()
}

/// Makes a symbolic link.
pub(crate) fn link(original: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(original, link);
    #[cfg(not(unix))]
    std::fs::hard_link(original, link)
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

/// Makes this process and its children put their temporary files into `folder`.
/// Call this before any thread has started.
#[allow(unsafe_code)]
pub(crate) fn use_temporary_folder(folder: &Path) {
    // SAFETY: no other thread exists that could read the environment.
    unsafe { std::env::set_var("TMPDIR", folder) };
}

/// Gives the command its own process group, so that Ctrl-C does not reach it and we decide when it
/// ends.
pub(crate) fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

/// Kills the process group whose leader has the process id `leader`.
pub(crate) fn end_group(leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(leader as i32) {
        _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    #[cfg(not(unix))]
    let _ = leader;
}

pub(crate) fn end_own_group() {
    #[cfg(unix)]
    {
        _ = rustix::process::kill_current_process_group(rustix::process::Signal::TERM);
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
