//! The mean loss of a group of choices, with an interval.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sample::DealsId;
use crate::ai::MeasuredLoss;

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
        let (mut sums, mut choices, mut mistakes) = (BTreeMap::<DealsId, (f64, f64)>::new(), 0, 0);
        for (deals, MeasuredLoss { loss, is_mistake }) in measured {
            let sum = sums.entry(deals).or_default();
            *sum = (sum.0 + loss, sum.1 + 1.0);
            (choices, mistakes) = (choices + 1, mistakes + u64::from(is_mistake));
        }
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
}
