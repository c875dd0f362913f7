//! `gridwright view`.

use std::io::{self, BufWriter, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::args::{self, BoardSize, ProblemName};
use super::console;
use super::failure::{Exit, Failure};
use super::input_file::InputFile;
use super::job::{Job, dispatch};
use super::problem::judge_output;
use crate::arena::cores;
use crate::output::Output;
use crate::puzzle::Puzzle;
use crate::puzzle::replay::{self, Remarks, Settings};
use crate::puzzle::scene::Replay;
use crate::{InputError, Options, render};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright view centipedes sets.txt
  gridwright view black-white board.txt answer.txt -o replay.html
  gridwright view black-white board.txt answer.txt --step 10 -o tenth.png
  gridwright view roses gardens.txt --case 3 -o walk.gif
  gridwright view problem.toml in/0000.txt out.txt -o picture.html")]
pub(super) struct View {
    #[command(flatten)]
    pub puzzle: ProblemName,
    /// The input file, or - for standard input
    input: PathBuf,
    /// The answer to show, right or wrong [default: Gridwright's own]
    answer: Option<PathBuf>,
    /// The file to write: .html, .svg, .png or .gif [default: the terminal]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The case to show. The first is 1 [default: the first that fails]
    #[arg(long, value_name = "K", value_parser = args::positive)]
    case: Option<usize>,
    /// The step to show or to start at. The first is 0 [default: for a picture, the last]
    #[arg(long, value_name = "K")]
    step: Option<usize>,
    /// The time limit for solving each case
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
        let inputs = || std::iter::once(&self.input).chain(&self.answer);
        let output = self.output.as_ref().map(|path| Output::new(path, inputs())).transpose()?;
        let source = InputFile::new(Some(&self.input));
        let pair = self.answer.as_ref().map(|path| InputFile::pair(Some(&self.input), path));
        let answer_source = pair.transpose()?.map(|(_, answer)| answer);
        let answer = answer_source.as_ref().map(InputFile::reader).transpose()?;
        let settings = Settings {
            side: self.size.checked(&P::PROFILE)?,
            case: self.case,
            options: Options::new().time(self.time).threads(cores()),
            input_name: file_name(&source),
            answer_name: answer_source.as_ref().map(file_name).unwrap_or_default(),
            ..Settings::default()
        };
        let mut cases = P::read(source.scanner()?, settings.side);
        let bad_input = |error: InputError| source.failure(&error);
        let announce = |remarks: &Remarks| announce(remarks, &source, answer_source.as_ref());

        let bytes = if medium == Medium::Html {
            let mut page = with_spinner(|| replay::page::<P>(&mut cases, answer, &settings))
                .map_err(bad_input)?;
            announce(&page.remarks);
            page.data["step"] = self.step_within(page.last_step)?.into();
            crate::web::document::replay_page(&P::PROFILE, &page.data).into_bytes()
        } else {
            let (mut replay, remarks) =
                with_spinner(|| replay::single::<P>(&mut cases, answer, &settings))
                    .map_err(bad_input)?;
            announce(&remarks);
            let step = self.step_within(replay.last_step())?;
            let mut still = || match step {
                Some(step) => replay.frame(step),
                None => replay.still(),
            };
            match medium {
                Medium::Svg => render::svg(&still()).into_bytes(),
                Medium::Png => render::png(&still())?,
                Medium::Gif => gif(&mut *replay, step.unwrap_or(0))?,
                _ => return in_terminal(&mut *replay, step),
            }
        };
        output.iter().try_for_each(|output| output.write(&bytes))?;
        Ok(Exit::DONE)
    }
}

