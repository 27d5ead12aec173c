//! `dekabes new`.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::output;
use crate::ai::Builtin;
use crate::sys::{Error, Result, create_new, shell};

#[derive(clap::Args)]
pub struct Args {
    /// The language to write it in
    #[arg(ignore_case = true)]
    language: Language,
    /// The file to write; for Rust, the folder of a new Cargo project
    path: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    Rust,
    Rhai,
    #[value(alias = "c++")]
    Cpp,
    Java,
}

const MANIFEST: &str = r#"[package]
name = "bot"
version = "0.1.0"
edition = "2021"

[dependencies]
serde = { version = "1", features = ["derive"] }
serde_json = "1"

[workspace]
"#;

/// `dekabes` is how it was called, since a newcomer may not have it on the `PATH`.
pub fn run(Args { language, path }: &Args, dekabes: &str) -> Result<()> {
    let source = match language {
        Language::Python => include_str!("../../scripts/starters/bot.py"),
        Language::Javascript => include_str!("../../scripts/starters/bot.js"),
        Language::Rust => include_str!("../../scripts/starters/bot.rs"),
        Language::Rhai => include_str!("../../scripts/starters/bot.rhai"),
        Language::Cpp => include_str!("../../scripts/starters/bot.cpp"),
        Language::Java => include_str!("../../scripts/starters/Bot.java"),
    };
    if path == Path::new("-") {
        return output::print(source);
    }
    let quoted = |path: &Path| shell::word(&path.to_string_lossy());
    let has_extension =
        |extension: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
    let misnamed = |whose: &str, extension: &str| {
        Error::Input(format!("{whose} name must end in .{extension}, like {}.{extension}", path.display()))
    };
    let (build, bot) = match language {
        Language::Rust if has_extension("rs") => {
            let folder = quoted(&path.with_extension(""));
            return Err(Error::Input(format!(
                "a Rust bot is a Cargo project, so name a folder: dekabes new rust {folder}"
            )));
        }
        Language::Rhai if !has_extension("rhai") => return Err(misnamed("a script's", "rhai")),
        Language::Cpp if !["cpp", "cc", "cxx"].into_iter().any(has_extension) => {
            return Err(misnamed("a C++ file's", "cpp"));
        }
        Language::Java if !has_extension("java") => return Err(misnamed("a Java file's", "java")),
        Language::Cpp => {
            create(&[(path, source)])?;
            let program = Path::new(".").join(path.with_extension(EXE_EXTENSION));
            (format!("  c++ -std=c++17 -O2 -o {} {}\n", quoted(&program), quoted(path)), program)
        }
        Language::Java => {
            create(&[(path, source)])?;
            (String::new(), shell::join(["java", &path.to_string_lossy()]).into())
        }
        Language::Rust => {
            let manifest = path.join("Cargo.toml");
            create(&[(&manifest, MANIFEST), (&path.join("src/main.rs"), source)])?;
            (
                format!("  cargo build --release --manifest-path {}\n", quoted(&manifest)),
                path.join("target").join("release").join("bot").with_extension(EXE_EXTENSION),
            )
        }
        _ => {
            create(&[(path, source)])?;
            // A bare `greedy` would name the built-in.
            let is_taken = Builtin::parse(&path.to_string_lossy()).is_some();
            (String::new(), if is_taken { Path::new(".").join(path) } else { path.clone() })
        }
    };
    let path = path.display();
    let bot = quoted(&bot);
    let dekabes = shell::line(&[dekabes.to_owned()]);
    output::print(format!(
        "Wrote {path}. Next:\n{build}  {dekabes} check {bot}\n  {dekabes} match {bot} random\n"
    ))
}

/// Writes new files, or none if any is there already.
fn create(files: &[(&Path, &str)]) -> Result<()> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Error::Input(format!("{} exists already; choose another name", path.display())));
    }
    for (path, text) in files {
        let write = || -> io::Result<()> {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            create_new(path, text.starts_with("#!"))?.write_all(text.as_bytes())
        };
        write().map_err(|cause| Error::path(format_args!("write {}", path.display()), &cause))?;
    }
    Ok(())
}
