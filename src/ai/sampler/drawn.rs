//! Sampling with draws. What the rival cannot hold depends on when it got each tile, so each tile that it was
//! dealt or drew is a slot with its own constraints, and the slots are filled one by one.

use tinyvec::{Array, ArrayVec};

use crate::ai::simulation::SampledDeal;
use crate::game::{Action, Boneyard, Ends, Moves, Random, Seat, Tile, TileSet, Turn};

/// How often to try random slots for the rival's plays, before giving each play the oldest slot that it fits.
const TRIES: u32 = 32;

pub struct Drawn {
    own_seat: Seat,
    own_deal: TileSet,
    /// The draws so far, in order: our own tiles, and `None` for the rival's.
    draws: ArrayVec<[Option<Tile>; 14]>,
    /// Per slot, oldest first: the tiles that it cannot be, if the rival still holds it.
    excluded: ArrayVec<[TileSet; 21]>,
    /// The rival's plays, each with one bit for each slot that it may have come from.
    plays: ArrayVec<[(Tile, u32); 21]>,
}

impl Drawn {
    const DEALT: usize = 7;

    /// `steps` are the round's actions, each with the ends before it. `None` if no deal fits.
    pub fn new(turn: &Turn, steps: &[(Action, Ends)], not_dealt: [TileSet; 4]) -> Option<Self> {
        let rival = turn.next();
        let excluded = std::iter::repeat_n(not_dealt[rival.index()], Self::DEALT).collect();
        let mut drawn = Self {
            own_seat: turn.seat(),
            own_deal: turn.hand(),
            draws: ArrayVec::new(),
            excluded,
            plays: ArrayVec::new(),
        };
        for (index, &(action, ends)) in steps.iter().enumerate() {
            let open = ends.map_or(TileSet::EMPTY, |ends| Moves::fitting(ends).tiles());
            match action {
                Action::Play { seat, tile, .. } if seat == rival => {
                    let slots =
                        (0..drawn.excluded.len()).filter(|&slot| !drawn.excluded[slot].contains(tile));
                    push(&mut drawn.plays, (tile, slots.map(|slot| 1 << slot).sum()))?;
                }
                Action::Draw { seat, .. } if seat == rival => {
                    drawn.exclude_from_every_slot(open);
                    // A drawn tile is played at once if it fits.
                    let excluded = match steps.get(index + 1) {
                        Some(&(Action::Play { seat, tile, .. }, _)) if seat == rival => {
                            TileSet::ALL.without(tile)
                        }
                        _ => open,
                    };
                    push(&mut drawn.draws, None)?;
                    push(&mut drawn.excluded, excluded)?;
                }
                Action::Pass { seat } if seat == rival => drawn.exclude_from_every_slot(open),
                Action::Play { tile, .. } => drawn.own_deal = drawn.own_deal.with(tile),
                Action::Draw { tile, .. } => push(&mut drawn.draws, Some(tile?))?,
                Action::Pass { .. } => {}
            }
        }
        drawn.own_deal = drawn.own_deal - drawn.draws.iter().flatten().copied().collect();
        (drawn.own_deal.len() == Self::DEALT).then_some(drawn)
    }

    fn exclude_from_every_slot(&mut self, tiles: TileSet) {
        for excluded in &mut self.excluded {
            *excluded = *excluded | tiles;
        }
    }

    /// Older slots have more constraints, so a try can fail by using up the newer ones on plays. The last try
    /// uses the oldest, and succeeds if any deal fits.
    pub fn deal(&self, unseen: TileSet, random: &mut Random) -> Option<SampledDeal> {
        (0..=TRIES).find_map(|tries| self.try_deal(unseen, tries == TRIES, random))
    }

    /// Each step picks uniformly, so the weight is the product of how many choices each step had.
    fn try_deal(&self, unseen: TileSet, takes_oldest: bool, random: &mut Random) -> Option<SampledDeal> {
        let mut slots = [Tile::default(); 21];
        // One bit for each slot that has no tile yet.
        let mut free = (1_u32 << self.excluded.len()) - 1;
        let mut weight = 1.0;
        let mut pick = |choices: usize| {
            weight *= choices as f32;
            (choices > 0).then(|| random.below(choices as u32) as usize)
        };
        for &(tile, sources) in &self.plays {
            let mut choices = sources & free;
            if takes_oldest {
                // Keeps only the lowest bit.
                choices &= choices.wrapping_neg();
            }
            for _skipped in 0..pick(choices.count_ones() as usize)? {
                choices &= choices - 1;
            }
            let slot = choices.trailing_zeros() as usize;
            slots[slot] = tile;
            free &= !(1 << slot);
        }
        let mut unplaced = unseen;
        for (slot, &excluded) in self.excluded.iter().enumerate().filter(|(slot, _)| free >> slot & 1 == 1) {
            let choices = unplaced - excluded;
            slots[slot] = choices.iter().nth(pick(choices.len())?)?;
            unplaced = unplaced.without(slots[slot]);
        }
        let (dealt, drawn) = slots.split_at(Self::DEALT);
        let mut hands = [dealt.iter().copied().collect(); 4];
        hands[self.own_seat.index()] = self.own_deal;
        let mut rival_draws = drawn.iter().copied();
        let draws = self.draws.iter().filter_map(|own| own.or_else(|| rival_draws.next()));
        let mut boneyard: Boneyard = draws.chain(unplaced.iter()).take(14).collect();
        random.shuffle(&mut boneyard[self.draws.len()..]);
        Some(SampledDeal { hands, boneyard, weight })
    }
}

/// `None` if the list is full, which only a turn typed by hand can cause.
fn push<A: Array>(list: &mut ArrayVec<A>, item: A::Item) -> Option<()> {
    list.try_push(item).is_none().then_some(())
}
