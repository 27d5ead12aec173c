//! Recognizes a game that has been counted before, in another file or under another number.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::transcript::RecordedGame;
use crate::game::{Event, PerSeat};
use crate::protocol::{write_event, write_line};

type Hash = [u8; 16];

/// What makes two games the same.
pub struct GameKeys {
    /// The deals, and who had which seat.
    setup: Hash,
    /// That, and every move.
    moves: Hash,
    /// Whether the log says which versions of the bots played.
    has_fingerprints: bool,
}

#[derive(PartialEq, Eq)]
pub enum Repeat {
    /// The same moves, or the same versions of the bots in the same seats on the same deals.
    SameGame,
    /// The same names in the same seats on the same deals, but perhaps other versions, with other moves.
    SameDeals,
}

#[derive(Default)]
pub struct SeenGames {
    setups: HashSet<Hash>,
    fingerprinted_setups: HashSet<Hash>,
    moves: HashSet<Hash>,
}

impl GameKeys {
    pub fn of(game: &RecordedGame, entrants: PerSeat<usize>, has_fingerprints: bool) -> Self {
        let hash = |text: &[u8]| {
            std::array::from_fn({
                let digest = Sha256::digest(text);
                move |index| digest[index]
            })
        };
        // The first deal is there for `--deals`, and for games with no seed.
        let first_deal = game.events.iter().find(|event| matches!(event, Event::RoundStart(_)));
        let mut text = Vec::new();
        write_line(
            &mut text,
            &(game.start.seed, game.start.set.unwrap_or(game.start.game), entrants, first_deal),
        );
        let setup = hash(&text);
        game.events[1..].iter().for_each(|event| write_event(&mut text, event));
        Self { setup, moves: hash(&text), has_fingerprints }
    }
}

impl SeenGames {
    pub fn repeat_of(&self, game: &GameKeys) -> Option<Repeat> {
        if self.moves.contains(&game.moves)
            || game.has_fingerprints && self.fingerprinted_setups.contains(&game.setup)
        {
            return Some(Repeat::SameGame);
        }
        self.setups.contains(&game.setup).then_some(Repeat::SameDeals)
    }

    pub fn insert(&mut self, game: &GameKeys) {
        self.setups.insert(game.setup);
        self.fingerprinted_setups.extend(game.has_fingerprints.then_some(game.setup));
        self.moves.insert(game.moves);
    }
}
