//! Finds the files that a command uses, judging only by the command's words.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::arena::store::reader::is_run;

/// Files in these folders belong to the machine, and may differ between the shards of one run.
const SYSTEM_FOLDERS: [&str; 9] = [
    "/usr/bin",
    "/usr/lib",
    "/usr/sbin",
    "/usr/share",
    "/bin",
    "/sbin",
    "/nix/store",
    "/dev",
    "/proc",
];
const CODE_ENDINGS: [&str; 22] = [
    "bash", "c", "cc", "class", "cpp", "cs", "dll", "exe", "go", "hs", "jar", "java", "jl", "js",
    "lua", "mjs", "php", "pl", "py", "rb", "rs", "sh",
];
const INTERPRETERS: [&str; 10] =
    ["sh", "bash", "dash", "zsh", "python", "pypy", "node", "ruby", "perl", "lua"];
/// The walk stops after this many entries, in case the project is a whole home folder.
const MAX_ENTRIES: usize = 20_000;

pub(super) const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Code,
    /// An interpreter or a program on the PATH, which works only where it is installed.
    Tool,
    /// An argument that the command may read, or write.
    Data,
}

pub(crate) fn files_of(command: &[OsString]) -> Vec<(PathBuf, Role)> {
    let words = with_shell_lines_split(command);
    let mut files = Vec::new();
    let mut follows_interpreter = false;
    for (place, word) in words.iter().enumerate() {
        let text = word.to_string_lossy();
        let path = text.split_once('=').map_or(Path::new(word), |(_, value)| Path::new(value));
        let path = if Path::new(word).is_file() { Path::new(word) } else { path };
        let code = if is_interpreter(word) { Role::Tool } else { Role::Code };
        if place > 0 && path.is_file() {
            let is_code = follows_interpreter || is_code(path);
            files.push((path.to_owned(), if is_code { code } else { Role::Data }));
        } else if let Ok(program) = which::which(word) {
            files.push((program, if text.contains('/') { code } else { Role::Tool }));
        }
        files.extend(
            sources_run_by(word, &words[place + 1..]).into_iter().map(|path| (path, Role::Code)),
        );
        follows_interpreter =
            is_interpreter(word) || (follows_interpreter && text.starts_with('-'));
    }
    files.retain(|(path, _)| !is_installed(path));
    files
}

/// Returns a program's name without its folder and its version, such as `python`.
fn program_name(word: &OsStr) -> String {
    let name = Path::new(word).file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.').into()
}

pub(crate) fn is_interpreter(word: &OsStr) -> bool {
    INTERPRETERS.contains(&&*program_name(word))
}

/// Returns the command's words, followed by the words of any command line after `-c`, as in
/// `sh -c`.
fn with_shell_lines_split(command: &[OsString]) -> Vec<OsString> {
    let lines = command.windows(2).filter(|pair| pair[0] == "-c");
    let inner = lines.filter_map(|pair| shlex::split(&pair[1].to_string_lossy().replace(';', " ")));
    command.iter().cloned().chain(inner.flatten().map(OsString::from)).collect()
}

pub(crate) fn is_installed(path: &Path) -> bool {
    let is_within = |path: &Path| SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
    is_within(path) || path.canonicalize().is_ok_and(|path| is_within(&path))
}

pub(crate) fn is_code(path: &Path) -> bool {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(16).read_to_end(&mut start));
    has_ending(path, &CODE_ENDINGS)
        || start.starts_with(b"#!")
        || (start.contains(&0) && which::which(Path::new(".").join(path)).is_ok())
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending == *known))
}

/// Returns the files that a program runs although its command does not name them, as in
/// `cargo run`.
pub(super) fn sources_run_by(program: &OsStr, arguments: &[OsString]) -> Vec<PathBuf> {
    let after = |flags: &[&str]| {
        let pair = arguments.windows(2).find(|pair| flags.iter().any(|flag| pair[0] == *flag))?;
        Some(pair[1].as_os_str())
    };
    let runs_project = arguments.iter().any(|word| word == "run" || word == "r");
    let here = OsStr::new(".");
    match &*program_name(program) {
        "cargo" if runs_project => {
            let nearest = || {
                let here = std::env::current_dir().ok()?;
                here.ancestors().map(|folder| folder.join("Cargo.toml")).find(|it| it.is_file())
            };
            let manifest = after(&["--manifest-path"]).map(PathBuf::from).or_else(nearest);
            let Some(manifest) = manifest else { return Vec::new() };
            let mut sources =
                files_under(&Path::new(".").join(&manifest).with_file_name(""), &["rs"]);
            sources.push(manifest);
            sources
        }
        "go" if runs_project
            && !arguments.iter().any(|word| has_ending(word.as_ref(), &["go"])) =>
        {
            files_under(here.as_ref(), &["go"])
        }
        "dotnet" if runs_project => files_under(here.as_ref(), &["cs", "fs", "csproj", "fsproj"]),
        "java" if after(&["-jar"]).is_none() => {
            let class_path = after(&CLASS_PATH_FLAGS).unwrap_or(here);
            let entries = std::env::split_paths(class_path);
            entries.flat_map(|entry| files_under(&entry, &["class", "jar"])).collect()
        }
        "python" | "pypy" => after(&["-m"]).map_or_else(Vec::new, |module| {
            let package = PathBuf::from(module.to_string_lossy().replace('.', "/"));
            [package.with_extension("py"), package]
                .iter()
                .flat_map(|it| files_under(it, &["py"]))
                .collect()
        }),
        _ => Vec::new(),
    }
}

/// Lists files, except hidden files, build outputs and recorded runs.
pub(crate) fn files_under(root: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let walk = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| {
        let is_made =
            ["target", "obj", "node_modules"].iter().any(|name| entry.file_name() == *name);
        let is_apart = || entry.path().join("CACHEDIR.TAG").exists() || is_run(entry.path());
        entry.depth() == 0
            || !(entry.is_hidden() || is_made || (entry.file_type().is_dir() && is_apart()))
    });
    let paths = walk.take(MAX_ENTRIES).flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| has_ending(path, endings) && path.is_file()).collect()
}
