//! Enforces the limits of one child, and works out how it ended.

use std::time::{Duration, Instant};

use super::launcher::{Launcher, Status};
use super::os::system::Spent;
use super::os::tree::{Descendants, ProcessTree};
use super::protocol::{Log, SpawnRequest, Termination, TesterEnd, Usage};

const SAMPLING: Duration = Duration::from_millis(20);

/// A solver that runs under a tester.
struct Interaction {
    launcher: Launcher,
    timeout: Duration,
    status: Option<Status>,
    /// The launcher's descendants. The tester's memory does not count.
    descendants: Option<Descendants>,
}

pub(super) struct Watch {
    began: Instant,
    time_limit: Duration,
    /// The time limit plus the request's `overtime`.
    time_allowed: Duration,
    memory_limit: u64,
    stop_at: Instant,
    next_sample: Instant,
    sampled_peak: u64,
    waited: Duration,
    /// The first limit that was broken.
    breach: Option<Termination>,
    stopped_at: Option<Instant>,
    interaction: Option<Interaction>,
}

impl Watch {
    /// `tester` has the launcher that the tester will start, and the tester's own time limit.
    pub fn start(request: &SpawnRequest, tester: Option<(Launcher, Duration)>) -> Self {
        let began = Instant::now();
        let time_limit = Duration::from_millis(request.limits.time_ms);
        let time_allowed = time_limit + request.overtime;
        Self {
            began,
            time_limit,
            time_allowed,
            memory_limit: request.limits.memory_bytes,
            stop_at: began + tester.as_ref().map_or(time_allowed, |(_, timeout)| *timeout),
            next_sample: began + SAMPLING,
            sampled_peak: 0,
            waited: Duration::ZERO,
            breach: None,
            stopped_at: None,
            interaction: tester.map(|(launcher, timeout)| Interaction {
                launcher,
                timeout,
                status: None,
                descendants: None,
            }),
        }
    }

    /// How long until `must_stop` has something to do.
    pub fn idle_time(&self) -> Duration {
        self.next_sample.min(self.stop_at).saturating_duration_since(Instant::now())
    }

    /// Records an exceeded limit. If the time limit has already passed, records "too slow" instead.
    pub fn note_breach(&mut self, breach: Termination) {
        let is_late = self.began.elapsed() >= self.time_limit;
        self.breach.get_or_insert(if is_late {
            Termination::TooSlow { was_stopped: true }
        } else {
            breach
        });
    }

    pub fn must_stop(&mut self, tree: &ProcessTree, all: &mut Descendants) -> bool {
        // A solver that outlives its tester is still held to its limits.
        if tree.end.is_some() {
            self.follow_launcher(tree);
            if !self.is_solver_running() || tree.is_gone {
                return true;
            }
        }
        let now = Instant::now();
        if now >= self.next_sample.min(self.stop_at) {
            self.follow_launcher(tree);
            let measured =
                self.interaction.as_mut().map_or(Some(all), |it| it.descendants.as_mut());
            if let Some(measured) = measured {
                self.sampled_peak =
                    measured.resident_bytes(self.memory_limit).max(self.sampled_peak);
                if 2 * self.began.elapsed() >= self.time_limit {
                    self.waited = measured.longest_wait().max(self.waited);
                }
            }
            if self.sampled_peak > self.memory_limit {
                self.note_breach(Termination::TooMuchMemory);
            }
            // Measuring many processes is slow, so sample less often to leave the CPU to the
            // solver.
            self.next_sample = Instant::now() + SAMPLING.max(4 * now.elapsed());
        }
        self.stopped_at = (self.breach.is_some() || now >= self.stop_at).then(Instant::now);
        self.stopped_at.is_some()
    }

    fn is_solver_running(&self) -> bool {
        matches!(self.interaction, Some(Interaction { status: Some(Status::Running { .. }), .. }))
    }

    /// Reads the launcher's status and updates the deadline. The time limit counts from the
    /// solver's start. The tester's timeout counts from the solver's end.
    fn follow_launcher(&mut self, tree: &ProcessTree) {
        let Some(interaction) = &mut self.interaction else { return };
        if matches!(interaction.status, Some(Status::Ended { .. })) {
            return;
        }
        let mut status = interaction.launcher.status();
        if let Some(Status::Running { launcher, solver, since }) = status {
            if interaction.status.is_none() {
                let age = since.elapsed().unwrap_or_default().min(self.began.elapsed());
                self.began = Instant::now() - age;
                self.stop_at = self.began + self.time_allowed;
                interaction.descendants = Some(Descendants::of(launcher));
            }
            // If the tester kills the launcher, the solver dies too, and the supervisor reaps it.
            let reaped = tree.orphans.iter().find(|(pid, _)| Some(*pid) == solver);
            if let Some((_, ended)) = reaped.filter(|_| self.stopped_at.is_none()) {
                let usage = usage_of(
                    Termination::Exit(0),
                    ended.saturating_duration_since(self.began),
                    tree.spent_by_orphans,
                );
                status = Some(Status::Ended { usage, hung_up: true, outlived_tester: false });
            }
        }
        if matches!(status, Some(Status::Ended { .. })) {
            self.stop_at = Instant::now() + interaction.timeout;
        }
        interaction.status = status.or(interaction.status.take());
    }

    /// Call this after the tree has been killed. The caller must fill in the `log` of the
    /// `TesterEnd`.
    pub fn conclude(mut self, tree: &ProcessTree) -> Result<(Usage, Option<TesterEnd>), String> {
        self.follow_launcher(tree);
        let stopped = Termination::TooSlow { was_stopped: true };
        let (termination, ended) = tree.end.unwrap_or((stopped, Instant::now()));
        let had_ended = self.stopped_at.is_none_or(|stop| ended < stop);
        let termination = if had_ended { termination } else { stopped };
        let mut usage =
            usage_of(termination, ended.saturating_duration_since(self.began), tree.spent);
        let mut tester = None;
        if let Some(Interaction { status, .. }) = self.interaction {
            let (log, started_solver) = (Log::default(), status.is_some());
            let mut end = TesterEnd {
                termination,
                log,
                started_solver,
                hung_up: had_ended,
                ended_first: had_ended,
                dismisses_solver: false,
            };
            match status {
                Some(Status::NotStarted(reason)) => return Err(reason),
                Some(Status::Ended { usage: own, hung_up, outlived_tester }) => {
                    (usage, end.hung_up, end.ended_first) = (own, hung_up, outlived_tester);
                }
                // The launcher was killed, so the solver's usage is that of the orphans.
                _ => {
                    let termination =
                        if self.stopped_at.is_some() { stopped } else { Termination::Exit(0) };
                    let wall =
                        self.stopped_at.unwrap_or(ended).saturating_duration_since(self.began);
                    usage = usage_of(termination, wall, tree.spent_by_orphans);
                }
            }
            tester = Some(end);
        }
        usage.peak_bytes = usage.peak_bytes.max(self.sampled_peak);
        usage.waited = self.waited;
        if let Some(breach) = self.breach {
            usage.termination = breach;
        } else if usage.wall >= self.time_limit {
            usage.termination = Termination::TooSlow { was_stopped: usage.termination == stopped };
        }
        if usage.peak_bytes > self.memory_limit && usage.wall < self.time_limit {
            usage.termination = Termination::TooMuchMemory;
        }
        Ok((usage, tester))
    }
}

fn usage_of(termination: Termination, wall: Duration, spent: Spent) -> Usage {
    Usage {
        termination,
        wall,
        cpu: spent.cpu,
        waited: Duration::ZERO,
        peak_bytes: spent.peak_bytes,
    }
}
