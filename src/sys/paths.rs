//! Paths, and what they lead to.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf, is_separator};

use super::is_usable_name;

/// `path` with a leading `~` as the home folder, unless it means something that is really named `~` in `folder`.
pub fn expand_home(path: &Path, folder: &Path) -> PathBuf {
    let (Ok(rest), Some(mut expanded)) = (path.strip_prefix("~"), std::env::home_dir()) else {
        return path.to_owned();
    };
    expanded.extend(rest);
    // A program may append a file's name to a folder that ends in a slash.
    if path.to_string_lossy().ends_with(is_separator) {
        expanded.push("");
    }
    let is_literal = folder.join(path).exists() || (folder.join("~").is_dir() && !expanded.exists());
    if is_literal { path.to_owned() } else { expanded }
}

/// `file` with the links in its folder resolved, but not one in its name.
pub fn in_real_folder(file: &Path) -> Option<PathBuf> {
    let folder = Path::new(".").join(file.parent()?).canonicalize().ok()?;
    Some(folder.join(file.file_name()?))
}

/// The path of each entry of a folder. One that cannot be read has none.
pub fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// A relative path as it is written on every system.
pub fn with_slashes(path: &Path) -> String {
    path.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}

/// Whether Windows takes a file with this name for a device, as it does `con.html`.
pub fn is_reserved_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let port = stem.strip_suffix(|c: char| c.is_ascii_digit() || "¹²³".contains(c));
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem) || matches!(port, Some("com" | "lpt"))
}

/// What all of `text` names in `folder`, if that is there. Windows would take the command `bot.py .` for the file
/// `bot.py`.
pub fn path_spelled_by(text: &str, folder: &Path) -> Option<PathBuf> {
    let path = expand_home(text.as_ref(), folder);
    let is_usable = path.components().all(|part| match part {
        Component::Normal(name) => is_usable_name(&name.to_string_lossy()),
        _ => true,
    });
    Some(folder.join(path)).filter(|path| is_usable && !text.is_empty() && path.exists())
}

/// Whether all of `text` is the path of a file in `folder`, rather than a command.
pub fn spells_a_file(text: &str, folder: &Path) -> bool {
    path_spelled_by(text, folder).is_some_and(|path| path.is_file())
}
