//! The finished games that `play` and `join` keep, and which seats the people at this keyboard held in each.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::transcript::RecordedGame;
use super::versioned;
use crate::ai::Builtin;
use crate::game::Seat;
use crate::language::tr;
use crate::sys::{Error, Result, folders, is_same_file};

/// `people/NAME.json`, for the transcript `games/NAME.jsonl`. A transcript itself has only names.
#[derive(Serialize, Deserialize)]
struct People {
    seats: Vec<Seat>,
}

impl versioned::Contents for People {}

pub fn games_folder() -> PathBuf {
    folders::data().join("games")
}

pub fn game_file(name: &str) -> PathBuf {
    games_folder().join(format!("{name}.jsonl"))
}

fn people_file(name: &str) -> PathBuf {
    folders::data().join("people").join(format!("{name}.json"))
}

pub fn keep_game(name: &str, transcript: &[u8], seats: Vec<Seat>) -> Result<PathBuf> {
    versioned::write(&people_file(name), &People { seats })?;
    folders::replace(&game_file(name), transcript).map(|()| game_file(name))
}

/// A game that is kept twice has one file. `server_id` must be fit for a file's name.
pub fn keep_online_game(server_id: &str, number: u64, transcript: &str, seat: Seat) -> Result<PathBuf> {
    keep_game(&format!("online-{server_id}-{number}-{seat}"), transcript.as_bytes(), vec![seat])
}

pub fn last_finished_game() -> Result<PathBuf> {
    folders::newest_first(&games_folder()).next().ok_or_else(|| Error::Input(tr!("no-finished-game")))
}

/// The seat of the one person at this keyboard in `game`, which was read from `file`.
pub fn own_seat(file: &Path, game: &RecordedGame) -> Option<Seat> {
    match people_in(file) {
        Some(People { seats }) => only(game.start.mode.seats().filter(|seat| seats.contains(seat))),
        None => only_person(game),
    }
}

/// The seat of the first person at this keyboard, if `file` is a game that we have kept.
pub fn recorded_seat(file: &Path) -> Option<Seat> {
    people_in(file)?.seats.first().copied()
}

fn people_in(file: &Path) -> Option<People> {
    let name = file.file_stem()?.to_str().filter(|name| is_same_file(&game_file(name), file))?;
    versioned::read(&people_file(name), "a list of seats").ok()
}

/// Going by names alone, it is the one `human`, or else, outside a match or tournament, the one player that is not a
/// built-in.
pub fn only_person(game: &RecordedGame) -> Option<Seat> {
    let names = || game.start.players.iter().map(|name| plain_name(name));
    let is_by_name = game.is_of_a_run || names().any(|name| name == "human");
    let is_person = |name: &str| if is_by_name { name == "human" } else { Builtin::parse(name).is_none() };
    only(game.start.mode.seats().zip(names()).filter(|(_, name)| is_person(name)).map(|(seat, _)| seat))
}

fn only(mut seats: impl Iterator<Item = Seat>) -> Option<Seat> {
    seats.next().filter(|_| seats.next().is_none())
}

/// A player's name without what tells its seats apart: `smart` for `smart#2` and `smart (built-in)`.
pub fn plain_name(player: &str) -> &str {
    let numbered = player.rsplit_once('#').filter(|(_, number)| number.parse::<u32>().is_ok());
    Builtin::name_within(player).or(numbered.map(|(name, _)| name)).unwrap_or(player)
}
