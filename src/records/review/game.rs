//! A seat's choices in one game, graded.

use serde::Serialize;

use crate::ai::{Builtin, Choice};
use crate::game::{Event, Move, Seat, Turn};
use crate::records::transcript::RecordedGame;
use crate::sys::interrupt;

#[derive(Serialize)]
pub struct Review {
    pub game: u64,
    pub seat: Seat,
    pub name: String,
    /// The costliest mistakes first, then the rest in the order played.
    pub choices: Vec<Choice>,
}

impl Review {
    /// Of one round, or of them all.
    pub fn of(game: &RecordedGame, seat: Seat, round: Option<u32>, effort: u32) -> Self {
        let plays = plays_in(game)
            .filter(|(turn, _)| turn.seat() == seat && round.is_none_or(|round| round == turn.round()));
        Self::new(game.start.game, seat, &game.start.players[seat.index()], plays, effort)
    }

    pub fn new(
        game: u64,
        seat: Seat,
        name: &str,
        plays: impl Iterator<Item = (Turn<'static>, Move)>,
        effort: u32,
    ) -> Self {
        let mut choices: Vec<Choice> = plays
            .filter_map(|(turn, played)| Choice::of(&turn, played, effort, &interrupt::is_requested))
            .collect();
        let cost = |choice: &Choice| if choice.mistake { choice.loss } else { 0.0 };
        choices.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        Self { game, seat, name: name.to_owned(), choices }
    }
}

/// The plays that the players chose, each with the turn that it answered.
pub(super) fn plays_in(game: &RecordedGame) -> impl Iterator<Item = (Turn<'static>, Move)> {
    game.steps().filter_map(|(before, event)| match *event {
        Event::Play { tile, end, .. } if before.stand_in_move().is_none() => {
            Some((Turn::of(&before, 0).to_owned(), Move { tile, end }))
        }
        _ => None,
    })
}

/// The seat of the game's one person. A transcript has only names, so that is the one `human`, or else, outside
/// a match or tournament, the one player that is not a built-in.
pub fn only_person(game: &RecordedGame) -> Option<Seat> {
    let seats_where = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<Seat> {
        let names = game.start.players.iter().map(|name| name.split(['#', ':']).next().unwrap_or(name));
        game.start.mode.seats().zip(names).filter(|(_, name)| is_wanted(name)).map(|(seat, _)| seat).collect()
    };
    let mut people = seats_where(&|name| name == "human");
    if people.is_empty() && !game.is_of_a_run {
        people = seats_where(&|name| !Builtin::NAMES.contains(&name));
    }
    people.first().copied().filter(|_| people.len() == 1)
}
