//! What the tests share: a command's result, and ways to read it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

pub use crate::desk::Desk;
use crate::system::as_on_unix;
pub use crate::system::signal;

/// Under Wine, Cargo's path has no drive.
pub static BINARY: LazyLock<PathBuf> =
    LazyLock::new(|| std::path::absolute(env!("CARGO_BIN_EXE_dekabes")).unwrap());
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const MODES: [&str; 6] = ["draw", "block7", "block14", "three", "teams", "cutthroat"];
/// No honest bot is late by this clock, however busy the machine. `time_ms` shows it.
pub const PATIENT: &str = "--move-time 60s --start-time 60s";

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| as_on_unix(String::from_utf8_lossy(bytes).into_owned());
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
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn fed(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }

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

/// A `--json` summary without the think times, which differ from run to run.
pub fn standings(mut summary: Value) -> Value {
    summary["entrants"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|it| _ = it.as_object_mut().unwrap().shift_remove("think_ms"));
    summary
}

/// Text whose paths are written as on Unix.
pub fn slashed(text: impl AsRef<str>) -> String {
    text.as_ref().replace(std::path::MAIN_SEPARATOR, "/")
}
