//! A worker proves itself on a case whose result is known, before any of its results count.
//!
//! The result is known from this machine. If the solver fails here, the most common result among
//! the workers serves. Each further result is asked for only when a check cannot do without it.

use std::collections::HashMap;

use super::messages::{Outcome, RemoteTask};
use crate::arena::run::Contender;
use crate::arena::run::scheduler::Task;

/// The worker on this machine has this number.
pub(super) const HERE: usize = 0;
/// A sweep with a build for each setting is proved on this many of them.
const MAX_CASES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step {
    First,
    /// Shows whether the solver and the generator repeat themselves.
    Repeat,
    /// Scores the known output.
    Rescore,
}

/// A worker, a proving case and a step.
pub(super) type Question = (usize, usize, Step);

pub(super) enum Finding {
    Waiting,
    Fit,
    Unfit(String),
    /// The solver has passed on no machine, so the case may be beyond it.
    Untested,
}

pub(super) struct Proofs {
    /// Each case's task, its name, and whether it is interactive.
    cases: Vec<(RemoteTask, String, bool)>,
    /// `None` stands for an answer that has been asked for.
    answers: HashMap<Question, Option<Outcome>>,
    /// The worker whose result is the known one, for each case.
    references: HashMap<usize, usize>,
    /// What must be asked next.
    pub questions: Vec<(Question, RemoteTask)>,
}

/// A check cannot end before another answer has come.
struct Waiting;

impl Proofs {
    pub fn new(contenders: &[Contender], first: &Task) -> Self {
        let mut chosen = vec![first.contender];
        for (number, other) in contenders.iter().enumerate() {
            let is_like = |&it: &usize| {
                let draft = &contenders[it].draft;
                draft.frozen == other.draft.frozen
                    && draft.manifest.command == other.draft.manifest.command
            };
            chosen.extend(
                (chosen.len() < MAX_CASES && !chosen.iter().any(is_like)).then_some(number),
            );
        }
        let case = |contender: usize| {
            let Contender { draft, inputs, problem, .. } = &contenders[contender];
            let (case, settings) = match contender == first.contender {
                true => (first.case, first.settings.clone()),
                false => (0, draft.manifest.settings.clone()),
            };
            let task = RemoteTask {
                contender,
                case,
                settings,
                keeps_files: true,
                ..RemoteTask::default()
            };
            (task, inputs.list.name(case), problem.is_interactive())
        };
        let (answers, references, questions) = Default::default();
        Self { cases: chosen.into_iter().map(case).collect(), answers, references, questions }
    }

    pub fn answer(&mut self, question: Question, outcome: Outcome) {
        self.answers.entry(question).and_modify(|answer| *answer = Some(outcome));
    }

    /// Drops a worker's answers, so that it can try again.
    pub fn forget(&mut self, worker: usize) {
        self.answers.retain(|question, _| question.0 != worker);
        self.references.retain(|_, reference| *reference != worker);
    }

    /// Whether the solver has passed every proving case on this worker.
    pub fn has_passed(&self, worker: usize) -> bool {
        let answer = |case| self.answers.get(&(worker, case, Step::First))?.as_ref()?.score();
        (0..self.cases.len()).all(|case| answer(case).is_some())
    }

    /// `present` are the workers that can answer, with `HERE` if it can.
    pub fn check(&mut self, worker: usize, present: &[usize]) -> Finding {
        let findings: Vec<_> =
            (0..self.cases.len()).map(|case| self.check_case(worker, case, present)).collect();
        let weight = |finding: &Finding| match finding {
            Finding::Fit => 0,
            Finding::Untested => 1,
            Finding::Unfit(_) => 2,
            Finding::Waiting => 3,
        };
        findings
            .into_iter()
            .map(|it| it.unwrap_or(Finding::Waiting))
            .max_by_key(weight)
            .unwrap_or(Finding::Fit)
    }

    /// Returns `None` if the worker is gone.
    fn get(&mut self, question: Question, present: &[usize]) -> Result<Option<Outcome>, Waiting> {
        let (worker, case, step) = question;
        match self.answers.get(&question) {
            Some(Some(answer)) => return Ok(Some(answer.clone())),
            _ if !present.contains(&worker) => return Ok(None),
            Some(None) => return Err(Waiting),
            None => {}
        }
        let known =
            self.references.get(&case).and_then(|&it| self.answers.get(&(it, case, Step::First)));
        let output = known
            .and_then(|it| it.as_ref()?.file("out"))
            .filter(|_| step == Step::Rescore)
            .cloned();
        self.questions.push((question, RemoteTask { output, ..self.cases[case].0.clone() }));
        self.answers.insert(question, None);
        Err(Waiting)
    }

