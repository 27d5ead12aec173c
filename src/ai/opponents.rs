//! How the other seats may be choosing their moves, and what their plays say about their hands.

use super::play_style::{PlayStyle, PlayStyles};
use super::policy::{self, Policy};
use super::round_so_far::RoundSoFar;
use super::simulation::{SampledDeal, Simulation};
use crate::game::{Move, Random, Rules, Turn};

/// The styles that are inferred from a seat's plays.
const INFERRED: [PlayStyle; 3] = [PlayStyle::Skilled, PlayStyle::Heaviest, PlayStyle::Random];
/// For each of [`INFERRED`]: the share of its moves that are made at random.
const RANDOM_SHARE: [f32; 3] = [0.1, 0.02, 1.0];

/// A probability for each of [`INFERRED`]: first for our partner, then for all of our rivals together.
type StyleProbabilities = [[f32; 3]; 2];

/// The probabilities before any play is seen.
const PRIORS: StyleProbabilities = [[0.9, 0.05, 0.05], [0.7, 0.25, 0.05]];

const CACHE_BITS: u32 = 13;

pub struct OpponentModel {
    turn: Turn<'static>,
    so_far: RoundSoFar,
    skilled: SkilledPlayer,
}

struct SkilledPlayer {
    policy: &'static Policy,
    /// Keys and results of [`Self::likelihood`], which is most of the cost of weighing a deal.
    cache: Vec<(u64, f32)>,
}

/// A sampled deal, played up to this turn.
pub struct WeightedDeal {
    pub simulation: Simulation,
    /// The sampler's weight, times the likelihood of the others' plays on this deal.
    pub weight: f32,
    /// Each style's prior, times the likelihood of the plays in that style.
    posteriors: StyleProbabilities,
}

impl OpponentModel {
    pub fn new(turn: Turn<'static>, so_far: RoundSoFar) -> Self {
        let skilled =
            SkilledPlayer { policy: Policy::tuned(turn.mode()), cache: vec![(0, 0.0); 1 << CACHE_BITS] };
        Self { turn, so_far, skilled }
    }

    /// Replays the round on `deal`, adding 1 to `work` for each play. The weight can only fall, so this
    /// returns `None` as soon as it is below `min_weight`.
    pub fn weigh(&mut self, deal: &SampledDeal, min_weight: f32, work: &mut u64) -> Option<WeightedDeal> {
        let Self { turn, so_far, skilled } = self;
        let mut posteriors = PRIORS;
        let weight_of = |posteriors: &StyleProbabilities| {
            posteriors.iter().map(|it| it.iter().sum::<f32>()).product::<f32>() * deal.weight
        };
        let simulation = so_far.replay(deal, |simulation, played| {
            *work += 1;
            let (seat, legal) = (simulation.round.to_move(), simulation.round.legal());
            if seat == turn.seat() || turn.has_forfeited(seat) || legal.only().is_some() {
                return true;
            }
            let on_purpose = [
                skilled.likelihood(simulation, turn.rules(), played),
                f32::from(policy::heaviest(legal) == played),
                0.0,
            ];
            let is_rival = turn.mode().side_of(seat) != turn.side();
            let by_style = &mut posteriors[usize::from(is_rival)];
            for style in 0..INFERRED.len() {
                by_style[style] *= (1.0 - RANDOM_SHARE[style]) * on_purpose[style]
                    + RANDOM_SHARE[style] / legal.len() as f32;
            }
            weight_of(&posteriors) >= min_weight
        })?;
        let weight = weight_of(&posteriors);
        (weight >= min_weight).then_some(WeightedDeal { simulation, weight, posteriors })
    }

    /// A random style for each seat, in proportion to the deal's posteriors.
    pub fn sample_styles(&self, deal: &WeightedDeal, random: &mut Random) -> PlayStyles {
        let turn = &self.turn;
        let sampled = deal.posteriors.map(|by_style| {
            policy::pick_weighted(&[0, 1, 2].map(|style| (INFERRED[style], by_style[style])), random)
        });
        let mut styles = [PlayStyle::Skilled; 4];
        for seat in turn.mode().seats().filter(|&seat| seat != turn.seat()) {
            let is_rival = turn.mode().side_of(seat) != turn.side();
            styles[seat.index()] =
                if turn.has_forfeited(seat) { PlayStyle::Forfeited } else { sampled[usize::from(is_rival)] };
        }
        PlayStyles(styles)
    }
}

impl SkilledPlayer {
    /// The probability that a skilled seat with the hand to move would choose `played`.
    fn likelihood(&mut self, simulation: &Simulation, rules: &Rules, played: Move) -> f32 {
        let hand = simulation.round.hand(simulation.round.to_move());
        let key = u64::from(hand.packed()) << 5 | played.tile.index() as u64;
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS);
        let (cached_key, likelihood) = &mut self.cache[hash as usize];
        if *cached_key != key {
            let (mut for_played, mut for_all) = (0.0, 0.0);
            for &(candidate, preference) in &self.policy.preferences_in(simulation, rules) {
                // Nobody plays exactly as our policy would, so the square root evens out its preferences.
                let preference = preference.sqrt();
                for_all += preference;
                if candidate == played {
                    for_played = preference;
                }
            }
            *cached_key = key;
            *likelihood = for_played / for_all;
        }
        *likelihood
    }
}
