//! A folder that holds a bot: how it is run, and which of its files make up its version.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::protocol::{Object, parse_object};
use crate::sys::{Error, FileStamp, Result, file_hash, has_execute_bit, read_lines, read_text, shown_path};
use crate::text::{hex, list};

const MANIFEST: &str = "dekabes.toml";
const ENTRY_FILES: [&str; 4] = ["bot.rhai", "bot.py", "bot.js", "bot"];
const MAX_FILES: usize = 20_000;
const MAX_GIGABYTES: u64 = 4;
/// A folder that holds one of these is a tool's: a cache like Cargo's `target`, a virtualenv, or a league.
const TOOL_FOLDER_MARKS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "league.json"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotFolder {
    pub path: PathBuf,
    pub name: String,
    /// A spec, relative to the folder.
    pub command: String,
    /// A shell command.
    pub build: Option<String>,
}

/// A folder's files as they were at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FolderContents {
    /// Relative to the folder, each folder before what it holds.
    pub paths: Vec<PathBuf>,
    /// Each file as it was found, those behind links too, with its stamp and its hash.
    pub files: Vec<(PathBuf, Option<FileStamp>, String)>,
    pub hash: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    command: String,
    name: Option<String>,
    build: Option<String>,
}

impl BotFolder {
    pub fn read(path: &Path) -> Result<Self> {
        let Manifest { command, name, build } = match path.join(MANIFEST) {
            manifest if manifest.is_file() => read_manifest(path, &manifest)?,
            _ => Manifest { command: entry_file(path)?.to_owned(), name: None, build: None },
        };
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let name = given(name).unwrap_or_else(|| Self::name_of(path));
        Ok(Self { path: path.to_owned(), name, command, build: given(build) })
    }

    /// The folder's own name, even if it was typed as `.`.
    pub fn name_of(path: &Path) -> String {
        let named = if path.file_name().is_some() { Some(path.to_owned()) } else { path.canonicalize().ok() };
        named
            .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
            .unwrap_or("bot".to_owned())
    }

    /// Whether `file`, with its links followed, lies in this folder.
    pub fn holds(folder: &Path, file: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|file| folder.canonicalize().is_ok_and(|folder| file.starts_with(folder)))
    }

    /// Hashes the folder's files, but for hidden ones, logs and what tools leave there.
    pub fn contents(&self) -> Result<FolderContents> {
        let (entries, mut hasher, mut contents) = (self.entries()?, Sha256::new(), FolderContents::default());
        let mut last_link = None;
        for found in &entries {
            let path = found.strip_prefix(&self.path).expect("it was found there");
            // A build's copy gets the link, and not what lies behind it, which a sandbox may forbid.
            if last_link.is_none_or(|link| !found.starts_with(link)) {
                contents.paths.push(path.to_owned());
                last_link = found.is_symlink().then_some(found);
            }
            // An empty folder is no change: git would not keep it.
            if let Some(file) = found.metadata().ok().filter(|file| file.is_file()) {
                let (stamp, hash) = (FileStamp::of(found), file_hash(found));
                hasher.update(format!("{path:?} {hash} {}\n", has_execute_bit(&file)));
                contents.files.push((found.clone(), stamp, hash));
            }
        }
        Ok(FolderContents { hash: hex(&hasher.finalize()[..16]), ..contents })
    }

    fn entries(&self) -> Result<Vec<PathBuf>> {
        let folder = shown_path(&self.path);
        let walk = WalkDir::new(&self.path).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let path_of = |entry: walkdir::Result<DirEntry>| match entry {
            Ok(entry) => Ok(entry.into_path()),
            Err(cause) => match cause.path().filter(|path| path.is_symlink()) {
                Some(broken_link) => Ok(broken_link.to_owned()),
                None => Err(Error::Input(format!("cannot read the folder {folder}: {cause}"))),
            },
        };
        let entries =
            walk.filter_entry(is_source).take(MAX_FILES + 1).map(path_of).collect::<Result<Vec<_>>>()?;
        let bytes = entries
            .iter()
            .filter_map(|path| path.metadata().ok())
            .fold(0, |all, file| file.len().saturating_add(all));
        if entries.len() > MAX_FILES || bytes > MAX_GIGABYTES << 30 {
            return Err(Error::Input(format!(
                "{folder} is too large for a bot's folder, which may hold {MAX_FILES} files and {MAX_GIGABYTES} GiB"
            )));
        }
        Ok(entries)
    }
}

fn is_source(entry: &DirEntry) -> bool {
    let (name, kind) = (entry.file_name().to_string_lossy(), entry.file_type());
    if name.starts_with('.') || name == "__pycache__" || name.ends_with(".log") || name.ends_with('~') {
        false
    } else if kind.is_dir() {
        !TOOL_FOLDER_MARKS.iter().any(|mark| entry.path().join(mark).exists())
    } else {
        kind.is_file()
            && !(name.contains(".jsonl") && !entry.path_is_symlink() && is_a_runs_log(entry.path()))
    }
}

fn is_a_runs_log(file: &Path) -> bool {
    let first =
        read_lines(file).ok().and_then(|mut lines| parse_object::<Object>(lines.next_line().ok()??).ok());
    first.is_some_and(|line| line.get("type").is_some_and(|kind| kind == "run"))
}

fn read_manifest(folder: &Path, file: &Path) -> Result<Manifest> {
    let refuse = |problem: &str| Error::Input(format!("{}: {}", shown_path(file), problem.trim_end()));
    // An error quotes the file, so a link could be used to read someone else's.
    if !BotFolder::holds(folder, file) {
        return Err(refuse("it is a link that leads out of the bot's folder"));
    }
    let text = read_text(file)?;
    toml::from_str(&text).map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| 1 + text[..span.start].matches('\n').count());
        refuse(&format!("line {line}: {}", error.message()))
    })
}

fn entry_file(folder: &Path) -> Result<&'static str> {
    let is_executable = |name| folder.join(name).metadata().is_ok_and(|file| has_execute_bit(&file));
    let present = ENTRY_FILES.into_iter().filter(|name| folder.join(name).is_file());
    let (found, shown) =
        (Vec::from_iter(present.filter(|&it| it != "bot" || is_executable(it))), shown_path(folder));
    Err(Error::Input(match found[..] {
        [only] => return Ok(only),
        [] if folder.join("bot").is_file() => {
            format!("the folder {shown} has no entry file: its `bot` is not executable; try `chmod +x`")
        }
        [] => format!(
            "the folder {shown} has no entry file: it needs a bot.rhai, bot.py, bot.js or executable `bot`, or a {MANIFEST} \
             with a `command`"
        ),
        _ => format!(
            "the folder {shown} has more than one entry file, {}: keep one, or add a {MANIFEST} with a `command`",
            list(&found, "and")
        ),
    }))
}
