//! One table of a league: its transcript, and a cache of its results that spares reading that again.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::folder::{LeagueSettings, file_stem};
use crate::game::{Mode, PerSeat, Reason, Seat, Seed, Side};
use crate::records::stats::{GameRecord, SeatRecord, SideRecord};
use crate::records::transcript::{Log, ResumableLog, RunHeader};
use crate::sys::{Error, Result, shown_path};
use crate::text::hex;

const EXTENSIONS: [&str; 2] = [".jsonl", ".jsonl.zst"];
/// A cache with any other number is made again.
const CACHE_FORMAT: u32 = 1;

pub struct TableFile {
    pub log: PathBuf,
    cache: PathBuf,
}

/// A table's results. Entrants are given by their place in its `run` line.
#[derive(Default, Serialize, Deserialize)]
pub struct TableGames {
    format: u32,
    /// Of the transcript that this was made from.
    length: u64,
    games: Vec<CachedGame>,
    pub forfeits: Vec<CachedForfeit>,
}

/// A [`GameRecord`], without the names of its fields.
#[derive(Serialize, Deserialize)]
struct CachedGame(PerSeat<usize>, Option<Side>, u32, [[u32; 2]; 4], [[u32; 4]; 4]);

#[derive(Clone, Serialize, Deserialize)]
pub struct CachedForfeit {
    pub game: u64,
    pub seat: Seat,
    pub reason: Reason,
    pub detail: String,
    pub position: String,
}

impl TableFile {
    /// The table at which these bots meet, each given by its name and fingerprint, and the seed of its deals.
    pub fn of(
        league: &Path,
        settings: &LeagueSettings,
        bots: &[(&str, &str)],
        compresses: bool,
    ) -> (Self, Seed) {
        let listed = serde_json::to_vec(bots).expect("they are valid JSON");
        let secret =
            Sha256::new().chain_update(settings.seed.0.to_le_bytes()).chain_update(&listed).finalize();
        let names = bots.iter().map(|(name, _)| file_stem(name)).collect::<Vec<_>>().join("+");
        let stem = format!("{names}+{}", hex(&Sha256::digest(&listed)[..8]));
        let [plain, compressed] =
            EXTENSIONS.map(|extension| league.join("games").join(format!("{stem}{extension}")));
        let log = if plain.exists() || !(compresses || compressed.exists()) { plain } else { compressed };
        (Self::at(league, log), Seed(u64::from_le_bytes(*secret.first_chunk().expect("a hash has 32 bytes"))))
    }

    fn at(league: &Path, log: PathBuf) -> Self {
        let name = log.file_name().unwrap_or_default().to_string_lossy();
        Self { cache: league.join("cache").join(format!("{name}.cache")), log }
    }

    /// Mends each transcript that a killed run left, including those of versions that play no more.
    pub fn repair_all(league: &Path) -> Result<()> {
        let files = league.join("games").read_dir().into_iter().flatten().flatten();
        let logs =
            files.filter(|file| EXTENSIONS.iter().any(|it| file.file_name().to_string_lossy().ends_with(it)));
        logs.map(|file| Self::at(league, file.path()))
            .filter(|it| !it.cache.exists())
            .try_for_each(|it| it.read(None).map(drop))
    }

    /// The results of its whole games. If the transcript has to be read, it must be of the `expected` run.
    pub fn games(&self, expected: &RunHeader) -> Result<TableGames> {
        let Ok(file) = self.log.metadata() else { return Ok(TableGames::default()) };
        let cached =
            fs::read(&self.cache).ok().and_then(|text| serde_json::from_slice::<TableGames>(&text).ok());
        let is_current = |cached: &TableGames| (cached.format, cached.length) == (CACHE_FORMAT, file.len());
        cached.filter(|it| is_current(it) && it.fits(expected)).map_or_else(|| self.read(Some(expected)), Ok)
    }

    /// Opens the transcript to add to the `games` that it has. Until [`TableFile::save`], it counts as unfinished.
    pub fn extend(&self, games: &TableGames) -> Result<Log> {
        let _ = fs::remove_file(&self.cache);
        let mut log = Log::claim(&self.log, true)?;
        log.keep(games.length).map(|()| log)
    }

    /// Caches the results of all that the transcript holds.
    pub fn save(&self, games: &mut TableGames) -> Result<()> {
        (games.format, games.length) = (CACHE_FORMAT, self.log.metadata().map_or(0, |file| file.len()));
        let written = fs::write(&self.cache, serde_json::to_vec(games).expect("they are valid JSON"));
        written.map_err(|cause| Error::host(format_args!("write {}", shown_path(&self.cache)), &cause))
    }

