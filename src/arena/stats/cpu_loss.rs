//! Finds the inputs on which a busy machine took CPU time from one of two runs.

use gridwright_numerics::statistics::{RISK, sign_test};

use super::measure::Entry;

/// Smaller losses of CPU time are within the noise of measuring it.
const MIN_SHARE_LOST: f32 = 0.03;
const MIN_MS_LOST: f32 = 3.0;
/// A solver that computes for less than this share of its time hangs, and is not merely slowed.
const MIN_SHARE_RUNNING: f32 = 0.1;

/// The CPU time that one run lost, compared with the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CpuLoss {
    pub inputs: usize,
    /// The mean share of the CPU time that the run lost on those inputs.
    pub share: f64,
}

/// Whether `own` ran about as long as `other` but got less CPU time, or ran out of time while it
/// waited for a core.
pub(super) fn is_starved(own: &Entry, other: &Entry) -> bool {
    let running = |entry: &Entry| (entry.cpu_ms / entry.wall_ms).min(1.0);
    let is_short = if own.is_too_slow {
        running(own) > MIN_SHARE_RUNNING && own.cpu_ms < other.cpu_ms * 1.1
    } else {
        own.is_valid()
            && own.wall_ms > other.wall_ms * 0.9
            && other.cpu_ms - own.cpu_ms > MIN_MS_LOST.max(other.cpu_ms * MIN_SHARE_LOST)
    };
    is_short && other.is_valid() && running(own) < running(other) * (1.0 - MIN_SHARE_LOST)
}

impl CpuLoss {
    /// Returns the loss of the first run of each pair, if it could explain that run's results. It
    /// could if they are worse by no larger a share. Load that hit both runs alike is no loss.
    pub(super) fn of<'a>(pairs: impl Iterator<Item = (&'a Entry, &'a Entry)>) -> Option<Self> {
        let (mut inputs, mut mirrored, mut cpu_lost, mut merit_lost) = (0, 0, 0.0, 0.0);
        for (own, other) in pairs {
            mirrored += usize::from(is_starved(other, own));
            if is_starved(own, other) {
                inputs += 1;
                let kept = if own.is_valid() { other.cpu_ms } else { own.wall_ms };
                cpu_lost += f64::from(1.0 - own.cpu_ms / kept);
                let scale = own.merit().abs().max(other.merit().abs());
                if own.is_valid() && scale > 0.0 {
                    merit_lost += (other.merit() - own.merit()) / scale;
                }
            }
        }
        let is_one_sided = inputs > mirrored && sign_test(inputs, mirrored) < RISK;
        (is_one_sided && merit_lost <= cpu_lost)
            .then(|| Self { inputs, share: cpu_lost / inputs as f64 })
    }
}
