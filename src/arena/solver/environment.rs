//! Finds the environment variables that a solver reads, and keeps credentials out of the record.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::arena::hash::sha1_of_bytes;
use crate::arena::store::format::Environment;

/// Variables that describe the terminal or the machine. They are ignored, because they may differ
/// between two shells that run the same solver.
static AMBIENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(_|PATH|HOME|PWD|OLDPWD|SHLVL|SHELL|TERM|USER|LOGNAME|NAME|HOST|HOSTNAME|HOSTTYPE|LANG|LANGUAGE\
         |TMPDIR|TMP|TEMP|TZ|DISPLAY|EDITOR|PAGER|MAIL|COLUMNS|LINES|PS1|TMUX|CARGO|OUT_DIR|RUST_BACKTRACE\
         |(LC|XDG|SSH|TMUX|SLURM|PARALLEL|CARGO|RUSTUP|GRIDWRIGHT)(_[0-9A-Z_]+)?)$",
    )
});
const CREDENTIAL_WORDS: [&str; 9] = [
    "SECRET",
    "TOKEN",
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "CREDENTIAL",
    "COOKIE",
    "APIKEY",
    "WEBHOOK",
];
const CREDENTIAL_PARTS: [&str; 10] =
    ["KEY", "KEYS", "PASS", "PW", "PWD", "PIN", "PAT", "AUTH", "SESSION", "PRIVATE"];
/// Matches a URL with a password, the prefix of a well-known kind of key, or a long string that
/// could be a key.
static CREDENTIAL_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "://[^/ ]+@|^(gh[a-z]_|github_pat_|glpat-|sk-|xox[a-z]-|AKIA|eyJ|hf_|Bearer )|PRIVATE KEY|[0-9A-Za-z+=]{20}",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub(crate) fn looks_like_credential(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    let is_number = value.parse::<f64>().is_ok();
    CREDENTIAL_WORDS.iter().any(|word| name.contains(word))
        || name.split('_').any(|part| CREDENTIAL_PARTS.contains(&part))
        || (!is_number && CREDENTIAL_VALUE.is_match(value))
}

/// Returns the environment variables whose names occur in `texts` as whole words, or in the
/// binaries `programs`. A binary may store strings without separators, so there a name of four or
/// more characters need not be a whole word.
pub(crate) fn named_variables<'a>(
    texts: impl Iterator<Item = &'a [u8]>,
    programs: impl Iterator<Item = Vec<u8>>,
) -> BTreeMap<String, String> {
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
    };
    let mut variables: BTreeMap<String, String> = std::env::vars_os()
        .filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.to_string_lossy().into_owned()))
        })
        .filter(|(name, _)| is_name(name) && !AMBIENT.is_match(name))
        .collect();
    let mut names: Vec<&str> = variables.keys().map(String::as_str).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let Ok(any_name) = regex::bytes::Regex::new(&names.join("|")) else { return BTreeMap::new() };
    let mut found: BTreeSet<Vec<u8>> = BTreeSet::new();
    let mut search = |bytes: &[u8], has_gaps: bool| {
        let is_gap = |at: Option<usize>| {
            at.and_then(|at| bytes.get(at))
                .is_none_or(|it| !it.is_ascii_alphanumeric() && *it != b'_')
        };
        for name in any_name.find_iter(bytes) {
            let is_word = is_gap(name.start().checked_sub(1)) && is_gap(Some(name.end()));
            if if has_gaps { is_word } else { name.len() >= 4 || (is_word && name.len() > 1) } {
                found.insert(name.as_bytes().into());
            }
        }
    };
    if !names.is_empty() {
        texts.for_each(|text| search(text, true));
        programs.for_each(|program| search(&program, false));
    }
    variables.retain(|name, _| found.contains(name.as_bytes()));
    variables
}

/// Returns the variables for the record, with each likely credential replaced by a short checksum.
pub(super) fn recordable(variables: BTreeMap<String, String>) -> Environment {
    let (secret, values): (BTreeMap<_, _>, _) =
        variables.into_iter().partition(|(name, value)| looks_like_credential(name, value));
    let checksum = |(name, value): (String, String)| (name, sha1_of_bytes(value)[..3].to_owned());
    Environment { values, withheld: secret.into_iter().map(checksum).collect() }
}

#[test]
fn credentials_are_known_by_their_name_or_their_value() {
    for (name, value) in [
        ("AWS_SECRET_ACCESS_KEY", "x"),
        ("api_key", "1"),
        ("DB_PASS", "x"),
        ("STORE", "postgres://me:pw@db/x"),
        ("X", "ghp_short"),
        ("X", "d41d8cd98f00b204e9800998ecf8427e"),
    ] {
        assert!(looks_like_credential(name, value), "{name}={value}");
    }
    for (name, value) in
        [("PASSES", "3"), ("KEYBOARD", "beam"), ("HEAT", "0.12345678901234567890123")]
    {
        assert!(!looks_like_credential(name, value), "{name}={value}");
    }
}
