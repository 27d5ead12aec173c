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
    match serde_json::from_slice(line) {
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
