//! A problem of the user's own, whose tools are the commands of a `.toml` file.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command::Template;
use super::file::{Judging, ProblemFile, mistake};
use super::interface::{Assessment, InputFacts, Problem};
use super::parameters::parameters;
use super::tool_output::{find_picture, last_words};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::process::{Log, Termination, TesterEnd, find_program};
use crate::arena::seeds::Seeds;
use crate::arena::solver::build::Build;
use crate::arena::solver::command_files::{Role, files_of};
use crate::arena::solver::named_files::absolute;
use crate::arena::store::format::{ProblemFacts, Verdict};
use crate::arena::store::paths::CaseFiles;
use crate::arena::workspace::Workspace;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY: u64 = 1024 << 20;

pub(crate) struct External {
    /// With its tools' paths resolved.
    file: ProblemFile,
    path: PathBuf,
    folder: PathBuf,
    sha1: String,
    tool_files: Vec<PathBuf>,
    /// How long a generator or scorer may take on one case.
    pub tool_time: Duration,
}

impl External {
    /// Reads a problem file, and builds its tools if they are missing and it says how.
    pub fn read(given: &Path) -> Result<Self, Error> {
        let mut file = ProblemFile::read(given)?;
        let path = std::path::absolute(given).at(given)?;
        let folder = path.parent().unwrap_or(&path).canonicalize().at(given)?;
        let check = |tool: &Template| {
            find_program(tool.resolved(&folder).words[0].as_ref()).map_err(|cause| {
                let name = &tool.words[0];
                let is_beside = !name.contains('/') && folder.join(name).is_file();
                let hint = format!("cannot run {name}: it is not on the PATH; try ./{name}");
                mistake(given, tool.line, if is_beside { hint } else { cause })
            })
        };
        if tools(&mut file).any(|tool| check(tool).is_err())
            && let Some(build) = &file.build_tools
        {
            build_in(&folder, build).run(&[])?;
        }

        let mut essence =
            format!("{:?}", (file.failure_score, &file.failure_exits, &file.generated));
        let mut tool_files = Vec::new();
        for tool in tools(&mut file) {
            check(tool)?;
            essence += &format!("{:?}", tool.words);
            *tool = tool.resolved(&folder);
            let code = files_of(&tool.filled(&[])).into_iter().filter(|file| file.1 != Role::Data);
            let code: std::collections::BTreeSet<PathBuf> =
                code.map(|file| absolute(&file.0)).collect();
            essence
                .extend(code.iter().filter_map(|path| crate::arena::hash::sha1_of_file(path).ok()));
            tool_files.extend(code);
        }
        let tool_time =
            file.tool_time.unwrap_or(DEFAULT_TIME.max(2 * file.time.unwrap_or_default()));
        Ok(Self { file, path, folder, sha1: sha1_of_bytes(&essence), tool_files, tool_time })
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

    pub fn can_generate(&self) -> bool {
        self.file.generate.is_some()
    }

    /// Whether every seed would give the same input, but for chance or `GRIDWRIGHT_CASE`.
    pub fn ignores_seed(&self) -> bool {
        let uses_seed =
            |tool: &Template| ["seed", "seed_file", "case"].iter().any(|name| tool.uses(name));
        self.file.generate.as_ref().is_some_and(|tool| !uses_seed(tool))
    }

    /// Whether the scorer is never told where the solver's output is.
    pub fn ignores_output(&self) -> bool {
        matches!(&self.file.judging, Judging::Scorer(tool) if !tool.uses("output"))
    }

    pub fn build(&self) -> Option<Build> {
        self.file.build.as_ref().map(|build| build_in(&self.folder, build))
    }

    /// The solver that the file names. Its paths are looked up now, so build it first.
    pub fn solver(&self) -> Option<Vec<OsString>> {
        let solver = self.file.solver.as_ref()?;
        let is_here = std::env::current_dir().is_ok_and(|here| here == self.folder);
        Some(if is_here {
            solver.filled(&[("dir", self.folder.as_os_str())])
        } else {
            solver.resolved(&self.folder).filled(&[])
        })
    }

    /// Fails unless the tool ended with exit code 0.
    fn check_ending(&self, tool: &str, ending: Termination, log: &Log) -> Result<(), Error> {
        let what = match ending {
            Termination::Exit(0) => return Ok(()),
            Termination::TooSlow { .. } => {
                format!("did not finish within {}", humantime::format_duration(self.tool_time))
            }
            ending => format!("failed ({ending})"),
        };
        Err(fault(tool, &what, log))
    }

    fn read_score(&self, tool: &str, ending: Termination, log: &Log) -> Result<Assessment, Error> {
        let is_rejected = matches!(ending, Termination::Exit(code) if self.file.failure_exits.contains(&code))
            || (log.score.is_some() && log.score == self.file.failure_score);
        if is_rejected {
            let mut reason = last_words(log);
            if reason.is_empty() {
                let sign = log.score.map_or(ending.to_string(), |score| format!("Score = {score}"));
                reason = format!("the {tool} gave {sign}");
            }
            return Ok(Assessment::failed(Verdict::Wrong, reason));
        }
        self.check_ending(tool, ending, log)?;
        let place = if tool == "tester" { " on standard error" } else { "" };
        let no_score = || fault(tool, &format!("printed no `Score = NUMBER`{place}"), log);
        Ok(Assessment { score: log.score.ok_or_else(no_score)?, ..Assessment::default() })
    }

    /// Keeps the picture beside the case's files, and returns its ending.
    fn keep_picture(
        &self,
        files: &CaseFiles,
        space: &mut Workspace,
    ) -> Result<Option<Box<str>>, Error> {
        let (folder, left) = space.left_behind()?;
        let named = self.file.picture.as_ref().map(|name| folder.join(name));
        let Some((picture, ending)) = find_picture(named, left) else {
            return Ok(None);
        };
        let kept = files.picture(&ending);
        fs::copy(picture, &kept).at(&kept)?;
        Ok(Some(ending.into()))
    }
}

fn tools(file: &mut ProblemFile) -> impl Iterator<Item = &mut Template> {
    let (Judging::Scorer(judge) | Judging::Tester(judge)) = &mut file.judging;
    file.generate.iter_mut().chain([judge]).chain(&mut file.visualize)
}

fn build_in(folder: &Path, template: &Template) -> Build {
    let mut command = template.filled(&[("dir", folder.as_os_str())]);
    command[0] = template.resolved(folder).words.swap_remove(0).into();
    Build { command, folder: Some(folder.to_owned()) }
}

fn fault(tool: &str, what: &str, log: &Log) -> Error {
    let said = last_words(log);
    Error::of_problem(format!("{tool} {what}{}{said}", if said.is_empty() { "" } else { ": " }))
}

/// Scorers are seldom tried on such outputs: AtCoder's take one that is not UTF-8 for a missing file.
fn with_odd_output(mut fault: Error, files: &CaseFiles) -> Error {
    if let Error::Unjudged { reason, .. } = &mut fault
        && let Ok(output) = fs::read(&files.output)
    {
        let oddity = match str::from_utf8(&output) {
            Ok(text) if text.trim().is_empty() => "is empty".into(),
            Ok(_) => return fault,
            Err(error) => format!("is not UTF-8 at byte {}", error.valid_up_to() + 1),
        };
        *reason += &format!(" (the solver's output {oddity}, which may be the cause)");
    }
    fault
}

fn for_case(tool: &Template, files: &CaseFiles, case: &str) -> Vec<OsString> {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.to_owned());
    let input = absolute(&files.input);
    let output = absolute(&files.output);
    tool.filled(&[("input", input.as_ref()), ("output", output.as_ref()), ("case", case.as_ref())])
}

