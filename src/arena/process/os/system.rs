//! The system calls for limiting, monitoring and reaping a child.

use std::ffi::CString;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

use crate::arena::process::protocol::Termination;

/// The CPU time and peak memory of processes that have ended.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spent {
    pub cpu: Duration,
    pub peak_bytes: u64,
}

impl Spent {
    pub fn add(&mut self, other: Self) {
        self.cpu += other.cpu;
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
    }
}

/// Makes this process the new parent of any descendant whose own parent dies.
pub(crate) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    {
        _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }
}

/// Raises the stack limit of later children to their memory limit, as online judges do.
pub(crate) fn raise_stack_limit(memory_bytes: u64) {
    // glibc reserves the stack limit for every thread, which would use up a limited address space.
    if getrlimit(Resource::As).current.is_some() {
        return;
    }
    let limit = getrlimit(Resource::Stack);
    let wanted = memory_bytes.min(limit.maximum.unwrap_or(u64::MAX)).min(max_stack_bytes());
    if limit.current.is_some_and(|current| current < wanted) {
        _ = setrlimit(Resource::Stack, Rlimit { current: Some(wanted), ..limit });
    }
}

/// Returns the largest safe stack limit. glibc reserves the limit for each thread, and Linux
/// refuses a reservation that is larger than all memory.
fn max_stack_bytes() -> u64 {
    #[cfg(target_os = "linux")]
    {
        use procfs::Current;
        static MAX: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
            procfs::Meminfo::current().map_or(u64::MAX, |memory| memory.mem_total / 2)
        });
        *MAX
    }
    #[cfg(not(target_os = "linux"))]
    u64::MAX
}

/// Makes a named pipe. None of our dependencies has a safe `mkfifo` for every Unix.
#[allow(unsafe_code)]
pub(crate) fn make_fifo(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the pointer is to a string that ends in a NUL and outlives the call.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Waits until one of `sources` can be read without blocking, and returns which ones can.
pub(crate) fn readable<const N: usize>(
    sources: &[Option<BorrowedFd>; N],
    timeout: Duration,
) -> [bool; N] {
    let mut watched: Vec<_> =
        sources.iter().flatten().map(|source| PollFd::new(source, PollFlags::IN)).collect();
    // A signal ends the wait early, with nothing ready.
    _ = poll(&mut watched, Timespec::try_from(timeout).ok().as_ref());
    let mut events = watched.iter().map(|source| !source.revents().is_empty());
    sources.map(|source| source.is_some() && events.next() == Some(true))
}

/// Whether the other end of a pipe, in either direction, has been closed.
pub(crate) fn is_hung_up(pipe: BorrowedFd) -> bool {
    let mut watched = [PollFd::new(&pipe, PollFlags::empty())];
    _ = poll(&mut watched, Some(&Timespec::default()));
    watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
}

pub(crate) fn kill(pid: u32) {
    _ = Pid::from_raw(pid as i32).map(|pid| kill_process(pid, Signal::KILL));
}

pub(crate) enum Reaped {
    Child(u32, Termination, Spent),
    NoneYet,
    NoChildren,
}

/// Reaps any one child. Only `wait4` gives a single child's resource usage, and no crate has a safe
/// wrapper that waits for any child.
#[allow(unsafe_code)]
pub(crate) fn reap(may_wait: bool) -> Reaped {
    let flags = if may_wait { 0 } else { libc::WNOHANG };
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, for which zeroes are valid, and both pointers are to
    // locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &raw mut status, flags, &raw mut usage), usage)
    };
    if pid <= 0 {
        let may_retry = pid == 0 || io::Error::last_os_error().kind() == io::ErrorKind::Interrupted;
        return if may_retry { Reaped::NoneYet } else { Reaped::NoChildren };
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let spent = Spent {
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * unit,
    };
    let termination = if libc::WIFSIGNALED(status) {
        Termination::Signal(libc::WTERMSIG(status))
    } else {
        Termination::Exit(libc::WEXITSTATUS(status))
    };
    Reaped::Child(pid as u32, termination, spent)
}
