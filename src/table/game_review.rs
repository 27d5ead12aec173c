//! A seat's choices in one game, graded.

use serde::{Serialize, Serializer};

use super::accuracy::Accuracy;
use crate::ai::Choice;
use crate::game::{Move, Seat, Turn};
use crate::sys::interrupt;
use crate::transcript::{RecordedGame, plays_in};

/// A person will wait a moment, so their hints and reviews think longer than `expert` does.
pub const PLAYERS_EFFORT: u32 = 200;

#[derive(Serialize)]
pub struct Review {
    pub game: u64,
    pub seat: Seat,
    pub name: String,
    #[serde(serialize_with = "as_share")]
    pub accuracy: Accuracy,
    /// The costliest mistakes first, then the rest in the order played.
    pub choices: Vec<Choice>,
}

fn as_share<S: Serializer>(accuracy: &Accuracy, out: S) -> Result<S::Ok, S::Error> {
    accuracy.share().serialize(out)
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
        Self { game, seat, name: name.to_owned(), accuracy: choices.iter().map(Accuracy::of).sum(), choices }
    }

    pub fn mistakes(&self) -> &[Choice] {
        &self.choices[..self.choices.partition_point(|choice| choice.mistake)]
    }
}
