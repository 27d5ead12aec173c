//! The file that holds an unfinished game of `play`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::start_position::StartPosition;
use super::table_setup::{SeatHolder, TableSetup};
use crate::game::{Boneyard, Deal, Event, Game, GameRng, Hands, Move, Seed};
use crate::language::tr;
use crate::protocol::{BotOptions, write_event};
use crate::sys::{Error, Result, shown_path, versioned};
use crate::transcript::{Checker, Transcript};

/// More rounds than a person will play, and few enough for a save to stay small.
const MAX_DEALS: usize = 1000;

/// A game so far, and all that decides how it goes on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Save {
    #[serde(rename = "lineup")]
    pub setup: TableSetup,
    pub seed: Seed,
    pub game: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<StartPosition>,
    /// For each seat, the options that `--set` changed; empty without that flag.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<BotOptions>,
    /// Those given with `--deals`, or the one that was made to fit `position`.
    deals: Vec<(Hands, Boneyard)>,
    pub events: Vec<Event>,
    /// When it was last autosaved, since the Unix epoch. The first releases did not write it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved_ms: Option<u64>,
}

impl versioned::Contents for Save {
    /// Format 1 had no `position` and no `options`.
    const FORMAT: u64 = 2;
}

impl Save {
    pub fn new(setup: TableSetup, seed: Seed, deals: &[Deal]) -> Self {
        let deals = deals.iter().take(MAX_DEALS).map(|deal| (deal.hands(), deal.boneyard())).collect();
        Self {
            setup,
            seed,
            game: 1,
            position: None,
            options: Vec::new(),
            deals,
            events: Vec::new(),
            saved_ms: None,
        }
    }

    /// `setup` must have the position's mode and rules.
    pub fn at_position(setup: TableSetup, seed: Seed, position: StartPosition) -> Self {
        let deal = position.deal(seed, 1);
        Self { position: Some(position), ..Self::new(setup, seed, &[deal]) }
    }

    /// Who holds each seat, each bot with its options.
    pub fn seats(&self) -> Result<Vec<SeatHolder>> {
        let mut seats = self.setup.seats()?;
        for (holder, options) in seats.iter_mut().zip(&self.options) {
            if let SeatHolder::Bot(spec) = holder {
                spec.options.clone_from(options);
            }
        }
        Ok(seats)
    }

    /// The position that the game started from. Such a game has no transcript, which holds only whole games.
    pub fn position(&self) -> Option<&StartPosition> {
        self.position.as_ref()
    }

    /// Goes on to the next game. If there is a position, its unseen tiles are dealt again.
    pub fn next_game(&mut self) {
        self.game += 1;
        if let Some(deal) = self.position().map(|position| position.deal(self.seed, self.game)) {
            self.deals = vec![(deal.hands(), deal.boneyard())];
        }
    }

    /// The game just before its first deal.
    pub fn before_deal(&self) -> Game {
        match &self.position {
            Some(position) => position.before_deal(self.game),
            None => Game::new(self.setup.mode, self.setup.rules, self.game),
        }
    }

    /// The plays that lead to the position, which nobody at this table chose.
    pub fn given_plays(&self) -> Vec<Move> {
        self.position.iter().flat_map(StartPosition::plays).collect()
    }

    /// Reads a save, and checks its events against the rules and its seed.
    pub fn read(path: &Path) -> Result<Self> {
        let name = shown_path(path);
        let is_transcript =
            || path.is_file() && Transcript::open(path).is_ok_and(|mut it| it.read_to_end().is_ok());
        let save: Self = match versioned::read(path, &tr!("a-save")) {
            Err(_) if is_transcript() => {
                return Err(Error::Input(tr!("not-a-save", file = name)));
            }
            read => read?,
        };
        save.check().map_err(|problem| Error::Input(tr!("save-damaged", file = name, problem)))?;
        Ok(save)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        versioned::write(path, self)
    }

    /// Whether both are of one game, each at any moment of it.
    pub fn is_of_same_game(&self, other: &Self) -> bool {
        // The first event has the seed, the game's number, its rules and its players.
        self.events.first() == other.events.first()
            && self.deals == other.deals
            && self.setup.bots == other.setup.bots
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

    fn agrees_with(&self, position: &StartPosition, rng: GameRng) -> bool {
        let plays = self.events.iter().filter_map(|event| match *event {
            Event::Play { tile, end, .. } => Some(Move { tile, end }),
            _ => None,
        });
        (position.turn().mode(), *position.turn().rules()) == (self.setup.mode, self.setup.rules)
            && plays.collect::<Vec<_>>().starts_with(&self.given_plays())
            && position.follows_from(rng)
    }

    fn check(&self) -> Result<()> {
        let TableSetup { mode, rules, .. } = self.setup;
        let mut rng = self.rng()?;
        let mut checker = Checker::default();
        if self.position().is_some_and(|position| !self.agrees_with(position, rng.clone())) {
            return Err(Error::input("its position does not agree with its table, deal and moves"));
        }
        for (number, event) in (1..).zip(&self.events) {
            checker.accept(event).map_err(|problem| Error::Input(format!("event {number}: {problem}")))?;
            let is_of_this_game = match event {
                Event::GameStart(start) => {
                    checker = Checker::continuing(self.before_deal());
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

/// Has `write` put a copy of a game where the person asked. Returns what to tell the person.
pub fn save_copy(path: &Path, may_replace: bool, write: impl FnOnce(&Path) -> Result<()>) -> String {
    let file = shown_path(path);
    if path == Path::new("-") {
        return tr!("save-needs-a-file");
    }
    if path.symlink_metadata().is_ok() && !may_replace {
        return tr!("save-exists", file);
    }
    if let Some(folder) = path.parent().filter(|folder| *folder != Path::new("") && !folder.is_dir()) {
        return tr!("save-no-folder", folder = shown_path(folder));
    }
    match write(path) {
        Ok(()) => tr!("saved-to", file),
        Err(error) => tr!("save-failed", error),
    }
}
