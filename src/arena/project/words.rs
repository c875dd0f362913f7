//! Finds what may be a path in a word of a command, or in a message.

use std::sync::LazyLock;

use regex::Regex;

/// Returns each candidate with its position: the whole word, the value of `--flag=value`, and each
/// part of a shell line or a class path. The file after `>` is an output, so it is left out.
pub(super) fn paths_in(word: &str) -> Vec<(usize, &str)> {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u:(>\s*)?)(?:"([^"\n]*)"|'([^'\n]*)'|(?:-[IL])?([^ \t\n;|&<>(),=:"']+))"#)
            .expect("the pattern is valid")
    });
    let mut paths = vec![(0, word)];
    if word.contains([' ', '\t', '\n', ';', '|', '&', '<', '(', ',', '=', ':', '"', '\''])
        || word.starts_with("-I")
    {
        paths.extend(word.split_once('=').map(|(flag, value)| (flag.len() + 1, value)));
        let parts = PART.captures_iter(word).filter(|groups| groups.get(1).is_none());
        let parts = parts.filter_map(|groups| groups.iter().skip(2).flatten().next());
        paths.extend(parts.map(|part| (part.start(), part.as_str())));
    }
    paths.retain(|(_, path)| !path.is_empty());
    paths
}

#[test]
fn the_parts_of_a_shell_line_are_candidates() {
    let line = "cd a && 'b c/d' -cp e:f <g 2>> log --h=i -I../j";
    let parts: Vec<&str> = paths_in(line).into_iter().skip(2).map(|it| it.1).collect();
    assert_eq!(parts, ["cd", "a", "b c/d", "-cp", "e", "f", "g", "2", "--h", "i", "../j"]);
}
