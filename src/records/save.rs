//! Games in progress and finished games, on disk.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::transcript::{Checker, Transcript};
use crate::game::{Boneyard, Deal, Event, GameRng, Hands, Mode, Rules, Seed};
use crate::players::BotSpec;
use crate::protocol::write_event;
use crate::sys::{Error, Result, folders, shown_path};

const FORMAT: u64 = 1;

/// Who plays what. By itself it is the file that `--save-defaults` writes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TableSetup {
    pub mode: Mode,
    pub rules: Rules,
    /// As they were typed.
    pub bots: Vec<String>,
    /// Where they were typed, for their paths' sake.
    pub folder: PathBuf,
}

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

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    contents: T,
}

fn write(path: &Path, contents: &impl Serialize) -> Result<()> {
    let text = serde_json::to_vec(&Versioned { format: FORMAT, contents });
    folders::replace(
        path,
        &text.map_err(|cause| Error::Input(format!("cannot write {}: {cause}", path.display())))?,
    )
}

fn read<T: serde::de::DeserializeOwned>(path: &Path, kind: &str) -> Result<T> {
    folders::read_json::<Versioned<T>>(path, kind, FORMAT).map(|file| file.contents)
}

impl TableSetup {
    pub fn defaults_file() -> PathBuf {
        folders::config().join("play.json")
    }

    pub fn defaults() -> Result<Self> {
        let path = Self::defaults_file();
        if path.exists() { read(&path, "a file of defaults") } else { Ok(Self::default()) }
    }

    pub fn save_as_defaults(&self) -> Result<()> {
        write(&Self::defaults_file(), self)
    }

    pub fn seats(&self) -> Result<Vec<SeatHolder>> {
        let person = |bot: &str| match bot.rsplit_once('=').unwrap_or(("human", bot)) {
            (label, spec) if spec.eq_ignore_ascii_case("human") => Some(crate::text::shortened(label, 64)),
            _ => None,
        };
        let unlisted = self.bots.iter().all(|bot| person(bot).is_none()).then_some("human");
        let mut listed: Vec<&str> =
            unlisted.into_iter().chain(self.bots.iter().map(String::as_str)).collect();
        let seats = self.mode.seat_count();
        if listed.len() > seats {
            return Err(Error::Input(format!(
                "{} has {seats} seats, and with you that is {} players",
                self.mode,
                listed.len()
            )));
        }
        listed.resize(seats, "smart");
        let folder = if std::env::current_dir().is_ok_and(|here| here == self.folder) {
            Path::new("")
        } else {
            &self.folder
        };
        listed
            .into_iter()
            .map(|bot| {
                Ok(match person(bot) {
                    Some(name) => SeatHolder::Person(name),
                    None => SeatHolder::Bot(BotSpec::parse_in(bot, folder)?),
                })
            })
            .collect()
    }
}

/// A game so far, and all that decides how it goes on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Save {
    pub lineup: TableSetup,
    pub seed: Seed,
    pub game: u64,
    /// Those of `--deals`.
    deals: Vec<(Hands, Boneyard)>,
    pub events: Vec<Event>,
}

impl Save {
    pub fn new(lineup: TableSetup, seed: Seed, deals: &[Deal]) -> Self {
        // No sitting is that long, and a save must stay small.
        let deals = deals.iter().take(1000).map(|deal| (deal.hands(), deal.boneyard())).collect();
        Self { lineup, seed, game: 1, deals, events: Vec::new() }
    }

    /// The newest of the saves that `play` made by itself, and the one before it.
    pub fn newest() -> Result<(PathBuf, Option<PathBuf>)> {
        let mut saves = folders::oldest_first(&saves());
        let newest = saves
            .pop()
            .ok_or_else(|| Error::input("there is no game to resume; `dekabes play` starts one"))?;
        Ok((newest, saves.pop()))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let is_transcript =
            || path.is_file() && Transcript::open(path).is_ok_and(|mut it| it.read_to_end().is_ok());
        let save: Self = read(path, "a save").map_err(|error| match shown_path(path) {
            name if is_transcript() => {
                Error::Input(format!("{name} holds finished games, which `dekabes replay` shows"))
            }
            _ => error,
        })?;
        save.check()
            .map_err(|problem| Error::Input(format!("{} is damaged: {problem}", shown_path(path))))?;
        Ok(save)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write(path, self)
    }

    pub fn rng(&self) -> Result<GameRng, String> {
        let deals =
            self.deals.iter().map(|&(hands, boneyard)| Deal::from_sets(self.lineup.mode, hands, boneyard));
        Ok(GameRng::new(self.seed.into(), self.game, self.game, Some(deals.collect::<Result<_, _>>()?)))
    }

    pub fn transcript(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.events.iter().for_each(|event| write_event(&mut text, event));
        text
    }

    fn check(&self) -> Result<(), String> {
        let (TableSetup { mode, rules, .. }, mut rng, mut checker) =
            (&self.lineup, self.rng()?, Checker::default());
        for (index, event) in self.events.iter().enumerate() {
            checker.accept(event).map_err(|problem| format!("event {}: {problem}", index + 1))?;
            let is_of_this_game = match event {
                Event::GameStart(start) => {
                    index == 0 && (start.mode, start.rules, start.game) == (*mode, *rules, self.game)
                }
                Event::RoundStart(start) => {
                    Deal::from_sets(*mode, start.hands, start.boneyard) == Ok(rng.next_deal(*mode))
                }
                _ => true,
            };
            if !is_of_this_game {
                return Err(format!("event {} does not agree with the seed and the table", index + 1));
            }
        }
        if (1..1 << 32).contains(&self.game) {
            Ok(())
        } else {
            Err("its game number is out of range".to_owned())
        }
    }
}

/// One game's place in the data folder: first as a save, then as a transcript.
pub struct SaveSlot(String);

impl SaveSlot {
    /// The shelf of a save that `play` made by itself.
    pub fn of(path: &Path) -> Option<Self> {
        let slot = Self(path.file_stem()?.to_str()?.to_owned());
        (slot.save_file().canonicalize().ok()? == path.canonicalize().ok()?).then_some(slot)
    }

    /// Takes a number that no other game has, and saves there.
    pub fn claim(save: &Save) -> Result<Self> {
        let failed = |cause| Error::path(format_args!("write in {}", saves().display()), &cause);
        folders::make_private(&saves()).map_err(failed)?;
        for slot in
            (1..).map(|number: u64| Self(number.to_string())).filter(|slot| !slot.game_file().exists())
        {
            match File::create_new(slot.save_file()) {
                Ok(_) => return save.write(&slot.save_file()).map(|()| slot),
                Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(failed(cause)),
            }
        }
        unreachable!("there is always another number")
    }

    pub fn save_file(&self) -> PathBuf {
        saves().join(format!("{}.json", self.0))
    }

    /// Turns the save into a transcript, and returns where that is.
    pub fn finish(self, save: &Save) -> Result<PathBuf> {
        folders::replace(&self.game_file(), &save.transcript())?;
        // A save left behind would only replay the game's last moves.
        let _ = std::fs::remove_file(self.save_file());
        Ok(self.game_file())
    }

    fn game_file(&self) -> PathBuf {
        folders::data().join(format!("games/{}.jsonl", self.0))
    }
}

fn saves() -> PathBuf {
    folders::data().join("saves")
}

pub fn last_finished_game() -> Result<PathBuf> {
    folders::oldest_first(&folders::data().join("games"))
        .pop()
        .ok_or_else(|| Error::input("name a transcript; no game of `dekabes play` has been finished yet"))
}
