//! A solver with all its descendants: measuring, killing and reaping them.
//!
//! On Linux this covers those that leave the process group. Elsewhere it covers the group, and
//! memory is known only once a process has ended.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::Ending;

/// What ended processes have used.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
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
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    {
        _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }
}

enum Reaped {
    Child(u32, Ending, Spent),
    NoneYet,
    NoChildren,
}

/// `wait4` is the one call that gives a single child's usage, and no safe crate offers it for any child.
#[allow(unsafe_code)]
fn reap(flags: i32) -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, for which zeroes are valid, and both pointers are to locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &raw mut status, flags, &raw mut usage), usage)
    };
    if pid <= 0 {
        let may_retry =
            pid == 0 || std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted;
        return if may_retry { Reaped::NoneYet } else { Reaped::NoChildren };
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let spent = Spent {
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * unit,
    };
    let ending = if libc::WIFSIGNALED(status) {
        Ending::Signal(libc::WTERMSIG(status))
    } else {
        Ending::Exit(libc::WEXITSTATUS(status))
    };
    Reaped::Child(pid as u32, ending, spent)
}

/// Waits until `leader` has ended, reaping adopted orphans on the way.
pub(super) fn wait_for(leader: u32) -> (Ending, Spent) {
    let mut total = Spent::default();
    loop {
        match reap(0) {
            Reaped::Child(pid, ending, spent) => {
                total.add(spent);
                if pid == leader {
                    return (ending, total);
                }
            }
            Reaped::NoneYet => {}
            Reaped::NoChildren => return (Ending::Exit(-1), total),
        }
    }
}

pub(super) struct Family {
    leader: u32,
    /// For each process seen, whether it descends from this one; that never changes.
    known: HashMap<u32, bool>,
}

impl Family {
    pub fn new(leader: u32) -> Self {
        Self { leader, known: HashMap::new() }
    }

    fn members(&mut self) -> Vec<u32> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut seen = HashMap::new();
        for pid in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
            seen.extend(self.descends(pid).map(|is_member| (pid, is_member)));
        }
        self.known = seen;
        self.known.iter().filter(|(_, is_member)| **is_member).map(|(&pid, _)| pid).collect()
    }

    /// `None` if a process on the way up has just ended, so that the answer is not yet known.
    fn descends(&self, mut pid: u32) -> Option<bool> {
        while pid != 0 {
            if let Some(&is_member) = self.known.get(&pid) {
                return Some(is_member);
            }
            let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
            // The parent follows the state, which follows a name in brackets that may hold anything.
            pid = String::from_utf8_lossy(&stat)
                .rsplit(')')
                .next()?
                .split_whitespace()
                .nth(1)?
                .parse()
                .ok()?;
            if pid == std::process::id() {
                return Some(true);
            }
        }
        Some(false)
    }

    pub fn resident_bytes(&mut self) -> u64 {
        let kilobytes = |pid: u32| {
            let status = fs::read(format!("/proc/{pid}/status")).ok()?;
            String::from_utf8_lossy(&status)
                .split_once("\nVmRSS:")?
                .1
                .split_whitespace()
                .next()?
                .parse::<u64>()
                .ok()
        };
        1024 * self.members().into_iter().filter_map(kilobytes).sum::<u64>()
    }

    fn kill_group(&self) {
        if let Some(group) = Pid::from_raw(self.leader as i32) {
            _ = kill_process_group(group, Signal::KILL);
        }
    }

    pub fn kill(&mut self) {
        self.kill_group();
        for member in self.members().into_iter().filter_map(|pid| Pid::from_raw(pid as i32)) {
            _ = kill_process(member, Signal::KILL);
        }
    }

    /// After the leader has ended: returns once no descendant is left, or none that can be killed.
    pub fn kill_and_reap(&mut self) -> Spent {
        const MOST_ROUNDS: usize = 2000;
        let (mut total, mut rounds) = (Spent::default(), 0);
        self.kill_group();
        while rounds < MOST_ROUNDS {
            match reap(libc::WNOHANG) {
                Reaped::Child(_, _, spent) => total.add(spent),
                Reaped::NoChildren => break,
                Reaped::NoneYet => {
                    self.kill();
                    std::thread::sleep(Duration::from_millis(1));
                    rounds += 1;
                }
            }
        }
        total
    }
}
