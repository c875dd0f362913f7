//! What one request may cost. `docs/app.md` states these.

use std::time::Duration;

/// Of a request's body, and of an input or an answer that is replayed.
pub(super) const MAX_TEXT_BYTES: usize = 16 << 20;
/// Of a recorded file that is sent whole.
pub(super) const MAX_FILE_BYTES: usize = 64 << 20;
/// Of a recorded file's start that its case's page shows.
pub(super) const EXCERPT_BYTES: usize = 64 << 10;
pub(super) const LONGEST_SOLVE: Duration = Duration::from_secs(60);
/// For the exact answer to one case of a replay.
pub(super) const REPLAY_TIME: Duration = Duration::from_secs(2);
/// How long a case's page waits for its replay, before it goes without.
pub(super) const PROMPT_REPLAY: Duration = Duration::from_millis(100);
/// Of one exact search.
pub(super) const SEARCH_MEMORY: u64 = 256 << 20;
pub(super) const MAX_SOLVES: usize = 2;
pub(super) const MAX_REPLAYS: usize = 4;
/// In a generated input.
pub(super) const MAX_CASES: usize = 100;
/// Of all the runs that stay in memory between requests.
pub(super) const MAX_CASES_KEPT: usize = 500_000;

pub(super) fn past_limit(what: &str, bytes: usize) -> String {
    format!("{what} is past the app's limit of {} MB", bytes >> 20)
}
