//! `gridwright gen`.

use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::args::{self, ProblemName, RecipeArgs};
use super::console;
use super::failure::{Exit, Failure};
use super::job::{Job, dispatch};
use crate::Options;
use crate::arena::cores;
use crate::arena::problem::single_case::SingleCase;
use crate::arena::{External, Seeds};
use crate::output::{Change, Output, create_folder};
use crate::puzzle::{Puzzle, Recipe, Request, write_input};
use crate::text::{counted, printable};

const OPTIMISING_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright gen black-white --seed 7
  gridwright gen black-white --seeds 1-100 --dir boards
  gridwright gen problem.toml --seed 7
  gridwright gen roses --seeds 1-20 --dir data/secret --answers
  gridwright gen roses --size 201 --cases 1 --style maze
  gridwright gen centipedes --size 1000 --count 10000 --cases 1")]
pub(super) struct Generate {
    #[command(flatten)]
    pub puzzle: ProblemName,
    /// Print the input of this seed [default: a new one each time]
    #[arg(long, value_name = "S", conflicts_with = "seeds")]
    seed: Option<u64>,
    /// Seeds and ranges such as 1-100,200, or a file with one seed on each line
    #[arg(long, value_name = "LIST", requires = "dir", value_parser = Seeds::from_argument)]
    seeds: Option<Seeds>,
    /// Write the inputs into this folder, as 0001.txt and so on
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Write each input as 0001.in, with its answer beside it as 0001.ans
    #[arg(long, requires = "dir")]
    answers: bool,
    /// The time limit for solving each case [default: 2s for black-white, otherwise none]
    #[arg(long, value_name = "TIME", value_parser = args::duration, requires = "answers")]
    time: Option<Duration>,
    #[command(flatten)]
    recipe: RecipeArgs,
}

impl Job for Generate {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let recipe = self.recipe.checked(&P::PROFILE)?;
        let seed = self.single_seed();
        let cases = P::generate(seed, &recipe)?;
        let Some(dir) = &self.dir else {
            let mut out = BufWriter::new(io::stdout().lock());
            write_input::<P>(cases, &mut out)?;
            out.flush()?;
            return Ok(Exit::DONE);
        };
        self.fill(dir, seed, |seed, folder| self.write_seed::<P>(seed, &recipe, folder))
    }
}

