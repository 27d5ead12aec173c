//! With draws, what the rival cannot hold depends on when it got each tile. So each tile that it
//! was dealt or drew is a slot, and the slots are filled one by one.

use tinyvec::ArrayVec;

use super::Guess;
use crate::game::{Action, Boneyard, Ends, Moves, Random, Seat, Tile, TileSet, Turn};

const TRIES: u32 = 32;

pub struct Drawn {
    own_seat: Seat,
    own_deal: TileSet,
    /// The boneyard's first tiles: our own draws, and gaps for the rival's.
    draws: ArrayVec<[Option<Tile>; 14]>,
    /// Oldest first: the tiles that each slot cannot hold, if it has been kept until now.
    barred: ArrayVec<[TileSet; 21]>,
    /// The rival's plays, each with the slots that it may have come from, as bits.
    plays: ArrayVec<[(Tile, u32); 21]>,
}

impl Drawn {
    const DEALT: usize = 7;

    pub fn new(turn: &Turn, steps: &[(Action, Ends)], not_dealt: [TileSet; 4]) -> Option<Self> {
        let rival = turn.mode().after(turn.seat());
        let barred = std::iter::repeat_n(not_dealt[rival.index()], Self::DEALT).collect();
        let mut drawn = Self {
            own_seat: turn.seat(),
            own_deal: turn.hand(),
            draws: ArrayVec::new(),
            barred,
            plays: ArrayVec::new(),
        };
        for (index, &(action, ends)) in steps.iter().enumerate() {
            let open = ends.map_or(TileSet::EMPTY, |ends| Moves::fitting(ends).tiles());
            let is_full = match action {
                Action::Play { seat, tile, .. } if seat == rival => {
                    let slots = drawn.barred.iter().enumerate().filter(|(_, barred)| !barred.contains(tile));
                    drawn.plays.try_push((tile, slots.map(|(slot, _)| 1 << slot).sum())).is_some()
                }
                Action::Play { tile, .. } => {
                    drawn.own_deal = drawn.own_deal.with(tile);
                    false
                }
                Action::Draw { seat, tile } if seat != rival => drawn.draws.try_push(Some(tile?)).is_some(),
                Action::Draw { .. } => {
                    drawn.barred.iter_mut().for_each(|barred| *barred = *barred | open);
                    let barred = match steps.get(index + 1) {
                        Some(&(Action::Play { seat, tile, .. }, _)) if seat == rival => {
                            TileSet::ALL.without(tile)
                        }
                        _ => open,
                    };
                    drawn.draws.try_push(None).is_some() || drawn.barred.try_push(barred).is_some()
                }
                Action::Pass { seat } => {
                    drawn
                        .barred
                        .iter_mut()
                        .filter(|_| seat == rival)
                        .for_each(|barred| *barred = *barred | open);
                    false
                }
            };
            if is_full {
                return None;
            }
        }
        drawn.own_deal = drawn.own_deal - drawn.draws.iter().flatten().copied().collect();
        (drawn.own_deal.len() == Self::DEALT).then_some(drawn)
    }

    /// A play given a new slot may leave an old one that no tile can fill. The oldest never does.
    pub fn guess(&self, unseen: TileSet, random: &mut Random) -> Option<Guess> {
        (0..=TRIES).find_map(|tries| self.try_guess(unseen, tries == TRIES, random))
    }

    /// Each step picks evenly among its choices, so the weight is the product of their numbers.
    fn try_guess(&self, unseen: TileSet, takes_oldest: bool, random: &mut Random) -> Option<Guess> {
        let (mut slots, mut free, mut weight) =
            ([Tile::default(); 21], (1_u32 << self.barred.len()) - 1, 1.0);
        let mut pick = |choices: usize| {
            weight *= choices as f32;
            (choices > 0).then(|| random.below(choices as u32) as usize)
        };
        for &(tile, sources) in &self.plays {
            let open = sources & free;
            let open = if takes_oldest { open & open.wrapping_neg() } else { open };
            let later = (0..pick(open.count_ones() as usize)?).fold(open, |bits, _| bits & (bits - 1));
            let slot = later.trailing_zeros() as usize;
            (slots[slot], free) = (tile, free & !(1 << slot));
        }
        let mut stock = unseen;
        for (slot, &barred) in self.barred.iter().enumerate().filter(|(slot, _)| free >> slot & 1 == 1) {
            slots[slot] = (stock - barred).iter().nth(pick((stock - barred).len())?)?;
            stock = stock.without(slots[slot]);
        }
        let (dealt, drawn) = slots.split_at(Self::DEALT);
        let mut hands = [dealt.iter().copied().collect(); 4];
        hands[self.own_seat.index()] = self.own_deal;
        let mut rival_draws = drawn.iter().copied();
        let draws = self.draws.iter().filter_map(|own| own.or_else(|| rival_draws.next()));
        let mut boneyard: Boneyard = draws.chain(stock.iter()).take(14).collect();
        random.shuffle(&mut boneyard[self.draws.len()..]);
        Some(Guess { hands, boneyard, weight })
    }
}
