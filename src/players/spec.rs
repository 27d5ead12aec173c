//! `[LABEL=]SPEC`: how people name a bot.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::ai::Builtin;
use crate::game::{Fault, Reason};
use crate::protocol::MAX_NAME_CHARS;
use crate::sys::{Error, Result};
use crate::text::{closest, list, shortened};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Builtin(Builtin),
    Script(PathBuf),
    Program { program: PathBuf, arguments: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotSpec {
    pub label: Option<String>,
    /// The SPEC as it was typed.
    pub text: String,
    pub kind: Kind,
    /// Where it runs and where its paths start; empty for the current folder.
    pub folder: PathBuf,
    /// Whether all of that folder is its own, and so readable in a sandbox.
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
        let kind = Kind::of(text, &folder).map_err(Error::Input)?;
        let label = label.map(|label| shortened(label, MAX_NAME_CHARS));
        Ok(Self { label, text: text.to_owned(), kind, folder, owns_folder: false, environment: Vec::new() })
    }

    /// The whole `[LABEL=]SPEC`.
    pub fn typed(&self) -> String {
        self.label.as_ref().map_or_else(|| self.text.clone(), |label| format!("{label}={}", self.text))
    }

    /// Its name, given the one that it announced.
    pub fn name(&self, announced: Option<&str>) -> String {
        if let Some(name) = self.label.as_deref().or(announced) {
            return name.to_owned();
        }
        let file = match &self.kind {
            Kind::Builtin(builtin) => return builtin.to_string(),
            Kind::Script(path) => path,
            Kind::Program { program, .. } if program.starts_with(".") => program,
            Kind::Program { program, .. } => {
                &self.files().into_iter().next().unwrap_or_else(|| program.clone())
            }
        };
        shortened(&file.file_stem().unwrap_or_default().to_string_lossy(), MAX_NAME_CHARS)
    }

    /// Whether, as a process, it is `dekabes bot`.
    pub fn is_served(&self) -> bool {
        !matches!(self.kind, Kind::Program { .. })
    }

    pub fn usual_cause_of_silence(&self) -> &'static str {
        if self.is_served() {
            "A loop that never ends is the usual cause"
        } else {
            "Unflushed output is the usual cause: end each reply with a newline, and flush stdout"
        }
    }

    /// What its author should look at first, if the fault does not say it all.
    pub fn advice_on(&self, fault: &Fault) -> Option<String> {
        match fault.reason {
            Reason::Timeout => {
                Some(format!("Should it have answered at once? {}.", self.usual_cause_of_silence()))
            }
            Reason::Crash if fault.detail == "exit status 0" => Some(
                "It quit by itself. One copy plays many games, so it must read on until its input ends."
                    .to_owned(),
            ),
            _ => None,
        }
    }

    /// The program and arguments that run it as a process, given where `dekabes` is.
    pub fn command<'a>(&'a self, dekabes: &'a Path) -> (&'a Path, Vec<String>) {
        let served = |bot: String| (dekabes, vec!["bot".to_owned(), bot]);
        match &self.kind {
            Kind::Builtin(builtin) => served(builtin.to_string()),
            Kind::Script(path) => served(path.to_string_lossy().into_owned()),
            Kind::Program { program, arguments } => (program, arguments.clone()),
        }
    }

    /// The files that it names: a script, or a command's arguments and then its program.
    pub fn files(&self) -> Vec<PathBuf> {
        let named: Vec<&Path> = match &self.kind {
            Kind::Builtin(_) => Vec::new(),
            Kind::Script(path) => vec![path],
            Kind::Program { program, arguments } => {
                arguments.iter().map(Path::new).chain([&**program]).collect()
            }
        };
        named.into_iter().map(|path| self.folder.join(path)).filter(|path| path.is_file()).collect()
    }
}

impl Kind {
    fn of(text: &str, folder: &Path) -> Result<Self, String> {
        if let Some(builtin) = Builtin::parse(text.trim()) {
            return builtin.map(Self::Builtin);
        }
        let shown = shortened(text, 200);
        match folder.join(text).metadata() {
            Ok(file) if file.is_file() => {
                return Ok(Self::of_file(text, file.permissions().mode() & 0o111 != 0));
            }
            Ok(_) if !text.is_empty() => {
                return Err(format!("`{shown}` is not a file; name the bot's program or script"));
            }
            _ => {}
        }
        let Some(mut arguments) = shlex::split(text) else {
            return Err(format!("`{shown}` is not a file, and as a command it has an unclosed quote"));
        };
        if arguments.is_empty() {
            return Err("a bot cannot be empty: name a built-in, a file or a command".to_owned());
        }
        Ok(Self::Program { program: arguments.remove(0).into(), arguments })
    }

    fn of_file(path: &str, is_executable: bool) -> Self {
        let extension = Path::new(path).extension().map(|it| it.to_string_lossy().to_lowercase());
        // So that it is not looked for on the PATH, or taken for an option.
        let anchored =
            if path.contains('/') && !path.starts_with('-') { path.to_owned() } else { format!("./{path}") };
        let under = |interpreter: &str| Self::Program {
            program: interpreter.into(),
            arguments: vec![anchored.clone()],
        };
        match extension.as_deref() {
            Some("rhai") => Self::Script(anchored.into()),
            Some("py") if !is_executable => under("python3"),
            Some("js") if !is_executable => under("node"),
            _ => Self::Program { program: anchored.into(), arguments: Vec::new() },
        }
    }
}

/// What to say when `program` was not found.
pub(super) fn not_found(program: &Path, folder: &Path) -> String {
    let word = program.to_string_lossy();
    let shown = shortened(&word, 200);
    if folder.join(program).is_file() {
        return if word.contains('/') {
            format!("the interpreter on the #! line of {shown} is missing, or that line ends in CRLF")
        } else {
            format!("`{shown}` is not on the PATH; for the file here, write ./{shown}")
        };
    }
    if word.contains(['/', '.']) {
        return format!("there is no file {shown}");
    }
    let advice = match closest(word.split(':').next().unwrap_or_default(), Builtin::NAMES.iter().copied()) {
        Some(builtin) => format!("Did you mean `{builtin}`?"),
        None => format!("The built-ins are {}", list(Builtin::NAMES, "and")),
    };
    format!("`{shown}` is not a built-in, a file or a program on the PATH. {advice}")
}
