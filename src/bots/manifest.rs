//! How a folder's bot is built and run: as its `dekabes.toml` says, or as is usual for its entry file.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::entry_file::{CARGO_MANIFEST, MANIFEST, is_clutter};
use super::languages::Language;
use crate::sys::{Error, Result, entries_of, parse_toml, read_text, shell, shown_path};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub command: String,
    pub name: Option<String>,
    pub build: Option<String>,
}

#[derive(Deserialize)]
struct CargoManifest {
    package: CargoPackage,
}

#[derive(Deserialize)]
struct CargoPackage {
    name: String,
}

impl Manifest {
    /// `shown` is what an error calls the folder that holds the `entry` file.
    pub fn of(entry: &Path, shown: &Path) -> Result<Self> {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        let unnamed = |command, build| Self { command, name: None, build };
        if name == MANIFEST {
            return read_toml(entry, shown);
        }
        if name == CARGO_MANIFEST {
            let CargoManifest { package } = read_toml(entry, shown)?;
            let build = "cargo build --release --target-dir target".to_owned();
            return Ok(unnamed(format!("target/release/{}", package.name), Some(build)));
        }
        let sources = sources_beside(entry);
        Ok(match Language::of(entry) {
            Some(Language::NeedsBuild(compiler)) => {
                unnamed("./bot".to_owned(), Some(format!("{compiler} {}", sources.join(" "))))
            }
            // Before Java 22, `java` compiles only the one file that it is given.
            Some(Language::NeedsCommand("java")) if sources.len() > 1 => {
                let class = entry.file_stem().unwrap_or_default().to_string_lossy();
                let build = format!("javac -encoding UTF-8 -d . {}", sources.join(" "));
                unnamed(shell::join(["java", &class]), Some(build))
            }
            Some(Language::NeedsCommand(runner)) => {
                unnamed(format!("{runner} {}", shell::join([&*format!("./{name}")])), None)
            }
            _ => unnamed(name.into_owned(), None),
        })
    }
}

/// The files with the entry's extension, itself included, as words for a shell. With `./`, none is taken for an option.
fn sources_beside(entry: &Path) -> Vec<String> {
    let files = entries_of(entry.parent().unwrap_or(entry)).filter(|it| it.extension() == entry.extension());
    let names = files.filter_map(|file| Some(file.file_name()?.to_str()?.to_owned()));
    let mut words: Vec<String> =
        names.filter(|name| !is_clutter(name)).map(|name| shell::word(&format!("./{name}"))).collect();
    words.sort();
    words
}

fn read_toml<T: DeserializeOwned>(file: &Path, shown_folder: &Path) -> Result<T> {
    let shown = shown_path(&shown_folder.join(file.file_name().unwrap_or_default()));
    let refuse = |problem: &str| Error::Input(format!("{shown}: {problem}"));
    // An error quotes the file, so a link could be used to read someone else's.
    let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
    if !file.canonicalize().ok().zip(folder).is_some_and(|(real, folder)| real.starts_with(folder)) {
        return Err(refuse("it is a link that leads out of the bot's folder"));
    }
    parse_toml(&read_text(file)?).map_err(|problem| refuse(&problem))
}
