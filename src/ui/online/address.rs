//! Reaching a server.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustls::CertificateError;
use rustls::pki_types::ServerName;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use super::tokens::TokenStore;
use crate::game::Mode;
use crate::protocol::lobby::{Notice, Refusal, Request, Standing, line};
use crate::sys::net::{LineSocket, runtime, tls};
use crate::sys::{Error, Result};
use crate::text::{plain, shortened};

pub const DEFAULT_PORT: u16 = 1804;
const MAX_LINE: usize = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(30);

pub enum Security {
    /// TLS, but for this machine.
    Usual,
    /// TLS, trusting this file if there is one.
    Tls(Option<PathBuf>),
    None,
}

#[derive(Clone)]
pub struct ServerAddress {
    host: String,
    port: u16,
    tls: Option<TlsConnector>,
}

impl ServerAddress {
    pub fn new(address: &str, security: Security) -> Result<Self> {
        let (host, port) =
            match address.rsplit_once(':').filter(|(host, _)| !host.contains(':') || host.ends_with(']')) {
                Some((host, port)) => (host, port.parse().ok()),
                None => (address, Some(DEFAULT_PORT)),
            };
        let host = host.trim_matches(['[', ']']).to_lowercase();
        let port = port.filter(|_| ServerName::try_from(&*host).is_ok());
        let port = port
            .ok_or_else(|| Error::Input(format!("`{}` is not HOST or HOST:PORT", shortened(address, 80))))?;
        let tls = match security {
            Security::Tls(trusted) => Some(tls::connector(trusted.as_deref())?),
            Security::Usual if !is_this_machine(&host) => Some(tls::connector(None)?),
            Security::Usual | Security::None => None,
        };
        Ok(Self { host, port, tls })
    }

    /// Returns the connection and the server's id.
    pub async fn connect(&self) -> Result<(LineSocket, String)> {
        let greeting = async {
            let socket = TcpStream::connect((&*self.host, self.port)).await?;
            socket.set_nodelay(true)?;
            let mut wire = match (&self.tls, ServerName::try_from(self.host.clone())) {
                (Some(tls), Ok(name)) => LineSocket::new(tls.connect(name, socket).await?, MAX_LINE),
                _ => LineSocket::new(socket, MAX_LINE),
            };
            // Blank lines mean nothing to us, but make a server that wants TLS say so at once.
            wire.send(b"\n\n\n\n\n").await?;
            let first = wire.receive().await.map_err(|cause| match self.tls {
                None => io::Error::other(format!(
                    "{}; if the server uses TLS, add --tls or --tls-ca",
                    plain(&cause)
                )),
                Some(_) => cause,
            })?;
            io::Result::Ok((wire, first))
        };
        let (wire, first) = timeout(PATIENCE, greeting)
            .await
            .map_err(io::Error::from)
            .flatten()
            .map_err(|cause| self.unreachable(&cause))?;
        match serde_json::from_slice(&first) {
            Ok(Notice::Hello { server, .. }) => Ok((wire, server)),
            Ok(Notice::Error(refusal)) => Err(Error::Host(refusal.into_error().to_string())),
            _ => Err(Error::Input(format!("{}:{} is not a dekabes server", self.host, self.port))),
        }
    }

    pub fn unreachable(&self, cause: &io::Error) -> Error {
        let why = match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(
                CertificateError::Other(_) | CertificateError::UnknownIssuer | CertificateError::BadSignature,
            )) => {
                "its certificate is not trusted; if it is the server's own, name it with --tls-ca".to_owned()
            }
            Some(rustls::Error::InvalidMessage(_)) => {
                "it does not speak TLS; to do without, add --insecure".to_owned()
            }
            _ => plain(cause),
        };
        Error::Host(format!("cannot reach {}:{}: {why}", self.host, self.port))
    }

    /// The next message of the lobby.
    pub async fn ask(&self, wire: &mut LineSocket, request: &Request) -> Result<Notice> {
        wire.send(&line(request)).await.map_err(|cause| self.unreachable(&cause))?;
        loop {
            let answer = timeout(PATIENCE, wire.receive()).await.map_err(io::Error::from).flatten();
            match serde_json::from_slice(&answer.map_err(|cause| self.unreachable(&cause))?) {
                Ok(Notice::Error(refusal)) => return Err(refusal.into_error()),
                Ok(Notice::Ping | Notice::Other) | Err(_) => {}
                Ok(notice) => return Ok(notice),
            }
        }
    }

    pub fn ladder(&self, mode: Option<Mode>) -> Result<Vec<Standing>> {
        runtime(tokio::runtime::Builder::new_current_thread())?.block_on(async {
            let answer = self.ask(&mut self.connect().await?.0, &Request::Ladder { mode }).await?;
            if let Notice::Ladder { standings } = answer { Ok(standings) } else { Err(out_of_turn()) }
        })
    }

    /// Hands each of this player's transcripts to `keep`, oldest first.
    pub fn fetch_games(&self, name: &str, mut keep: impl FnMut(&str) -> Result<()>) -> Result<()> {
        runtime(tokio::runtime::Builder::new_current_thread())?.block_on(async {
            let (mut wire, server) = self.connect().await?;
            let token = self
                .tokens(&server, name)?
                .token()?
                .ok_or_else(|| Error::Input(format!("you have no token for {name} on this server")))?;
            let mut after = 0;
            loop {
                let request = Request::Games { name: name.to_owned(), token: token.clone(), after };
                let Notice::Games { games } = self.ask(&mut wire, &request).await? else {
                    return Err(out_of_turn());
                };
                let Some(last) = games.last().filter(|last| last.game > after) else { return Ok(()) };
                games.iter().try_for_each(|game| keep(&game.transcript))?;
                after = last.game;
            }
        })
    }

    pub fn tokens(&self, server: &str, name: &str) -> Result<TokenStore> {
        TokenStore::new(name, if is_this_machine(&self.host) { "localhost" } else { &self.host }, server)
    }
}

fn is_this_machine(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}

impl Refusal {
    pub fn into_error(self) -> Error {
        let message = format!("the server says: {}", shortened(&self.detail, 300));
        if [Self::SERVER_FAILED, Self::LIMIT, Self::IDLE, Self::REPLACED].contains(&&*self.code) {
            Error::Host(message)
        } else {
            Error::Input(message)
        }
    }
}

pub fn out_of_turn() -> Error {
    Error::Host("the server answered with something else than was asked for".to_owned())
}
