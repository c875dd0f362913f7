//! Recognises keys and passwords, which must stay out of records and off other machines.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::kinds::has_code_name;

const FILE_ENDINGS: [&str; 7] = ["pem", "key", "p12", "pfx", "env", "kdbx", "ppk"];
const FILE_WORDS: [&str; 9] = [
    "secret",
    "credential",
    "password",
    "cookie",
    "id_rsa",
    "id_ed25519",
    "id_ecdsa",
    "api_key",
    "kaggle.json",
];
const VARIABLE_WORDS: [&str; 8] =
    ["SECRET", "TOKEN", "PASSW", "PASSPHRASE", "CREDENTIAL", "COOKIE", "APIKEY", "WEBHOOK"];
const VARIABLE_PARTS: [&str; 10] =
    ["KEY", "KEYS", "PASS", "PW", "PWD", "PIN", "PAT", "AUTH", "SESSION", "PRIVATE"];

/// Matches a private key, a URL with a password, or a key in a well-known form.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"PRIVATE KEY-----|://[^/:@\s]+:[^/@\s]+@|AKIA[0-9A-Z]{16}|Bearer [\w.-]{16}|\b(gh[pousr]_|github_pat_|glpat-|xox[a-z]-)\w{4}|\b(sk-[\w-]|hf_[[:alnum:]]|eyJ\w)[[:alnum:]-]{19}",
    )
});
/// Matches a password or a key that is given a text of one word.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)(passw(or)?d|secret(_key)?|api_?(key|token)|(access|auth)_(key|token)|revel_session)["']?[ \t]*[:=][ \t]*(["'][^\s"'$%{]{6,}["']|[\w/+-]*\d[\w/+-]{7,}[ \t\r]*(\n|$))"#,
    )
});
static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| pattern("://[^/ ]+@|[0-9A-Za-z+=]{20}"));

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

pub(super) fn has_credential_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    // Code is often named for its subject, as in `secret_santa.py`.
    if has_code_name(path) {
        return FILE_WORDS.contains(&stem.trim_end_matches('s'));
    }
    FILE_ENDINGS.contains(&ending)
        || FILE_WORDS.iter().any(|word| name.contains(word))
        || stem.ends_with("token")
        || [".env", ".netrc"].iter().any(|start| name.starts_with(start))
}

/// Whether a command has a key in it, or a password after a flag that says so.
pub(crate) fn is_credential_in(words: &str) -> bool {
    let has_flag =
        ["key", "pass", "token", "secret"].iter().any(|it| words.to_lowercase().contains(it));
    let flagged =
        r"(?i)(-|\b\w+_)(api[_-]?key|passw(or)?d|token|secret)[= ][A-Za-z][\w+-]{7,}( |$)";
    holds_token(words.as_bytes()) || (has_flag && pattern(flagged).is_match(words.as_bytes()))
}

fn holds_token(text: &[u8]) -> bool {
    TOKEN.is_match(text)
}

pub(super) fn holds_credential(text: &[u8]) -> bool {
    holds_token(text) || ASSIGNMENT.is_match(text)
}

pub(crate) fn is_credential_variable(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    let could_be_key = value.len() >= 8 && value.parse::<f64>().is_err();
    VARIABLE_WORDS.iter().any(|word| name.contains(word))
        || name.split('_').any(|part| VARIABLE_PARTS.contains(&part))
        || (could_be_key && (holds_token(value.as_bytes()) || LONG_WORD.is_match(value.as_bytes())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_known_by_its_name_or_its_value() {
        for (name, value, is_one) in [
            ("AWS_SECRET_ACCESS_KEY", "x", true),
            ("api_key", "1", true),
            ("STORE", "postgres://me:pw@db/x", true),
            ("X", "ghp_short", true),
            ("X", "d41d8cd98f00b204e9800998ecf8427e", true),
            ("PASSES", "3", false),
            ("KEYBOARD", "beam", false),
            ("HEAT", "0.12345678901234567890123", false),
        ] {
            assert_eq!(is_credential_variable(name, value), is_one, "{name}={value}");
        }
    }

    #[test]
    fn a_file_is_known_by_its_name_or_its_content() {
        for name in ["secrets.py", "my_passwords.md", "deploy.pem", "id_rsa", ".env.local"] {
            assert!(has_credential_name(name.as_ref()), "{name}");
        }
        for name in ["secret_santa.py", "token.rs", "keys.txt"] {
            assert!(!has_credential_name(name.as_ref()), "{name}");
        }
        for text in ["PASSWORD = 'hunter2'", "api_key: 0a1b2c3d4e5f\n", "x AKIAABCDEFGHIJKLMNOP"] {
            assert!(holds_credential(text.as_bytes()), "{text}");
        }
        for text in
            ["password = input()", "let secret = next_secret;", "task-based-scheduling-of-jobs"]
        {
            assert!(!holds_credential(text.as_bytes()), "{text}");
        }
    }
}
