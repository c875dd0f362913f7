//! The code that runs on a remote host. It unpacks a job into its own folder, and builds it once.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::connection::{HOST_FOLDER, MAX_SILENCE};
use super::job::{Job, SolverJob, Tree};
use super::messages::{Packed, Report, parse, send};
use crate::arena::error::{AtPath, Error};
use crate::arena::hash::sha1_of_bytes;
use crate::arena::problem::single_case::SingleCase;
use crate::arena::problem::{BuiltIn, External, Problem};
use crate::arena::process::{find_program, os};
use crate::arena::solver::Solver;
use crate::arena::solver::build::Build;
use crate::arena::store::writer::replace_file;
use crate::puzzle::Puzzle;
use crate::puzzle::judge::Strictness;
use crate::puzzle::list::{self, Visitor};

/// The folder that stores each received file, named by its hash.
pub(super) const OBJECTS: &str = "objects";
const BUILDS: &str = "builds";
const SESSIONS: &str = "sessions";
pub(super) const SESSION_FILE: &str = "session.json";
/// The process that prepared a session holds a lock on this file while the user's machine is
/// connected.
pub(super) const ALIVE: &str = "alive";
/// Files that no run has used for this long are deleted.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

/// A job whose files are in place on this host.
#[derive(Serialize, Deserialize)]
pub(super) struct Session {
    pub job: Job,
    pub slots: usize,
    problem_root: PathBuf,
    solver_roots: Vec<PathBuf>,
}

impl Session {
    /// The job's files must already be in the `OBJECTS` folder of `home`.
    pub fn prepare(job: Job, home: &Path) -> Result<Self, Error> {
        let problem_root = unpack(&job.problem_files, "", home, |_| Ok(()))?;
        let prepare_solver = |solver: &SolverJob| {
            let recipe = format!("{:?}", (&solver.build, &solver.build_variables, &solver.folder));
            unpack(&solver.files, &recipe, home, |root| build(solver, root))
        };
        let solver_roots = job.solvers.iter().map(prepare_solver).collect::<Result<_, _>>()?;
        let slots = job
            .slots
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let session = Self { job, slots, problem_root, solver_roots };
        session.try_tools()?;
        for solver in session.solvers()? {
            let program = Path::new(&solver.command[0]);
            let is_path = program.components().count() > 1;
            let folder = solver.folder.as_ref().filter(|_| is_path);
            find_program(folder.map_or(program.to_owned(), |it| it.join(program)).as_ref())
                .map_err(Error::Other)?;
        }
        Ok(session)
    }

    /// Tries the problem's tools, and builds them here if they fail. Tools that were built on the
    /// user's machine may not run on this host.
    fn try_tools(&self) -> Result<(), Error> {
        let Some(file) = &self.job.problem_file else { return Ok(()) };
        let attempt = || {
            let problem = External::read_built(&self.problem_path(file))?;
            let stop = Arc::default();
            let mut case = SingleCase::new(&problem, &stop)?;
            self.job.first_seed.map_or(Ok(()), |seed| case.generate(seed).map(drop))
        };
        attempt().or_else(|error| {
            if External::build_tools(&self.problem_path(file))? { attempt() } else { Err(error) }
        })
    }

    pub fn problem_path(&self, original: &str) -> PathBuf {
        mirrored(&self.problem_root, original)
    }

    pub fn problem(&self) -> Result<Box<dyn Problem>, Error> {
        let Some(file) = &self.job.problem_file else {
            return list::visit(&self.job.puzzle, &self.job)
                .ok_or_else(|| Error::Other("the puzzle is unknown".into()));
        };
        let mut problem = External::read_built(&self.problem_path(file))?;
        problem.tool_time = self.job.judge_time;
        problem.tool_variables.clone_from(&self.job.tool_variables);
        Ok(Box::new(problem))
    }

    pub fn solvers(&self) -> Result<Vec<Solver>, Error> {
        let solver = |(job, root): (&SolverJob, &PathBuf)| {
            let own = std::env::current_exe().at(Path::new("gridwright"))?.into_os_string();
            Ok(match job.own_arguments.is_empty() {
                true => Solver::elsewhere(
                    mirrored_words(&job.command, root),
                    Some(mirrored(root, &job.folder)),
                    job.variables.clone(),
                ),
                false => Solver::elsewhere(
                    [own].into_iter().chain(job.own_arguments.iter().map(OsString::from)).collect(),
                    None,
                    Vec::new(),
                ),
            })
        };
        self.job.solvers.iter().zip(&self.solver_roots).map(solver).collect()
    }
}

impl Visitor for Job {
    type Output = Box<dyn Problem>;

    fn visit<P: Puzzle>(&self) -> Self::Output {
        let strictness = if self.strict { Strictness::Contest } else { Strictness::Lines };
        let mut problem = BuiltIn::<P>::new(self.recipe.clone(), strictness);
        problem.judge_time = self.judge_time;
        Box::new(problem)
    }
}

fn mirrored(root: &Path, original: &str) -> PathBuf {
    root.join(original.trim_start_matches('/'))
}

/// Replaces each absolute path with the path of the host's copy, if the host has one.
fn mirrored_words(words: &[String], root: &Path) -> Vec<OsString> {
    let copy = |word: &String| {
        Some(mirrored(root, word)).filter(|path| word.starts_with('/') && path.is_file())
    };
    words.iter().map(|word| copy(word).map_or(word.into(), OsString::from)).collect()
}

