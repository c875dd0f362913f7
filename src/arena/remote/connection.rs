//! The pipes to one worker.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::messages::{Job, Order, Report, parse, send};
use crate::arena::error::{AtPath, Error};
use crate::arena::process::{keep_exit_codes, os};
use crate::arena::project::Cache;

pub(super) const HEARTBEAT: Duration = Duration::from_secs(2);

/// All that a worker may ask for.
#[derive(Clone)]
pub(super) struct Supplies {
    pub program: Arc<Vec<u8>>,
    pub job: Arc<Job>,
    pub slots: Option<usize>,
    pub cache: Cache,
}

/// The worker stops its solvers when this is dropped.
pub(super) struct Connection {
    process: Child,
    orders: Option<Sender<Order>>,
}

impl Connection {
    /// Calls `on_report` from another thread. The last report is always `Failed`.
    pub fn start(
        mut command: Command,
        supplies: Supplies,
        on_report: impl Fn(Report) + Send + 'static,
    ) -> Result<Self, Error> {
        keep_exit_codes();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process =
            os::in_own_group(&mut command).spawn().at(command.get_program().as_ref())?;
        let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        let (Some(input), Some(output), Some(mut errors)) = pipes else {
            unreachable!("all are piped")
        };
        let (orders, waiting) = mpsc::channel();
        let (said, last_words) = mpsc::channel();
        let listen = move || {
            let mut bytes = Vec::new();
            _ = errors.read_to_end(&mut bytes);
            let text = String::from_utf8_lossy(&bytes);
            let lines: Vec<&str> =
                text.lines().map(str::trim).filter(|it| !it.is_empty()).collect();
            _ = said.send(lines[lines.len().saturating_sub(4)..].join("; "));
        };
        let talk = move || {
            let outcome = converse(input, output, &supplies, waiting, &on_report);
            let said = last_words.recv_timeout(HEARTBEAT).ok().filter(|it| !it.is_empty());
            let cause = said.or(outcome.err().map(|error| error.to_string()));
            on_report(Report::Failed(cause.unwrap_or("the connection was lost".into())));
        };
        let connection = Self { process, orders: Some(orders) };
        let threads = thread::Builder::new().spawn(listen).and(thread::Builder::new().spawn(talk));
        threads.at(command.get_program().as_ref()).map(|_| connection)
    }

    pub fn order(&self, order: Order) {
        self.orders.iter().zip([order]).for_each(|(orders, order)| _ = orders.send(order));
    }

    /// Closes the worker's input, which ends it. A job that has not started is cancelled.
    pub fn hang_up(&mut self, has_started: bool) {
        self.orders = None;
        if !has_started {
            os::end_group(self.process.id());
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.orders = None;
        for step in 0..400 {
            if !matches!(self.process.try_wait(), Ok(None)) {
                return;
            }
            if step == 200 {
                os::end_group(self.process.id());
            }
            thread::sleep(Duration::from_millis(5));
        }
        _ = (self.process.kill(), self.process.wait());
    }
}

/// Sets the worker up, and then passes its reports on until it ends.
fn converse(
    mut input: ChildStdin,
    output: ChildStdout,
    supplies: &Supplies,
    orders: Receiver<Order>,
    on_report: &impl Fn(Report),
) -> io::Result<()> {
    let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
    let mut reports = lines.filter_map(|line| parse::<Report>(&line));
    loop {
        match reports.next() {
            None => return Ok(()),
            Some(Report::NeedsProgram) => input.write_all(&supplies.program)?,
            Some(hello @ Report::Hello(_)) => {
                on_report(hello);
                send(&mut input, &Job { slots: supplies.slots, ..Job::clone(&supplies.job) })?;
            }
            Some(Report::Needs(hashes)) => {
                let offered: std::collections::HashSet<&str> =
                    supplies.job.projects.iter().flat_map(|it| it.hashes()).collect();
                for sha1 in hashes.iter().filter(|it| offered.contains(it.as_str())) {
                    let mut file = File::open(supplies.cache.object(sha1))?;
                    send(&mut input, &file.metadata()?.len())?;
                    io::copy(&mut file, &mut input)?;
                }
                break;
            }
            Some(other) => on_report(other),
        }
    }
    // A lost connection may never be closed, so the worker must hear from us all the time.
    thread::Builder::new().spawn(move || -> io::Result<()> {
        loop {
            match orders.recv_timeout(HEARTBEAT) {
                Ok(order) => send(&mut input, &order)?,
                Err(RecvTimeoutError::Timeout) => input.write_all(b"\n")?,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    })?;
    reports.for_each(on_report);
    Ok(())
}
