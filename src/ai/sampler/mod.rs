//! Deals that fit all that a seat has seen: its hand, the plays, the passes, the draws and the opening.

mod counted;
mod drawn;

use tinyvec::ArrayVec;

use self::counted::Counted;
use self::drawn::Drawn;
use super::world::{Known, World};
use crate::game::{
    Action, Boneyard, Move, Moves, OpenerRule, Opening, Random, Round, Seat, Tile, TileSet, Turn,
};

/// A way that the round may have been dealt.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    hands: [TileSet; 4],
    boneyard: Boneyard,
    /// Guesses counted by their weight are uniform over the deals that fit. Without draws it is 1.
    pub weight: f32,
}

pub struct Sampler {
    turn: Turn<'static>,
    plays: ArrayVec<[Move; 28]>,
    opener: Seat,
    at_deal: Known,
    unseen: TileSet,
    method: Method,
}

enum Method {
    Counted(Box<Counted>),
    Drawn(Box<Drawn>),
}

impl Sampler {
    /// `None` if no deal fits, which only a turn typed by hand can bring about.
    pub fn new(turn: &Turn) -> Option<Self> {
        let (mut plays, mut ends) = (ArrayVec::new(), None);
        let mut played = [TileSet::EMPTY; 4];
        let mut steps = Vec::new();
        for action in turn.history() {
            steps.push((action, ends));
            if let Action::Play { seat, tile, end } = action {
                let is_new = !played.iter().any(|tiles| tiles.contains(tile)) && !turn.hand().contains(tile);
                if !is_new || !ends.is_none_or(|ends: [_; 2]| tile.carries(ends[end as usize])) {
                    return None;
                }
                played[seat.index()] = played[seat.index()].with(tile);
                plays.push(Move { tile, end });
                ends = Some(Move { tile, end }.leaves(ends));
            }
        }
        let (opener, outranking) = opening(turn);
        let method = match turn.mode().boneyard_size() {
            0 => Method::Counted(Box::new(Counted::new(turn, played, outranking)?)),
            _ => Method::Drawn(Box::new(Drawn::new(turn, &steps, outranking)?)),
        };
        let sampler = Self {
            turn: turn.to_owned(),
            plays,
            opener,
            at_deal: Known::at_deal(turn.mode()),
            unseen: turn.unseen(),
            method,
        };
        let world = sampler.replay(&sampler.guess(&mut Random::for_strategy(0))?, |_, _| true)?;
        let is_this_turn = world.round.to_move() == turn.seat() && world.round.legal() == turn.legal();
        is_this_turn.then_some(sampler)
    }

    /// Whether the seat can work out every hand.
    pub fn is_certain(&self) -> bool {
        match &self.method {
            Method::Counted(counted) => counted.total() == 1,
            Method::Drawn(_) => self.turn.boneyard() == 0,
        }
    }

    #[inline]
    pub fn guess(&self, random: &mut Random) -> Option<Guess> {
        match &self.method {
            Method::Counted(counted) => Some(counted.guess(random)),
            Method::Drawn(drawn) => drawn.guess(self.unseen, random),
        }
    }

    /// Plays the round so far on the guessed deal. `watch` sees each play first, and may give up.
    #[inline]
    pub fn replay(&self, guess: &Guess, mut watch: impl FnMut(&World, Move) -> bool) -> Option<World> {
        let opening =
            Moves::opening(if is_opening_free(&self.turn) { TileSet::ALL } else { self.first_tile().into() });
        let round = Round::arranged(self.turn.mode(), &guess.hands, &guess.boneyard, self.opener, opening);
        let mut world = World::new(round, self.at_deal);
        for &played in &self.plays {
            if !(world.advance() && world.round.legal().contains(played) && watch(&world, played)) {
                return None;
            }
            world.play(played);
        }
        world.advance().then_some(world)
    }

    /// The round as it may stand now, with every deal that fits about equally likely.
    pub fn world(&self, random: &mut Random) -> Option<World> {
        let tries = if matches!(self.method, Method::Drawn(_)) { 8 } else { 1 };
        let guesses: Vec<_> =
            (0..tries).filter_map(|_| self.guess(random)).map(|it| (it, it.weight)).collect();
        self.replay(&(!guesses.is_empty()).then(|| super::policy::pick(&guesses, random))?, |_, _| true)
    }

    /// Per seat and tile: the share of the fitting deals in which that seat now holds that tile.
    pub fn chances(&self) -> [[f64; 28]; 4] {
        let mut chances = [[0.0; 28]; 4];
        if let Method::Counted(counted) = &self.method {
            counted.add_chances(&mut chances);
        } else {
            let (mut random, mut total) = (Random::for_strategy(0), 0.0);
            let rival = self.turn.mode().after(self.turn.seat());
            for guess in (0..4000).filter_map(|_| self.guess(&mut random)) {
                let still_undrawn = guess.boneyard.iter().rev().take(self.turn.boneyard()).copied().collect();
                (self.unseen - still_undrawn)
                    .iter()
                    .for_each(|tile| chances[rival.index()][tile.index()] += f64::from(guess.weight));
                total += f64::from(guess.weight);
            }
            chances[rival.index()].iter_mut().for_each(|chance| *chance /= total);
        }
        self.turn.hand().iter().for_each(|tile| chances[self.turn.seat().index()][tile.index()] = 1.0);
        chances
    }

    fn first_tile(&self) -> Tile {
        self.plays.first().copied().or(self.turn.legal().first()).unwrap_or_default().tile
    }
}

fn is_opening_free(turn: &Turn) -> bool {
    turn.rules().opener == OpenerRule::Winner && turn.round() > 1
}

/// Who opened, and per seat the tiles that it was not dealt, or it would have opened with them.
fn opening(turn: &Turn) -> (Seat, [TileSet; 4]) {
    let (opener, tile) = match turn.history().next() {
        Some(Action::Play { seat, tile, .. }) => (seat, tile),
        _ => (turn.seat(), turn.legal().pick(0).tile),
    };
    let outranks =
        |&other: &Tile| other != tile && Opening::heaviest(TileSet::from(tile).with(other)) == Some(other);
    let outranking: TileSet = TileSet::ALL.iter().filter(outranks).collect();
    let (mode, follows_a_tie) = (turn.mode(), turn.stake() > 1);
    let mut not_dealt = [TileSet::EMPTY; 4];
    for seat in mode.seats().filter(|_| !is_opening_free(turn)) {
        if !follows_a_tie || mode.side_of(seat) == mode.side_of(opener) {
            not_dealt[seat.index()] = outranking;
        }
    }
    (opener, not_dealt)
}
