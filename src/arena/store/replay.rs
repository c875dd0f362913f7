//! Shell commands that replay a recorded case or resume a run, wherever the project is now.

use std::path::{Path, PathBuf};

use super::frozen::{Content, Frozen, path_of};
use super::paths::BEST_VARIABLE;
use super::recorded::{CASE_VARIABLE, Recorded, State};
use crate::arena::hash::sha1_of_file;
use crate::arena::process::SOLVER_PLACEHOLDER;
use crate::arena::shell::{fill_command, quoted, shell_line};

impl Recorded {
    /// Returns the project's folder, or its new path if it has been
    /// moved or copied.
    pub fn project(&self) -> Option<PathBuf> {
        let original = Path::new(self.manifest.origin.directory.as_deref()?);
        let folder = self.folders.first()?.canonicalize().ok()?;
        let problem = self.manifest.problem.file.as_deref().map(Path::new);
        let solver = self.manifest.solver_files.iter().flatten().map(|(name, _)| Path::new(name));
        let landmarks: Vec<&Path> = (solver.filter(|name| name.is_relative()))
            .chain(problem.and_then(|file| file.strip_prefix(original).ok()))
            .collect();
        let is_project = |candidate: &&Path| {
            *candidate == original || landmarks.iter().any(|name| candidate.join(name).is_file())
        };
        let moved = folder.ancestors().find(is_project);
        moved.or(Some(original).filter(|original| original.is_dir())).map(Path::to_owned)
    }

    /// Returns a function that rewrites a recorded path or word for the project's present place.
    pub fn relocator(&self) -> impl Fn(&str) -> String + use<> {
        let with_slash = |folder: &str| format!("{}/", folder.trim_end_matches('/'));
        let original = self.manifest.origin.directory.as_deref().map(with_slash);
        let present = self.project().map(|folder| with_slash(&folder.to_string_lossy()));
        let places = original.zip(present).filter(|(original, _)| original != "/");
        move |word| match &places {
            Some((original, present)) => word.replace(original, present),
            None => word.into(),
        }
    }

    /// Returns the command that runs the solver on this case again, from the current folder.
    pub fn replay_command(&self, case: &str) -> String {
        let manifest = &self.manifest;
        let relocate = self.relocator();
        let input = self.files(case).input;
        let whole_input = std::path::absolute(&input).unwrap_or_default();
        let solver: Vec<String> = if manifest.command.is_empty() {
            ["gridwright".to_owned()].into_iter().chain(manifest.own_arguments()).collect()
        } else {
            let (given, input) = (manifest.given_variables(), whole_input.to_string_lossy());
            let values = given.iter().map(|it| (&*it.name, &*it.value)).chain([("input", &*input)]);
            let words: Vec<String> = manifest.command.iter().map(|word| relocate(word)).collect();
            fill_command(&words, &values.collect::<Vec<_>>())
        };
        let seed = case.parse::<u64>().map_or(case.into(), |seed| seed.to_string());
        let for_case = |word: &String| {
            // The recorded output must not be overwritten.
            (relocate(word).replace("{output}", "/dev/stdout"))
                .replace("{case}", case)
                .replace("{seed}", &seed)
                .replace("{input}", &whole_input.to_string_lossy())
                .replace(SOLVER_PLACEHOLDER, &solver.join(" "))
        };
        let tester = &manifest.problem.tester;
        let mut words: Vec<String> = tester.iter().map(for_case).collect();
        if !tester.iter().any(|word| word.contains(SOLVER_PLACEHOLDER)) {
            words.extend(solver);
        }
        let mut command = format!("{}{CASE_VARIABLE}={}", self.assignments(|_| true), quoted(case));
        if let Ok(best) = self.files(case).best().canonicalize() {
            command += &format!(" {BEST_VARIABLE}={}", quoted(&best.to_string_lossy()));
        }
        let command = self.in_project(&format!("{command} {}", shell_line(&words)));
        format!("{command} < {}", quoted(&input.to_string_lossy()))
    }

