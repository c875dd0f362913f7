//! The `tools/` folder of an AtCoder heuristic contest. How to call the tools is inferred from
//! their source code.

use std::fs;
use std::path::Path;

use regex::Regex;

use super::{Family, list, quoted};
use crate::arena::error::Error;

/// Describes the tools. `place` is their path relative to the problem file.
pub(super) fn describe(tools: &Path, place: &Path) -> Result<Family, Error> {
    let read = |path: &str| {
        fs::read(tools.join(path)).ok().map(|it| without_comments(&String::from_utf8_lossy(&it)))
    };
    let source = |program: &'static str| Some((program, read(&format!("src/bin/{program}.rs"))?));
    let tester = source("tester").filter(|(_, code)| starts_a_given_command(code));
    let scorer = source("vis").or_else(|| source("score"));
    let Some((judge, code)) =
        tester.as_ref().or(scorer.as_ref()).filter(|_| tools.join("Cargo.toml").is_file())
    else {
        let expected = "expected AtCoder's Cargo.toml with vis.rs, score.rs or tester.rs in src/bin, or Topcoder's tester.jar";
        return Err(Error::at(tools, format!("these are not a contest's tools: {expected}")));
    };
    let path = |tail: &str| place.join(tail).to_string_lossy().into_owned();
    let program = |name: &str| path(&format!("target/release/{name}"));
    let (manifest, target) = (path("Cargo.toml"), path("target"));
    let (generator, judge_program) = (program("gen"), program(judge));
    let mut build =
        vec!["cargo", "build", "--release", "--manifest-path", &manifest, "--target-dir", &target];
    // Only the contest's programs are built, because a competitor's own may not compile.
    let names = [source("gen"), tester.clone(), scorer.clone()].map(|found| Some(found?.0));
    build.extend(names.into_iter().flatten().flat_map(|name| ["--bin", name]));
    let mut lines = vec![list("build_tools", &build)];
    if let Some((_, code)) = source("gen") {
        let reads_stdin = matches("stdin|input!", &code) && !matches(r"args\(\)|Parser", &code);
        lines.push(match reads_stdin {
            true => list("generate", &["sh", "-c", "\"$0\" < \"$1\"", &generator, "{seed_file}"]),
            false => list("generate", &[&generator, "{seed_file}"]),
        });
        lines.extend(["generated = \"in/0000.txt\"".into(), "seeds = \"0-99\"".into()]);
    }
    let library = read("src/lib.rs").unwrap_or_default();
    lines.push(match &first_line_names(&library)[..] {
        [] => "# parameters = [\"N\", \"M\"]  # names for the first words of an input".into(),
        names => list("parameters", names),
    });
    if tester.is_some() {
        let takes_input = matches(r"Usage: \S+ <input", code);
        lines.push(list("tester", &[&judge_program, "{input}"][..1 + usize::from(takes_input)]));
        let visualizer = scorer.as_ref().filter(|(name, _)| *name == "vis");
        lines.extend(
            visualizer.map(|_| list("visualize", &[&program("vis"), "{input}", "{output}"])),
        );
    } else {
        lines.push(list("score", &[&judge_program, "{input}", "{output}"]));
    }
    lines.extend(score_rules(code, &library, tester.is_some()));
    Ok(Family { time: "2s", scoring: None, lines, helper: None })
}

/// Removes comment lines, because competitors often comment out parts of the tools.
fn without_comments(code: &str) -> String {
    code.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

fn matches(pattern: &str, code: &str) -> bool {
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(code))
}

/// Returns the problem file's lines that say how the judge prints a score and rejects an answer.
fn score_rules(code: &str, library: &str, is_tester: bool) -> Vec<String> {
    let labelled = Regex::new(r#"println!\(\s*"([A-Za-z ]*(?i:score|cost)[A-Za-z ]*[=:] ?)\{"#)
        .expect("the pattern is valid");
    let labels_in = |code: &str| -> Vec<String> {
        labelled.captures_iter(code).map(|found| found[1].into()).collect()
    };
    let labels = Some(labels_in(code))
        .filter(|labels| !labels.is_empty())
        .unwrap_or_else(|| labels_in(library));
    let is_bare = labels.is_empty() && matches(r#"println!\(\s*"\{\w*\}"[^;]*score"#, code);
    let mut lines = Vec::new();
    match labels.last() {
        Some(_) if labels.iter().any(|label| label.trim_end() == "Score =") => {}
        Some(label) => {
            lines.push(format!("score_regex = {}", quoted(&format!(r"^{label}\s*(\S+)"))))
        }
        None if is_bare => lines.push(format!("score_regex = {}", quoted(r"^(-?\d+)$"))),
        None => return lines,
    }
    if matches(r"(?i)println!\(.*\b(err|error|msg|reason)\b", code) {
        lines.push("failure_has_reason = true  # so a silent score of 0 is valid".into());
    }
    let parses_with_errors =
        matches(r"fn (parse|read)_output\w*\([^{]*Result", &[code, library].concat());
    if code.contains("terminated unexpectedly") {
        lines.push("failure_exits = [1]  # the tester exits so if the solver ends too soon".into());
    } else if !is_tester && !parses_with_errors {
        lines.push(
            "failure_exits = [101]  # the scorer panics on an output that it cannot read".into(),
        );
    }
    lines
}

/// Whether the tester starts a command that it is given, as AtCoder's does. A tester that a
/// competitor has added usually starts a fixed command.
fn starts_a_given_command(code: &str) -> bool {
    code.split("Command::new(").skip(1).any(|rest| !rest.trim_start().starts_with('"'))
}

/// Returns the names of the fields that `impl Display for Input` writes on the first line. The list
/// is empty if that line has anything other than plain fields.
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
    fn a_silent_zero_is_valid_only_if_the_scorer_prints_its_reasons() {
        let trusts_silence = |line: &str| {
            let code = without_comments(&format!("println!(\"Score = {{}}\", score);\n{line}\n"));
            score_rules(&code, "", false).concat().contains("failure_has_reason")
        };
        assert!(trusts_silence(r#"println!("{}", err);"#));
        assert!(!trusts_silence(r#"  // println!("{}", err);"#));
    }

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
