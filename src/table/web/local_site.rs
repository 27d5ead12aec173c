//! The sockets of `play --web`. Only a page that has the key reaches the game, and only the latest one.

use std::net::IpAddr;
use std::sync::{Arc, mpsc};

use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, interval_at, timeout};

use super::http::Site;
use crate::language::Language;
use crate::protocol::lobby::{Notice, Refusal, RefusalCode, to_line};
use crate::server::{LOGIN_TIME, PING_EVERY};
use crate::sys::net::MessageSocket;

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

#[derive(Deserialize)]
struct Ready {
    token: String,
    lang: Language,
}

pub struct LocalSite {
    key: String,
    to_game: mpsc::Sender<FromPage>,
    /// So that another program cannot use up our file descriptors, which the saves need too.
    connections: Arc<Semaphore>,
}

impl Site for LocalSite {
    const IS_OFFLINE: bool = true;
    type Ticket = OwnedSemaphorePermit;

    fn admit(&self, _: IpAddr) -> Option<Self::Ticket> {
        Arc::clone(&self.connections).try_acquire_owned().ok()
    }

    fn is_over_the_limit(_: &Self::Ticket) -> bool {
        false
    }

    async fn serve(&self, _ticket: Self::Ticket, mut socket: impl MessageSocket) {
        if let Some(reason) = self.relay(&mut socket).await
            && socket.send(&to_line(&Notice::Error(reason))).await.is_ok()
        {
            socket.close().await;
        }
    }
}

impl LocalSite {
    pub fn new(key: String, to_game: mpsc::Sender<FromPage>) -> Self {
        Self { key, to_game, connections: Arc::new(Semaphore::new(64)) }
    }

    /// Returns why we close the connection, or `None` if it broke.
    async fn relay(&self, socket: &mut impl MessageSocket) -> Option<Refusal> {
        let hello = Notice::Hello { protocol: 1, server: String::new(), features: Vec::new(), started_ms: 0 };
        socket.send(&to_line(&hello)).await.ok()?;
        let ready = serde_json::from_slice::<Ready>(&timeout(LOGIN_TIME, socket.receive()).await.ok()?.ok()?);
        // Hashes are compared, so that the time that it takes tells nothing of the key.
        let Some(ready) =
            ready.ok().filter(|ready| Sha256::digest(&ready.token) == Sha256::digest(&self.key))
        else {
            return Some(RefusalCode::WrongCode.because("this is not the key of this game"));
        };
        let (lines, mut to_page) = unbounded_channel();
        self.to_game.send(FromPage::Opened(Page { lines, language: ready.lang })).ok()?;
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
