//! Saves and loads the token for one name on one server.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::language::tr;
use crate::sys::{Error, Result, folders};
use crate::table::lobby::{name_key, to_line};
use crate::text::printable;

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct TokenFile {
    format: u64,
    token: String,
}

/// The file is `NAME@HOST@SERVER_ID.json`. It names the host so that a server cannot get another server's token by
/// claiming that server's id.
pub struct TokenStore {
    before_host: String,
    host: String,
    after_host: String,
}

impl TokenStore {
    pub fn new(name: &str, host: &str, server_id: &str) -> Result<Self> {
        let before_host = format!("{}@", name_key(name).map_err(|_| Error::Input(tr!("bad-name")))?);
        Ok(Self { before_host, host: host.to_owned(), after_host: format!("@{server_id}.json") })
    }

    pub fn load(&self) -> Result<Option<String>> {
        let path = self.file();
        let file: Option<TokenFile> = folders::has_contents(&path)
            .then(|| folders::read_json(&path, &tr!("a-token"), FORMAT))
            .transpose()?;
        Ok(file.map(|file| file.token))
    }

    pub fn check_writable() -> Result<()> {
        folders::check_writable(&folder())
    }

    /// The server sends a token only once, so an error includes it.
    pub fn save(&self, token: String) -> Result<()> {
        let line = to_line(&TokenFile { format: FORMAT, token });
        folders::replace(&self.file(), &line).map_err(|error| {
            let line = String::from_utf8_lossy(line.trim_ascii_end());
            Error::Input(tr!("token-not-saved", error, line = printable(&line)))
        })
    }

    /// Another address under which we have a token for this name and server.
    pub fn other_host(&self) -> Option<String> {
        folders::newest_first(&folder()).find_map(|path| {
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
