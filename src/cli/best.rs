//! The best output of each input: `history best`, and `run --from-best`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console;
use super::failure::{Exit, Failure};
use crate::arena::analysis::best_outputs::BestOutputs;
use crate::arena::project::Cache;
use crate::arena::report::export::text;
use crate::arena::report::views;
use crate::arena::run::{self, Contender, Draft};
use crate::arena::store::format::{Manifest, Verdict};
use crate::arena::store::paths::{CaseFiles, RUNS};
use crate::arena::store::reader::{history_folder, runs_beside, runs_under};
use crate::arena::{Error, listed, load_one};
use crate::output::Output;
use crate::text::printable;

/// Collect the best output that any run has made for each input
#[derive(clap::Args)]
pub(super) struct Best {
    /// The folder of runs
    #[arg(value_name = "DIR", default_value = RUNS)]
    folder: PathBuf,
    /// Write the outputs into this folder, as CASE.out [default: only list them]
    #[arg(long, value_name = "FOLDER")]
    to: Option<PathBuf>,
}

impl Best {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let all = BestOutputs::read(&runs_under(&self.folder), &self.folder, &[]);
        let none = || Failure::at_path(&self.folder, "there is no run with scores in this folder");
        let latest = all.first().ok_or_else(none)?.manifest.clone();
        if all.iter().any(|it| !it.manifest.is_same_problem(&latest)) {
            console::say("note: only the runs of the latest run's problem count");
        }
        let best = &merged(all, &latest)?.ok_or_else(none)?;
        for (case, input) in &best.inputs {
            let Some((to, output)) = self.to.as_ref().zip(best.outputs.get(input)) else {
                continue;
            };
            let path = CaseFiles::new(to, case).output;
            fs::create_dir_all(path.parent().unwrap_or(to))
                .map_err(|it| Failure::at_path(to, it))?;
            let content =
                fs::read(&output.path).map_err(|it| Failure::at_path(&output.path, it))?;
            Output::new(&path, [&output.path])?.write(content)?;
        }
        let beaten = best.inputs.iter().filter(|(_, input)| best.has_lost_better(input));
        let beaten: Vec<String> = beaten.map(|(case, _)| case.clone()).collect();
        if !beaten.is_empty() {
            let cases = printable(&listed(&beaten));
            console::say(format!("note: a run that kept no output has a better score on {cases}"));
        }
        console::print(text::report(&[], &[views::best_outputs(best)]))
    }
}

/// Returns the best outputs of one problem. Those of an earlier scorer are scored again, by the
/// frozen scorer of the latest run.
fn merged(all: Vec<BestOutputs>, problem: &Manifest) -> Result<Option<BestOutputs>, Failure> {
    let mut scorers = all.into_iter().filter(|it| it.manifest.is_same_problem(problem)).peekable();
    let Some(mut best) = scorers.next() else { return Ok(None) };
    if scorers.peek().is_none() {
        return Ok(Some(best));
    }
    console::say("note: the scorer has changed, so the earlier outputs are scored again");
    let unfrozen =
        || Failure::at_path(&best.latest, "this run has no frozen scorer; make a new run first");
    let contender =
        Contender::open(Draft::recorded(&load_one(&best.latest)?)?.ok_or_else(unfrozen)?)?;
    let stop = console::catch_interrupts()?;
    let mut case = run::single_case(&contender, &stop)?;
    for earlier in scorers {
        best.absorb(earlier, |input, output| {
            case.take_case(&output.case, input)?;
            let file = File::open(&output.path).map_err(|it| Error::Other(it.to_string()))?;
            match case.judge(file, false) {
                Ok(it) => Ok((it.verdict == Verdict::Accepted).then_some(it.score)),
                Err(Error::Unjudged { reason, .. }) => {
                    let path = output.path.display();
                    console::say(printable(&format!("warning: {path} is left out: {reason}")));
                    Ok(None)
                }
                Err(error) => Err(error),
            }
        })?;
    }
    Ok(Some(best))
}

/// Gives each draft the best outputs of the runs beside `out`.
pub(super) fn hand_over(drafts: &mut [Draft], out: &Path) -> Result<(), Failure> {
    let Draft { manifest, frozen, .. } = &drafts[0];
    let (cache, mut hashes) = (Cache::open()?, BTreeMap::new());
    let all = BestOutputs::read(&runs_beside(out), history_folder(out), &[]);
    if let Some(best) = merged(all, manifest)? {
        let same_name = best.inputs.iter().filter(|it| manifest.cases.index_of(it.0).is_some());
        for input in frozen.inputs.values().chain(same_name.map(|(_, input)| input)) {
            if let Some(output) = best.outputs.get(input).filter(|_| !hashes.contains_key(input)) {
                let file =
                    File::open(&output.path).map_err(|it| Failure::at_path(&output.path, it))?;
                hashes.insert(input.clone(), cache.add(file)?.0);
            }
        }
    }
    if hashes.is_empty() {
        console::say("note: no run beside this one has an output for --from-best yet");
    }
    drafts.iter_mut().for_each(|it| Arc::make_mut(&mut it.frozen).best.clone_from(&hashes));
    Ok(())
}
