//! How `join` and `ladder` name a server.

use std::path::PathBuf;

use crate::language::tr;
use crate::sys::{Error, Result};
use crate::table::online::{Security, Server, ServerAddress, Visit};

#[derive(clap::Args)]
pub struct ServerFlags {
    /// The server, as HOST or HOST:PORT [default: the last one that you joined]
    address: Option<String>,
    /// Use TLS even for a server on this machine; for any other it is the default
    #[arg(long)]
    tls: bool,
    /// Use TLS, and trust this certificate instead of the system's
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// Do not use TLS; anyone who can watch the network sees your hand and your token
    #[arg(long, conflicts_with_all = ["tls", "tls_ca"])]
    insecure: bool,
}

impl ServerFlags {
    /// Without an address it is the last server, reached in the same way unless a flag says otherwise.
    pub fn address(&self, is_bot: bool) -> Result<ServerAddress> {
        let mut server = match &self.address {
            Some(address) => Server { address: address.clone(), security: Security::Default },
            None => {
                let visit =
                    Visit::last(is_bot)?.map_or_else(|| Visit::last(!is_bot), |visit| Ok(Some(visit)))?;
                visit.ok_or_else(|| Error::Input(tr!("server-is-needed")))?.server
            }
        };
        if self.insecure {
            server.security = Security::None;
        } else if self.tls || self.tls_ca.is_some() {
            server.security = Security::Tls(self.tls_ca.clone());
        }
        ServerAddress::new(server)
    }
}
