//! What to call each seat.

use crate::ai::Builtin;
use crate::game::{Mode, Seat, Side};
use crate::language::tr;
use crate::table::stored::plain_name;
use crate::text::{shortened, shortened_apart};

const NAME_CHARS: usize = 24;

#[derive(Clone, Default)]
pub struct SeatNames {
    mode: Mode,
    /// The seat that is addressed in the second person.
    reader: Option<Seat>,
    names: Vec<String>,
    /// Per seat: the bot that plays it, if the seat is named for its place instead.
    bots: Vec<Option<String>>,
}

impl SeatNames {
    /// With a `south`, the names are those of [`easy_names`].
    pub fn new(mode: Mode, players: &[String], reader: Option<Seat>, south: Option<Seat>) -> Self {
        let easy = south.map_or_else(|| players.to_vec(), |south| easy_names(players, south));
        let bot = |(player, easy): (&String, &String)| {
            let name = plain_name(player);
            let is_named_for_place = south.is_some() && name != easy && name != "human";
            is_named_for_place.then(|| shortened(name, NAME_CHARS))
        };
        let bots = players.iter().zip(&easy).map(bot).collect();
        let names = shortened_apart(&easy, NAME_CHARS);
        let distinct = |(seat, name): (usize, &String)| {
            let is_shared = names.iter().filter(|&other| other == name).count() > 1;
            if is_shared { format!("{name}@{seat}") } else { name.clone() }
        };
        Self { mode, reader, names: names.iter().enumerate().map(distinct).collect(), bots }
    }

    /// Short, printable, and different for each seat.
    pub fn of(&self, seat: Seat) -> &str {
        self.names.get(seat.index()).map_or("?", String::as_str)
    }

    pub fn bot_at(&self, seat: Seat) -> Option<&str> {
        self.bots.get(seat.index())?.as_deref()
    }

    /// The same names, but the referee has taken `seat`.
    pub fn with_stand_in(&self, seat: Seat) -> Self {
        let mut names = self.clone();
        let id = if self.is_reader(seat) { "stand-in.you" } else { "stand-in" };
        if let Some(name) = names.names.get_mut(seat.index()) {
            *name = tr!(id, name = self.of(seat));
        }
        Self { reader: self.reader.filter(|&reader| reader != seat), ..names }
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

/// Seats that have the same bot are named for their places instead of `smart#2`: East, North and West of the seat at `south`.
pub fn easy_names(players: &[String], south: Seat) -> Vec<String> {
    let places: &[&str] = match players.len() {
        2 => &["south", "north"],
        3 => &["south", "east", "west"],
        _ => &["south", "east", "north", "west"],
    };
    let easy = |(seat, player): (usize, &String)| {
        let name = plain_name(player);
        let namesakes: Vec<&String> = players.iter().filter(|other| plain_name(other) == name).collect();
        // Online, a person who is called `smart` keeps that name.
        let is_a_bot = Builtin::name_within(player).is_some() || namesakes.iter().any(|it| it.contains('#'));
        let steps_from_south = (seat + places.len() - south.index() % places.len()) % places.len();
        match name {
            _ if namesakes.len() > 1 && is_a_bot => tr!(places[steps_from_south]),
            "human" => tr!("human"),
            _ => name.to_owned(),
        }
    };
    players.iter().enumerate().map(easy).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_seats_with_the_same_bot_are_named_for_their_places() {
        let names = |players: &str, south: usize| {
            let players: Vec<String> = players.split(", ").map(String::from).collect();
            easy_names(&players, Seat::new(south).unwrap()).join(", ")
        };
        assert_eq!(names("human, smart, smart#2, smart#3", 0), "human, East, North, West");
        assert_eq!(
            names("smart (built-in), ana, smart (built-in), greedy (built-in)", 1),
            "West, ana, East, greedy"
        );
        assert_eq!(names("expert, expert#2, ana", 2), "East, West, ana");
        assert_eq!(names("smart, smart (built-in)", 0), "smart, North");
    }
}
