//! A logged-in connection. The socket is on another thread, so that it can reconnect even while a person is thinking.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::address::{Greeting, ServerAddress, refusal_error, unexpected_answer};
use super::identity::TokenStore;
use crate::game::SeatEvent;
use crate::language::tr;
use crate::sys::net::{LineSocket, MessageSocket, runtime};
use crate::sys::{Error, Result};
use crate::table::client::lobby_text::refusal_text;
use crate::table::lobby::{Login, Notice, Place, Refusal, RefusalCode, Request, ServerMessage, to_line};
use crate::table::terminal::OutputStyle;

const POLL_TIME: Duration = Duration::from_millis(15);
/// More than this is a game being sent again, or a flood. Either is passed on with no pause.
const MAX_HELD: usize = 16;
/// Nothing is held back once a turn that is waiting has less time than this.
const SHORT_TIME: Duration = Duration::from_secs(30);
/// The connection counts as lost after this long without a line, which is three missed pings.
const MAX_SILENCE: Duration = Duration::from_secs(45);
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// Long enough for a server to be restarted, however short its grace time.
const MIN_RETRY_TIME: Duration = Duration::from_secs(30);
/// A server keeps a game or a table through a restart, so those are worth a longer wait.
const SEATED_RETRY_TIME: Duration = Duration::from_secs(30 * 60);

/// What the main thread is told.
pub enum Incoming {
    /// It comes before each `welcome`.
    Connected(Greeting),
    /// With the time at which it arrived.
    Message(ServerMessage, Instant),
    ConnectionLost,
}

/// The main thread's end. It holds messages back so that a person can follow them, but never at much cost to their
/// clock.
pub struct ServerConnection {
    outgoing: UnboundedSender<Vec<u8>>,
    incoming: Receiver<Result<Incoming>>,
    thread: JoinHandle<()>,
    held: VecDeque<Result<Incoming>>,
    held_until: Option<Instant>,
}

impl ServerConnection {
    pub fn open(address: ServerAddress, login: Login) -> Result<Self> {
        let (outgoing, from_main) = unbounded_channel();
        let (to_main, incoming) = channel();
        let runtime = runtime(tokio::runtime::Builder::new_current_thread())?;
        let task = NetworkTask { address, login, from_main, to_main, is_at_table: false };
        let thread = std::thread::Builder::new()
            .spawn(move || runtime.block_on(task.run()))
            .map_err(|cause| Error::host("start the network", &cause))?;
        Ok(Self { outgoing, incoming, thread, held: VecDeque::new(), held_until: None })
    }

    pub fn request(&self, request: &Request) {
        self.send(to_line(request));
    }

    pub fn send(&self, line: Vec<u8>) {
        // If the network thread has stopped, `next` returns its error.
        let _ = self.outgoing.send(line);
    }

    /// Waits until everything that was sent has been written.
    pub fn close(self) {
        drop(self.outgoing);
        let _ = self.thread.join();
    }

    /// Lets nothing but chat and answers through for this long.
    pub fn pause(&mut self, time: Duration) {
        self.held_until = Some(Instant::now() + time);
    }

    /// The next message that is due, waiting only a moment for one.
    pub fn next(&mut self) -> Result<Option<Incoming>> {
        let mut moment = if self.held.is_empty() || self.is_paused() { POLL_TIME } else { Duration::ZERO };
        while self.held.len() <= MAX_HELD && !matches!(self.held.back(), Some(Err(_))) {
            match self.receive(std::mem::take(&mut moment)) {
                Some(Ok(incoming)) if is_urgent(&incoming) => return Ok(Some(incoming)),
                Some(incoming) => self.held.push_back(incoming),
                None => break,
            }
        }
        if self.is_paused() { Ok(None) } else { self.held.pop_front().transpose() }
    }

