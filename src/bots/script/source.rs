//! A script's files, and errors that point into them.
//!
//! Rhai's positions name no file. So each import is compiled as if it began on the line after the file before it.

use std::sync::Arc;

use rhai::Position;

use super::error::ScriptError;
use crate::bots::ScriptFile;
use crate::bots::script_file::{Import, name_within_folder, without_shebang};
use crate::text::{printable, shortened};

const SHOWN_COLUMNS: usize = 120;

pub struct Source {
    /// The script, and then its imports.
    files: Vec<SourceFile>,
    /// It has the files for `load_json`.
    imports: Arc<[Import]>,
}

pub struct SourceFile {
    /// Without the script's folder, since it may end up in a transcript.
    pub name: String,
    text: String,
    lines_before: usize,
}

impl SourceFile {
    /// What to compile.
    pub fn text(&self) -> String {
        ["\n".repeat(self.lines_before).as_str(), &self.text].concat()
    }
}

impl Source {
    pub fn of(ScriptFile { path, text, imports }: &ScriptFile) -> Self {
        let own_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let imported = imports
            .iter()
            .filter(|import| !import.is_data())
            .map(|import| (import.name.clone(), &*import.text));
        let mut files = Vec::new();
        let mut lines_before = 0;
        for (name, text) in std::iter::once((own_name, &**text)).chain(imported) {
            files.push(SourceFile { name, text: without_shebang(text), lines_before });
            lines_before += text.lines().count() + 1;
        }
        Self { files, imports: Arc::clone(imports) }
    }

    /// The text of the file that `load_json(path)` means.
    pub fn data(&self, path: &str) -> Option<&str> {
        let name = name_within_folder(path)?;
        self.imports.iter().find(|import| import.is_data() && import.name == name).map(|import| &*import.text)
    }

    pub fn name(&self) -> String {
        printable(&self.script().name)
    }

    pub fn script(&self) -> &SourceFile {
        &self.files[0]
    }

    pub fn imports(&self) -> &[SourceFile] {
        &self.files[1..]
    }

    /// The file, and the line in it.
    fn locate(&self, position: Position) -> Option<(&SourceFile, usize)> {
        let line = position.line()?;
        self.files.iter().rfind(|file| file.lines_before < line).map(|file| (file, line - file.lines_before))
    }

    /// `bot.rhai:3`.
    pub fn line_of(&self, error: &ScriptError) -> Option<String> {
        self.locate(error.position).map(|(file, line)| format!("{}:{line}", printable(&file.name)))
    }

    /// Where a `debug` was called.
    pub fn place(&self, position: Position) -> String {
        match self.locate(position) {
            Some((file, line)) if file.lines_before > 0 => format!("{}:{line}", file.name),
            _ => position.to_string(),
        }
    }

    /// `bot.rhai:3:14: what went wrong`.
    pub fn summary(&self, error: &ScriptError) -> String {
        match (self.line_of(error), error.position.position()) {
            // The column at which a limit was reached says little, and can differ from run to run.
            (Some(line), Some(column)) if error.stop.is_none() => {
                format!("{line}:{column}: {}", error.problem)
            }
            (line, _) => format!("{}: {}", line.unwrap_or_else(|| self.name()), error.problem),
        }
    }

    /// The summary, then the source line with a mark under the column.
    pub fn report(&self, error: &ScriptError) -> String {
        let summary = self.summary(error);
        let Some((file, line)) = self.locate(error.position) else { return summary };
        let Some(code) = file.text.lines().nth(line - 1) else { return summary };
        let column = error.position.position().unwrap_or(1);
        let skipped = column.saturating_sub(SHOWN_COLUMNS - 20);
        let code: String = code.replace('\t', " ").chars().skip(skipped).collect();
        let margin = format!("{line:>4}  ");
        let indent = margin.len() + column - skipped;
        format!("{summary}\n{margin}{}\n{:>indent$}", shortened(&code, SHOWN_COLUMNS), '^')
    }
}
