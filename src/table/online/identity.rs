//! What this machine remembers of who we are online: the last server and name, and each name's token.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::address::{Security, Server, ServerAddress, ServerId};
use crate::language::tr;
use crate::sys::{Error, Result, folders, versioned};
use crate::table::lobby::{name_key, to_line};
use crate::text::printable;

const TOKEN_FORMAT: u64 = 1;

/// The server and name that `join` last used, so that they need not be typed again.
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
        let file = visit_file(is_bot);
        folders::has_contents(&file).then(|| versioned::read(&file, &tr!("a-visit"))).transpose()
    }

    /// A failure only means more typing next time.
    pub fn remember(mut self, is_bot: bool) {
        if let Security::Tls(Some(certificate)) = &mut self.server.security {
            *certificate = std::path::absolute(&certificate).unwrap_or(certificate.clone());
        }
        let _ = versioned::write(&visit_file(is_bot), &self);
    }
}

fn visit_file(is_bot: bool) -> PathBuf {
    folders::config().join(if is_bot { "join-bot.json" } else { "join.json" })
}

#[derive(Serialize, Deserialize)]
struct TokenFile {
    format: u64,
    token: String,
}

/// The token for one name on one server.
///
/// The file is `NAME@HOST@SERVER_ID.json`. It names the host so that a server cannot get another server's token by
/// claiming that server's id.
pub struct TokenStore {
    before_host: String,
    host: String,
    after_host: String,
}

impl TokenStore {
    pub fn new(address: &ServerAddress, server: &ServerId, name: &str) -> Result<Self> {
        let key = name_key(name).map_err(|_| Error::Input(tr!("bad-name")))?;
        let host = if address.is_this_machine() { "localhost" } else { &address.host };
        Ok(Self {
            before_host: format!("{key}@"),
            host: host.to_owned(),
            after_host: format!("@{}.json", server.0),
        })
    }

    pub fn load(&self) -> Result<Option<String>> {
        let path = self.file();
        if !folders::has_contents(&path) {
            return Ok(None);
        }
        let file: TokenFile = folders::read_json(&path, &tr!("a-token"), TOKEN_FORMAT)?;
        Ok(Some(file.token))
    }

    pub fn check_writable() -> Result<()> {
        folders::check_writable(&tokens_folder())
    }

    /// The server sends a token only once, so an error includes it.
    pub fn save(&self, token: String) -> Result<()> {
        let line = to_line(&TokenFile { format: TOKEN_FORMAT, token });
        folders::replace(&self.file(), &line).map_err(|error| {
            let line = String::from_utf8_lossy(line.trim_ascii_end());
            Error::Input(tr!("token-not-saved", error, line = printable(&line)))
        })
    }

    /// Another address under which we have a token for this name and server.
    pub fn other_host(&self) -> Option<String> {
        folders::newest_first(&tokens_folder()).find_map(|path| {
            let host = path
                .file_name()?
                .to_str()?
                .strip_prefix(&self.before_host)?
                .strip_suffix(&self.after_host)?;
            (host != self.host).then(|| host.to_owned())
        })
    }

    fn file(&self) -> PathBuf {
        tokens_folder().join(format!("{}{}{}", self.before_host, self.host, self.after_host))
    }
}

fn tokens_folder() -> PathBuf {
    folders::config().join("tokens")
}
