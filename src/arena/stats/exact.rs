//! An exact test of whether an entrant wins more games, or fewer, than an equal would.
//!
//! If the bots are equals, it makes no difference who had which side. So in each set, the entrant was as likely
//! to get the wins of any other place in the rotation as its own. With two sides this is the sign test.

use std::collections::BTreeMap;

use super::sample::normal_share_below;

/// Past this many sets that were not split evenly, the normal approximation is as good, and far cheaper.
const MOST_SETS_TO_COUNT: u64 = 1000;

/// The wins that the entrant had in one set, then those that it would have had one side further on, and so on.
pub type WinsByPlace = tinyvec::ArrayVec<[u32; 4]>;

#[derive(Clone, Debug, Default)]
pub struct RotationTest {
    /// How often each came up. Its size does not grow with the number of sets.
    sets: BTreeMap<WinsByPlace, u64>,
}

impl RotationTest {
    pub fn add(&mut self, wins: WinsByPlace) {
        if wins.iter().any(|&other| other != wins[0]) {
            *self.sets.entry(wins).or_default() += 1;
        }
    }

    /// The chances that an equal would win at least as many games, and at most as many.
    pub fn p_values(&self) -> [f64; 2] {
        let won: u64 = self.sets.iter().map(|(wins, sets)| u64::from(wins[0]) * sets).sum();
        if self.sets.values().sum::<u64>() > MOST_SETS_TO_COUNT {
            return self.approximate(won as f64);
        }
        // By the number of wins in the sets so far.
        let mut chances = vec![1.0];
        for wins in self.sets.iter().flat_map(|(wins, &sets)| std::iter::repeat_n(wins, sets as usize)) {
            let mut next = vec![0.0; chances.len() + wins.iter().copied().max().unwrap_or(0) as usize];
            for &more in wins {
                for (so_far, chance) in chances.iter().enumerate() {
                    next[so_far + more as usize] += chance / wins.len() as f64;
                }
            }
            chances = next;
        }
        [chances[won as usize..].iter().sum(), chances[..=won as usize].iter().sum()]
    }

    fn approximate(&self, won: f64) -> [f64; 2] {
        let (mut mean, mut variance) = (0.0, 0.0);
        for (wins, &sets) in &self.sets {
            let average = |term: &dyn Fn(f64) -> f64| {
                wins.iter().map(|&it| term(it.into())).sum::<f64>() / wins.len() as f64
            };
            let set_mean = average(&|it| it);
            mean += sets as f64 * set_mean;
            variance += sets as f64 * average(&|it| (it - set_mean).powi(2));
        }
        // A continuity correction of one win is right for sets of two games, and cautious for the rest.
        [mean - won, won - mean].map(|shortfall| normal_share_below((shortfall + 1.0) / variance.sqrt()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn p_value(sets: &[(&[u32], u32)]) -> f64 {
        p_values(sets)[0]
    }

    fn p_values(sets: &[(&[u32], u32)]) -> [f64; 2] {
        let mut test = RotationTest::default();
        for &(wins, times) in sets {
            (0..times).for_each(|_| test.add(wins.iter().copied().collect()));
        }
        test.p_values()
    }

    #[test]
    fn small_samples_give_the_binomial_tail() {
        assert_eq!(p_value(&[(&[1, 0], 4)]), 1.0 / 16.0);
        assert_eq!(p_value(&[(&[2, 0], 9), (&[0, 2], 1), (&[1, 1], 500)]), 11.0 / 1024.0);
        assert_eq!(p_value(&[(&[1, 0, 0, 0], 3)]), 1.0 / 64.0);
        assert_eq!(p_value(&[(&[2, 1, 1, 0], 2)]), 1.0 / 16.0);
        assert_eq!(p_value(&[]), 1.0);
        assert_eq!(p_values(&[(&[0, 1, 1, 0], 3)]), [1.0, 1.0 / 8.0]);
    }

    #[test]
    fn the_approximation_carries_on_where_the_count_stops() {
        let [counted, approximated] = [469, 470].map(|lost| p_value(&[(&[2, 0], 531), (&[0, 2], lost)]));
        // The binomial tails are 0.02684 and 0.02893.
        assert!(
            (counted - 0.02684).abs() < 1e-4 && (approximated - 0.02893).abs() < 1e-4,
            "{counted} {approximated}"
        );
    }
}
