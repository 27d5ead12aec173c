//! What the client remembers of its game, so that it neither shows an event nor decides a turn twice.
//! After a reconnection the server sends all the events again, and any open turn.

use std::time::{Duration, Instant};

/// After this long without an event, a person is told whose turn it is.
const LONG_WAIT: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct CurrentGame {
    number: u64,
    events_shown: usize,
    /// Counted from the latest `game_start`.
    events_received: usize,
    /// The last turn's `id`, and the line that answered it.
    last_reply: Option<(u32, Vec<u8>)>,
    /// When the last event came. `None` once the wait since then has been reported.
    waiting_since: Option<Instant>,
}

impl CurrentGame {
    /// The game that a `game_start` begins. If it has the `previous` one's number, it is being sent again.
    pub fn start(number: u64, previous: Option<Self>) -> Self {
        Self {
            number,
            events_received: 0,
            ..previous.filter(|game| game.number == number).unwrap_or_default()
        }
    }

    /// Counts an event. Returns whether it is new.
    pub fn receive_event(&mut self) -> bool {
        self.events_received += 1;
        let is_new = self.events_received > self.events_shown;
        if is_new {
            (self.events_shown, self.waiting_since) = (self.events_received, Some(Instant::now()));
        }
        is_new
    }

    /// True once for each long wait.
    pub fn take_long_wait(&mut self) -> bool {
        self.waiting_since.take_if(|since| since.elapsed() > LONG_WAIT).is_some()
    }

    /// The line that has already answered this turn, if one has.
    pub fn reply_to(&self, turn_id: u32) -> Option<Vec<u8>> {
        self.last_reply.as_ref().filter(|(id, _)| *id == turn_id).map(|(_, reply)| reply.clone())
    }

    pub fn remember_reply(&mut self, turn_id: u32, reply: Vec<u8>) {
        self.last_reply = Some((turn_id, reply));
    }
}
