//! One whole game out of a transcript.

use std::collections::BTreeSet;
use std::path::Path;

use super::Transcript;
use super::checker::Checker;
use crate::game::{Event, Game, GameStart, Note, Turn};
use crate::language::{listed, tr};
use crate::sys::{Error, Result, shown_path};
use crate::text::shortened;

/// A game's events, from `game_start` on. They have been checked against the rules.
#[derive(Clone, Debug)]
pub struct RecordedGame {
    pub start: GameStart,
    pub events: Vec<Event>,
    /// Whether its file has a `run` line, as the log of a match or a tournament does.
    pub is_of_a_run: bool,
}

impl Transcript {
    pub fn next_game(&mut self) -> Result<Option<RecordedGame>> {
        self.next_start()?.map(|start| self.read_game(start)).transpose()
    }

    /// Reads on to the next `game_start`.
    pub fn next_start(&mut self) -> Result<Option<GameStart>> {
        while let Some(event) = self.next_event()? {
            if let Event::GameStart(start) = event {
                return Ok(Some(*start));
            }
        }
        Ok(None)
    }

    /// Opens the file, and reads on to the start of the game with this number, or of its first.
    pub fn open_at(path: &Path, number: Option<u64>) -> Result<(Self, GameStart)> {
        let mut transcript = Self::open(path)?;
        let mut first = None;
        let mut last = 0;
        while let Some(start) = transcript.next_start()? {
            if number.is_none_or(|number| number == start.game) {
                return Ok((transcript, start));
            }
            first.get_or_insert(start.game);
            last = start.game;
        }
        let file = shown_path(path);
        let number = number.unwrap_or_default();
        let first = first.unwrap_or_default();
        Err(Error::Input(tr!("no-such-game", file, number, first, last)))
    }

    /// Opens the file, and reads on to the start of the first game that has a player with this name.
    pub fn open_at_player(path: &Path, name: &str) -> Result<(Self, GameStart)> {
        let mut transcript = Self::open(path)?;
        let mut others = BTreeSet::new();
        while let Some(start) = transcript.next_start()? {
            if start.players.iter().any(|player| player == name) {
                return Ok((transcript, start));
            }
            others.extend(start.players);
        }
        let file = shown_path(path);
        let others = shortened(&listed(others, "and"), 1000);
        Err(Error::Input(tr!("no-such-player", file, name = shortened(name, 100), others)))
    }

    /// The remaining events of the game in progress, `game_end` included.
    pub fn rest_of_game(&mut self) -> impl Iterator<Item = Result<Event>> {
        let mut is_over = false;
        std::iter::from_fn(move || {
            if is_over {
                return None;
            }
            let event = self.next_event().transpose()?;
            is_over = matches!(event, Ok(Event::GameEnd(_)) | Err(_));
            Some(event.map_err(Error::from))
        })
    }

    /// The game that has just begun with `start`.
    pub fn read_game(&mut self, start: GameStart) -> Result<RecordedGame> {
        let mut events = vec![Event::GameStart(Box::new(start.clone()))];
        for event in self.rest_of_game() {
            events.push(event?);
        }
        Ok(RecordedGame { start, events, is_of_a_run: self.has_header() })
    }
}

/// Fails unless the `round`, if one is given, is among the `rounds` of this `game`.
pub fn check_round(round: Option<u32>, game: u64, rounds: u32) -> Result<()> {
    match round.filter(|round| !(1..=rounds).contains(round)) {
        Some(round) => Err(Error::Input(tr!("no-such-round", game, round, rounds))),
        None => Ok(()),
    }
}

impl RecordedGame {
    /// The game with this number, or the file's first.
    pub fn find(path: &Path, number: Option<u64>) -> Result<Self> {
        let (mut transcript, start) = Transcript::open_at(path, number)?;
        transcript.read_game(start)
    }

    pub fn rounds(&self) -> u32 {
        self.events.iter().filter(|event| matches!(event, Event::RoundStart(_))).count() as u32
    }

    pub fn check_round(&self, round: Option<u32>) -> Result<()> {
        check_round(round, self.start.game, self.rounds())
    }

    /// The note on the play that answered this game's `turn`.
    pub fn note_at(&self, turn: &Turn) -> Option<&Note> {
        let is_own_play = |event: &&Event| matches!(event, Event::Play { seat, .. } if *seat == turn.seat());
        // A turn's `id` counts its seat's plays, from 1.
        self.events.iter().filter(is_own_play).nth((turn.own.id as usize).checked_sub(1)?)?.note()
    }

    /// Each event after `game_start`, with the game as it stood just before.
    pub fn steps(&self) -> impl Iterator<Item = (Game, &Event)> {
        let mut checker = Checker::default();
        self.events.iter().filter_map(move |event| {
            let before = checker.game().cloned();
            checker.accept(event).ok()?;
            Some((before?, event))
        })
    }
}
