//! The client's network thread: it logs in, relays messages, and reconnects when the connection is lost.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedReceiver;

use super::address::{ServerAddress, ServerId, unexpected_answer};
use super::lobby_text::{refusal_error, refusal_text};
use super::tokens::TokenStore;
use crate::language::tr;
use crate::sys::net::{LineSocket, MessageSocket};
use crate::sys::{Error, Result};
use crate::table::lobby::{Login, Notice, Refusal, RefusalCode, Request, ServerMessage};
use crate::table::terminal::OutputStyle;

/// The connection counts as lost after this long without a line, which is three missed pings.
const MAX_SILENCE: Duration = Duration::from_secs(45);
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// Long enough for a server to be restarted, however short its grace time.
const MIN_RETRY_TIME: Duration = Duration::from_secs(30);

/// What the main thread is told.
pub enum Incoming {
    /// It comes before each `welcome`.
    Connected(ServerId),
    /// With the time at which it arrived.
    Message(ServerMessage, Instant),
    ConnectionLost,
}

enum RelayEnd {
    ClosedByUs,
    ConnectionLost,
}

pub struct NetworkTask {
    pub address: ServerAddress,
    pub login: Login,
    pub from_main: UnboundedReceiver<Vec<u8>>,
    pub to_main: Sender<Result<Incoming>>,
}

impl NetworkTask {
    /// Runs until the main thread closes `from_main`, or there is an error to pass on to it.
    pub async fn run(mut self) {
        if let Err(error) = self.stay_connected().await {
            let _ = self.to_main.send(Err(error));
        }
    }

    async fn stay_connected(&mut self) -> Result<()> {
        let mut give_up_at = None;
        while !self.from_main.is_closed() {
            let (mut socket, grace) = match self.log_in().await {
                Ok(logged_in) => logged_in,
                Err(Error::Host(_)) if give_up_at.is_some_and(|moment| Instant::now() < moment) => {
                    tokio::time::sleep(RETRY_EVERY).await;
                    continue;
                }
                Err(error) => return Err(error),
            };
            if let RelayEnd::ClosedByUs = self.relay(&mut socket).await? {
                socket.close().await;
                break;
            }
            self.tell_main(Incoming::ConnectionLost);
            give_up_at = Some(Instant::now() + grace.max(MIN_RETRY_TIME));
        }
        Ok(())
    }

    /// Passes on the `welcome`. Returns the socket and the server's grace time.
    async fn log_in(&mut self) -> Result<(LineSocket, Duration)> {
        let (mut socket, server) = self.address.connect().await?;
        let tokens = self.address.tokens(&server, &self.login.name)?;
        let token = tokens.load()?;
        if token.is_none() {
            // A new name would be lost to us if its token could not be saved.
            TokenStore::check_writable()?;
        }
        let ready = Request::Ready(Login { token, ..self.login.clone() });
        let welcome = self.address.next_answer(&mut socket, &ready).await?;
        let grace_ms = match &welcome {
            Notice::Welcome(welcome) => {
                welcome.token.clone().map_or(Ok(()), |token| tokens.save(token))?;
                welcome.grace_ms
            }
            Notice::Error(refusal) => return Err(login_error(refusal, &tokens)),
            _ => return Err(unexpected_answer()),
        };
        self.login.code = None;
        // Lines meant for the old connection may be out of date. The server sends an open turn again.
        while self.from_main.try_recv().is_ok() {}
        self.tell_main(Incoming::Connected(server));
        self.tell_main(Incoming::Message(ServerMessage::Notice(welcome), Instant::now()));
        Ok((socket, Duration::from_millis(grace_ms.min(u32::MAX.into()))))
    }

    async fn relay(&mut self, socket: &mut LineSocket) -> Result<RelayEnd> {
        loop {
            tokio::select! {
                line = self.from_main.recv() => match line {
                    None => return Ok(RelayEnd::ClosedByUs),
                    Some(line) if socket.send(&line).await.is_err() => return Ok(RelayEnd::ConnectionLost),
                    Some(_) => {}
                },
                received = tokio::time::timeout(MAX_SILENCE, socket.receive()) => {
                    let Ok(Ok(line)) = received else { return Ok(RelayEnd::ConnectionLost) };
                    self.forward(ServerMessage::parse(&line).map_err(|error| Error::Host(error.to_string()))?)?;
                }
            }
        }
    }

    /// Fails on an error that the server closes the connection for, as reconnecting would not help.
    fn forward(&self, message: ServerMessage) -> Result<()> {
        if let ServerMessage::Notice(Notice::Error(refusal)) = &message
            && matches!(refusal.code, RefusalCode::Limit | RefusalCode::Idle | RefusalCode::Replaced)
        {
            return Err(refusal_error(refusal));
        }
        self.tell_main(Incoming::Message(message, Instant::now()));
        Ok(())
    }

    fn tell_main(&self, incoming: Incoming) {
        let _ = self.to_main.send(Ok(incoming));
    }
}

fn login_error(refusal: &Refusal, tokens: &TokenStore) -> Error {
    let (code, text) = (&refusal.code, refusal_text(refusal));
    match tokens.other_host() {
        Some(host) if *code == RefusalCode::NameTaken => {
            Error::Input(tr!("token-is-for-other-host", refusal = text, host))
        }
        None if *code == RefusalCode::NameTaken => {
            let advice = OutputStyle::of_stdout(false).wrap(&tr!("how-to-move-a-name"));
            Error::Input(format!("{text}.\n{advice}"))
        }
        _ => refusal_error(refusal),
    }
}
