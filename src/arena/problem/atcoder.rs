//! Writes a problem file from the `tools/` folder that an AtCoder heuristic contest hands out.

use std::fs;
use std::path::Path;

use crate::arena::error::{AtPath, Error};
use crate::arena::store::format::Objective;

/// The text of a problem file that is to stand in `folder`. The tools do not say which way the
/// score goes, nor the time limit.
pub(crate) fn problem_file_for(
    tools: &Path,
    folder: &Path,
    name: &str,
    objective: Objective,
    time: &str,
) -> Result<String, Error> {
    let source = |program: &str| {
        let bytes = fs::read(tools.join(format!("src/bin/{program}.rs"))).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    let is_interactive = source("tester").is_some_and(|code| starts_a_given_command(&code));
    let has_visualizer = source("vis").is_some();
    if !tools.join("Cargo.toml").is_file() || !(is_interactive || has_visualizer) {
        let expected = "expected Cargo.toml, and src/bin/vis.rs or src/bin/tester.rs";
        return Err(Error::at(tools, format!("this is not an AtCoder tools folder: {expected}")));
    }
    let absolute = tools.canonicalize().at(tools)?;
    let place = absolute.strip_prefix(folder.canonicalize().at(folder)?).unwrap_or(&absolute);
    let path = |tail: &str| quoted(&Path::new(".").join(place).join(tail).to_string_lossy());
    let program = |name: &str| path(&format!("target/release/{name}"));

    let objective = if objective == Objective::Min { "min" } else { "max" };
    let mut lines = vec![
        format!("name = {}", quoted(name)),
        format!("objective = \"{objective}\""),
        format!("time = {}", quoted(time)),
        String::new(),
        format!(
            "build_tools = [\"cargo\", \"build\", \"--release\", \"--manifest-path\", {}, \"--target-dir\", {}]",
            path("Cargo.toml"),
            path("target")
        ),
    ];
    if source("gen").is_some() {
        lines.push(format!("generate = [{}, \"{{seed_file}}\"]", program("gen")));
        lines.extend(["generated = \"in/0000.txt\"".into(), "seeds = \"0-99\"".into()]);
    }
    let library = fs::read_to_string(tools.join("src/lib.rs")).unwrap_or_default();
    let names: Vec<String> = first_line_names(&library).into_iter().map(quoted).collect();
    lines.push(format!(
        "parameters = [{}]  # the numbers on an input's first line",
        names.join(", ")
    ));
    let visualizer = format!("[{}, \"{{input}}\", \"{{output}}\"]", program("vis"));
    if is_interactive {
        lines.push(format!("tester = [{}]", program("tester")));
        lines.extend(has_visualizer.then(|| format!("visualize = {visualizer}")));
    } else {
        lines.push(format!("score = {visualizer}"));
    }
    lines.extend(
        [
            "",
            "# With these, `gridwright run` needs only this file.",
            "# build = [\"c++\", \"-O2\", \"-o\", \"solver\", \"main.cpp\"]",
            "# solver = [\"./solver\"]",
            "",
        ]
        .map(String::from),
    );
    Ok(lines.join("\n"))
}

/// AtCoder's tester does. One that a competitor has added to the tools runs a fixed command.
fn starts_a_given_command(code: &str) -> bool {
    code.split("Command::new(").skip(1).any(|rest| !rest.trim_start().starts_with('"'))
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// The fields in the first line that `impl Display for Input` writes, if it is nothing but fields.
fn first_line_names(library: &str) -> Vec<&str> {
    let names = || {
        let (_, body) = library.split_once("Display for Input")?;
        let (preamble, call) = body.split_once("writeln!(")?;
        let (_, arguments) = call.split_once(")?")?.0.rsplit_once('"')?;
        if preamble.contains("for ") || preamble.contains("write!") {
            return None;
        }
        let arguments = arguments.split(',').map(str::trim).filter(|word| !word.is_empty());
        let is_name = |name: &&str| name.chars().all(|it| it.is_alphanumeric() || it == '_');
        arguments.map(|word| Some(word.trim_start_matches("self.")).filter(is_name)).collect()
    };
    names().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_named_only_where_the_source_is_plain() {
        let names = |body: &str| {
            first_line_names(&format!("impl Display for Input {{ fn fmt() {{ {body} }} }}"))
                .join(" ")
        };
        assert_eq!(names(r#"writeln!(f, "{} {} {:.2}", self.w, H, self.rate,)?;"#), "w H rate");
        assert_eq!(names(r#"for row in rows { writeln!(f, "{}", row)?; }"#), "");
        assert_eq!(names(r#"writeln!(f, "{} {}", self.w, self.list.len())?;"#), "");
    }
}