    /// `None` if nothing arrives within a `moment`.
    fn receive(&self, moment: Duration) -> Option<Result<Incoming>> {
        match self.incoming.recv_timeout(moment) {
            Ok(incoming) => Some(incoming),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::Host(tr!("connection-has-ended")))),
        }
    }

    fn is_paused(&self) -> bool {
        let is_pressing = |incoming: &Result<Incoming>| match incoming {
            Ok(Incoming::Message(ServerMessage::Turn(turn), arrived)) => {
                Duration::from_millis(turn.time_ms().into()) < SHORT_TIME + arrived.elapsed()
            }
            other => other.is_err(),
        };
        self.held_until.is_some_and(|until| Instant::now() < until)
            && self.held.len() <= MAX_HELD
            && !self.held.iter().any(is_pressing)
    }
}

fn is_urgent(incoming: &Incoming) -> bool {
    use Notice::{Chat, Ladder, Who};
    matches!(
        incoming,
        Incoming::Message(ServerMessage::Notice(Chat { past: None, .. } | Who { .. } | Ladder { .. }), _)
    )
}

enum RelayEnd {
    ClosedByUs,
    ConnectionLost,
}

/// The network thread: it logs in, relays messages, and reconnects when the connection is lost.
struct NetworkTask {
    address: ServerAddress,
    login: Login,
    from_main: UnboundedReceiver<Vec<u8>>,
    to_main: Sender<Result<Incoming>>,
    is_at_table: bool,
}

impl NetworkTask {
    /// Runs until the main thread closes `from_main`, or there is an error to pass on to it.
    async fn run(mut self) {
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
            let is_seated = self.is_at_table || self.login.game.is_some();
            give_up_at =
                Some(Instant::now() + grace.max(if is_seated { SEATED_RETRY_TIME } else { MIN_RETRY_TIME }));
        }
        Ok(())
    }

    /// Passes on the `welcome`. Returns the socket and the server's grace time.
    async fn log_in(&mut self) -> Result<(LineSocket, Duration)> {
        let (mut socket, server) = self.address.connect().await?;
        let tokens = TokenStore::new(&self.address, &server.id, &self.login.name)?;
        let token = tokens.load()?;
        if token.is_none() {
            // A new name would be lost to us if its token could not be saved.
            TokenStore::check_writable()?;
        }
        let ready = Request::Ready(Login { token, ..self.login.clone() });
        let welcome = self.address.next_answer(&mut socket, &ready).await?;
        let (grace_ms, is_in_game) = match &welcome {
            Notice::Welcome(welcome) => {
                if let Some(token) = &welcome.token {
                    tokens.save(token.clone())?;
                }
                (welcome.grace_ms, welcome.place == Place::Game)
            }
            Notice::Error(refusal) => return Err(login_error(refusal, &tokens)),
            _ => return Err(unexpected_answer()),
        };
        self.login.code = None;
        self.login.game.take_if(|_| !is_in_game);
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
    fn forward(&mut self, message: ServerMessage) -> Result<()> {
        match &message {
            ServerMessage::Notice(Notice::Error(refusal))
                if matches!(refusal.code, RefusalCode::Limit | RefusalCode::Idle | RefusalCode::Replaced) =>
            {
                return Err(refusal_error(refusal));
            }
            ServerMessage::Event(SeatEvent::GameStart { game, .. }) => self.login.game = Some(*game),
            ServerMessage::Notice(Notice::Result { .. }) => self.login.game = None,
            ServerMessage::Notice(Notice::PrivateTable(_)) => self.is_at_table = true,
            ServerMessage::Notice(Notice::Queued { .. }) => self.is_at_table = false,
            _ => {}
        }
        self.tell_main(Incoming::Message(message, Instant::now()));
        Ok(())
    }

    fn tell_main(&self, incoming: Incoming) {
        let _ = self.to_main.send(Ok(incoming));
    }
}

fn login_error(refusal: &Refusal, tokens: &TokenStore) -> Error {
    if refusal.code != RefusalCode::NameTaken {
        return refusal_error(refusal);
    }
    let refusal = refusal_text(refusal);
    Error::Input(match tokens.other_host() {
        Some(host) => tr!("token-is-for-other-host", refusal, host),
        None => format!("{refusal}.\n{}", OutputStyle::of_stdout(false).wrap(&tr!("how-to-move-a-name"))),
    })
}
