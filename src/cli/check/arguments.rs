//! Adapts the command lines that testlib and Kattis judges build, so that clap can parse them.

use std::ffi::OsString;

/// Whether a command line has `--protocol NAME`. The rest of the command line may be invalid.
pub(in crate::cli) fn names_protocol(arguments: &[OsString], name: &str) -> bool {
    let own = arguments.split(|argument| argument == "--").next().unwrap_or_default();
    own.windows(2).any(|pair| pair[0] == "--protocol" && pair[1] == name)
        || own.iter().any(|argument| *argument == *format!("--protocol={name}"))
}

/// Moves the calling judge's extra arguments behind a `--`, so that clap does not parse them as
/// flags. After the three files, testlib may pass `-appes`, and Kattis passes whatever the problem
/// lists. Flags that `check` knows are not moved.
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
