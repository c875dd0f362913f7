//! Starts the workers, and listens to them until the tasks are done.

mod admission;
mod dealing;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use self::dealing::Ticket;
use super::REMOTE_ARGUMENT;
use super::connection::{Connection, HEARTBEAT, Supplies};
use super::engine::{Engine, Host, bootstrap};
use super::messages::{Job, Order, Report};
use super::proof::{HERE, Proofs};
use super::received::{folder_for, keep_written};
use crate::arena::error::{AtPath, Error, listed};
use crate::arena::process::os;
use crate::arena::project::Cache;
use crate::arena::run::Contender;
use crate::arena::run::queue::{Executor, TaskQueue};
use crate::arena::run::scheduler::{Task, TaskResult};

/// By default sshd drops connections while ten others are logging in, and hosts may share a jump host.
const MAX_LOGINS: usize = 8;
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
