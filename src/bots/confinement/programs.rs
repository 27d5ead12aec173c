//! Finds the files that a program needs in order to run. All paths here are absolute.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::sys::{FileFormat, entries_of, find_program, in_real_folder};

/// What an interpreter needs from beside its `bin` or `shims`. The whole parent folder may be someone's home.
const INSTALLATION_PARTS: [&str; 11] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "conf",
    "pyvenv.cfg",
    "version",
    "versions",
    "installs",
    "plugins",
    "pyenv.d",
];

/// What runs a `script` with a `#!` line, for a process with this `folder` and, if it is not ours, this `path`.
pub fn shebang_interpreter(script: &Path, folder: &Path, path: Option<&OsStr>) -> Option<PathBuf> {
    let FileFormat::Shebang { interpreter, arguments } = FileFormat::of(script)? else { return None };
    if !interpreter.ends_with("env") {
        return Some(folder.join(interpreter));
    }
    let program = arguments.iter().find(|word| !word.starts_with('-') && !word.contains('='))?;
    find_program(program.as_ref(), folder, path)
}

/// What `program`, and each link on the way to the real file, needs in order to run.
pub fn files_needed_by(program: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let mut paths = Vec::new();
    for file in std::iter::successors(Some(program.to_owned()), follow).take(16) {
        // A virtualenv's `python` is a link that finds the virtualenv by its own path.
        let Some(real) = in_real_folder(&file) else { break };
        paths.extend(installation_of(&real));
        paths.extend(base_python_of(&real).unwrap_or_default());
        paths.push(file);
    }
    paths
}

/// [`files_needed_by`] for a program that our own `PATH` gives, and nothing for any other.
pub fn needed_if_on_path(program: &Path) -> Vec<PathBuf> {
    let is_ours =
        program.file_name().and_then(|name| search_path(name.as_ref())).is_some_and(|it| it == program);
    if is_ours && program.is_absolute() { files_needed_by(program) } else { Vec::new() }
}

/// The executable file that our `PATH` gives for `program`.
pub fn search_path(program: &Path) -> Option<PathBuf> {
    find_program(program, Path::new(""), None)
}

fn installation_of(program: &Path) -> Vec<PathBuf> {
    let bin = program.parent().filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"));
    let Some(root) = bin.and_then(Path::parent) else { return Vec::new() };
    let on_path = program.file_name().and_then(|name| in_real_folder(&search_path(name.as_ref())?));
    // A bot could bring a `lib` that is a link to anything. What is on our PATH is the user's own.
    let is_safe = |part: &PathBuf| {
        on_path.as_deref() == Some(program) || part.canonicalize().is_ok_and(|real| real.starts_with(root))
    };
    INSTALLATION_PARTS.iter().map(|part| root.join(part)).filter(is_safe).collect()
}

/// The Python that a virtualenv was made from. With `--copies`, only `pyvenv.cfg` leads to it.
fn base_python_of(program: &Path) -> Option<Vec<PathBuf>> {
    let settings = Some(program.parent()?.with_file_name("pyvenv.cfg")).filter(|file| file.is_file())?;
    let settings = io::read_to_string(File::open(settings).ok()?.take(1 << 16)).ok()?;
    let value_of = |key: &str| {
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    };
    let home = Path::new(value_of("home").filter(|home| home.starts_with('/'))?);
    let version = value_of("version").or(value_of("version_info")).unwrap_or_default();
    let versioned = format!("python{}", version.split('.').take(2).collect::<Vec<_>>().join("."));
    let python =
        [&versioned, "python3", "python"].map(|name| home.join(name)).into_iter().find(|it| it.is_file())?;
    // The bot may have written that file, so it can ask for nothing but a real Python's libraries.
    let real_python = python.canonicalize().ok()?;
    let root = real_python.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let libraries = ["lib", "lib64"].map(|name| root.join(name));
    let is_inside = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.starts_with(root));
    let libraries: Vec<PathBuf> = libraries.into_iter().filter(is_inside).collect();
    let mut contents = libraries.iter().flat_map(|folder| entries_of(folder));
    let has_standard_library = contents.any(|entry| entry.join("os.py").is_file());
    has_standard_library.then(|| [vec![python], libraries].concat())
}
