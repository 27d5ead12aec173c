//! The sockets of `play --web`. Only a page that has the key reaches the game, and only the latest one.

use std::net::IpAddr;
use std::sync::{Arc, mpsc};

use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, interval_at, timeout};

use super::http::{BrowserSocket, Room, Site, Ticket};
use super::messages::LocalRequest;
use crate::language::Language;
use crate::sys::net::{LOGIN_TIME, MessageSocket, PING_EVERY};
use crate::table::lobby::{Notice, Refusal, RefusalCode, to_line};

/// So that another program cannot use up our file descriptors, which the saves need too.
const MAX_CONNECTIONS: u32 = 64;

/// What the game's thread is told.
pub enum FromPage {
    /// Dropping the page closes its connection.
    Opened(Page),
    Message(Value),
}

pub struct Page {
    pub lines: UnboundedSender<Vec<u8>>,
    pub language: Language,
}

#[derive(Clone)]
pub struct LocalSite {
    key: String,
    to_game: mpsc::Sender<FromPage>,
    connections: Arc<Semaphore>,
}

struct LocalTicket {
    site: LocalSite,
    room: Room,
    _permit: OwnedSemaphorePermit,
}

impl Site for LocalSite {
    fn is_offline(&self) -> bool {
        true
    }

    fn ticket_for(&self, _: IpAddr) -> Option<Box<dyn Ticket>> {
        let permit = Arc::clone(&self.connections).try_acquire_owned().ok()?;
        let open = MAX_CONNECTIONS - self.connections.available_permits() as u32;
        let room = Room::with(open, MAX_CONNECTIONS);
        Some(Box::new(LocalTicket { site: self.clone(), room, _permit: permit }))
    }
}

impl Ticket for LocalTicket {
    fn room(&self) -> Room {
        self.room
    }

    fn spawn(self: Box<Self>, socket: BrowserSocket) {
        tokio::spawn(self.serve(socket));
    }
}

impl LocalTicket {
    async fn serve(self, mut socket: BrowserSocket) {
        if let Some(reason) = self.site.relay(&mut socket).await
            && socket.send(&to_line(&Notice::Error(reason))).await.is_ok()
        {
            socket.close().await;
        }
    }
}

impl LocalSite {
    pub fn new(key: String, to_game: mpsc::Sender<FromPage>) -> Self {
        Self { key, to_game, connections: Arc::new(Semaphore::new(MAX_CONNECTIONS as usize)) }
    }

    /// Returns why we close the connection, or `None` if it broke.
    async fn relay(&self, socket: &mut BrowserSocket) -> Option<Refusal> {
        let hello = Notice::hello(String::new(), 0);
        socket.send(&to_line(&hello)).await.ok()?;
        let first = timeout(LOGIN_TIME, socket.receive()).await.ok()?.ok()?;
        // Hashes are compared, so that the time that it takes tells nothing of the key.
        let is_key = |token: &str| Sha256::digest(token) == Sha256::digest(&self.key);
        let language = match serde_json::from_slice(&first) {
            Ok(LocalRequest::Ready { token, lang }) if is_key(&token) => lang,
            _ => return Some(RefusalCode::WrongCode.because("this is not the key of this game")),
        };
        let (lines, mut to_page) = unbounded_channel();
        self.to_game.send(FromPage::Opened(Page { lines, language })).ok()?;
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        loop {
            tokio::select! {
                biased;
                lines = to_page.recv() => socket.send(&lines?).await.ok()?,
                _ = pings.tick() => socket.send(&to_line(&Notice::Ping)).await.ok()?,
                line = socket.receive() => {
                    self.to_game.send(FromPage::Message(serde_json::from_slice(&line.ok()?).unwrap_or_default())).ok()?;
                }
            }
        }
    }
}
