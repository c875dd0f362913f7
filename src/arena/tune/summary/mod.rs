//! `tune.json`: what a study has found so far. The terminal, `--json` and the app all show this.

mod plots;
mod tables;
mod words;

use std::ops::Range;
use std::path::Path;

use gridwright_numerics::model::Model;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use self::plots::{Axis, Band, Plots};
use super::budget::Budget;
use super::check::{Arm, Check};
use super::code::{Language, Piece};
pub(crate) use super::findings::Edge;
use super::findings::{Finding, findings};
use super::journal::Values;
use super::space::Parameter;
use super::space::axes;
use super::study::Study;
use crate::arena::Variable;
use crate::arena::error::{AtPath, Error};
use crate::arena::report::figures;
use crate::arena::stats::paired::Outcome;
use crate::arena::store::format::Scoring;
use crate::arena::store::writer::replace_file;

const SUMMARY: &str = "tune.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    /// The best setting for all inputs, or the best so far. Empty until there is a model.
    pub best: Map<String, Value>,
    /// The advised result against the present constants. `None` until the check is complete.
    pub check: Option<CheckResult>,
    /// The variable of `--by`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// The conditions of `--where`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    /// With `--by`, the advised ranges. There is one unless a split has proved better.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// The split against `best`. `None` if the search found no split worth checking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub split_check: Option<CheckResult>,
    /// The advised result in the solver's language, unless it has proved worse or is not checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    pub parameters: Vec<ParameterResult>,
    /// The name of the figure that is optimised, such as "mean score". All losses are in its units.
    pub measure: String,
    pub is_checking: bool,
    pub cases: u64,
    /// The failures among the search's cases.
    pub failures: u64,
    pub seconds: f64,
    pub budget: Budget,
}

/// A range of the variable, with both ends included, and its setting.
#[derive(Serialize, Deserialize)]
pub(crate) struct Group {
    pub from: Variable,
    pub to: Variable,
    /// The number of the search's cases that ran on this range.
    pub cases: usize,
    pub best: Map<String, Value>,
}

/// One comparison of the final check.
#[derive(Serialize, Deserialize)]
pub(crate) struct CheckResult {
    pub outcome: Outcome,
    pub conclusion: String,
    pub inputs: usize,
    /// The scoring of `mean`, `low` and `high`.
    pub scoring: Scoring,
    /// The mean gain. Higher is better.
    pub mean: f64,
    /// The lower end of the gain's confidence interval. `high` is the upper end.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub failures: usize,
    pub baseline_failures: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ParameterResult {
    pub name: String,
    pub range: String,
    /// The text that the solver gets.
    pub value: String,
    pub matters: bool,
    /// The estimated loss at the parameter's worst value. `None` if `matters` is false, and
    /// until the check is complete.
    pub loss: Option<f64>,
    pub edge: Option<Edge>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    #[serde(flatten)]
    pub summary: Summary,
    pub plots: Plots,
}

pub(crate) fn load(folder: &Path) -> Option<Saved> {
    serde_json::from_slice(&std::fs::read(folder.join(SUMMARY)).ok()?).ok()
}

/// Some bands of sizes, with their advised setting, and the model of them alone.
struct Advice {
    bands: Range<usize>,
    values: Values,
    model: Model,
}

/// Returns the ranges of a split that has proved better, or else one range.
fn advice(study: &Study) -> Option<Vec<Advice>> {
    let model = study.search.model()?;
    let settings = match &study.check {
        Some(check) if check.advised(&study.measure) == Arm::Split => check.choice.split.clone(),
        _ => vec![(0, study.best()?)],
    };
    let ends = settings.iter().skip(1).map(|it| it.0).chain([study.search.sizes.0.len()]);
    let advice = |((start, values), end): (&(usize, Values), usize)| {
        let mut model = model.within(*start..end);
        model.best = study.point_of(values)?;
        Some(Advice { bands: *start..end, values: values.clone(), model })
    };
    settings.iter().zip(ends).map(advice).collect()
}

fn typed(parameters: &[Parameter], values: &Values) -> Map<String, Value> {
    let entry = |(parameter, value): (&Parameter, &String)| {
        let number = value.parse().ok().filter(|_| parameter.choice_count().is_none());
        (parameter.name.clone(), number.map_or_else(|| value.clone().into(), Value::Number))
    };
    parameters.iter().zip(values).map(entry).collect()
}

/// What a summary needs to know besides the study.
pub(super) struct Context<'a> {
    pub budget: Budget,
    pub by: Option<&'a str>,
    pub filter: Option<&'a str>,
    pub language: Option<Language>,
}

