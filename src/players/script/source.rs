//! A script's text, and errors that point into it.

use super::error::ScriptError;
use crate::players::ScriptFile;
use crate::text::{printable, shortened};

const SHOWN_COLUMNS: usize = 120;

pub struct Source {
    /// Without its folder, since it may end up in a transcript.
    name: String,
    text: String,
}

impl Source {
    pub fn of(ScriptFile { path, text }: &ScriptFile) -> Self {
        let mut text = text.to_string();
        if text.starts_with("#!") {
            text.replace_range(..2, "//");
        }
        Self { name: printable(&path.file_name().unwrap_or_default().to_string_lossy()), text }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// `bot.rhai:3`.
    pub fn line_of(&self, error: &ScriptError) -> Option<String> {
        error.position.line().map(|line| format!("{}:{line}", self.name))
    }

    /// `bot.rhai:3:14: what went wrong`.
    pub fn summary(&self, error: &ScriptError) -> String {
        match (self.line_of(error), error.position.position()) {
            // The column at which a limit was reached says little, and can differ from run to run.
            (Some(line), Some(column)) if error.stop.is_none() => {
                format!("{line}:{column}: {}", error.problem)
            }
            (line, _) => format!("{}: {}", line.as_ref().unwrap_or(&self.name), error.problem),
        }
    }

    /// The summary, then the source line with a mark under the column.
    pub fn report(&self, error: &ScriptError) -> String {
        let summary = self.summary(error);
        let Some(line) = error.position.line() else { return summary };
        let Some(code) = self.text.lines().nth(line - 1) else { return summary };
        let column = error.position.position().unwrap_or(1);
        let skipped = column.saturating_sub(SHOWN_COLUMNS - 20);
        let code: String = code.replace('\t', " ").chars().skip(skipped).collect();
        let margin = format!("{line:>4}  ");
        let indent = margin.len() + column - skipped;
        format!("{summary}\n{margin}{}\n{:>indent$}", shortened(&code, SHOWN_COLUMNS), '^')
    }
}
