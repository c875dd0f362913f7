//! The best output that any run has stored for each input.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::arena::store::format::{Manifest, Objective};
use crate::arena::store::paths::REMOVED;
use crate::arena::store::upkeep::Spared;
use crate::arena::{Error, Recorded, load_one, read_manifest, runs_in};

pub(crate) struct BestOutput {
    /// The run's folder, and the case's name in that run.
    pub run: PathBuf,
    pub case: String,
    pub path: PathBuf,
    pub score: f64,
    merit: f64,
    is_doomed: bool,
}

/// The runs of one problem that have the same scorer. Only their scores can be compared.
pub(crate) struct BestOutputs {
    /// The manifest of the latest of these runs.
    pub manifest: Manifest,
    /// The folder of the latest of these runs.
    pub latest: PathBuf,
    /// A stored copy of each input, by its hash.
    input_files: HashMap<String, PathBuf>,
    /// The hash of each case's input, as the latest run with that case has it.
    pub inputs: BTreeMap<String, String>,
    /// By the hash of the input.
    pub outputs: HashMap<String, BestOutput>,
    /// The best merit on each input, also where the output is no longer stored.
    merits: HashMap<String, f64>,
}

impl BestOutputs {
    /// Reads the runs in `folders`, and those that were removed from `parent`. The problem and
    /// scorer of the latest run come first. Of equal outputs, the earliest that is not in a `doomed`
    /// run counts. `doomed` has real paths.
    pub fn read(folders: &[PathBuf], parent: &Path, doomed: &[PathBuf]) -> Vec<Self> {
        let removed = runs_in(&parent.join(REMOVED)).unwrap_or_default();
        let started = |folder: &&PathBuf| read_manifest(folder).ok().map(|it| it.origin.started);
        let mut oldest_first: Vec<&PathBuf> = folders.iter().chain(&removed).collect();
        oldest_first.sort_by_cached_key(started);
        let mut all: Vec<Self> = Vec::new();
        for run in oldest_first.into_iter().filter_map(|folder| load_one(folder).ok()) {
            if run.manifest.objective() != Objective::Exact && !run.records.is_empty() {
                let known = all.iter().position(|it| it.can_serve(&run.manifest));
                let mut best = known.map_or_else(|| Self::new(&run), |place| all.remove(place));
                best.add(run, doomed);
                all.insert(0, best);
            }
        }
        all
    }

    fn new(run: &Recorded) -> Self {
        let (latest, input_files, inputs, outputs, merits) = Default::default();
        Self { manifest: run.manifest.clone(), latest, input_files, inputs, outputs, merits }
    }

    /// Whether these outputs would get the same scores in that run.
    fn can_serve(&self, run: &Manifest) -> bool {
        self.manifest.is_same_problem(run) && self.manifest.problem.has_same_judge(&run.problem)
    }

    fn add(&mut self, run: Recorded, doomed: &[PathBuf]) {
        let (objective, folder) = (run.manifest.objective(), &run.folders[0]);
        let is_removed = folder.parent().is_some_and(|parent| parent.ends_with(REMOVED));
        let is_doomed = is_removed || folder.canonicalize().is_ok_and(|it| doomed.contains(&it));
        for record in run.records.values() {
            let (case, input) = (record.case.clone(), record.input_sha1.clone());
            self.inputs.insert(case.clone(), input.clone());
            let files = run.files(&case);
            if !self.input_files.contains_key(&input) && files.input.is_file() {
                self.input_files.insert(input.clone(), files.input);
            }
            let Some(merit) = objective.measure(record).map(|it| objective.merit(it)) else {
                continue;
            };
            let best_merit = self.merits.entry(input.clone()).or_insert(merit);
            *best_merit = best_merit.max(merit);
            let is_better = self.outputs.get(&input).is_none_or(|best| {
                merit > best.merit || (merit == best.merit && best.is_doomed && !is_doomed)
            });
            let path = files.output;
            // A link in a record must not pass off another file as an output.
            if is_better && path.symlink_metadata().is_ok_and(|it| it.is_file()) {
                let (run, score) = (folder.clone(), record.score);
                self.outputs.insert(input, BestOutput { run, case, path, score, merit, is_doomed });
            }
        }
        self.latest.clone_from(folder);
        self.manifest = run.manifest;
    }

    /// Lets the outputs that an earlier scorer judged compete. `score` gets the path of an input and
    /// an output, and returns its score if the present scorer accepts it.
    pub fn absorb(
        &mut self,
        earlier: Self,
        mut score: impl FnMut(&Path, &BestOutput) -> Result<Option<f64>, Error>,
    ) -> Result<(), Error> {
        for (case, input) in earlier.inputs {
            self.inputs.entry(case).or_insert(input);
        }
        self.input_files.extend(earlier.input_files);
        for (input, output) in earlier.outputs {
            let score =
                self.input_files.get(&input).map(|file| score(file, &output)).transpose()?;
            let Some(score) = score.flatten() else { continue };
            let merit = self.manifest.objective().merit(score);
            if self.outputs.get(&input).is_none_or(|best| merit > best.merit) {
                self.outputs.insert(input, BestOutput { score, merit, ..output });
            }
        }
        Ok(())
    }

    /// Whether a run scored better on this input than any stored output does.
    pub fn has_lost_better(&self, input: &str) -> bool {
        self.merits.get(input).copied() > self.outputs.get(input).map(|best| best.merit)
    }

    /// Returns the outputs that pruning and removing must keep.
    pub fn spared(all: &[Self]) -> Spared {
        let outputs = all.iter().flat_map(|best| best.outputs.values());
        outputs.filter_map(|it| Some((it.run.canonicalize().ok()?, it.case.clone()))).collect()
    }
}
