//! `gridwright history`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::HumanBytes;
use jiff::Timestamp;

use super::console;
use super::failure::{Exit, Failure};
use crate::arena::analysis::best_outputs::BestOutputs;
use crate::arena::analysis::{Archive, Reading, names};
use crate::arena::project::{self, Cache};
use crate::arena::run::scheduler::{Task, TaskResult};
use crate::arena::run::{Contender, Draft, Job, Machine};
use crate::arena::store::format::{Purpose, Verdict};
use crate::arena::store::paths::{CASES, CaseFiles, RUNS};
use crate::arena::store::reader::{history_folder, runs_beside, runs_under};
use crate::arena::store::recorded::without_copy_prefix;
use crate::arena::store::writer::update_manifest;
use crate::arena::store::{diff, upkeep};
use crate::arena::{listed, load_one, quoted, read_manifest};
use crate::text::{counted, printable};

/// Get back a run's source or the best outputs, compare sources, and free disk space
#[derive(clap::Subcommand)]
#[command(after_help = "`gridwright report runs` lists the runs.")]
pub(super) enum History {
    Best(super::best::Best),
    /// Write a run's files into a new or empty folder
    Restore {
        /// The run: its folder, its number, latest, previous or best
        #[arg(value_parser = run_name())]
        run: PathBuf,
        /// The folder to write
        #[arg(long, value_name = "DIR")]
        to: PathBuf,
    },
    /// Print what changed in the files, the commands and the variables from one run to another
    Diff {
        /// The earlier run
        #[arg(value_name = "RUN", value_parser = run_name())]
        from: PathBuf,
        /// The later run
        #[arg(value_name = "RUN", value_parser = run_name())]
        to: PathBuf,
    },
    /// Run one case again with the run's own version of the solver, and record nothing
    Replay {
        /// The run: its folder, its number, latest, previous or best
        #[arg(value_parser = run_name())]
        run: PathBuf,
        /// The case's name or seed
        case: String,
    },
    /// Change a run's note
    Note {
        /// The run: its folder, its number, latest, previous or best
        #[arg(value_parser = run_name())]
        run: PathBuf,
        /// The new note. An empty text removes the note
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Compare every later run with this one
    Pin {
        /// The run: its folder, its number, latest, previous or best
        #[arg(value_parser = run_name())]
        run: PathBuf,
    },
    /// Stop comparing later runs with this one
    Unpin {
        /// The run: its folder, its number, latest, previous or best
        #[arg(value_parser = run_name())]
        run: PathBuf,
    },
    /// Delete the outputs, pictures and frozen programs of old runs. Scores, inputs, sources and best outputs stay
    Prune {
        /// The folder of runs
        #[arg(value_name = "DIR", default_value = RUNS)]
        folder: PathBuf,
        /// How many of the latest runs to keep whole. The best run and the pinned run are also kept
        #[arg(long, value_name = "N")]
        keep: usize,
        /// Say what would be freed, and delete nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Delete runs. Their best scores still count, and any best outputs stay
    Remove {
        /// The runs, by folder or by number
        #[arg(value_name = "RUN", required = true, value_parser = run_name())]
        runs: Vec<PathBuf>,
    },
}

/// Reads a run's folder, number or role from the command line, and gives its folder.
pub(super) fn run_name() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|name| names::resolve(&name).map_err(|it| it.to_string()))
}

impl History {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let message = match self {
            Self::Best(job) => return job.execute(),
            Self::Restore { run, to } => restore(run, to)?,
            Self::Diff { from, to } => return diff(from, to),
            Self::Replay { run, case } => return replay(run, case),
            Self::Note { run, text } => {
                let note = Some(text.clone()).filter(|text| !text.is_empty());
                update_manifest(run, |manifest| manifest.origin.note = note)?;
                format!("Changed the note of {}.", run.display())
            }
            Self::Pin { run } => pin(run)?,
            Self::Unpin { run } => {
                update_manifest(run, |manifest| manifest.progress.pinned = None)?;
                format!("{} is not pinned.", run.display())
            }
            Self::Prune { folder, keep, dry_run } => prune(folder, *keep, *dry_run)?,
            Self::Remove { runs } => remove(runs)?,
        };
        console::print(printable(&message) + "\n")
    }
}

