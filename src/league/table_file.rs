//! One table's transcript, and a cache of its results that spares reading that again.
//!
//! No transcript is ever deleted: one that is damaged, or whose conditions no longer hold, is moved to `aside`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::folder::name_part;
use super::settings::LeagueSettings;
use super::table_games::TableGames;
use crate::bots::Conditions;
use crate::game::Seed;
use crate::protocol::write_event;
use crate::sys::{Error, FileStamp, Result, checksum, file_hash, interrupt, shown_path};
use crate::text::{count, hex};
use crate::transcript::{Log, ResumableLog, RunHeader, Transcript};

const EXTENSIONS: [&str; 2] = [".jsonl", ".jsonl.zst"];
/// A cache with any other number is made again.
const CACHE_FORMAT: u32 = 3;
/// How much of a transcript's end is looked at in every run. A power cut can zero that, and leave the file's dates.
const TAIL_BYTES: u64 = 32;

/// Is told of each transcript that had to be mended.
pub type OnDamage<'a> = &'a (dyn Fn(String) + Sync);

pub struct TableFile<'a> {
    league: &'a Path,
    /// The transcript's name, without its extension.
    stem: String,
    pub log: PathBuf,
    on_damage: OnDamage<'a>,
}

/// What a transcript holds, if it is sound but for perhaps an unfinished last game.
#[derive(Default)]
struct Sound {
    header: Option<RunHeader>,
    games: TableGames,
    /// How much of the file those take.
    length: u64,
}

impl<'a> TableFile<'a> {
    /// The table at which these bots meet, each given by its name and fingerprint, and the seed of its deals.
    pub fn of(
        league: &'a Path,
        settings: &LeagueSettings,
        bots: &[(&str, &str)],
        compresses: bool,
        on_damage: OnDamage<'a>,
    ) -> (Self, Seed) {
        let listed = serde_json::to_vec(bots).expect("they are valid JSON");
        let secret =
            Sha256::new().chain_update(settings.seed.0.to_le_bytes()).chain_update(&listed).finalize();
        let seed = Seed(u64::from_le_bytes(*secret.first_chunk().expect("a hash has 32 bytes")));
        let names = bots.iter().map(|(name, _)| name_part(name)).collect::<Vec<_>>().join("+");
        let stem = format!("{names}+{}", hex(&Sha256::digest(&listed)[..8]));
        let [plain, compressed] =
            EXTENSIONS.map(|extension| league.join("games").join(format!("{stem}{extension}")));
        let is_compressed = !plain.exists() && (compresses || compressed.exists());
        let log = if is_compressed { compressed } else { plain };
        (Self { league, stem, log, on_damage }, seed)
    }

    /// Mends each transcript that a killed run left, including those of versions that play no more.
    pub fn repair_all(league: &'a Path, on_damage: OnDamage<'a>) -> Result<()> {
        let files: Vec<_> = league.join("games").read_dir().into_iter().flatten().flatten().collect();
        for file in files {
            let name = file.file_name().to_string_lossy().into_owned();
            let Some(stem) = EXTENSIONS.iter().find_map(|it| name.strip_suffix(it)) else { continue };
            let table = Self { league, stem: stem.to_owned(), log: file.path(), on_damage };
            if !table.cache().exists() {
                interrupt::check()?;
                if let Sound { header: Some(header), games, .. } = table.mended()? {
                    table.save(&header, &games)?;
                }
            }
        }
        Ok(())
    }

    /// The results of its whole games, which must be of the `expected` run.
    pub fn games(&self, expected: &RunHeader) -> Result<TableGames> {
        self.cached(expected).map_or_else(|| self.read(expected), Ok)
    }

    /// As [`Self::games`], but from the transcript itself.
    pub fn read(&self, expected: &RunHeader) -> Result<TableGames> {
        let Sound { header: Some(header), games, .. } = self.mended()? else {
            return Ok(TableGames::default());
        };
        if let Some(difference) = header.difference_from(expected) {
            return Err(Error::Input(format!(
                "{} is of another league: {difference}\nIf league.json has been changed, restore that. Otherwise \
                 restore the transcript, or remove it to play that table again",
                shown_path(&self.log)
            )));
        }
        self.save(expected, &games).map(|()| games)
    }

    /// Opens a transcript that has just been [read](Self::read), to add games. Until [`Self::save`], it counts as
    /// unfinished.
    pub fn extend(&self) -> Result<Log> {
        let _ = fs::remove_file(self.cache());
        let mut log = Log::claim(&self.log, true)?;
        let file = self.log.metadata().map_err(|cause| self.cannot("read", &cause))?;
        log.keep(file.len()).map(|()| log)
    }

    /// Caches the results of all that the transcript holds.
    pub fn save(&self, header: &RunHeader, games: &TableGames) -> Result<()> {
        let results = serde_json::to_string(games).expect("they are valid JSON");
        let seal = self.seal(header, &results).map_err(|cause| self.cannot("read", &cause))?;
        let written = fs::write(self.cache(), format!("{seal}\n{results}"));
        written.map_err(|cause| Error::host(format_args!("write {}", shown_path(&self.cache())), &cause))
    }

