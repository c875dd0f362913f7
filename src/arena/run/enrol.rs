//! Gives each draft its folder: starts a record there, or resumes the one that it holds.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::contender::{Contender, Draft};
use super::{resume, tool_check};
use crate::arena::error::Error;
use crate::arena::project::Cache;
use crate::arena::seeds::Shard;
use crate::arena::store::format::{Manifest, Purpose, Record};
use crate::arena::store::frozen::Frozen;
use crate::arena::store::paths::{REMOVED, files_name};
use crate::arena::store::reader::{history_folder, is_run, read_manifest, runs_beside, runs_in};
use crate::arena::store::sources;
use crate::arena::store::upkeep::forget_failed_build;
use crate::arena::store::writer::Store;

/// This many recent runs are searched for files that need not be stored again.
const MAX_DONORS: usize = 8;

/// The history that runs are about to join. Other runs wait until this is dropped, so that each
/// gets a number of its own.
pub(crate) struct Enrolment<'a> {
    /// The latest run comes first.
    neighbours: Vec<(PathBuf, Manifest)>,
    next_number: u64,
    /// The hashes that stand for the scorer, once a new run has worked them out.
    judge: Option<tool_check::Judge>,
    shard: Shard,
    stop: &'a Arc<AtomicBool>,
    _lock: Option<File>,
}

impl<'a> Enrolment<'a> {
    /// `out` is a run's folder, or a sweep's.
    pub fn begin(out: &Path, shard: Shard, stop: &'a Arc<AtomicBool>) -> Self {
        let history = Path::new(".").join(history_folder(out));
        _ = std::fs::create_dir_all(&history);
        // If locking fails, go on anyway.
        let lock = File::open(&history).ok();
        _ = lock.as_ref().map(File::lock);
        let read = |folders: Vec<PathBuf>| -> Vec<(PathBuf, Manifest)> {
            folders
                .into_iter()
                .filter_map(|it| read_manifest(&it).ok().map(|read| (it, read)))
                .collect()
        };
        let mut folders = runs_beside(out);
        folders.extend(
            runs_in(out)
                .into_iter()
                .flatten()
                .filter(|it| !folders.contains(it))
                .collect::<Vec<_>>(),
        );
        let mut neighbours = read(folders);
        neighbours.sort_by_key(|(_, manifest)| std::cmp::Reverse(manifest.origin.started));
        let removed = read(runs_in(&history.join(REMOVED)).unwrap_or_default());
        let all = || neighbours.iter().chain(&removed);
        let highest = all().filter_map(|(_, manifest)| manifest.origin.number).max().unwrap_or(0);
        let next_number = highest.max(all().count() as u64).saturating_add(1);
        Self { neighbours, next_number, judge: None, shard, stop, _lock: lock }
    }

    /// Calls `on_earlier` with each result that the folder has already.
    pub fn enrol(
        &mut self,
        wanted: Draft,
        folder: &Path,
        on_earlier: impl FnMut(Record),
    ) -> Result<(Contender, Store), Error> {
        forget_failed_build(folder)?;
        let stored = is_run(folder).then(|| read_manifest(folder)).transpose()?;
        let resumed = |stored: &Manifest| resume::continued(stored, wanted.clone(), folder);
        let mut contender =
            Contender::open(stored.as_ref().map_or_else(|| Ok(wanted.clone()), resumed)?)?;
        if stored.is_none() {
            let is_known = |it: &&tool_check::Judge| it.is_of(&contender.draft.manifest);
            let judge = match self.judge.as_ref().filter(is_known) {
                Some(judge) => judge.clone(),
                None => tool_check::judge(&contender, &self.neighbours, self.stop)?,
            };
            self.judge.insert(judge).apply(&mut contender.draft.manifest);
            contender.draft.manifest.origin.number = Some(self.next_number);
            self.next_number = self.next_number.saturating_add(1);
        } else if tool_check::have_changed(&contender, folder, self.stop)? {
            return Err(resume::refusal(folder, resume::TOOLS_CHANGED));
        } else if tool_check::has_other_answers(&contender, folder) {
            tool_check::judge(&contender, &self.neighbours, self.stop)?
                .apply(&mut contender.draft.manifest);
        }
        let Draft { manifest, frozen, source, .. } = &contender.draft;
        // Another shard may have started the run meanwhile.
        let checked = |now: &Manifest| match stored.as_ref() == Some(now) {
            true => Ok(manifest.clone()),
            false => resumed(now).map(|draft| draft.manifest),
        };
        let store = Store::claim(
            folder,
            manifest,
            self.shard,
            checked,
            |it| frozen.has_test_of(it),
            on_earlier,
        )?;

        let is_donor =
            |(other, it): &&(PathBuf, Manifest)| other != folder && !it.purpose.keeps_only_scores();
        contender.donors = self
            .neighbours
            .iter()
            .filter(is_donor)
            .map(|it| it.0.clone())
            .take(MAX_DONORS)
            .collect();
        contender.folder = folder.to_owned();
        let cache = Cache::open()?;
        if store.is_new && !manifest.purpose.keeps_only_scores() && !manifest.command.is_empty() {
            sources::save(folder, source, frozen, &cache.objects(), &contender.donors)?;
        }
        if store.is_new {
            frozen.write(folder)?;
            self.neighbours.insert(0, (folder.to_owned(), manifest.clone()));
        } else if let Some(listed) =
            Frozen::read(folder)?.filter(|it| it.case_hashes().ne(frozen.case_hashes()))
        {
            listed.with_cases_of(frozen).write(folder)?;
        }
        cache.hold(frozen, Some(folder).filter(|_| manifest.purpose != Purpose::Scratch))?;
        if let Some(checkout) = &mut contender.checkout {
            checkout.keep_writes_in(&folder.join(files_name(self.shard)))?;
        }
        Ok((contender, store))
    }
}
