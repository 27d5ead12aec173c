//! `[LABEL=]SPEC`: how people name a bot.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;

use super::folder::{BotFolder, FolderContents};
use super::languages::Language;
use super::listing::Listing;
use super::words::{Words, split_label};
use super::{MoveTime, ScriptFile, Setting};
use crate::ai::Builtin;
use crate::protocol::{BotOptions, MAX_NAME_CHARS};
use crate::sys::{
    Error, FileFormat, Result, expand_home, find_program, is_executable, path_spelled_by, spells_a_file,
};
use crate::text::{printable, shortened};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Builtin(Builtin),
    Script(ScriptFile),
    Program { program: PathBuf, arguments: Vec<String> },
}

/// The folder or the zip that a bot was named by.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub folder: BotFolder,
    /// `None` for a script, which can read nothing but its imports.
    pub contents: Option<FolderContents>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BotSpec {
    pub label: Option<String>,
    /// The SPEC as it was typed.
    pub text: String,
    pub kind: Kind,
    /// Its working folder, which its paths are relative to; empty for the current folder.
    pub folder: PathBuf,
    /// Whether that whole folder belongs to the bot, and so is readable in a sandbox.
    pub owns_folder: bool,
    pub source: Option<Arc<Source>>,
    /// If so, `kind` stands in for what the build will make.
    pub needs_build: bool,
    pub environment: Vec<(String, String)>,
    /// Values for its options that have yet to be checked, which takes a start of the bot.
    pub settings: Vec<Setting>,
    /// The options that differ from its own.
    pub options: BotOptions,
    /// Its own, in place of the one that the other bots have.
    pub move_time: Option<MoveTime>,
}

