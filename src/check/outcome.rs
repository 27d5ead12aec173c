//! What came of one check.

use serde::Serialize;

#[derive(Serialize)]
pub struct Check {
    pub name: String,
    pub passed: bool,
    /// What its author should know, though it passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    #[serde(flatten)]
    pub failing: Option<Failing>,
}

impl Check {
    pub fn new(name: &str, failing: Option<Failing>) -> Self {
        Self { name: name.to_owned(), passed: failing.is_none(), warning: None, failing }
    }
}

#[derive(Serialize)]
pub struct Failing {
    pub problem: String,
    /// The line of the position in which it forfeited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    pub sent: String,
    pub reply: Option<String>,
    pub stderr: String,
    pub advice: String,
}

/// Lines of the protocol, as a report shows them.
pub fn text(lines: &[u8]) -> String {
    String::from_utf8_lossy(lines.trim_ascii()).into_owned()
}
