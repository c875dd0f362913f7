//! Generating and judging one case with the tools of a problem file.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use walkdir::WalkDir;

use super::{External, Judge, TOOL_KEYS};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::problem::exact::Exact;
use crate::arena::problem::file::Judging;
use crate::arena::problem::interface::{Assessment, InputFacts, Problem, ToolCommand};
use crate::arena::problem::parameters::parameters;
use crate::arena::problem::tool::Tool;
use crate::arena::problem::tool_output::{failure, fault, keep_picture};
use crate::arena::problem::workspace::{ToolFiles, Workspace};
use crate::arena::process::{Log, Termination, TesterEnd};
use crate::arena::store::format::{Objective, ProblemFacts};
use crate::arena::store::paths::CaseFiles;
use crate::arena::variables::Variables;

impl External {
    /// Returns an input's parameters and derived variables, or `None` if the input is blank.
    fn variables_of(&self, input: &Path) -> Result<Option<Variables>, Error> {
        let mut variables = parameters(input, self.file.parameters.as_deref())?;
        variables.iter_mut().for_each(|variables| self.file.derived.apply(variables));
        Ok(variables)
    }

    /// Fails unless the tool ended with exit code 0.
    fn check_termination(
        &self,
        tool: &str,
        termination: Termination,
        log: &Log,
    ) -> Result<(), Error> {
        if termination == Termination::Exit(0) {
            Ok(())
        } else {
            Err(failure(tool, termination, log, self.tool_time))
        }
    }

    fn verdict(
        &self,
        tool: &str,
        termination: Termination,
        log: &Log,
    ) -> Result<Assessment, Error> {
        let assessed = self.file.rules.assess(tool, self.file.objective, termination, log);
        let mut assessment =
            assessed.unwrap_or_else(|| Err(failure(tool, termination, log, self.tool_time)))?;
        assessment.warning.take_if(|_| self.has_warned_of_score.swap(true, Ordering::Relaxed));
        Ok(Assessment { variables: log.variables.clone(), ..assessment })
    }
}

/// Adds a hint to the error if the output is empty or not UTF-8. Scorers are rarely tested on such
/// outputs, and AtCoder's scorers report them as a missing file.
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

/// Returns the seed of a case. A generated case's name is its seed with leading zeros.
fn seed_of(case: &str) -> String {
    case.parse::<u64>().map_or(case.into(), |seed| seed.to_string())
}

fn for_case(tool: &Tool, files: &CaseFiles, space: &mut Workspace) -> Result<Vec<OsString>, Error> {
    let [input, output] =
        [&files.input, &files.output].map(|path| std::path::absolute(path).unwrap_or(path.clone()));
    let (case, seed) = (space.case().to_owned(), seed_of(space.case()));
    let values = [
        ("input", input.as_ref()),
        ("output", output.as_ref()),
        ("case", case.as_ref()),
        ("seed", seed.as_ref()),
    ];
    tool.prepare(&values, space)
}

impl Problem for External {
    fn name(&self) -> &str {
        &self.file.name
    }

    fn facts(&self) -> ProblemFacts {
        let file = Some(self.path.to_string_lossy().into_owned());
        let (judge, rules) = match &self.judge {
            Judge::Tool(judge) => (judge, &self.file.rules),
            Judge::Exact(exact) => return ProblemFacts { file, ..exact.facts(&self.file.name) },
        };
        // Without either key, a silent 0 is not judged when minimising. So calling it valid changes
        // no recorded verdict, and earlier runs stay comparable.
        let only_decides_zero =
            self.file.objective == Objective::Min && rules.failure_score.is_none();
        let stated = serde_json::json!([
            judge.written.words,
            judge.file_hashes(&self.folder),
            rules.failure_score.map(|score| [score]),
            rules.failure_has_reason && !only_decides_zero,
            rules.failure_exits,
            rules.pattern,
        ]);
        let sha1 = Some(sha1_of_bytes(stated.to_string()));
        let tester = self.is_interactive().then(|| judge.resolved.words.clone());
        ProblemFacts {
            title: self.file.name.clone(),
            objective: self.file.objective,
            file,
            sha1: sha1.clone(),
            judge_sha1: sha1.clone(),
            scorer_sha1: sha1,
            scoring: self.file.scoring,
            tester: tester.unwrap_or_default(),
            ..ProblemFacts::default()
        }
    }

    fn commands(&self) -> Vec<ToolCommand> {
        let judge = self.judge.tool();
        let tools =
            TOOL_KEYS.into_iter().zip([self.generator.as_ref(), judge, self.visualizer.as_ref()]);
        let command = |(key, tool): (_, Option<&Tool>)| {
            Some(ToolCommand { key, words: tool?.resolved.words.clone() })
        };
        tools
            .filter_map(command)
            .chain(self.exact().into_iter().flat_map(Exact::commands))
            .collect()
    }

    fn exact(&self) -> Option<&Exact> {
        if let Judge::Exact(exact) = &self.judge { Some(exact) } else { None }
    }

    fn is_interactive(&self) -> bool {
        matches!(self.file.judging, Judging::Tester(_))
    }

    fn tester_makes_case(&self) -> bool {
        self.generator.is_none() && self.judge.tool().is_some_and(|it| it.written.uses("seed"))
    }

    fn judge_time(&self) -> Duration {
        self.tool_time
    }

    fn score_pattern(&self) -> Option<String> {
        self.file.rules.pattern.clone()
    }

