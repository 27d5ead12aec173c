//! The mean loss of a group of choices, with an interval, and the kinds of move that make the groups.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sample::DealsId;
use crate::ai::MeasuredLoss;
use crate::game::{Move, Turn};
use crate::text::named_enum;

/// Losses are in chances of winning the game.
#[derive(Serialize)]
pub struct Losses {
    pub choices: u64,
    pub mistakes: u64,
    pub loss_per_choice: f64,
    /// 95%. There is none if the choices show no spread between games.
    pub interval: Option<[f64; 2]>,
    pub total_loss: f64,
}

impl Losses {
    /// Choices on the same deals are correlated, so the interval counts them as one observation.
    pub(super) fn of(measured: impl Iterator<Item = (DealsId, MeasuredLoss)>) -> Self {
        let mut sums = BTreeMap::<DealsId, (f64, f64)>::new();
        let (mut choices, mut mistakes) = (0, 0);
        for (deals, MeasuredLoss { loss, is_mistake }) in measured {
            let (its_loss, its_choices) = sums.entry(deals).or_default();
            *its_loss += loss;
            *its_choices += 1.0;
            choices += 1;
            mistakes += u64::from(is_mistake);
        }
        // Not `sum`, which gives -0 for no choices.
        let total_loss = sums.values().fold(0.0, |total, (loss, _)| total + loss);
        let mean = total_loss / choices.max(1) as f64;
        // The delta method for a ratio of two sums.
        let scatter: f64 = sums.values().map(|(loss, choices)| (loss - mean * choices).powi(2)).sum();
        let interval = (sums.len() > 1 && scatter > 0.0).then(|| {
            let error = (scatter * sums.len() as f64 / (sums.len() - 1) as f64).sqrt() / choices as f64;
            let margin = student_quantile(sums.len() - 1) * error;
            [mean - margin, mean + margin]
        });
        Self { choices, mistakes, loss_per_choice: mean, interval, total_loss }
    }
}

/// The 97.5% point of Student's t: from a table for few degrees of freedom, and then by its series.
fn student_quantile(degrees: usize) -> f64 {
    let n = degrees as f64;
    let series = 1.96 + 2.3723 / n + 2.8225 / n.powi(2) + 2.5558 / n.powi(3);
    [12.706, 4.303, 3.182, 2.776].get(degrees - 1).copied().unwrap_or(series)
}

named_enum! {
    /// What a played move did. A move is of the first kind that fits it.
    pub enum MoveKind as "kind of move" {
        /// The round's first tile.
        Opening = "opening",
        /// Only one tile could be played, so the choice was its end.
        WhichEnd = "which_end",
        /// It left only numbers that the next seat was known to lack.
        Block = "block",
        Double = "double",
        /// It left the same number on both ends.
        EqualEnds = "equal_ends",
        Other = "other",
    }
}

impl MoveKind {
    pub fn of(turn: &Turn, played: Move) -> Self {
        let [left, right] = played.leaves(turn.ends());
        let lacked = turn.lacks(turn.next());
        match turn.ends() {
            None => Self::Opening,
            _ if turn.legal().tiles().len() == 1 => Self::WhichEnd,
            _ if lacked.contains(left) && lacked.contains(right) => Self::Block,
            _ if played.tile.is_double() => Self::Double,
            _ if left == right => Self::EqualEnds,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn losses(games: &[f64], choices_per_game: usize) -> Losses {
        Losses::of((0..).zip(games).flat_map(|(game, &loss)| {
            let deals = DealsId::Unseeded { file: 0, number: game };
            vec![(deals, MeasuredLoss { loss, is_mistake: false }); choices_per_game]
        }))
    }

    #[test]
    fn the_interval_is_students_over_games_however_many_choices_each_has() {
        // The mean is 3.5, its standard error is 0.7638, and t is 2.571.
        for choices_per_game in [1, 50] {
            let [low, high] = losses(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], choices_per_game).interval.unwrap();
            assert!((low - 1.537).abs() < 0.005 && (high - 5.463).abs() < 0.005, "{low} {high}");
        }
        assert_eq!(losses(&[1.0], 50).interval, None);
    }

    #[test]
    fn each_move_is_of_the_first_kind_that_fits() {
        for (line, expected) in [
            ("block7; hand 66 63 55 41 32 20 10", &["opening"][..]),
            ("teams; hand 62 55 41 43 40 11 10; moves 66 63 32", &["which_end", "which_end"]),
            ("teams; hand 64 55 41 32 22 11 10; moves 66 63 pass", &["other", "other"]),
            ("teams; hand 53 44 41 33 22 11 10; moves 66 65 63", &["equal_ends", "equal_ends", "double"]),
            ("block7; hand 55 52 41 11 10; moves 66 pass 65 pass", &["block", "other"]),
        ] {
            let turn = Turn::from_position(line).unwrap();
            let kinds: Vec<String> =
                turn.legal().iter().map(|it| MoveKind::of(&turn, it).to_string()).collect();
            assert_eq!(kinds, *expected, "{line}");
        }
    }
}
