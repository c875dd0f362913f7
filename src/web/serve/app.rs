//! What all requests share.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::Semaphore;

use super::catalog::Catalog;
use super::limits::{MAX_REPLAYS, MAX_SOLVES, REPLAY_TIME, SEARCH_MEMORY};
use super::refusal::{Refusal, on_own_thread};
use super::secret::random_hex;
use super::served::Served;
use crate::Options;

pub(crate) struct App {
    /// The secret that a browser must present.
    pub token: String,
    pub(super) catalog: Catalog,
    pub(super) puzzles: Vec<Served>,
    /// The number of threads for one search.
    pub(super) threads: usize,
    pub(super) solves: Arc<Semaphore>,
    replays: Arc<Semaphore>,
}

impl App {
    /// `folder` is a folder of runs or a single run. It need not exist yet.
    pub fn new(folder: PathBuf, puzzles: Vec<Served>, threads: usize) -> Self {
        Self {
            token: random_hex(),
            catalog: Catalog::new(folder),
            puzzles,
            threads,
            solves: Arc::new(Semaphore::new(MAX_SOLVES)),
            replays: Arc::new(Semaphore::new(MAX_REPLAYS)),
        }
    }

    pub(super) fn puzzle(&self, name: &str) -> Result<Served, Refusal> {
        let found = self.puzzles.iter().find(|puzzle| puzzle.profile.name == name).copied();
        found.ok_or_else(|| Refusal::not_found(format!("There is no puzzle called {name}.")))
    }

    /// Waits until fewer than `MAX_REPLAYS` replays are running, and then calls `work` with the
    /// time and memory limits of a replay. The search stops if the user leaves the page.
    pub(super) async fn replay<T: Send + 'static>(
        &self,
        work: impl FnOnce(Options) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = Arc::clone(&self.replays).acquire_owned().await;
        let stop = StopOnDrop::default();
        let budget = Options::new().time(REPLAY_TIME).memory(SEARCH_MEMORY).stop_when(stop.flag());
        on_own_thread(move || {
            let _place = place;
            work(budget)
        })
        .await
    }
}

/// Sets a search's stop flag when dropped. A request holds this value, so the search stops when the
/// connection closes.
#[derive(Default)]
pub(super) struct StopOnDrop(Arc<AtomicBool>);

impl StopOnDrop {
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }
}

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
