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

use crate::language::{io_cause, tr};
use crate::sys::net::{LineSocket, MessageSocket, tls};
use crate::sys::{Error, Result, shell};
use crate::table::client::lobby_text::refusal_text;
use crate::table::lobby::{Notice, Refusal, RefusalCode, Request, to_line};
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
        let mut words = vec!["dekabes".to_owned(), "join".to_owned(), self.address.clone()];
        match &self.security {
            Security::Default => {}
            Security::Tls(None) => words.push("--tls".to_owned()),
            Security::Tls(Some(file)) => words.extend(["--tls-ca".to_owned(), file.display().to_string()]),
            Security::None => words.push("--insecure".to_owned()),
        }
        words.extend(more.iter().map(ToString::to_string));
        printable(&shell::line(&words))
    }
}

/// What tells apart two servers on one host. It has only letters and digits, so it can be part of a file's name.
#[derive(Clone, Default)]
pub struct ServerId(pub String);

/// What a server says of itself in `hello`.
#[derive(Clone, Default)]
pub struct Greeting {
    pub id: ServerId,
    /// The address of its page, if it has one.
    pub page: Option<String>,
}

#[derive(Clone)]
pub struct ServerAddress {
    pub typed: Server,
    pub host: String,
    port: u16,
    tls: Option<TlsConnector>,
}

impl ServerAddress {
    pub fn new(typed: Server) -> Result<Self> {
        let address = typed.address.as_str();
        let not_an_address = || Error::Input(tr!("not-an-address", typed = shortened(address, 80)));
        let (host, port) = match address.rsplit_once(':') {
            // An IPv6 address has colons of its own, so it needs brackets before a port.
            Some((host, port)) if !host.contains(':') || host.ends_with(']') => {
                (host, port.parse().map_err(|_| not_an_address())?)
            }
            _ => (address, DEFAULT_PORT),
        };
        let host = host.trim_matches(['[', ']']).to_lowercase();
        ServerName::try_from(&*host).map_err(|_| not_an_address())?;
        let tls = match &typed.security {
            Security::Tls(trusted) => Some(tls::connector(trusted.as_deref())?),
            Security::Default if !is_this_machine(&host) => Some(tls::connector(None)?),
            Security::Default | Security::None => None,
        };
        Ok(Self { typed, host, port, tls })
    }

    pub async fn connect(&self) -> Result<(LineSocket, Greeting)> {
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
            Ok(Notice::Hello { server, page, .. }) => {
                let id = server.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
                let host =
                    if self.host.contains(':') { format!("[{}]", self.host) } else { self.host.clone() };
                let page = page.map(|page| shortened(&page.replace("{host}", &host), 200));
                Ok((socket, Greeting { id: ServerId(id), page }))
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

    /// For a code that leads to no table.
    pub fn dead_table_error(&self, refusal: &Refusal) -> Error {
        let command = self.typed.join_command(&["--private"]);
        Error::Input(format!("{}.\n{}\n  {command}", refusal_text(refusal), tr!("how-to-open-a-table")))
    }

    pub fn is_this_machine(&self) -> bool {
        is_this_machine(&self.host)
    }
}

fn is_this_machine(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}

pub fn refusal_error(refusal: &Refusal) -> Error {
    match refusal.code {
        RefusalCode::ServerFailed
        | RefusalCode::Limit
        | RefusalCode::Idle
        | RefusalCode::Replaced
        | RefusalCode::Unseated => Error::Host(refusal_text(refusal)),
        _ => Error::Input(refusal_text(refusal)),
    }
}

pub fn unexpected_answer() -> Error {
    Error::Host(tr!("unexpected-answer"))
}
