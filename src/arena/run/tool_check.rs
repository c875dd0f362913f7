//! Finds out whether a problem's tools still do what they did in an earlier run.
//!
//! Nobody can tell which files and variables a tool reads, so a few stored cases are done again.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::contender::Contender;
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::{sha1_of_bytes, sha1_of_file};
use crate::arena::problem::single_case::SingleCase;
use crate::arena::store::format::{CaseList, Manifest, ProblemFacts, Record, Verdict};
use crate::arena::store::reader::load_one;
use crate::arena::store::recorded::Recorded;

/// This many accepted outputs are scored again, and one rejected output.
const ACCEPTED_SAMPLES: usize = 2;
/// This many of a history's latest scorers are compared with the present one.
const MAX_SCORERS: usize = 4;
/// This many runs of each are searched for stored outputs.
const MAX_RUNS: usize = 10;

/// The hashes that stand for a scorer in a record.
#[derive(Clone)]
pub(super) struct Judge(ProblemFacts);

impl Judge {
    pub fn is_of(&self, manifest: &Manifest) -> bool {
        self.0.scorer_sha1 == manifest.problem.scorer_sha1
    }

    pub fn apply(&self, manifest: &mut Manifest) {
        manifest.problem.sha1.clone_from(&self.0.sha1);
        manifest.problem.judge_sha1.clone_from(&self.0.judge_sha1);
    }
}

#[derive(PartialEq)]
enum Finding {
    Same,
    /// With the new score, or `None` for a rejection.
    Differs(Option<f64>),
    Unknown,
}

/// Returns the hashes of an earlier run whose scorer does the same, or else new ones. The latest of
/// `neighbours` comes first.
pub(super) fn judge(
    contender: &Contender,
    neighbours: &[(PathBuf, Manifest)],
    stop: &Arc<AtomicBool>,
) -> Result<Judge, Error> {
    let manifest = &contender.draft.manifest;
    let mut facts = manifest.problem.clone();
    let Some(stated) = facts.scorer_sha1.clone() else { return Ok(Judge(facts)) };
    let mut alike: Vec<_> =
        neighbours.iter().filter(|(_, other)| other.is_same_problem(manifest)).collect();
    alike.retain(|(_, other)| other.problem.scorer_sha1.as_ref().is_none_or(|it| *it == stated));
    let mut differences = Vec::new();
    for _ in 0..MAX_SCORERS {
        let Some(known) = alike.first().map(|(_, other)| other.problem.clone()) else { break };
        let runs;
        (runs, alike) = alike.into_iter().partition(|(_, it)| it.problem.has_same_judge(&known));
        let is_corrected = runs.iter().take(MAX_RUNS).any(|it| has_other_answers(contender, &it.0));
        let with_outputs =
            runs.iter().filter(|(_, it)| !it.purpose.keeps_only_scores() && !it.progress.pruned);
        let mut loaded =
            with_outputs.take(MAX_RUNS).filter_map(|(folder, _)| load_one(folder).ok());
        let run = loaded.find(|run| run.records.values().any(|it| it.verdict == Verdict::Accepted));
        match run.map_or(Ok(Finding::Unknown), |run| rescore(contender, &run, stop))? {
            _ if is_corrected => {
                differences.push(serde_json::json!([known.sha1, contender.draft.frozen.answers]))
            }
            Finding::Differs(score) => differences.push(serde_json::json!([known.sha1, score])),
            Finding::Unknown if known.scorer_sha1.is_none() => {}
            _ => {
                let judge_sha1 = known.judge_sha1.or(facts.judge_sha1);
                return Ok(Judge(ProblemFacts { sha1: known.sha1, judge_sha1, ..facts }));
            }
        }
    }
    if !differences.is_empty() {
        facts.sha1 = Some(sha1_of_bytes(serde_json::json!([stated, differences]).to_string()));
        facts.judge_sha1.clone_from(&facts.sha1);
    }
    Ok(Judge(facts))
}