impl View {
    /// For a problem file, writes the picture that its own tools draw.
    pub fn execute(&self) -> Result<Exit, Failure> {
        let Some(path) = self.puzzle.file() else { return dispatch(&self.puzzle.name, self) };
        let Some(answer) = self
            .answer
            .as_ref()
            .filter(|_| self.case.is_none() && self.step.is_none() && !self.size.is_given())
        else {
            return Err(Failure::new(
                "with a problem file, view takes INPUT, ANSWER and -o, and nothing else",
            ));
        };
        let output = self
            .output
            .as_ref()
            .map(|name| Output::new(name, [&self.input, answer]))
            .transpose()?;
        let (assessment, picture) = judge_output(path, &self.input, answer, None, true)?;
        if !assessment.detail.is_empty() {
            console::say(crate::text::printable(&format!(
                "{}: {}",
                assessment.verdict.words(),
                assessment.detail
            )));
        }
        let (ending, bytes) = picture.ok_or_else(|| {
            Failure::at_path(path, "this problem's tools drew no picture of the answer")
        })?;
        let fits = |name: &PathBuf| {
            let wanted = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            wanted == ending || (wanted.starts_with("htm") && ["html", "svg"].contains(&&*ending))
        };
        match output {
            Some(output) if self.output.as_ref().is_some_and(fits) => {
                Ok(output.write(bytes).map(|()| Exit::DONE)?)
            }
            None if !io::stdout().is_terminal() => console::print(bytes),
            _ => Err(Failure::new(format!(
                "this problem's picture is .{ending}, so give -o picture.{ending}"
            ))),
        }
    }

    fn step_within(&self, last_step: usize) -> Result<Option<usize>, Failure> {
        match self.step {
            Some(step) if step > last_step => Err(Failure::new(format!(
                "there is no step {step}: the steps run from 0 to {last_step}"
            ))),
            step => Ok(step),
        }
    }
}

/// Returns the name without its folders, which a shared page should not reveal.
fn file_name(source: &InputFile) -> String {
    Path::new(&source.name()).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn with_spinner<T>(work: impl FnOnce() -> T) -> T {
    let spinner = console::progress_bar(0, "{spinner} solving and judging, {elapsed}");
    spinner.enable_steady_tick(Duration::from_millis(200));
    let result = work();
    spinner.finish_and_clear();
    result
}

fn announce(remarks: &Remarks, input: &InputFile, answer: Option<&InputFile>) {
    input.print_warnings(&remarks.input_warnings);
    if let Some(answer) = answer {
        answer.print_warnings(&remarks.answer_warnings);
        answer.print_warnings(remarks.answer_error.as_slice());
    }
    let selection = remarks.selection.as_ref().map(|it| format!("{it}; --case picks another"));
    remarks.notes.iter().chain(&selection).for_each(|note| console::say(format!("note: {note}")));
}

fn gif(replay: &mut dyn Replay, first_step: usize) -> Result<Vec<u8>, Failure> {
    let stop = console::catch_interrupts()?;
    let bar = console::progress_bar(0, "[{bar:30}] frame {pos} of {len}");
    let bytes = render::gif(replay, first_step, &mut |done, frames| {
        bar.set_length(frames as u64);
        bar.set_position(done as u64);
        if stop.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    bar.finish_and_clear();
    if stop.load(Ordering::Relaxed) {
        return Err(Failure::new("interrupted").with_exit(Exit::INTERRUPTED));
    }
    Ok(bytes?)
}

fn in_terminal(replay: &mut dyn Replay, step: Option<usize>) -> Result<Exit, Failure> {
    if io::stdout().is_terminal() {
        render::animate(replay, step, &*console::catch_interrupts()?)?;
        return Ok(Exit::DONE);
    }
    let steps = step.map_or_else(|| render::steps_in_text(replay), |step| vec![step]);
    let frames = replay.last_step() + 1;
    if step.is_none() && steps.len() < frames {
        let shown = steps.len();
        console::say(format!("note: showing {shown} of {frames} frames; --step picks any"));
    }
    render::write_frames(replay, &steps, &mut BufWriter::new(io::stdout().lock()))?;
    Ok(Exit::DONE)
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
