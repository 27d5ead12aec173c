//! The SQL for accounts, games and ratings.

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use sha2::{Digest, Sha256};
use skillratings::weng_lin::WengLinRating;

use super::finished_game::FinishedGame;
use super::participant::AccountId;
use crate::game::Mode;
use crate::table::lobby::{Standing, StoredGame, name_key};
use crate::text::hex;

const LADDER_ROWS: u32 = 200;
/// A page of games stops once it is this long.
const PAGE_BYTES: usize = 1 << 18;
/// A built-in's rating is fixed, which keeps everyone else's from drifting.
const BUILT_IN: WengLinRating = WengLinRating { rating: 25.0, uncertainty: 1.0 };
const STANDINGS: &str = "SELECT name, is_bot, rating, uncertainty, games, wins, dekabes, best_streak \
                         FROM standings JOIN accounts ON accounts.id = account WHERE mode = ?1";

pub struct Account {
    pub id: AccountId,
    pub name: String,
}

/// One connection. Each method that writes takes `&mut self`, and does all of its work or none.
pub struct Store {
    database: Connection,
}

impl Store {
    pub fn new(database: Connection) -> Self {
        Self { database }
    }

    /// The account with this name, and whether `token` is its own.
    pub fn find_account(&self, name_key: &str, token: &str) -> rusqlite::Result<Option<(Account, bool)>> {
        let query = "SELECT id, name, token_sha256 = ?2 FROM accounts WHERE name_key = ?1";
        let read = |row: &Row| Ok((Account { id: row.get(0)?, name: row.get(1)? }, row.get(2)?));
        self.database.query_row(query, [name_key, &hashed(token)], read).optional()
    }

    /// `None` if the name is taken.
    pub fn create_account(
        &mut self,
        name: &str,
        name_key: &str,
        token: &str,
    ) -> rusqlite::Result<Option<Account>> {
        let insert = "INSERT INTO accounts (name, name_key, token_sha256, is_bot) VALUES (?1, ?2, ?3, false) \
                      ON CONFLICT (name_key) DO NOTHING";
        let is_new = self.database.execute(insert, params![name, name_key, hashed(token)])? == 1;
        Ok(is_new.then(|| Account { id: self.database.last_insert_rowid(), name: name.to_owned() }))
    }

    /// Moves all that is in the write-ahead log into the main file, and empties the log. While another program is
    /// using the database, it may leave the log as it is.
    pub fn checkpoint(&mut self) -> rusqlite::Result<()> {
        self.database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
    }

    /// Best first, by rating less three times its uncertainty.
    pub fn ladder(&self, mode: Mode) -> rusqlite::Result<Vec<Standing>> {
        let mut query = self
            .database
            .prepare_cached(&format!("{STANDINGS} ORDER BY rating - 3 * uncertainty DESC LIMIT ?2"))?;
        query.query_map(params![mode.name(), LADDER_ROWS], |row| standing(mode, row))?.collect()
    }

    /// Of those of the `names` that have played a rated game.
    pub fn standings_of(&self, mode: Mode, names: &[String]) -> rusqlite::Result<Vec<Standing>> {
        let mut query = self.database.prepare_cached(&format!("{STANDINGS} AND name_key = ?2"))?;
        let find = |key: String| {
            query.query_row([mode.name(), &key], |row| standing(mode, row)).optional().transpose()
        };
        names.iter().filter_map(|name| name_key(name).ok()).filter_map(find).collect()
    }

    pub fn game(&self, number: u64) -> rusqlite::Result<Option<StoredGame>> {
        let read = |row: &Row| Ok(StoredGame { game: number, transcript: row.get(0)? });
        self.database
            .query_row("SELECT transcript FROM games WHERE id = ?1", [number as i64], read)
            .optional()
    }

