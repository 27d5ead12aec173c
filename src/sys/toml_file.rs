//! The text of a TOML file that a person wrote.

use std::path::is_separator;

use serde::de::DeserializeOwned;

/// An error names its line.
pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    // TOML would quietly read a line break in `"bots\new.bat"`.
    if is_separator('\\')
        && let Some(index) = text.lines().position(has_stray_backslash)
    {
        return Err(format!(
            "line {}: in double quotes, a backslash starts an escape; put a path in single quotes",
            index + 1
        ));
    }
    toml::from_str(text).map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| 1 + text[..span.start].matches('\n').count());
        format!("line {line}: {}", error.message().trim_end())
    })
}

fn has_stray_backslash(line: &str) -> bool {
    let line = line.replace(r"\\", "").replace(r#"\""#, "").replace(r"\u0", "");
    let quoted =
        line.split_once('=').and_then(|(_, value)| value.trim_start().strip_prefix('"')?.split('"').next());
    quoted.is_some_and(|text| text.contains('\\'))
}
