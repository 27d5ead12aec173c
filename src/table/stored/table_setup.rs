//! The mode, rules and players of `play`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::bots::BotSpec;
use crate::game::{Mode, Rules, Seat};
use crate::language::{is_word_for, tr};
use crate::sys::{Error, Result, find_program, folders, versioned};
use crate::text::printable;

/// Part of every save, and all of the file that `--save-defaults` writes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TableSetup {
    pub mode: Mode,
    pub rules: Rules,
    /// The players as they were typed, any `human` included.
    pub bots: Vec<String>,
    /// The folder that their relative paths start from.
    pub folder: PathBuf,
}

impl versioned::Contents for TableSetup {}

#[allow(clippy::large_enum_variant, reason = "a table has at most four")]
pub enum SeatHolder {
    /// With their name.
    Person(String),
    Bot(BotSpec),
}

impl SeatHolder {
    pub fn bot(&self) -> Option<&BotSpec> {
        if let Self::Bot(spec) = self { Some(spec) } else { None }
    }
}

impl TableSetup {
    pub fn defaults_file() -> PathBuf {
        folders::config().join("play.json")
    }

    pub fn defaults() -> Result<Self> {
        let path = Self::defaults_file();
        if folders::has_contents(&path) {
            versioned::read(&path, "a file of defaults")
        } else {
            Ok(Self::default())
        }
    }

    pub fn save_as_defaults(&self) -> Result<()> {
        versioned::write(&Self::defaults_file(), self)
    }

    /// Drops players from the end of the list until the rest fit the mode.
    pub fn drop_extra_players(&mut self) {
        while self.players().len() > self.mode.seat_count() {
            self.bots.pop();
        }
    }

    /// Who holds each seat. `smart` takes those that are left over.
    pub fn seats(&self) -> Result<Vec<SeatHolder>> {
        let players = self.player_per_seat()?;
        let is_here = std::env::current_dir().is_ok_and(|here| here == self.folder);
        let folder = if is_here { Path::new("") } else { &self.folder };
        let holder = |player| match person_name(player) {
            Some(name) => Ok(SeatHolder::Person(name)),
            None => BotSpec::parse_in(player, folder).map(SeatHolder::Bot),
        };
        players.into_iter().map(holder).collect()
    }

    /// The seats that people hold.
    pub fn people(&self) -> Vec<Seat> {
        let players = self.mode.seats().zip(self.players());
        players.filter(|(_, player)| person_name(player).is_some()).map(|(seat, _)| seat).collect()
    }

    /// Gives the seat of every other person to `smart`.
    pub fn keep_only_person(&mut self, kept: Seat) {
        let player = |(seat, player): (Seat, &str)| {
            if seat != kept && person_name(player).is_some() { "smart" } else { player }.to_owned()
        };
        self.bots = self.mode.seats().zip(self.players()).map(player).collect();
    }

    /// Lists these players, as typed in the current folder. A level becomes its built-in, unless a file has its name.
    pub fn set_players(&mut self, typed: &[String]) {
        let resolved = |player: &String| {
            let (label, word) = player.split_at(player.find('=').map_or(0, |at| at + 1));
            let is_a_file =
                Path::new(word).exists() || find_program(word.as_ref(), Path::new(""), None).is_some();
            match builtin_at_level(word) {
                Some(builtin) if !is_a_file => format!("{label}{builtin}"),
                _ => player.clone(),
            }
        };
        self.bots = typed.iter().map(resolved).collect();
        self.folder = std::env::current_dir().unwrap_or_default();
    }

    /// Turns the table until the first person listed is in `seat`.
    pub fn move_person_to(&mut self, seat: Seat) -> Result<()> {
        let mut players: Vec<String> = self.player_per_seat()?.into_iter().map(String::from).collect();
        let person = players.iter().position(|player| person_name(player).is_some());
        players.rotate_left(person.expect("a person is always seated"));
        players.rotate_right(seat.index());
        self.bots = players;
        Ok(())
    }

    fn player_per_seat(&self) -> Result<Vec<&str>> {
        let mut players = self.players();
        let seats = self.mode.seat_count();
        if players.len() > seats {
            return Err(Error::Input(tr!(
                "too-many-players",
                mode = self.mode,
                seats,
                players = players.len()
            )));
        }
        players.resize(seats, "smart");
        Ok(players)
    }

    /// Those listed, after a person in seat 0 if the list has none.
    fn players(&self) -> Vec<&str> {
        let unlisted = self.bots.iter().all(|bot| person_name(bot).is_none()).then_some("human");
        unlisted.into_iter().chain(self.bots.iter().map(String::as_str)).collect()
    }
}

/// The built-in for `easy`, `medium` or `hard`, in any language.
pub fn builtin_at_level(word: &str) -> Option<&'static str> {
    let levels = [("level-easy", "greedy"), ("level-medium", "smart"), ("level-hard", "expert")];
    levels.into_iter().find(|(id, _)| is_word_for(id, word)).map(|(_, builtin)| builtin)
}

/// The name in `human` or `NAME=human`.
fn person_name(player: &str) -> Option<String> {
    let (name, spec) = player.rsplit_once('=').unwrap_or(("human", player));
    spec.eq_ignore_ascii_case("human").then(|| printable(name))
}
