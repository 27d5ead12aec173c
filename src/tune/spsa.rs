//! SPSA: tries every value a little higher or lower at once, then the opposite, and moves toward what scored more.
//!
//! It works on shares of each range, and sizes its steps by the budget and by the noise that it sees, so that it
//! has nothing to set.

use std::ops::Range;

use crate::game::{Purpose, RngKey, Seed};

/// The search takes about this many steps. The trials of one step can be played at once.
const STEPS: u64 = 200;
const LEAST_TRIALS_PER_STEP: u64 = 4;
/// Up to this many trials of a step compare the same values, so that a bot can play their games in batches.
const TRIALS_PER_GROUP: u64 = 16;
/// How far a trial moves each value, at the start and at the end.
const PERTURBATION: [f64; 2] = [0.16, 0.08];
/// The step size at the start and at the end, given as how far noise alone would move a value over the whole budget.
const NOISE_DRIFT: [f64; 2] = [0.5, 0.15];
/// The answer is the average over this last share of the steps, which is less noisy than the last of them.
const AVERAGED_SHARE: f64 = 0.3;
/// How much of the estimate of the noise is kept at each step.
const NOISE_MEMORY: f64 = 0.9;
/// Until some trial has not tied, each step reaches this many times further, to get off a plateau.
const WIDENING: f64 = 1.25;

pub struct Spsa {
    key: RngKey,
    trials: u64,
    /// The least perturbation that gives an integer two different values.
    least_perturbations: Vec<f64>,
    /// At the start and after each step: the trials so far, and the values.
    path: Vec<(u64, Vec<f64>)>,
    /// Decayed sums of the groups' squared scores, and of the number of trials. Their ratio is a trial's variance.
    recent_squares: f64,
    recent_trials: f64,
    /// How many times the usual perturbation is needed for a trial to make a difference.
    reach: f64,
    /// For a log in tuning format 1, whose search took each trial's noise by itself and never widened.
    pub is_first_format: bool,
}

impl Spsa {
    /// `units` has the distance between neighbouring values of each, which is 0 for a float.
    pub fn new(seed: Seed, trials: u64, start: &[f64], units: &[f64]) -> Self {
        let least_perturbations = units.iter().map(|unit| 0.6 * unit).collect();
        let start = start.iter().map(|share| share.clamp(0.0, 1.0)).collect();
        let path = vec![(0, start)];
        Self {
            key: seed.into(),
            trials,
            least_perturbations,
            path,
            recent_squares: 0.0,
            recent_trials: 0.0,
            reach: 1.0,
            is_first_format: false,
        }
    }

    pub fn path(&self) -> &[(u64, Vec<f64>)] {
        &self.path
    }

    /// The numbers of the next step's trials; empty once the budget is spent.
    pub fn next_trials(&self) -> Range<u64> {
        let done = self.now().0;
        done..self.trials.min(done + (self.trials / STEPS).max(LEAST_TRIALS_PER_STEP))
    }

    /// [`Self::next_trials`] in groups of about equal size.
    pub fn next_groups(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let trials = self.next_trials();
        split(trials.clone(), (trials.end - trials.start).div_ceil(TRIALS_PER_GROUP))
    }

    /// The two lists of values that each trial of one of the next groups compares.
    pub fn values_of(&self, group: &Range<u64>) -> [Vec<f64>; 2] {
        let directions = self.directions(group);
        let size = self.perturbation();
        let (_, values) = self.now();
        [1.0, -1.0].map(|sign| {
            let shift = |index: usize| sign * directions[index] * size.max(self.least_perturbations[index]);
            (0..values.len()).map(|index| values[index] + shift(index)).collect()
        })
    }

    /// Takes, for each of [`Self::next_trials`], how much better its first values scored than its second.
    pub fn step(&mut self, scores: &[i64]) {
        let mut gradient = vec![0.0; self.least_perturbations.len()];
        let mut squares = 0.0;
        let mut later = scores.iter();
        for group in self.next_groups() {
            let score = later.by_ref().take(group.clone().count()).sum::<i64>() as f64;
            // A group's trials share their directions, so what the other values add to its score does not average out.
            squares += score * score;
            for (sum, way) in gradient.iter_mut().zip(self.directions(&group)) {
                *sum += way * score;
            }
        }
        if self.is_first_format {
            squares = scores.iter().map(|&score| (score * score) as f64).sum();
        }
        self.recent_squares = NOISE_MEMORY * self.recent_squares + squares;
        self.recent_trials = NOISE_MEMORY * self.recent_trials + scores.len() as f64;
        // While every trial ties, nothing moves, whatever this is.
        let noise = (self.recent_squares / self.recent_trials).sqrt().max(f64::MIN_POSITIVE.sqrt());
        let rate = self.scheduled(NOISE_DRIFT) / (self.trials as f64).sqrt() / noise;
        // Nothing is known of what lies further off than the trials went.
        let longest = self.perturbation();
        let mut values = self.now().1.clone();
        for (value, sum) in values.iter_mut().zip(gradient) {
            *value = (*value + (rate * sum).clamp(-longest, longest)).clamp(0.0, 1.0);
        }
        self.path.push((self.next_trials().end, values));
        if self.recent_squares == 0.0 && !self.is_first_format {
            self.reach = (WIDENING * self.reach).min(1.0 / PERTURBATION[1]);
        }
    }

