//! `tune.json`: what a study has found so far. The terminal, `--json` and the app all show this.

mod words;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::budget::Budget;
pub(crate) use super::findings::Edge;
use super::findings::{Finding, findings};
use super::model::Model;
use super::space::{Domain, Parameter};
use super::study::Study;
use crate::arena::error::{AtPath, Error};
use crate::arena::report::figures;
use crate::arena::stats::measure::Entry;
use crate::arena::stats::paired::Outcome;
use crate::arena::store::format::Scoring;
use crate::arena::store::writer::replace_file;

const SUMMARY: &str = "tune.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    /// Each parameter's chosen value, or its best value so far. Empty until there is a model.
    pub best: Map<String, Value>,
    /// `None` until the check is complete.
    pub check: Option<CheckResult>,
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

/// The comparison of the chosen setting with the solver's defaults.
#[derive(Serialize, Deserialize)]
pub(crate) struct CheckResult {
    pub outcome: Outcome,
    pub conclusion: String,
    pub inputs: usize,
    /// The scoring of `mean`, `low` and `high`.
    pub scoring: Scoring,
    /// The chosen setting's mean gain. Higher is better.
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
    /// The estimated loss at the parameter's worst value. `None` if `matters` is false.
    pub loss: Option<f64>,
    pub edge: Option<Edge>,
}

/// The data for the app's plots. A position on an axis is a fraction of the parameter's range.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Plots {
    pub axes: Vec<Axis>,
    /// The settings that gave valid answers, each with its measured loss.
    pub tried: Vec<(Vec<f64>, f64)>,
    /// The settings that failed on some input.
    pub failed: Vec<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Axis {
    pub has_choices: bool,
    pub best: f64,
    pub labels: Vec<(f64, String)>,
    /// Pairs of a position and the predicted loss, while the other parameters keep their best
    /// values.
    pub curve: Vec<(f64, f64)>,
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

pub(super) fn save(study: &Study, budget: Budget, folder: &Path) -> Result<Summary, Error> {
    let mut summary = Summary {
        best: Map::new(),
        check: CheckResult::of(study),
        parameters: Vec::new(),
        measure: figures::mean_name(study.measure.scoring(), study.measure.objective).into(),
        is_checking: study.check.is_some() && study.difference().is_none(),
        cases: study.spent(),
        failures: study.failures,
        seconds: study.seconds,
        budget,
    };
    let mut plots = Plots::default();
    if let Some((model, values)) = study.search.model().zip(study.best()) {
        let parameters = study.search.parameters();
        let findings = findings(parameters, model);
        for ((parameter, value), finding) in parameters.iter().zip(values).zip(&findings) {
            let number = value.parse().ok().filter(|_| parameter.choice_count().is_none());
            let typed = number.map_or_else(|| value.clone().into(), Value::Number);
            summary.best.insert(parameter.name.clone(), typed);
            summary.parameters.push(ParameterResult {
                name: parameter.name.clone(),
                range: parameter.domain.to_string(),
                value: value.clone(),
                matters: finding.matters,
                loss: finding.matters.then_some(finding.loss),
                edge: finding.edge,
            });
        }
        plots = Plots::new(study, model, &findings);
    }
    let (path, saved) = (folder.join(SUMMARY), Saved { summary, plots });
    replace_file(&path, &serde_json::to_vec(&saved).at(&path)?, false)?;
    Ok(saved.summary)
}

impl CheckResult {
    fn of(study: &Study) -> Option<Self> {
        let (check, difference) = study.check.as_ref().zip(study.difference())?;
        let failed =
            |all: &[Option<Entry>]| all.iter().flatten().filter(|it| !it.is_valid()).count();
        let failures = (failed(&check.chosen), failed(&check.baseline));
        Some(Self {
            outcome: difference.outcome,
            conclusion: words::conclusion(&difference, failures, study.measure.objective),
            inputs: difference.inputs,
            scoring: difference.scoring,
            mean: difference.mean,
            low: difference.low,
            high: difference.high,
            failures: failures.0,
            baseline_failures: failures.1,
        })
    }
}

impl Plots {
    fn new(study: &Study, model: &Model, findings: &[Finding]) -> Self {
        let parameters = study.search.parameters();
        let places = |point: &Vec<f64>| -> Vec<f64> {
            parameters
                .iter()
                .zip(point)
                .map(|(it, &at)| (it.fraction(at) * 1e3).round() / 1e3)
                .collect()
        };
        let failed = study.search.blocks().iter().flat_map(|block| {
            let has_failed =
                |index: usize| block.rows.iter().any(|row| row[index].is_some_and(|it| it.failed));
            block
                .points
                .iter()
                .enumerate()
                .filter(move |it| has_failed(it.0))
                .map(|it| places(it.1))
        });
        let axes = parameters.iter().zip(model.best()).zip(findings);
        let tried = model.observed_losses().filter(|it| it.1.is_finite());
        Self {
            axes: axes.map(|((parameter, &best), it)| Axis::new(parameter, best, it)).collect(),
            tried: tried.map(|(point, loss)| (places(point), loss)).collect(),
            failed: failed.collect(),
        }
    }
}

impl Axis {
    fn new(parameter: &Parameter, best: f64, finding: &Finding) -> Self {
        let mut labelled: Vec<f64> = match &parameter.domain {
            Domain::Range(_) => [0.0, 0.5, 1.0].map(|it| parameter.at_fraction(it)).into(),
            Domain::Choices(choices) => (0..choices.len()).map(|index| index as f64).collect(),
        };
        labelled.dedup();
        let curve = finding.curve.iter().filter(|it| it.1.is_finite());
        Self {
            has_choices: parameter.choice_count().is_some(),
            best: parameter.fraction(best),
            labels: labelled
                .iter()
                .map(|&at| (parameter.fraction(at), parameter.text(at)))
                .collect(),
            curve: curve.map(|&(at, loss)| (parameter.fraction(at), loss)).collect(),
        }
    }
}