    /// One page of the account's games with numbers above `after`: oldest first, or newest first from `before`.
    pub fn games_of(
        &self,
        account: AccountId,
        after: u64,
        before: Option<u64>,
    ) -> rusqlite::Result<Vec<StoredGame>> {
        let order = if before.is_some() { "DESC" } else { "ASC" };
        let query = format!(
            "SELECT game, transcript FROM results JOIN games ON id = game \
             WHERE account = ?1 AND game > ?2 AND game < ?3 ORDER BY game {order}"
        );
        let (mut query, mut page, mut bytes) = (self.database.prepare_cached(&query)?, Vec::new(), 0);
        let [after, before] = [after, before.unwrap_or(u64::MAX)].map(|it| it.try_into().unwrap_or(i64::MAX));
        let mut rows = query.query([account, after, before])?;
        while let Some(row) = rows.next()?.filter(|_| bytes < PAGE_BYTES) {
            let game = StoredGame { game: row.get::<_, i64>(0)? as u64, transcript: row.get(1)? };
            bytes += game.transcript.len();
            page.push(game);
        }
        Ok(page)
    }

    /// Stores the transcript, the results and the new ratings, all or none. Returns each seat's new standing,
    /// and the change in its rating.
    pub fn record(&mut self, finished: &FinishedGame) -> rusqlite::Result<Vec<Option<(Standing, f64)>>> {
        let FinishedGame { number: game, mode, is_rated, ref accounts, ref transcript, .. } = *finished;
        // The write lock comes first, so that the ratings that are read cannot change before they are replaced.
        let transaction = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let standing_of = |account: AccountId| {
            transaction
                .query_row(&format!("{STANDINGS} AND account = ?2"), params![mode.name(), account], |row| {
                    standing(mode, row)
                })
                .optional()
        };
        let rating_of = |&account: &Option<AccountId>| match account {
            Some(account) => Ok(standing_of(account)?
                .map_or_else(WengLinRating::new, |it| (it.rating, it.uncertainty).into())),
            None => Ok(BUILT_IN),
        };
        let before = accounts.iter().map(rating_of).collect::<rusqlite::Result<Vec<_>>>()?;
        let after = finished.new_ratings(&before);
        let insert = "INSERT INTO games (id, mode, is_rated, transcript) VALUES (?1, ?2, ?3, ?4)";
        transaction.execute(insert, params![game as i64, mode.name(), is_rated, transcript])?;
        let mut standings = vec![None; accounts.len()];
        for (seat, account) in mode.seats().filter_map(|seat| Some((seat, accounts[seat.index()]?))) {
            let has_won = finished.winner() == Some(mode.side_of(seat));
            transaction.execute(
                "INSERT INTO results VALUES (?1, ?2, ?3, ?4)",
                params![account, game as i64, seat.index() as u8, has_won],
            )?;
            if is_rated {
                let mark = "UPDATE accounts SET is_bot = ?2 WHERE id = ?1 AND is_bot != ?2";
                transaction.execute(mark, params![account, finished.bots.contains(&account)])?;
                let WengLinRating { rating, uncertainty } = after[seat.index()];
                let (dekabes, streak) = (finished.dekabes_count(seat), finished.best_streak(seat));
                transaction.execute(
                    "INSERT INTO standings VALUES (?1, ?2, ?3, ?4, 1, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET rating = ?3, uncertainty = ?4, \
                     games = games + 1, wins = wins + ?5, dekabes = dekabes + ?6, best_streak = max(best_streak, ?7)",
                    params![mode.name(), account, rating, uncertainty, has_won, dekabes, streak],
                )?;
                standings[seat.index()] =
                    standing_of(account)?.map(|it| (it, rating - before[seat.index()].rating));
            }
        }
        transaction.commit().map(|()| standings)
    }
}

fn standing(mode: Mode, row: &Row) -> rusqlite::Result<Standing> {
    let (name, bot, rating, uncertainty, games, wins, dekabes, best_streak) = row.try_into()?;
    Ok(Standing { mode, name, bot, rating, uncertainty, games, wins, dekabes, best_streak })
}

/// A token is 256 random bits, so it needs neither salt nor a slow hash.
fn hashed(token: &str) -> String {
    hex(&Sha256::digest(token))
}
