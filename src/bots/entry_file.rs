//! Which file starts the bot in a folder as it was handed in.

use std::path::{Path, PathBuf};

use super::archive::{MAC_FOLDER, is_zip};
use super::languages::Language;
use super::listing::is_tool_folder;
use crate::sys::{HOW_TO_MAKE_EXECUTABLE, PROGRAM_EXTENSIONS, entries_of, is_executable, with_slashes};
use crate::text::{list, shortened};

pub const MANIFEST: &str = "dekabes.toml";
pub const CARGO_MANIFEST: &str = "Cargo.toml";
/// Zipping a folder puts one folder around the bot, and its author may have had another.
const MAX_DEPTH: usize = 2;
const USUAL_STEMS: [&str; 4] = ["bot", "main", "__main__", "index"];
const MOST_NAMED: usize = 10;

/// How surely a file starts the bot, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Manifest,
    /// `bot.rhai`, `bot.py`, `bot.js` or an executable `bot`.
    Standard,
    /// Like `main.py`, `Bot.java` or `Cargo.toml`.
    Named,
    /// Any other source, which may be only a helper.
    Source,
    Zip,
}

/// The one file that may start the bot, or else what is wrong, as words that follow the folder's name.
pub fn entry_file(folder: &Path) -> Result<PathBuf, String> {
    let mut found: Vec<PathBuf> = candidates(folder, MAX_DEPTH).into_iter().map(|(_, file)| file).collect();
    match found.len() {
        1 if found[0].ends_with("bot") && claim_of(&found[0]) != Some(Claim::Standard) => {
            Err(format!("has no entry file: its `bot` is not executable; {HOW_TO_MAKE_EXECUTABLE}"))
        }
        1 => Ok(found.remove(0)),
        0 => Err(format!(
            "has no entry file: it needs a bot.rhai, bot.py, bot.js or other source, an executable `bot`, or a \
             {MANIFEST} with a `command`. {}",
            contents_of(folder)
        )),
        _ => {
            let are_unnamed = found.iter().all(|file| claim_of(file) == Some(Claim::Source));
            let remedy = if are_unnamed { "call the right one `main`, as in main.py" } else { "keep one" };
            Err(format!(
                "has more than one entry file, {}: {remedy}, or add a {MANIFEST} with a `command`",
                names_in(folder, found)
            ))
        }
    }
}

/// Whether a file or a folder with this name was added by a system or a tool, and so is no bot.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || [MAC_FOLDER, "__pycache__", "desktop.ini", "node_modules"].contains(&name)
}

fn candidates(folder: &Path, depth: usize) -> Vec<(Claim, PathBuf)> {
    let (folders, files): (Vec<_>, Vec<_>) = own_entries(folder).partition(|it| it.is_dir());
    let mut found: Vec<_> = files.into_iter().filter_map(|file| Some((claim_of(&file)?, file))).collect();
    let surest = found.iter().map(|&(claim, _)| claim).min();
    found.retain(|&(claim, _)| Some(claim) == surest);
    if depth == 0 || surest.is_some_and(|claim| claim <= Claim::Named) {
        return found;
    }
    // A link could lead to a rival's folder, which would then be opened to this bot.
    let own_folders = folders.iter().filter(|inner| !inner.is_symlink() && !is_tool_folder(inner));
    let inner: Vec<_> = own_folders.flat_map(|inner| candidates(inner, depth - 1)).collect();
    let (named, others): (Vec<_>, Vec<_>) = inner.into_iter().partition(|&(claim, _)| claim <= Claim::Named);
    // `mine.py` beside `examples/bot.py` is a real doubt, but beside `lib/tiles.py` it is not.
    found.extend(if named.is_empty() && found.is_empty() { others } else { named });
    found
}

fn claim_of(file: &Path) -> Option<Claim> {
    let stem = file.file_stem().filter(|_| file.is_file())?.to_str()?.to_lowercase();
    let is_source = Language::of(file).is_some_and(|language| !matches!(language, Language::Other));
    let is_program = is_executable(file)
        && file.extension().is_none_or(|it| PROGRAM_EXTENSIONS.iter().any(|&known| it == known));
    match file.file_name()?.to_str()? {
        MANIFEST => Some(Claim::Manifest),
        "bot.rhai" | "bot.py" | "bot.js" => Some(Claim::Standard),
        "bot" | "bot.exe" if is_program => Some(Claim::Standard),
        CARGO_MANIFEST => Some(Claim::Named),
        _ if (is_source || is_program) && USUAL_STEMS.contains(&&*stem) => Some(Claim::Named),
        // It may have lost its execute bit, and a helper must not be run in its place.
        "bot" => Some(Claim::Source),
        _ if is_source => Some(Claim::Source),
        // We unpack it ourselves, so the sandbox could not keep a link from a rival's.
        _ => (is_zip(file) && !file.is_symlink()).then_some(Claim::Zip),
    }
}

/// It shows what a file manager hides, as in `bot.py.txt`.
fn contents_of(folder: &Path) -> String {
    let entries: Vec<PathBuf> = own_entries(folder).collect();
    if entries.is_empty() {
        "It is empty".to_owned()
    } else {
        format!("It has {}", names_in(folder, entries))
    }
}

fn own_entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    entries_of(folder).filter(|path| !is_clutter(&path.file_name().unwrap_or_default().to_string_lossy()))
}

fn names_in(folder: &Path, mut files: Vec<PathBuf>) -> String {
    files.sort();
    let more = (files.len() > MOST_NAMED).then(|| format!("{} more", files.len() - MOST_NAMED));
    list(files.iter().take(MOST_NAMED).map(|it| name_in(folder, it)).chain(more), "and")
}

fn name_in(folder: &Path, file: &Path) -> String {
    shortened(&with_slashes(file.strip_prefix(folder).unwrap_or(file)), 100)
}
