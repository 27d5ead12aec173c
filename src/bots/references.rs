//! Finds the files that a program uses, by reading its command and its source, so that its version can include them.
//!
//! It runs nothing, so it gives the same answer on every system, and it sees an import that runs late. When in doubt it
//! counts a file: a false alarm costs less than games credited to the wrong code.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use walkdir::WalkDir;

use super::languages::{is_code, is_interpreter};
use super::listing::{is_a_runs_output, is_tool_folder};
use super::source_text::{Mention, Syntax, Use};
use crate::sys::shell::PATH_SEPARATOR;
use crate::sys::{FileFormat, read_text};

/// An entrant could name the whole disk, so the search stops after so many paths, and so many bytes to hash.
const MOST_PATHS: usize = 500_000;
const MOST_BYTES: u64 = 16 << 30;
/// What the system has installed is no part of a bot.
const SYSTEM: [&str; 16] = [
    "/bin",
    "/dev",
    "/etc",
    "/lib",
    "/lib64",
    "/nix/store",
    "/proc",
    "/sbin",
    "/sys",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/sbin",
    "/usr/share",
];
/// Programs that run whatever project is in the working folder, with the extensions of its files.
const PROJECT_RUNNERS: [(&str, &[&str]); 6] = [
    ("cargo", &["rs", "toml"]),
    ("dotnet", &["cs", "csproj"]),
    ("go", &["go", "mod"]),
    ("java", &["class", "jar"]),
    ("node", &["js", "mjs", "cjs"]),
    ("npm", &["js", "mjs", "cjs", "ts"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UsedAs {
    Code,
    Data,
    /// Data that the bot also writes, such as its checkpoint.
    State,
}

pub struct References {
    working_folder: PathBuf,
    /// Where a relative name may lead from.
    starts: Vec<PathBuf>,
    /// Real paths.
    seen: HashSet<PathBuf>,
    /// In the order found, which depends only on the files' text.
    found: Vec<(PathBuf, UsedAs)>,
    paths_left: usize,
    bytes_left: u64,
}

impl References {
    pub fn new(working_folder: &Path) -> Self {
        let working_folder = Path::new(".").join(working_folder);
        let mut starts = vec![working_folder.clone()];
        starts.extend(std::env::var_os("PYTHONPATH").iter().flat_map(std::env::split_paths));
        Self {
            working_folder,
            starts,
            seen: HashSet::new(),
            found: Vec::new(),
            paths_left: MOST_PATHS,
            bytes_left: MOST_BYTES,
        }
    }

    /// Takes a program and its arguments.
    pub fn add_command(&mut self, words: &[String], environment: &[(String, String)]) {
        for (_, value) in environment.iter().filter(|(name, _)| name != "PATH") {
            value.split(PATH_SEPARATOR).for_each(|name| self.add_named(name, false));
        }
        let program =
            words.first().and_then(|word| Path::new(word).file_name()?.to_str()).unwrap_or_default();
        let program = program.trim_end_matches(".exe");
        let before = self.found.len();
        for (index, word) in words.iter().enumerate() {
            match index.checked_sub(1).map(|last| words[last].as_str()) {
                Some("-m") => self.add_module(word, Syntax::Python),
                Some("-c") if program.starts_with("python") => self.add_text(word, Syntax::Python),
                Some("-c") if program.ends_with("sh") => self.add_text(word, Syntax::Shell),
                _ => {}
            }
            let value = word.split_once('=').filter(|_| word.starts_with('-')).map_or(&**word, |it| it.1);
            value.split(PATH_SEPARATOR).for_each(|name| self.add_named(name, true));
        }
        let runner = PROJECT_RUNNERS.iter().find(|&&(name, _)| name == program);
        if let Some((_, extensions)) = runner.filter(|_| self.found.len() == before) {
            let is_source =
                |file: &Path| file.extension().is_some_and(|it| extensions.iter().any(|&known| it == known));
            self.add_folder(&self.working_folder.clone(), UsedAs::Code, is_source);
        }
    }

    /// Takes a virtualenv's packages. What they import in turn is among them, so they are not read.
    pub fn add_packages(&mut self, virtualenv: &Path) {
        self.add_folder(&virtualenv.join("lib"), UsedAs::Data, is_code);
    }

    /// Takes a shell command.
    pub fn add_build(&mut self, script: &str) {
        self.add_text(script, Syntax::Shell);
        Syntax::Shell.mentions(script).iter().for_each(|mention| self.add_named(&mention.name, false));
    }

    /// Follows each source file to those that it names, and returns them all.
    pub fn finish(mut self) -> Vec<(PathBuf, UsedAs)> {
        let mut next = 0;
        while let Some((file, used_as)) = self.found.get(next).cloned() {
            next += 1;
            let Some(syntax) = Syntax::of(&file).filter(|_| used_as == UsedAs::Code) else { continue };
            let (Ok(text), Ok(real)) = (read_text(&file), file.canonicalize()) else { continue };
            // A script that changes its search path usually adds the folder above its own.
            let levels = if text.contains("sys.path") { 2 } else { 1 };
            real.ancestors().skip(1).take(levels).for_each(|folder| self.add_start(folder.to_owned()));
            self.add_text(&text, syntax);
        }
        self.found
    }

    /// A file that a command names, or the code in a folder that it names.
    fn add_named(&mut self, name: &str, takes_data: bool) {
        let path = self.working_folder.join(name);
        let holds_the_bot =
            |real: PathBuf| self.working_folder.canonicalize().is_ok_and(|it| it.starts_with(real));
        if is_program(&path) {
            self.add(path, UsedAs::Code);
        } else if path.is_dir() && !path.canonicalize().is_ok_and(holds_the_bot) {
            self.add_folder(&path, UsedAs::Code, is_code);
        } else if takes_data {
            self.add(path, UsedAs::Data);
        }
    }

    fn add_text(&mut self, text: &str, syntax: Syntax) {
        let mentions = syntax.mentions(text);
        for Mention { name, .. } in &mentions {
            for folder in self.places_of(name).into_iter().filter(|path| path.is_dir()) {
                self.add_start(folder);
            }
        }
        for Mention { name, usage } in mentions {
            if usage == Use::Import {
                self.add_module(&name, syntax);
            }
            for path in self.places_of(&name) {
                match usage {
                    Use::Write => {}
                    _ if is_program(&path) => self.add(path, UsedAs::Code),
                    Use::Import | Use::Read => self.add(path, UsedAs::Data),
                    Use::ReadAndWrite => self.add(path, UsedAs::State),
                    Use::Unknown => {}
                }
            }
        }
    }

    /// A package counts whole.
    fn add_module(&mut self, name: &str, syntax: Syntax) {
        for place in self.places_of(&syntax.module_path(name)) {
            for extension in syntax.module_extensions() {
                self.add(PathBuf::from(format!("{}.{extension}", place.display())), UsedAs::Code);
            }
            if place.is_dir() {
                self.add_folder(&place, UsedAs::Code, is_code);
            }
        }
    }

    fn add_folder(&mut self, folder: &Path, used_as: UsedAs, is_wanted: impl Fn(&Path) -> bool) {
        if !self.is_new(folder) {
            return;
        }
        let is_own = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !(name.starts_with('.') || name == "node_modules" || is_tool_folder(entry.path()))
        };
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own);
        for entry in entries.take(self.paths_left).flatten() {
            self.paths_left -= 1;
            if is_wanted(entry.path()) {
                self.add(entry.into_path(), used_as);
            }
        }
    }

    fn add(&mut self, file: PathBuf, used_as: UsedAs) {
        let Some(found) = file.metadata().ok().filter(|it| it.is_file() && it.len() <= self.bytes_left)
        else {
            return;
        };
        if !is_interpreter(&file) && !is_output(&file) && self.is_new(&file) {
            self.bytes_left -= found.len();
            self.found.push((file, used_as));
        }
    }

    fn add_start(&mut self, folder: PathBuf) {
        let Ok(real) = folder.canonicalize() else { return };
        if !is_the_systems(&real) && !self.starts.contains(&real) {
            self.starts.push(real);
        }
    }

    fn is_new(&mut self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| !is_the_systems(&real) && self.seen.insert(real))
    }

    fn places_of(&mut self, name: &str) -> Vec<PathBuf> {
        let starts = self.starts.iter().take(if name.is_empty() { 0 } else { self.paths_left });
        let places: Vec<PathBuf> = starts.map(|start| start.join(name)).collect();
        self.paths_left -= places.len();
        places
    }
}

