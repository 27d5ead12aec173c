//! Accounts, games and ratings, in SQLite.

use std::fs::{File, TryLockError};
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, Row, params};
use sha2::{Digest, Sha256};
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use crate::game::{Event, Finish, Mode, Seat, Side};
use crate::protocol::lobby::{Standing, StoredGame};
use crate::sys::{Error, Result, random_bytes};
use crate::text::hex;

const SCHEMA_VERSION: u32 = 1;
const LADDER_ROWS: u32 = 200;
/// A page of games stops once it is this long.
const PAGE_BYTES: usize = 1 << 18;
/// A built-in never changes, so it anchors the ladder.
const BUILT_IN: WengLinRating = WengLinRating { rating: 25.0, uncertainty: 1.0 };
const STANDINGS: &str = "SELECT name, is_bot, rating, uncertainty, games, wins, dekabes, best_streak \
                         FROM standings JOIN accounts ON accounts.id = account WHERE mode = ?1";

type Stored<T> = rusqlite::Result<T>;

#[derive(Clone)]
pub struct Account {
    pub id: i64,
    pub name: String,
}

pub struct Finished<'a> {
    pub game: u64,
    pub mode: Mode,
    pub is_rated: bool,
    /// Per seat; `None` for a built-in.
    pub accounts: &'a [Option<i64>],
    pub events: &'a [Event],
    pub transcript: &'a str,
}

pub struct Store {
    database: Connection,
    pub server_id: String,
    /// At the time of opening.
    pub last_game: u64,
    _lock: File,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        let unusable = |cause| Error::path(format_args!("use {}", folder.display()), &cause);
        let lock = crate::sys::folders::make_private(folder)
            .and_then(|()| File::create(folder.join("lock")))
            .map_err(unusable)?;
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::Input(format!("another dekabes is serving {}", folder.display())));
        }
        let path = folder.join("dekabes.sqlite");
        let failed =
            |cause: rusqlite::Error| Error::Input(format!("cannot open {}: {cause}", path.display()));
        let database = Connection::open(&path).map_err(failed)?;
        match database.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(failed)? {
            0 => {
                let (schema, id) = (include_str!("schema.sql"), hex(&random_bytes::<8>()?));
                database
                    .execute_batch(&format!("BEGIN; {schema} INSERT INTO server VALUES ('{id}'); COMMIT;"))
                    .map_err(failed)?;
            }
            SCHEMA_VERSION => {}
            newer => {
                let path = path.display();
                return Err(Error::Input(format!(
                    "{path} has schema {newer}, and this dekabes reads schema {SCHEMA_VERSION}; upgrade it"
                )));
            }
        }
        // FULL, so that a result that was announced survives a power cut too.
        database
            .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
            .map_err(failed)?;
        let facts = "SELECT id, (SELECT coalesce(max(id), 0) FROM games) FROM server";
        let (server_id, last_game) = database
            .query_row(facts, [], |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64)))
            .map_err(failed)?;
        Ok(Self { database, server_id, last_game, _lock: lock })
    }

    /// The account with this name, and whether `token` is its own.
    pub fn find(&self, name_key: &str, token: &str) -> Stored<Option<(Account, bool)>> {
        let query = "SELECT id, name, token_sha256 = ?2 FROM accounts WHERE name_key = ?1";
        let read = |row: &Row| Ok((Account { id: row.get(0)?, name: row.get(1)? }, row.get(2)?));
        self.database.query_row(query, [name_key, &hashed(token)], read).optional()
    }

    pub fn create(&self, name: &str, name_key: &str, token: &str) -> Stored<Account> {
        let insert = "INSERT INTO accounts (name, name_key, token_sha256, is_bot) VALUES (?1, ?2, ?3, false)";
        self.database.execute(insert, [name, name_key, &hashed(token)])?;
        Ok(Account { id: self.database.last_insert_rowid(), name: name.to_owned() })
    }

    pub fn mark_as_bot(&self, account: i64) -> Stored<()> {
        self.database
            .execute("UPDATE accounts SET is_bot = true WHERE id = ?1 AND NOT is_bot", [account])
            .map(drop)
    }

    /// Best first, by the rating that a player almost surely has.
    pub fn ladder(&self, mode: Mode) -> Stored<Vec<Standing>> {
        let mut query = self
            .database
            .prepare_cached(&format!("{STANDINGS} ORDER BY rating - 3 * uncertainty DESC LIMIT ?2"))?;
        query.query_map(params![mode.name(), LADDER_ROWS], |row| standing(mode, row))?.collect()
    }

    pub fn games_of(&self, account: i64, after: u64) -> Stored<Vec<StoredGame>> {
        let query = "SELECT game, transcript FROM results JOIN games ON id = game WHERE account = ?1 AND game > ?2 ORDER BY game";
        let (mut query, mut page, mut bytes) = (self.database.prepare_cached(query)?, Vec::new(), 0);
        let mut rows = query.query([account, after.try_into().unwrap_or(i64::MAX)])?;
        while let Some(row) = rows.next()?.filter(|_| bytes < PAGE_BYTES) {
            let game = StoredGame { game: row.get::<_, i64>(0)? as u64, transcript: row.get(1)? };
            bytes += game.transcript.len();
            page.push(game);
        }
        Ok(page)
    }

    /// Stores the transcript, the results and the new ratings, all or none. Returns each seat's new standing.
    pub fn record(&mut self, finished: &Finished) -> Stored<Vec<Option<Standing>>> {
        let Finished { game, mode, is_rated, accounts, transcript, .. } = *finished;
        let change = self.database.transaction()?;
        let standing_of = |account: i64| {
            change
                .query_row(&format!("{STANDINGS} AND account = ?2"), params![mode.name(), account], |row| {
                    standing(mode, row)
                })
                .optional()
        };
        let rating_of = |&account: &Option<i64>| match account {
            Some(account) => Ok(standing_of(account)?
                .map_or_else(WengLinRating::new, |it| (it.rating, it.uncertainty).into())),
            None => Ok(BUILT_IN),
        };
        let after = finished.rerate(&accounts.iter().map(rating_of).collect::<Stored<Vec<_>>>()?);
        let insert = "INSERT INTO games (id, mode, is_rated, transcript) VALUES (?1, ?2, ?3, ?4)";
        change.execute(insert, params![game as i64, mode.name(), is_rated, transcript])?;
        let mut standings = vec![None; accounts.len()];
        for (seat, account) in mode.seats().filter_map(|seat| Some((seat, accounts[seat.index()]?))) {
            let has_won = finished.winner() == Some(mode.side_of(seat));
            change.execute(
                "INSERT INTO results VALUES (?1, ?2, ?3, ?4)",
                params![account, game as i64, seat.index() as u8, has_won],
            )?;
            if is_rated {
                let (WengLinRating { rating, uncertainty }, (dekabes, streak)) =
                    (after[seat.index()], finished.feats(seat));
                change.execute(
                    "INSERT INTO standings VALUES (?1, ?2, ?3, ?4, 1, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET rating = ?3, uncertainty = ?4, \
                     games = games + 1, wins = wins + ?5, dekabes = dekabes + ?6, best_streak = max(best_streak, ?7)",
                    params![mode.name(), account, rating, uncertainty, has_won, dekabes, streak],
                )?;
                standings[seat.index()] = standing_of(account)?;
            }
        }
        change.commit().map(|()| standings)
    }
}