    pub fn answer(&self) -> Vec<f64> {
        let count = (AVERAGED_SHARE * self.path.len() as f64).ceil() as usize;
        let last = &self.path[self.path.len() - count..];
        let average = |index: usize| last.iter().map(|(_, values)| values[index]).sum::<f64>() / count as f64;
        (0..self.least_perturbations.len()).map(average).collect()
    }

    fn now(&self) -> &(u64, Vec<f64>) {
        self.path.last().expect("it has the start")
    }

    fn perturbation(&self) -> f64 {
        (self.reach * self.scheduled(PERTURBATION)).min(1.0)
    }

    /// From the first to the second, as the budget is spent.
    fn scheduled(&self, [first, last]: [f64; 2]) -> f64 {
        first + (last - first) * self.now().0 as f64 / self.trials as f64
    }

    /// 1 or -1 for each value.
    fn directions(&self, group: &Range<u64>) -> Vec<f64> {
        let mut random = self.key.stream(Purpose::Tuning, group.start);
        self.least_perturbations.iter().map(|_| if random.word() & 1 == 0 { 1.0 } else { -1.0 }).collect()
    }
}

/// The range in at most this many `parts` of about equal size, none of them empty.
pub fn split(range: Range<u64>, parts: u64) -> impl Iterator<Item = Range<u64>> {
    let edge = move |part| range.start + (range.end - range.start) * part / parts;
    (0..parts).map(move |part| edge(part)..edge(part + 1)).filter(|part| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;

    /// Each trial scores `score(first values, second values)`.
    fn searched(mut search: Spsa, mut score: impl FnMut(&[f64], &[f64]) -> i64) -> Spsa {
        while !search.next_trials().is_empty() {
            let mut scores = Vec::new();
            for group in search.next_groups() {
                let [first, second] = search.values_of(&group);
                scores.extend(group.map(|_| score(&first, &second)));
            }
            search.step(&scores);
        }
        search
    }

    #[test]
    fn it_finds_the_top_of_a_noisy_hill_in_twenty_dimensions() {
        let top: Vec<f64> = (0..20).map(|index| 0.25 + 0.025 * f64::from(index)).collect();
        let height = |values: &[f64]| -values.iter().zip(&top).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
        let mut random = Random::for_strategy(1);
        let search = searched(Spsa::new(Seed(1), 6000, &[0.1; 20], &[0.0; 20]), |first, second| {
            (1000.0 * (height(first) - height(second))) as i64 + i64::from(random.below(1601)) - 800
        });
        assert!(height(&search.answer()) > 0.01 * height(&[0.1; 20]), "{:?}", search.answer());
    }

    #[test]
    fn a_value_that_does_not_matter_drifts_no_more_in_groups_of_sixteen() {
        // The first value decides every trial, so all the trials of a group score the same.
        let squared_drift = |seed| {
            let search = Spsa::new(Seed(seed), 16 * STEPS, &[0.5; 21], &[0.0; 21]);
            let search = searched(search, |first, second| if first[0] > second[0] { 1 } else { -1 });
            let (_, values) = &search.path()[10];
            values[1..].iter().map(|value| (value - 0.5).powi(2)).sum::<f64>() / 20.0
        };
        let drift = ((0..10).map(squared_drift).sum::<f64>() / 10.0).sqrt();
        let planned = NOISE_DRIFT[0] * (10.0 / STEPS as f64).sqrt();
        assert!((0.8..1.2).contains(&(drift / planned)), "{drift} for {planned}");
    }

    #[test]
    fn it_leaves_a_plateau_that_is_wider_than_its_first_trials() {
        let height = |values: &[f64]| i64::from(values[0] > 0.7);
        let search = Spsa::new(Seed(1), 400, &[0.1], &[0.0]);
        assert!(searched(search, |first, second| height(first) - height(second)).answer()[0] > 0.7);
    }

    #[test]
    fn values_that_make_no_difference_stay_where_they_are() {
        let mut search = Spsa::new(Seed(1), 40, &[0.25], &[0.1]);
        while !search.next_trials().is_empty() {
            search.step(&[0; 4]);
        }
        assert_eq!((search.answer(), search.path().len()), (vec![0.25], 11));
    }
}
