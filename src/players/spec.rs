//! `[LABEL=]SPEC`: how people name a bot.

use std::path::{Path, PathBuf};

use super::ScriptFile;
use crate::ai::Builtin;
use crate::protocol::MAX_NAME_CHARS;
use crate::sys::{Error, Result, has_execute_bit};
use crate::text::{printable, shortened};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Builtin(Builtin),
    Script(ScriptFile),
    Program { program: PathBuf, arguments: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotSpec {
    pub label: Option<String>,
    /// The SPEC as it was typed.
    pub text: String,
    pub kind: Kind,
    /// Its working folder, which its paths are relative to; empty for the current folder.
    pub folder: PathBuf,
    /// Whether that whole folder belongs to the bot, and so is readable in a sandbox.
    pub owns_folder: bool,
    pub environment: Vec<(String, String)>,
}

impl BotSpec {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_in(text, Path::new(""))
    }

    pub fn parse_in(text: &str, folder: &Path) -> Result<Self> {
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        };
        match text.split_once('=') {
            Some((label, spec)) if is_label(label) && !folder.join(text).is_file() => {
                Self::new(Some(label), spec, folder.into())
            }
            _ => Self::new(None, text, folder.into()),
        }
    }

    pub fn new(label: Option<&str>, text: &str, folder: PathBuf) -> Result<Self> {
        let kind = Kind::of(text, &folder)?;
        let label = label.map(printable);
        Ok(Self { label, text: text.to_owned(), kind, folder, owns_folder: false, environment: Vec::new() })
    }

    /// The whole `[LABEL=]SPEC`.
    pub fn typed(&self) -> String {
        self.label.as_ref().map_or_else(|| self.text.clone(), |label| format!("{label}={}", self.text))
    }

    /// Its name, given the one that it announced.
    pub fn name(&self, announced: Option<&str>) -> String {
        if let Some(name) = self.label.as_deref().or(announced) {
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

    /// The files that it names: a script, or a command's arguments and then its program.
    pub fn files(&self) -> Vec<PathBuf> {
        let named: Vec<&Path> = match &self.kind {
            Kind::Builtin(_) => Vec::new(),
            Kind::Script(script) => vec![&script.path],
            Kind::Program { program, arguments } => {
                arguments.iter().map(Path::new).chain([&**program]).collect()
            }
        };
        named.into_iter().map(|path| self.folder.join(path)).filter(|path| path.is_file()).collect()
    }
}

impl Kind {
    fn of(text: &str, folder: &Path) -> Result<Self> {
        if let Some(builtin) = Builtin::parse(text.trim()) {
            return builtin.map(Self::Builtin).map_err(Error::input);
        }
        let shown = shortened(text, 200);
        match folder.join(text).metadata() {
            Ok(file) if file.is_file() => {
                return Self::of_file(text, folder, has_execute_bit(&file));
            }
            Ok(_) if !text.is_empty() => {
                return Err(Error::Input(format!(
                    "`{shown}` is not a file; name the bot's program or script"
                )));
            }
            _ => {}
        }
        let Some(mut arguments) = shlex::split(text) else {
            return Err(Error::Input(format!(
                "`{shown}` is not a file, and as a command it has an unclosed quote"
            )));
        };
        if arguments.is_empty() {
            return Err(Error::input("a bot cannot be empty: name a built-in, a file or a command"));
        }
        Ok(Self::Program { program: arguments.remove(0).into(), arguments })
    }

    fn of_file(path: &str, folder: &Path, is_executable: bool) -> Result<Self> {
        let extension = Path::new(path).extension().map(|it| it.to_string_lossy().to_lowercase());
        // With `./`, it is not looked up on the PATH or mistaken for an option.
        let explicit =
            if path.contains('/') && !path.starts_with('-') { path.to_owned() } else { format!("./{path}") };
        let run_by = |interpreter: &str| Self::Program {
            program: interpreter.into(),
            arguments: vec![explicit.clone()],
        };
        Ok(match extension.as_deref() {
            Some("rhai") => Self::Script(ScriptFile::read(folder, explicit.into())?),
            Some("py") if !is_executable => run_by("python3"),
            Some("js") if !is_executable => run_by("node"),
            _ => Self::Program { program: explicit.into(), arguments: Vec::new() },
        })
    }
}