/// Whether the run in `folder` has judged one of these inputs against another answer file.
pub(super) fn has_other_answers(contender: &Contender, folder: &Path) -> bool {
    let frozen = &contender.draft.frozen;
    let differs = |it: &Record| {
        frozen.inputs.get(&it.case) == Some(&it.input_sha1) && !frozen.has_answer_of(it)
    };
    !frozen.answers.is_empty()
        && load_one(folder).is_ok_and(|run| run.records.values().any(differs))
}

/// Whether the tools differ from those that the run in `folder` has used so far.
pub(super) fn have_changed(
    contender: &Contender,
    folder: &Path,
    stop: &Arc<AtomicBool>,
) -> Result<bool, Error> {
    if contender.draft.manifest.problem.scorer_sha1.is_none()
        && contender.draft.manifest.is_built_in()
    {
        return Ok(false);
    }
    let run = load_one(folder)?;
    // A newer record has its generator frozen.
    if let (CaseList::Generated { seeds, .. }, Some(record)) =
        (&run.manifest.cases, run.records.values().next())
        && !run.is_frozen()
        && sha1_of_file(single_case(contender, stop)?.generate(seeds.get(record.index))?)?
            != record.input_sha1
    {
        return Ok(true);
    }
    Ok(matches!(rescore(contender, &run, stop)?, Finding::Differs(_)))
}

pub(crate) fn single_case<'a>(
    contender: &'a Contender,
    stop: &'a Arc<AtomicBool>,
) -> Result<SingleCase<'a>, Error> {
    let mut case = SingleCase::new(&*contender.problem, stop)?;
    case.environment.clone_from(&contender.solver.environment);
    Ok(case)
}

fn rescore(
    contender: &Contender,
    run: &Recorded,
    stop: &Arc<AtomicBool>,
) -> Result<Finding, Error> {
    if contender.problem.commands().is_empty() {
        return Ok(Finding::Unknown);
    }
    let is_interactive = contender.problem.is_interactive();
    let with = |verdict| run.records.values().filter(move |it: &&Record| it.verdict == verdict);
    let step = with(Verdict::Accepted).count().saturating_sub(1) / (ACCEPTED_SAMPLES - 1);
    let samples = with(Verdict::Accepted).step_by(step.max(1)).chain(with(Verdict::Wrong).take(1));
    let (mut case, mut finding) = (single_case(contender, stop)?, Finding::Unknown);
    for record in samples.take(if is_interactive { 1 } else { usize::MAX }) {
        let files = run.files(&record.case);
        if !files.input.is_file()
            || !files.output.is_file()
            || record.answer_sha1.is_some() && !files.answer().is_file()
            || record.host.is_some() && is_interactive
        {
            continue;
        }
        let mut score = || {
            case.take_case(&record.case, &files.input)?;
            case.take_answer(record.answer_sha1.as_ref().map(|_| files.answer()));
            match case.judge(File::open(&files.output).at(&files.output)?, false) {
                Ok(it) if it.verdict == Verdict::Accepted => Ok(Some(Some(it.score))),
                // Some testers save an output that they cannot read back.
                Ok(_) if !is_interactive => Ok(Some(None)),
                Ok(_) | Err(Error::Unjudged { .. }) => Ok(None),
                Err(error) => Err(error),
            }
        };
        let stored = (record.verdict == Verdict::Accepted).then_some(record.score);
        let is_stored = |now: Option<f64>| match now.zip(stored) {
            // The last digit of a number may change on its way through a record.
            Some((now, stored)) => (now - stored).abs() <= stored.abs() * 4.0 * f64::EPSILON,
            None => now == stored,
        };
        match score()? {
            Some(now) if is_stored(now) => finding = Finding::Same,
            // A scorer that does not repeat itself shows nothing.
            Some(now) if score()? == Some(now) => return Ok(Finding::Differs(now)),
            _ => {}
        }
    }
    Ok(finding)
}
