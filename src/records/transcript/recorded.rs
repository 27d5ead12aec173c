//! One whole game out of a transcript.

use std::path::Path;

use super::Transcript;
use super::checker::Checker;
use crate::game::{Event, Game, GameStart};
use crate::sys::{Error, Result, shown_path};

/// A game's events, from `game_start` on. They have been checked against the rules.
#[derive(Clone, Debug)]
pub struct RecordedGame {
    pub start: GameStart,
    pub events: Vec<Event>,
}

impl Transcript {
    pub fn next_game(&mut self) -> Result<Option<RecordedGame>> {
        let Some(Event::GameStart(start)) = self.next_event()? else { return Ok(None) };
        let mut game = RecordedGame { start: (*start).clone(), events: vec![Event::GameStart(start)] };
        while let Some(event) = self.next_event()? {
            let is_last = matches!(event, Event::GameEnd(_));
            game.events.push(event);
            if is_last {
                break;
            }
        }
        Ok(Some(game))
    }
}

impl RecordedGame {
    /// The game with this number, or the file's first.
    pub fn find(path: &Path, number: Option<u64>) -> Result<Self> {
        let mut transcript = Transcript::open(path)?;
        let mut numbers = None;
        while let Some(game) = transcript.next_game()? {
            if number.is_none_or(|number| number == game.start.game) {
                return Ok(game);
            }
            numbers = Some((numbers.map_or(game.start.game, |(first, _)| first), game.start.game));
        }
        let (first, last) = numbers.unwrap_or_default();
        let (file, number) = (shown_path(path), number.unwrap_or_default());
        Err(Error::Input(format!("{file} has no game {number}: its games run from {first} to {last}")))
    }

    pub fn rounds(&self) -> u32 {
        self.events.iter().filter(|event| matches!(event, Event::RoundStart(_))).count() as u32
    }

    /// Fails if a round is asked for that the game does not have.
    pub fn check_round(&self, round: Option<u32>) -> Result<()> {
        match round.filter(|round| !(1..=self.rounds()).contains(round)) {
            Some(round) => Err(Error::Input(format!(
                "game {} has no round {round}: it has {}",
                self.start.game,
                self.rounds()
            ))),
            None => Ok(()),
        }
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
