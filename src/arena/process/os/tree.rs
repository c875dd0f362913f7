//! A child with all its descendants: measuring, killing and reaping them.
//!
//! On Linux this includes descendants that leave the process group. Other systems cover only the
//! group, and know a process's memory use only after it has ended.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
pub(crate) use linux::{Descendants, kill_adopted};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::system::{Reaped, Spent, reap};
use crate::arena::process::protocol::Termination;

const MAX_ORPHANS_KEPT: usize = 1000;

pub(crate) struct ProcessTree {
    leader: u32,
    /// How and when the leader ended.
    pub end: Option<(Termination, Instant)>,
    pub spent: Spent,
    /// The resources that the reaped orphans have used.
    pub spent_by_orphans: Spent,
    /// The process id and end time of the most recently reaped orphans, newest first.
    pub orphans: VecDeque<(u32, Instant)>,
    pub is_gone: bool,
}

impl ProcessTree {
    pub fn new(leader: u32) -> Self {
        let (spent, spent_by_orphans, orphans) = Default::default();
        Self { leader, end: None, spent, spent_by_orphans, orphans, is_gone: false }
    }

    /// Reaps the processes that have ended, and adds up their usage.
    pub fn reap(&mut self) {
        while !self.is_gone {
            match reap(false) {
                Reaped::Child(pid, termination, spent) => {
                    self.spent.add(spent);
                    if pid == self.leader {
                        self.end = Some((termination, Instant::now()));
                    } else {
                        self.spent_by_orphans.add(spent);
                        self.orphans.truncate(MAX_ORPHANS_KEPT);
                        self.orphans.push_front((pid, Instant::now()));
                    }
                }
                Reaped::NoneYet => return,
                Reaped::NoChildren => self.is_gone = true,
            }
        }
    }

    /// Returns once no descendant is left, or none that can be killed.
    pub fn kill(&mut self, descendants: &mut Descendants) {
        const MAX_ROUNDS: usize = 5000;
        for _ in 0..MAX_ROUNDS {
            if let Some(group) = Pid::from_raw(self.leader as i32) {
                _ = kill_process_group(group, Signal::KILL);
            }
            self.reap();
            if self.is_gone {
                return;
            }
            for member in descendants.list().into_iter().filter_map(Pid::from_raw) {
                _ = kill_process(member, Signal::KILL);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::collections::{BTreeSet, HashMap};
    use std::time::{Duration, Instant};

    use procfs::process::{Process, all_processes};
    use rustix::process::{Pid, Signal, WaitOptions, getpgrp, kill_process, waitpid};

    /// A shell or `timeout` around a solver is smaller than this.
    const WRAPPER_BYTES: u64 = 16 << 20;
    /// The kernel does not reuse a process id within this time.
    const PID_REUSE_TIME: Duration = Duration::from_secs(1);

    pub(crate) struct Descendants {
        root: i32,
        /// For each process seen, whether it descends from the root; that never changes.
        known: HashMap<i32, bool>,
        listed_at: Instant,
    }

    impl Descendants {
        pub fn of(root: u32) -> Self {
            Self { root: root as i32, known: HashMap::new(), listed_at: Instant::now() }
        }

        pub fn list(&mut self) -> Vec<i32> {
            if std::mem::replace(&mut self.listed_at, Instant::now()).elapsed() > PID_REUSE_TIME {
                self.known.clear();
            }
            // `all_processes` would open every process on the machine, fifty times a second.
            let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
            let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
            self.known = pids.filter_map(|pid| Some((pid, self.descends(pid)?))).collect();
            self.known.iter().filter(|(_, is_member)| **is_member).map(|(&pid, _)| pid).collect()
        }

        /// Whether a process descends from the root. Returns `None` if one of its ancestors has
        /// just ended.
        fn descends(&self, mut pid: i32) -> Option<bool> {
            while pid != 0 {
                if let Some(&is_member) = self.known.get(&pid) {
                    return Some(is_member);
                }
                pid = Process::new(pid).ok()?.stat().ok()?.ppid;
                if pid == self.root {
                    return Some(true);
                }
            }
            Some(false)
        }

        /// Returns the longest time that any descendant's main thread has waited for a CPU.
        pub fn longest_wait(&mut self) -> Duration {
            let wait = |pid| Some(Process::new(pid).ok()?.schedstat().ok()?.run_delay);
            Duration::from_nanos(self.list().into_iter().filter_map(wait).max().unwrap_or(0))
        }

        /// Returns the descendants' resident memory, with each shared page counted once. That needs
        /// the proportional set size (PSS), which is slow to read. So PSS is read only if it could
        /// change the verdict, or change the result by much.
        pub fn resident_bytes(&mut self, limit: u64) -> u64 {
            let pids = self.list();
            let each = |size: fn(&Process) -> Option<u64>| {
                pids.iter().filter_map(move |&pid| size(&Process::new(pid).ok()?))
            };
            let sizes: Vec<u64> = each(resident_size).collect();
            let largest = sizes.iter().copied().max().unwrap_or(0);
            let total: u64 = sizes.iter().sum();
            if total == largest || (total - largest < WRAPPER_BYTES && total <= limit) {
                return largest;
            }
            let measure = || each(proportional_size).sum::<u64>();
            // PSS changes while it is read, so confirm a breach before reporting it.
            let first = measure();
            largest.max(if first > limit { first.min(measure()) } else { first })
        }
    }

    fn resident_size(process: &Process) -> Option<u64> {
        Some(process.statm().ok()?.resident * procfs::page_size())
    }

    fn proportional_size(process: &Process) -> Option<u64> {
        let Ok(rollup) = process.smaps_rollup() else { return resident_size(process) };
        rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
    }

    /// Kills the orphans that the runner has adopted from a dead supervisor, until none remain.
    pub(crate) fn kill_adopted(supervisors: &BTreeSet<u32>) {
        let own_group = getpgrp().as_raw_nonzero().get();
        loop {
            let processes = all_processes().into_iter().flatten().flatten();
            let killed = processes
                .filter_map(|process| process.stat().ok())
                .filter(|stat| stat.ppid as u32 == std::process::id() && stat.pgrp != own_group)
                .filter(|stat| !supervisors.contains(&(stat.pid as u32)))
                .filter_map(|stat| Pid::from_raw(stat.pid))
                .filter(|&pid| kill_process(pid, Signal::KILL).is_ok())
                .filter(|&pid| waitpid(Some(pid), WaitOptions::empty()).is_ok());
            if killed.count() == 0 {
                return;
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) struct Descendants;

#[cfg(not(target_os = "linux"))]
impl Descendants {
    pub fn of(_root: u32) -> Self {
        Self
    }

    pub fn list(&mut self) -> Vec<i32> {
        Vec::new()
    }

    pub fn longest_wait(&mut self) -> Duration {
        Duration::ZERO
    }

    pub fn resident_bytes(&mut self, _limit: u64) -> u64 {
        0
    }
}
