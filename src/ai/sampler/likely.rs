//! Deals in proportion to the weights that `expert` gives them, by a Metropolis chain.
//!
//! Most deals that fit are unlikely, and a few are very likely. A chain needs no bound on the weights, and can give up
//! on a deal as soon as it falls below the one in hand.

use crate::ai::opponents::{OpponentModel, WeightedDeal};
use crate::ai::play_style::PlayStyles;
use crate::ai::simulation::{SampledDeal, Simulation};
use crate::game::Random;

const STEPS_BEFORE_FIRST: u32 = 256;
const STEPS_BETWEEN: u32 = 8;

pub struct LikelyDeals {
    model: OpponentModel,
    current: Option<WeightedDeal>,
}

impl LikelyDeals {
    pub fn new(model: OpponentModel) -> Self {
        Self { model, current: None }
    }

    /// `None` if `propose` has never given a deal that fits.
    pub fn next(
        &mut self,
        propose: impl Fn(&mut Random) -> Option<SampledDeal>,
        random: &mut Random,
    ) -> Option<(Simulation, PlayStyles)> {
        for _ in 0..if self.current.is_some() { STEPS_BETWEEN } else { STEPS_BEFORE_FIRST } {
            let Some(proposed) = propose(random) else { continue };
            let to_beat = self.current.as_ref().map_or(0.0, |deal| deal.weight) * random.fraction();
            if let Some(accepted) = self.model.weigh(&proposed, to_beat, &mut 0) {
                self.current = Some(accepted);
            }
        }
        self.current.as_ref().map(|deal| (deal.simulation, self.model.sample_styles(deal, random)))
    }
}
