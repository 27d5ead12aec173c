//! The position that a game of `play --position` starts from.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ai::Sampler;
use crate::ai::position::position_line;
use crate::game::{Action, Deal, Game, GameRng, Move, PublicState, Purpose, RngKey, Seed, Turn};

/// A save has it as its line.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct StartPosition(Box<Turn<'static>>);

impl StartPosition {
    pub fn turn(&self) -> &Turn<'static> {
        &self.0
    }

    /// A deal that leads to this position, for the game with this `number`.
    pub fn deal(&self, seed: Seed, number: u64) -> Deal {
        let mode = self.0.mode();
        let mut random = RngKey::from(seed).stream(Purpose::Strategy, number);
        let sampled = Sampler::new(&self.0).ok().and_then(|sampler| sampler.uniform_deal(&mut random));
        let sampled = sampled.expect("some deal fits a position that was read");
        let hands = sampled.hands[..mode.seat_count()].iter().copied().collect();
        Deal::from_sets(mode, hands, sampled.boneyard).expect("a sampled deal is whole")
    }

    /// The game with this `number`, just before the position's round is dealt.
    pub fn before_deal(&self, number: u64) -> Game {
        Game::before_round(&PublicState { game: number, ..*self.0.public }, self.0.first_play().0)
    }

    /// The plays from the deal to the position.
    pub fn plays(&self) -> impl Iterator<Item = Move> {
        self.0.history().filter_map(|action| match action {
            Action::Play { tile, end, .. } => Some(Move { tile, end }),
            _ => None,
        })
    }

    /// Whether the first deal of `rng` leads to this position.
    pub fn follows_from(&self, mut rng: GameRng) -> bool {
        let mut game = self.before_deal(1);
        let mut is_legal =
            |play: Move| game.advance(&mut rng, |_| {}).is_some() && game.play(play.into(), |_| {}).is_ok();
        self.plays().all(&mut is_legal)
            && game.advance(&mut rng, |_| {}).is_some()
            && position_line(&Turn::of(&game, 0)) == position_line(&self.0)
    }
}

impl FromStr for StartPosition {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let turn = Turn::from_position(line).map_err(|error| error.to_string())?;
        if turn.mode().seats().any(|seat| turn.has_forfeited(seat)) {
            return Err(
                "a game cannot start with a seat that has forfeited; leave out `forfeited`".to_owned()
            );
        }
        Ok(Self(Box::new(turn)))
    }
}

impl TryFrom<String> for StartPosition {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        line.parse()
    }
}

impl From<StartPosition> for String {
    fn from(position: StartPosition) -> Self {
        position_line(&position.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Mode, Rules};

    #[test]
    fn every_turn_of_a_game_is_reached_from_its_line() {
        let house_rules = [&["max_rounds=6"][..], &["max_rounds=6", "opener=winner", "ties=stack"]];
        for (&mode, rules) in Mode::ALL.iter().flat_map(|mode| house_rules.map(|rules| (mode, rules))) {
            let mut game = Game::new(mode, Rules::default().with(rules).unwrap(), 1);
            let mut rng = GameRng::new(Seed(3).into(), 1, 1, None);
            while game.advance(&mut rng, |_| {}).is_some() {
                let (line, seed) = (position_line(&Turn::of(&game, 0)), Seed(game.turn_seed().into()));
                let position: StartPosition = line.parse().unwrap();
                let deals = [position.deal(seed, 1)].into();
                assert!(position.follows_from(GameRng::new(seed.into(), 1, 1, Some(deals))), "{line}");
                game.play(game.legal().pick(game.turn_seed()).into(), |_| {}).unwrap();
            }
        }
    }
}