    fn reference(
        &mut self,
        case: usize,
        present: &[usize],
    ) -> Result<Option<(usize, Outcome)>, Waiting> {
        let fixed = self.references.get(&case).copied().unwrap_or(HERE);
        let mut known = self.get((fixed, case, Step::First), present)?.map(|it| (fixed, it));
        if known.as_ref().is_none_or(|(_, it)| it.score().is_none()) {
            let mut passed = Vec::new();
            for &worker in present {
                let answer = self.get((worker, case, Step::First), present)?;
                passed.extend(answer.filter(|it| it.score().is_some()).map(|it| (worker, it)));
            }
            let votes = |it: &Outcome| {
                passed.iter().filter(|other| other.1.file("out") == it.file("out")).count()
            };
            known = passed.iter().rev().max_by_key(|(_, it)| votes(it)).cloned();
        }
        self.references.extend(known.as_ref().map(|(worker, _)| (case, *worker)));
        Ok(known)
    }

    fn check_case(
        &mut self,
        worker: usize,
        case: usize,
        present: &[usize],
    ) -> Result<Finding, Waiting> {
        let own = self.get((worker, case, Step::First), present);
        let (known, own) = (self.reference(case, present)?, own?.ok_or(Waiting)?);
        let (_, name, is_interactive) = self.cases[case].clone();
        let Some((reference, known)) = known else {
            let here = self.get((HERE, case, Step::First), present)?;
            let is_judged_here = here.is_some_and(|it| it.record().is_some());
            return Ok(match own.record() {
                None if is_judged_here => {
                    Finding::Unfit(format!("on case {name}, {}", own.failure()))
                }
                _ => Finding::Untested,
            });
        };
        let place = if reference == HERE { "here" } else { "elsewhere" };
        let differs =
            |what: &str| Ok(Finding::Unfit(format!("on case {name}, {what} there than {place}")));
        let input = |it: &Outcome| it.record().map(|record| record.input_sha1.clone());
        let mut repeats = |is_same: &dyn Fn(&Outcome) -> bool| {
            Ok(self.get((reference, case, Step::Repeat), present)?.is_some_and(|it| is_same(&it)))
        };
        if own.record().is_some() && input(&own) != input(&known) {
            if repeats(&|it| input(it) == input(&known))? {
                return differs("the generator makes another input");
            } else if own.score().is_some() {
                return Ok(Finding::Fit);
            }
        }
        if own.score().is_none() {
            return Ok(Finding::Unfit(format!(
                "case {name} passes {place}, but not there: {}",
                own.failure()
            )));
        }
        let has_same_output = own.file("out") == known.file("out");
        if !has_same_output && repeats(&|it| it.file("out") == known.file("out"))? {
            let difference = first_difference(&own, &known);
            return Ok(Finding::Unfit(format!(
                "on case {name}, the solver gives another output there than {place}: {difference}"
            )));
        }
        let is_scored_alike = if has_same_output {
            own.score() == known.score() || !repeats(&|it| it.score() == known.score())?
        } else {
            let mut agrees = |worker| {
                Ok(self
                    .get((worker, case, Step::Rescore), present)?
                    .is_some_and(|it| it.score() == known.score()))
            };
            is_interactive || agrees(worker)? || !agrees(reference)?
        };
        if is_scored_alike { Ok(Finding::Fit) } else { differs("the scorer gives another score") }
    }
}

fn first_difference(own: &Outcome, known: &Outcome) -> String {
    let [own, known] =
        [own, known].map(|it| it.file("out").and_then(|out| out.unpack().ok()).unwrap_or_default());
    let [own, known] = [&own, &known].map(|bytes| String::from_utf8_lossy(bytes));
    let line = own.lines().zip(known.lines()).take_while(|(one, other)| one == other).count();
    let [own, known] = [&own, &known].map(|text| text.lines().nth(line).unwrap_or_default());
    format!("line {} is `{own:.60}`, not `{known:.60}`", line + 1)
}
