//! The supervisor's side: start a child, carry its output, and leave nothing of it behind.
//! It is one thread that waits on all its pipes at once, so a job needs no more than a process.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::capture::{KEPT_BYTES, LogReader, OutputFile};
use super::launcher::Launcher;
use super::protocol::{Ending, Finished, Order, Role};
use super::system;
use super::tree::{Descendants, ProcessTree};
use super::watch::Watch;
use crate::puzzle::push_json_line;

/// `die_with_parent` needs a full fork, which is much of the cost of a case as short as this. It
/// matters only if the runner is killed together with us, so such solvers go without.
const BRIEF: Duration = Duration::from_millis(50);

struct Supervisor {
    /// Gets a byte whenever a child ends.
    child_signals: UnixStream,
    must_end: Arc<AtomicBool>,
    buffer: Vec<u8>,
    descendants: Descendants,
    /// How long the last solver ran.
    last_wall: Duration,
}

pub(super) fn serve_orders() -> io::Result<()> {
    system::adopt_orphans();
    let (child_signals, signal_writer) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, signal_writer)?;
    let mut supervisor = Supervisor {
        child_signals,
        must_end: Arc::default(),
        buffer: vec![0; KEPT_BYTES],
        descendants: Descendants::of(std::process::id()),
        last_wall: Duration::MAX,
    };
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&supervisor.must_end))?;
    }
    for line in io::stdin().lines() {
        let result = supervisor.carry_out(&serde_json::from_str(&line?)?);
        if supervisor.must_end.load(Ordering::Relaxed) {
            break;
        }
        let mut reply = Vec::new();
        push_json_line(&result.map_err(|error| error.to_string()), &mut reply);
        io::stdout().write_all(&reply)?;
    }
    Ok(())
}

/// A child's pipes, each until it is closed, and where they lead.
#[derive(Default)]
struct Streams {
    output_pipe: Option<File>,
    output: Option<OutputFile>,
    log_pipe: Option<File>,
    log: LogReader,
    tester_pipe: Option<File>,
    tester_log: LogReader,
}

impl Supervisor {
    fn carry_out(&mut self, order: &Order) -> io::Result<Finished> {
        let mut streams = Streams::default();
        let (mut command, tester) = prepare(order, &mut streams)?;
        let is_solver = !matches!(order.role, Role::Tool { .. });
        if is_solver {
            system::raise_stack_limit(order.limits.memory_bytes);
            if self.last_wall > BRIEF {
                system::die_with_parent(&mut command);
            }
        }
        let mut watch = Watch::start(order, tester);
        let child = command.spawn().map_err(|error| {
            io::Error::other(format!("cannot run {}: {error}", order.command[0].display()))
        })?;
        // It holds our copies of the child's ends of the pipes.
        drop(command);
        let mut tree = ProcessTree::new(child.id());
        let followed = self.follow(&mut tree, &mut streams, &mut watch);
        tree.kill(&mut self.descendants);
        let cannot_write = |error| match &order.role {
            Role::Solver { output, .. }
            | Role::Tester { output, .. }
            | Role::Tool { output: Some(output), .. } => about(output, error),
            Role::Tool { .. } => error,
        };
        followed.and_then(|()| self.drain(&mut streams, &mut watch)).map_err(cannot_write)?;

        let (usage, mut tester) = watch.conclude(&tree).map_err(io::Error::other)?;
        if is_solver {
            self.last_wall = usage.wall;
        }
        let finish_logs = || {
            if let Some(tester) = &mut tester {
                tester.log = streams.tester_log.finish()?;
                streams.log.finish_line()?;
                streams.log.push(tester.log.text.as_bytes())?;
            }
            streams.log.finish()
        };
        let log = finish_logs().map_err(cannot_write)?;
        Ok(Finished { usage, log, tester })
    }

    fn follow(
        &mut self,
        tree: &mut ProcessTree,
        streams: &mut Streams,
        watch: &mut Watch,
    ) -> io::Result<()> {
        while !watch.must_stop(tree, &mut self.descendants)
            && !self.must_end.load(Ordering::Relaxed)
        {
            let patience =
                if tree.end.is_some() { Duration::from_millis(1) } else { watch.idle_time() };
            self.carry(streams, watch, patience)?;
            tree.reap();
        }
        Ok(())
    }

