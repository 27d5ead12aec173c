//! A server's address: connecting to it, with or without TLS, and asking it one thing.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustls::CertificateError;
use rustls::pki_types::ServerName;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use super::tokens::TokenStore;
use crate::protocol::lobby::{Notice, Refusal, RefusalCode, Request, to_line};
use crate::sys::net::{LineSocket, tls};
use crate::sys::{Error, Result};
use crate::text::{io_problem, shortened};

pub const DEFAULT_PORT: u16 = 1804;
const MAX_LINE: usize = 64 << 20;
const ANSWER_TIME: Duration = Duration::from_secs(30);

pub enum Security {
    /// TLS, unless the server is on this machine.
    Default,
    /// TLS. With a file, only the certificates in it are trusted.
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
            Security::Default if !is_this_machine(&host) => Some(tls::connector(None)?),
            Security::Default | Security::None => None,
        };
        Ok(Self { host, port, tls })
    }

    /// Returns the connection and the server's id.
    pub async fn connect(&self) -> Result<(LineSocket, String)> {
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
                None => io::Error::other(format!(
                    "{}; if the server uses TLS, add --tls or --tls-ca",
                    io_problem(&cause)
                )),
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
            Ok(Notice::Hello { server, .. }) => Ok((socket, server)),
            Ok(Notice::Error(refusal)) => Err(Error::Host(refusal.into_error().to_string())),
            _ => Err(Error::Input(format!("{}:{} is not a dekabes server", self.host, self.port))),
        }
    }

    fn unreachable(&self, cause: &io::Error) -> Error {
        let why = match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(
                CertificateError::Other(_) | CertificateError::UnknownIssuer | CertificateError::BadSignature,
            )) => {
                "its certificate is not trusted; if it is the server's own, name it with --tls-ca".to_owned()
            }
            Some(rustls::Error::InvalidMessage(_)) => {
                "it does not speak TLS; to do without, add --insecure".to_owned()
            }
            _ => io_problem(cause),
        };
        Error::Host(format!("cannot reach {}:{}: {why}", self.host, self.port))
    }

    /// Sends the request and returns the next notice other than `ping`.
    pub async fn ask(&self, socket: &mut LineSocket, request: &Request) -> Result<Notice> {
        socket.send(&to_line(request)).await.map_err(|cause| self.unreachable(&cause))?;
        loop {
            let answer = timeout(ANSWER_TIME, socket.receive()).await.map_err(io::Error::from).flatten();
            match serde_json::from_slice(&answer.map_err(|cause| self.unreachable(&cause))?) {
                Ok(Notice::Error(refusal)) => return Err(refusal.into_error()),
                Ok(Notice::Ping | Notice::Other) | Err(_) => {}
                Ok(notice) => return Ok(notice),
            }
        }
    }

    pub fn tokens(&self, server_id: &str, name: &str) -> Result<TokenStore> {
        TokenStore::new(name, if is_this_machine(&self.host) { "localhost" } else { &self.host }, server_id)
    }
}

fn is_this_machine(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}

impl Refusal {
    pub fn into_error(self) -> Error {
        let message = format!("the server says: {}", shortened(&self.detail, 300));
        match self.code {
            RefusalCode::ServerFailed | RefusalCode::Limit | RefusalCode::Idle | RefusalCode::Replaced => {
                Error::Host(message)
            }
            _ => Error::Input(message),
        }
    }
}

pub fn unexpected_answer() -> Error {
    Error::Host("the server answered with something else than was asked for".to_owned())
}
