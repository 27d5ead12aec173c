//! Tests over whole games, through the referee.

mod fairness;
mod positions;
mod rules;
mod secrecy;
mod strategies;
mod verdicts;

use std::cell::RefCell;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::arena::{Referee, Terms};
use crate::bots::{Clock, Failure, Player};
use crate::game::{
    Decision, DekabesRule, Event, Fault, GameRng, GameStart, Mode, OpenerRule, Rules, Seed, TeamBlockRule,
    TiesRule, Turn,
};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1804), failure_persistence: None, ..Config::default() }
}

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub mode: Mode,
    pub rules: Rules,
    pub seed: u64,
}

prop_compose! {
    pub fn any_setup()(
        mode in prop::sample::select(Mode::ALL),
        target in 1..6u32,
        opener in prop::sample::select(OpenerRule::ALL),
        dekabes in prop::sample::select(DekabesRule::ALL),
        team_block in prop::sample::select(TeamBlockRule::ALL),
        ties in prop::sample::select(TiesRule::ALL),
        max_rounds in 1..20u32,
        seed in any::<u64>(),
    ) -> Setup {
        Setup { mode, rules: Rules { target, opener, dekabes, team_block, ties, max_rounds }, seed }
    }
}

impl Setup {
    pub fn with_usual_rules(mode: Mode, seed: u64) -> Self {
        Self { mode, rules: Rules::default(), seed }
    }

    pub fn rng(self) -> GameRng {
        GameRng::new(Seed(self.seed).into(), 1, 1, None)
    }

    pub fn play(self, rng: GameRng, mut players: Vec<Box<dyn Player>>, observer: impl FnMut(&Event)) {
        let Self { mode, rules, seed } = self;
        let names = mode.seats().map(|seat| format!("p{seat}")).collect();
        let start = GameStart { seed: Some(Seed(seed)), ..GameStart::new(1, mode, rules, names) };
        Referee::start(start, rng, Terms::default(), &mut players, observer).play_on(&mut players).unwrap();
    }

    /// The events and turns of a game of random moves, with a resignation about once in `resigns_one_in` turns.
    pub fn random_game(self, resigns_one_in: u32) -> (Vec<Event>, Vec<Turn<'static>>) {
        let turns = Rc::new(RefCell::new(Vec::new()));
        let players = self
            .mode
            .seats()
            .map(|_| Box::new(RandomPlayer { resigns_one_in, turns: Rc::clone(&turns) }) as _)
            .collect();
        let mut events = Vec::new();
        self.play(self.rng(), players, |event| events.push(event.clone()));
        (events, turns.take())
    }
}

struct RandomPlayer {
    resigns_one_in: u32,
    /// Every turn that any seat was given.
    turns: Rc<RefCell<Vec<Turn<'static>>>>,
}

impl Player for RandomPlayer {
    fn choose(&mut self, turn: &Turn, _: &mut Clock) -> Result<Decision, Failure> {
        self.turns.borrow_mut().push(turn.to_owned());
        if turn.seed().is_multiple_of(self.resigns_one_in) {
            return Err(Fault::resigned().into());
        }
        Ok(turn.legal().pick(turn.seed()).into())
    }
}
