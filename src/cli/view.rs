//! `gridwright view`.

use std::io::{self, BufWriter, IsTerminal};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{self, BoardSize, PuzzleName};
use super::failure::{Exit, Failure};
use super::source::Source;
use super::{Job, console};
use crate::Options;
use crate::puzzle::Puzzle;
use crate::render::{self, Page};
use crate::scene::Replay;
use crate::text::counted;

/// The most cases in one page.
const PAGE_CASES: usize = 500;

/// Replay a case in the terminal, as a page to play in, or as a picture
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright view centipedes sets.txt
  gridwright view black-white board.txt answer.txt -o replay.html
  gridwright view black-white board.txt answer.txt --step 10 -o tenth.png
  gridwright view roses gardens.txt --case 3 -o walk.gif")]
pub(super) struct View {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// The input; - is standard input
    input: PathBuf,
    /// The answer to show, right or wrong [default: solve first]
    answer: Option<PathBuf>,
    /// The file to write: .html, .svg, .png or .gif [default: the terminal]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The case to show, from 1 [default: all in a page, else the first]
    #[arg(long, value_name = "K", value_parser = args::positive)]
    case: Option<usize>,
    /// The step to show or to start at, from 0 [default: the last in a picture]
    #[arg(long, value_name = "K")]
    step: Option<usize>,
    /// The time to solve each case in, when there is no answer
    #[arg(long, value_name = "TIME", value_parser = args::duration, default_value = "2s")]
    time: Duration,
    #[command(flatten)]
    size: BoardSize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Medium {
    Terminal,
    Html,
    Svg,
    Png,
    Gif,
}

impl Job for View {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let medium = self.output.as_deref().map_or(Ok(Medium::Terminal), medium_of)?;
        let first = self.case.unwrap_or(1);
        let last = if medium == Medium::Html && self.case.is_none() { PAGE_CASES } else { first };
        let mut replays = self.replays::<P>(first..=last)?;
        let replay = &mut *replays[0];
        let last_step = replay.last_step();
        if let Some(step) = self.step.filter(|&step| step > last_step) {
            return Err(Failure::new(format!(
                "there is no step {step}: the steps run from 0 to {last_step}"
            )));
        }
        let (start, still) = (self.step.unwrap_or(0), self.step.unwrap_or(last_step));
        let bytes = match medium {
            Medium::Terminal => return self.in_terminal(replay),
            Medium::Svg => render::svg(&replay.frame(still)).into_bytes(),
            Medium::Png => render::png(&replay.frame(still))?,
            Medium::Gif => render::gif(replay, start)?,
            Medium::Html => {
                let name = |path: &PathBuf| {
                    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
                };
                let files = std::iter::once(&self.input).chain(&self.answer).map(name).collect();
                Page {
                    profile: &P::PROFILE,
                    files,
                    first_case: first,
                    step: start,
                    replays: &replays,
                }
                .html()
                .into_bytes()
            }
        };
        self.output.iter().try_for_each(|path| console::save(path, &bytes))?;
        Ok(Exit::DONE)
    }
}

impl View {
    /// The replays of those of the `wanted` cases that the input has; at least one.
    fn replays<P: Puzzle>(
        &self,
        wanted: RangeInclusive<usize>,
    ) -> Result<Vec<Box<dyn Replay>>, Failure> {
        let source = Source::new(Some(&self.input));
        let mut answer = match &self.answer {
            None => None,
            Some(path) => {
                let (_, answer) = Source::pair(Some(&self.input), path)?;
                Some((answer.scanner()?, answer))
            }
        };
        let mut cases = P::read(source.scanner()?, self.size.checked(&P::PROFILE)?);
        let options = Options::new().time(self.time).threads(console::cores());
        let (mut replays, mut count) = (Vec::new(), 0);
        for case in cases.by_ref() {
            let case = case.map_err(|error| source.failure(&error))?;
            count += 1;
            if count > *wanted.end() {
                if self.case.is_none() {
                    console::say(format!(
                        "note: showing the first {}; --case picks another",
                        counted(replays.len(), P::PROFILE.noun)
                    ));
                }
                break;
            }
            // An earlier case's answer has to be read to get past it.
            if count < *wanted.start() && answer.is_none() {
                continue;
            }
            let mut replay =
                P::replay(&case, answer.as_mut().map(|(scanner, _)| scanner), &options);
            if let Err(error) = &replay
                && let Some((_, file)) = answer.take()
            {
                console::say(format!(
                    "warning: {}\nfrom case {count} on, our own answer is shown",
                    error.annotated(&file.name())
                ));
                replay = P::replay(&case, None, &options);
            }
            replays.extend(wanted.contains(&count).then_some(replay?));
        }
        source.warn(&cases);
        if replays.is_empty() {
            return Err(Failure::new(format!(
                "there is no case {}: the input has {}",
                wanted.start(),
                counted(count, P::PROFILE.noun)
            )));
        }
        Ok(replays)
    }

    fn in_terminal(&self, replay: &mut dyn Replay) -> Result<Exit, Failure> {
        if io::stdout().is_terminal() {
            render::animate(replay, self.step, &*console::catch_interrupts()?)?;
        } else {
            let steps = self.step.map_or(0..=replay.last_step(), |step| step..=step);
            render::write_frames(replay, steps, &mut BufWriter::new(io::stdout().lock()))?;
        }
        Ok(Exit::DONE)
    }
}

fn medium_of(path: &Path) -> Result<Medium, Failure> {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "html" | "htm" => Ok(Medium::Html),
        "svg" => Ok(Medium::Svg),
        "png" => Ok(Medium::Png),
        "gif" => Ok(Medium::Gif),
        _ => Err(Failure::at_path(path, "the name must end in .html, .svg, .png or .gif")),
    }
}
