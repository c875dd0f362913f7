//! The words of a command: quoting them for a shell, and filling their placeholders.

use std::ffi::{OsStr, OsString};

use super::error::Error;

/// Splits the value of `flag` into words as a shell would, but runs no shell.
pub(crate) fn split_command(flag: &str, text: &str) -> Result<Vec<String>, Error> {
    let words = shlex::split(text).filter(|words| !words.is_empty());
    let words = words
        .ok_or_else(|| Error::Other(format!("{flag} needs a command, with its quotes closed")))?;
    match words.iter().find(|word| ["&&", "||", "|", ";", "<", ">"].contains(&word.as_str())) {
        Some(operator) => Err(Error::Other(format!(
            "no shell is used, so {operator} needs {flag} \"sh -c '...'\""
        ))),
        None => Ok(words),
    }
}

/// Quotes one word for a shell. A NUL cannot be quoted, but no real command holds one.
pub(crate) fn quoted(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}

pub(crate) fn shell_line(words: &[String]) -> String {
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// Returns each `{name}` in a word, with its position. A shell's `${name}` is not a placeholder.
pub(crate) fn placeholders(word: &str) -> impl Iterator<Item = (usize, &str)> {
    word.match_indices('{').filter_map(|(open, _)| {
        let (name, _) = word[open + 1..].split_once('}')?;
        (!word[..open].ends_with('$')).then_some((open, name))
    })
}

/// Replaces the placeholders that have a value. Other braces stay as they are.
pub(crate) fn fill(word: &str, values: &[(&str, impl AsRef<OsStr>)]) -> OsString {
    let (mut filled, mut taken) = (OsString::new(), 0);
    for (open, name) in placeholders(word) {
        if let Some((_, value)) = values.iter().find(|(known, _)| *known == name) {
            filled.push(&word[taken..open]);
            filled.push(value);
            taken = open + name.len() + 2;
        }
    }
    filled.push(&word[taken..]);
    filled
}

/// Fills a solver's command. In the line of `sh -c` a value is quoted, so that it stays text.
pub(crate) fn fill_command(words: &[String], values: &[(&str, &str)]) -> Vec<String> {
    let for_shell: Vec<_> = values.iter().map(|&(name, value)| (name, quoted(value))).collect();
    let filled = |(place, word): (usize, &String)| match &words[..place] {
        [.., shell, flag] if shell.ends_with("sh") && flag == "-c" => fill(word, &for_shell),
        _ => fill(word, values),
    };
    words.iter().enumerate().map(|it| filled(it).to_string_lossy().into_owned()).collect()
}

#[test]
fn a_value_is_one_word_in_a_shell_line_too() {
    let words = ["sh", "-c", "f {A} ${A} {B}", "{A}"].map(String::from);
    assert_eq!(fill_command(&words, &[("A", "x;y")]), ["sh", "-c", "f 'x;y' ${A} {B}", "x;y"]);
}
