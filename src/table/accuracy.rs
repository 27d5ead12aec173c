//! The share of what was at stake in a player's choices that they kept.

use serde::{Deserialize, Serialize};

use crate::ai::{Choice, Graded};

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
        (self.choices > 0).then(|| if self.lost > 0.0 { 1.0 - self.lost / self.at_stake } else { 1.0 })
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
    use crate::game::Turn;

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
