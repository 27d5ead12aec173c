//! Runs the binary in a scratch folder that has the project's `scripts` and `fixtures` in reach.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_dekabes");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const MODES: [&str; 6] = ["draw", "block7", "block14", "three", "teams", "cutthroat"];
/// No honest bot is late by this clock, however busy the machine. `time_ms` shows it.
pub const PATIENT: &str = "--move-time 60s --start-time 60s";

pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        for folder in ["scripts", "fixtures"] {
            std::os::unix::fs::symlink(Path::new(PROJECT).join(folder), desk.path(folder)).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A shell command line, with `dekabes` on the PATH.
    pub fn shell(&self, line: &str) -> Command {
        let path =
            format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path()).env("PATH", path).stdin(Stdio::null());
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_DATA_HOME", self.path("data"));
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command.env("LANG", "C.UTF-8").env_remove("COLUMNS");
        command.env_remove("LANGUAGE").env_remove("LC_ALL").env_remove("LC_MESSAGES");
        // Cargo sets these for a test. A `cargo` that inherited them would build ring again, and all that uses it.
        for (name, _) in std::env::vars_os() {
            if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|start| name.to_string_lossy().starts_with(start))
            {
                command.env_remove(name);
            }
        }
        command.env_remove("RUST_BACKTRACE").stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run_shell(&self, line: &str) -> Ran {
        self.shell(line).output().unwrap().into()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_shell(&format!("exec dekabes {arguments}"))
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child =
            self.shell(&format!("exec dekabes {arguments}")).stdin(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }

    /// The transcript of a match, without the bots' fingerprints and conditions.
    pub fn transcript(&self, arguments: &str) -> String {
        without_fingerprints(&self.run(&format!("match {arguments} {PATIENT} --log -")).ok())
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let ran = Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        };
        assert!(!ran.stderr.contains("panicked"), "{ran:?}");
        ran
    }
}

impl Ran {
    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// The stderr of a command that must be refused as bad usage or input.
    #[track_caller]
    pub fn refused(self) -> String {
        assert_eq!(self.code, 2, "{self:?}");
        self.stderr
    }
}

/// A transcript as it was written before the `run` line had `bots` and `conditions`.
pub fn without_fingerprints(transcript: &str) -> String {
    let (before, after) = transcript.split_once(r#""bots":["#).unwrap();
    let rest = format!("{before}{}", after.split_once("],").unwrap().1);
    match rest.split_once(r#""conditions":{"#) {
        Some((before, after)) => format!("{before}{}", after.split_once("},").unwrap().1),
        None => rest,
    }
}

pub fn parse_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn lines_of_type(text: &str, kind: &str) -> Vec<Value> {
    parse_lines(text).into_iter().filter(|line| line["type"] == kind).collect()
}

/// The files of a folder, sorted.
pub fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

#[macro_export]
/// Asserts that a text holds another, and shows the text if not.
macro_rules! assert_has {
    ($text:expr, $part:expr) => {{
        let (text, part) = ($text.to_string(), $part.to_string());
        assert!(text.contains(&part), "no `{part}` in:\n{text}");
    }};
}

/// Waits for something that must happen. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_for(mut has_happened: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !has_happened() {
        assert!(start.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

pub fn signal(process: &std::process::Child, name: &str) {
    let kill = format!("kill -{name} {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// A `--json` summary without the think times, which differ from run to run.
pub fn standings(mut summary: Value) -> Value {
    summary["entrants"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|it| _ = it.as_object_mut().unwrap().shift_remove("think_ms"));
    summary
}