impl Finished<'_> {
    fn winner(&self) -> Option<Side> {
        if let Some(Event::GameEnd(end)) = self.events.last() { end.winner } else { None }
    }

    /// The seat's own dekabès, and its side's best streak.
    fn feats(&self, seat: Seat) -> (u32, u32) {
        let ends = self
            .events
            .iter()
            .filter_map(|event| if let Event::RoundEnd(end) = event { Some(end) } else { None });
        let dekabes = ends
            .clone()
            .filter(|end| end.result == Finish::Dekabes && end.seat == Some(seat) && end.points > 0);
        (
            dekabes.count() as u32,
            ends.map(|end| end.streaks[self.mode.side_of(seat).index()]).max().unwrap_or(0),
        )
    }

    /// Per seat. The winner ranks first, and those who forfeited last.
    fn rerate(&self, before: &[WengLinRating]) -> Vec<WengLinRating> {
        let mode = self.mode;
        let has_forfeited = |side| {
            self.events
                .iter()
                .any(|it| matches!(it, Event::Forfeit { seat, .. } if mode.side_of(*seat) == side))
        };
        let rank = |side| {
            MultiTeamOutcome::new(if self.winner() == Some(side) {
                1
            } else {
                2 + usize::from(has_forfeited(side))
            })
        };
        let teams: Vec<Vec<WengLinRating>> =
            mode.sides().map(|side| mode.seats_of(side).map(|seat| before[seat.index()]).collect()).collect();
        let ranked: Vec<_> =
            teams.iter().zip(mode.sides()).map(|(team, side)| (&team[..], rank(side))).collect();
        let after = weng_lin_multi_team(&ranked, &WengLinConfig::new());
        mode.seats().map(|seat| after[mode.side_of(seat).index()][seat.index() / mode.side_count()]).collect()
    }
}

fn standing(mode: Mode, row: &Row) -> Stored<Standing> {
    let (name, bot, rating, uncertainty, games, wins, dekabes, best_streak) = row.try_into()?;
    Ok(Standing { mode, name, bot, rating, uncertainty, games, wins, dekabes, best_streak })
}

/// A token is 256 random bits, so it needs neither salt nor a slow hash.
fn hashed(token: &str) -> String {
    hex(&Sha256::digest(token))
}
