//! Paths, and what they lead to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf, is_separator};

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

/// Where paths have backslashes, fails if TOML would take one for an escape, as it would in `"bots\new.bat"`.
pub fn check_paths_in_toml(text: &str) -> Result<(), String> {
    let has_stray_backslash = |line: &str| {
        let line = line.replace(r"\\", "").replace(r#"\""#, "").replace(r"\u0", "");
        let quoted = line
            .split_once('=')
            .and_then(|(_, value)| value.trim_start().strip_prefix('"')?.split('"').next());
        quoted.is_some_and(|text| text.contains('\\'))
    };
    match text.lines().position(has_stray_backslash).filter(|_| is_separator('\\')) {
        Some(index) => Err(format!(
            "line {}: in double quotes, a backslash starts an escape; put a path in single quotes",
            index + 1
        )),
        None => Ok(()),
    }
}
