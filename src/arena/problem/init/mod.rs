//! Writes a problem file for a contest's official tools. Each contest site has its own module.

mod atcoder;
mod topcoder;

use std::path::{Component, Path, PathBuf};

use crate::arena::error::{AtPath, Error};
use crate::arena::store::format::{Objective, Scoring};

/// The facts that come from the problem statement, because the tools do not show them.
pub(crate) struct Statement<'a> {
    pub name: &'a str,
    pub objective: Objective,
    pub scoring: Option<Scoring>,
    pub time: Option<String>,
}

/// A problem file, and any helper file that belongs beside it.
pub(crate) struct Draft {
    pub text: String,
    pub time: String,
    /// The name and the content of a helper file that the `visualize` command needs.
    pub helper: Option<(&'static str, &'static str)>,
}

/// The part of the problem file that depends on the contest site.
struct Family {
    time: &'static str,
    scoring: Option<Scoring>,
    lines: Vec<String>,
    helper: Option<(&'static str, &'static str)>,
}

/// Returns a problem file to be saved in `folder`. `tools` is a folder or a `.jar` file.
pub(crate) fn draft(tools: &Path, folder: &Path, statement: Statement) -> Result<Draft, Error> {
    let folder = folder.canonicalize().at(folder)?;
    let jar = [tools.to_owned(), tools.join("tester.jar")].into_iter().find(|path| path.is_file());
    let family = match jar {
        Some(jar) => topcoder::describe(&jar, &relative(&jar.canonicalize().at(&jar)?, &folder))?,
        None => atcoder::describe(tools, &relative(&tools.canonicalize().at(tools)?, &folder))?,
    };
    let objective = if statement.objective == Objective::Min { "min" } else { "max" };
    let time = statement.time.unwrap_or(family.time.into());
    let scoring = match statement.scoring.or(family.scoring) {
        Some(scoring) => format!("scoring = {}", quoted(&format!("{scoring:?}").to_lowercase())),
        None => {
            "# scoring = \"absolute\"  # or \"relative\" or \"rank\", as the statement says".into()
        }
    };
    let mut lines = vec![
        format!("name = {}", quoted(statement.name)),
        format!("objective = \"{objective}\""),
        scoring,
        format!("time = {}", quoted(&time)),
        String::new(),
    ];
    lines.extend(family.lines);
    let closing = "\n# With these, `gridwright run` needs only this file.\n\
                   # build = [\"c++\", \"-O2\", \"-o\", \"solver\", \"main.cpp\"]\n\
                   # solver = [\"./solver\"]\n";
    lines.push(closing.into());
    Ok(Draft { text: lines.join("\n"), time, helper: family.helper })
}

/// Returns `path` relative to `folder`, starting with a dot. Both must be canonical.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let start = (folder.components().count() == shared).then_some(Component::CurDir);
    start.into_iter().chain(up).chain(path.components().skip(shared)).collect()
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Returns a line such as `key = ["a", "b"]`.
fn list(key: &str, words: &[&str]) -> String {
    format!("{key} = [{}]", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "))
}
