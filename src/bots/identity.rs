//! Which version of a bot this is, and whether its files have changed since.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Arc, Mutex};

use super::BotSpec;
use super::folder::HashedFile;
use super::languages::{is_code, is_interpreter};
use super::references::{References, UsedAs, own_file};
use super::spec::Kind;
use crate::protocol::BotOptions;
use crate::sys::{FileStamp, checksum, file_hash, find_program, lock};
use crate::text::without_folders;

/// Any other program from these folders is taken for an interpreter if its command names a file.
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/bin", "/bin", "/nix/store"];

#[derive(Clone)]
pub struct Identity {
    /// The same on every machine that has this version of the bot, wherever its files lie.
    pub fingerprint: String,
    files: Arc<[WatchedFile]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    /// The executable, or any of its source.
    Program,
    /// Any other file that it names, or that is in its folder.
    Data,
}

#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: PathBuf,
    pub is_gone: bool,
}

#[derive(Clone)]
struct WatchedFile {
    path: PathBuf,
    role: FileRole,
    hash: String,
    /// The last stamp with which it was seen to have that hash.
    stamp: Arc<Mutex<Option<FileStamp>>>,
}

impl Identity {
    pub fn of(spec: &BotSpec) -> Self {
        let mut files = Vec::new();
        let parts = match &spec.kind {
            Kind::Builtin(builtin) => vec![format!("built-in {builtin}, version {}", builtin.version())],
            Kind::Script(script) => {
                let imports =
                    script.imports.iter().map(|import| format!("import {} {}", import.name, import.text));
                [format!("script {}", script.text)].into_iter().chain(imports).collect()
            }
            Kind::Program { program, arguments } => {
                let mut parts = describe_command(program, arguments, &spec.folder, &mut files);
                let mut environment = spec.environment.clone();
                environment.sort();
                parts.extend(
                    environment.iter().map(|(name, value)| without_folders(&format!("set {name}={value}"))),
                );
                // A folder's contents have these already.
                if spec.source.is_none() {
                    parts.extend(describe_references(spec, program, arguments, &mut files));
                }
                parts
            }
        };
        let Some(contents) = spec.source.as_ref().and_then(|source| source.contents.as_ref()) else {
            return Self { fingerprint: checksum(&parts), files: files.into() };
        };
        // A built bot runs in a copy, which no edit reaches.
        if spec.source.as_ref().is_some_and(|source| source.folder.build.is_none()) {
            for file in &contents.files {
                let role = if is_code(&file.path) { FileRole::Program } else { FileRole::Data };
                files.push(WatchedFile::since(file.clone(), role));
            }
        }
        // What a build makes may differ from machine to machine, so only the sources count.
        Self { fingerprint: checksum(&["folder", &contents.hash]), files: files.into() }
    }

    /// Adds the files that a program was seen to `read` as it started, but whose names its source does not
    /// spell out. A folder's are all known already.
    pub fn add_files_read(&mut self, spec: &BotSpec, read: Vec<PathBuf>) {
        if spec.source.is_some() {
            return;
        }
        let program = self.files.iter().find_map(|file| file.path.canonicalize().ok());
        let mut homes = Vec::from_iter(Path::new(".").join(&spec.folder).canonicalize());
        homes.extend(program.as_deref().and_then(Path::parent).map(Path::to_owned));
        let own: BTreeSet<PathBuf> = read.into_iter().filter_map(|file| own_file(file, &homes)).collect();
        let known = real_paths(&self.files);
        let unknown = own.into_iter().filter(|file| !known.contains(file));
        let added: Vec<WatchedFile> = unknown.map(|file| WatchedFile::new(file, FileRole::Data)).collect();
        if !added.is_empty() {
            let hashes = BTreeSet::from_iter(added.iter().map(|file| &file.hash));
            self.fingerprint = checksum(&(&self.fingerprint, hashes));
            self.files = self.files.iter().cloned().chain(added).collect();
        }
    }

    /// Makes the fingerprint depend on the options that differ from the bot's own.
    pub fn add_options(&mut self, options: &BotOptions) {
        if !options.is_empty() {
            self.fingerprint = checksum(&(&self.fingerprint, options));
        }
    }

    /// The first of its files with this `role` that is no longer as it was.
    pub fn changed_file(&self, role: FileRole) -> Option<FileChange> {
        self.changed_files(role).next()
    }

