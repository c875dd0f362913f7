//! `gridwright solve`.

use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::args::{self, BoardSize, PuzzleName, refuse_if, warn_if};
use super::failure::{Exit, Failure};
use super::input_file::InputFile;
use super::job::Job;
use super::{console, stream};
use crate::Options;
use crate::arena::cores;
use crate::output::Output;
use crate::puzzle::{Format, Puzzle, Request, Unsolved};
use crate::text::{Cases, Scanner, counted};

/// No useful answer to start from is longer than this.
const MAX_START_BYTES: u64 = 32 << 20;
const BAR_STEPS: u64 = 1000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright solve black-white board.txt --time 2s
  gridwright solve black-white board.txt --from answer.txt -o answer.txt
  gridwright solve roses gardens.txt --case 3 --explain
  gridwright gen centipedes --size 200 | gridwright solve centipedes --size 200")]
pub(super) struct Solve {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// The input file [default: standard input]
    file: Option<PathBuf>,
    /// Write the answer to this file, which may be the file of --from
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Solve only this case. The first is 1
    #[arg(long, value_name = "K", value_parser = args::positive)]
    case: Option<usize>,
    /// The time limit, such as 500ms [default: 10s for black-white, otherwise none]
    #[arg(long, value_name = "TIME", value_parser = args::duration)]
    time: Option<Duration>,
    /// The number of threads [default: all cores, or 1 with --iterations]
    #[arg(long, value_name = "N", value_parser = args::positive)]
    threads: Option<usize>,
    /// The seed of the search's random numbers [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Stop after this many steps on each thread. Unlike --time, this always gives the same answer
    #[arg(long, value_name = "N")]
    iterations: Option<u64>,
    /// Improve this black-white answer. The result is never worse
    #[arg(long, value_name = "ANSWER")]
    from: Option<PathBuf>,
    /// The memory limit for roses. Gardens are then solved one at a time [default: 1GB a thread]
    #[arg(long, value_name = "SIZE", value_parser = args::bytes)]
    memory: Option<u64>,
    #[command(flatten)]
    size: BoardSize,
    /// Print one line of JSON for each case
    #[arg(long)]
    json: bool,
    /// Explain each answer step by step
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
        let job = self.job;
        job.vet_flags::<P>()?;
        let source = InputFile::new(job.file.as_deref());
        let mut cases = P::read(source.scanner()?, job.size.checked(&P::PROFILE)?);
        let Some(path) = job.output.as_deref().filter(|path| path.as_os_str() != "-") else {
            self.answer::<P>(&source, &mut cases, &mut io::stdout())?;
            return Ok(Exit::DONE);
        };
        // The file of `--from` may be overwritten by a better answer, but not by an explanation.
        let start = job.from.as_deref().filter(|_| job.explain);
        let output = Output::new(path, start.into_iter().chain([source.path()]))?;
        let mut scratch = output.scratch()?;
        self.answer::<P>(&source, &mut cases, &mut scratch)?;
        scratch.publish()?;
        Ok(Exit::DONE)
    }
}

impl Solve {
    fn vet_flags<P: Puzzle>(&self) -> Result<(), Failure> {
        let profile = &P::PROFILE;
        refuse_if(self.from.is_some() && profile.is_exact(), "--from", profile)?;
        warn_if(self.seed.is_some() && profile.is_exact(), "--seed", profile);
        warn_if(self.iterations.is_some() && profile.is_exact(), "--iterations", profile);
        warn_if(self.memory.is_some() && !P::SUPPORTS_MEMORY_LIMIT, "--memory", profile);
        if P::SUPPORTS_MEMORY_LIMIT
            && self.memory.is_some()
            && self.threads.is_some_and(|count| count > 1)
        {
            console::say("warning: --threads has no effect with --memory");
        }
        Ok(())
    }
}

