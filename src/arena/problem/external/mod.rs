//! A problem of the user's own, whose tools are the commands of a `.toml` file.

mod cases;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::command::Template;
use super::exact::Exact;
use super::file::{DEFAULT_MEMORY, DEFAULT_TIME, Judging, ProblemFile, mistake};
use super::interface::Problem;
use super::tool::Tool;
use super::tool_build::{build_if_needed, build_in};
use crate::arena::error::{AtPath, Error};
use crate::arena::process::find_program;
use crate::arena::project::{Build, Checkout, Patterns};
use crate::arena::seeds::Seeds;

/// What the generator, the judge and the visualiser are called in a frozen project's list.
const TOOL_KEYS: [&str; 3] = ["generate", "score", "visualize"];

pub(crate) struct External {
    pub(super) file: ProblemFile,
    path: PathBuf,
    folder: PathBuf,
    generator: Option<Tool>,
    judge: Judge,
    visualizer: Option<Tool>,
    has_warned_of_score: AtomicBool,
    /// How long a generator or scorer may take on one case.
    pub tool_time: Duration,
}

enum Judge {
    /// The scorer or the tester.
    Tool(Tool),
    Exact(Exact),
}

impl Judge {
    fn tool(&self) -> Option<&Tool> {
        if let Self::Tool(tool) = self { Some(tool) } else { None }
    }
}

impl External {
    /// Reads a problem file, and builds its tools if they need it and the file says how.
    pub fn read(given: &Path) -> Result<Self, Error> {
        let (file, folder) = (ProblemFile::read(given)?, folder_of(given)?);
        let judges = match &file.judging {
            Judging::Scorer(judge) | Judging::Tester(judge) => vec![judge.clone()],
            Judging::Exact(rules) => {
                let tools = rules.checker.iter().chain(&rules.reference).cloned();
                tools.map(|words| Template { words, line: 0 }).collect()
            }
        };
        if let Some(build) = &file.build_tools {
            let tools: Vec<&Template> =
                file.generate.iter().chain(&judges).chain(&file.visualize).collect();
            build_if_needed(build, &tools, &folder)?;
        }
        Self::new(file, given, folder, None)
    }

    /// Reads the frozen copy of the problem file at `path`, whose tools are those of the copy.
    pub fn frozen(path: &Path, checkout: &Checkout) -> Result<Self, Error> {
        let copy = checkout.path(path);
        let mut file = ProblemFile::read(&copy)?;
        let judge = match &mut file.judging {
            Judging::Scorer(judge) | Judging::Tester(judge) => Some(judge),
            Judging::Exact(_) => None,
        };
        let tools = [file.generate.as_mut(), judge, file.visualize.as_mut()];
        for (key, tool) in TOOL_KEYS.into_iter().zip(tools) {
            tool.into_iter().for_each(|tool| tool.words = checkout.command(key, &tool.words));
        }
        Self::new(file, path, folder_of(&copy)?, Some(checkout))
    }

    /// Builds the tools even if they are up to date.
    pub fn build_tools(path: &Path) -> Result<(), Error> {
        let build = ProblemFile::read(path)?.build_tools;
        build.map_or(Ok(()), |build| build_in(path.parent().unwrap_or(path), &build).run(&[]))
    }

    /// `folder` is where the file's paths start.
    fn new(
        file: ProblemFile,
        given: &Path,
        folder: PathBuf,
        checkout: Option<&Checkout>,
    ) -> Result<Self, Error> {
        let path = folder.join(given.file_name().unwrap_or_default());
        let outputs: Vec<&Path> =
            file.generated.iter().chain(&file.picture).map(PathBuf::as_path).collect();
        let tool = |template: &Template| {
            let tool = check_program(template, &folder)
                .and_then(|()| Tool::new(template, &folder, &outputs));
            tool.map_err(|cause| mistake(given, template.line, cause))
        };
        let generator = file.generate.as_ref().map(tool).transpose()?;
        let judge = match &file.judging {
            Judging::Scorer(judge) | Judging::Tester(judge) => Judge::Tool(tool(judge)?),
            Judging::Exact(rules) => {
                Judge::Exact(Exact::new(rules.clone(), folder.clone(), checkout)?)
            }
        };
        let visualizer = file.visualize.as_ref().map(tool).transpose()?;
        let tool_time =
            file.tool_time.unwrap_or(DEFAULT_TIME.max(2 * file.time.unwrap_or_default()));
        let has_warned_of_score = AtomicBool::new(false);
        Ok(Self {
            file,
            path,
            folder,
            generator,
            judge,
            visualizer,
            has_warned_of_score,
            tool_time,
        })
    }

