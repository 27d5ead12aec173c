//! The token that we hold for a name on a server.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::protocol::lobby::{line, name_key};
use crate::sys::{Error, Result, folders};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct TokenFile {
    format: u64,
    token: String,
}

/// Its file is `NAME@HOST@SERVER.json`. The host is there so that no server gets another's token by claiming its id.
pub struct TokenStore {
    before_host: String,
    host: String,
    after_host: String,
}

impl TokenStore {
    pub fn new(name: &str, host: &str, server: &str) -> Result<Self> {
        let server: String = server.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
        let before_host = format!("{}@", name_key(name).map_err(Error::Input)?);
        Ok(Self { before_host, host: host.to_owned(), after_host: format!("@{server}.json") })
    }

    pub fn token(&self) -> Result<Option<String>> {
        let path = self.file();
        let file: Option<TokenFile> =
            path.exists().then(|| folders::read_json(&path, "a token", FORMAT)).transpose()?;
        Ok(file.map(|file| file.token))
    }

    pub fn check_writable() -> Result<()> {
        folders::check_writable(&folder())
    }

    pub fn keep(&self, token: String) -> Result<()> {
        folders::replace(&self.file(), &line(&TokenFile { format: FORMAT, token }))
    }

    /// Another address under which we have a token for this name and server.
    pub fn other_host(&self) -> Option<String> {
        folders::oldest_first(&folder()).iter().find_map(|path| {
            let host = path
                .file_name()?
                .to_str()?
                .strip_prefix(&self.before_host)?
                .strip_suffix(&self.after_host)?;
            (host != self.host).then(|| host.to_owned())
        })
    }

    fn file(&self) -> PathBuf {
        folder().join(format!("{}{}{}", self.before_host, self.host, self.after_host))
    }
}

fn folder() -> PathBuf {
    folders::config().join("tokens")
}
