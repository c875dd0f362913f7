//! Starts the workers, deals the tasks to those that have proved themselves, and gets a second
//! opinion on each failure.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::REMOTE_ARGUMENT;
use super::connection::{Connection, HEARTBEAT, Supplies};
use super::engine::{Engine, Host, SLURM_JOB, bootstrap};
use super::messages::{Job, Order, Outcome, RemoteTask, Report};
use super::proof::{Finding, HERE, Proofs, Question};
use super::received::{folder_for, keep_result, keep_written};
use crate::arena::error::{AtPath, Error, listed};
use crate::arena::process::os;
use crate::arena::project::Cache;
use crate::arena::run::Contender;
use crate::arena::run::queue::{Executor, TaskQueue};
use crate::arena::run::scheduler::{Task, TaskResult};
use crate::arena::store::format::Purpose;

/// By default sshd drops connections while ten others are logging in, and hosts may share a jump host.
const MAX_LOGINS: usize = 8;
/// This machine repeats a lone host's failures only until this many have been confirmed.
const MAX_CONFIRMED_HERE: usize = 8;
const POLL: Duration = Duration::from_millis(50);

pub(crate) struct RemoteExecutor {
    pub engine: Engine,
    /// The user's `--jobs`.
    pub jobs: Option<usize>,
}

impl Executor for RemoteExecutor {
    fn execute(
        &self,
        contenders: &[Contender],
        tasks: u64,
        queue: &TaskQueue,
    ) -> Result<(), Error> {
        let Some(first) = queue.try_take(1) else { return Ok(()) };
        let own = os::own_program().and_then(std::fs::read).at("gridwright".as_ref())?;
        let (sender, reports) = mpsc::channel();
        let job = Arc::new(Job::of(contenders, false));
        let mut pool = Pool {
            engine: &self.engine,
            contenders,
            queue,
            script: bootstrap(&own),
            supplies: Supplies { program: Arc::new(own), job, slots: None, cache: Cache::open()? },
            unstarted: self.engine.hosts(self.jobs, tasks)?.into(),
            proofs: Proofs::new(contenders, &first),
            waiting: VecDeque::from([first]),
            sender,
            workers: Vec::new(),
            tickets: HashMap::new(),
            next_id: 0,
            failed_nodes: BTreeSet::new(),
            warnings: HashSet::new(),
            confirmed_here: 0,
        };
        let mut here = Command::new(std::env::current_exe().at("gridwright".as_ref())?);
        here.arg(REMOTE_ARGUMENT);
        let host = Host { name: "this machine".into(), slots: Some(1) };
        pool.start(host, here, Arc::new(Job::of(contenders, true)))?;
        pool.run(&reports)?;
        pool.collect_files(&reports)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// It is logging in, or waits in Slurm's queue.
    Starting,
    Opening,
    Proving,
    Working,
    Gone,
}

struct Worker {
    host: Host,
    connection: Connection,
    stage: Stage,
    has_rebuilt: bool,
    /// Why the programs that were built on this machine did not serve.
    first_fault: Option<String>,
    slots: usize,
    tasks: usize,
    has_worked: bool,
    /// The nodes that Slurm was told to avoid for it.
    avoided: BTreeSet<String>,
}

enum Ticket {
    Proof(Question),
    First(Task),
    /// The task has failed on a worker, and another one tries it.
    Elsewhere(Task, usize, Box<Outcome>),
    /// It has passed there, so the first worker tries again. That tells a fault of the machine from
    /// a solver that fails at random. The outcomes are the failure and the success.
    Again(Task, Box<[Outcome; 2]>),
}

struct Pool<'a, 'q> {
    engine: &'a Engine,
    contenders: &'a [Contender],
    queue: &'a TaskQueue<'q>,
    script: String,
    supplies: Supplies,
    sender: Sender<(usize, Report)>,
    unstarted: VecDeque<Host>,
    workers: Vec<Worker>,
    proofs: Proofs,
    /// The tasks that have been taken from the queue, and that no worker has.
    waiting: VecDeque<Task>,
    /// What each worker has been sent, by the task's id.
    tickets: HashMap<u64, (usize, Ticket)>,
    next_id: u64,
    failed_nodes: BTreeSet<String>,
    warnings: HashSet<String>,
    confirmed_here: usize,
}

impl Pool<'_, '_> {
    fn start(&mut self, host: Host, command: Command, job: Arc<Job>) -> Result<(), Error> {
        let (number, sender) = (self.workers.len(), self.sender.clone());
        let supplies = Supplies { job, slots: host.slots, ..self.supplies.clone() };
        let connection =
            Connection::start(command, supplies, move |it| _ = sender.send((number, it)))?;
        connection.order(Order::Open { rebuilds: false });
        let (has_rebuilt, first_fault, slots, tasks, has_worked) = Default::default();
        let stage = Stage::Starting;
        self.workers.push(Worker {
            host,
            connection,
            stage,
            has_rebuilt,
            first_fault,
            slots,
            tasks,
            has_worked,
            avoided: self.failed_nodes.clone(),
        });
        Ok(())
    }

    /// Returns the numbers of the other machines' workers that are in one of these stages.
    fn remote(&self, stages: &[Stage]) -> Vec<usize> {
        (HERE + 1..self.workers.len())
            .filter(|&it| stages.contains(&self.workers[it].stage))
            .collect()
    }

    fn is_slurm(&self) -> bool {
        matches!(self.engine, Engine::Slurm(_))
    }