impl Problem for External {
    fn name(&self) -> &str {
        &self.file.name
    }

    fn facts(&self) -> ProblemFacts {
        ProblemFacts {
            title: self.file.name.clone(),
            objective: self.file.objective,
            cost_noun: None,
            file: Some(self.path.to_string_lossy().into_owned()),
            sha1: Some(self.sha1.clone()),
            judge_sha1: None,
            generator_sha1: None,
            scoring: self.file.scoring,
            tester: match &self.file.judging {
                Judging::Tester(tester) => tester.words.clone(),
                Judging::Scorer(_) => Vec::new(),
            },
        }
    }

    fn tool_files(&self) -> Vec<PathBuf> {
        self.tool_files.clone()
    }

    fn generate(
        &self,
        seed: u64,
        input: &Path,
        space: &mut Workspace,
    ) -> Result<InputFacts, Error> {
        let generator = self.file.generate.as_ref().ok_or_else(|| {
            Error::at(&self.path, "there is no `generate` to make inputs from seeds; use --inputs")
        })?;
        let folder = space.folder()?;
        let seed = seed.to_string();
        let seed_file = folder.join("seeds.txt");
        if generator.uses("seed_file") {
            fs::write(&seed_file, format!("{seed}\n")).at(&seed_file)?;
        }
        let command = generator.filled(&[
            ("seed", OsStr::new(&seed)),
            ("seed_file", seed_file.as_ref()),
            ("case", space.case().as_ref()),
        ]);
        let output = self.file.generated.is_none().then_some(input);
        let (ending, log) = space.run_tool(command, output, self.tool_time)?;
        self.check_ending("generator", ending, &log)?;
        if let Some(name) = &self.file.generated {
            if !folder.join(name).is_file() {
                return Err(fault("generator", &format!("left no {}", name.display()), &log));
            }
            fs::copy(folder.join(name), input).at(input)?;
        }
        let variables = parameters(input, self.file.parameters.as_deref())?
            .ok_or_else(|| fault("generator", "made an empty input", &log))?;
        Ok(InputFacts { variables, generator_variables: log.variables, ..InputFacts::default() })
    }

