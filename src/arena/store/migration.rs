//! All that records of format 1 need in order to open.

use serde_json::Value;

use super::format::{FORMAT, Manifest, Objective, ProblemFacts};

/// Reads a manifest of any released format as one of the current format.
pub(super) fn manifest(value: Value) -> serde_json::Result<Manifest> {
    let describes_problem = value.get("problem").is_some();
    let mut manifest = Manifest { format: FORMAT, ..serde_json::from_value(value)? };
    if !describes_problem {
        manifest.problem = built_in_problem(&manifest.puzzle);
    }
    Ok(manifest)
}

/// The earliest records have no `problem`, and can only be of these three puzzles.
fn built_in_problem(puzzle: &str) -> ProblemFacts {
    let (title, objective, cost_noun) = match puzzle {
        "black-white" => ("Black and White", Objective::Cost, Some("shift".into())),
        "roses" => ("Be Wary of Roses", Objective::Exact, None),
        "centipedes" => ("Centipede Collisions", Objective::Exact, None),
        other => (other, Objective::Exact, None),
    };
    ProblemFacts { title: title.into(), objective, cost_noun, ..ProblemFacts::default() }
}
