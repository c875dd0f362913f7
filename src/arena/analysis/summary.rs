//! The summary statistics of one run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Serialize, Serializer};

use super::case::Case;
use super::history::History;
use super::limits::CloseToLimit;
use super::names::holds_runs;
use super::sums::Sums;
use crate::arena::Recorded;
use crate::arena::stats::measure::{Entry, Means};
use crate::arena::store::format::{
    CaseList, Commit, Limits, Manifest, Purpose, Scoring, Setting, Unjudged, Verdict,
};
use crate::arena::store::recorded::State;
use crate::puzzle::Recipe;

const WORST_CASES: usize = 5;
const MAX_MISSING_NAMED: usize = 10_000;

/// Why a run could not be submitted, and so cannot be the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Disqualification {
    NotBuilt,
    LooserLimits,
    /// `--where` chose its inputs.
    Restricted,
    NoValidAnswer,
}

/// A run without its cases: one row of a history.
#[derive(Clone, Serialize)]
pub(crate) struct Totals {
    pub name: String,
    /// `None` if the runs of the report are from different folders.
    pub number: Option<u64>,
    #[serde(skip)]
    pub is_in_default_folder: bool,
    #[serde(skip)]
    pub folders: Vec<PathBuf>,
    pub command: Vec<String>,
    pub settings: Vec<Setting>,
    /// The solver's recorded environment variables, apart from `settings`.
    pub environment: BTreeMap<String, String>,
    pub state: State,
    /// The error that ended a failed tuning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The command that resumes an unfinished run.
    pub resume: Option<String>,
    pub purpose: Purpose,
    pub disqualified: Option<Disqualification>,
    /// The conditions of `--where`, if the run was restricted.
    pub filter: Option<String>,
    #[serde(skip)]
    pub build_error: Option<String>,
    pub pinned: Option<Timestamp>,
    /// Whether the problem's tools have changed between this run and the latest.
    pub has_other_tools: bool,
    pub mixed_builds: bool,
    pub started: Option<Timestamp>,
    pub note: Option<String>,
    pub commit: Option<Commit>,
    pub time_limit_ms: u64,
    pub planned: u64,
    pub recorded: usize,
    pub accepted: usize,
    /// The cases that the problem's tools failed to generate or judge.
    pub unjudged: Vec<Unjudged>,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub total_score: f64,
    #[serde(flatten)]
    pub means: Means,
    pub mean_wall_ms: Option<f64>,
    pub max_wall_ms: f64,
    pub mean_cpu_ms: Option<f64>,
    pub peak_bytes: u64,
    pub close_to_time_limit: Option<CloseToLimit>,
    pub close_to_memory_limit: Option<CloseToLimit>,
    #[serde(skip)]
    pub limits: Limits,
    #[serde(skip)]
    pub is_whole_contest: bool,
    /// How new inputs would be made. `None` if the run cannot be given more seeds.
    #[serde(skip)]
    pub generator: Option<Recipe>,
    #[serde(skip)]
    pub scoring: Option<Scoring>,
    #[serde(skip)]
    pub extensions: u32,
    /// When cases were last added. Older records do not say.
    #[serde(skip)]
    pub extended: Option<Timestamp>,
    #[serde(skip)]
    pub retry_of: Option<String>,
    /// A key that is the same for all runs of one sweep.
    #[serde(skip)]
    pub sweep: Option<String>,
}

impl Totals {
    /// Leaves out what depends on the other runs, such as the means.
    pub(crate) fn of(run: &Recorded) -> Self {
        Self::new(run, Sums::of(run))
    }

