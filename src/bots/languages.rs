//! How a file of each programming language is run.

use std::path::Path;

use crate::sys::shell;
use crate::text::shortened;

/// Programs that run a bot and are no part of it, by their names without a version.
const INTERPRETERS: [&str; 27] = [
    "bash",
    "bun",
    "cmd",
    "dash",
    "deno",
    "dotnet",
    "env",
    "java",
    "julia",
    "lua",
    "luajit",
    "mono",
    "node",
    "nodejs",
    "perl",
    "php",
    "powershell",
    "pwsh",
    "py",
    "pypy",
    "python",
    "racket",
    "rscript",
    "ruby",
    "sh",
    "uv",
    "zsh",
];
/// Code in no [`Language`], or that is only ever part of a program.
const OTHER_CODE: [&str; 11] = ["sh", "bash", "bat", "cmd", "ps1", "h", "hpp", "pm", "so", "dll", "wasm"];

#[derive(Clone, Copy)]
pub enum Language {
    Rhai,
    /// We run it with this interpreter.
    RunBy(&'static str),
    /// Its author must give this command, followed by the file.
    NeedsCommand(&'static str),
    /// It must be built by this command, which is followed by the file and makes a program named `bot`.
    NeedsBuild(&'static str),
    /// It is built or run in some way that we cannot guess.
    Other,
}

impl Language {
    /// Judged by the file's extension.
    pub fn of(file: &Path) -> Option<Self> {
        Some(match &*file.extension()?.to_string_lossy().to_lowercase() {
            "rhai" => Self::Rhai,
            "py" => Self::RunBy("python3"),
            "js" | "mjs" | "cjs" => Self::RunBy("node"),
            "java" => Self::NeedsCommand("java"),
            "jar" => Self::NeedsCommand("java -jar"),
            "jl" => Self::NeedsCommand("julia"),
            "lua" => Self::NeedsCommand("lua"),
            "php" => Self::NeedsCommand("php"),
            "pl" => Self::NeedsCommand("perl"),
            "r" => Self::NeedsCommand("Rscript"),
            "rb" => Self::NeedsCommand("ruby"),
            "ts" => Self::NeedsCommand("npx tsx"),
            "c" => Self::NeedsBuild("cc -O2 -o bot"),
            "cc" | "cpp" | "cxx" => Self::NeedsBuild("c++ -O2 -o bot"),
            "go" => Self::NeedsBuild("go build -o bot"),
            "hs" => Self::NeedsBuild("ghc -O -o bot"),
            "rs" | "cs" | "class" | "kt" | "ml" | "nim" | "scala" | "swift" | "zig" => Self::Other,
            _ => return None,
        })
    }

    /// What to tell someone whose `file` was named as if it were a program.
    pub fn how_to_run(self, file: &str, arguments: &[String]) -> String {
        let with_arguments =
            |first| shell_words(std::iter::once(first).chain(arguments.iter().map(String::as_str)));
        let quoted = shell_words([file]);
        match self {
            Self::Rhai => format!("a Rhai script takes no arguments; write just `{quoted}`"),
            Self::RunBy(command) | Self::NeedsCommand(command) => {
                format!("it does not run by itself; give its command, in quotes: \"{command} {}\"", with_arguments(file))
            }
            Self::NeedsBuild(command) => format!(
                "it is source code; compile it, as with `{command} {quoted}`, and name the program: \"{}\"",
                with_arguments("./bot")
            ),
            Self::Other => {
                "it does not run by itself; build it, and name the program that results or the command that runs it"
                    .to_owned()
            }
        }
    }
}

pub fn is_interpreter(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    INTERPRETERS.contains(&without_version(&name))
}

/// `python` for `python3.12` or `python.exe`.
pub fn without_version(program: &str) -> &str {
    program.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// Judged by the file's extension.
pub fn is_code(file: &Path) -> bool {
    Language::of(file).is_some()
        || file.extension().is_some_and(|it| OTHER_CODE.iter().any(|&code| it == code))
}

fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shortened(&shell::join(words), 200)
}
