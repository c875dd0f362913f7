//! The app's limits on time, memory and size. `docs/app.md` lists them too.

use std::time::Duration;

/// The limit for a request's body, and for an input or an answer that is replayed.
pub(super) const MAX_TEXT_BYTES: usize = 16 << 20;
/// The limit for a recorded file that is sent whole.
pub(super) const MAX_FILE_BYTES: usize = 64 << 20;
/// A case's page shows this many bytes of each recorded file.
pub(super) const EXCERPT_BYTES: usize = 64 << 10;
pub(super) const MAX_SOLVE_TIME: Duration = Duration::from_secs(60);
/// The time allowed to work out the exact answer to one case of a replay.
pub(super) const REPLAY_TIME: Duration = Duration::from_secs(2);
/// A case's page waits this long for its replay. After that, the page's script fetches it.
pub(super) const PROMPT_REPLAY: Duration = Duration::from_millis(100);
/// The memory limit of one exact search, in bytes.
pub(super) const SEARCH_MEMORY: u64 = 256 << 20;
pub(super) const MAX_SOLVES: usize = 2;
pub(super) const MAX_REPLAYS: usize = 4;
/// The maximum number of cases in a generated input.
pub(super) const MAX_CASES: usize = 100;
/// At most this many cases, over all runs, stay in memory between requests.
pub(super) const MAX_CASES_KEPT: usize = 500_000;

pub(super) fn past_limit(what: &str, bytes: usize) -> String {
    format!("{what} is past the app's limit of {} MB", bytes >> 20)
}
