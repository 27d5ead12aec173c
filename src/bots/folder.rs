//! A folder that holds a bot: how it is run, and which of its files make up its version.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::listing::Listing;
use super::references::{References, UsedAs};
use super::words::Words;
use crate::sys::{Error, FileStamp, Result, file_hash, has_execute_bit, read_text, shown_path};
use crate::text::{hex, list};

const MANIFEST: &str = "dekabes.toml";
const ENTRY_FILES: [&str; 4] = ["bot.rhai", "bot.py", "bot.js", "bot"];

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
    pub listing: Listing,
    /// Those that it uses from elsewhere come last.
    pub files: Vec<HashedFile>,
    pub hash: String,
}

/// A file as it was at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HashedFile {
    pub path: PathBuf,
    pub stamp: Option<FileStamp>,
    pub hash: String,
}

impl HashedFile {
    pub fn read(path: PathBuf) -> Self {
        // The stamp comes first, so that a write during the hashing is noticed later.
        let stamp = FileStamp::of(&path);
        Self { stamp, hash: file_hash(&path), path }
    }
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
        let name = named.as_deref().and_then(Path::file_name);
        name.map_or("bot".into(), |name| name.to_string_lossy().into_owned())
    }

    /// Whether `file`, with its links followed, lies in this folder.
    pub fn holds(folder: &Path, file: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|file| folder.canonicalize().is_ok_and(|folder| file.starts_with(folder)))
    }

    /// Hashes the folder's files, and any others that its manifest leads to.
    pub fn contents(&self) -> Result<FolderContents> {
        let listing = Listing::of(&self.path)?;
        let mut hasher = Sha256::new();
        let mut files = Vec::new();
        for path in &listing.paths {
            let found = self.path.join(path);
            // An empty folder is no change: git would not keep it.
            if let Some(file) = found.metadata().ok().filter(|file| file.is_file()) {
                let hashed = HashedFile::read(found);
                hasher.update(format!("{path:?} {} {}\n", hashed.hash, has_execute_bit(&file)));
                files.push(hashed);
            }
        }
        let listed: HashSet<PathBuf> =
            files.iter().filter_map(|file| file.path.canonicalize().ok()).collect();
        for path in self.files_in_use(&listing) {
            // A build makes its own products, whatever its author's has left here.
            let is_unused = self.build.is_some() && Self::holds(&self.path, &path);
            if !is_unused && path.canonicalize().is_ok_and(|real| !listed.contains(&real)) {
                let hashed = HashedFile::read(path);
                hasher.update(format!("uses {}\n", hashed.hash));
                files.push(hashed);
            }
        }
        Ok(FolderContents { listing, files, hash: hex(&hasher.finalize()[..16]) })
    }

    fn files_in_use(&self, listing: &Listing) -> Vec<PathBuf> {
        let mut references = References::new(&self.path);
        let words =
            Words::split(&self.command, &self.path).filter(|_| !self.path.join(&self.command).is_file());
        match words {
            Some(words) => references.add_command(&words.command, &words.assignments),
            None => references.add_command(std::slice::from_ref(&self.command), &[]),
        }
        let tool_folders = listing.tool_folders.iter().map(|folder| (folder, self.path.join(folder)));
        for (name, virtualenv) in tool_folders.filter(|(_, folder)| folder.join("pyvenv.cfg").exists()) {
            // Unless its command starts from there, it is only what its author worked in.
            if self.command.contains(&format!("{}/", name.display())) {
                references.add_packages(&virtualenv);
            }
        }
        if let Some(script) = &self.build {
            references.add_build(script);
        }
        let used = references.finish().into_iter().filter(|&(_, used_as)| used_as != UsedAs::State);
        used.map(|(path, _)| path).collect()
    }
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
    let found: Vec<&str> = present.filter(|&name| name != "bot" || is_executable(name)).collect();
    let shown = shown_path(folder);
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