    fn parameters(&self, input: &Path) -> Result<crate::arena::variables::Variables, Error> {
        Ok(self.inspect(input)?.variables)
    }

    fn inspect(&self, input: &Path) -> Result<InputFacts, Error> {
        let variables = parameters(input, self.file.parameters.as_deref())?
            .ok_or_else(|| Error::at(input, "this input is empty"))?;
        Ok(InputFacts { variables, ..InputFacts::default() })
    }

    fn tester(&self, files: &CaseFiles, case: &str) -> Option<(Vec<OsString>, Duration)> {
        let Judging::Tester(tester) = &self.file.judging else { return None };
        Some((for_case(tester, files, case), self.tool_time))
    }

    fn assess(
        &self,
        files: &CaseFiles,
        tester: Option<&TesterEnd>,
        space: &mut Workspace,
    ) -> Result<Assessment, Error> {
        let scored = |tool, ending, log: &Log| {
            let assessment = self.read_score(tool, ending, log)?;
            Ok::<_, Error>(Assessment { variables: log.variables.clone(), ..assessment })
        };
        let mut assessment = match (tester, &self.file.judging) {
            (Some(tester), _) if !tester.started_solver => {
                self.check_ending("tester", tester.termination, &tester.log)?;
                return Err(fault("tester", "never started the solver", &tester.log));
            }
            (Some(tester), _) => scored("tester", tester.termination, &tester.log)?,
            (None, Judging::Scorer(scorer) | Judging::Tester(scorer)) => {
                let command = for_case(scorer, files, space.case());
                let (ending, log) = space.run_tool(command, None, self.tool_time)?;
                scored("scorer", ending, &log).map_err(|fault| with_odd_output(fault, files))?
            }
        };
        if let Some(visualizer) = &self.file.visualize {
            let command = for_case(visualizer, files, space.case());
            let (ending, log) = space.run_tool(command, None, self.tool_time)?;
            let failure = self.check_ending("visualizer", ending, &log).err();
            assessment.warning = failure.map(|failure| failure.to_string());
        }
        assessment.picture = self.keep_picture(files, space)?;
        Ok(assessment)
    }
}
