//! Tests over whole games, through the referee.

mod fairness;
mod rules;
mod secrecy;
mod strategies;

use std::cell::RefCell;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::game::{
    Attempt, DekabesRule, Event, FORMAT, Fault, GameRng, GameStart, Mode, OpenerRule, Rules, Seed,
    TeamBlockRule, TiesRule, Turn,
};
use crate::players::{Clock, Failure, Player, RefereeOptions, play_game};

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

    pub fn rng(self) -> GameRng {
        GameRng::new(Seed(self.seed).into(), 1, 1, None)
    }

    pub fn play(self, rng: GameRng, mut players: Vec<Box<dyn Player>>, observer: impl FnMut(&Event)) {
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
        play_game(start, rng, &mut players, RefereeOptions::default(), observer).unwrap();
    }

    /// A game of random moves, with a resignation about once in `patience` turns: its events and turns.
    pub fn random_game(self, patience: u32) -> (Vec<Event>, Vec<Turn<'static>>) {
        let turns = Rc::new(RefCell::new(Vec::new()));
        let players = self.mode.seats().map(|_| Box::new(Fickle(patience, Rc::clone(&turns))) as _).collect();
        let mut events = Vec::new();
        self.play(self.rng(), players, |event| events.push(event.clone()));
        (events, turns.take())
    }
}

struct Fickle(u32, Rc<RefCell<Vec<Turn<'static>>>>);

impl Player for Fickle {
    fn choose(&mut self, turn: &Turn, _: &mut Clock) -> Result<Attempt, Failure> {
        self.1.borrow_mut().push(turn.to_owned());
        if turn.seed().is_multiple_of(self.0) {
            return Err(Fault::resigned().into());
        }
        Ok(turn.legal().pick(turn.seed()).into())
    }
}
