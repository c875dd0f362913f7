//! Writes output files atomically, and refuses to overwrite an input or a run's record.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

/// A file or stream that a command may write to. Every error includes its path.
pub(crate) struct Output {
    /// The path as the user gave it.
    name: PathBuf,
    /// The path with symlinks resolved, so that a write replaces the file and not the symlink.
    target: PathBuf,
    /// Whether the target is a device or a pipe, which cannot be replaced and has no content to
    /// lose.
    is_stream: bool,
}

/// The effect of a write on an existing file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// There was no file, or it had the same content.
    NothingLost,
    Replaced,
}

impl Output {
    /// Checks that `path` can be written and is not one of `inputs`, where `-` means standard
    /// input. Call this before the work starts.
    pub fn new(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<Self> {
        let output = Self::locate(path)?;
        let is_file = fs::metadata(path).is_ok_and(|file| file.is_file());
        if is_file && inputs.into_iter().any(|input| is_same_file(path, input.as_ref())) {
            return Err(refusal(path, "this command reads that file. Choose another name"));
        }
        if is_part_of_record(&output.target) {
            return Err(refusal(path, "this is part of a run's record. Choose another name"));
        }
        Ok(output)
    }

    fn locate(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if names_folder || existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(refusal(path, "this is a folder, not a file"));
        }
        // These paths may lead to a file that the shell has redirected to, and we must not replace
        // it.
        let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|name| path.starts_with(name));
        let is_stream = is_descriptor || existing.as_ref().is_some_and(|file| !file.is_file());
        if !is_stream && existing.is_some_and(|file| file.permissions().readonly()) {
            return Err(refusal(path, "this file is read-only"));
        }
        let target = if is_stream { Ok(path.to_owned()) } else { resolve(path) };
        let target = target.map_err(|error| named(path, &error))?;
        Ok(Self { name: path.to_owned(), target, is_stream })
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.write_with(|out| out.write_all(bytes.as_ref()))
    }

    /// Replaces the file with what `fill` writes, but only if all of it could be written.
    pub fn write_with(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.draft(fill)?.commit().map(drop)
    }

    /// Writes the content without replacing the file yet. Use it for files that must change
    /// together.
    pub fn draft(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Draft<'_>> {
        let written = if self.is_stream {
            let file = File::options().append(true).open(&self.target);
            file.and_then(|file| buffered(&file, fill)).map(|()| Draft {
                output: self,
                file: None,
                change: Change::NothingLost,
            })
        } else {
            self.write_beside(fill)
        };
        written.map_err(|error| named(&self.name, &error))
    }

    /// Returns an unnamed temporary file for content that takes long to make, so that a killed
    /// process leaves nothing behind. Creating the file before the work also checks that the folder
    /// is writable.
    pub fn scratch(&self) -> io::Result<Scratch<'_>> {
        survive_size_limit();
        let file = if self.is_stream {
            tempfile::tempfile()
        } else {
            tempfile::tempfile_in(self.folder())
        };
        let file = file.map_err(|error| named(&self.name, &error.kind().into()))?;
        Ok(Scratch { output: self, file })
    }

    fn write_beside(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Draft<'_>> {
        survive_size_limit();
        // `create_new` gives the usual permissions. tempfile's default is owner-only.
        let draft = tempfile::Builder::new()
            .prefix(".gridwright-")
            .make_in(self.folder(), |path| File::create_new(path))?;
        buffered(draft.as_file(), fill)?;
        let mut change = Change::NothingLost;
        if let Ok(old) = fs::metadata(&self.target) {
            if !have_same_bytes(&self.target, draft.path()).unwrap_or(false) {
                change = Change::Replaced;
                // Some file systems report a full disk only on sync, so sync while the old content
                // still exists.
                draft.as_file().sync_all()?;
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Draft { output: self, file: Some(draft), change })
    }

    fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(Path::new("."))
    }
}

/// A complete temporary file beside the target. It is deleted unless it is committed.
pub(crate) struct Draft<'a> {
    output: &'a Output,
    /// `None` for a stream, because the content has already been written to it.
    file: Option<tempfile::NamedTempFile>,
    change: Change,
}

impl Draft<'_> {
    pub fn commit(self) -> io::Result<Change> {
        if let Some(file) = self.file {
            file.persist(&self.output.target).map_err(|it| named(&self.output.name, &it.error))?;
        }
        Ok(self.change)
    }
}

