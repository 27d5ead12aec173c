//! Sends a game's events to its seats, each as that seat may see them, and again after a reconnection. It knows who
//! is there.

use std::sync::Mutex;

use tokio::sync::watch;
use tokio::time::Instant;

use crate::game::{Event, Mode, Seat, SeatEvent};
use crate::protocol::write_line;
use crate::server::outbox::Outbox;
use crate::sys::lock;
use crate::table::lobby::{Notice, to_line};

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
    has_cover: bool,
    /// It stays locked while events are sent or a connection changes, so none is missed or sent twice.
    events: Mutex<Vec<Event>>,
    /// One per seat.
    connections: Vec<watch::Sender<SeatConnection>>,
    attendance: watch::Sender<Attendance>,
}

impl Broadcast {
    pub fn new(game_number: u64, mode: Mode, has_cover: bool) -> Self {
        let unconnected = |_| watch::Sender::new(SeatConnection { outbox: None, since: Instant::now() });
        Self {
            game_number,
            mode,
            has_cover,
            attendance: watch::Sender::default(),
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
        self.attendance_at(seat).has_forfeited
    }

    pub fn watch_attendance(&self) -> watch::Receiver<Attendance> {
        self.attendance.subscribe()
    }

    pub fn watch_connection(&self, seat: Seat) -> watch::Receiver<SeatConnection> {
        self.connections[seat.index()].subscribe()
    }

    pub fn publish(&self, event: &Event) {
        let mut events = lock(&self.events);
        events.push(event.clone());
        if let Event::Forfeit { seat, .. } = event {
            self.attendance.send_modify(|it| it.0[seat.index()].has_forfeited = true);
        }
        self.mode.seats().for_each(|seat| self.send(seat, &SeatEvent::of(event, seat)));
    }

    /// Sends a new connection the game so far, and tells the other seats if this one has gone or come back.
    pub fn set_connection(&self, seat: Seat, outbox: Option<Outbox>) {
        let events = lock(&self.events);
        let connection = &self.connections[seat.index()];
        let others = || self.mode.seats().filter(|&other| other != seat);
        let was_connected = connection.borrow().outbox.is_some();
        let connected = outbox.is_some();
        if connected != was_connected && !events.is_empty() && !self.has_forfeited(seat) {
            others().for_each(|other| self.send(other, &Notice::Presence { seat, connected }));
        }
        if let Some(outbox) = &outbox {
            let mut lines = Vec::new();
            events.iter().for_each(|event| write_line(&mut lines, &SeatEvent::of(event, seat)));
            for other in others().filter(|&other| self.attendance_at(other).is_covered) {
                write_line(&mut lines, &Notice::Cover { seat: other, covered: true });
            }
            outbox.send(lines);
            self.change_cover(seat, false);
        }
        self.attendance.send_modify(|it| it.0[seat.index()].is_connected = connected);
        // This comes last because it wakes the game's task, which sends an open turn again.
        connection.send_replace(SeatConnection { outbox, since: Instant::now() });
    }

    /// Tells the table if that is a change. It does nothing at a table without cover.
    pub fn set_covered(&self, seat: Seat, covered: bool) {
        if self.has_cover {
            let _in_order = lock(&self.events);
            self.change_cover(seat, covered);
        }
    }

    fn change_cover(&self, seat: Seat, covered: bool) {
        if self.attendance_at(seat).is_covered != covered && !self.has_forfeited(seat) {
            self.attendance.send_modify(|it| it.0[seat.index()].is_covered = covered);
            self.mode.seats().for_each(|told| self.send(told, &Notice::Cover { seat, covered }));
        }
    }

    fn attendance_at(&self, seat: Seat) -> SeatAttendance {
        self.attendance.borrow().0[seat.index()]
    }

    fn send(&self, seat: Seat, message: &impl serde::Serialize) {
        if let Some(outbox) = &self.connections[seat.index()].borrow().outbox {
            outbox.send(to_line(message));
        }
    }
}

#[derive(Clone, Copy, Default)]
struct SeatAttendance {
    is_connected: bool,
    /// Whether a built-in plays for it.
    is_covered: bool,
    has_forfeited: bool,
}

/// Which clients are at the game.
#[derive(Clone, Copy, Default)]
pub struct Attendance([SeatAttendance; 4]);

impl Attendance {
    /// Whether a client that is still in the game is connected.
    pub fn has_anyone(&self) -> bool {
        self.0.iter().any(|seat| seat.is_connected && !seat.has_forfeited)
    }

    /// Whether the cover should play for `seat` at once. It does so only to spare someone a wait, or the whole game
    /// would be over before anyone could return.
    pub fn should_cover_at_once(&self, seat: Seat) -> bool {
        let is_playing = |seat: &SeatAttendance| seat.is_connected && !seat.is_covered && !seat.has_forfeited;
        self.0[seat.index()].is_covered && self.0.iter().any(is_playing)
    }
}