    /// Reads the transcript, cuts off a half-written last game, and caches the results.
    fn read(&self, expected: Option<&RunHeader>) -> Result<TableGames> {
        let refuse = |problem: String| {
            Error::Input(format!(
                "{problem}; restore {}, or remove it to play that table again",
                shown_path(&self.log)
            ))
        };
        let mut games = TableGames::default();
        if let Some(mut log) = ResumableLog::open(&self.log).map_err(|error| refuse(error.to_string()))? {
            if let Some(difference) = expected.and_then(|expected| log.header.difference_from(expected)) {
                return Err(refuse(format!("a table's transcript is of another league: {difference}")));
            }
            while let Some(game) = log.next_game().map_err(|error| refuse(error.to_string()))? {
                let place = |name| log.header.names.iter().position(|listed| listed == name);
                let entrants = game.start.players.iter().map(place).collect::<Option<_>>();
                let Some(entrants) = entrants.filter(|_| game.start.game == games.count() + 1) else {
                    return Err(refuse(format!("a table's transcript lacks game {}", games.count() + 1)));
                };
                let forfeits = game
                    .forfeits()
                    .map(|(seat, it)| (seat, it.reason, it.detail, game.position_of_forfeit(seat)));
                games.add(&game.record(entrants), forfeits);
            }
            games.length = log.length().map_err(|error| refuse(error.to_string()))?;
        }
        if games.count() == 0 {
            // Lines that end in CR alone read as one unfinished line, which no kill would leave.
            if memchr::memmem::find(&fs::read(&self.log).unwrap_or_default(), b"}\r").is_some() {
                return Err(refuse("a table's transcript has lost its line ends".to_owned()));
            }
            let _ = fs::remove_file(&self.log);
            return Ok(TableGames::default());
        }
        drop(self.extend(&games)?);
        // The cache vouches that the transcript is this league's, which is known only if it was compared.
        if expected.is_some() {
            self.save(&mut games)?
        } else {
            drop(fs::write(&self.cache, ""))
        }
        Ok(games)
    }
}

impl TableGames {
    pub fn count(&self) -> u64 {
        self.games.len() as u64
    }

    /// Each forfeit is its seat, reason, detail and position.
    pub fn add(
        &mut self,
        record: &GameRecord,
        forfeits: impl Iterator<Item = (Seat, Reason, String, String)>,
    ) {
        let seats = record.seats.map(|seat| [seat.plays, seat.passes]);
        let sides = record.sides.map(|side| [side.rounds_won, side.points, side.dekabes, side.blocks_won]);
        self.games.push(CachedGame(record.entrants, record.winner, record.rounds, seats, sides));
        let game = record.game;
        self.forfeits.extend(forfeits.map(|(seat, reason, detail, position)| CachedForfeit {
            game,
            seat,
            reason,
            detail,
            position,
        }));
    }

    /// Each game with its forfeits, given the league's index for each of the table's entrants.
    pub fn records(
        &self,
        mode: Mode,
        entrants: &[usize],
    ) -> impl Iterator<Item = (GameRecord, &[CachedForfeit])> {
        let mut later = &self.forfeits[..];
        (1_u64..).zip(&self.games).map(move |(game, CachedGame(seating, winner, rounds, seats, sides))| {
            let forfeits;
            (forfeits, later) = later.split_at(later.partition_point(|forfeit| forfeit.game <= game));
            let mut record = GameRecord {
                game,
                set: Some(game.div_ceil(mode.side_count() as u64)),
                mode,
                entrants: seating.iter().map(|&place| entrants[place]).collect(),
                winner: *winner,
                rounds: *rounds,
                moves: 0,
                seats: seats.map(|[plays, passes]| SeatRecord { plays, passes, forfeit: None }),
                sides: sides.map(|[rounds_won, points, dekabes, blocks_won]| SideRecord {
                    rounds_won,
                    points,
                    dekabes,
                    blocks_won,
                }),
            };
            forfeits
                .iter()
                .for_each(|forfeit| record.seats[forfeit.seat.index()].forfeit = Some(forfeit.reason));
            (record, forfeits)
        })
    }

    /// Whether every seat and entrant in it exists, as they may not in a damaged cache.
    fn fits(&self, RunHeader { mode, names, .. }: &RunHeader) -> bool {
        let fits = |CachedGame(seating, winner, ..): &CachedGame| {
            seating.len() == mode.seat_count()
                && seating.iter().all(|&place| place < names.len())
                && winner.is_none_or(|side| side.index() < mode.side_count())
        };
        self.games.iter().all(fits)
            && self.forfeits.iter().all(|forfeit| forfeit.seat.index() < mode.seat_count())
    }
}