fn build(solver: &SolverJob, root: &Path) -> Result<(), Error> {
    fs::create_dir_all(mirrored(root, &solver.folder)).at(root)?;
    let Some((command, folder)) = &solver.build else { return Ok(()) };
    let (mut command, folder) = (mirrored_words(command, root), mirrored(root, folder));
    fs::create_dir_all(&folder).at(&folder)?;
    if command[0].to_string_lossy().contains('/') {
        command[0] = folder.join(&command[0]).into();
    }
    Build { command, folder: Some(folder) }.run(&solver.build_variables)
}

/// Writes the files of `tree` into a folder, calls `finish` on it, and returns the folder. A later
/// call with the same `tree` and `recipe` reuses the folder.
fn unpack(
    tree: &Tree,
    recipe: &str,
    home: &Path,
    finish: impl Fn(&Path) -> Result<(), Error>,
) -> Result<PathBuf, Error> {
    // Hosts may share a home folder, and a build may be made for its own processor.
    let key = sha1_of_bytes(format!("{tree:?}{recipe}{}{}", os::host_name(), os::machine_kind()));
    let folder = home.join(BUILDS).join(&key[..20]);
    fs::create_dir_all(&folder).at(&folder)?;
    let lock = File::create(folder.join("lock")).at(&folder)?;
    _ = lock.lock();
    let (root, done) = (folder.join("root"), folder.join("done"));
    if !done.exists() {
        _ = fs::remove_dir_all(&root);
        for (original, file) in tree {
            let (object, path) = (home.join(OBJECTS).join(&file.sha1), mirrored(&root, original));
            fs::create_dir_all(path.parent().unwrap_or(&root)).at(&path)?;
            os::write_file(&path, &fs::read(&object).at(&object)?, file.executable).at(&path)?;
        }
        finish(&root)?;
        File::create(&done).at(&done)?;
    }
    touch(&folder);
    Ok(root)
}

fn touch(path: &Path) -> bool {
    File::open(path).and_then(|file| file.set_modified(SystemTime::now())).is_ok()
}

/// Returns the folder of the ssh connection that started this process. All of a run's batches come
/// through one connection.
pub(super) fn session_folder() -> Result<PathBuf, Error> {
    let home =
        std::env::home_dir().ok_or_else(|| Error::Other("there is no home folder".into()))?;
    let connection = os::host_name() + &std::env::var("SSH_CONNECTION").unwrap_or_default();
    Ok(home.join(HOST_FOLDER).join(SESSIONS).join(&sha1_of_bytes(connection)[..20]))
}

/// Receives a job and its files, prepares it, and runs until the user's machine stops sending
/// heartbeats.
pub(super) fn prepare_over_ssh() -> Result<(), Error> {
    let folder = session_folder()?;
    let home = folder.ancestors().nth(2).unwrap_or(&folder).to_owned();
    let objects = home.join(OBJECTS);
    [&folder, &objects].into_iter().try_for_each(|folder| fs::create_dir_all(folder).at(folder))?;
    os::use_temporary_folder(&folder);
    let tell = |report: &Report| send(&mut io::stdout(), report).at(Path::new("the connection"));
    let job: Job = receive()?;
    let needed: BTreeSet<String> =
        job.hashes().filter(|sha1| !touch(&objects.join(sha1))).cloned().collect();
    tell(&Report::Needs(needed.iter().cloned().collect()))?;
    for sha1 in needed {
        let content = receive::<Packed>()?.unpack().at(&objects)?;
        replace_file(&objects.join(sha1), &content, false)?;
    }
    let leaving = folder.clone();
    let watcher = std::thread::spawn(move || {
        wait_for_silence();
        _ = fs::remove_dir_all(leaving);
        // This ends a build that is still going on, and this process with it.
        os::end_own_group();
    });
    let alive = File::create(folder.join(ALIVE)).at(&folder)?;
    alive.lock().at(&folder)?;
    let session = Session::prepare(job, &home).inspect_err(|_| _ = fs::remove_dir_all(&folder))?;
    replace_file(&folder.join(SESSION_FILE), &serde_json::to_vec(&session).at(&folder)?, false)?;
    tell(&Report::Ready {
        host: session.job.host,
        machine: os::machine_kind(),
        slots: session.slots,
    })?;
    delete_unused(&home);
    _ = watcher.join();
    Ok(())
}

fn receive<Message: serde::de::DeserializeOwned>() -> Result<Message, Error> {
    let mut line = Vec::new();
    _ = io::stdin().lock().read_until(b'\n', &mut line);
    parse(&line).ok_or_else(|| Error::Other("the connection was lost".into()))
}

/// Returns when the heartbeats from the user's machine stop. They are needed because a lost
/// connection may never be closed.
fn wait_for_silence() {
    let (sender, heartbeats) = mpsc::channel();
    std::thread::spawn(move || {
        io::stdin().lock().bytes().map_while(Result::ok).try_for_each(|_| sender.send(()))
    });
    while heartbeats.recv_timeout(MAX_SILENCE).is_ok() {}
}

fn delete_unused(home: &Path) {
    let entries =
        [OBJECTS, BUILDS, SESSIONS].into_iter().flat_map(|name| fs::read_dir(home.join(name)));
    for entry in entries.flatten().flatten() {
        let age = entry.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
        if age > Some(KEPT_FOR) {
            _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
        }
    }
}
