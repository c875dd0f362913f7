//! Fits the command lines that other judges build to our parser.

use std::ffi::OsString;

/// Whether a command line says `--protocol NAME`. It need not be a valid one.
pub(in crate::cli) fn names_protocol(arguments: &[OsString], name: &str) -> bool {
    let own = arguments.split(|argument| argument == "--").next().unwrap_or_default();
    own.windows(2).any(|pair| pair[0] == "--protocol" && pair[1] == name)
        || own.iter().any(|argument| *argument == *format!("--protocol={name}"))
}

/// Moves the judge's own flags behind a `--`. After their files, testlib passes `-appes`, and
/// Kattis passes whatever the problem lists. The first flag that `check` does not know is moved,
/// with everything after it.
pub(in crate::cli) fn shield_foreign_flags(
    arguments: Vec<OsString>,
    check: impl FnOnce() -> clap::Command,
) -> Vec<OsString> {
    // The program, `check`, the puzzle and three files.
    const FIXED_WORDS: usize = 6;
    let is_kattis = names_protocol(&arguments, "kattis");
    if !(is_kattis || names_protocol(&arguments, "testlib")) || arguments[1] != "check" {
        return arguments;
    }
    let check = check();
    let mut ours = Vec::new();
    let mut foreign = vec![OsString::from("--")];
    let mut words = 0;
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let name = text.strip_prefix("--").and_then(|flag| flag.split('=').next());
        match check.get_arguments().find(|flag| name.is_some() && flag.get_long() == name) {
            Some(flag) => {
                let needs_value = flag.get_action().takes_values() && !text.contains('=');
                ours.push(argument);
                ours.extend(arguments.by_ref().take(needs_value.into()));
            }
            None if text == "--" => foreign.extend(arguments.by_ref()),
            // A mistyped flag must not be taken for the name of testlib's report.
            None if !is_kattis && text.starts_with('-') && !is_testlibs(&text) => {
                ours.push(argument)
            }
            None if words >= FIXED_WORDS => foreign.push(argument),
            None => {
                words += 1;
                ours.push(argument);
            }
        }
    }
    ours.append(&mut foreign);
    ours
}

fn is_testlibs(word: &str) -> bool {
    word == "-" || word.eq_ignore_ascii_case("-appes")
}