fn restore(folder: &Path, target: &Path) -> Result<String, Failure> {
    let run = load_one(folder)?;
    let restored = project::restore(&run, target)?;
    if !restored.missing.is_empty() {
        let names = if restored.missing.len() > 20 {
            listed(&restored.missing)
        } else {
            restored.missing.join(", ")
        };
        console::say(printable(&format!(
            "note: these were used in place, withheld or pruned, and cannot be given back: {names}"
        )));
    }
    let variables =
        run.manifest.variables().into_iter().map(|it| format!("{}={}", it.name, quoted(&it.value)));
    let command: Vec<String> =
        variables.chain(run.manifest.command.iter().map(|word| quoted(word))).collect();
    let files = counted(restored.files, "file");
    Ok(format!("Wrote {files} to {}. The solver ran as: {}", target.display(), command.join(" ")))
}

fn diff(from: &Path, to: &Path) -> Result<Exit, Failure> {
    let (from, to) = (load_one(from)?, load_one(to)?);
    let diff = diff::diff(&from, &to)?;
    if diff.is_empty() {
        console::say(diff::sameness(&from, &to));
    }
    print_text(&diff)
}

/// A program such as `patch` needs the exact text, but control characters must not reach a terminal.
fn print_text(text: &str) -> Result<Exit, Failure> {
    if !io::stdout().is_terminal() {
        return console::print(text);
    }
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    console::print(text.lines().map(line).collect::<String>())
}

/// Prints the solver's output and errors, and then the verdict.
fn replay(folder: &Path, case: &str) -> Result<Exit, Failure> {
    let run = load_one(folder)?;
    let index = run.manifest.cases.index_of(case);
    let index =
        index.ok_or_else(|| Failure::at_path(folder, format!("this run has no case {case}")))?;
    if run.manifest.progress.is_split {
        let advice = "this tuning's values differ by size. Use `gridwright run` with --set";
        return Err(Failure::at_path(folder, advice));
    }
    let too_old = || Failure::at_path(folder, "this record is from before runs were frozen");
    let contenders = [Contender::open(Draft::recorded(&run)?.ok_or_else(too_old)?)?];
    let (scratch, machine, stop) =
        (tempfile::tempdir()?, Machine::default(), console::catch_interrupts()?);
    std::fs::create_dir(scratch.path().join(CASES))?;
    let (settings, folder) = (run.manifest.settings.clone(), Some(scratch.path().to_owned()));
    let task = Task { case: index, variant: 0, contender: 0, settings, folder };
    let result =
        Job::new(&contenders, &machine, &stop)?.run(&task, &|it| console::say(printable(it)))?;
    let files = CaseFiles::new(&scratch.path().join(CASES), &run.manifest.cases.name(index));
    let errors = without_copy_prefix(&String::from_utf8_lossy(
        &std::fs::read(files.errors).unwrap_or_default(),
    ));
    errors.lines().for_each(|line| console::say(printable(line)));
    print_text(&String::from_utf8_lossy(&std::fs::read(files.output).unwrap_or_default()))?;
    match result {
        TaskResult::Judged(record) if record.verdict == Verdict::Accepted => {
            console::say(format!("accepted, score {}", record.score));
            Ok(Exit::DONE)
        }
        TaskResult::Judged(record) => {
            console::say(printable(&format!("{}: {}", record.verdict.words(), record.detail)));
            Ok(Exit::REJECTED)
        }
        TaskResult::Unjudged { case, .. } => {
            Err(Failure::new(printable(&format!("not judged: {}", case.reason))))
        }
    }
}