/// The bot's own file behind one that it read: it lies in one of the real folders `homes`, and no installer put it there.
pub fn own_file(read: PathBuf, homes: &[PathBuf]) -> Option<PathBuf> {
    // Python reads a module's source only until it has compiled it.
    let file = match read.parent().filter(|folder| folder.ends_with("__pycache__")) {
        Some(cache) => {
            cache.with_file_name(read.file_name()?.to_str()?.split('.').next()?).with_extension("py")
        }
        None => read,
    };
    let home = homes.iter().filter(|home| file.starts_with(home)).max()?;
    let is_installed = |folder: &Path| {
        folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
            || is_tool_folder(folder)
            || (folder.join("bin").is_dir() && folder.join("lib").is_dir())
    };
    let mut between = file.ancestors().skip(1).take_while(|folder| folder != home);
    let is_own = file.is_file() && !is_the_systems(&file) && !is_interpreter(&file) && !is_output(&file);
    (is_own && !between.any(is_installed)).then_some(file)
}

fn is_output(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "log") || is_a_runs_output(file)
}

fn is_program(file: &Path) -> bool {
    file.is_file() && (is_code(file) || FileFormat::looks_like_a_program(file))
}

fn is_the_systems(real: &Path) -> bool {
    static WINDOWS: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| Path::new(&std::env::var_os("SystemRoot")?).canonicalize().ok());
    real.parent().is_none()
        || SYSTEM.iter().map(Path::new).chain(WINDOWS.as_deref()).any(|it| real.starts_with(it))
}
