//! A seat's choices in one game, graded.

use serde::Serialize;

use super::transcript::RecordedGame;
use crate::ai::Choice;
use crate::game::{Event, Move, Seat, Turn};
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
        let steps =
            game.steps().filter(|(before, _)| round.is_none_or(|round| round == before.public().round));
        let plays = steps.filter_map(|(before, event)| match *event {
            Event::Play { seat: player, tile, end } if player == seat && before.stand_in_move().is_none() => {
                Some((Turn::of(&before, 0).to_owned(), Move { tile, end }))
            }
            _ => None,
        });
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