fn pin(run: &Path) -> Result<String, Failure> {
    let manifest = read_manifest(run)?;
    if manifest.purpose == Purpose::Scratch {
        return Err(Failure::at_path(run, "a scratch run cannot be the baseline"));
    }
    for other in runs_beside(run) {
        if read_manifest(&other)
            .is_ok_and(|it| it.progress.pinned.is_some() && it.is_same_problem(&manifest))
        {
            update_manifest(&other, |manifest| manifest.progress.pinned = None)?;
        }
    }
    update_manifest(run, |manifest| manifest.progress.pinned = Some(Timestamp::now()))?;
    Ok(format!("Later runs will be compared with {}.", run.display()))
}

fn remove(runs: &[PathBuf]) -> Result<String, Failure> {
    runs.iter().try_for_each(|run| upkeep::check_removable(run))?;
    let released: Vec<PathBuf> = runs.iter().flat_map(|run| run.canonicalize()).collect();
    let spared = |run: &Path| {
        BestOutputs::spared(&BestOutputs::read(&runs_beside(run), history_folder(run), &released))
    };
    let (mut freed, mut kept) = (0, 0);
    let mut histories: Vec<&PathBuf> = released.iter().collect();
    histories.sort_by_key(|run| history_folder(run));
    for group in histories.chunk_by(|a, b| history_folder(a) == history_folder(b)) {
        let before = spared(group[0]);
        kept += before.iter().filter(|(run, _)| group.contains(&run)).count();
        freed += group.iter().map(|run| upkeep::remove(run, &before)).sum::<Result<u64, _>>()?;
        freed += upkeep::finish_removals(history_folder(group[0]), &spared(group[0]), false)?;
    }
    freed += Cache::open().map_or(0, |cache| cache.tidy(&released, false));
    let kept =
        (kept > 0).then(|| format!(" Kept {} for `history best`.", counted(kept, "best output")));
    let (runs, freed) = (counted(runs.len(), "run"), HumanBytes(freed));
    Ok(format!("Removed {runs}, which freed {freed}.{}", kept.unwrap_or_default()))
}

fn prune(folder: &Path, keep: usize, is_dry: bool) -> Result<String, Failure> {
    let folders = runs_under(folder);
    if folders.is_empty() {
        return Err(Failure::at_path(
            folder,
            "there are no runs in this folder. Give a folder of runs, such as runs",
        ));
    }
    let archive = Archive::read(&folders, &[folder], &Reading::default());
    for run in &archive.damaged {
        console::say(printable(&format!("warning: a run is left as it is: {}", run.cause)));
    }
    let mut doomed: Vec<Vec<&PathBuf>> = Vec::new();
    for history in &archive.histories {
        let has_outputs = |run: &usize| !history.runs[*run].purpose.keeps_only_scores();
        let other_best =
            history.best.and_then(|best| history.other_leader(&history.contenders(), best));
        let is_spared =
            |run: &usize| [history.best, other_best, history.pinned()].contains(&Some(*run));
        for run in (0..history.runs.len())
            .rev()
            .filter(has_outputs)
            .skip(keep)
            .filter(|run| !is_spared(run))
        {
            let idle = history.runs[run].folders.iter().filter(|folder| !upkeep::is_in_use(folder));
            doomed.push(idle.collect());
        }
    }
    let released: Vec<PathBuf> = doomed.iter().flatten().flat_map(|it| it.canonicalize()).collect();
    let spared = BestOutputs::spared(&BestOutputs::read(&folders, folder, &released));
    let (mut pruned, mut freed) = (0, upkeep::finish_removals(folder, &spared, is_dry)?);
    for run in doomed {
        let bytes =
            run.iter().map(|it| upkeep::prune(it, &spared, is_dry)).sum::<Result<u64, _>>()?;
        pruned += usize::from(bytes > 0);
        freed += bytes;
    }
    freed += Cache::open().map_or(0, |cache| cache.tidy(&released, is_dry));
    let (runs, freed) = (counted(pruned, "run"), HumanBytes(freed));
    Ok(if is_dry {
        format!("Pruning {runs} would free {freed}.")
    } else {
        format!("Pruned {runs}, which freed {freed}.")
    })
}
