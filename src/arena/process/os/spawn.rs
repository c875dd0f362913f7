//! Starts a child that the kernel kills if this process dies, in case no other process can clean
//! up.
//!
//! `Command` can request that only after a full fork. Even without a fork, `Command` copies the
//! environment and resets every signal, which costs more than the rest of a short case. So on Linux
//! the child shares our memory until it has executed its program, as in `posix_spawn`.

use std::ffi::OsStr;
use std::os::fd::OwnedFd;

#[cfg(target_os = "linux")]
use linux::start;

use crate::arena::process::protocol::EnvironmentChanges;

pub(crate) struct Spawn<'a> {
    pub command: Vec<&'a OsStr>,
    pub environment: &'a EnvironmentChanges,
    pub folder: Option<&'a OsStr>,
    /// Standard input, output and error. `None` means that the child inherits the stream.
    pub streams: [Option<OwnedFd>; 3],
    pub has_own_group: bool,
}

impl Spawn<'_> {
    /// Starts the child, and returns its process id. The caller must reap it.
    pub fn start(&self) -> Result<u32, String> {
        start(self).map_err(|error| format!("cannot run {}: {error}", self.command[0].display()))
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod linux {
    use std::ffi::{CString, OsStr, c_char, c_int, c_void};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;
    use std::sync::LazyLock;

    use rustix::process::{Pid, WaitOptions, waitpid};

    use super::Spawn;

    /// The child's stack. Most of it is for a signal handler that may run there.
    const STACK_BYTES: usize = 64 * 1024;

    static OWN_ENVIRONMENT: LazyLock<Vec<CString>> = LazyLock::new(|| {
        std::env::vars_os().filter_map(|(name, value)| assignment(&name, &value).ok()).collect()
    });

    /// Everything that the child needs. It is prepared first, because the child must not allocate.
    struct Child<'a> {
        spawn: &'a Spawn<'a>,
        /// The paths at which the program may be. `execvp` is not used, because it passes a program
        /// of an unknown format to a shell.
        places: Vec<CString>,
        arguments: Vec<*const c_char>,
        environment: Vec<*const c_char>,
        folder: Option<CString>,
        /// The child sets this if it could not execute its program.
        error: Option<io::Error>,
    }

    fn assignment(name: &OsStr, value: &OsStr) -> io::Result<CString> {
        Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
    }

    fn pointers<'a>(texts: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
        texts.map(|text| text.as_ptr()).chain([std::ptr::null()]).collect()
    }

    fn places(spawn: &Spawn) -> io::Result<Vec<CString>> {
        let program = spawn.command[0];
        if program.as_bytes().contains(&b'/') {
            return Ok(vec![CString::new(program.as_bytes())?]);
        }
        let set = spawn.environment.get("PATH").and_then(Option::as_ref);
        let path = set.map(|path| path.into()).or_else(|| std::env::var_os("PATH"));
        let place =
            |folder: PathBuf| Ok(CString::new(folder.join(program).as_os_str().as_bytes())?);
        std::env::split_paths(&path.unwrap_or_default()).map(place).collect()
    }

    pub(crate) fn start(spawn: &Spawn) -> io::Result<u32> {
        let c_string = |word: &&OsStr| CString::new(word.as_bytes());
        let words = spawn.command.iter().map(c_string).collect::<Result<Vec<_>, _>>()?;
        let added = (spawn.environment.iter())
            .filter_map(|(name, value)| Some(assignment(name.as_ref(), value.as_ref()?.as_ref())))
            .collect::<io::Result<Vec<_>>>()?;
        let kept = OWN_ENVIRONMENT.iter().filter(|own| {
            spawn.environment.iter().all(|(name, _)| {
                own.as_bytes().strip_prefix(name.as_bytes()).and_then(<[u8]>::first) != Some(&b'=')
            })
        });
        let mut child = Child {
            spawn,
            places: places(spawn)?,
            arguments: pointers(words.iter()),
            environment: pointers(kept.chain(&added)),
            folder: spawn.folder.as_ref().map(c_string).transpose()?,
            error: None,
        };
        // `u128` aligns the stack.
        let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
        let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: this thread is suspended until the child has executed its program or ended, so
        // only the child uses `child` and `stack`. Our signal handlers only set a flag or write a
        // byte, so they do no harm if they run in the child.
        let pid = unsafe { libc::clone(run_child, top.cast(), flags, (&raw mut child).cast()) };
        if pid < 0 {
            return Err(io::Error::last_os_error());
        }
        let Some(error) = child.error else { return Ok(pid as u32) };
        _ = waitpid(Pid::from_raw(pid), WaitOptions::empty());
        Err(error)
    }

    extern "C" fn run_child(child: *mut c_void) -> c_int {
        // SAFETY: `start` lends its `Child`, whose lists end in a null and point to live strings.
        // These are plain system calls, which take no lock and allocate nothing.
        unsafe {
            let child = &mut *child.cast::<Child>();
            let connect = |(target, source): (c_int, &Option<_>)| {
                source.as_ref().is_none_or(|it| libc::dup2(AsRawFd::as_raw_fd(it), target) >= 0)
            };
            // Rust ignores SIGPIPE, and a child would inherit that.
            let is_ready = libc::signal(libc::SIGPIPE, libc::SIG_DFL) != libc::SIG_ERR
                && libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) == 0
                && (!child.spawn.has_own_group || libc::setpgid(0, 0) == 0)
                && (0..).zip(&child.spawn.streams).all(connect)
                && child.folder.as_ref().is_none_or(|folder| libc::chdir(folder.as_ptr()) == 0);
            if is_ready {
                let Child { places, arguments, environment, .. } = child;
                for place in places {
                    libc::execve(place.as_ptr(), arguments.as_ptr(), environment.as_ptr());
                    let cause = io::Error::last_os_error().raw_os_error();
                    if !matches!(cause, Some(libc::ENOENT | libc::ENOTDIR | libc::EACCES)) {
                        break;
                    }
                }
            }
            child.error = Some(io::Error::last_os_error());
            libc::_exit(127)
        }
    }
}

/// Other systems have no signal for a parent's death.
#[cfg(not(target_os = "linux"))]
fn start(spawn: &Spawn) -> std::io::Result<u32> {
    use std::process::{Command, Stdio};

    let stream = |place: usize| match &spawn.streams[place] {
        Some(stream) => stream.try_clone().map(Stdio::from),
        None => Ok(Stdio::inherit()),
    };
    let mut command = Command::new(spawn.command[0]);
    command.args(&spawn.command[1..]);
    for (name, value) in spawn.environment {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command.stdin(stream(0)?).stdout(stream(1)?).stderr(stream(2)?);
    if let Some(folder) = spawn.folder {
        command.current_dir(folder);
    }
    if spawn.has_own_group {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    Ok(command.spawn()?.id())
}
