//! The commands that start a worker: through ssh, through Slurm, or on this machine.

use std::collections::BTreeSet;
use std::process::Command;
use std::str::FromStr;

use super::REMOTE_ARGUMENT;
use super::messages::MARK;
use crate::arena::error::Error;
use crate::arena::hash::sha1_of_bytes;
use crate::arena::process::{find_program, os};
use crate::arena::project::is_credential_variable;

const SSH_OPTIONS: [&str; 4] =
    ["BatchMode=yes", "ConnectTimeout=15", "ServerAliveInterval=5", "ServerAliveCountMax=3"];
/// What a worker is called until its node is known.
pub(super) const SLURM_JOB: &str = "a Slurm job";
const DEFAULT_SLURM_JOBS: usize = 64;

/// An ssh name, written like `alpha`, `me@beta` or, with a number of jobs, `8/gamma`.
#[derive(Clone, Debug)]
pub(crate) struct Host {
    pub(super) name: String,
    pub(super) slots: Option<usize>,
}

impl FromStr for Host {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let counted =
            text.trim().split_once('/').and_then(|(slots, name)| Some((slots.parse().ok()?, name)));
        let (slots, name) =
            counted.map_or((None, text.trim()), |(slots, name)| (Some(slots), name));
        let is_name = !name.is_empty()
            && !name.starts_with('-')
            && !name.contains(|it: char| it.is_whitespace() || it.is_control());
        let host = Self { name: name.into(), slots };
        (is_name && slots != Some(0))
            .then_some(host)
            .ok_or("expected ssh names such as alpha,me@beta,8/gamma")
    }
}

#[derive(Clone)]
pub(crate) enum Engine {
    Ssh(Vec<Host>),
    /// With the user's flags for `srun`. Each worker is a job, so it starts when there is room.
    Slurm(Vec<String>),
}

impl Engine {
    /// Returns the workers to start. `jobs` is the user's `--jobs`.
    pub(super) fn hosts(&self, jobs: Option<usize>, tasks: u64) -> Result<Vec<Host>, Error> {
        let (flag, program, hosts) = match self {
            Self::Ssh(hosts) => {
                let with_slots = |it: &Host| Host { slots: it.slots.or(jobs), ..it.clone() };
                ("--hosts", "ssh", hosts.iter().map(with_slots).collect())
            }
            Self::Slurm(_) => {
                let count = tasks.min(jobs.unwrap_or(DEFAULT_SLURM_JOBS) as u64) as usize;
                ("--slurm", "srun", vec![Host { name: SLURM_JOB.into(), slots: None }; count])
            }
        };
        let missing = |_| Error::Other(format!("{flag} needs {program}, which is not on the PATH"));
        find_program(program.as_ref()).map(|_| hosts).map_err(missing)
    }

    /// `script` is that of `bootstrap`. Slurm keeps away from the nodes in `failed`.
    pub(super) fn command(&self, host: &Host, script: &str, failed: &BTreeSet<String>) -> Command {
        let Self::Slurm(flags) = self else {
            let mut ssh = Command::new("ssh");
            ssh.arg("-T").args(SSH_OPTIONS.into_iter().flat_map(|option| ["-o", option]));
            // The script holds no text of the user's, and means the same in every login shell.
            ssh.args(["--", &host.name, &format!("exec sh -c '{script}'")]);
            return ssh;
        };
        let mut srun = Command::new("srun");
        srun.args(["--job-name=gridwright", "--quiet"])
            .args(flags)
            .args(["--nodes=1", "--ntasks=1"]);
        if !failed.is_empty() {
            let nodes: Vec<&str> =
                excluded(flags).chain(failed.iter().map(String::as_str)).collect();
            srun.arg(format!("--exclude={}", nodes.join(",")));
        }
        // Slurm hands the whole environment to the node.
        for (name, value) in std::env::vars_os() {
            let (text, value) = (name.to_string_lossy(), value.to_string_lossy());
            let is_needed = text.starts_with("SLURM") || text.contains("PATH") || text == "HOME";
            if !is_needed && is_credential_variable(&text, &value) {
                srun.env_remove(name);
            }
        }
        srun.args(["sh", "-c", script]);
        srun
    }
}

/// Returns the nodes that the user's flags exclude.
fn excluded(flags: &[String]) -> impl Iterator<Item = &str> {
    flags.iter().enumerate().filter_map(|(place, flag)| match flag.as_str() {
        "-x" | "--exclude" => flags.get(place + 1).map(String::as_str),
        _ => flag.strip_prefix("--exclude=").or(flag.strip_prefix("-x")),
    })
}

/// Returns the shell script that installs `program`, which is this one, and starts it as a worker.
pub(super) fn bootstrap(program: &[u8]) -> String {
    let (platform, version, size) = (os::platform(), env!("CARGO_PKG_VERSION"), program.len());
    let name = format!("gridwright-{:.20}", sha1_of_bytes(program));
    let steps = [
        // Debian adds these only for a shell that is interactive.
        r#"PATH="$HOME/.cargo/bin:$HOME/.local/bin:$PATH"; export PATH; umask 077"#.into(),
        r#"d="${XDG_CACHE_HOME:-$HOME/.cache}/gridwright/programs"; mkdir -p "$d" && cd "$d" || exit 1"#.into(),
        format!(r#"if [ ! -x {name} ] && [ "$(uname -sm)" = "{platform}" ]; then echo {MARK}\"NeedsProgram\""#),
        format!(
            "new=$(mktemp new.XXXXXX) && head -c {size} > $new && [ $(wc -c < $new) -eq {size} ] && chmod +x $new || {{ rm -f $new; exit 1; }}"
        ),
        // Hosts may share a home folder, so a program that one of them runs is never replaced.
        format!("ln $new {name} 2> /dev/null || [ -x {name} ] || mv $new {name}; rm -f $new; fi"),
        format!("touch -c {name}; find . -type f -mtime +30 -exec rm -f {{}} +; own=./{name}"),
        format!(
            r#"$own --version > /dev/null 2>&1 || {{ own=gridwright; [ "$($own --version 2> /dev/null)" = "gridwright {version}" ]; }} || {{ echo "this build of gridwright does not run on $(uname -sm) there. Install gridwright {version} on its PATH" >&2; exit 1; }}"#
        ),
        format!("exec $own {REMOTE_ARGUMENT}"),
    ];
    steps.join("; ")
}

#[test]
fn failed_nodes_join_those_that_the_user_excludes() {
    for flags in ["--exclude=n[1-3]", "-x n[1-3]", "-xn[1-3] --time=5"] {
        let engine = Engine::Slurm(flags.split(' ').map(String::from).collect());
        let command = engine.command(&"h".parse().unwrap(), "", &["bad".into()].into());
        assert!(command.get_args().any(|word| word == "--exclude=n[1-3],bad"), "{flags}");
    }
}
