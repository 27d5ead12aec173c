//! Deals that fit all that a seat has seen: its hand, the plays, the passes, the draws and the opening.

mod counted;
mod drawn;
mod likely;

use std::fmt;
use std::sync::{Mutex, OnceLock, PoisonError};

use tinyvec::ArrayVec;

use self::counted::Counted;
use self::drawn::Drawn;
use self::likely::LikelyDeals;
use super::opponents::OpponentModel;
use super::payoffs::Payoffs;
use super::play_style::PlayStyles;
use super::policy::pick_weighted;
use super::round_so_far::RoundSoFar;
use super::simulation::{SampledDeal, Simulation};
use super::{BotRng, PossibleDeal};
use crate::game::{Action, Move, Random, Seat, Tile, TileSet, Turn, with_ends};

/// With draws, a sample is picked by weight from this many weighted deals.
const DEALS_PER_SAMPLE: usize = 8;
/// With draws, chances are estimated from this many weighted deals.
const DEALS_FOR_CHANCES: usize = 4000;

/// The deals that fit all that a seat has seen. Make one for a turn, then take as many samples as you like.
///
/// ```
/// use dekabes::{BotRng, Sampler, Turn};
///
/// let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass")?;
/// let (sampler, mut rng) = (Sampler::new(&turn)?, BotRng::new(turn.seed()));
/// for _ in 0..100 {
///     assert_eq!(sampler.sample(&mut rng).hand(turn.seat()), turn.hand());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Sampler {
    turn: Turn<'static>,
    so_far: RoundSoFar,
    unseen: TileSet,
    method: Method,
    points: Payoffs,
    /// The result of [`Sampler::chances`], once [`Sampler::chance`] has needed it.
    chances: OnceLock<Box<[[f64; 28]; 4]>>,
    likely: Mutex<Option<Box<LikelyDeals>>>,
}

enum Method {
    Counted(Box<Counted>),
    Drawn(Box<Drawn>),
}

/// No deal fits the turn. This never happens with a turn from the referee or from [`Turn::from_position`], only
/// with a `turn` message that was typed by hand.
///
/// ```
/// use dekabes::{SampleError, Sampler, Turn};
///
/// fn next_seat_may_hold_all_unseen(turn: &Turn) -> Result<bool, SampleError> {
///     let sampler = Sampler::new(turn)?;
///     Ok(turn.unseen().iter().all(|tile| sampler.chance(turn.next(), tile) > 0.0))
/// }
///
/// let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6")?;
/// assert!(next_seat_may_hold_all_unseen(&turn)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no deal fits this turn's history")]
#[non_exhaustive]
pub struct SampleError;

impl Sampler {
    /// Works out which deals fit `turn`. This costs far more than a sample does.
    ///
    /// # Errors
    /// If no deal fits.
    pub fn new(turn: &Turn) -> Result<Self, SampleError> {
        let steps: Vec<_> = with_ends(turn.history()).collect();
        let mut plays = ArrayVec::new();
        let mut played = [TileSet::EMPTY; 4];
        for &(action, ends) in &steps {
            if let Action::Play { seat, tile, end } = action {
                let is_new = !played.iter().any(|tiles| tiles.contains(tile)) && !turn.hand().contains(tile);
                let fits = ends.is_none_or(|ends| tile.carries(ends[end as usize]));
                if !(is_new && fits) {
                    return Err(SampleError);
                }
                played[seat.index()] = played[seat.index()].with(tile);
                plays.push(Move { tile, end });
            }
        }
        let not_dealt = turn.not_dealt();
        let method = match turn.mode().boneyard_size() {
            0 => Counted::new(turn, played, not_dealt).map(|it| Method::Counted(Box::new(it))),
            _ => Drawn::new(turn, &steps, not_dealt).map(|it| Method::Drawn(Box::new(it))),
        };
        let sampler = Self {
            turn: turn.to_owned(),
            so_far: RoundSoFar::new(turn, plays),
            unseen: turn.unseen(),
            method: method.ok_or(SampleError)?,
            points: Payoffs::in_points(turn.mode(), *turn.rules(), turn.side(), turn.stake()),
            chances: OnceLock::new(),
            likely: Mutex::default(),
        };
        let round = sampler.example().ok_or(SampleError)?.round;
        let is_this_turn = round.to_move() == turn.seat() && round.legal() == turn.legal();
        is_this_turn.then_some(sampler).ok_or(SampleError)
    }

    /// A possible deal, played up to this turn. All that fit are equally likely (in `draw`, nearly so).
    pub fn sample(&self, rng: &mut BotRng) -> PossibleDeal {
        self.sample_using(&mut rng.0)
    }

    pub(crate) fn sample_using(&self, random: &mut Random) -> PossibleDeal {
        // A sample fails only if the turn was typed by hand and its `lacks` leave out one of its passes.
        let simulation = self.simulation(random).or_else(|| self.example());
        PossibleDeal::new(simulation.expect("`new` checked the example"), self.points, PlayStyles::SKILLED)
    }

