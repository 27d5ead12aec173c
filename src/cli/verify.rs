//! `dekabes verify`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output;
use super::output::Status;
use crate::sys::{Error, Result, shown_path};
use crate::text::count;
use crate::transcript::Transcript;

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    ok: bool,
    games: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut verdicts = Vec::new();
    let mut unreadable = Vec::new();
    for path in &args.files {
        match verify(path) {
            Ok(verdict) => {
                if !args.json {
                    output::print(verdict.text())?;
                }
                verdicts.push(verdict);
            }
            Err(error) => unreadable.push(error.to_string()),
        }
    }
    let ok = unreadable.is_empty() && verdicts.iter().all(|verdict| verdict.ok);
    if args.json {
        output::print(output::json_line(&serde_json::json!({"ok": ok, "files": verdicts})))?;
    }
    Error::all(unreadable)?;
    Ok(if ok { Status::Success } else { Status::Fault })
}

fn verify(path: &Path) -> Result<FileReport> {
    let mut transcript = Transcript::open(path)?;
    let flaw = transcript.read_to_end().err();
    let (line, problem) = flaw.map(|flaw| (flaw.line, flaw.problem)).unzip();
    Ok(FileReport { file: shown_path(path), ok: line.is_none(), games: transcript.games(), line, problem })
}

impl FileReport {
    fn text(&self) -> String {
        match (self.line, &self.problem) {
            (Some(line), Some(problem)) => format!("{}:{line}: {problem}\n", self.file),
            _ => format!("{}: ok, {}\n", self.file, count(self.games, "game")),
        }
    }
}
