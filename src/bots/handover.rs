//! What passes between the referee and a script's own process, outside the protocol.
//!
//! The process never reads the script's file, and keeps no clock: it stops when the referee says that time is up.

use serde::{Deserialize, Serialize};

use super::script_file::Import;
use super::{BotSpec, ScriptFile};
use crate::protocol::BotOptions;

/// The flag of `dekabes bot` that makes it read a [`Handover`] before `hello`.
pub const HANDOVER_FLAG: &str = "handover";

/// All that the process needs to run the script, as one line of JSON.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    /// The name to announce.
    pub name: String,
    path: String,
    text: String,
    imports: Vec<Import>,
    pub options: BotOptions,
    pub memory_limit: u64,
    /// The id of the process that it must die with.
    pub referee: u32,
}

impl Handover {
    pub fn new(spec: &BotSpec, file: &ScriptFile, memory_limit: u64) -> Self {
        let name = BotSpec { label: None, ..spec.clone() }.name(None);
        Self {
            name,
            path: file.path.to_string_lossy().into_owned(),
            text: file.text.to_string(),
            imports: file.imports.to_vec(),
            options: spec.options.clone(),
            memory_limit,
            referee: std::process::id(),
        }
    }

    pub fn file(&self) -> ScriptFile {
        ScriptFile {
            path: self.path.clone().into(),
            text: self.text.as_str().into(),
            imports: self.imports.clone().into(),
        }
    }
}

/// The process's answer when it is told that time is up.
#[derive(Serialize, Deserialize)]
pub struct Stopped {
    /// As `bot.rhai:3`.
    pub stopped_at: String,
}
