//! Which of a folder's files belong to its bot. They make up its version, and they are all that a copy of it gets,
//! so nothing that is left out can change how it plays.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::protocol::{Object, parse_object};
use crate::sys::confine::{Secrets, is_own_output};
use crate::sys::{Error, Result, copy_entry, read_lines, shown_path};

pub const MAX_FILES: usize = 20_000;
const MAX_GIGABYTES: u64 = 4;
/// A folder that holds one of these is a tool's: a cache like Cargo's `target`, or a virtualenv.
const TOOL_FOLDER_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];
/// What editors, version control and operating systems leave behind.
const LITTER: [&str; 16] = [
    "__pycache__",
    ".DS_Store",
    ".directory",
    ".editorconfig",
    ".hg",
    ".hgignore",
    ".idea",
    ".ipynb_checkpoints",
    ".jj",
    ".keep",
    ".svn",
    ".vs",
    ".vscode",
    ".zed",
    "Thumbs.db",
    "desktop.ini",
];
const LITTER_STARTS: [&str; 4] = [".git", "._", ".#", ".nfs"];
const LITTER_ENDS: [&str; 4] = [".log", "~", ".swp", ".swo"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// Relative to the folder, each folder before what it holds. It goes on behind links.
    pub paths: Vec<PathBuf>,
    /// What a tool has installed or built here. A bot may run it, but it is not copied.
    pub tool_folders: Vec<PathBuf>,
}

/// What [`Listing::copy`] did.
#[derive(Default)]
pub struct Copied {
    /// What is left for the caller to link to.
    pub linked: Vec<PathBuf>,
    /// The most room that it can all take on a disk.
    pub bytes: u64,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        let shown = shown_path(folder);
        let mut walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let mut listing = Self::default();
        let mut bytes = 0_u64;
        while let Some(entry) = walk.next() {
            let (path, is_folder) = match entry {
                Ok(entry) if entry.file_type().is_dir() => (entry.into_path(), true),
                Ok(entry) if entry.file_type().is_file() => (entry.into_path(), false),
                Ok(_) => continue,
                Err(cause) => match cause.path().filter(|path| path.is_symlink()) {
                    Some(broken_link) => (broken_link.to_owned(), false),
                    None => return Err(Error::Input(format!("cannot read the folder {shown}: {cause}"))),
                },
            };
            let relative = path.strip_prefix(folder).expect("it was found there").to_owned();
            let is_tools = is_folder && is_tool_folder(&path);
            if is_tools || is_litter(&path) {
                let is_behind_link =
                    relative.ancestors().skip(1).any(|outer| folder.join(outer).is_symlink());
                if is_tools && !is_behind_link {
                    listing.tool_folders.push(relative);
                }
                if is_folder {
                    walk.skip_current_dir();
                }
                continue;
            }
            bytes = bytes.saturating_add(path.metadata().map_or(0, |file| file.len()));
            listing.paths.push(relative);
            if listing.paths.len() > MAX_FILES || bytes > MAX_GIGABYTES << 30 {
                return Err(Error::Input(format!(
                    "{shown} is too large for a bot's folder, which may hold {MAX_FILES} files and {MAX_GIGABYTES} GiB"
                )));
            }
        }
        Ok(listing)
    }

    /// A link is copied as a link, since a sandbox may forbid what lies behind it.
    pub fn copy(
        &self,
        from: &Path,
        to: &Path,
        secrets: &Secrets,
        is_linked: impl Fn(&Path) -> bool,
    ) -> io::Result<Copied> {
        const BLOCK: u64 = 4096;
        let mut copied = Copied::default();
        let mut not_entered: Option<&Path> = None;
        for path in &self.paths {
            if not_entered.is_some_and(|outer| path.starts_with(outer)) {
                continue;
            }
            let original = from.join(path);
            // If it has gone, the run is about to find that the bot has changed.
            let found = original.symlink_metadata().ok().filter(|_| !secrets.has(&original));
            not_entered = Some(path);
            let Some(found) = found else { continue };
            copied.bytes += found.len().next_multiple_of(BLOCK);
            if is_linked(&original) {
                copied.linked.push(path.clone());
                continue;
            }
            match copy_entry(&original, &to.join(path)) {
                // The bot could not have read it either.
                Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied && found.is_file() => continue,
                copied => copied?,
            }
            if found.is_dir() {
                not_entered = None;
            }
        }
        Ok(copied)
    }
}

pub fn is_tool_folder(folder: &Path) -> bool {
    TOOL_FOLDER_MARKS.iter().any(|mark| folder.join(mark).exists())
}

fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    LITTER.contains(&&*name)
        || LITTER_STARTS.iter().any(|start| name.starts_with(start))
        || LITTER_ENDS.iter().any(|end| name.ends_with(end))
        || path.join("league.json").exists()
        || is_a_runs_output(path)
}

/// Whether the file is a transcript, or takes what this process prints.
pub fn is_a_runs_output(file: &Path) -> bool {
    is_a_runs_log(file) || is_own_output(file)
}

fn is_a_runs_log(file: &Path) -> bool {
    let is_run_line = |line: Object| line.get("type").is_some_and(|kind| kind == "run");
    // A log is empty until its first game has ended.
    let is_empty = || file.metadata().is_ok_and(|found| found.len() == 0);
    let first_line = || -> Option<Object> {
        let mut lines = read_lines(file).ok()?;
        parse_object(lines.next_line().ok()??).ok()
    };
    file.file_name().is_some_and(|name| name.to_string_lossy().contains(".jsonl"))
        && !file.is_symlink()
        && (is_empty() || first_line().is_some_and(is_run_line))
}
