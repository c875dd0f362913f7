//! `gridwright solve`.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::args::{self, BoardSize, PuzzleName, refuse_if};
use super::failure::{Exit, Failure};
use super::source::Source;
use super::{Job, console, stream};
use crate::Options;
use crate::puzzle::{Format, Puzzle, Request, Unsolved};
use crate::text::{Cases, counted};

/// Longer than any answer worth starting from.
const MOST_START_BYTES: u64 = 32 << 20;

/// Print the answer in the judge's exact format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright solve black-white board.txt --time 2s
  gridwright solve black-white board.txt --from answer.txt --json
  gridwright solve roses gardens.txt --explain
  gridwright gen centipedes --size 200 | gridwright solve centipedes --size 200")]
pub(super) struct Solve {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// The input; none, or -, is standard input
    file: Option<PathBuf>,
    /// The whole process's wall time, such as 500ms [default: 10s for black-white, else no limit]
    #[arg(long, value_name = "TIME", value_parser = args::duration)]
    time: Option<Duration>,
    /// Threads to use [default: all cores, or 1 with --iterations]
    #[arg(long, value_name = "N", value_parser = args::positive)]
    threads: Option<usize>,
    /// The seed of the search's random numbers
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Search this many steps on each thread, in place of the clock, for a result that repeats
    #[arg(long, value_name = "N")]
    iterations: Option<u64>,
    /// Start from this winning black-white answer, and never print a longer one
    #[arg(long, value_name = "ANSWER")]
    from: Option<PathBuf>,
    /// Cap the memory of the roses search, which then takes one garden at a time [default: 1GB a thread]
    #[arg(long, value_name = "SIZE", value_parser = args::bytes)]
    memory: Option<u64>,
    #[command(flatten)]
    size: BoardSize,
    /// Print one JSON object per case, a line each
    #[arg(long)]
    json: bool,
    /// Print each answer with its story, for people to read
    #[arg(long, conflicts_with = "json")]
    explain: bool,
}

/// The command, with the moment from which `--time` counts.
pub(super) struct Timed<'a> {
    pub job: &'a Solve,
    pub started: Instant,
}

impl Job for Timed<'_> {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let (job, profile) = (self.job, &P::PROFILE);
        refuse_if(job.from.is_some() && profile.is_exact(), "--from", profile)?;
        let source = Source::new(job.file.as_deref());
        let mut cases = P::read(source.scanner()?, job.size.checked(profile)?);
        let format = match (job.json, job.explain) {
            (true, _) => Format::Json,
            (_, true) => Format::Explained,
            _ => Format::Contest,
        };
        let mut request = Request { options: Options::new().seed(job.seed), format, start: None };
        if !profile.is_exact() {
            return self.optimise::<P>(&source, cases, request);
        }
        let mut threads = job.threads.unwrap_or_else(console::cores);
        if let Some(time) = job.time {
            request.options = request.options.deadline(deadline(self.started, time));
        }
        if let Some(bytes) = job.memory {
            (request.options, threads) = (request.options.memory(bytes), 1);
        }
        stream::answer_all::<P>(&source, &mut cases, &request, threads)?;
        source.warn(&cases);
        Ok(Exit::DONE)
    }
}

impl Timed<'_> {
    /// Spends the whole budget on the input's one case.
    fn optimise<P: Puzzle>(
        &self,
        source: &Source,
        mut cases: Cases<P::Case>,
        mut request: Request,
    ) -> Result<Exit, Failure> {
        let job = self.job;
        let start = job
            .from
            .as_deref()
            .map(|path| Source::pair(job.file.as_deref(), path))
            .transpose()?
            .map(|(_, start)| start);
        let case = cases.only().map_err(|error| source.failure(&error))?;
        if let Some(start) = &start {
            start.reader()?.take(MOST_START_BYTES).read_to_end(request.start.insert(Vec::new()))?;
        }
        // The time that a person takes to paste a board is not the search's.
        let started = if source.is_stdin() && io::stdin().is_terminal() {
            Instant::now()
        } else {
            self.started
        };
        let time = job.time.or(job.iterations.is_none().then_some(P::PROFILE.contest_time));
        let threads = job
            .threads
            .unwrap_or_else(|| if job.iterations.is_some() { 1 } else { console::cores() });

        let template = if time.is_some() {
            "[{bar:40}] {elapsed:>3}  {msg}"
        } else {
            "{spinner} {elapsed:>3}  {msg}"
        };
        let bar = console::progress_bar(time.unwrap_or_default().as_millis() as u64, template);
        let (shown, unit) = (bar.clone(), P::PROFILE.cost_noun.unwrap_or_default());
        let mut options = request.options.threads(threads).stop_when(console::catch_interrupts()?);
        options = options
            .on_progress(move |cost| shown.set_message(format!("best: {}", counted(cost, unit))));
        if let Some(time) = time {
            options = options.deadline(deadline(started, time));
        }
        if let Some(iterations) = job.iterations {
            options = options.iterations(iterations);
        }
        request.options = options;

        let mut out = Vec::new();
        let result = std::thread::scope(|scope| {
            let (_working, done) = mpsc::channel::<()>();
            if !bar.is_hidden() {
                let bar = &bar;
                scope.spawn(move || {
                    while done.recv_timeout(Duration::from_millis(100))
                        == Err(mpsc::RecvTimeoutError::Timeout)
                    {
                        bar.set_position(started.elapsed().as_millis() as u64);
                    }
                });
            }
            P::solve(&mut P::Solver::default(), &case, &request, &mut out)
        });
        bar.finish_and_clear();
        let remark = result.map_err(|unsolved| match unsolved {
            Unsolved::BadStart(error) => start.as_ref().unwrap_or(source).failure(&error),
            Unsolved::OutOfBudget(message) => Failure::new(message).with_exit(Exit::OUT_OF_BUDGET),
        })?;
        console::print(out)?;
        if let Some(remark) = remark.filter(|_| console::is_watched()) {
            console::say(remark);
        }
        Ok(Exit::DONE)
    }
}

/// When the search must end for the process to be gone within `time`, even on a busy machine.
fn deadline(started: Instant, time: Duration) -> Instant {
    let margin =
        (time / 30 + Duration::from_millis(8)).min(Duration::from_millis(150)).min(time / 2);
    started + (time - margin)
}
