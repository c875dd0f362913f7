//! A problem of the user's own, whose tools are the commands of a `.toml` file.

mod cases;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::command::Template;
use super::file::{Judging, ProblemFile, mistake};
use super::tool::Tool;
use super::tool_build::{build_if_needed, build_in};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::process::find_program;
use crate::arena::seeds::Seeds;
use crate::arena::solver::build::Build;
use crate::arena::store::format::ProblemFacts;
use crate::arena::tune::Parameter;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY: u64 = 1024 << 20;

pub(crate) struct External {
    pub(super) file: ProblemFile,
    path: PathBuf,
    folder: PathBuf,
    generator: Option<Tool>,
    /// The scorer or the tester.
    judge: Tool,
    visualizer: Option<Tool>,
    facts: ProblemFacts,
    has_warned_of_score: AtomicBool,
    /// How long a generator or scorer may take on one case.
    pub tool_time: Duration,
    pub tool_variables: BTreeMap<String, String>,
}

impl External {
    /// Reads a problem file, and builds its tools if they need it and the file says how.
    pub fn read(given: &Path) -> Result<Self, Error> {
        Self::read_with(given, true)
    }

    /// Reads a problem file whose tools have been built.
    pub fn read_built(given: &Path) -> Result<Self, Error> {
        Self::read_with(given, false)
    }

    /// Builds the tools even if they are up to date. Returns false if the file has no
    /// `build_tools`.
    pub fn build_tools(path: &Path) -> Result<bool, Error> {
        let build = ProblemFile::read(path)?.build_tools;
        let folder = path.parent().unwrap_or(path);
        build.map_or(Ok(false), |build| build_in(folder, &build).run(&[]).map(|()| true))
    }

    fn read_with(given: &Path, may_build: bool) -> Result<Self, Error> {
        let file = ProblemFile::read(given)?;
        let path = std::path::absolute(given).at(given)?;
        let folder = path.parent().unwrap_or(&path).canonicalize().at(given)?;
        let (Judging::Scorer(judge) | Judging::Tester(judge)) = &file.judging;
        if let Some(build) = file.build_tools.as_ref().filter(|_| may_build) {
            let tools: Vec<&Template> =
                file.generate.iter().chain([judge]).chain(&file.visualize).collect();
            build_if_needed(build, &tools, &folder)?;
        }
        let outputs: Vec<&Path> =
            file.generated.iter().chain(&file.picture).map(PathBuf::as_path).collect();
        let tool = |template: &Template| {
            let tool = check_program(template, &folder)
                .and_then(|()| Tool::new(template, &folder, &outputs));
            tool.map_err(|cause| mistake(given, template.line, cause))
        };
        let generator = file.generate.as_ref().map(tool).transpose()?;
        let (judge, visualizer) = (tool(judge)?, file.visualize.as_ref().map(tool).transpose()?);
        let tool_variables = generator.iter().chain([&judge]).flat_map(Tool::variables).collect();
        let facts = facts(
            &file,
            &path,
            &tool_variables,
            [generator.as_ref(), Some(&judge), visualizer.as_ref()],
        );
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
            facts,
            has_warned_of_score,
            tool_time,
            tool_variables,
        })
    }

    pub fn time_limit(&self) -> Duration {
        self.file.time.unwrap_or(DEFAULT_TIME)
    }

    pub fn memory_limit(&self) -> u64 {
        self.file.memory.unwrap_or(DEFAULT_MEMORY)
    }

    pub fn seeds(&self) -> Option<&Seeds> {
        self.file.seeds.as_ref()
    }

    /// Returns the parameters of the `tune` table.
    pub fn tuned(&self) -> &[Parameter] {
        &self.file.tune
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.file.judging, Judging::Tester(_))
    }

    /// Whether the tester is given a seed in place of an input, as Topcoder's is.
    pub fn tester_makes_case(&self) -> bool {
        self.generator.is_none() && self.judge.written.uses("seed")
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
        !self.is_interactive() && !self.judge.written.uses("output")
    }

    pub fn build(&self) -> Option<Build> {
        self.file.build.as_ref().map(|build| build_in(&self.folder, build))
    }

    /// Returns the solver command from the problem file. This call resolves the command's paths, so
    /// build the solver first.
    pub fn solver(&self) -> Option<Vec<OsString>> {
        let solver = self.file.solver.as_ref()?;
        let is_here = std::env::current_dir().is_ok_and(|here| here == self.folder);
        Some(if is_here {
            solver.filled(&[("dir", self.folder.as_os_str())])
        } else {
            solver.resolved(&self.folder).filled(&[])
        })
    }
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

/// `tools` are the generator, the judge and the visualizer.
fn facts(
    file: &ProblemFile,
    path: &Path,
    variables: &BTreeMap<String, String>,
    tools: [Option<&Tool>; 3],
) -> ProblemFacts {
    let (rules, [generator, judge, _]) = (&file.rules, tools);
    let of_all = format!(
        "{:?}",
        (rules.failure_score.unwrap_or(Some(0.0)), &rules.failure_exits, &file.generated)
    );
    let of_generator = |tool: &Tool| format!("{:?}", (tool.identity(), variables, &file.generated));
    let tester = judge.filter(|_| matches!(file.judging, Judging::Tester(_)));
    ProblemFacts {
        title: file.name.clone(),
        objective: file.objective,
        cost_noun: None,
        file: Some(path.to_string_lossy().into_owned()),
        sha1: Some(sha1_of_bytes(
            of_all + &tools.into_iter().flatten().map(Tool::words_and_code).collect::<String>(),
        )),
        judge_sha1: judge.map(|tool| sha1_of_bytes(format!("{rules:?}{}", tool.identity()))),
        generator_sha1: generator.map(|tool| sha1_of_bytes(of_generator(tool))),
        scoring: file.scoring,
        tester: tester.map(|tool| tool.resolved.words.clone()).unwrap_or_default(),
        fixed_inputs: false,
    }
}