impl BotSpec {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_in(text, Path::new(""))
    }

    pub fn parse_in(text: &str, folder: &Path) -> Result<Self> {
        let (label, spec) = split_label(text, folder);
        Self::new(label, spec, folder.into())
    }

    pub fn new(label: Option<&str>, text: &str, folder: PathBuf) -> Result<Self> {
        let path = folder.join(expand_home(text.as_ref(), &folder));
        let spec = Self {
            label: label.map(printable),
            text: text.to_owned(),
            kind: Kind::Program { program: path.clone(), arguments: Vec::new() },
            folder,
            owns_folder: false,
            source: None,
            needs_build: false,
            environment: Vec::new(),
            settings: Vec::new(),
            options: BotOptions::new(),
            move_time: None,
        };
        let is_builtin = Builtin::parse(text.trim()).is_some();
        if is_builtin || path_spelled_by(text, &spec.folder).is_none() || !BotFolder::is_at(&path) {
            return spec.running(text);
        }
        let folder = BotFolder::read(&path)?;
        let mut spec = Self {
            folder: folder.path.clone(),
            owns_folder: true,
            needs_build: folder.build.is_some(),
            ..spec
        };
        if !spec.needs_build {
            spec = spec.running(&folder.command)?;
        }
        let contents = (!spec.is_builtin_or_script()).then(|| folder.contents()).transpose()?;
        Ok(Self { source: Some(Arc::new(Source { folder, contents })), ..spec })
    }

    /// The same bot, run by `command` in its folder.
    pub(super) fn running(self, command: &str) -> Result<Self> {
        let (kind, assignments) = Kind::of(command, &self.folder)?;
        // A built-in has no clock, so an entrant could hold up a whole competition with one.
        if self.owns_folder && matches!(kind, Kind::Builtin(_)) {
            return Err(Error::Input(format!(
                "the `command` of `{}` must be its own bot, not a built-in",
                shortened(&self.text, 200)
            )));
        }
        Ok(Self { kind, ..self }.with_variables(assignments))
    }

    /// A name for a `[LABEL=]SPEC` that cannot be used.
    pub fn name_in(text: &str) -> String {
        let name = match split_label(text, Path::new("")) {
            (Some(label), _) => label.to_owned(),
            (None, spec) if Path::new(spec).is_dir() => BotFolder::name_of(spec.as_ref()),
            (None, spec) => {
                Path::new(spec).file_stem().map_or("bot".into(), |stem| stem.to_string_lossy()).into_owned()
            }
        };
        shortened(&name, MAX_NAME_CHARS)
    }

    /// Adds the variables that it does not set already. Of two with one name, the later counts.
    pub fn with_variables(self, variables: Vec<(String, String)>) -> Self {
        let by_name = BTreeMap::from_iter(variables.into_iter().chain(self.environment));
        Self { environment: by_name.into_iter().collect(), ..self }
    }

    /// The whole `[LABEL=]SPEC`.
    pub fn typed(&self) -> String {
        self.label.as_ref().map_or_else(|| self.text.clone(), |label| format!("{label}={}", self.text))
    }

    /// Its name, given the one that it announced.
    pub fn name(&self, announced: Option<&str>) -> String {
        let folders_name = self.source.as_ref().map(|source| source.folder.name.as_str());
        if let Some(name) = self.label.as_deref().or(folders_name).or(announced) {
            return shortened(name, MAX_NAME_CHARS);
        }
        let file = match &self.kind {
            Kind::Builtin(builtin) => return builtin.to_string(),
            Kind::Script(script) => &script.path,
            Kind::Program { program, .. } if program.starts_with(".") => program,
            Kind::Program { program, .. } => {
                &self.files().into_iter().next().unwrap_or_else(|| program.clone())
            }
        };
        shortened(&file.file_stem().unwrap_or_default().to_string_lossy(), MAX_NAME_CHARS)
    }

    /// The folder or the zip that is its own, as it was given.
    pub fn own_folder(&self) -> Option<&Path> {
        let given = self.source.as_ref().map(|source| &*source.folder.given);
        given.or(self.owns_folder.then_some(&self.folder))
    }

    /// Whether it is a built-in or a script, which `dekabes bot` runs when it needs a process.
    pub fn is_builtin_or_script(&self) -> bool {
        !matches!(self.kind, Kind::Program { .. })
    }

    /// The program and arguments that run it as a process, given where `dekabes` is.
    pub fn command<'a>(&'a self, dekabes: &'a Path) -> (&'a Path, Vec<String>) {
        let served = |bot: String| (dekabes, vec!["bot".to_owned(), bot]);
        match &self.kind {
            Kind::Builtin(builtin) => served(builtin.to_string()),
            Kind::Script(script) => served(script.path.to_string_lossy().into_owned()),
            Kind::Program { program, arguments } => (program, arguments.clone()),
        }
    }

    /// The files of the folder that it runs in, if that is its own and can be copied.
    pub(super) fn listing(&self) -> Option<Cow<'_, Listing>> {
        let unbuilt = self.source.as_ref().filter(|source| source.folder.build.is_none());
        match unbuilt.and_then(|source| source.contents.as_ref()) {
            Some(contents) => Some(Cow::Borrowed(&contents.listing)),
            None if self.owns_folder => Listing::of(&self.folder).ok().map(Cow::Owned),
            None => None,
        }
    }

    /// The real paths of the files that a folder's source names elsewhere.
    pub(super) fn files_outside_its_folder(&self) -> impl Iterator<Item = PathBuf> {
        let contents = self.source.iter().flat_map(|source| &source.contents);
        contents.flat_map(|it| &it.files[it.own_count..]).filter_map(|file| file.path.canonicalize().ok())
    }

    /// The files that it names: a script and its imports, or a command's arguments and then its program.
    pub fn files(&self) -> Vec<PathBuf> {
        let named: Vec<PathBuf> = match &self.kind {
            Kind::Builtin(_) => Vec::new(),
            Kind::Script(script) => script.paths(),
            Kind::Program { program, arguments } => {
                arguments.iter().map(PathBuf::from).chain([program.clone()]).collect()
            }
        };
        named.into_iter().map(|path| self.folder.join(path)).filter(|path| path.is_file()).collect()
    }
}