    /// The run's cases need not be loaded.
    pub(super) fn new(run: &Recorded, sums: Sums) -> Self {
        let manifest = &run.manifest;
        let recorded = sums.verdicts.values().sum();
        let tried = recorded + sums.unjudged.len();
        Self {
            name: run.name.clone(),
            number: manifest.origin.number,
            is_in_default_folder: false,
            folders: run.folders.clone(),
            command: manifest.command.clone(),
            settings: manifest.settings.clone(),
            environment: manifest.other_variables().collect(),
            state: run.state,
            error: manifest.progress.error.clone(),
            resume: run.resume_command(),
            purpose: manifest.purpose,
            disqualified: None,
            filter: manifest.origin.filter.clone().or_else(|| filter_in_arguments(manifest)),
            build_error: manifest.progress.build_error.clone(),
            pinned: manifest.progress.pinned,
            has_other_tools: false,
            mixed_builds: manifest.progress.mixed_builds,
            started: run.started(),
            note: manifest.origin.note.clone(),
            commit: manifest.origin.commit.clone(),
            time_limit_ms: manifest.limits.time_ms,
            planned: if run.all_variables.is_some() { tried as u64 } else { manifest.planned() },
            recorded,
            accepted: sums.verdicts.get(&Verdict::Accepted).copied().unwrap_or(0),
            unjudged: sums.unjudged,
            verdicts: sums.verdicts,
            total_score: sums.total_score,
            means: Means::default(),
            mean_wall_ms: sums.mean_wall_ms,
            max_wall_ms: sums.max_wall_ms,
            mean_cpu_ms: sums.mean_cpu_ms,
            peak_bytes: sums.peak_bytes,
            close_to_time_limit: sums.close_to_time_limit,
            close_to_memory_limit: sums.close_to_memory_limit,
            limits: manifest.limits,
            is_whole_contest: manifest.problem.fixed_inputs,
            generator: match (&manifest.cases, manifest.purpose) {
                (CaseList::Generated { recipe, .. }, Purpose::Ordinary | Purpose::Scratch) => {
                    Some(recipe.clone())
                }
                _ => None,
            },
            scoring: manifest.problem.scoring,
            extensions: manifest.progress.extensions,
            extended: manifest.progress.extended,
            retry_of: manifest.origin.retry_of.clone(),
            sweep: sweep_of(run),
        }
    }

    /// Runs of a history are sorted by this.
    pub fn order(&self) -> (Option<Timestamp>, Option<u64>, &str) {
        (self.started, self.number, &self.name)
    }

    /// Whether the run got as far as it first set out to, or as far as `--stop-early` needed.
    pub fn has_run_its_plan(&self) -> bool {
        let is_decided = self.state == State::StoppedEarly && self.sweep.is_some();
        self.state == State::Finished || self.extensions > 0 || is_decided
    }

    pub fn can_be_best(&self) -> bool {
        self.purpose.is_ordinary() && self.disqualified.is_none()
    }

    /// Returns the words that name the run in a command: its number if that works, and otherwise
    /// its folders.
    pub fn arguments(&self) -> Vec<String> {
        let number = self.number.filter(|_| self.is_in_default_folder).map(|it| it.to_string());
        match number.filter(|number| !holds_runs(Path::new(number))) {
            Some(number) => vec![number],
            None => self.folders.iter().map(|it| it.to_string_lossy().into_owned()).collect(),
        }
    }

    pub fn failed(&self) -> usize {
        self.recorded - self.accepted
    }

    /// The number of planned cases that have not been tried.
    pub fn missing_count(&self) -> u64 {
        self.planned.saturating_sub((self.recorded + self.unjudged.len()) as u64)
    }
}

/// Records of format 2 have the conditions of `--where` only among their arguments.
fn filter_in_arguments(manifest: &Manifest) -> Option<String> {
    let mut flags = manifest.origin.arguments.iter().take_while(|word| *word != "--");
    let flag = flags.find(|word| *word == "--where" || word.starts_with("--where="))?;
    flag.strip_prefix("--where=").map(String::from).or_else(|| flags.next().cloned())
}

fn sweep_of(run: &Recorded) -> Option<String> {
    let Manifest { command, settings, limits, purpose, .. } = &run.manifest;
    let parent = run.folders.first().and_then(|folder| folder.parent());
    let names: Vec<&str> = settings.iter().map(|setting| &*setting.name).collect();
    let is_sweep = !names.is_empty() && *purpose != Purpose::Tuning;
    is_sweep.then(|| format!("{:?}", (parent, names, command, limits, purpose)))
}

