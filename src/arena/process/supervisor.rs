//! The supervisor starts a child, copies its output, and kills whatever it leaves running. One
//! thread waits on all the pipes, so each job costs only one extra process.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use regex::Regex;
use signal_hook::consts::{SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGTERM};

use super::capture::{KEPT_BYTES, LogReader, OutputFile};
use super::launcher::Launcher;
use super::os::spawn::Spawn;
use super::os::system;
use super::os::tree::{Descendants, ProcessTree};
use super::protocol::{Finished, Role, SOLVER_PLACEHOLDER, SpawnRequest, Termination};
use super::watch::Watch;
use crate::puzzle::push_json_line;

/// A tool that reads the input is a reference solver, and a brute force often recurses deeply.
const REFERENCE_STACK_BYTES: u64 = 1 << 30;

struct Supervisor {
    /// Gets a byte whenever a child ends.
    child_signals: UnixStream,
    must_end: Arc<AtomicBool>,
    was_continued: Arc<AtomicBool>,
    buffer: Vec<u8>,
    descendants: Descendants,
    score_pattern: Option<Regex>,
}

pub(super) fn serve_requests() -> io::Result<()> {
    system::adopt_orphans();
    let (child_signals, signal_writer) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, signal_writer)?;
    let mut supervisor = Supervisor {
        child_signals,
        must_end: Arc::default(),
        was_continued: Arc::default(),
        buffer: vec![0; KEPT_BYTES],
        descendants: Descendants::of(std::process::id()),
        score_pattern: None,
    };
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&supervisor.must_end))?;
    }
    signal_hook::flag::register(SIGCONT, Arc::clone(&supervisor.was_continued))?;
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

/// A child's pipes, and where they lead.
#[derive(Default)]
struct Streams {
    output_pipe: Option<File>,
    output: Option<OutputFile>,
    log_pipe: Option<File>,
    log: LogReader,
    tester_pipe: Option<File>,
    tester_log: LogReader,
    /// Whether the tester prints its score on standard output.
    is_output_logged: bool,
}