    /// A possible deal, weighted by the others' plays: a seat that let a good move go by probably did not have it. In its
    /// [playouts](PossibleDeal::playout) they go on as they seem to have played, whether with skill, greedily or at random.
    ///
    /// Each call goes on from the last, so a very likely deal may come several times in a row.
    ///
    /// ```
    /// use dekabes::{BotRng, Sampler, Turn};
    ///
    /// // Seat 1 opened on the 6 with 6-0, so it probably lacks the heavier 6-5.
    /// let turn = Turn::from_position("teams; hand 6-3 4-4 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-0")?;
    /// let (sampler, mut rng) = (Sampler::new(&turn)?, BotRng::new(turn.seed()));
    /// let (seat, tile) = (turn.mode().seats().nth(1).unwrap(), "6-5".parse()?);
    /// let held = (0..1000).filter(|_| sampler.sample_likely(&mut rng).hand(seat).contains(tile)).count();
    /// assert!(held < 250 && sampler.chance(seat, tile) > 0.3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sample_likely(&self, rng: &mut BotRng) -> PossibleDeal {
        self.sample_likely_using(&mut rng.0)
    }

    pub(crate) fn sample_likely_using(&self, random: &mut Random) -> PossibleDeal {
        let mut likely = self.likely.lock().unwrap_or_else(PoisonError::into_inner);
        let likely = likely.get_or_insert_with(|| LikelyDeals::new(self.opponent_model()).into());
        match likely.next(|random| self.deal(random), random) {
            Some((simulation, styles)) => PossibleDeal::new(simulation, self.points, styles),
            None => self.sample_using(random),
        }
    }

    pub(super) fn opponent_model(&self) -> OpponentModel {
        OpponentModel::new(self.turn.clone(), self.so_far)
    }

    /// The share of the fitting deals, from 0.0 to 1.0, in which `seat` now holds `tile`.
    ///
    /// It is exact, except in `draw`, where it is estimated from 4,000 deals. The first call works out every
    /// chance, and later calls look them up.
    ///
    /// ```
    /// use dekabes::{Sampler, Turn};
    ///
    /// // Seat 2 has passed on 6 and 2, so 6-5 is with seat 0 or with our partner, seat 1.
    /// let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass")?;
    /// let (sampler, tile) = (Sampler::new(&turn)?, "6-5".parse()?);
    /// let chances: Vec<f64> = turn.mode().seats().map(|seat| sampler.chance(seat, tile)).collect();
    /// assert_eq!(chances, [0.5, 0.5, 0.0, 0.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn chance(&self, seat: Seat, tile: Tile) -> f64 {
        self.chances.get_or_init(|| Box::new(self.chances()))[seat.index()][tile.index()]
    }

    /// Whether the seat can work out every hand.
    pub(crate) fn is_certain(&self) -> bool {
        match &self.method {
            Method::Counted(counted) => counted.total() == 1.0,
            Method::Drawn(_) => self.turn.boneyard() == 0,
        }
    }

    #[inline]
    pub(crate) fn deal(&self, random: &mut Random) -> Option<SampledDeal> {
        match &self.method {
            Method::Counted(counted) => Some(counted.deal(random)),
            Method::Drawn(drawn) => drawn.deal(self.unseen, random),
        }
    }

    /// The round as it may stand now, with every deal that fits about equally likely.
    pub(crate) fn simulation(&self, random: &mut Random) -> Option<Simulation> {
        self.so_far.replay(&self.uniform_deal(random)?, |_, _| true)
    }

    /// The hands and the boneyard as they were dealt, with every deal that fits about equally likely.
    pub(crate) fn uniform_deal(&self, random: &mut Random) -> Option<SampledDeal> {
        let tries = if matches!(self.method, Method::Drawn(_)) { DEALS_PER_SAMPLE } else { 1 };
        let deals: Vec<_> = (0..tries).filter_map(|_| self.deal(random)).map(|it| (it, it.weight)).collect();
        (!deals.is_empty()).then(|| pick_weighted(&deals, random))
    }

    /// One deal that fits, the same on every call.
    fn example(&self) -> Option<Simulation> {
        self.so_far.replay(&self.deal(&mut Random::for_strategy(0))?, |_, _| true)
    }

    /// [`Sampler::chance`] for every seat and tile.
    pub(crate) fn chances(&self) -> [[f64; 28]; 4] {
        let mut chances = [[0.0; 28]; 4];
        if let Method::Counted(counted) = &self.method {
            counted.fill_chances(&mut chances);
        } else {
            let mut random = Random::for_strategy(0);
            let mut total = 0.0;
            let rivals_chances = &mut chances[self.turn.next().index()];
            for deal in (0..DEALS_FOR_CHANCES).filter_map(|_| self.deal(&mut random)) {
                let undrawn = deal.boneyard.iter().rev().take(self.turn.boneyard()).copied().collect();
                for tile in (self.unseen - undrawn).iter() {
                    rivals_chances[tile.index()] += f64::from(deal.weight);
                }
                total += f64::from(deal.weight);
            }
            rivals_chances.iter_mut().for_each(|chance| *chance /= total);
        }
        self.turn.hand().iter().for_each(|tile| chances[self.turn.seat().index()][tile.index()] = 1.0);
        chances
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler").field("unseen", &self.unseen).finish_non_exhaustive()
    }
}
