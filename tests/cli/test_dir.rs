use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const GRIDWRIGHT: &str = env!("CARGO_BIN_EXE_gridwright");

/// A scratch folder to run commands in, and another for their cache.
pub struct TestDir(tempfile::TempDir, tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn cache(&self) -> PathBuf {
        self.1.path().join("gridwright")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    /// A child writes it: were it ever open in this process, starting it could fail as "busy".
    #[cfg(unix)]
    pub fn write_program(&self, name: &str, script: &str) {
        let write = r#"mkdir -p "$(dirname "$1")" && printf %s "$2" > "$1" && chmod +x "$1""#;
        Ran::of(self.command("sh").args(["-c", write, "sh", name, script]).spawn().unwrap())
            .exits(0);
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `$GRIDWRIGHT` names the binary, for solvers that are scripts. Solvers run in a frozen copy, so
    /// `$GRIDWRIGHT_TEST` names this folder for those that must signal the test.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("GRIDWRIGHT", GRIDWRIGHT);
        command.env("GRIDWRIGHT_TEST", self.0.path()).env("XDG_CACHE_HOME", self.1.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts gridwright with arguments that are parted by single spaces.
    pub fn start(&self, arguments: &str) -> Child {
        self.command(GRIDWRIGHT).args(arguments.split(' ')).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Ran {
        let mut child = self.start(arguments);
        let mut pipe = child.stdin.take().unwrap();
        let input = input.to_owned();
        std::thread::spawn(move || pipe.write_all(input.as_bytes()));
        Ran::of(child)
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        self.run(arguments).exits(0).out
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.output(arguments)).unwrap()
    }
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in {self:?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in {self:?}");
        self
    }
}

/// The limit only keeps a broken build from hanging the tests.
#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never came to pass");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{name} {}", child.id()))
            .status()
            .unwrap()
            .success()
    );
}