impl Supervisor {
    fn carry_out(&mut self, request: &SpawnRequest) -> io::Result<Finished> {
        if request.score_pattern.is_some()
            && request.score_pattern.as_deref() != self.score_pattern.as_ref().map(Regex::as_str)
        {
            self.score_pattern =
                request.score_pattern.as_deref().and_then(|it| Regex::new(it).ok());
        }
        let reader = || {
            LogReader::with_score_pattern(
                request.score_pattern.as_ref().and(self.score_pattern.clone()),
            )
        };
        let mut streams = Streams { log: reader(), tester_log: reader(), ..Streams::default() };
        let (tester_command, tester) = prepare_tester(request, &mut streams)?.unzip();
        // `spawn` keeps the child's ends of the pipes open. Otherwise the child's closing of a pipe
        // would wake this process for nothing.
        let mut spawn = connect(request, &mut streams)?;
        if let Some(command) = &tester_command {
            spawn.command = command.iter().map(OsString::as_os_str).collect();
        }
        match request.role {
            Role::Tool { input: None, .. } => {}
            Role::Tool { .. } => system::raise_stack_limit(REFERENCE_STACK_BYTES),
            _ => system::raise_stack_limit(request.limits.memory_bytes),
        }
        self.was_continued.store(false, Ordering::Relaxed);
        let mut watch = Watch::start(request, tester);
        let mut tree = ProcessTree::new(spawn.start().map_err(io::Error::other)?);
        let followed = self.follow(&mut tree, &mut streams, &mut watch);
        tree.kill(&mut self.descendants);
        let cannot_write = |error| match &request.role {
            Role::Solver { output, .. }
            | Role::Tester { output, .. }
            | Role::Tool { output: Some(output), .. } => about(output, error),
            Role::Tool { .. } => error,
        };
        followed.and_then(|()| self.drain(&mut streams, &mut watch)).map_err(cannot_write)?;

        let (usage, mut tester) = watch.conclude(&tree).map_err(io::Error::other)?;
        let finish_logs = || {
            if let Some(tester) = &mut tester {
                tester.dismisses_solver = streams.is_output_logged;
                tester.log = streams.tester_log.finish()?;
                streams.log.finish_line()?;
                streams.log.push(tester.log.text.as_bytes())?;
            }
            streams.log.finish()
        };
        let log = finish_logs().map_err(cannot_write)?;
        Ok(Finished {
            usage,
            log,
            tester,
            was_suspended: self.was_continued.load(Ordering::Relaxed),
        })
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
            self.carry(streams, watch, watch.idle_time())?;
            tree.reap();
        }
        Ok(())
    }

    /// Empties the pipes. The loop is bounded in case a writer could not be killed.
    fn drain(&mut self, streams: &mut Streams, watch: &mut Watch) -> io::Result<()> {
        const MAX_READS: usize = 256;
        for _ in 0..MAX_READS {
            if !self.carry(streams, watch, Duration::ZERO)? {
                break;
            }
        }
        Ok(())
    }

    /// Waits for an event, and reads once from each pipe that is ready. Returns whether any was
    /// ready.
    fn carry(
        &mut self,
        streams: &mut Streams,
        watch: &mut Watch,
        timeout: Duration,
    ) -> io::Result<bool> {
        let requests = io::stdin();
        let sources = [
            Some(requests.as_fd()),
            Some(self.child_signals.as_fd()),
            streams.output_pipe.as_ref().map(File::as_fd),
            streams.log_pipe.as_ref().map(File::as_fd),
            streams.tester_pipe.as_ref().map(File::as_fd),
        ];
        let [has_runner_gone, has_signal, has_output, has_log, has_tester_log] =
            system::readable(&sources, timeout);
        // The runner sends nothing during a request, so a readable input means that the runner has
        // gone.
        self.must_end.fetch_or(has_runner_gone, Ordering::Relaxed);
        if has_signal {
            _ = self.child_signals.read(&mut self.buffer);
        }
        if has_output && let Some(output) = &mut streams.output {
            let bytes = read(&mut streams.output_pipe, &mut self.buffer)?;
            output.push(bytes)?;
            if streams.is_output_logged {
                streams.tester_log.push(bytes)?;
            }
            if output.is_over_limit() {
                watch.note_breach(Termination::TooMuchOutput);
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

fn read<'a>(pipe: &mut Option<File>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let count = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    Ok(&buffer[..count])
}

fn about(path: &OsStr, error: impl Display) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}

/// The tester's whole command, then the launcher and the tester's timeout for `Watch::start`.
type TesterStart = (Vec<OsString>, (Launcher, Duration));

fn prepare_tester(
    request: &SpawnRequest,
    streams: &mut Streams,
) -> io::Result<Option<TesterStart>> {
    let Role::Tester { solver, folder, tester_timeout, .. } = &request.role else {
        return Ok(None);
    };
    let (launcher, solver_errors) =
        Launcher::prepare(folder.0.as_ref(), request.directory.as_deref())
            .map_err(|error| about(folder, error))?;
    streams.log_pipe = Some(solver_errors);
    let mut command: Vec<OsString> = request.command.iter().map(|word| word.0.clone()).collect();
    let has_place = |word: &OsString| word.to_string_lossy().contains(SOLVER_PLACEHOLDER);
    streams.is_output_logged = command.iter().any(has_place);
    if streams.is_output_logged {
        let solver = launcher.one_word(solver)?;
        for word in command.iter_mut().filter(|word| has_place(word)) {
            *word = word.to_string_lossy().replace(SOLVER_PLACEHOLDER, &solver).into();
        }
    } else {
        command.extend(launcher.words(solver)?);
    }
    Ok(Some((command, (launcher, *tester_timeout))))
}

/// Opens the child's files and pipes, and connects `streams` to them.
fn connect<'a>(request: &'a SpawnRequest, streams: &mut Streams) -> io::Result<Spawn<'a>> {
    let create = |path: &OsStr| File::create(path).map_err(|error| about(path, error));
    let pipe = || io::pipe().map(|(reader, writer)| (Some(OwnedFd::from(reader).into()), writer));
    let (error_pipe, error_writer) = pipe()?;
    let (input, output, folder): (&OsStr, _, Option<&OsStr>) = match &request.role {
        Role::Solver { input, output, errors } => {
            streams.log = LogReader::to_file(create(errors)?);
            streams.log_pipe = error_pipe;
            (input, Some(output), request.directory.as_deref())
        }
        Role::Tool { folder, input, output } => {
            streams.log_pipe = error_pipe;
            (input.as_deref().unwrap_or("/dev/null".as_ref()), output.as_ref(), Some(folder))
        }
        Role::Tester { folder, input, output, errors, .. } => {
            streams.log = LogReader::to_file(create(errors)?);
            streams.tester_pipe = error_pipe;
            (input, Some(output), Some(folder))
        }
    };
    // The input is a file, so nothing blocks if the solver never reads it.
    let input = File::open(input).map_err(|error| about(input, error))?;
    let output_writer = match output {
        Some(path) => {
            let (output_pipe, output_writer) = pipe()?;
            streams.output_pipe = output_pipe;
            streams.output = Some(OutputFile::new(create(path)?, request.limits.output_bytes));
            output_writer
        }
        None => error_writer.try_clone()?,
    };
    Ok(Spawn {
        command: request.command.iter().map(|word| &**word).collect(),
        environment: &request.environment,
        folder,
        streams: [input.into(), output_writer.into(), error_writer.into()].map(Some),
        has_own_group: true,
    })
}
