//! `gridwright init`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::{Exit, Failure};
use super::{args, console};
use crate::arena::problem::init::{self, Statement};
use crate::arena::problem::single_case::SingleCase;
use crate::arena::store::format::{Objective, Scoring, Verdict};
use crate::arena::{Error, External, quoted};
use crate::output::Output;
use crate::text::printable;

const DEFAULT_TOOLS: [&str; 3] = ["tools", "tester.jar", "tester/tester.jar"];

#[derive(Clone, Copy, clap::ValueEnum)]
enum Direction {
    /// A lower score is better
    Min,
    /// A higher score is better
    Max,
}

#[derive(clap::Args)]
#[command(after_help = "\
It ends by building the tools and trying them on one seed.

Examples:
  gridwright init tools --objective min --scoring relative --time 3s
  gridwright init tester.jar --objective max
  gridwright run problem.toml -- ./solver")]
pub(super) struct Init {
    /// AtCoder's tools folder, or Topcoder's tester [default: tools, or tester.jar]
    #[arg(value_name = "TOOLS")]
    tools: Option<PathBuf>,
    /// Whether a lower or a higher score is better, as the statement says
    #[arg(long, value_name = "WAY")]
    objective: Direction,
    /// How the contest adds up its cases, as the statement says
    #[arg(long, value_name = "KIND", ignore_case = true)]
    scoring: Option<Scoring>,
    /// The statement's time limit [default: 2s for AtCoder, 10s for Topcoder]
    #[arg(long, value_name = "TIME", value_parser = args::duration)]
    time: Option<Duration>,
    /// The problem's name [default: that of the folder that holds TOOLS]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// The file to write, which must not exist
    #[arg(short, long, value_name = "FILE", default_value = "problem.toml")]
    output: PathBuf,
}

impl Init {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let path = &self.output;
        if path.extension().is_none_or(|ending| ending != "toml") {
            return Err(Failure::at_path(path, "a problem file's name must end in .toml"));
        }
        if path.exists() {
            return Err(Failure::at_path(
                path,
                "this file exists. Remove it, or choose another with -o",
            ));
        }
        let usual = DEFAULT_TOOLS.iter().map(Path::new).find(|tools| tools.exists());
        let tools = self.tools.as_deref().or(usual).unwrap_or(Path::new(DEFAULT_TOOLS[0]));
        let output = Output::new(path, [tools])?;
        let real_tools = tools.canonicalize().map_err(|error| Failure::at_path(tools, error))?;
        let mut folders = real_tools.ancestors().skip(1).filter_map(Path::file_name);
        let contest = folders.find(|name| *name != "tester").unwrap_or("contest".as_ref());
        let statement = Statement {
            name: &self.name.clone().unwrap_or_else(|| contest.to_string_lossy().into_owned()),
            objective: match self.objective {
                Direction::Min => Objective::Min,
                Direction::Max => Objective::Max,
            },
            scoring: self.scoring,
            time: self.time.map(|time| {
                humantime::format_duration(time.max(Duration::from_millis(1))).to_string()
            }),
        };
        let draft = init::draft(tools, &Path::new(".").join(path).with_file_name(""), statement)?;
        output.write(&draft.text)?;
        let helper = draft.helper.map(|(name, text)| (path.with_file_name(name), text));
        if let Some((helper, text)) = helper.filter(|(helper, _)| !helper.exists()) {
            Output::new(&helper, [tools])?.write(text)?;
        }
        let file = quoted(&path.to_string_lossy());
        let picture_failure = try_tools(path).map_err(|error| match error {
            Error::Interrupted => error.into(),
            _ => Failure::new(printable(&format!(
                "{file} is written, but does not work yet: {error}"
            ))),
        })?;
        if let Some(failure) = picture_failure.filter(|_| draft.helper.is_some()) {
            output.write(draft.text.replace("\nvisualize = ", "\n# visualize = "))?;
            console::say(printable(&format!(
                "note: `visualize` is switched off, so there will be no pictures: {failure}"
            )));
        }
        let time = draft.time;
        console::say(printable(&format!(
            "Wrote {file}, with a time limit of {time}. Its tools work. Next: gridwright run {file} -- ./solver"
        )));
        Ok(Exit::DONE)
    }
}

/// Builds the tools, makes one input and judges an empty answer. Returns why there is no picture.
fn try_tools(path: &Path) -> Result<Option<String>, Error> {
    let problem = External::read(path)?;
    let Some(seed) = problem.seeds()?.map(|seeds| seeds.get(0)) else { return Ok(None) };
    let stop = console::catch_interrupts().map_err(|error| Error::Other(error.to_string()))?;
    let mut case = SingleCase::new(&problem, &stop)?;
    case.generate(seed)?;
    let assessment = case.judge(std::io::empty(), true)?;
    if assessment.verdict != Verdict::Accepted && assessment.has_no_score {
        return Err(Error::Other(format!(
            "for an empty answer, the tool printed no `Score = NUMBER`, but: {}. Set `score_regex` to the way that it prints a score",
            assessment.detail
        )));
    }
    Ok(assessment.warning.filter(|_| assessment.picture.is_none()))
}
