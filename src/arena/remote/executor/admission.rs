//! Lets a worker in once it has proved itself, and leaves it out when it fails.

use super::{Pool, Stage, Ticket};
use crate::arena::error::listed;
use crate::arena::remote::engine::{Host, SLURM_JOB};
use crate::arena::remote::messages::Order;
use crate::arena::remote::proof::{Finding, HERE};

impl Pool<'_, '_> {
    pub(super) fn prove(&mut self) {
        // A job may wait in Slurm's queue for hours, so nobody waits for its answers.
        let stages = [Stage::Starting, Stage::Opening, Stage::Proving, Stage::Working];
        let mut present = self.remote(&stages[usize::from(self.is_slurm())..]);
        present.extend((self.workers[HERE].stage != Stage::Gone).then_some(HERE));
        for number in self.remote(&[Stage::Opening, Stage::Proving]) {
            let finding = self.proofs.check(number, &present);
            let worker = &mut self.workers[number];
            match finding {
                _ if worker.stage != Stage::Proving => {}
                Finding::Waiting => {}
                Finding::Unfit(cause) => self.reject(number, cause),
                Finding::Untested if !worker.has_rebuilt => self.rebuild(number),
                Finding::Fit | Finding::Untested => {
                    worker.stage = Stage::Working;
                    // What the proof wrote must not reach the real cases.
                    if !worker.has_rebuilt {
                        worker.connection.order(Order::Open { rebuilds: false });
                    }
                }
            }
        }
        for (question, task) in std::mem::take(&mut self.proofs.questions) {
            self.send(question.0, task, Ticket::Proof(question));
        }
    }

    /// A program that was built here may not suit the host, so it gets one chance to build its own.
    pub(super) fn reject(&mut self, number: usize, cause: String) {
        let worker = &mut self.workers[number];
        if !worker.has_rebuilt && number != HERE {
            worker.first_fault = Some(cause);
            return self.rebuild(number);
        }
        let first = worker.first_fault.take().filter(|it| *it != cause && cause.contains("build"));
        let mut cause = first.map_or(cause.clone(), |first| format!("{first}; then {cause}"));
        let withheld = self.contenders[0].draft.withheld();
        if !withheld.is_empty() {
            cause += &format!(
                ". Hosts do not get {}, unless `include` or --set gives it",
                listed(&withheld)
            );
        }
        self.leave_out(number, &cause);
    }

    fn rebuild(&mut self, number: usize) {
        let worker = &mut self.workers[number];
        (worker.stage, worker.has_rebuilt, worker.tasks) = (Stage::Opening, true, 0);
        worker.connection.order(Order::Open { rebuilds: true });
        self.tickets.retain(|_, ticket| ticket.0 != number);
        self.proofs.forget(number);
    }

    pub(super) fn leave_out(&mut self, number: usize, cause: &str) {
        let worker = &mut self.workers[number];
        let has_started = std::mem::replace(&mut worker.stage, Stage::Gone) != Stage::Starting;
        worker.connection.hang_up(has_started);
        let (name, has_worked) = (worker.host.name.clone(), worker.has_worked);
        let lost: Vec<_> = self.tickets.extract_if(|_, ticket| ticket.0 == number).collect();
        for (_, (_, ticket)) in lost {
            match ticket {
                Ticket::Proof(_) => {}
                Ticket::First(task) | Ticket::Elsewhere(task, ..) => self.waiting.push_back(task),
                Ticket::Again(task, outcomes) => self.finish(&task, outcomes[1].clone()),
            }
        }
        if number == HERE {
            return;
        }
        if self.is_slurm() && name != SLURM_JOB && !self.workers[number].avoided.contains(&name) {
            // A job that has worked may have met its time limit. Otherwise its node is at fault.
            self.unstarted.push_back(Host { name: SLURM_JOB.into(), slots: None });
            if has_worked {
                return self.warn(format!(
                    "a Slurm job on {name} has ended, and a new one gets its cases"
                ));
            }
            self.failed_nodes.insert(name.clone());
        }
        self.warn(format!("{name} is left out: {cause}"));
    }
}
