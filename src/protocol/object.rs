//! Reading a line as a JSON object.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::text::{field_problem, json_problem};

/// The longest line that a bot may write, in bytes.
pub const MAX_LINE: usize = 1 << 20;
/// Past this, a float may have been rounded to a whole number.
const MAX_EXACT_FLOAT: f64 = (1_u64 << 53) as f64;

pub type Object = Map<String, Value>;

/// Why a line is not the object that was wanted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ObjectError {
    #[error("not UTF-8")]
    NotUtf8,
    #[error("not a JSON object")]
    NotAnObject,
    /// The line ends before its JSON does.
    #[error("{0}; write each object on one line, without pretty-printing")]
    Unfinished(String),
    #[error("not JSON, which has double quotes; write it with a JSON library")]
    SingleQuotes,
    #[error("{0}")]
    NotJson(String),
    /// The `problem` lies in this field of the object, or deeper inside it.
    #[error("{problem}")]
    BadField { field: String, problem: String },
    #[error("\"{field}\" must be {expected}")]
    Expected { field: &'static str, expected: &'static str },
    /// The object as a whole is wrong, as when it lacks a field.
    #[error("{0}")]
    Incomplete(String),
}

impl ObjectError {
    /// Says what a bad field should hold, given that for each field.
    pub fn expecting(self, fields: &[(&'static str, &'static str)]) -> Self {
        let Self::BadField { field, .. } = &self else { return self };
        let known = fields.iter().find(|(name, _)| name == field);
        known.map_or(self, |&(field, expected)| Self::Expected { field, expected })
    }
}

impl From<ObjectError> for String {
    fn from(error: ObjectError) -> Self {
        error.to_string()
    }
}

/// Reads a line that must be one JSON object. As in JSON Schema, `6.0` is an integer, but not among
/// `options`, where the point is what marks a float.
pub fn parse_object<T: DeserializeOwned>(line: &[u8]) -> Result<T, ObjectError> {
    if std::str::from_utf8(line).is_err() {
        return Err(ObjectError::NotUtf8);
    }
    // A `Value` has a depth limit, which skipping an unknown field does not.
    match serde_json::from_slice(line).or_else(|_| serde_json::from_slice(&without_half_characters(line))) {
        Ok(Value::Object(mut object)) => {
            for (_, value) in object.iter_mut().filter(|(key, _)| *key != "options") {
                make_integers(value);
            }
            from_object(&object)
        }
        Err(_) if line.starts_with(b"{'") => Err(ObjectError::SingleQuotes),
        Err(error) if line.starts_with(b"{") && error.is_eof() => {
            Err(ObjectError::Unfinished(json_problem(&error)))
        }
        Err(error) if line.starts_with(b"{") => Err(ObjectError::NotJson(json_problem(&error))),
        _ => Err(ObjectError::NotAnObject),
    }
}

/// JavaScript and Java can cut a string in the middle of an emoji. JSON allows the half that is left, and a Rust
/// string does not, so it becomes U+FFFD.
fn without_half_characters(line: &[u8]) -> Vec<u8> {
    const ESCAPE: usize = r"\uD83D".len();
    let unit_at = |at: usize| {
        let digits = line.get(at..at + ESCAPE)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended = line.to_vec();
    let mut at = 0;
    while at < line.len() {
        at += match (unit_at(at), unit_at(at + ESCAPE)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * ESCAPE,
            (Some(0xd800..0xe000), _) => {
                mended[at..at + ESCAPE].copy_from_slice(br"\uFFFD");
                ESCAPE
            }
            _ => 1 + usize::from(line[at] == b'\\'),
        };
    }
    mended
}

/// Deserializes a struct, and names the field that fails.
pub fn from_object<T: DeserializeOwned>(object: &Object) -> Result<T, ObjectError> {
    serde_path_to_error::deserialize(object).map_err(|error| {
        let problem = field_problem(&error);
        match error.path().iter().next() {
            Some(field) => ObjectError::BadField { field: field.to_string(), problem },
            None => ObjectError::Incomplete(problem),
        }
    })
}

pub(super) fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_integers),
        _ => {
            if let Some(whole) = value.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < MAX_EXACT_FLOAT) {
                *value = (whole as i64).into();
            }
        }
    }
}
