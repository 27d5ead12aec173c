//! Tests over whole games, through the referee.

mod fairness;
mod rules;
mod secrecy;
mod strategies;

use std::cell::RefCell;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::ai::Builtin;
use crate::chance::Chance;
use crate::event::{Event, FORMAT, Fault, GameStart, Seed};
use crate::players::{Clock, Failure, Player};
use crate::referee::{Conduct, play_game};
use crate::rules::{Attempt, DekabesRule, Mode, OpenerRule, Rules, TeamBlockRule, TiesRule};
use crate::view::Turn;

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
    pub fn plain(mode: Mode, seed: u64) -> Self {
        Self { mode, rules: Rules::default(), seed }
    }

    pub fn chance(self) -> Chance {
        Chance::new(Seed(self.seed).into(), 1, 1, None)
    }

    pub fn play(self, chance: Chance, mut players: Vec<Box<dyn Player>>, observer: impl FnMut(&Event)) {
        let Self { mode, rules, seed } = self;
        let names = mode.seats().map(|seat| format!("p{seat}")).collect();
        let start = GameStart {
            format: FORMAT,
            game: 1,
            set: None,
            mode,
            rules,
            seed: Some(Seed(seed)),
            players: names,
        };
        play_game(start, chance, &mut players, Conduct::default(), observer).unwrap();
    }

    /// A game of random moves, with a resignation about once in `patience` turns: its events and turns.
    pub fn random_game(self, patience: u32) -> (Vec<Event>, Vec<Turn<'static>>) {
        let turns = Rc::new(RefCell::new(Vec::new()));
        let players = self.mode.seats().map(|_| Box::new(Fickle(patience, Rc::clone(&turns))) as _).collect();
        let mut events = Vec::new();
        self.play(self.chance(), players, |event| events.push(event.clone()));
        (events, turns.take())
    }
}

struct Fickle(u32, Rc<RefCell<Vec<Turn<'static>>>>);

impl Player for Fickle {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        self.1.borrow_mut().push(turn.to_owned());
        if turn.seed().is_multiple_of(self.0) {
            return Err(Fault::resigned().into());
        }
        Player::choose(&mut Builtin::Random, turn, clock)
    }
}