    fn generate(
        &self,
        seed: u64,
        input: &Path,
        space: &mut Workspace,
    ) -> Result<InputFacts, Error> {
        if self.tester_makes_case() {
            // What this tester sends may depend on the solver's moves, so the seed identifies the
            // input.
            return fs::write(input, format!("{seed}\n")).at(input).map(|()| InputFacts::default());
        }
        let generator = self.generator.as_ref().ok_or_else(|| {
            Error::at(&self.path, "there is no `generate` to make inputs from seeds; use --inputs")
        })?;
        let folder = space.folder()?;
        let (seed, case) = (seed.to_string(), space.case().to_owned());
        let seed_file = folder.join("seeds.txt");
        if generator.written.uses("seed_file") {
            fs::write(&seed_file, format!("{seed}\n")).at(&seed_file)?;
        }
        let values = [
            ("seed", OsStr::new(&seed)),
            ("seed_file", seed_file.as_ref()),
            ("case", case.as_ref()),
        ];
        let command = generator.prepare(&values, space)?;
        let output = self.file.generated.is_none().then_some(input);
        let (termination, log) = space.run_tool(
            command,
            ToolFiles { output, ..ToolFiles::default() },
            self.tool_time,
        )?;
        self.check_termination("generator", termination, &log)?;
        if let Some(name) = &self.file.generated {
            if !folder.join(name).is_file() {
                return Err(fault("generator", &format!("left no {}", name.display()), &log));
            }
            fs::copy(folder.join(name), input).at(input)?;
        }
        let variables = self
            .variables_of(input)?
            .ok_or_else(|| fault("generator", "made an empty input", &log))?;
        Ok(InputFacts { variables, generator_variables: log.variables, ..InputFacts::default() })
    }

    fn inspect(&self, input: &Path) -> Result<InputFacts, Error> {
        if self.tester_makes_case() {
            return Err(Error::at(&self.path, "this tester makes its own cases, so give --seeds"));
        }
        let variables = self.variables_of(input)?.or(self.exact().map(|_| Variables::default()));
        let variables = variables.ok_or_else(|| Error::at(input, "this input is empty"))?;
        Ok(InputFacts { variables, ..InputFacts::default() })
    }

    fn tester(
        &self,
        files: &CaseFiles,
        space: &mut Workspace,
    ) -> Result<Option<(Vec<OsString>, Duration)>, Error> {
        let tester = self.judge.tool().filter(|_| self.is_interactive());
        let command = tester.map(|tester| for_case(tester, files, space)).transpose()?;
        Ok(command.map(|command| (command, self.tool_time)))
    }

    fn collect(&self, files: &CaseFiles, space: &mut Workspace) -> Result<Variables, Error> {
        if !self.tester_makes_case() {
            return Ok(Variables::default());
        }
        let (folder, seed) = (space.folder()?, seed_of(space.case()));
        let mut variables = None;
        for (ending, kept) in [("in", &files.with_ending("in")), ("out", &files.output)] {
            let mut left = WalkDir::new(&folder).max_depth(2).into_iter().flatten();
            if let Some(saved) =
                left.find(|entry| entry.file_name() == &*format!("{seed}.{ending}"))
            {
                _ = fs::remove_file(kept);
                fs::copy(saved.path(), kept).at(kept)?;
                variables = variables
                    .or((ending == "in").then(|| self.variables_of(kept)).transpose()?.flatten());
            }
        }
        Ok(variables.unwrap_or_default())
    }

    fn assess(
        &self,
        files: &CaseFiles,
        tester: Option<&TesterEnd>,
        space: &mut Workspace,
    ) -> Result<Assessment, Error> {
        let assessed = match (&self.judge, tester) {
            (Judge::Exact(exact), _) => exact.assess(files, space, self.tool_time),
            (_, Some(tester)) if !tester.started_solver => {
                self.check_termination("tester", tester.termination, &tester.log)?;
                return Err(fault("tester", "never started the solver", &tester.log));
            }
            (_, Some(tester)) => self.verdict("tester", tester.termination, &tester.log),
            (Judge::Tool(scorer), None) => {
                let command = for_case(scorer, files, space)?;
                let (termination, log) =
                    space.run_tool(command, ToolFiles::default(), self.tool_time)?;
                self.verdict("scorer", termination, &log)
                    .map_err(|fault| with_odd_output(fault, files))
            }
        };
        // AtCoder's testers drop the pipes at an illegal move, and exit in silence if the solver
        // dies of that. Their visualizer still gives the reason.
        let is_silent = tester.is_some_and(|tester| {
            matches!(tester.termination, Termination::Exit(1..))
                && !tester.ended_first
                && tester.log.text.trim().is_empty()
        });
        let is_drawn = is_silent || (space.wants_picture && assessed.is_ok());
        let mut assessment = match self.visualizer.as_ref().filter(|_| is_drawn) {
            Some(visualizer) => {
                let command = for_case(visualizer, files, space)?;
                let (termination, log) =
                    space.run_tool(command, ToolFiles::default(), self.tool_time)?;
                let rejection = self.file.rules.stated_rejection(self.file.objective, &log);
                let assessment = rejection.filter(|_| is_silent).map_or(assessed, Ok)?;
                let failure = self.check_termination("visualizer", termination, &log).err();
                let warning = assessment.warning.or(failure.map(|failure| failure.to_string()));
                Assessment { warning, ..assessment }
            }
            None => assessed?,
        };
        let (folder, left) = space.left_behind()?;
        if space.wants_picture {
            assessment.picture = keep_picture(
                self.file.picture.as_ref().map(|name| folder.join(name)),
                left,
                files,
            )?;
        }
        Ok(assessment)
    }
}
