//! The file that holds an unfinished game of `play`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::transcript::{Checker, Transcript};
use super::{TableSetup, versioned};
use crate::game::{Boneyard, Deal, Event, GameRng, Hands, Seed};
use crate::protocol::write_event;
use crate::sys::{Error, Result, shown_path};

/// More rounds than a person will play, and few enough for a save to stay small.
const MAX_DEALS: usize = 1000;

/// A game so far, and all that decides how it goes on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Save {
    #[serde(rename = "lineup")]
    pub setup: TableSetup,
    pub seed: Seed,
    pub game: u64,
    /// Those given with `--deals`.
    deals: Vec<(Hands, Boneyard)>,
    pub events: Vec<Event>,
}

impl Save {
    pub fn new(setup: TableSetup, seed: Seed, deals: &[Deal]) -> Self {
        let deals = deals.iter().take(MAX_DEALS).map(|deal| (deal.hands(), deal.boneyard())).collect();
        Self { setup, seed, game: 1, deals, events: Vec::new() }
    }

    /// Reads a save, and checks its events against the rules and its seed.
    pub fn read(path: &Path) -> Result<Self> {
        let name = shown_path(path);
        let is_transcript =
            || path.is_file() && Transcript::open(path).is_ok_and(|mut it| it.read_to_end().is_ok());
        let save: Self = match versioned::read(path, "a save") {
            Err(_) if is_transcript() => {
                return Err(Error::Input(format!(
                    "{name} holds finished games, which `dekabes replay` shows"
                )));
            }
            read => read?,
        };
        save.check().map_err(|problem| Error::Input(format!("{name} is damaged: {problem}")))?;
        Ok(save)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        versioned::write(path, self)
    }

    /// The game's deals and turn seeds, from its start.
    pub fn rng(&self) -> Result<GameRng> {
        let deals =
            self.deals.iter().map(|&(hands, boneyard)| Deal::from_sets(self.setup.mode, hands, boneyard));
        let deals = deals.collect::<Result<_, _>>().map_err(Error::input)?;
        Ok(GameRng::new(self.seed.into(), self.game, self.game, Some(deals)))
    }

    pub fn transcript(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.events.iter().for_each(|event| write_event(&mut text, event));
        text
    }

    fn check(&self) -> Result<()> {
        let TableSetup { mode, rules, .. } = self.setup;
        let (mut rng, mut checker) = (self.rng()?, Checker::default());
        for (number, event) in (1..).zip(&self.events) {
            checker.accept(event).map_err(|problem| Error::Input(format!("event {number}: {problem}")))?;
            let is_of_this_game = match event {
                Event::GameStart(start) => {
                    number == 1 && (start.mode, start.rules, start.game) == (mode, rules, self.game)
                }
                Event::RoundStart(start) => {
                    let deal = rng.next_deal(mode);
                    (start.hands, start.boneyard) == (deal.hands(), deal.boneyard())
                }
                _ => true,
            };
            if !is_of_this_game {
                return Err(Error::Input(format!(
                    "event {number} does not agree with the seed and the table"
                )));
            }
        }
        if (1..1 << 32).contains(&self.game) {
            Ok(())
        } else {
            Err(Error::input("its game number is out of range"))
        }
    }
}