    /// Keeps the transcript with the others of its `conditions`, and returns where.
    pub fn set_aside(&self, conditions: Option<&Conditions>) -> Result<PathBuf> {
        self.move_to(&self.aside(&checksum(&conditions)))
    }

    /// Brings back the transcript that was set aside with these `conditions`, and says whether there was one.
    pub fn bring_back(&mut self, conditions: Option<&Conditions>) -> Result<bool> {
        let folder = self.aside(&checksum(&conditions));
        let names = EXTENSIONS.map(|extension| format!("{}{extension}", self.stem));
        let Some(name) = names.iter().find(|name| folder.join(name).exists()) else { return Ok(false) };
        self.log.set_file_name(name);
        fs::rename(folder.join(name), &self.log).map_err(|cause| self.cannot("bring back", &cause))?;
        Ok(true)
    }

    /// Begins the transcript anew with the games of `source`, up to any damage, and returns how many those are.
    /// They get the `header`, if one is given, in place of their own.
    pub fn copy_from(&self, source: &Path, header: Option<&RunHeader>) -> Result<u64> {
        let mut source = Transcript::open(source)?;
        let Ok(Some(own_header)) = source.read_header() else { return Ok(0) };
        let header = header.unwrap_or(own_header).clone();
        let mut log = Log::claim(&self.log, false)?;
        let mut copied = TableGames::default();
        while let Ok(Some(game)) = source.next_game()
            && copied.add_recorded(&header, &game).is_some()
        {
            let mut text = Vec::new();
            game.events.iter().for_each(|event| write_event(&mut text, event));
            log.append_games(&header, &text)?;
        }
        Ok(copied.count())
    }

    fn cached(&self, expected: &RunHeader) -> Option<TableGames> {
        let text = fs::read_to_string(self.cache()).ok()?;
        let (seal, results) = text.split_once('\n')?;
        if self.seal(expected, results).ok()? != seal {
            return None;
        }
        serde_json::from_str(results).ok()
    }

    /// A cache's first line. It vouches that the `results` are as they were written, and are those of this very
    /// transcript, which is of the run with this `header`.
    fn seal(&self, header: &RunHeader, results: &str) -> io::Result<String> {
        let mut file = File::open(&self.log)?;
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
        file.read_to_end(&mut tail)?;
        let sum = checksum(&(header.only_its_games(), FileStamp::of(&self.log), tail, results));
        Ok(format!(r#"{{"format":{CACHE_FORMAT},"checksum":"{sum}"}}"#))
    }

    /// Reads the transcript, and leaves it with nothing but its sound games. If it has none, it is gone.
    fn mended(&self) -> Result<Sound> {
        // A file that we may not read is not a damaged one.
        let length = match File::open(&self.log).and_then(|file| file.metadata()) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Sound::default()),
            found => found.map_err(|cause| self.cannot("read", &cause))?.len(),
        };
        let shown = shown_path(&self.log);
        match self.sound_part() {
            Some(sound) if sound.games.count() > 0 => {
                if sound.length < length {
                    let cut =
                        File::options().write(true).open(&self.log).and_then(|it| it.set_len(sound.length));
                    cut.map_err(|cause| self.cannot("write", &cause))?;
                    let games = count(sound.games.count(), "whole game");
                    (self.on_damage)(format!("{shown} had an unfinished end, and keeps {games}"));
                }
                Ok(sound)
            }
            _ => {
                let damaged = self.move_to(&self.aside(&format!("damaged-{:.16}", file_hash(&self.log))))?;
                let games = count(self.copy_from(&damaged, None)?, "sound game");
                (self.on_damage)(format!(
                    "{shown} was damaged, and keeps {games}. The damaged file is kept as {}",
                    shown_path(&damaged)
                ));
                Ok(self.sound_part().unwrap_or_default())
            }
        }
    }

    /// `None` if there is damage anywhere but at the very end.
    fn sound_part(&self) -> Option<Sound> {
        let mut log = ResumableLog::open(&self.log).ok()??;
        let mut games = TableGames::under(log.header.conditions.clone());
        while let Some(game) = log.next_game().ok()? {
            games.add_recorded(&log.header, &game)?;
        }
        Some(Sound { length: log.length().ok()?, header: Some(log.header), games })
    }

    fn move_to(&self, folder: &Path) -> Result<PathBuf> {
        let _ = fs::remove_file(self.cache());
        let moved = folder.join(self.log.file_name().unwrap_or_default());
        let done = fs::create_dir_all(folder).and_then(|()| fs::rename(&self.log, &moved));
        done.map(|()| moved).map_err(|cause| self.cannot("set aside", &cause))
    }

    fn aside(&self, folder: &str) -> PathBuf {
        self.league.join("aside").join(folder)
    }

    fn cache(&self) -> PathBuf {
        let name = self.log.file_name().unwrap_or_default().to_string_lossy();
        self.league.join("cache").join(format!("{name}.cache"))
    }

    fn cannot(&self, action: &str, cause: &io::Error) -> Error {
        Error::host(format_args!("{action} {}", shown_path(&self.log)), cause)
    }
}
