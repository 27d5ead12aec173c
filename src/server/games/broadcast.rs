//! Sends a game's events to its seats and watchers, each as they may see them, and again after a reconnection. It
//! knows who is there.

use std::sync::Mutex;

use tokio::sync::watch;
use tokio::time::Instant;

use super::setup::GameSetup;
use crate::game::{Event, Mode, Seat, SeatEvent};
use crate::server::outbox::Outbox;
use crate::sys::lock;
use crate::table::lobby::{Notice, SeatlessEvent, to_line};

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
    told: Mutex<Told>,
    /// One per seat.
    connections: Vec<watch::Sender<SeatConnection>>,
    attendance: watch::Sender<Attendance>,
}

#[derive(Default)]
struct Told {
    events: Vec<Event>,
    watchers: Vec<Outbox>,
}

impl Broadcast {
    /// `outboxes` has an entry for each seat.
    pub fn new(game_number: u64, setup: &GameSetup, outboxes: Vec<Option<Outbox>>) -> Self {
        let mut attendance = Attendance::default();
        for ((seat, participant), outbox) in
            attendance.seats.iter_mut().zip(&setup.participants).zip(&outboxes)
        {
            seat.is_client = participant.client().is_some();
            seat.is_connected = outbox.is_some();
        }
        let connection = |outbox| watch::Sender::new(SeatConnection { outbox, since: Instant::now() });
        Self {
            game_number,
            mode: setup.mode,
            has_cover: setup.has_cover,
            attendance: watch::Sender::new(attendance),
            told: Mutex::default(),
            connections: outboxes.into_iter().map(connection).collect(),
        }
    }

    pub fn game_number(&self) -> u64 {
        self.game_number
    }

    pub fn events(&self) -> Vec<Event> {
        lock(&self.told).events.clone()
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
        let mut told = lock(&self.told);
        told.events.push(event.clone());
        if let Event::Forfeit { seat, .. } = event {
            self.attendance.send_modify(|it| it.seats[seat.index()].has_forfeited = true);
        }
        self.mode.seats().for_each(|seat| self.send(seat, &SeatEvent::of(event, seat)));
        told.watchers.iter().for_each(|watcher| watcher.send(SeatlessEvent::line_for(event)));
    }

    /// Sends a new connection the game so far, and tells the others if this seat has gone or come back.
    pub fn set_connection(&self, seat: Seat, outbox: Option<Outbox>) {
        let told = lock(&self.told);
        let connected = outbox.is_some();
        if connected != self.attendance_at(seat).is_connected && !self.has_forfeited(seat) {
            self.tell_all_but(Some(seat), &told, &Notice::Presence { seat, connected });
        }
        if let Some(outbox) = &outbox {
            let events = told.events.iter().flat_map(|event| to_line(&SeatEvent::of(event, seat)));
            outbox.send(events.collect());
            self.change_cover(&told, seat, false);
        }
        self.attendance.send_modify(|it| it.seats[seat.index()].is_connected = connected);
        self.update_pause(&told);
        outbox.iter().for_each(|outbox| outbox.send(self.absences_but(Some(seat))));
        // This comes last because it wakes the game's task, which sends an open turn again.
        self.connections[seat.index()].send_replace(SeatConnection { outbox, since: Instant::now() });
    }

    /// Sends them the game so far, and all that follows.
    pub fn add_watcher(&self, outbox: Outbox) {
        let mut told = lock(&self.told);
        outbox.send(
            told.events.iter().flat_map(SeatlessEvent::line_for).chain(self.absences_but(None)).collect(),
        );
        told.watchers.push(outbox);
    }

    pub fn remove_watcher(&self, outbox: &Outbox) {
        lock(&self.told).watchers.retain(|watcher| !watcher.is_same_connection(outbox));
    }

    /// Those who are gone count as having left just now.
    pub fn restart_grace(&self) {
        for connection in &self.connections {
            connection.send_if_modified(|it| {
                it.since = Instant::now();
                it.outbox.is_none()
            });
        }
    }

    /// From now on, once everyone has left, no stand-in plays for those who are gone until all are back or one of them
    /// says to go on. Otherwise someone who only looked in would have the game played without the others.
    pub fn pause_when_deserted(&self) {
        self.attendance.send_modify(|it| it.can_pause = self.has_cover);
        self.update_pause(&lock(&self.told));
    }

    /// Ends a pause, and gives the seats of those who are gone to the stand-in.
    pub fn go_on(&self) {
        let told = lock(&self.told);
        if self.attendance.borrow().is_paused {
            self.set_paused(&told, false);
            let gone = self.mode.seats().filter(|&seat| self.attendance_at(seat).is_gone());
            gone.for_each(|seat| self.change_cover(&told, seat, true));
        }
    }

