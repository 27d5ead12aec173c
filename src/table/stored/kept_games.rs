//! The finished games that `play` and `join` keep, when each ended, and which seats the people at this keyboard held.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::ai::Builtin;
use crate::game::Seat;
use crate::language::tr;
use crate::sys::{Error, Result, folders, is_same_file, versioned};
use crate::transcript::RecordedGame;

/// `people/NAME.json`, for the transcript `games/NAME.jsonl`. A transcript itself has only names, and no date.
#[derive(Default, Serialize, Deserialize)]
struct People {
    /// `None` for a transcript that was put in the folder by hand.
    seats: Option<Vec<Seat>>,
    /// Since the Unix epoch. The first release did not write it.
    finished_ms: Option<u64>,
}

impl versioned::Contents for People {}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct KeptGame {
    /// Since the Unix epoch.
    pub finished_ms: u64,
    pub file: PathBuf,
}

fn games_folder() -> PathBuf {
    folders::data().join("games")
}

pub fn game_file(name: &str) -> PathBuf {
    games_folder().join(format!("{name}.jsonl"))
}

fn people_file(name: &str) -> PathBuf {
    folders::data().join("people").join(format!("{name}.json"))
}

/// The name under which to keep `text`: `wanted`, or else `wanted_2` and so on, if another game has that. Numbers
/// come round again when a server's database, or a folder of saves, is restored.
pub fn name_to_keep(wanted: &str, text: &[u8], file_of: fn(&str) -> PathBuf) -> String {
    let has_another_game =
        |file: &Path| folders::has_contents(file) && !fs::read(file).is_ok_and(|kept| kept == text);
    let mut name = wanted.to_owned();
    let mut number = 1;
    while has_another_game(&file_of(&name)) {
        number += 1;
        name = format!("{wanted}_{number}");
    }
    name
}

/// A game that is kept twice has one file.
pub fn keep_game(name: &str, transcript: &[u8], seats: Vec<Seat>) -> Result<PathBuf> {
    // Listing them records the dates of older games, before a copy of the folder can lose those.
    kept_games();
    let name = name_to_keep(name, transcript, game_file);
    let file = game_file(&name);
    if !folders::has_contents(&file) {
        let people = People { seats: Some(seats), finished_ms: Some(now_ms()) };
        versioned::write(&people_file(&name), &people)?;
        folders::replace(&file, transcript)?;
    }
    Ok(file)
}

/// `server_id` must be fit for a file's name.
pub fn keep_online_game(server_id: &str, number: u64, transcript: &str, seat: Seat) -> Result<PathBuf> {
    keep_game(&format!("online-{server_id}-{number}-{seat}"), transcript.as_bytes(), vec![seat])
}

/// Oldest first.
pub fn kept_games() -> Vec<KeptGame> {
    let dated = |file: PathBuf| KeptGame { finished_ms: finished_ms(&file), file };
    let mut games: Vec<KeptGame> = folders::newest_first(&games_folder()).map(dated).collect();
    games.sort();
    games
}

/// A game that has no date gets that of its file, and has it from then on.
fn finished_ms(file: &Path) -> u64 {
    let Some((people_file, mut people)) = people_of(file) else { return modified_ms(file) };
    if let Some(recorded) = people.finished_ms {
        return recorded;
    }
    let finished_ms = *people.finished_ms.insert(modified_ms(file));
    // If it cannot be written, the next listing tries again.
    let _ = versioned::write(&people_file, &people);
    finished_ms
}

pub fn modified_ms(file: &Path) -> u64 {
    file.metadata().and_then(|metadata| metadata.modified()).map_or(0, milliseconds)
}

pub fn now_ms() -> u64 {
    milliseconds(SystemTime::now())
}

/// Since the Unix epoch.
fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

pub fn last_finished_game() -> Result<PathBuf> {
    kept_games().pop().map(|game| game.file).ok_or_else(|| Error::Input(tr!("no-finished-game")))
}

/// The seat of the one person at this keyboard in `game`, which was read from `file`.
pub fn own_seat(file: &Path, game: &RecordedGame) -> Option<Seat> {
    match recorded_seats(file) {
        Some(seats) => only(game.start.mode.seats().filter(|seat| seats.contains(seat))),
        None => only_person(game),
    }
}

/// The seat of the first person at this keyboard, if `file` is a game that we have kept.
pub fn recorded_seat(file: &Path) -> Option<Seat> {
    recorded_seats(file)?.first().copied()
}

fn recorded_seats(file: &Path) -> Option<Vec<Seat>> {
    let (_, people) = people_of(file)?;
    people.seats
}

/// Where the people of `file` are recorded, and what is there so far. `None` unless it is a game that we have kept,
/// or if that record cannot be read.
fn people_of(file: &Path) -> Option<(PathBuf, People)> {
    let name = file.file_stem()?.to_str().filter(|name| is_same_file(&game_file(name), file))?;
    let path = people_file(name);
    let people = match folders::has_contents(&path) {
        true => versioned::read(&path, "a list of seats").ok()?,
        false => People::default(),
    };
    Some((path, people))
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
