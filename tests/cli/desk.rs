//! A scratch folder to run the binary in, with the project's `scripts` and `fixtures` in reach.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::support::{BINARY, PATIENT, Ran, without_fingerprints};
use crate::system;

/// Ours, after the folders of `dekabes` and of `puppet`, which runs the tests' bots.
static PATH: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let own = BINARY.parent().unwrap().to_owned();
    let examples = own.join("examples");
    // Cargo builds the examples only when it runs every test.
    if !examples.join("puppet").with_extension(std::env::consts::EXE_EXTENSION).exists() {
        let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
        let build = ["build", "--example", "puppet", "--profile", profile];
        assert!(Command::new(env!("CARGO")).args(build).status().unwrap().success());
    }
    [own, examples].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())).collect()
});

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        system::furnish(desk.0.path());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        system::fetch_what_is_named(self.0.path(), name);
        self.0.path().join(name.replace('/', std::path::MAIN_SEPARATOR_STR))
    }

    /// A path as it can stand in quotes in a command or a script, on any system.
    pub fn address(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().replace('\\', "/")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        system::fetch_what_is_named(self.0.path(), &String::from_utf8_lossy(contents.as_ref()));
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn write_executable(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.write(name, contents);
        system::mark_executable(&self.path(name));
    }

    /// Writes a program that `puppet` runs.
    pub fn write_program(&self, name: &str, code: &str) {
        self.write_executable(name, program(code));
    }

    pub fn append(&self, name: &str, text: &str) {
        File::options().append(true).open(self.path(name)).unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn make_folder(&self, name: &str) {
        fs::create_dir_all(self.path(name)).unwrap();
    }

    /// Removes a file or a folder, if it is there.
    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        let _ = if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        assert!(!path.exists());
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Copies a file, or what a folder holds.
    pub fn copy(&self, from: &str, to: &str) {
        system::copy_all(&self.path(from), &self.path(to));
    }

    /// A program that will run here, with folders of its own for the user's files.
    pub fn program(&self, program: impl Into<OsString>) -> Command {
        let mut command = Command::new(program.into());
        // A test can put its own programs in `bin`.
        let path = [self.path("bin")].into_iter().chain(PATH.iter().cloned());
        command.current_dir(self.0.path()).env("PATH", std::env::join_paths(path).unwrap());
        command.envs(system::USER_FOLDERS.map(|(name, folder)| (name, self.path(folder))));
        command.env("LANG", "C.UTF-8");
        // Cargo sets the last two kinds for a test. A `cargo` that inherited them would build ring again.
        let unwanted = ["COLUMNS", "LANGUAGE", "LC_", "RUST_BACKTRACE", "CARGO_PKG_", "CARGO_MANIFEST_"];
        for (name, _) in std::env::vars_os() {
            if unwanted.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `dekabes` with these arguments. They are split as `sh` would, and may have `*`, `$PWD`, `<FILE`, `>FILE` and
    /// `2>FILE`.
    pub fn dekabes(&self, arguments: &str) -> Command {
        system::fetch_what_is_named(self.0.path(), arguments);
        let mut command = self.program(&*BINARY);
        system::call_it_dekabes(&mut command);
        let mut words = Vec::new();
        for word in shlex::split(arguments).unwrap() {
            let word = word.replace("$PWD", self.0.path().to_str().unwrap());
            let create = |name: &str| File::create(self.path(name)).unwrap();
            match word.split_at(word.find(['<', '>']).filter(|_| !word.ends_with('>')).map_or(0, |at| at + 1))
            {
                ("<", name) if self.path(name).is_file() => {
                    _ = command.stdin(File::open(self.path(name)).unwrap())
                }
                (">", name) => _ = command.stdout(create(name)),
                ("2>", name) => _ = command.stderr(create(name)),
                _ => words.extend(system::expanded(word, self.0.path())),
            }
        }
        command.args(system::allowed_here(words));
        command
    }

    /// One that [`signal`](crate::support::signal) can reach.
    pub fn start(&self, arguments: &str) -> Child {
        system::with_own_console(&mut self.dekabes(arguments)).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.dekabes(arguments))
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::fed(&mut self.dekabes(arguments), input)
    }

    /// Gives a command that was printed, or is in the manual, to this system's own shell.
    pub fn pasted(&self, line: &str) -> Command {
        system::fetch_what_is_named(self.0.path(), line);
        system::pasted(self, line.trim())
    }

    pub fn paste(&self, line: &str) -> Ran {
        Ran::of(&mut self.pasted(line))
    }

    /// A line for `sh`, in a test that needs Unix or its tools anyway.
    pub fn shell(&self, line: &str) -> Command {
        let mut command = self.program("sh");
        command.args(["-c", line]);
        command
    }

    pub fn run_shell(&self, line: &str) -> Ran {
        Ran::of(&mut self.shell(line))
    }

    /// The transcript of a match, without the bots' fingerprints and conditions.
    pub fn transcript(&self, arguments: &str) -> String {
        without_fingerprints(&self.run(&format!("match {arguments} {PATIENT} --log -")).ok())
    }
}

/// The text of a program that `puppet` runs.
pub fn program(code: &str) -> String {
    format!("#!/usr/bin/env puppet\n{code}\n")
}
