//! Makes the problem that a record describes. A new run, an extended run and a host all use this.

use std::path::Path;
use std::time::Duration;

use super::{BuiltIn, DEFAULT_TIME, External, FromFlags, Problem};
use crate::arena::error::Error;
use crate::arena::project::Checkout;
use crate::arena::store::format::{CaseList, Manifest};
use crate::puzzle::judge::Strictness;
use crate::puzzle::list::{self, Visitor};
use crate::puzzle::{Puzzle, Recipe};

/// A problem file and its tools are those of `checkout`.
pub(crate) fn open(
    manifest: &Manifest,
    checkout: Option<&Checkout>,
) -> Result<Box<dyn Problem>, Error> {
    if let Some(rules) = manifest.problem.flags.clone() {
        let time = judge_time(manifest).unwrap_or(DEFAULT_TIME);
        let mut problem = FromFlags::new(manifest.puzzle.clone(), rules, checkout, time)?;
        problem.exact.is_strict = manifest.strict;
        return Ok(Box::new(problem));
    }
    let Some((file, checkout)) = manifest.problem.file.as_ref().zip(checkout) else {
        let unknown = || Error::Other(format!("there is no puzzle called {}", manifest.puzzle));
        return list::visit(&manifest.puzzle, manifest).ok_or_else(unknown);
    };
    let mut problem = External::frozen(Path::new(file), checkout)?;
    problem.tool_time = judge_time(manifest).unwrap_or(problem.tool_time);
    problem.set_strict(manifest.strict);
    Ok(Box::new(problem))
}

fn judge_time(manifest: &Manifest) -> Option<Duration> {
    manifest.origin.judge_time_ms.map(Duration::from_millis)
}

impl Visitor for Manifest {
    type Output = Box<dyn Problem>;

    fn visit<P: Puzzle>(&self) -> Self::Output {
        let recipe = match &self.cases {
            CaseList::Generated { recipe, .. } => recipe.clone(),
            CaseList::Files { .. } => Recipe { size: self.size, ..Recipe::default() },
        };
        let strictness = if self.strict { Strictness::Contest } else { Strictness::Lines };
        let mut problem = BuiltIn::<P>::new(recipe, strictness);
        problem.judge_time = judge_time(self).unwrap_or(problem.judge_time);
        Box::new(problem)
    }
}
