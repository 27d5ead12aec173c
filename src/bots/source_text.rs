//! The names of modules and files in a bot's source, and what it seems to do with each. It reads lines, not syntax.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::sys::FileFormat;

/// Words on a line whose quoted names are modules.
const IMPORTS: [&str; 9] = [
    "import",
    "import_module",
    "__import__",
    "from",
    "require",
    "require_relative",
    "require_once",
    "include",
    "source",
];
/// Parts of a line that reads a file, and of one that writes it.
const READS: [&str; 6] = ["load", "read", "Read", "open", "cat ", "from_file"];
const WRITES: [&str; 4] = ["dump", "save", "write", "Write"];
const WRITING_MODES: [&str; 9] = ["w", "wb", "wt", "w+", "a", "ab", "at", "x", "xb"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Python,
    JavaScript,
    Shell,
    /// Another language that is run from its source, with its modules' extension.
    Other(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Import,
    Read,
    Write,
    ReadAndWrite,
    Unknown,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Mention {
    pub name: String,
    pub usage: Use,
}

impl Use {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known,
            (Self::Import, _) | (_, Self::Import) => Self::Import,
            _ if self == other => self,
            _ => Self::ReadAndWrite,
        }
    }

    fn on_line(line: &str) -> Self {
        // The words of a file's name say nothing of its use.
        let parts: Vec<&str> = line.split(['"', '\'']).collect();
        let code = || parts.iter().step_by(2);
        let has_any = |signs: &[&str]| code().any(|code| signs.iter().any(|sign| code.contains(sign)));
        if has_any(&WRITES) || parts.iter().skip(1).step_by(2).any(|text| WRITING_MODES.contains(text)) {
            Self::Write
        } else if has_any(&READS) {
            Self::Read
        } else {
            Self::Unknown
        }
    }
}

