//! Builds a frozen project again, on a machine that cannot use the programs that came with it.

use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use super::contender::{Contender, Draft};
use super::plan::SOLVER_KEY;
use crate::arena::error::Error;
use crate::arena::problem::External;
use crate::arena::project::{Build, cargo};
use crate::arena::store::frozen::path_of;
use crate::arena::store::recorded::without_copy_prefix;

impl Contender {
    pub fn rebuilt(draft: Draft) -> Result<Self, Error> {
        let Some(mut checkout) = Self::check_out(&draft)? else { return Self::open(draft) };
        let (manifest, folder) = (&draft.manifest, checkout.folder());
        // Build tools would otherwise take the programs for up to date.
        for (name, _) in draft.frozen.code() {
            let source = File::open(checkout.path(&path_of(&draft.root, name)));
            _ = source.and_then(|source| source.set_modified(SystemTime::now()));
        }
        let variables = [manifest.variables(), draft.secrets.clone()].concat();
        if let Some(build) = &manifest.build {
            let command = checkout.command("build", &build.words);
            let folder = checkout.path(&path_of(&draft.root, &build.folder));
            Build { command, folder: Some(folder) }
                .run_recorded(&variables)
                .map_err(with_first_line)?;
        }
        let words: Vec<String> = manifest.command.iter().map(|word| checkout.word(word)).collect();
        let program = cargo::program(&words, &folder, &variables)?;
        if let Some(file) = &manifest.problem.file {
            // The tools that came along may still work, and the proof will tell.
            _ = External::build_tools(&checkout.path(Path::new(file)));
        }
        checkout.forget_writes();
        program.into_iter().for_each(|it| checkout.use_program(SOLVER_KEY, it.with_package()));
        Self::in_checkout(draft, Some(checkout))
    }
}

fn with_first_line(error: Error) -> Error {
    let Error::NotBuilt { output, .. } = error else { return error };
    let line = output.lines().find(|line| line.contains("error")).or(output.lines().last());
    Error::Other(format!(
        "the build failed there: {:.200}",
        without_copy_prefix(line.unwrap_or_default())
    ))
}