    pub fn changed_files(&self, role: FileRole) -> impl Iterator<Item = FileChange> {
        self.files.iter().filter(move |file| file.role == role).filter_map(WatchedFile::change)
    }
}

fn real_paths(files: &[WatchedFile]) -> HashSet<PathBuf> {
    files.iter().filter_map(|file| file.path.canonicalize().ok()).collect()
}

/// Each word of the command but its interpreter, with a hash in place of each file, which is added to `files`.
fn describe_command(
    program: &Path,
    arguments: &[String],
    folder: &Path,
    files: &mut Vec<WatchedFile>,
) -> Vec<String> {
    let mut watch = |path: PathBuf| {
        let role = if files.is_empty() || is_code(&path) { FileRole::Program } else { FileRole::Data };
        let file = WatchedFile::new(path, role);
        let part = format!("file {}", file.hash);
        files.push(file);
        part
    };
    let names_a_file = arguments.iter().any(|word| folder.join(word).is_file());
    let is_system_program = |file: &Path| SYSTEM_FOLDERS.iter().any(|system| file.starts_with(system));
    // On Windows, `./bot` may be `bot.exe`.
    let in_folder = Some(folder.join(program)).filter(|_| program.components().count() > 1);
    let executable = find_program(program, folder, None).or(in_folder);
    let only_runs_the_bot =
        |file: &Path| is_interpreter(program) || (names_a_file && is_system_program(file));
    let own = executable.filter(|file| !only_runs_the_bot(file));
    let mut parts = Vec::from_iter(own.map(&mut watch));
    for (index, word) in arguments.iter().enumerate() {
        // As in `python3 -m bot`.
        let is_a_module = index > 0 && arguments[index - 1] == "-m";
        let module = if is_a_module { module_file(word, folder) } else { None };
        let value_start = if word.starts_with('-') { word.find('=').map_or(0, |sign| sign + 1) } else { 0 };
        let (flag, value) = word.split_at(value_start);
        parts.push(match module.unwrap_or_else(|| folder.join(value)) {
            // As in `env python3 bot.py`.
            _ if parts.is_empty() && is_interpreter(Path::new(word)) => continue,
            file if file.is_file() => format!("{flag}{}", watch(file)),
            file if file.is_dir() && value.contains(is_separator) => {
                format!("word {flag}{}", file.file_name().unwrap_or_default().to_string_lossy())
            }
            _ => format!("word {}", without_folders(word)),
        });
    }
    parts
}

/// A hash of each file that the program uses and its command does not name. Those are added to `files`.
fn describe_references(
    spec: &BotSpec,
    program: &Path,
    arguments: &[String],
    files: &mut Vec<WatchedFile>,
) -> Vec<String> {
    let named = real_paths(files);
    let mut references = References::new(&spec.folder);
    references
        .add_command(&[&[program.to_string_lossy().into_owned()], arguments].concat(), &spec.environment);
    let mut parts = Vec::new();
    for (path, used_as) in references.finish() {
        if path.canonicalize().is_ok_and(|real| named.contains(&real)) {
            continue;
        }
        let file =
            WatchedFile::new(path, if used_as == UsedAs::Code { FileRole::Program } else { FileRole::Data });
        parts.push(format!("uses {}", file.hash));
        files.push(file);
    }
    parts
}

fn module_file(module: &str, folder: &Path) -> Option<PathBuf> {
    let path = module.replace('.', "/");
    [".py", "/__main__.py"]
        .into_iter()
        .map(|end| folder.join(format!("{path}{end}")))
        .find(|file| file.is_file())
}

impl WatchedFile {
    fn new(path: PathBuf, role: FileRole) -> Self {
        Self::since(HashedFile::read(path), role)
    }

    fn since(HashedFile { path, stamp, hash }: HashedFile, role: FileRole) -> Self {
        Self { path, role, hash, stamp: Arc::new(Mutex::new(stamp)) }
    }

    fn change(&self) -> Option<FileChange> {
        let now = FileStamp::of(&self.path);
        let mut known = lock(&self.stamp);
        if now == *known || (now.is_some() && file_hash(&self.path) == self.hash) {
            *known = now;
            return None;
        }
        Some(FileChange { path: self.path.clone(), is_gone: now.is_none() })
    }
}