    /// Empties the pipes. The bound is for a writer that could not be killed.
    fn drain(&mut self, streams: &mut Streams, watch: &mut Watch) -> io::Result<()> {
        const MOST_READS: usize = 256;
        for _ in 0..MOST_READS {
            if !self.carry(streams, watch, Duration::ZERO)? {
                break;
            }
        }
        Ok(())
    }

    /// Waits for anything to happen, and reads once from each pipe that is ready. Says if any was.
    fn carry(
        &mut self,
        streams: &mut Streams,
        watch: &mut Watch,
        patience: Duration,
    ) -> io::Result<bool> {
        let orders = io::stdin();
        let sources = [
            Some(orders.as_fd()),
            Some(self.child_signals.as_fd()),
            streams.output_pipe.as_ref().map(File::as_fd),
            streams.log_pipe.as_ref().map(File::as_fd),
            streams.tester_pipe.as_ref().map(File::as_fd),
        ];
        let [has_runner_gone, has_signal, has_output, has_log, has_tester_log] =
            system::readable(&sources, patience);
        // No order comes while another is carried out, so this can only be the end of them.
        self.must_end.fetch_or(has_runner_gone, Ordering::Relaxed);
        if has_signal {
            _ = self.child_signals.read(&mut self.buffer);
        }
        if has_output && let Some(output) = &mut streams.output {
            output.push(read(&mut streams.output_pipe, &mut self.buffer)?)?;
            if output.is_over_limit() {
                watch.note_breach(Ending::TooMuchOutput);
            }
        }
        if has_log {
            streams.log.push(read(&mut streams.log_pipe, &mut self.buffer)?)?;
        }
        if has_tester_log {
            streams.tester_log.push(read(&mut streams.tester_pipe, &mut self.buffer)?)?;
        }
        Ok(has_output || has_log || has_tester_log)
    }
}

/// Closes the pipe at its end.
fn read<'a>(pipe: &mut Option<File>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let count = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    pipe.take_if(|_| count == 0);
    Ok(&buffer[..count])
}

fn about(path: &OsStr, error: impl Display) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}

/// Builds the command and connects `streams` to it. For a tester, also returns what `Watch` needs.
fn prepare(
    order: &Order,
    streams: &mut Streams,
) -> io::Result<(Command, Option<(Launcher, Duration)>)> {
    let create = |path: &OsString| File::create(path).map_err(|error| about(path, error));
    // The input is a file, so a solver that never reads it holds nothing up.
    let open = |path: &OsString| File::open(path).map_err(|error| about(path, error));
    let pipe = || io::pipe().map(|(reader, writer)| (Some(OwnedFd::from(reader).into()), writer));

    let mut command = Command::new(&order.command[0]);
    command.args(&order.command[1..]).envs(order.environment.iter().cloned()).process_group(0);
    let (error_pipe, error_writer) = pipe()?;
    let mut tester = None;
    let output = match &order.role {
        Role::Solver { input, output, errors } => {
            command.stdin(open(input)?);
            streams.log = LogReader::to_file(create(errors)?);
            streams.log_pipe = error_pipe;
            Some(output)
        }
        Role::Tool { folder, output } => {
            command.stdin(Stdio::null()).current_dir(folder);
            streams.log_pipe = error_pipe;
            output.as_ref()
        }
        Role::Tester { solver, folder, input, output, errors, patience } => {
            let (launcher, solver_errors) =
                Launcher::prepare(folder.as_ref()).map_err(|error| about(folder, error))?;
            command.args(launcher.words(solver)?).stdin(open(input)?).current_dir(folder);
            streams.log = LogReader::to_file(create(errors)?);
            streams.log_pipe = Some(solver_errors);
            streams.tester_pipe = error_pipe;
            tester = Some((launcher, *patience));
            Some(output)
        }
    };
    if let Some(path) = output {
        let (output_pipe, output_writer) = pipe()?;
        command.stdout(output_writer);
        streams.output_pipe = output_pipe;
        streams.output = Some(OutputFile::new(create(path)?, order.limits.output_bytes));
    } else {
        command.stdout(error_writer.try_clone()?);
    }
    command.stderr(error_writer);
    Ok((command, tester))
}
