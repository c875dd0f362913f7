//! The data of the plots on a tuning's page.

use serde::{Deserialize, Serialize};

use super::Advice;
use crate::arena::tune::findings::Finding;
use crate::arena::tune::space::{Domain, Parameter};
use crate::arena::tune::study::Study;

/// A position on an axis is a fraction of the parameter's range.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Plots {
    pub axes: Vec<Axis>,
    /// The settings that gave valid answers, each with its measured loss.
    pub tried: Vec<(Vec<f64>, f64)>,
    /// The settings that failed on some input.
    pub failed: Vec<Vec<f64>>,
    /// Empty unless the tuning is by size and has finished.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bands: Vec<Band>,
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

/// A band of sizes.
#[derive(Serialize, Deserialize)]
pub(crate) struct Band {
    /// The band's least and greatest size.
    pub sizes: (f64, f64),
    /// The shares of the inputs that lie below the band's start and below its end.
    pub places: (f64, f64),
    /// The setting that the model rates best for this band alone.
    pub estimate: Vec<f64>,
    pub advised: Vec<f64>,
}

impl Plots {
    /// `findings` are those of the first advised range.
    pub(super) fn new(study: &Study, advice: &[Advice], findings: &[Finding]) -> Self {
        let (parameters, model) = (study.search.parameters(), &advice[0].model);
        let places = |point: &[f64]| -> Vec<f64> {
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
        let mut bands = Vec::new();
        for Advice { bands: range, model, .. } in advice.iter().filter(|_| study.is_finished()) {
            for (inner, band) in range.clone().enumerate() {
                let share = study.search.sizes.0[band];
                bands.push(Band {
                    sizes: study.pool.ends(band..band + 1),
                    places: (share.size - share.weight / 2.0, share.size + share.weight / 2.0),
                    estimate: places(model.within(inner..inner + 1).best()),
                    advised: places(model.best()),
                });
            }
        }
        Self {
            bands: if bands.len() > 1 { bands } else { Vec::new() },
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
