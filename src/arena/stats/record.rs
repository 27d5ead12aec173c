//! What the statistics need of one game: a fold over its events.

use crate::game::{Event, Finish, GameStart, Mode, PerSeat, Reason, Seat, Side};

/// Any large odd number will do: a change to one play then always changes the hash.
const HASH_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameRecord {
    pub game: u64,
    pub set: Option<u64>,
    pub mode: Mode,
    /// Per seat: the index of the entrant that sat there.
    pub entrants: PerSeat<usize>,
    pub winner: Option<Side>,
    pub rounds: u32,
    /// A hash of its plays in order, or 0 if they are not known.
    pub moves: u64,
    pub seats: [SeatRecord; 4],
    pub sides: [SideRecord; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeatRecord {
    pub plays: u32,
    pub passes: u32,
    pub forfeit: Option<Reason>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SideRecord {
    pub rounds_won: u32,
    pub points: u32,
    pub dekabes: u32,
    pub blocks_won: u32,
}

impl GameRecord {
    pub fn new(start: &GameStart, entrants: PerSeat<usize>) -> Self {
        Self { game: start.game, set: start.set, mode: start.mode, entrants, ..Self::default() }
    }

    #[inline(always)]
    pub fn observe(&mut self, event: &Event) {
        match event {
            Event::Play { seat, tile, end, .. } => {
                self.seats[seat.index()].plays += 1;
                let play = 1 + 2 * tile.index() as u64 + *end as u64;
                self.moves = self.moves.wrapping_mul(HASH_FACTOR).wrapping_add(play);
            }
            Event::Pass { seat } => self.seats[seat.index()].passes += 1,
            Event::Forfeit { seat, reason, .. } => self.seats[seat.index()].forfeit = Some(*reason),
            Event::RoundEnd(end) => {
                let Some(winner) = end.winner else { return };
                let side = &mut self.sides[winner.index()];
                side.rounds_won += 1;
                side.points += end.points;
                side.dekabes += u32::from(end.result == Finish::Dekabes);
                side.blocks_won += u32::from(end.result == Finish::Blocked);
            }
            Event::GameEnd(end) => (self.winner, self.rounds) = (end.winner, end.rounds),
            Event::GameStart(_) | Event::RoundStart(_) | Event::Draw { .. } => {}
        }
    }

    /// Whether the players of both games are known to have chosen just the same plays.
    pub fn mirrors(&self, other: &Self) -> bool {
        let has_forfeit = |record: &Self| record.seats.iter().any(|seat| seat.forfeit.is_some());
        self.moves != 0 && self.moves == other.moves && !has_forfeit(self) && !has_forfeit(other)
    }

    /// How many games make up a whole set like this game's.
    pub fn set_size(&self) -> u32 {
        if self.set.is_some() { self.mode.side_count() as u32 } else { 1 }
    }

    /// Each entrant at the table, once.
    pub fn present(&self) -> impl Iterator<Item = usize> {
        let firsts =
            self.entrants.iter().enumerate().filter(|&(seat, it)| !self.entrants[..seat].contains(it));
        firsts.map(|(_, &entrant)| entrant)
    }

    pub fn seats_of(&self, entrant: usize) -> impl Iterator<Item = Seat> + Clone {
        self.mode.seats().filter(move |seat| self.entrants[seat.index()] == entrant)
    }

    pub fn sides_of(&self, entrant: usize) -> impl Iterator<Item = Side> + Clone {
        self.mode
            .sides()
            .filter(move |&side| self.seats_of(entrant).any(|seat| self.mode.side_of(seat) == side))
    }
}
