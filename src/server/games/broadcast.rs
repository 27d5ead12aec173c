//! Sends a game's events to its seats, each as that seat may see them, and again after a reconnection.

use std::sync::Mutex;

use tokio::sync::watch;
use tokio::time::Instant;

use crate::game::{Event, Mode, Seat, SeatEvent};
use crate::protocol::lobby::{Notice, to_line};
use crate::protocol::write_line;
use crate::server::outbox::Outbox;
use crate::sys::lock;

#[derive(Clone)]
pub struct SeatConnection {
    /// `None` for a built-in, or a client that is disconnected.
    pub outbox: Option<Outbox>,
    /// When `outbox` last changed.
    pub since: Instant,
}

/// The lobby calls this directly, not through the game's task, so that a change of connection takes effect at
/// once: a client that returns has every event before `game_end`, and one that leaves gets no more.
pub struct Broadcast {
    game_number: u64,
    mode: Mode,
    /// It stays locked while events are sent or a connection changes, so none is missed or sent twice.
    events: Mutex<Vec<Event>>,
    /// One per seat.
    connections: Vec<watch::Sender<SeatConnection>>,
}

impl Broadcast {
    pub fn new(game_number: u64, mode: Mode) -> Self {
        let unconnected = |_| watch::Sender::new(SeatConnection { outbox: None, since: Instant::now() });
        Self {
            game_number,
            mode,
            events: Mutex::default(),
            connections: mode.seats().map(unconnected).collect(),
        }
    }

    pub fn game_number(&self) -> u64 {
        self.game_number
    }

    pub fn events(&self) -> Vec<Event> {
        lock(&self.events).clone()
    }

    pub fn has_forfeited(&self, seat: Seat) -> bool {
        has_forfeited(&lock(&self.events), seat)
    }

    pub fn watch_connection(&self, seat: Seat) -> watch::Receiver<SeatConnection> {
        self.connections[seat.index()].subscribe()
    }

    pub fn publish(&self, event: &Event) {
        let mut events = lock(&self.events);
        events.push(event.clone());
        self.mode.seats().for_each(|seat| self.send(seat, &SeatEvent::of(event, seat)));
    }

    /// Sends a new connection the game so far, and tells the other seats if this one has gone or come back.
    pub fn set_connection(&self, seat: Seat, outbox: Option<Outbox>) {
        let (events, connection) = (lock(&self.events), &self.connections[seat.index()]);
        let (was_connected, connected) = (connection.borrow().outbox.is_some(), outbox.is_some());
        if connected != was_connected && !events.is_empty() && !has_forfeited(&events, seat) {
            let others = self.mode.seats().filter(|&other| other != seat);
            others.for_each(|other| self.send(other, &Notice::Presence { seat, connected }));
        }
        if let Some(outbox) = &outbox {
            let mut lines = Vec::new();
            events.iter().for_each(|event| write_line(&mut lines, &SeatEvent::of(event, seat)));
            outbox.send(lines);
        }
        // This comes last because it wakes the game's task, which sends an open turn again.
        connection.send_replace(SeatConnection { outbox, since: Instant::now() });
    }

    fn send(&self, seat: Seat, message: &impl serde::Serialize) {
        if let Some(outbox) = &self.connections[seat.index()].borrow().outbox {
            outbox.send(to_line(message));
        }
    }
}

fn has_forfeited(events: &[Event], seat: Seat) -> bool {
    events.iter().any(|event| matches!(event, Event::Forfeit { seat: loser, .. } if *loser == seat))
}