    fn run(&mut self, reports: &Receiver<(usize, Report)>) -> Result<(), Error> {
        loop {
            while (self.is_slurm() || self.remote(&[Stage::Starting]).len() < MAX_LOGINS)
                && let Some(host) = self.unstarted.pop_front()
            {
                let command = self.engine.command(&host, &self.script, &self.failed_nodes);
                self.start(host, command, Arc::clone(&self.supplies.job))?;
            }
            self.prove();
            self.deal();
            if self.queue.stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            if self.waiting.is_empty()
                && self.tickets.values().all(|it| matches!(it.1, Ticket::Proof(_)))
            {
                let Some(task) = self.queue.try_take(1) else { return Ok(()) };
                self.waiting.push_back(task);
            }
            let is_repeating_here =
                self.tickets.values().any(|it| matches!(it, (HERE, Ticket::Elsewhere(..))));
            if self.remote(&[Stage::Gone]).len() + 1 == self.workers.len()
                && self.unstarted.is_empty()
                && !is_repeating_here
            {
                return Err(Error::NoHostLeft);
            }
            for (worker, report) in reports.recv_timeout(POLL).into_iter().chain(reports.try_iter())
            {
                self.hear(worker, report);
            }
        }
    }

    fn hear(&mut self, number: usize, report: Report) {
        let is_node = self.is_slurm() && number != HERE;
        let worker = &mut self.workers[number];
        match report {
            _ if worker.stage == Stage::Gone => {}
            Report::Hello(node) => {
                worker.stage = Stage::Opening;
                worker.host.name = node.filter(|_| is_node).unwrap_or(worker.host.name.clone());
            }
            Report::Ready { machine, slots } if worker.stage == Stage::Opening => {
                (worker.stage, worker.slots) = (Stage::Proving, slots.max(1));
                if number != HERE {
                    self.queue.note_host(&worker.host.name, &machine);
                }
            }
            Report::Unfit(cause) if worker.stage == Stage::Opening => self.reject(number, cause),
            Report::Unfit(cause) | Report::Failed(cause) => self.leave_out(number, &cause),
            Report::Done(id, mut outcome) => {
                if let TaskResult::Judged(record) = &mut outcome.result {
                    record.host = (number != HERE).then(|| worker.host.name.as_str().into());
                }
                if let Some((_, ticket)) = self.tickets.remove(&id) {
                    worker.tasks -= 1;
                    worker.has_worked |= !matches!(ticket, Ticket::Proof(_));
                    self.settle(number, ticket, *outcome);
                }
            }
            Report::Warning(warning) => self.warn(warning),
            _ => {}
        }
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.insert(warning.clone()) {
            (self.queue.warn)(&warning);
        }
    }

    fn prove(&mut self) {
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
    fn reject(&mut self, number: usize, cause: String) {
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

    fn leave_out(&mut self, number: usize, cause: &str) {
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

    /// Returns the least busy worker that is not on the machine of `avoided`.
    fn least_busy(&self, avoided: Option<usize>) -> Option<usize> {
        let name = |number: usize| &self.workers[number].host.name;
        let others = self
            .remote(&[Stage::Working])
            .into_iter()
            .filter(|&it| Some(name(it)) != avoided.map(name));
        others.min_by_key(|&it| 1000 * self.workers[it].tasks / self.workers[it].slots)
    }

    fn deal(&mut self) {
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

    fn send(&mut self, number: usize, task: RemoteTask, ticket: Ticket) {
        self.next_id += 1;
        self.tickets.insert(self.next_id, (number, ticket));
        self.workers[number].tasks += 1;
        self.workers[number].connection.order(Order::Run(RemoteTask { id: self.next_id, ..task }));
    }

    fn settle(&mut self, number: usize, ticket: Ticket, outcome: Outcome) {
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

    fn finish(&self, task: &Task, outcome: Outcome) {
        self.queue.finish(task, keep_result(&self.contenders[task.contender], task, outcome));
    }

    /// Ends the workers, and stores what the solver wrote on each.
    fn collect_files(&mut self, reports: &Receiver<(usize, Report)>) -> Result<(), Error> {
        for number in self.remote(&[Stage::Opening, Stage::Proving]) {
            if let Some(cause) = self.workers[number].first_fault.take() {
                self.leave_out(number, &cause);
            }
        }
        let mut ending = self.remote(&[Stage::Working]);
        ending.retain(|&it| self.workers[it].has_worked);
        ending.iter().for_each(|&it| self.workers[it].connection.order(Order::End));
        let (mut folders, mut heard) = (HashMap::<_, PathBuf>::new(), Instant::now());
        while !ending.is_empty()
            && heard.elapsed() < 30 * HEARTBEAT
            && !self.queue.stop.load(Ordering::Relaxed)
        {
            match reports.recv_timeout(POLL) {
                Ok((number, Report::Wrote(contender, name, content)))
                    if contender < self.contenders.len() =>
                {
                    let new = || {
                        folder_for(
                            &self.contenders[contender].folder,
                            &self.workers[number].host.name,
                        )
                    };
                    keep_written(
                        folders.entry((number, contender)).or_insert_with(new),
                        &name,
                        &content,
                    )?;
                    heard = Instant::now();
                }
                Ok((number, Report::Failed(_))) => ending.retain(|it| *it != number),
                _ => {}
            }
        }
        let mut folders: Vec<String> =
            folders.values().map(|it| it.display().to_string()).collect();
        folders.sort();
        if !folders.is_empty() {
            self.warn(format!(
                "the solver wrote files on its hosts, which are kept in {}",
                listed(&folders)
            ));
        }
        Ok(())
    }
}

impl Drop for Pool<'_, '_> {
    /// Hangs up on all before waiting for any, so that the hosts clean up at the same time.
    fn drop(&mut self) {
        self.workers.iter_mut().for_each(|it| it.connection.hang_up(it.stage != Stage::Starting));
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
