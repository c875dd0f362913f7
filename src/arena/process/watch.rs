//! Holds one child to its limits: says when it must be stopped, and what its termination amounts to.

use std::time::{Duration, Instant};

use super::launcher::{Launcher, Status};
use super::os::tree::{Descendants, ProcessTree};
use super::protocol::{Log, SpawnRequest, Termination, TesterEnd, Usage};

const SAMPLING: Duration = Duration::from_millis(20);
/// How long a solver may take to end by itself once its tester has.
const LINGERING: Duration = Duration::from_secs(1);

/// A solver that runs under a tester.
struct Interaction {
    launcher: Launcher,
    patience: Duration,
    status: Option<Status>,
    /// The launcher's. The tester's memory does not count.
    descendants: Option<Descendants>,
}

pub(super) struct Watch {
    began: Instant,
    time_limit: Duration,
    /// The time limit with the overtime.
    time_allowed: Duration,
    memory_limit: u64,
    stop_at: Instant,
    next_sample: Instant,
    sampled_peak: u64,
    waited: Duration,
    /// The first limit that was broken.
    breach: Option<Termination>,
    was_stopped: bool,
    interaction: Option<Interaction>,
}

impl Watch {
    /// `tester` has the launcher that the tester will start, and the patience with the tester.
    pub fn start(request: &SpawnRequest, tester: Option<(Launcher, Duration)>) -> Self {
        let began = Instant::now();
        let time_limit = Duration::from_millis(request.limits.time_ms);
        let time_allowed = time_limit + request.overtime;
        Self {
            began,
            time_limit,
            time_allowed,
            memory_limit: request.limits.memory_bytes,
            stop_at: began + tester.as_ref().map_or(time_allowed, |(_, patience)| *patience),
            next_sample: began + SAMPLING,
            sampled_peak: 0,
            waited: Duration::ZERO,
            breach: None,
            was_stopped: false,
            interaction: tester.map(|(launcher, patience)| Interaction {
                launcher,
                patience,
                status: None,
                descendants: None,
            }),
        }
    }

    /// How long until `must_stop` has something to do.
    pub fn idle_time(&self) -> Duration {
        self.next_sample.min(self.stop_at).saturating_duration_since(Instant::now())
    }

    /// A limit that is broken only in the overtime comes second to the time.
    pub fn note_breach(&mut self, breach: Termination) {
        let is_late = self.began.elapsed() >= self.time_limit;
        self.breach.get_or_insert(if is_late {
            Termination::TooSlow { was_stopped: true }
        } else {
            breach
        });
    }

    pub fn must_stop(&mut self, tree: &ProcessTree, all: &mut Descendants) -> bool {
        if let Some((_, ended)) = tree.end {
            self.follow_launcher();
            return !self.is_solver_running() || tree.is_gone || ended.elapsed() >= LINGERING;
        }
        let now = Instant::now();
        if now >= self.next_sample.min(self.stop_at) {
            self.follow_launcher();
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
            // Measuring a large tree is slow, and must not take the processor from it.
            self.next_sample = Instant::now() + SAMPLING.max(4 * now.elapsed());
        }
        self.was_stopped = self.breach.is_some() || now >= self.stop_at;
        self.was_stopped
    }

    fn is_solver_running(&self) -> bool {
        matches!(self.interaction, Some(Interaction { status: Some(Status::Running { .. }), .. }))
    }

    /// The solver's time runs from its own start, and the tester's patience from the solver's end.
    fn follow_launcher(&mut self) {
        let Some(interaction) = &mut self.interaction else { return };
        let status = interaction.launcher.status();
        match (&interaction.status, &status) {
            (None, Some(Status::Running { launcher, since })) => {
                let age = since.elapsed().unwrap_or_default().min(self.began.elapsed());
                self.began = Instant::now() - age;
                self.stop_at = self.began + self.time_allowed;
                interaction.descendants = Some(Descendants::of(*launcher));
            }
            (None | Some(Status::Running { .. }), Some(Status::Ended { .. })) => {
                self.stop_at = Instant::now() + interaction.patience;
            }
            _ => {}
        }
        interaction.status = status.or(interaction.status.take());
    }

    /// After the tree has been killed. The tester's end comes with an empty log.
    pub fn conclude(mut self, tree: &ProcessTree) -> Result<(Usage, Option<TesterEnd>), String> {
        self.follow_launcher();
        let stopped = Termination::TooSlow { was_stopped: true };
        let (termination, ended) = tree.end.unwrap_or((stopped, Instant::now()));
        let mut usage = Usage {
            termination: if self.was_stopped { stopped } else { termination },
            wall: ended.saturating_duration_since(self.began),
            cpu: tree.spent.cpu,
            waited: self.waited,
            peak_bytes: tree.spent.peak_bytes,
        };
        let mut tester = None;
        if let Some(Interaction { status, .. }) = self.interaction {
            let started_solver = status.is_some();
            let log = Log::default();
            let mut end =
                TesterEnd { termination: usage.termination, log, started_solver, hung_up: false };
            match status {
                Some(Status::NotStarted(reason)) => return Err(reason),
                Some(Status::Ended { usage: own, hung_up }) => {
                    (usage, end.hung_up) = (own, hung_up)
                }
                // The tester did not wait for the solver, so nothing is held against the solver.
                _ if !self.was_stopped => {
                    (usage.termination, usage.peak_bytes) = (Termination::Exit(0), 0)
                }
                _ => usage.peak_bytes = 0,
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
