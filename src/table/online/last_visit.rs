//! The server and name that `join` last used, so that they need not be typed again.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::address::{Security, Server};
use crate::language::tr;
use crate::sys::{Result, folders, versioned};

#[derive(Clone, Serialize, Deserialize)]
pub struct Visit {
    #[serde(flatten)]
    pub server: Server,
    pub name: String,
}

impl versioned::Contents for Visit {}

impl Visit {
    /// A bot's is kept apart from a person's, so that a bot never plays for a person's rating by default.
    pub fn last(is_bot: bool) -> Result<Option<Self>> {
        let file = file(is_bot);
        folders::has_contents(&file).then(|| versioned::read(&file, &tr!("a-visit"))).transpose()
    }

    /// A failure only means more typing next time.
    pub fn remember(mut self, is_bot: bool) {
        if let Security::Tls(Some(certificate)) = &mut self.server.security {
            *certificate = std::path::absolute(&certificate).unwrap_or(certificate.clone());
        }
        let _ = versioned::write(&file(is_bot), &self);
    }
}

fn file(is_bot: bool) -> PathBuf {
    folders::config().join(if is_bot { "join-bot.json" } else { "join.json" })
}
