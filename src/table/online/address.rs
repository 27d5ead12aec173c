//! A server's address: connecting to it, with or without TLS, and asking it one thing.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustls::CertificateError;
use rustls::pki_types::ServerName;
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use super::lobby_text::{refusal_error, refusal_text};
use super::tokens::TokenStore;
use crate::language::{io_cause, tr};
use crate::sys::net::{LineSocket, MessageSocket, tls};
use crate::sys::{Error, Result, shell_line};
use crate::table::lobby::{Notice, Request, to_line};
use crate::text::{printable, shortened};

pub const DEFAULT_PORT: u16 = 1804;
const MAX_LINE: usize = 64 << 20;
const ANSWER_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Security {
    /// TLS, unless the server is on this machine.
    #[default]
    Default,
    /// TLS. With a file, only the certificates in it are trusted.
    Tls(Option<PathBuf>),
    None,
}

/// A server as a person names it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Server {
    /// `HOST` or `HOST:PORT`.
    pub address: String,
    pub security: Security,
}

impl Server {
    /// `dekabes join` for this server, with `more` words.
    pub fn join_command(&self, more: &[&str]) -> String {
        let security = match &self.security {
            Security::Default => vec![],
            Security::Tls(None) => vec!["--tls".to_owned()],
            Security::Tls(Some(file)) => vec!["--tls-ca".to_owned(), file.to_string_lossy().into_owned()],
            Security::None => vec!["--insecure".to_owned()],
        };
        let start = ["dekabes", "join", &self.address].map(String::from).to_vec();
        printable(&shell_line(&[start, security, more.iter().map(ToString::to_string).collect()].concat()))
    }
}

/// What tells apart two servers on one host. It has only letters and digits, so it can be part of a file's name.
#[derive(Clone, Default)]
pub struct ServerId(pub String);

#[derive(Clone)]
pub struct ServerAddress {
    pub typed: Server,
    host: String,
    port: u16,
    tls: Option<TlsConnector>,
}

impl ServerAddress {
    pub fn new(typed: Server) -> Result<Self> {
        let address = typed.address.as_str();
        let (host, port) =
            match address.rsplit_once(':').filter(|(host, _)| !host.contains(':') || host.ends_with(']')) {
                Some((host, port)) => (host, port.parse().ok()),
                None => (address, Some(DEFAULT_PORT)),
            };
        let host = host.trim_matches(['[', ']']).to_lowercase();
        let port = port.filter(|_| ServerName::try_from(&*host).is_ok());
        let port = port.ok_or_else(|| Error::Input(tr!("not-an-address", typed = shortened(address, 80))))?;
        let tls = match &typed.security {
            Security::Tls(trusted) => Some(tls::connector(trusted.as_deref())?),
            Security::Default if !is_this_machine(&host) => Some(tls::connector(None)?),
            Security::Default | Security::None => None,
        };
        Ok(Self { typed, host, port, tls })
    }

    pub async fn connect(&self) -> Result<(LineSocket, ServerId)> {
        let greeting = async {
            let stream = TcpStream::connect((&*self.host, self.port)).await?;
            stream.set_nodelay(true)?;
            let mut socket = match (&self.tls, ServerName::try_from(self.host.clone())) {
                (Some(tls), Ok(name)) => LineSocket::new(tls.connect(name, stream).await?, MAX_LINE),
                _ => LineSocket::new(stream, MAX_LINE),
            };
            // A plain server ignores blank lines. One that expects TLS fails on them at once, instead of waiting.
            socket.send(b"\n\n\n\n\n").await?;
            let first = socket.receive().await.map_err(|cause| match self.tls {
                None => io::Error::other(tr!("server-may-use-tls", cause = io_cause(&cause))),
                Some(_) => cause,
            })?;
            io::Result::Ok((socket, first))
        };
        let (socket, first) = timeout(ANSWER_TIME, greeting)
            .await
            .map_err(io::Error::from)
            .flatten()
            .map_err(|cause| self.unreachable(&cause))?;
        match serde_json::from_slice(&first) {
            Ok(Notice::Hello { server, .. }) => {
                let id = server.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
                Ok((socket, ServerId(id)))
            }
            Ok(Notice::Error(refusal)) => Err(Error::Host(refusal_text(&refusal))),
            _ => Err(Error::Input(tr!("not-a-server", host = self.host, port = self.port))),
        }
    }

    fn unreachable(&self, cause: &io::Error) -> Error {
        let why = match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(
                CertificateError::Other(_) | CertificateError::UnknownIssuer | CertificateError::BadSignature,
            )) => tr!("certificate-not-trusted"),
            Some(rustls::Error::InvalidMessage(_)) => tr!("server-has-no-tls"),
            _ => io_cause(cause),
        };
        Error::Host(tr!("cannot-reach", host = self.host, port = self.port, why))
    }

    /// Sends the request and returns the next notice other than `ping`. A refusal is an error.
    pub async fn ask(&self, socket: &mut LineSocket, request: &Request) -> Result<Notice> {
        match self.next_answer(socket, request).await? {
            Notice::Error(refusal) => Err(refusal_error(&refusal)),
            notice => Ok(notice),
        }
    }

    pub async fn next_answer(&self, socket: &mut LineSocket, request: &Request) -> Result<Notice> {
        socket.send(&to_line(request)).await.map_err(|cause| self.unreachable(&cause))?;
        loop {
            let answer = timeout(ANSWER_TIME, socket.receive()).await.map_err(io::Error::from).flatten();
            match serde_json::from_slice(&answer.map_err(|cause| self.unreachable(&cause))?) {
                Ok(Notice::Ping | Notice::Other) | Err(_) => {}
                Ok(notice) => return Ok(notice),
            }
        }
    }

    pub fn is_this_machine(&self) -> bool {
        is_this_machine(&self.host)
    }

    pub fn tokens(&self, server: &ServerId, name: &str) -> Result<TokenStore> {
        TokenStore::new(name, if self.is_this_machine() { "localhost" } else { &self.host }, &server.0)
    }
}

fn is_this_machine(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}

pub fn unexpected_answer() -> Error {
    Error::Host(tr!("unexpected-answer"))
}