impl Syntax {
    /// `None` unless the file is source that we can follow.
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Some(match &*extension {
            "py" => Self::Python,
            "js" | "mjs" | "cjs" | "ts" => Self::JavaScript,
            "sh" | "bash" => Self::Shell,
            "java" => Self::Other("java"),
            "jl" => Self::Other("jl"),
            "lua" => Self::Other("lua"),
            "php" => Self::Other("php"),
            "pl" | "pm" => Self::Other("pm"),
            "r" => Self::Other("R"),
            "rb" => Self::Other("rb"),
            _ => {
                let FileFormat::Shebang { interpreter, arguments } = FileFormat::of(file)? else {
                    return None;
                };
                match format!("{} {}", interpreter.display(), arguments.join(" ")) {
                    line if line.contains("python") => Self::Python,
                    line if line.contains("node") => Self::JavaScript,
                    _ => Self::Shell,
                }
            }
        })
    }

    /// A module's file without its extension, or its package's folder.
    pub fn module_path(self, name: &str) -> String {
        match self {
            Self::Python => name.split('.').find(|part| !part.is_empty()).unwrap_or_default().to_owned(),
            // Any other is the runtime's own, or is installed.
            Self::JavaScript if !name.starts_with(['.', '/']) => String::new(),
            Self::Other("lua") => name.replace('.', "/"),
            _ => name.to_owned(),
        }
    }

    pub fn module_extensions(self) -> Vec<&'static str> {
        match self {
            Self::Python => vec!["py", "so", "abi3.so"],
            Self::JavaScript => vec!["js", "mjs", "cjs", "ts", "json", "node"],
            Self::Shell => Vec::new(),
            Self::Other(extension) => vec![extension],
        }
    }

    /// Each name once, in a fixed order.
    pub fn mentions(self, text: &str) -> Vec<Mention> {
        let is_comment = |line: &&str| ["#", "//", "-- "].iter().any(|start| line.starts_with(start));
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !is_comment(line)).collect();
        // A name is often kept in a variable, and used on another line.
        let mut variables: HashMap<&str, Use> = HashMap::new();
        for line in &lines {
            let usage = Use::on_line(line);
            for word in words(line) {
                variables.entry(word).and_modify(|known| *known = known.and(usage)).or_insert(usage);
            }
        }
        let mut found: BTreeMap<&str, Use> = BTreeMap::new();
        for line in lines {
            let variable = line.split_once('=').and_then(|(left, _)| assigned_by(left));
            let elsewhere = variable.and_then(|name| variables.get(name)).copied().unwrap_or(Use::Unknown);
            for (name, usage) in self.names_on(line) {
                let usage = usage.and(elsewhere);
                found.entry(name).and_modify(|known| *known = known.and(usage)).or_insert(usage);
            }
        }
        found.into_iter().map(|(name, usage)| Mention { name: name.to_owned(), usage }).collect()
    }

    fn names_on(self, line: &str) -> Vec<(&str, Use)> {
        if self == Self::Shell {
            return shell_names(line);
        }
        let usage =
            if words(line).any(|word| IMPORTS.contains(&word)) { Use::Import } else { Use::on_line(line) };
        let mut names: Vec<(&str, Use)> = quoted(line).into_iter().map(|name| (name, usage)).collect();
        let statements = line.split([';', ':']).map(str::trim);
        let bare: Vec<&str> = match self {
            Self::Python => statements.flat_map(python_imports).collect(),
            Self::Other("pm") => statements.filter_map(|it| words(it.strip_prefix("use ")?).next()).collect(),
            // Java finds a class beside the file that names it.
            Self::Other("java") => words(line).filter(|word| word.starts_with(char::is_uppercase)).collect(),
            _ => Vec::new(),
        };
        names.extend(bare.into_iter().map(|name| (name, Use::Import)));
        names
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The variable in the left side of `PATH = `, `const path = ` or `PATH: str = `.
fn assigned_by(left: &str) -> Option<&str> {
    words(left.split(':').next()?).last().filter(|_| !left.contains('('))
}

fn quoted(line: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = line;
    while let Some(start) = rest.find(['"', '\'', '`']) {
        let Some((text, after)) = rest[start + 1..].split_once(&rest[start..=start]) else { break };
        // As in `here + "/weights.json"` or f"{here}/weights.json".
        names.extend([text, text.rsplit('}').next().unwrap_or(text).trim_start_matches('/')]);
        rest = after;
    }
    names
}

fn python_imports(statement: &str) -> Vec<&str> {
    let modules = match statement.strip_prefix("from ").and_then(|rest| rest.split_once(" import ")) {
        Some((package, names)) if package.trim_start_matches('.').is_empty() => names,
        Some((package, _)) => package,
        None => statement.strip_prefix("import ").unwrap_or_default(),
    };
    modules
        .split(',')
        .filter_map(|module| module.trim_start_matches([' ', '(']).split([' ', ')']).next())
        .collect()
}

fn shell_names(line: &str) -> Vec<(&str, Use)> {
    let mut names = Vec::new();
    let mut next_use = Use::Unknown;
    for piece in line.split_inclusive(|c: char| c.is_whitespace() || "\"'`;|&<>=".contains(c)) {
        let word = piece.trim_end_matches(|c: char| c.is_whitespace() || "\"'`;|&<>=)".contains(c));
        // As in `$HERE/lib.sh`, `${0%/*}/lib.sh` or `$(dirname "$0")/lib.sh`.
        let name = match word.rsplit_once(['}', ')']) {
            Some((_, rest)) => rest.trim_start_matches('/'),
            None if word.starts_with('$') => word.split_once('/').map_or("", |(_, rest)| rest),
            None => word,
        };
        if !name.is_empty() {
            names.push((name, std::mem::replace(&mut next_use, Use::Unknown)));
            names.extend(name.strip_prefix('/').map(|relative| (relative, Use::Unknown)));
        }
        if piece.ends_with('>') {
            next_use = Use::Write;
        } else if piece.ends_with('<') || word.ends_with("cat") || [".", "source"].contains(&word) {
            next_use = Use::Read;
        }
    }
    names
}
