//! How the other seats may be choosing their moves, and what their plays say about their hands.

use super::policy;
use super::policy::Policy;
use super::sampler::{Guess, Sampler};
use super::world::World;
use crate::game::{Move, Random, Rules, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    /// Plays much as the tuned policy does.
    Skilled,
    /// Sheds the heaviest tile, as beginners and first bots do.
    Heaviest,
    Careless,
    /// Has forfeited, so the referee plays its first legal move.
    Absent,
}

const GUESSED: [Habit; 3] = [Habit::Skilled, Habit::Heaviest, Habit::Careless];
/// For each of those: how often it makes a move that it has no reason for.
const SLIPS: [f32; 3] = [0.1, 0.02, 1.0];

/// Our partner's, then our rivals': how likely each is before any play is seen.
const PRIORS: [[f32; 3]; 2] = [[0.9, 0.05, 0.05], [0.7, 0.25, 0.05]];

pub struct OpponentModel<'a> {
    turn: &'a Turn<'a>,
    sampler: &'a Sampler,
    policy: &'static Policy,
    /// For a play and a hand that it may have come from: how likely a skilled seat was to make it.
    /// Hands come up again and again, and this is most of what reading a deal costs.
    likelihoods: Vec<(u64, f32)>,
}

const REMEMBERED_BITS: u32 = 13;

/// A guessed deal, played up to now.
pub struct Reading {
    pub world: World,
    /// How well the deal explains the plays.
    pub weight: f32,
    /// Our partner's, then our rivals': how well each habit does.
    evidence: [[f32; 3]; 2],
}

impl<'a> OpponentModel<'a> {
    pub fn new(turn: &'a Turn<'a>, sampler: &'a Sampler) -> Self {
        Self {
            turn,
            sampler,
            policy: Policy::tuned(turn.mode()),
            likelihoods: vec![(0, 0.0); 1 << REMEMBERED_BITS],
        }
    }

    /// Gives up as soon as the weight, which only falls, is below `least_weight`. Adds the plays to `work`.
    pub fn read(&mut self, guess: &Guess, least_weight: f32, work: &mut u64) -> Option<Reading> {
        let (turn, mut evidence) = (self.turn, PRIORS);
        let weight = |evidence: &[[f32; 3]; 2]| {
            evidence.iter().map(|it| it.iter().sum::<f32>()).product::<f32>() * guess.weight
        };
        let sampler = self.sampler;
        let world = sampler.replay(guess, |world, played| {
            *work += 1;
            let (seat, legal) = (world.round.to_move(), world.round.legal());
            if seat == turn.seat() || turn.has_forfeited(seat) || legal.only().is_some() {
                return true;
            }
            let intended =
                [self.likelihood(world, played), f32::from(policy::heaviest(legal) == played), 0.0];
            let its_side = &mut evidence[usize::from(turn.mode().side_of(seat) != turn.side())];
            for habit in 0..GUESSED.len() {
                its_side[habit] *= (1.0 - SLIPS[habit]) * intended[habit] + SLIPS[habit] / legal.len() as f32;
            }
            weight(&evidence) >= least_weight
        })?;
        (weight(&evidence) >= least_weight).then(|| Reading { world, weight: weight(&evidence), evidence })
    }

    fn likelihood(&mut self, world: &World, played: Move) -> f32 {
        let key =
            u64::from(world.round.hand(world.round.to_move()).packed()) << 5 | played.tile.index() as u64;
        let slot = &mut self.likelihoods
            [(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - REMEMBERED_BITS)) as usize];
        if slot.0 != key {
            let mut appeals = self.policy.appeals_in(world, self.turn.rules());
            // Nobody plays just as our policy would, so its preferences are softened.
            appeals.iter_mut().for_each(|(_, appeal)| *appeal = appeal.sqrt());
            let appeal = appeals.iter().find(|(it, _)| *it == played).map_or(0.0, |(_, appeal)| *appeal);
            *slot = (key, appeal / appeals.iter().map(|(_, appeal)| appeal).sum::<f32>());
        }
        slot.1
    }

    /// A habit for each seat, as likely as the reading makes it.
    pub fn habits(&self, reading: &Reading, random: &mut Random) -> [Habit; 4] {
        let turn = self.turn;
        let mut guess =
            |evidence: [f32; 3]| policy::pick(&[0, 1, 2].map(|it| (GUESSED[it], evidence[it])), random);
        let guessed = reading.evidence.map(&mut guess);
        let mut habits = [Habit::Skilled; 4];
        for seat in turn.mode().seats().filter(|&seat| seat != turn.seat()) {
            let is_rival = turn.mode().side_of(seat) != turn.side();
            habits[seat.index()] =
                if turn.has_forfeited(seat) { Habit::Absent } else { guessed[usize::from(is_rival)] };
        }
        habits
    }
}

impl Habit {
    #[inline]
    pub fn choose(self, world: &World, policy: &Policy, rules: &Rules, random: &mut Random) -> Move {
        let legal = world.round.legal();
        match self {
            Self::Skilled => policy::pick(&policy.appeals_in(world, rules), random),
            Self::Heaviest => policy::heaviest(legal),
            Self::Careless => legal.pick(random.word()),
            Self::Absent => legal.pick(0),
        }
    }
}
