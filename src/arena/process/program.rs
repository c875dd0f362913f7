//! Finds the file that a command's first word names, or says what to type instead.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::arena::shell::quoted;

/// Finds the program, so that a typing error is reported before anything is recorded.
pub(crate) fn find_program(word: &OsStr) -> Result<PathBuf, String> {
    if !cfg!(unix) {
        return Err("running solvers needs Linux or another Unix".into());
    }
    let cannot_run = |hint: String| format!("cannot run {}: {hint}", word.display());
    let path = which::which(word).map_err(|_| cannot_run(why_not_found(Path::new(word))))?;
    match why_not_startable(Path::new(word), &first_bytes(&path)) {
        Some(hint) => Err(cannot_run(hint)),
        None => Ok(path),
    }
}

fn first_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut bytes));
    bytes
}

fn why_not_found(word: &Path) -> String {
    let name = word.to_string_lossy();
    if word.is_dir() {
        return "it is a folder".into();
    }
    if !word.is_file() {
        let advice = "; no shell is used, so give each argument apart";
        return format!("there is no such program{}", if name.contains(' ') { advice } else { "" });
    }
    let as_path = if name.contains('/') { name.to_string() } else { format!("./{name}") };
    let shown = quoted(&as_path);
    if which::which(&as_path).is_ok() {
        return why_not_startable(word, &first_bytes(word))
            .unwrap_or_else(|| format!("it is not on the PATH; try {shown}"));
    }
    how_to_run_source(word)
        .unwrap_or_else(|| format!("it may not be executed; try chmod +x {shown}"))
}

/// Reads the first bytes of an executable file, and returns why it cannot be started.
fn why_not_startable(word: &Path, start: &[u8]) -> Option<String> {
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if first_line.starts_with(b"\xef\xbb\xbf#!") {
        return Some("a byte-order mark stands before its #!; save it without one".into());
    }
    let Some(interpreter) = first_line.strip_prefix(b"#!") else {
        let is_text = !start.is_empty() && !start.contains(&0);
        let advice = || "it is a text without a #! line; put its interpreter before it".into();
        return is_text.then(|| how_to_run_source(word).unwrap_or_else(advice));
    };
    if interpreter.ends_with(b"\r") {
        return Some(format!(
            "its #! line ends in CRLF, as on Windows; save it with LF line ends, or try dos2unix {}",
            quoted(&word.to_string_lossy())
        ));
    }
    let interpreter = String::from_utf8_lossy(interpreter);
    let mut words = interpreter.split_whitespace();
    let needed = match (words.next()?, words.next()) {
        ("/usr/bin/env", Some(name)) if !name.starts_with('-') && !name.contains('=') => name,
        (name, _) => name,
    };
    let is_missing = which::which(needed).is_err();
    is_missing.then(|| format!("its #! line asks for {needed}, and there is no such program"))
}

fn how_to_run_source(word: &Path) -> Option<String> {
    let file = quoted(&word.to_string_lossy());
    let interpret = |program: &str| format!("it is a source file; try {program} {file}");
    let compile = |compiler: &str| {
        format!(
            "it is a source file; compile it with {compiler} -o solver {file}, and run ./solver"
        )
    };
    Some(match word.extension()?.to_str()? {
        "py" => interpret("python3"),
        "sh" => interpret("sh"),
        "js" | "mjs" => interpret("node"),
        "rb" => interpret("ruby"),
        "pl" => interpret("perl"),
        "java" => interpret("java"),
        "jar" => format!("it is a Java archive; try java -jar {file}"),
        "c" => compile("cc -O2"),
        "cpp" | "cc" | "cxx" => compile("c++ -O2"),
        "rs" => compile("rustc -O"),
        "go" => compile("go build"),
        "hs" => compile("ghc -O2"),
        "cs" | "kt" | "pas" | "nim" | "zig" => "it is a source file; compile it first".into(),
        _ => return None,
    })
}
