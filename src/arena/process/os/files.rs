//! Modes, links and identities of files.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// The bit of a mode that lets the owner execute a file.
pub(crate) const EXECUTABLE: u32 = 0o100;

fn create(path: &Path, mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(mode);
    #[cfg(not(unix))]
    let _ = mode;
    options.write(true).create_new(true).open(path)
}

/// Creates a program that must not exist yet.
#[cfg_attr(not(unix), allow(dead_code))]
pub(crate) fn write_program(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create(path, 0o777)?.write_all(bytes)
}

/// Copies a file to a path that must not exist yet, and returns the copy. A file system that can
/// share the content between the two does so.
pub(crate) fn copy_file(from: &Path, to: &Path, mode: u32) -> io::Result<File> {
    let mut original = File::open(from)?;
    let mut copy = create(to, mode & 0o700)?;
    io::copy(&mut original, &mut copy)?;
    // Some file systems have no modes.
    #[cfg(unix)]
    let _ = copy.set_permissions(fs::Permissions::from_mode(mode & 0o777));
    Ok(copy)
}

/// Makes a folder that only this user can enter, or fails if another user owns it.
pub(crate) fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    #[cfg(unix)]
    {
        let folder = path.metadata()?;
        if folder.uid() != user_id() || path.symlink_metadata()?.uid() != user_id() {
            return Err(io::Error::other("this folder belongs to another user"));
        }
        if folder.mode() & 0o077 != 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
        }
    }
    Ok(())
}

pub(crate) fn user_id() -> u32 {
    #[cfg(unix)]
    return rustix::process::geteuid().as_raw();
    #[cfg(not(unix))]
    0
}

pub(crate) fn mode(file: &Metadata) -> u32 {
    #[cfg(unix)]
    return file.mode() & 0o777;
    #[cfg(not(unix))]
    if file.permissions().readonly() { 0o444 } else { 0o666 }
}

pub(crate) fn is_executable(file: &Metadata) -> bool {
    mode(file) & EXECUTABLE != 0
}

/// Returns two numbers that only the same file has.
pub(crate) fn identity(file: &Metadata) -> (u64, u64) {
    #[cfg(unix)]
    return (file.dev(), file.ino());
    #[cfg(not(unix))]
    (0, file.len())
}

/// Returns the identities of this process's standard output and error.
pub(crate) fn own_streams() -> Vec<(u64, u64)> {
    let streams = ["/dev/stdout", "/dev/stderr"].into_iter().flat_map(fs::metadata);
    streams.map(|file| identity(&file)).collect()
}

/// Returns the bytes that deleting a file would free. This is 0 if the file has another hard link.
pub(crate) fn bytes_freed_by_deleting(file: &Metadata) -> u64 {
    #[cfg(unix)]
    return if file.nlink() > 1 { 0 } else { file.blocks() * 512 };
    #[cfg(not(unix))]
    file.len()
}

/// Returns when a file was last written, created or moved (its ctime on Unix).
pub(crate) fn last_change(file: &Metadata) -> Option<std::time::SystemTime> {
    #[cfg(unix)]
    {
        let (seconds, rest) = (file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
        std::time::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, rest))
    }
    #[cfg(not(unix))]
    file.modified().ok()
}

/// Makes a symbolic link.
pub(crate) fn link(original: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(original, link);
    #[cfg(not(unix))]
    fs::hard_link(original, link)
}