#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    #[serde(skip)]
    pub run: &'a Recorded,
    /// The index of the run in the history.
    #[serde(skip)]
    pub place: usize,
    #[serde(flatten)]
    pub totals: Totals,
    pub missing: Vec<String>,
    pub by_size: Vec<Band>,
    pub worst: Vec<WorstCase<'a>>,
    pub cases: Vec<Case<'a>>,
    /// The judged and the unjudged cases, sorted by input.
    #[serde(skip)]
    pub entries: Vec<Entry>,
}

#[derive(Serialize)]
pub(crate) struct WorstCase<'a> {
    #[serde(flatten)]
    pub case: Case<'a>,
    /// The first run that reached the best score on this input.
    #[serde(serialize_with = "name_of")]
    pub best_run: Option<&'a Totals>,
}

fn name_of<S: Serializer>(run: &Option<&Totals>, serializer: S) -> Result<S::Ok, S::Error> {
    run.map(|run| &run.name).serialize(serializer)
}

#[derive(Serialize)]
pub(crate) struct Band {
    pub from: usize,
    pub to: usize,
    pub cases: usize,
    #[serde(flatten)]
    pub means: Means,
}

impl<'a> Summary<'a> {
    pub(crate) fn of(
        run: &'a Recorded,
        history: &'a History,
        size_bands: &[(usize, usize)],
    ) -> Self {
        let measure = &history.measure;
        let cases = history.cases(run);
        let mut entries: Vec<Entry> = cases.iter().map(|case| case.entry).collect();
        entries.extend(history.unjudged_entries(run));
        entries.sort_by_key(|entry| entry.input);
        let band = |&(from, to): &(usize, usize)| {
            let within = cases.iter().filter(|case| (from..=to).contains(&case.record.size));
            let within: Vec<Entry> = within.map(|case| case.entry).collect();
            Band { from, to, cases: within.len(), means: measure.means(&within) }
        };
        let place = history.place_of_folder(&run.folders[0]).expect("the history has the run");
        let Totals { number, is_in_default_folder, disqualified, pinned, has_other_tools, .. } =
            history.runs[place];
        // The run may have been narrowed to some inputs, so its figures are worked out again.
        let totals = Totals {
            means: measure.means(&entries),
            number,
            is_in_default_folder,
            disqualified,
            pinned,
            has_other_tools,
            ..Totals::of(run)
        };
        let list = &run.manifest.cases;
        let missing = (0..list.count())
            .filter(|index| !run.records.contains_key(index) && !run.unjudged.contains_key(index));
        let named = MAX_MISSING_NAMED.min(totals.missing_count() as usize);
        Self {
            run,
            place,
            totals,
            missing: missing.take(named).map(|index| list.name(index)).collect(),
            by_size: size_bands.iter().map(band).collect(),
            worst: worst(&cases, WORST_CASES, history),
            cases,
            entries,
        }
    }
}

/// Failures come first, and then the cases that are furthest behind the best.
pub(crate) fn worst<'a>(
    cases: &[Case<'a>],
    count: usize,
    history: &'a History,
) -> Vec<WorstCase<'a>> {
    let measure = &history.measure;
    let key = |case: &Case| {
        let accepted = f64::from(u8::from(case.is_accepted()));
        let relative = case.relative_score.unwrap_or(100.0);
        [
            accepted,
            -measure.behind_best(&case.entry),
            relative,
            case.entry.points,
            -case.record.wall_ms,
        ]
    };
    let mut keyed: Vec<_> = cases.iter().map(|case| (key(case), case)).collect();
    keyed.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    let with_best =
        |(_, &case): (_, &Case<'a>)| WorstCase { case, best_run: history.best_on(&case.entry) };
    keyed.into_iter().take(count).map(with_best).collect()
}
