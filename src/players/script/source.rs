//! A script's text, and errors that point into it.

use rhai::{EvalAltResult, Position};

use crate::players::ScriptFile;
use crate::text::{printable, shortened};

const SHOWN_COLUMNS: usize = 120;
const NO_GETTER: &str = " - a getter is not registered";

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

    /// Rhai gives no position for an error that scripts cannot catch, so such an error gets the function's.
    pub fn with_position(&self, function: &str, mut error: Box<EvalAltResult>) -> Box<EvalAltResult> {
        let heading = format!("fn {function}");
        let found =
            self.text.lines().zip(1..=u16::MAX).find_map(|(code, line)| Some((line, code.find(&heading)?)));
        if let (None, Some((line, column))) = (position_of(&error), found) {
            error.set_position(Position::new(line, u16::try_from(column + 1).unwrap_or(1)));
        }
        error
    }

    /// `bot.rhai:3:14: what went wrong`.
    pub fn summary(&self, error: &EvalAltResult) -> String {
        let problem = describe(error.unwrap_inner());
        match position_of(error) {
            Some((line, column)) => format!("{}:{line}:{column}: {problem}", self.name),
            None => format!("{}: {problem}", self.name),
        }
    }

    /// The summary, then the source line with a mark under the column.
    pub fn report(&self, error: &EvalAltResult) -> String {
        let summary = self.summary(error);
        let Some((line, column)) = position_of(error) else { return summary };
        let Some(code) = self.text.lines().nth(line - 1) else { return summary };
        let skipped = column.saturating_sub(SHOWN_COLUMNS - 20);
        let code: String = code.replace('\t', " ").chars().skip(skipped).collect();
        let margin = format!("{line:>4}  ");
        let indent = margin.len() + column - skipped;
        format!("{summary}\n{margin}{}\n{:>indent$}", shortened(&code, SHOWN_COLUMNS), '^')
    }
}

/// The innermost line and column that the error knows.
fn position_of(error: &EvalAltResult) -> Option<(usize, usize)> {
    let inner = match error {
        EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => position_of(inner),
        _ => None,
    };
    inner.or_else(|| Some((error.position().line()?, error.position().position().unwrap_or(1))))
}

fn describe(error: &EvalAltResult) -> String {
    let text = match error {
        EvalAltResult::ErrorTerminated(..) => "still running when time ran out".to_owned(),
        EvalAltResult::ErrorStackOverflow(_) => "calls are nested more than 64 deep".to_owned(),
        EvalAltResult::ErrorPropertyNotFound(name, _) => {
            format!(
                "there is no field `{name}`; if it may be missing, use .get(\"{name}\") or `\"{name}\" in`"
            )
        }
        // Rhai has no variant for this, so its text is the only sign.
        EvalAltResult::ErrorFunctionNotFound(problem, _) if problem.ends_with("cannot be sorted") => {
            "these have no order of their own; give `sort` one, like |a, b| a.weight - b.weight".to_owned()
        }
        // The rest of this message is advice for whoever embeds Rhai.
        EvalAltResult::ErrorDotExpr(problem, _) if problem.contains(NO_GETTER) => {
            problem.split(NO_GETTER).next().unwrap_or_default().to_owned()
        }
        _ if error.position() == Position::NONE => error.to_string(),
        _ => error.to_string().replace(&format!(" ({})", error.position()), ""),
    };
    shortened(&text, 300)
}
