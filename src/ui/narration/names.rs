//! What to call each seat.

use crate::game::{Mode, Seat, Side};
use crate::text::shortened_apart;

const NAME_CHARS: usize = 24;

#[derive(Clone, Default)]
pub struct SeatNames {
    mode: Mode,
    /// The seat that is addressed in the second person.
    reader: Option<Seat>,
    names: Vec<String>,
}

impl SeatNames {
    pub fn new(mode: Mode, players: &[String], reader: Option<Seat>) -> Self {
        let names = shortened_apart(players, NAME_CHARS);
        let distinct = |(seat, name): (usize, &String)| {
            let is_shared = names.iter().filter(|&other| other == name).count() > 1;
            if is_shared { format!("{name}@{seat}") } else { name.clone() }
        };
        Self { mode, reader, names: names.iter().enumerate().map(distinct).collect() }
    }

    /// Short, printable, and different for each seat.
    pub fn of(&self, seat: Seat) -> &str {
        self.names.get(seat.index()).map_or("?", String::as_str)
    }

    pub fn is_reader(&self, seat: Seat) -> bool {
        self.reader == Some(seat)
    }

    /// The seats of `side`, with the reader's first.
    pub fn seats_of(&self, side: Side) -> Vec<Seat> {
        let mut seats: Vec<Seat> = self.mode.seats_of(side).collect();
        seats.sort_by_key(|&seat| !self.is_reader(seat));
        seats
    }
}