    fn update_pause(&self, told: &Told) {
        let attendance = *self.attendance.borrow();
        let is_anyone_gone = attendance.seats.iter().any(SeatAttendance::is_gone);
        let paused =
            attendance.can_pause && is_anyone_gone && (attendance.is_paused || !attendance.has_anyone());
        if paused != attendance.is_paused {
            self.set_paused(told, paused);
        }
    }

    fn set_paused(&self, told: &Told, paused: bool) {
        self.attendance.send_modify(|it| it.is_paused = paused);
        self.tell_all_but(None, told, &Notice::Paused { paused });
    }

    /// Ends the wait of a game that everyone has left.
    pub fn close_table(&self) {
        self.attendance.send_modify(|it| it.is_table_closed = true);
    }

    /// Tells the table if that is a change. It does nothing at a table without cover.
    pub fn set_covered(&self, seat: Seat, covered: bool) {
        if self.has_cover {
            self.change_cover(&lock(&self.told), seat, covered);
        }
    }

    fn change_cover(&self, told: &Told, seat: Seat, covered: bool) {
        if self.attendance_at(seat).is_covered != covered && !self.has_forfeited(seat) {
            self.attendance.send_modify(|it| it.seats[seat.index()].is_covered = covered);
            self.tell_all_but(None, told, &Notice::Cover { seat, covered });
        }
    }

    /// The lines that say who is gone or covered, and whether the game is paused for them.
    fn absences_but(&self, own: Option<Seat>) -> Vec<u8> {
        let mut lines = Vec::new();
        for seat in self.mode.seats().filter(|&seat| Some(seat) != own) {
            let attendance = self.attendance_at(seat);
            if attendance.is_gone() {
                lines.extend(to_line(&Notice::Presence { seat, connected: false }));
            }
            if attendance.is_covered {
                lines.extend(to_line(&Notice::Cover { seat, covered: true }));
            }
        }
        if self.attendance.borrow().is_paused {
            lines.extend(to_line(&Notice::Paused { paused: true }));
        }
        lines
    }

    fn tell_all_but(&self, left_out: Option<Seat>, told: &Told, notice: &Notice) {
        self.mode.seats().filter(|&seat| Some(seat) != left_out).for_each(|seat| self.send(seat, notice));
        told.watchers.iter().for_each(|watcher| watcher.notify(notice));
    }

    fn attendance_at(&self, seat: Seat) -> SeatAttendance {
        self.attendance.borrow().seats[seat.index()]
    }

    fn send(&self, seat: Seat, message: &impl serde::Serialize) {
        if let Some(outbox) = &self.connections[seat.index()].borrow().outbox {
            outbox.send(to_line(message));
        }
    }
}

#[derive(Clone, Copy, Default)]
struct SeatAttendance {
    is_client: bool,
    is_connected: bool,
    /// Whether a built-in plays for it.
    is_covered: bool,
    has_forfeited: bool,
}

impl SeatAttendance {
    fn is_gone(&self) -> bool {
        self.is_client && !self.is_connected && !self.has_forfeited
    }
}

/// Which clients are at the game.
#[derive(Clone, Copy, Default)]
pub struct Attendance {
    seats: [SeatAttendance; 4],
    can_pause: bool,
    is_paused: bool,
    is_table_closed: bool,
}

impl Attendance {
    /// Whether a client that is still in the game is connected.
    pub fn has_anyone(&self) -> bool {
        self.seats.iter().any(|seat| seat.is_connected && !seat.has_forfeited)
    }

    /// Whether the game may go on at this seat, by its player or else by a stand-in.
    pub fn can_go_on_at(&self, seat: Seat) -> bool {
        self.has_anyone() && !(self.is_paused && self.seats[seat.index()].is_gone())
    }

    /// Whether it can go on, or never will.
    pub fn ends_the_wait_at(&self, seat: Seat) -> bool {
        self.can_go_on_at(seat) || self.is_table_closed
    }

    /// Whether the cover should play for `seat` at once. It does so only to spare someone a wait, or the whole game
    /// would be over before anyone could return.
    pub fn should_cover_at_once(&self, seat: Seat) -> bool {
        let is_playing = |seat: &SeatAttendance| seat.is_connected && !seat.is_covered && !seat.has_forfeited;
        self.seats[seat.index()].is_covered && self.seats.iter().any(is_playing) && self.can_go_on_at(seat)
    }
}
