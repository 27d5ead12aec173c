//! What both sampling methods produce.

use crate::game::{Boneyard, TileSet};

/// One way that the round may have been dealt.
#[derive(Clone, Copy, Debug)]
pub struct SampledDeal {
    pub hands: [TileSet; 4],
    pub boneyard: Boneyard,
    /// The importance weight: counted by it, samples are uniform over the deals that fit. Without draws it is 1.
    pub weight: f32,
}
