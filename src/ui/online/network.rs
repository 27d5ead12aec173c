//! The client's network thread: it logs in, relays messages, and reconnects when the connection is lost.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedReceiver;

use super::address::{ServerAddress, unexpected_answer};
use super::move_prompt::MovePrompt;
use super::tokens::TokenStore;
use crate::game::SeatEvent;
use crate::protocol::lobby::{Login, Notice, Place, RefusalCode, Request, ServerMessage};
use crate::sys::net::LineSocket;
use crate::sys::{Error, Result};

/// The connection counts as lost after this long without a line, which is three missed pings.
const MAX_SILENCE: Duration = Duration::from_secs(45);
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// Long enough for a server to be restarted, however short its grace time.
const MIN_RETRY_TIME: Duration = Duration::from_secs(30);

pub const CONNECTION_LOST: &str = "The connection is lost; trying again...";

/// What the main thread is told.
pub enum Incoming {
    Message(ServerMessage),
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
    pub prompt: Arc<MovePrompt>,
}

impl NetworkTask {
    /// Runs until the main thread closes `from_main`, or there is an error to pass on to it.
    pub async fn run(mut self) {
        if let Err(error) = self.stay_connected().await {
            self.prompt.end_turn("The visit is over. Press Enter.");
            let _ = self.to_main.send(Err(error));
        }
    }

    async fn stay_connected(&mut self) -> Result<()> {
        let mut give_up_at = None;
        while !self.from_main.is_closed() {
            let (mut socket, welcome, grace) = match self.log_in().await {
                Ok(logged_in) => logged_in,
                Err(Error::Host(_)) if give_up_at.is_some_and(|moment| Instant::now() < moment) => {
                    tokio::time::sleep(RETRY_EVERY).await;
                    continue;
                }
                Err(error) => return Err(error),
            };
            // Lines meant for the old connection may be out of date. The server sends an open turn again.
            while self.from_main.try_recv().is_ok() {}
            self.forward_welcome(welcome);
            if let RelayEnd::ClosedByUs = self.relay(&mut socket).await? {
                socket.close().await;
                break;
            }
            if !self.prompt.print_if_open(CONNECTION_LOST) {
                self.tell_main(Incoming::ConnectionLost);
            }
            give_up_at = Some(Instant::now() + grace.max(MIN_RETRY_TIME));
        }
        Ok(())
    }

    /// Returns the socket, the `welcome` and the server's grace time.
    async fn log_in(&self) -> Result<(LineSocket, Notice, Duration)> {
        let (mut socket, server_id) = self.address.connect().await?;
        let tokens = self.address.tokens(&server_id, &self.login.name)?;
        let token = tokens.load()?;
        if token.is_none() {
            // A new name would be lost to us if its token could not be saved.
            TokenStore::check_writable()?;
        }
        let ready = Request::Ready(Login { token, ..self.login.clone() });
        let answer = self.address.ask(&mut socket, &ready).await;
        let welcome = answer.map_err(|error| match (error, tokens.other_host()) {
            (Error::Input(refusal), Some(host)) => {
                Error::Input(format!("{refusal}. You have its token for the address {host}"))
            }
            (error, _) => error,
        })?;
        let Notice::Welcome { ref token, grace_ms, .. } = welcome else { return Err(unexpected_answer()) };
        token.clone().map_or(Ok(()), |token| tokens.save(token))?;
        Ok((socket, welcome, Duration::from_millis(grace_ms.min(u32::MAX.into()))))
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

    fn forward_welcome(&self, welcome: Notice) {
        if !matches!(welcome, Notice::Welcome { place: Place::Game, .. }) {
            self.prompt.end_turn("That game is over. Press Enter.");
        } else if self.prompt.print_if_open("You are back.") {
            return;
        }
        self.tell_main(Incoming::Message(ServerMessage::Notice(welcome)));
    }

    fn forward(&self, message: ServerMessage) -> Result<()> {
        match message {
            // `in_game` is harmless: around a reconnection, we may ask for a game twice.
            ServerMessage::Notice(Notice::Error(refusal)) if refusal.code != RefusalCode::InGame => {
                return Err(refusal.into_error());
            }
            ServerMessage::Turn(_) => self.prompt.begin_turn(),
            // Only the seat to move can forfeit, so a new forfeit during our prompt is ours.
            ServerMessage::Event(SeatEvent::Forfeit { .. }) => {
                self.prompt.end_turn("Your time has run out. Press Enter.");
            }
            _ => {}
        }
        self.tell_main(Incoming::Message(message));
        Ok(())
    }

    fn tell_main(&self, incoming: Incoming) {
        let _ = self.to_main.send(Ok(incoming));
    }
}
