//! Results to stdout, the rest to stderr, and no panic when either is gone.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use crate::error::{Error, Result};

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_ref()).and_then(|()| stdout.flush());
    written.map_err(|cause| Error::host("write to stdout", &cause))
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our results are valid JSON") + "\n"
}

pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}
