//! A seat's choices in one game, graded, and its accuracy.

use serde::{Deserialize, Serialize, Serializer};

use crate::ai::{Choice, Graded};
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
        let mut review = Self::new(game.start.game, seat, &game.start.players[seat.index()], plays, effort);
        for choice in &mut review.choices {
            choice.note = game.note_at(&choice.position).cloned();
        }
        review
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

    pub fn good_choices(&self) -> &[Choice] {
        &self.choices[self.mistakes().len()..]
    }
}

/// The share of what was at stake in a player's choices that they kept.
///
/// The losses are those of [`Graded::usual_loss`], summed over choices. Only the losses of mistakes count, so that noise
/// costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    choices: u32,
    lost: f64,
    /// What the worst move would have lost.
    at_stake: f64,
}

impl Accuracy {
    pub fn of(choice: &Choice) -> Self {
        let mistakes = || choice.moves.iter().filter(|graded| graded.is_mistake());
        let lost =
            mistakes().find(|graded| graded.candidate == choice.played).map_or(0.0, Graded::usual_loss);
        Self { choices: 1, lost, at_stake: mistakes().map(Graded::usual_loss).fold(0.0, f64::max) }
    }

    /// From 0, for the worst move every time, to 1. `None` if there was no choice.
    pub fn share(self) -> Option<f64> {
        let share = if self.lost > 0.0 { 1.0 - self.lost / self.at_stake } else { 1.0 };
        (self.choices > 0).then_some(share)
    }
}

impl std::iter::Sum for Accuracy {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            choices: a.choices + b.choices,
            lost: a.lost + b.lost,
            at_stake: a.at_stake + b.at_stake,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::{NEVER_STOP, grade};

    #[test]
    fn the_best_move_keeps_all_and_the_worst_nothing() {
        let turn =
            Turn::from_position("block7; hand 55 52 41 11 10; moves 66 pass 65 pass; streaks 3 0").unwrap();
        let moves = grade(&turn, 50, NEVER_STOP);
        let [best, worst] = [0, moves.len() - 1]
            .map(|place| Accuracy::of(&Choice::of(&turn, moves[place].candidate, 50, NEVER_STOP).unwrap()));
        assert_eq!([best.share(), worst.share(), Accuracy::default().share()], [Some(1.0), Some(0.0), None]);
        assert_eq!([best, worst].into_iter().sum::<Accuracy>().share(), Some(0.5));
    }
}
