//! Deals the tasks to the workers, and gets a second opinion on each failure.

use super::{Pool, Stage, Worker};
use crate::arena::remote::messages::{Order, Outcome, RemoteTask};
use crate::arena::remote::proof::{HERE, Question};
use crate::arena::remote::received::keep_result;
use crate::arena::run::scheduler::Task;
use crate::arena::store::format::Purpose;

/// This machine repeats a lone host's failures only until this many have been confirmed.
const MAX_CONFIRMED_HERE: usize = 8;

/// Why a worker has been sent a task.
pub(super) enum Ticket {
    Proof(Question),
    First(Task),
    /// The task has failed on a worker, and another one tries it.
    Elsewhere(Task, usize, Box<Outcome>),
    /// It has passed there, so the first worker tries again. That tells a fault of the machine from
    /// a solver that fails at random. The outcomes are the failure and the success.
    Again(Task, Box<[Outcome; 2]>),
}

impl Pool<'_, '_> {
    /// Returns the least busy worker that is not on the machine of `avoided`.
    fn least_busy(&self, avoided: Option<usize>) -> Option<usize> {
        let name = |number: usize| &self.workers[number].host.name;
        let others = self
            .remote(&[Stage::Working])
            .into_iter()
            .filter(|&it| Some(name(it)) != avoided.map(name));
        others.min_by_key(|&it| 1000 * self.workers[it].tasks / self.workers[it].slots)
    }

    pub(super) fn deal(&mut self) {
        let slots: usize =
            self.remote(&[Stage::Working]).iter().map(|&it| self.workers[it].slots).sum();
        let is_tuning = self.contenders[0].draft.manifest.purpose == Purpose::Tuning;
        let mut last: Option<(String, usize)> = None;
        while let Some(least_busy) = self.least_busy(None)
            && let Some(task) = self.waiting.pop_front().or_else(|| self.queue.try_take(slots))
        {
            // All settings of a case run on one machine, so that a sweep compares them fairly.
            let case = self.contenders[task.contender].inputs.list.name(task.case);
            let same = last.take().filter(|(other, _)| *other == case && !is_tuning).map(|it| it.1);
            // A worker has a task to spare, so that it does not wait for the network.
            let Worker { tasks, slots, .. } = self.workers[least_busy];
            if same.is_none() && tasks > slots + slots / 4 {
                return self.waiting.push_front(task);
            }
            let worker = last.insert((case, same.unwrap_or(least_busy))).1;
            self.send(worker, remote_task(&task), Ticket::First(task));
        }
    }

    pub(super) fn send(&mut self, number: usize, task: RemoteTask, ticket: Ticket) {
        self.next_id += 1;
        self.tickets.insert(self.next_id, (number, ticket));
        self.workers[number].tasks += 1;
        self.workers[number].connection.order(Order::Run(RemoteTask { id: self.next_id, ..task }));
    }

    pub(super) fn settle(&mut self, number: usize, ticket: Ticket, outcome: Outcome) {
        let has_passed = outcome.score().is_some();
        match ticket {
            Ticket::Proof(question) => self.proofs.answer(question, outcome),
            Ticket::First(task) => {
                let is_here_fit = self.workers[HERE].stage != Stage::Gone
                    && self.proofs.has_passed(HERE)
                    && self.confirmed_here < MAX_CONFIRMED_HERE;
                match self
                    .least_busy(Some(number))
                    .or(is_here_fit.then_some(HERE))
                    .filter(|_| !has_passed)
                {
                    Some(other) => self.send(
                        other,
                        remote_task(&task),
                        Ticket::Elsewhere(task, number, outcome.into()),
                    ),
                    None => self.finish(&task, outcome),
                }
            }
            Ticket::Elsewhere(task, _, failure) if !has_passed => {
                self.confirmed_here += usize::from(number == HERE);
                self.finish(&task, if failure.record().is_some() { *failure } else { outcome });
            }
            Ticket::Elsewhere(task, first, _) if self.workers[first].stage == Stage::Gone => {
                self.finish(&task, outcome)
            }
            Ticket::Elsewhere(task, first, failure) => {
                self.send(
                    first,
                    remote_task(&task),
                    Ticket::Again(task, Box::new([*failure, outcome])),
                );
            }
            Ticket::Again(task, outcomes) => {
                let [failure, success] = *outcomes;
                let name = &self.workers[number].host.name;
                if !has_passed && self.warnings.insert(name.clone()) {
                    let case = self.contenders[task.contender].inputs.list.name(task.case);
                    (self.queue.warn)(&format!(
                        "case {case} fails only on {name}, so such cases count as they ran elsewhere: {}",
                        outcome.failure()
                    ));
                }
                self.finish(
                    &task,
                    if has_passed && failure.record().is_some() { failure } else { success },
                );
            }
        }
    }

    pub(super) fn finish(&self, task: &Task, outcome: Outcome) {
        self.queue.finish(task, keep_result(&self.contenders[task.contender], task, outcome));
    }
}

fn remote_task(task: &Task) -> RemoteTask {
    let (settings, keeps_files) = (task.settings.clone(), task.folder.is_some());
    RemoteTask {
        contender: task.contender,
        case: task.case,
        settings,
        keeps_files,
        ..RemoteTask::default()
    }
}