impl Kind {
    /// Also returns the variables that `text` sets.
    fn of(text: &str, folder: &Path) -> Result<(Self, Vec<(String, String)>)> {
        if let Some(builtin) = Builtin::parse(text.trim()) {
            return Ok((Self::Builtin(builtin.map_err(Error::input)?), Vec::new()));
        }
        let shown = shortened(text, 200);
        if spells_a_file(text, folder) {
            let path = expand_home(text.as_ref(), folder);
            return Ok((Self::of_file(&path.to_string_lossy(), Vec::new(), folder)?, Vec::new()));
        }
        if path_spelled_by(text, folder).is_some() {
            return Err(Error::Input(format!("`{shown}` is not a file; name the bot's program or script")));
        }
        let Some(Words { assignments, command }) = Words::split(text, folder) else {
            return Err(Error::Input(format!(
                "`{shown}` is not a file, and as a command it has an unclosed quote"
            )));
        };
        let Some((program, arguments)) = command.split_first() else {
            return Err(Error::input("a bot cannot be empty: name a built-in, a file or a command"));
        };
        let on_path =
            find_program(program.as_ref(), folder, None).filter(|_| !program.contains(is_separator));
        let is_on_path = on_path.is_some();
        let needs_interpreter = on_path.filter(|file| match Language::of(file) {
            Some(language @ Language::RunBy(_)) => !runs_by_itself(file, language),
            _ => false,
        });
        let kind = match (Builtin::parse(program), needs_interpreter) {
            (_, Some(file)) => Self::of_file(&file.to_string_lossy(), arguments.to_vec(), folder)?,
            _ if !is_on_path && folder.join(program).is_file() => {
                Self::of_file(program, arguments.to_vec(), folder)?
            }
            (Some(Ok(builtin)), _) if !is_on_path && arguments.is_empty() => Self::Builtin(builtin),
            _ => Self::Program { program: program.into(), arguments: arguments.to_vec() },
        };
        if !assignments.is_empty() && !matches!(kind, Self::Program { .. }) {
            return Err(Error::Input(format!(
                "`{shown}` sets a variable, which a built-in or a script cannot read; write just `{}`",
                shortened(program, 200)
            )));
        }
        Ok((kind, assignments))
    }

    fn of_file(path: &str, arguments: Vec<String>, folder: &Path) -> Result<Self> {
        // With `./`, it is not looked up on the PATH or mistaken for an option.
        let explicit = if path.contains(is_separator) && !path.starts_with('-') {
            path.to_owned()
        } else {
            format!("./{path}")
        };
        let file = folder.join(path);
        let Some(language) = Language::of(&file) else {
            return Ok(Self::Program { program: explicit.into(), arguments });
        };
        match language {
            Language::Rhai if arguments.is_empty() => {
                Ok(Self::Script(ScriptFile::read(folder, explicit.into())?))
            }
            _ if runs_by_itself(&file, language) => Ok(Self::Program { program: explicit.into(), arguments }),
            Language::RunBy(interpreter) => Ok(Self::Program {
                program: interpreter.into(),
                arguments: [vec![explicit], arguments].concat(),
            }),
            _ => Err(Error::Input(format!(
                "cannot start `{}`: {}",
                shortened(path, 200),
                language.how_to_run(&explicit, &arguments)
            ))),
        }
    }
}

/// Whether a file with a language's extension is executable, and says how it is run.
fn runs_by_itself(file: &Path, language: Language) -> bool {
    if !is_executable(file) {
        return false;
    }
    match FileFormat::of(file) {
        // A comment like `//usr/bin/env go run "$0"` is a command to the shell that is given the file.
        Some(FileFormat::Text { first_line }) => {
            let command = first_line.trim_start_matches('/');
            first_line.starts_with("//") && (command.starts_with("usr/") || command.starts_with("bin/"))
        }
        // The kernel may have been taught to run a `.jar`, but a `.py` like this is only UTF-16.
        Some(FileFormat::Foreign) => !matches!(language, Language::RunBy(_)),
        _ => true,
    }
}
