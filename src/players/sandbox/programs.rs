//! Finds a program, and the files that it needs in order to run.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::sys::search_path;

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

pub fn find_on_path(program: &Path) -> Option<PathBuf> {
    in_real_folder(&search_path(program)?).ok()
}

/// Resolves links in `file`'s folder but not in its name, since a virtualenv's `python` is a link that finds the
/// virtualenv by its own path.
pub fn in_real_folder(file: &Path) -> io::Result<PathBuf> {
    let (folder, name) = file.parent().zip(file.file_name()).ok_or(io::ErrorKind::NotFound)?;
    Ok(folder.canonicalize()?.join(name))
}

pub fn shebang_interpreter(script: &Path) -> Option<PathBuf> {
    let mut head = Vec::new();
    std::fs::File::open(script).ok()?.take(256).read_to_end(&mut head).ok()?;
    let line = String::from_utf8_lossy(head.strip_prefix(b"#!")?).lines().next()?.to_owned();
    let mut words = line.split_whitespace().filter(|word| !word.starts_with('-')).map(Path::new);
    match words.next()? {
        env if env.ends_with("env") => find_on_path(words.next()?),
        interpreter => in_real_folder(interpreter).ok(),
    }
}

/// What `program`, and each link on the way to the real file, needs in order to run.
pub fn files_needed_by(program: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| in_real_folder(&link.parent()?.join(link.read_link().ok()?)).ok();
    let mut paths = Vec::new();
    for path in std::iter::successors(Some(program.to_owned()), follow).take(16) {
        if let Some(folder) =
            path.parent().filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"))
        {
            paths.extend(
                INSTALLATION_PARTS
                    .map(|part| folder.with_file_name(part))
                    .into_iter()
                    .filter(|it| it.exists()),
            );
        }
        paths.push(path);
    }
    paths
}
