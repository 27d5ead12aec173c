//! What handed-in code can read, and the environment that it gets.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::private_files::PrivateFiles;
use super::programs::{files_needed_by, needed_if_on_path, search_path, shebang_interpreter};
use crate::bots::BotSpec;
use crate::sys::{Error, Result, expand_home, find_program, make_link};

const SYSTEM: [&str; 12] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/opt",
    "/nix/store",
    "/sys/devices/system",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
];
/// A Makefile or a wrapper script may run any of these, wherever the user has installed them.
const TOOLCHAINS: [&str; 10] =
    ["python3", "python", "node", "java", "cc", "c++", "make", "cargo", "rustc", "go"];
/// The rest of the environment may hold secrets.
const KEPT_VARIABLES: [&str; 6] = ["PATH", "LANG", "LC_ALL", "TZ", "PYENV_VERSION", "RUSTUP_TOOLCHAIN"];

/// What all handed-in code can read.
static SHARED: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut shared = Vec::from(SYSTEM.map(PathBuf::from));
    shared.extend(installations(TOOLCHAINS));
    shared.extend(rustup_home());
    shared.sort();
    shared.dedup();
    shared
});

#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    allowed: Vec<PathBuf>,
}

impl Sandbox {
    pub fn new(allowed: &[PathBuf]) -> Result<Self> {
        let absolute = |typed: &PathBuf| {
            let path = expand_home(typed, Path::new(""));
            let path = path.metadata().and_then(|_| std::path::absolute(&path));
            path.map_err(|cause| Error::path(format_args!("--allow-read {}", typed.display()), &cause))
        };
        Ok(Self { allowed: allowed.iter().map(absolute).collect::<Result<_>>()? })
    }

    pub fn allowed(&self) -> &[PathBuf] {
        &self.allowed
    }

    pub fn readable_by(&self, spec: &BotSpec, program: &Path, arguments: &[String]) -> Vec<PathBuf> {
        let folder = Path::new(".").join(&spec.folder).canonicalize().unwrap_or_default();
        let path = spec.environment.iter().find(|(name, _)| name == "PATH").map(|(_, path)| OsStr::new(path));
        let found = find_program(program, &folder, path).unwrap_or_else(|| folder.join(program));
        let mut readable = [&SHARED[..], &self.allowed].concat();
        readable.extend(spec.owns_folder.then(|| folder.clone()));
        if spec.source.is_some() {
            // Its author wrote its command, so that can ask for nothing but the user's own programs.
            let programs = shebang_interpreter(&found, &folder, None).into_iter().chain([found]);
            readable.extend(programs.flat_map(|program| needed_if_on_path(&program)));
            return readable;
        }
        for program in shebang_interpreter(&found, &folder, path).iter().chain([&found]) {
            readable.extend(files_needed_by(program));
        }
        let named = arguments.iter().filter_map(|word| folder.join(word).canonicalize().ok());
        let named: Vec<PathBuf> = named.filter(|file| file.is_file()).collect();
        let is_interpreter =
            program.components().count() == 1 || found.parent().is_some_and(|it| it.ends_with("bin"));
        let own_file = if is_interpreter { named.first() } else { Some(&found) };
        readable.extend(own_file.and_then(|file| Some(file.parent()?.to_owned())));
        readable.extend(named);
        readable
    }

    pub fn readable_by_build(&self, script: &str) -> Vec<PathBuf> {
        let named = installations(script.split_whitespace().filter(|word| !word.contains('/')));
        [&SHARED[..], &self.allowed, &named, &Vec::from_iter(downloaded_crates())].concat()
    }
}

/// Gives the command the sandbox's environment.
pub fn set_environment(command: &mut Command, files: &PrivateFiles) {
    command.env_clear();
    command.envs(KEPT_VARIABLES.iter().filter_map(|&name| Some((name, std::env::var_os(name)?))));
    command.env("HOME", files.temporary()).env("TMPDIR", files.temporary());
    // These would look under the private HOME.
    command.envs(rustup_home().map(|home| ("RUSTUP_HOME", home)));
    command.envs(users_folder("PYTHONUSERBASE", ".local").map(|base| ("PYTHONUSERBASE", base)));
}

/// Lets Cargo build with the crates that the user has downloaded. Its real home also holds their tokens.
pub fn lend_crates(command: &mut Command, files: &PrivateFiles) -> io::Result<()> {
    command.env("CARGO_NET_OFFLINE", "true");
    let Some(registry) = downloaded_crates() else { return Ok(()) };
    let home = files.temporary().join(".cargo");
    std::fs::create_dir(&home)?;
    make_link(&registry, &home.join("registry"))
}

/// What each of these programs needs, if it is on our `PATH`.
fn installations<'a>(programs: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
    let found = programs.into_iter().filter_map(|program| search_path(program.as_ref()));
    found.flat_map(|program| needed_if_on_path(&program)).collect()
}

fn rustup_home() -> Option<PathBuf> {
    users_folder("RUSTUP_HOME", ".rustup")
}

fn downloaded_crates() -> Option<PathBuf> {
    users_folder("CARGO_HOME", ".cargo")?.join("registry").canonicalize().ok()
}

/// A tool's folder, if it exists: the one that `variable` names, or else the `usual` one in the user's home.
fn users_folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let given = std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    given.or_else(|| Some(std::env::home_dir()?.join(usual)))?.canonicalize().ok()
}
