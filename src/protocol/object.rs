//! Reading a line as a JSON object.

use crate::text::json_problem;

/// The longest line that a bot may write, in bytes.
pub const MAX_LINE: usize = 1 << 20;

/// Reads a line that must be one JSON object.
pub fn parse_object<T: serde::de::DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    if std::str::from_utf8(line).is_err() {
        return Err("not UTF-8".to_owned());
    }
    // A `Value` has a depth limit, which skipping an unknown field does not.
    match serde_json::from_slice(line) {
        Ok(object @ serde_json::Value::Object(_)) => T::deserialize(object).map_err(|e| json_problem(&e)),
        Err(error) if line.starts_with(b"{") => Err(json_problem(&error)),
        _ => Err("not a JSON object".to_owned()),
    }
}