/// Makes a folder for outputs, if it is not there.
pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => refusal(path, "this is a file, not a folder"),
        _ => named(path, &error),
    })
}

/// Temporary content that `publish` copies to an `Output`.
pub(crate) struct Scratch<'a> {
    output: &'a Output,
    file: File,
}

impl Scratch<'_> {
    pub fn publish(mut self) -> io::Result<()> {
        self.file.rewind()?;
        self.output.write_with(|out| io::copy(&mut self.file, out).map(drop))
    }
}

impl Write for Scratch<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| named(&self.output.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn buffered(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    fill(&mut out)?;
    out.flush()
}

/// Makes a write past `ulimit -f` return an error. By default, SIGXFSZ would kill the process.
fn survive_size_limit() {
    #[cfg(unix)]
    {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| _ = signal_hook::flag::register(libc::SIGXFSZ, Default::default()));
    }
}

fn have_same_bytes(first: &Path, second: &Path) -> io::Result<bool> {
    let mut first = BufReader::new(File::open(first)?);
    let mut second = BufReader::new(File::open(second)?);
    loop {
        let ours = first.fill_buf()?;
        let theirs = second.fill_buf()?;
        let common = ours.len().min(theirs.len());
        if common == 0 || ours[..common] != theirs[..common] {
            return Ok(ours.is_empty() && theirs.is_empty());
        }
        first.consume(common);
        second.consume(common);
    }
}

/// Returns the absolute path without links. The file need not exist, but its folder must.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return Err(error);
            };
            match fs::read_link(&path) {
                Ok(target) => resolve(&folder.join(target)),
                Err(_) if folder.is_dir() => Ok(fs::canonicalize(folder)?.join(name)),
                Err(_) => Err(io::Error::other("its folder does not exist")),
            }
        }
        other => other,
    }
}

#[cfg(unix)]
fn is_same_file(output: &Path, input: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let input = if input.as_os_str() == "-" { Path::new("/dev/stdin") } else { input };
    let identity = |path| fs::metadata(path).map(|file| (file.dev(), file.ino())).ok();
    identity(output).is_some_and(|output| identity(input) == Some(output))
}

#[cfg(not(unix))]
fn is_same_file(output: &Path, input: &Path) -> bool {
    fs::canonicalize(output).is_ok_and(|output| fs::canonicalize(input).ok() == Some(output))
}

/// A report may be saved in a run's folder, but not under a name that the record uses.
fn is_part_of_record(path: &Path) -> bool {
    path.ancestors().any(|entry| {
        let name = entry.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_log = ["results", "unjudged"].iter().any(|kind| name.starts_with(kind))
            && name.ends_with(".jsonl");
        (name == "run.json" || name == "cases" || is_log)
            && entry.with_file_name("run.json").is_file()
    })
}

fn refusal(path: &Path, cause: impl Display) -> io::Error {
    io::Error::other(format!("{}: {cause}", path.display()))
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_INPUTS: [&Path; 0] = [];

    fn replace(path: &Path, text: &str) -> io::Result<()> {
        Output::new(path, NO_INPUTS)?.write(text)
    }

    #[test]
    fn a_failed_write_leaves_the_old_content_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("answer");
        replace(&path, "old").unwrap();
        let error = Output::new(&path, NO_INPUTS).unwrap().write_with(|out| {
            out.write_all(&[b'x'; 200_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(error.unwrap_err().to_string().contains("answer: "));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_the_records_own_names_are_refused_in_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("cases")).unwrap();
        let is_free = |name| Output::new(&folder.path().join(name), NO_INPUTS).is_ok();
        let names = ["results.jsonl", "unjudged-1-of-2.jsonl", "cases/1.out", "cases/../run.json"];
        assert!(names.into_iter().all(is_free));
        replace(&folder.path().join("run.json"), "{}").unwrap();
        assert!(!names.into_iter().any(is_free));
        assert!(is_free("report.html"));
    }

    #[cfg(unix)]
    #[test]
    fn links_lead_to_their_file_which_keeps_its_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, soft, hard] = ["file", "soft", "hard"].map(|name| folder.path().join(name));
        symlink("file", &soft).unwrap();
        replace(&soft, "old").unwrap();
        fs::hard_link(&file, &hard).unwrap();
        assert!(Output::new(&soft, [&file]).is_err() && Output::new(&hard, [&file]).is_err());

        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        replace(&soft, "new").unwrap();
        assert!(soft.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
