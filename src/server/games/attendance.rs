//! Which clients are at a game, for a table where a built-in covers for those who are not.

use crate::game::Seat;

#[derive(Clone, Copy, Default)]
pub struct SeatAttendance {
    pub is_connected: bool,
    /// Whether a built-in plays for it.
    pub is_covered: bool,
    pub has_forfeited: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Attendance(pub [SeatAttendance; 4]);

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
