//! Holds back the server's messages so that a person can follow them, but never at much cost to their clock.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::connection::ServerConnection;
use super::network::Incoming;
use crate::sys::Result;
use crate::table::lobby::{Notice, ServerMessage};

const POLL_TIME: Duration = Duration::from_millis(15);
/// More than this is a game being sent again, or a flood. Either is passed on with no pause.
const MAX_HELD: usize = 16;
/// Nothing is held back once a turn that is waiting has less time than this.
const SHORT_TIME: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Inbox {
    held: VecDeque<Result<Incoming>>,
    held_until: Option<Instant>,
}

impl Inbox {
    /// Lets nothing but chat and answers through for this long.
    pub fn pause(&mut self, time: Duration) {
        self.held_until = Some(Instant::now() + time);
    }

    /// The next message that is due, waiting only a moment for one.
    pub fn next(&mut self, connection: &ServerConnection) -> Result<Option<Incoming>> {
        let mut moment = if self.held.is_empty() || self.is_paused() { POLL_TIME } else { Duration::ZERO };
        while self.held.len() <= MAX_HELD && !matches!(self.held.back(), Some(Err(_))) {
            match connection.receive(std::mem::take(&mut moment)) {
                Some(Ok(incoming)) if is_urgent(&incoming) => return Ok(Some(incoming)),
                Some(incoming) => self.held.push_back(incoming),
                None => break,
            }
        }
        if self.is_paused() { Ok(None) } else { self.held.pop_front().transpose() }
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
    matches!(incoming, Incoming::Message(ServerMessage::Notice(Chat { .. } | Who { .. } | Ladder { .. }), _))
}