impl Generate {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let Some(path) = self.puzzle.file() else { return dispatch(&self.puzzle.name, self) };
        if self.recipe.is_given() || self.answers {
            return Err(Failure::new(
                "--answers and the generator's flags apply only to the built-in puzzles",
            ));
        }
        let problem = External::read(path)?;
        if crate::arena::Problem::tester_makes_case(&problem) {
            let cause = "this tester makes a case only while it runs a solver. `gridwright run` keeps each input";
            return Err(Failure::at_path(path, cause));
        }
        let stop = console::catch_interrupts()?;
        let mut case = SingleCase::new(&problem, &stop)?;
        let seed = self.single_seed();
        let Some(dir) = &self.dir else {
            return console::print(std::fs::read(case.generate(seed)?)?);
        };
        self.fill(dir, seed, |seed, folder| {
            let path = folder.dir.join(format!("{}.txt", Seeds::name(seed)));
            let mut input = std::fs::File::open(case.generate(seed)?)?;
            let output = Output::new(&path, [] as [PathBuf; 0])?;
            folder.note(output.draft(|out| io::copy(&mut input, out).map(drop))?.commit()?, &path);
            Ok(())
        })
    }

    fn single_seed(&self) -> u64 {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        if self.seed.is_none() && self.seeds.is_none() && console::stderr_is_terminal() {
            console::say(format!("seed {seed}"));
        }
        seed
    }

    /// Writes the files for each seed in `--seeds`, or only for `seed` if that flag is not given.
    fn fill(
        &self,
        dir: &Path,
        seed: u64,
        mut write: impl FnMut(u64, &mut Folder) -> Result<(), Failure>,
    ) -> Result<Exit, Failure> {
        create_folder(dir)?;
        let seeds = self.seeds.clone().unwrap_or(Seeds::single(seed));
        let mut folder =
            Folder { dir, stop: console::catch_interrupts()?, first_replaced: None, replaced: 0 };
        let bar = console::progress_bar(seeds.count(), "[{bar:40}] {pos}/{len}");
        let result = bar.wrap_iter(seeds.iter()).try_for_each(|seed| write(seed, &mut folder));
        bar.finish_and_clear();
        folder.tell_of_replaced();
        if folder.is_stopped() {
            return Err(Failure::new("interrupted").with_exit(Exit::INTERRUPTED));
        }
        result.map(|()| Exit::DONE)
    }

    fn write_seed<P: Puzzle>(
        &self,
        seed: u64,
        recipe: &Recipe,
        folder: &mut Folder,
    ) -> Result<(), Failure> {
        let place = |ending: &str| -> io::Result<_> {
            let path = folder.dir.join(format!("{}.{ending}", Seeds::name(seed)));
            Ok((Output::new(&path, [] as [PathBuf; 0])?, path))
        };
        let (input, input_path) = place(if self.answers { "in" } else { "txt" })?;
        let answer_place = self.answers.then(|| place("ans")).transpose()?;
        let answers = self.answers.then(|| self.answer::<P>(seed, recipe, folder)).transpose()?;
        let stop = Arc::clone(&folder.stop);
        let cases = P::generate(seed, recipe)?.take_while(|_| !stop.load(Ordering::Relaxed));
        let draft = input.draft(|mut out| {
            write_input::<P>(cases, &mut out)?;
            if stop.load(Ordering::Relaxed) { Err(io::Error::other("interrupted")) } else { Ok(()) }
        })?;
        // Write both files before renaming either, so that an input is never paired with old
        // answers.
        let mut drafts = vec![(draft, &input_path)];
        if let Some(((output, path), mut answers)) = answer_place.as_ref().zip(answers) {
            drafts.push((output.draft(|out| io::copy(&mut answers, out).map(drop))?, path));
        }
        for (draft, path) in drafts {
            folder.note(draft.commit()?, path);
        }
        Ok(())
    }

    fn answer<P: Puzzle>(
        &self,
        seed: u64,
        recipe: &Recipe,
        folder: &Folder,
    ) -> Result<SpooledTempFile, Failure> {
        let time = self.time.or((!P::PROFILE.is_exact()).then_some(OPTIMISING_TIME));
        let options = Options::new().threads(cores()).stop_when(Arc::clone(&folder.stop));
        let options = time.into_iter().fold(options, Options::time);
        let request = Request { options, ..Request::default() };
        let mut answers = SpooledTempFile::new_in(16 << 20, folder.dir);
        let mut solver = P::Solver::default();
        let mut text = Vec::new();
        for (case, number) in P::generate(seed, recipe)?.zip(1..) {
            text.clear();
            P::solve(&mut solver, &case, &request, &mut text).map_err(|cause| {
                Failure::unsolved(&format!("seed {seed}, case {number}"), cause)
            })?;
            answers.write_all(&text).map_err(|error| Failure::at_path(folder.dir, error))?;
        }
        answers.rewind()?;
        Ok(answers)
    }
}

/// The output folder. It counts the files that were overwritten with different content.
struct Folder<'a> {
    dir: &'a Path,
    stop: Arc<AtomicBool>,
    first_replaced: Option<PathBuf>,
    replaced: u64,
}

impl Folder<'_> {
    fn note(&mut self, change: Change, path: &Path) {
        if change == Change::Replaced {
            self.replaced += 1;
            self.first_replaced.get_or_insert_with(|| path.to_owned());
        }
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn tell_of_replaced(&self) {
        let Some(first) = &self.first_replaced else { return };
        let others = match self.replaced - 1 {
            0 => String::new(),
            count => format!(" and {}", counted(count, "more file")),
        };
        let first = printable(&first.to_string_lossy());
        console::say(format!("warning: replaced other content in {first}{others}"));
    }
}

/// A seed that differs from call to call, and is short enough to type again.
pub(super) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(0) % 1_000_000_000
}