    /// Returns a file of the run that the project no longer has in that version. A replay would
    /// then run another solver.
    pub fn changed_file(&self) -> Option<String> {
        let root = self.project().filter(|_| !self.manifest.command.is_empty())?;
        let has_changed = |name: &str, sha1: &str| {
            let path = path_of(&root, name);
            !path.is_file() || sha1_of_file(&path).is_ok_and(|now| now != sha1)
        };
        let mut named = self.manifest.solver_files.iter().flatten();
        named.find(|(name, sha1)| has_changed(name, sha1)).map(|it| it.0.clone()).or_else(|| {
            let frozen = Frozen::read(self.folders.first()?).ok()??;
            let mut files: Vec<_> =
                frozen.files().filter(|it| !it.1.is_untouched(&path_of(&root, it.0))).collect();
            files.sort_by_key(|(_, file)| file.content != Content::Code);
            files
                .into_iter()
                .find(|(name, file)| has_changed(name, &file.sha1))
                .map(|it| it.0.clone())
        })
    }

    /// Returns the command that runs the run's own version of the solver on this case again.
    pub fn frozen_replay_command(&self, case: &str) -> Option<String> {
        let can_replay = self.is_frozen() && !self.manifest.progress.is_split;
        let folder = self.folders.first().filter(|_| can_replay)?.to_string_lossy();
        Some(format!("gridwright history replay {} {}", quoted(&folder), quoted(case)))
    }

    /// Returns the command that resumes an unfinished run, if the record says enough.
    pub fn resume_command(&self) -> Option<String> {
        let manifest = &self.manifest;
        let is_resumable = matches!(self.state, State::Interrupted | State::StoppedEarly);
        if is_resumable && manifest.shards == 1 && self.is_frozen() {
            return Some(format!(
                "gridwright extend {}",
                quoted(&self.folders[0].to_string_lossy())
            ));
        }
        let (subcommand, rest) =
            manifest.origin.arguments.split_first().filter(|_| is_resumable)?;
        let folder = self.folders.first()?.canonicalize().ok()?;
        let is_in_sweep = manifest.purpose.is_ordinary() && !manifest.settings.is_empty();
        let out = if is_in_sweep { folder.parent()? } else { &folder };
        let base = self.project().or_else(|| std::env::current_dir().ok())?;
        let out = out.strip_prefix(base).unwrap_or(out).to_string_lossy().into_owned();
        let relocate = self.relocator();
        let stops = ["--stop-early", "--fail-fast"];
        let is_kept =
            |word: &&String| self.state == State::Interrupted || !stops.contains(&&***word);
        let mut words: Vec<String> = rest.iter().filter(is_kept).map(|it| relocate(it)).collect();
        let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.splice(end_of_flags..end_of_flags, ["--out".into(), out]);
        let is_given = |name: &str| {
            let is_named =
                |word: &String| word.trim_start_matches("--set=").starts_with(&format!("{name}="));
            words[..end_of_flags].iter().any(is_named)
        };
        let assignments = self.assignments(|name| {
            !is_given(name) && !manifest.settings.iter().any(|it| it.name == name)
        });
        let line = format!("{assignments}gridwright {} {}", quoted(subcommand), shell_line(&words));
        Some(self.in_project(&line))
    }

    /// For a built-in puzzle, returns the command that shows the recorded answer.
    pub fn view_command(&self, case: &str) -> Option<String> {
        let files = self.files(case);
        let size = self.manifest.size.map(|size| format!(" --size {size}")).unwrap_or_default();
        self.manifest.is_built_in().then(|| {
            format!(
                "gridwright view {} {} {}{size}",
                quoted(&self.manifest.puzzle),
                quoted(&files.input.to_string_lossy()),
                quoted(&files.output.to_string_lossy()),
            )
        })
    }

    /// Returns `NAME=VALUE ` for each recorded variable whose name is wanted.
    fn assignments(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let variables = self.manifest.variables().into_iter().filter(|it| is_wanted(&it.name));
        variables.map(|it| format!("{}={} ", quoted(&it.name), quoted(&it.value))).collect()
    }

    fn in_project(&self, command: &str) -> String {
        match self.project().filter(|folder| std::env::current_dir().is_ok_and(|it| it != *folder))
        {
            Some(folder) => format!("(cd {} && {command})", quoted(&folder.to_string_lossy())),
            None => command.into(),
        }
    }
}
