//! A person's results and accuracy over the games that are kept, for `play --stats`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::kept_games::{KeptGame, own_seat, plain_name};
use crate::ai::Builtin;
use crate::game::{Event, GameEnd, Mode, Seat};
use crate::sys::{Error, Result, file_hash, folders, interrupt, lines_of_bytes, versioned};
use crate::table::lobby::name_key;
use crate::table::review::{Accuracy, PLAYERS_EFFORT, Review};
use crate::transcript::{RecordedGame, Transcript};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerOutcome {
    Won,
    Lost,
    Forfeited,
    NoWinner,
}

impl PlayerOutcome {
    pub fn of(game: &RecordedGame, own: Seat) -> Self {
        for event in &game.events {
            match *event {
                Event::Forfeit { seat, .. } if seat == own => return Self::Forfeited,
                Event::GameEnd(GameEnd { winner: Some(side), .. }) => {
                    return if side == game.start.mode.side_of(own) { Self::Won } else { Self::Lost };
                }
                _ => {}
            }
        }
        Self::NoWinner
    }
}

/// `None` unless it is a legal game.
pub fn server_game(transcript: &str) -> Option<RecordedGame> {
    Transcript::new(lines_of_bytes("the server's transcript", transcript.into())).next_game().ok()?
}

pub fn seat_of_name(game: &RecordedGame, name: &str) -> Option<Seat> {
    let key = name_key(name).ok()?;
    Seat::new(game.start.players.iter().position(|player| name_key(player).is_ok_and(|it| it == key))?)
}

/// A server's game, and the player's seat in it. `None` unless it is a legal game with this player in it.
pub fn own_game(name: &str, transcript: &str) -> Option<(RecordedGame, Seat)> {
    let game = server_game(transcript)?;
    seat_of_name(&game, name).map(|seat| (game, seat))
}

/// How many rounds each side won, like `9-6`, with the side of `own` first.
pub fn rounds_won(game: &RecordedGame, own: Seat) -> String {
    let mode = game.start.mode;
    let won_by = |side| {
        let is_won = |event: &&Event| matches!(event, Event::RoundEnd(end) if end.winner == Some(side) && end.points > 0);
        game.events.iter().filter(is_won).count().to_string()
    };
    let others = mode.sides().filter(|&side| side != mode.side_of(own));
    [mode.side_of(own)].into_iter().chain(others).map(won_by).collect::<Vec<_>>().join("-")
}

pub struct OwnGame {
    pub file: PathBuf,
    /// Since the Unix epoch.
    pub finished_ms: u64,
    pub mode: Mode,
    pub opponents: BTreeSet<String>,
    pub outcome: PlayerOutcome,
    pub rounds_won: String,
    pub accuracy: Accuracy,
}

#[derive(Default)]
pub struct OwnRecord {
    /// Oldest first.
    pub games: Vec<OwnGame>,
    /// How many games have no one person of ours in them, as when two shared the keyboard.
    pub without_one_person: usize,
    pub unreadable: Vec<Error>,
}

impl OwnRecord {
    /// `on_game` is called as each is done, since grading one can take a few seconds.
    pub fn read(kept: &[KeptGame], on_game: impl Fn()) -> Result<Self> {
        let mut record = Self::default();
        for game in kept {
            match OwnGame::read(game) {
                Ok(Some(game)) => record.games.push(game),
                Ok(None) => record.without_one_person += 1,
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => record.unreadable.push(error),
            }
            on_game();
        }
        Ok(record)
    }
}

impl OwnGame {
    fn read(&KeptGame { ref file, finished_ms }: &KeptGame) -> Result<Option<Self>> {
        let game = RecordedGame::find(file, None)?;
        let Some(seat) = own_seat(file, &game) else { return Ok(None) };
        let mode = game.start.mode;
        let rivals = mode.seats().filter(|&other| mode.side_of(other) != mode.side_of(seat));
        Ok(Some(Self {
            file: file.to_owned(),
            finished_ms,
            mode,
            opponents: rivals
                .map(|rival| plain_name(&game.start.players[rival.index()]).to_owned())
                .collect(),
            outcome: PlayerOutcome::of(&game, seat),
            rounds_won: rounds_won(&game, seat),
            accuracy: cached_accuracy(&file_hash(file), &game, seat)?,
        }))
    }
}

impl versioned::Contents for Accuracy {}

/// What `review` gives for the game. It is worked out once for each version of the expert.
fn cached_accuracy(hash: &str, game: &RecordedGame, seat: Seat) -> Result<Accuracy> {
    let version = Builtin::Expert(PLAYERS_EFFORT).version();
    let file = folders::cache().join("accuracy").join(format!("{hash}-{seat}-{version}.json"));
    versioned::read(&file, "an accuracy").or_else(|_| {
        let accuracy = Review::of(game, seat, None, PLAYERS_EFFORT).accuracy;
        // An interrupt cuts the searches short.
        interrupt::check()?;
        // If it cannot be written, it is only worked out again.
        let _ = versioned::write(&file, &accuracy);
        Ok(accuracy)
    })
}
