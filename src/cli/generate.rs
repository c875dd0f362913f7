//! `gridwright gen`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::Job;
use super::args::{PuzzleName, RecipeArgs};
use super::failure::{Exit, Failure};
use crate::arena::Seeds;
use crate::puzzle::{Puzzle, write_input};

/// Make inputs; for black-white, exactly the contest's
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridwright gen black-white --seed 7
  gridwright gen black-white --seeds 1-100 --dir boards
  gridwright gen roses --size 201 --cases 1 --style maze
  gridwright gen centipedes --size 1000 --count 10000 --cases 1")]
pub(super) struct Generate {
    #[command(flatten)]
    pub puzzle: PuzzleName,
    /// The seed of the one input to print [default: a new one each time]
    #[arg(long, value_name = "S", conflicts_with = "seeds")]
    seed: Option<u64>,
    /// Seeds and ranges, such as 1-100,200
    #[arg(long, value_name = "LIST", requires = "dir")]
    seeds: Option<Seeds>,
    /// The folder to write 0001.txt and so on into, named by seed
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    recipe: RecipeArgs,
}

impl Job for Generate {
    fn run<P: Puzzle>(&self) -> Result<Exit, Failure> {
        let recipe = self.recipe.checked(&P::PROFILE)?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        if self.seed.is_none() && self.seeds.is_none() && super::console::is_watched() {
            super::console::say(format!("seed {seed}"));
        }
        let cases = P::generate(seed, &recipe)?;
        let Some(dir) = &self.dir else {
            let mut out = BufWriter::new(io::stdout().lock());
            write_input::<P>(cases, &mut out)?;
            out.flush()?;
            return Ok(Exit::DONE);
        };
        fs::create_dir_all(dir).map_err(|error| Failure::at_path(dir, error))?;
        for seed in self.seeds.clone().unwrap_or(Seeds::single(seed)).iter() {
            let (path, cases) = (dir.join(Seeds::name(seed) + ".txt"), P::generate(seed, &recipe)?);
            let written = File::create(&path).map(BufWriter::new).and_then(|mut out| {
                write_input::<P>(cases, &mut out)?;
                out.flush()
            });
            written.map_err(|error| Failure::at_path(&path, error))?;
        }
        Ok(Exit::DONE)
    }
}

/// A seed that differs from call to call, and is short enough to type again.
pub(super) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(0) % 1_000_000_000
}