impl Timed<'_> {
    fn answer<P: Puzzle>(
        &self,
        source: &InputFile,
        cases: &mut Cases<P::Case>,
        out: &mut (dyn Write + Send),
    ) -> Result<(), Failure> {
        let job = self.job;
        let format = match (job.json, job.explain) {
            (true, _) => Format::Json,
            (_, true) => Format::Explained,
            _ => Format::Contest,
        };
        let options = Options::new().seed(job.seed.unwrap_or(0));
        let mut request = Request { options, format, ..Request::default() };
        if !P::PROFILE.is_exact() {
            let case = source.case::<P>(cases, job.case.unwrap_or(1))?;
            return self.optimise::<P>(source, &case, request, out);
        }
        let mut threads = job.threads.unwrap_or_else(cores);
        if let Some(time) = job.time {
            request.options = request.options.deadline(deadline(self.started, time));
        }
        if let Some(bytes) = job.memory.filter(|_| P::SUPPORTS_MEMORY_LIMIT) {
            request.options = request.options.memory(bytes);
            threads = 1;
        }
        let Some(number) = job.case else {
            let result = stream::answer_all::<P>(source, cases, &request, threads, out);
            source.print_warnings(cases.warnings());
            return result;
        };
        let case = source.case::<P>(cases, number)?;
        let mut text = Vec::new();
        let result = P::solve(&mut P::Solver::default(), &case, &request, &mut text);
        out.write_all(&text)?;
        out.flush()?;
        result.map(drop).map_err(|cause| Failure::unsolved(&format!("case {number}"), cause))
    }

    /// Spends the whole budget on the input's one case.
    fn optimise<P: Puzzle>(
        &self,
        source: &InputFile,
        case: &P::Case,
        mut request: Request,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let job = self.job;
        let start = job.from.as_deref().map(|path| InputFile::pair(job.file.as_deref(), path));
        let start = start.transpose()?.map(|(_, start)| start);
        request.start = start.as_ref().map(|start| read_start::<P>(start, case)).transpose()?;
        // The time that a person takes to paste a board does not count.
        let is_pasted = source.is_stdin() && io::stdin().is_terminal();
        let started = if is_pasted { Instant::now() } else { self.started };
        let time = job.time.or(job.iterations.is_none().then_some(P::PROFILE.contest_time));
        let threads =
            job.threads.unwrap_or_else(|| if job.iterations.is_some() { 1 } else { cores() });

        let mut options = request.options.threads(threads).stop_when(console::catch_interrupts()?);
        if let Some(time) = time {
            options = options.deadline(deadline(started, time));
        }
        if let Some(iterations) = job.iterations {
            options = options.iterations(iterations);
        }
        let bar = console::progress_bar(BAR_STEPS, "[{bar:40}] {elapsed:>3}  {msg}");
        request.options = show_progress(options, &bar, P::PROFILE.cost_noun.unwrap_or_default());

        let mut text = Vec::new();
        let result = P::solve(&mut P::Solver::default(), case, &request, &mut text);
        bar.finish_and_clear();
        let remark = result.map_err(|unsolved| match unsolved {
            Unsolved::BadStart(error) => start.as_ref().unwrap_or(source).failure(&error),
            Unsolved::OutOfBudget(message) => Failure::new(message).with_exit(Exit::OUT_OF_BUDGET),
        })?;
        out.write_all(&text)?;
        out.flush()?;
        if let Some(remark) = remark.filter(|_| console::stderr_is_terminal()) {
            console::say(remark);
        }
        Ok(())
    }
}

/// Reads the answer given to `--from`, and prints the same warnings about it as `check` would.
fn read_start<P: Puzzle>(start: &InputFile, case: &P::Case) -> Result<Vec<u8>, Failure> {
    let mut text = Vec::new();
    start.reader()?.take(MAX_START_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > MAX_START_BYTES {
        return Err(Failure::at_path(start.path(), "past the limit of 32 MB for a start"));
    }
    let mut scanner = Scanner::new(&text[..]);
    _ = P::judge(&mut P::Solver::default(), case, &mut scanner, &Options::new(), &mut Vec::new());
    start.print_warnings(&scanner.take_warnings());
    drop(scanner);
    Ok(text)
}

fn show_progress(options: Options, bar: &ProgressBar, unit: &'static str) -> Options {
    if bar.is_hidden() {
        return options;
    }
    let labelled = bar.clone();
    let moving = bar.clone();
    options
        .on_progress(move |cost| labelled.set_message(format!("best: {}", counted(cost, unit))))
        .on_tick(move |share| {
            moving.set_position((share * BAR_STEPS as f64) as u64);
            moving.tick();
        })
}

/// Returns when the search must end so that the process exits within `time`, even on a busy
/// machine.
fn deadline(started: Instant, time: Duration) -> Instant {
    let margin =
        (time / 30 + Duration::from_millis(8)).min(Duration::from_millis(150)).min(time / 2);
    started + (time - margin)
}
