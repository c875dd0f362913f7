//! The supervisor's side: start a solver, watch its limits, and leave nothing of it behind.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::family::{self, Family, Spent};
use super::{Ending, Order, Usage};
use crate::puzzle::push_json_line;

/// How much is kept of standard error, and of an output that broke its limit.
const KEPT_BYTES: u64 = 64 * 1024;
const SAMPLING: Duration = Duration::from_millis(20);

enum Event {
    Order(String),
    /// The runner has gone.
    Orphaned,
    Exited(Ending, Instant, Spent),
    Flooded,
    /// A pipe has been copied to its file.
    Drained(io::Result<()>),
}

struct Supervisor {
    events: Receiver<Event>,
    sender: Sender<Event>,
    must_end: Arc<AtomicBool>,
}

pub(crate) fn supervise() -> ExitCode {
    family::adopt_orphans();
    let (sender, events) = mpsc::channel();
    let supervisor = Supervisor { events, sender: sender.clone(), must_end: Arc::default() };
    for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGINT] {
        _ = signal_hook::flag::register(signal, Arc::clone(&supervisor.must_end));
    }
    thread::spawn(move || {
        io::stdin()
            .lines()
            .map_while(Result::ok)
            .for_each(|line| _ = sender.send(Event::Order(line)));
        _ = sender.send(Event::Orphaned);
    });
    while let Ok(Event::Order(line)) = supervisor.events.recv() {
        let result = serde_json::from_str(&line)
            .map_err(io::Error::other)
            .and_then(|order| supervisor.carry_out(&order));
        let mut reply = Vec::new();
        push_json_line(&result.map_err(|error| error.to_string()), &mut reply);
        if supervisor.must_end.load(Ordering::Relaxed) || io::stdout().write_all(&reply).is_err() {
            break;
        }
    }
    ExitCode::SUCCESS
}

impl Supervisor {
    fn carry_out(&self, order: &Order) -> io::Result<Usage> {
        let about = |what: &std::ffi::OsStr, error: io::Error| {
            io::Error::other(format!("{}: {error}", what.display()))
        };
        let create =
            |path: &std::ffi::OsStr| File::create(path).map_err(|error| about(path, error));
        let (output, errors) = (create(&order.output)?, create(&order.errors)?);
        let mut command = Command::new(&order.command[0]);
        // The input is a file, so a solver that never reads it holds nothing up.
        command
            .args(&order.command[1..])
            .stdin(File::open(&order.input)?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let began = Instant::now();
        let mut child =
            command.process_group(0).spawn().map_err(|error| about(&order.command[0], error))?;
        let mut family = Family::new(child.id());

        let (limit, leader) = (order.limits.output_bytes, child.id());
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        self.in_background(move |events| {
            Event::Drained(stdout.map_or(Ok(()), |pipe| copy_output(pipe, output, limit, events)))
        });
        self.in_background(move |_| {
            Event::Drained(stderr.map_or(Ok(()), |pipe| copy_errors(pipe, errors)))
        });
        self.in_background(move |_| {
            let (ending, spent) = family::wait_for(leader);
            Event::Exited(ending, Instant::now(), spent)
        });

        let time_limit = Duration::from_millis(order.limits.time_ms);
        let (mut usage, mut open_pipes) = (None, 2);
        let (mut has_flooded, mut sampled_peak, mut failure) = (false, 0, None);
        let mut give_up_at = None;
        while usage.is_none()
            || (open_pipes > 0 && give_up_at.is_none_or(|moment| Instant::now() < moment))
        {
            let patience =
                time_limit.checked_sub(began.elapsed()).map_or(SAMPLING, |left| left.min(SAMPLING));
            match self.events.recv_timeout(patience) {
                Ok(Event::Exited(ending, moment, mut spent)) => {
                    spent.add(family.kill_and_reap());
                    usage = Some(Usage {
                        ending,
                        wall: moment - began,
                        cpu: spent.cpu,
                        peak_bytes: spent.peak_bytes,
                    });
                    // Only a process that is beyond reach can still hold a pipe open.
                    give_up_at = Some(Instant::now() + Duration::from_secs(5));
                }
                Ok(Event::Drained(result)) => {
                    (open_pipes, failure) = (open_pipes - 1, failure.or(result.err()))
                }
                Ok(Event::Flooded) => has_flooded = true,
                Ok(Event::Orphaned | Event::Order(_)) => {
                    self.must_end.store(true, Ordering::Relaxed)
                }
                Err(_) => sampled_peak = family.resident_bytes().max(sampled_peak),
            }
            let is_over_limit = has_flooded
                || began.elapsed() >= time_limit
                || sampled_peak > order.limits.memory_bytes;
            if usage.is_none()
                && (is_over_limit || failure.is_some() || self.must_end.load(Ordering::Relaxed))
            {
                family.kill();
            }
        }
        if let Some(error) = failure {
            return Err(about(Path::new(&order.output).as_os_str(), error));
        }
        let mut usage = usage.ok_or(io::ErrorKind::Other)?;
        usage.peak_bytes = usage.peak_bytes.max(sampled_peak);
        let breaches = [
            (usage.peak_bytes > order.limits.memory_bytes, Ending::TooMuchMemory),
            (has_flooded, Ending::TooMuchOutput),
            (usage.wall >= time_limit, Ending::TooSlow),
        ];
        usage.ending =
            breaches.into_iter().find(|breach| breach.0).map_or(usage.ending, |breach| breach.1);
        Ok(usage)
    }

    fn in_background(&self, work: impl FnOnce(&Sender<Event>) -> Event + Send + 'static) {
        let sender = self.sender.clone();
        thread::spawn(move || sender.send(work(&sender)));
    }
}

fn copy_output(
    mut pipe: impl Read,
    mut file: File,
    limit: u64,
    events: &Sender<Event>,
) -> io::Result<()> {
    io::copy(&mut pipe.by_ref().take(limit), &mut file)?;
    if pipe.read(&mut [0])? > 0 {
        _ = events.send(Event::Flooded);
        file.set_len(KEPT_BYTES.min(limit))?;
    }
    Ok(())
}

/// Keeps the start, and the end too, where a crash has its say.
fn copy_errors(mut pipe: impl Read, mut file: File) -> io::Result<()> {
    const NOTICE: &[u8] = b"\n[...]\n";
    let half = KEPT_BYTES / 2;
    io::copy(&mut pipe.by_ref().take(half), &mut file)?;
    let (mut tail, mut has_cut) = (Vec::new(), false);
    while pipe.by_ref().take(half).read_to_end(&mut tail)? > 0 {
        let excess = (tail.len() + NOTICE.len()).saturating_sub(half as usize);
        has_cut |= excess > 0;
        tail.drain(..excess);
    }
    file.write_all(if has_cut { NOTICE } else { b"" })?;
    file.write_all(&tail)
}