pub(super) fn save(study: &Study, context: Context, folder: &Path) -> Result<Summary, Error> {
    let Context { budget, by, filter, language } = context;
    let parameters = study.search.parameters();
    let compared = |arm: Option<Arm>, other| {
        let check = study.check.as_ref()?;
        CheckResult::of(study, check, arm.unwrap_or_else(|| check.advised(&study.measure)), other)
    };
    let mut summary = Summary {
        best: Map::new(),
        check: compared(None, Arm::Baseline),
        by: by.map(String::from),
        filter: filter.map(String::from),
        groups: Vec::new(),
        split_check: compared(Some(Arm::Split), Arm::Single),
        code: None,
        parameters: Vec::new(),
        measure: figures::mean_name(study.measure.scoring(), study.measure.objective).into(),
        is_checking: study.check.is_some() && !study.is_finished(),
        cases: study.spent(),
        failures: study.failures,
        seconds: study.seconds,
        budget,
    };
    let mut plots = Plots::default();
    if let Some((advice, best)) = advice(study).zip(study.best()) {
        // A second model takes too long to fit for every summary.
        let model = study.search.model().filter(|_| study.is_finished());
        let scale = model.and_then(|it| it.uncompressed(&axes(parameters), study.search.blocks()));
        let of_range = |Advice { bands, model, .. }: &Advice| {
            let mut scale =
                scale.as_ref().map_or_else(|| model.clone(), |it| it.within(bands.clone()));
            scale.best.clone_from(&model.best);
            findings(parameters, model, &scale)
        };
        let found: Vec<Vec<Finding>> = advice.iter().map(of_range).collect();
        let most = if study.measure.scoring() == Scoring::Absolute { f64::MAX } else { 100.0 };
        let weights = || advice.iter().map(|it| it.model.sizes().weight());
        for (axis, (parameter, value)) in parameters.iter().zip(&best).enumerate() {
            let found = || found.iter().map(|all| &all[axis]);
            let matters = found().any(|it| it.matters);
            let loss: f64 = found().zip(weights()).map(|(it, weight)| it.loss * weight).sum();
            summary.parameters.push(ParameterResult {
                name: parameter.name.clone(),
                range: parameter.domain.to_string(),
                value: value.clone(),
                matters,
                loss: (matters && scale.is_some()).then(|| most.min(loss / weights().sum::<f64>())),
                edge: found().find_map(|it| it.edge),
            });
        }
        let piece = |it: &Advice| {
            let (from, to) = study.pool.ends(it.bands.clone());
            Piece { from, to, values: it.values.clone() }
        };
        let pieces: Vec<Piece> = advice.iter().map(piece).collect();
        let cases = |bands: &Range<usize>| {
            let blocks = study.search.blocks().iter().filter(|it| bands.contains(&it.band));
            blocks.flat_map(|it| &it.rows).flatten().flatten().count()
        };
        let group = |(it, advice): (&Piece, &Advice)| Group {
            cases: cases(&advice.bands),
            from: Variable::Number(it.from),
            to: Variable::Number(it.to),
            best: typed(parameters, &it.values),
        };
        summary.best = typed(parameters, &best);
        summary.groups = pieces.iter().zip(&advice).filter(|_| by.is_some()).map(group).collect();
        let is_advised = summary.check.as_ref().is_some_and(|it| it.outcome != Outcome::Worse);
        let language = language.filter(|_| is_advised);
        summary.code = language.map(|it| it.code(parameters, by.unwrap_or_default(), &pieces));
        plots = Plots::new(study, &advice, &found[0]);
    }
    let (path, saved) = (folder.join(SUMMARY), Saved { summary, plots });
    replace_file(&path, &serde_json::to_vec(&saved).at(&path)?, false)?;
    Ok(saved.summary)
}

impl CheckResult {
    fn of(study: &Study, check: &Check, arm: Arm, other: Arm) -> Option<Self> {
        let difference = check.gain(&study.measure, arm, other)?;
        let comparisons = check.comparisons(other);
        let failed = |arm| check.entries(arm).take(comparisons).filter(|it| !it.is_valid()).count();
        let repeats = study.pool.repeats.then(|| comparisons / difference.inputs);
        Some(Self {
            outcome: difference.outcome,
            conclusion: words::conclusion(&difference, other, repeats),
            inputs: difference.inputs,
            scoring: difference.scoring,
            mean: difference.mean,
            low: difference.low,
            high: difference.high,
            failures: failed(arm),
            baseline_failures: failed(other),
        })
    }
}