    pub fn time_limit(&self) -> Duration {
        self.file.time.unwrap_or(DEFAULT_TIME)
    }

    pub fn memory_limit(&self) -> u64 {
        self.file.memory.unwrap_or(DEFAULT_MEMORY)
    }

    /// A file of seeds is read only now, since a recorded run does not need it.
    pub fn seeds(&self) -> Result<Option<Seeds>, Error> {
        let read = |text: &String| {
            let file = || Seeds::from_argument(&self.folder.join(text).to_string_lossy());
            text.parse().or_else(|_| file()).at(&self.path)
        };
        self.file.seeds.as_ref().map(read).transpose()
    }

    /// Returns the folder of the inputs that are the whole contest.
    pub fn inputs(&self) -> Option<PathBuf> {
        let here = std::env::current_dir().unwrap_or_default();
        let inputs = self.file.inputs.as_ref()?;
        Some(self.folder.strip_prefix(here).unwrap_or(&self.folder).join(inputs))
    }

    /// Makes an exact problem compare bytes.
    pub fn set_strict(&mut self, is_strict: bool) {
        if let Judge::Exact(exact) = &mut self.judge {
            exact.is_strict = is_strict;
        }
    }

    /// Returns the parameters of the `tune` table.
    pub fn tuned<Parameter: FromStr<Err: std::fmt::Display>>(
        &self,
    ) -> Result<Vec<Parameter>, Error> {
        let parse = |(text, line): &(String, usize)| {
            text.parse().map_err(|it| mistake(&self.path, *line, it))
        };
        self.file.tune.iter().map(parse).collect()
    }

    /// Returns `include`, `exclude` and `shared`, and the folder that they start from.
    pub fn patterns(&self) -> (&Patterns, &Path) {
        (&self.file.patterns, &self.folder)
    }

    pub fn takes_seeds(&self) -> bool {
        self.generator.is_some() || self.tester_makes_case()
    }

    /// Whether the generator is never told the seed, except through `GRIDWRIGHT_CASE`.
    pub fn ignores_seed(&self) -> bool {
        let uses_seed =
            |tool: &Template| ["seed", "seed_file", "case"].iter().any(|name| tool.uses(name));
        self.file.generate.as_ref().is_some_and(|tool| !uses_seed(tool))
    }

    /// Whether the scorer is never told where the solver's output is.
    pub fn ignores_output(&self) -> bool {
        !self.is_interactive() && self.judge.tool().is_some_and(|it| !it.written.uses("output"))
    }

    pub fn build(&self) -> Option<Build> {
        self.file.build.as_ref().map(|build| build_in(&self.folder, build))
    }

    /// Returns the solver command from the problem file. This call resolves the command's paths, so
    /// build the solver first.
    pub fn solver(&self) -> Option<Vec<String>> {
        let solver = self.file.solver.as_ref()?;
        let is_here = std::env::current_dir().is_ok_and(|here| here == self.folder);
        Some(if is_here {
            solver.in_folder(&self.folder)
        } else {
            solver.resolved(&self.folder).words
        })
    }
}

fn folder_of(file: &Path) -> Result<PathBuf, Error> {
    let path = std::path::absolute(file).at(file)?;
    path.parent().unwrap_or(&path).canonicalize().at(file)
}

fn check_program(tool: &Template, folder: &Path) -> Result<(), String> {
    let name = &tool.words[0];
    find_program(tool.resolved(folder).words[0].as_ref()).map(drop).map_err(|cause| {
        let is_beside = !name.contains('/') && folder.join(name).is_file();
        if is_beside {
            format!("cannot run {name}: it is not on the PATH; try ./{name}")
        } else {
            cause
        }
    })
}
