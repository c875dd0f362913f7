//! Everything that depends on the operating system.

#[cfg(unix)]
pub(super) mod spawn;
#[cfg(unix)]
pub(super) mod system;
#[cfg(unix)]
pub(super) mod tree;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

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
