//! A compiled-in puzzle as a `Problem`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::interface::{Assessment, InputFacts, Problem};
use super::workspace::Workspace;
use crate::Options;
use crate::arena::error::{AtPath, Error};
use crate::arena::process::TesterEnd;
use crate::arena::store::format::{Objective, ProblemFacts, Verdict};
use crate::arena::store::paths::CaseFiles;
use crate::puzzle::judge::{self, Judge, Strictness};
use crate::puzzle::{Puzzle, Recipe, write_input};
use crate::text::{Cases, Scanner};

pub(crate) struct BuiltIn<P> {
    recipe: Recipe,
    strictness: Strictness,
    /// How long one answer may take to judge.
    pub judge_time: Duration,
    puzzle: PhantomData<fn() -> P>,
}

impl<P: Puzzle> BuiltIn<P> {
    pub fn new(recipe: Recipe, strictness: Strictness) -> Self {
        Self { recipe, strictness, judge_time: Duration::from_secs(30), puzzle: PhantomData }
    }

    /// Returns the board's side length, for a puzzle whose input does not state it.
    pub fn side(&self) -> Option<usize> {
        self.recipe.size.filter(|_| P::PROFILE.takes_size)
    }

    fn read(&self, input: &Path) -> Result<Cases<'static, P::Case>, Error> {
        Ok(P::read(Scanner::new(File::open(input).at(input)?), self.side()))
    }
}

impl<P: Puzzle> Problem for BuiltIn<P> {
    fn name(&self) -> &str {
        P::PROFILE.name
    }

    fn facts(&self) -> ProblemFacts {
        ProblemFacts {
            title: P::PROFILE.title.into(),
            objective: if P::PROFILE.is_exact() { Objective::Exact } else { Objective::Cost },
            cost_noun: P::PROFILE.cost_noun.map(String::from),
            ..ProblemFacts::default()
        }
    }

    fn judge_time(&self) -> Duration {
        self.judge_time
    }

    fn generate(&self, seed: u64, input: &Path, _: &mut Workspace) -> Result<InputFacts, Error> {
        let cases = P::generate(seed, &self.recipe).at(input)?;
        let mut out = BufWriter::new(File::create(input).at(input)?);
        let mut side = 0;
        let measured = cases.inspect(|case| side = P::side(case).max(side));
        write_input::<P>(measured, &mut out).and_then(|()| out.flush()).at(input)?;
        Ok(InputFacts { side, ..InputFacts::default() })
    }

    fn inspect(&self, input: &Path) -> Result<InputFacts, Error> {
        let survey = judge::survey::<P>(&mut self.read(input)?)
            .map_err(|error| Error::BadInput(input.display().to_string(), error))?;
        let side = survey.longest_side;
        Ok(InputFacts { side, warnings: survey.warnings, ..InputFacts::default() })
    }

    fn fault_of_answer(&self, input: &Path, answer: &Path) -> Option<String> {
        let answer =
            File::open(answer).ok().filter(|it| it.metadata().is_ok_and(|it| it.len() > 0))?;
        let budget = Options::new().time(self.judge_time);
        let judge = Judge { strictness: Strictness::Content, budget, max_faults: 1 };
        let judgement = judge.answer::<P>(&mut self.read(input).ok()?, answer).ok()?;
        let is_wrong =
            matches!(judgement.verdict, judge::Verdict::Wrong | judge::Verdict::Malformed);
        is_wrong.then(|| judgement.describe::<P>())
    }

    fn assess(
        &self,
        files: &CaseFiles,
        _: Option<&TesterEnd>,
        space: &mut Workspace,
    ) -> Result<Assessment, Error> {
        let budget = Options::new().time(self.judge_time).stop_when(space.stop.clone());
        let answer = File::open(&files.output).at(&files.output)?;
        let judgement = Judge { strictness: self.strictness, budget, max_faults: 1 }
            .answer::<P>(&mut self.read(&files.input)?, answer)
            .map_err(|error| Error::BadInput(files.input.display().to_string(), error))?;
        match judgement.verdict {
            judge::Verdict::Accepted => Ok(Assessment {
                score: judgement.score.map_or(100.0, |score| score.value),
                cost: judgement.score.map(|score| score.cost),
                ..Assessment::default()
            }),
            judge::Verdict::Wrong => Ok(Assessment::failed(Verdict::Wrong, judgement.detail())),
            judge::Verdict::Malformed | judge::Verdict::PresentationError => {
                Ok(Assessment::failed(Verdict::Malformed, judgement.detail()))
            }
            judge::Verdict::Undecided if space.stop.load(Ordering::Relaxed) => {
                Err(Error::Interrupted)
            }
            judge::Verdict::Undecided => Err(Error::Unjudged {
                reason: format!("the judge could not decide: {}", judgement.detail()),
                is_out_of_budget: true,
            }),
        }
    }
}
