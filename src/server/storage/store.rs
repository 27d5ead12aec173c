//! The SQL for accounts, games and ratings.

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use sha2::{Digest, Sha256};
use skillratings::weng_lin::WengLinRating;

use crate::game::{Mode, Seat};
use crate::server::finished_game::FinishedGame;
use crate::server::participant::AccountId;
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
    pub(super) database: Connection,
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

    /// Replaces any earlier code for the name, and returns the name as it is shown. `None` if there is no such name.
    pub fn reissue(&mut self, name_key: &str, code: &str, seconds: u32) -> rusqlite::Result<Option<String>> {
        let Some((account, _)) = self.find_account(name_key, "")? else { return Ok(None) };
        let insert = "REPLACE INTO reissues VALUES (?1, ?2, unixepoch() + ?3)";
        self.database.execute(insert, params![account.id, hashed(code), seconds])?;
        Ok(Some(account.name))
    }

    /// Uses up the name's code, and makes `token` its only one. Returns whether the code was right.
    pub fn claim_reissued(&mut self, name_key: &str, code: &str, token: &str) -> rusqlite::Result<bool> {
        let transaction = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let delete = "DELETE FROM reissues WHERE account = (SELECT id FROM accounts WHERE name_key = ?1) \
                      AND code_sha256 = ?2 AND expires_at > unixepoch()";
        let is_right = transaction.execute(delete, [name_key, &hashed(code)])? == 1;
        if is_right {
            let update = "UPDATE accounts SET token_sha256 = ?2 WHERE name_key = ?1";
            transaction.execute(update, [name_key, &hashed(token)])?;
        }
        transaction.commit().map(|()| is_right)
    }

    /// Of a game that is finished or in progress, or else 0.
    pub fn highest_game_number(&self) -> rusqlite::Result<u64> {
        let query =
            "SELECT max(coalesce((SELECT max(id) FROM games), 0), coalesce(max(id), 0)) FROM live_games";
        self.database.query_row(query, [], |row| Ok(row.get::<_, i64>(0)? as u64))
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
        let mut standings = Vec::new();
        for key in names.iter().filter_map(|name| name_key(name).ok()) {
            standings.extend(query.query_row([mode.name(), &key], |row| standing(mode, row)).optional()?);
        }
        Ok(standings)
    }

    pub fn game(&self, number: u64) -> rusqlite::Result<Option<StoredGame>> {
        let query = "SELECT id, transcript, finished_at FROM games WHERE id = ?1";
        self.database.query_row(query, [number as i64], stored_game).optional()
    }

    /// `None` unless the game is finished, and the account played in it.
    pub fn game_of(&self, account: AccountId, number: u64) -> rusqlite::Result<Option<StoredGame>> {
        Ok(self.games_of(account, number.saturating_sub(1), Some(number.saturating_add(1)))?.pop())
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
            "SELECT game, transcript, finished_at FROM results JOIN games ON id = game \
             WHERE account = ?1 AND game > ?2 AND game < ?3 ORDER BY game {order}"
        );
        let mut query = self.database.prepare_cached(&query)?;
        let bound = |number: u64| i64::try_from(number).unwrap_or(i64::MAX);
        let mut rows = query.query([account, bound(after), before.map_or(i64::MAX, bound)])?;
        let mut page = Vec::new();
        let mut bytes = 0;
        while bytes < PAGE_BYTES
            && let Some(row) = rows.next()?
        {
            let game = stored_game(row)?;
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
        let mut before = Vec::new();
        for &account in accounts {
            before.push(match account {
                Some(account) => rating_of(&transaction, mode, account)?,
                None => BUILT_IN,
            });
        }
        let after = finished.new_ratings(&before);
        let insert = "INSERT INTO games (id, mode, is_rated, transcript) VALUES (?1, ?2, ?3, ?4)";
        transaction.execute(insert, params![game as i64, mode.name(), is_rated, transcript])?;
        let mut standings = vec![None; accounts.len()];
        for seat in mode.seats() {
            let Some(account) = accounts[seat.index()] else { continue };
            let insert = "INSERT INTO results VALUES (?1, ?2, ?3, ?4)";
            transaction.execute(
                insert,
                params![account, game as i64, seat.index() as u8, finished.is_won_by(seat)],
            )?;
            if is_rated {
                let rating = after[seat.index()];
                update_standing(&transaction, finished, seat, account, rating)?;
                let change = rating.rating - before[seat.index()].rating;
                standings[seat.index()] =
                    standing_of(&transaction, mode, account)?.map(|standing| (standing, change));
            }
        }
        transaction.commit()?;
        Ok(standings)
    }
}

fn update_standing(
    database: &Connection,
    game: &FinishedGame,
    seat: Seat,
    account: AccountId,
    WengLinRating { rating, uncertainty }: WengLinRating,
) -> rusqlite::Result<()> {
    let mark = "UPDATE accounts SET is_bot = ?2 WHERE id = ?1 AND is_bot != ?2";
    database.execute(mark, params![account, game.bots.contains(&account)])?;
    database.execute(
        "INSERT INTO standings VALUES (?1, ?2, ?3, ?4, 1, ?5, ?6, ?7) \
         ON CONFLICT DO UPDATE SET rating = ?3, uncertainty = ?4, games = games + 1, wins = wins + ?5, \
         dekabes = dekabes + ?6, best_streak = max(best_streak, ?7)",
        params![
            game.mode.name(),
            account,
            rating,
            uncertainty,
            game.is_won_by(seat),
            game.dekabes_count(seat),
            game.best_streak(seat)
        ],
    )?;
    Ok(())
}

fn rating_of(database: &Connection, mode: Mode, account: AccountId) -> rusqlite::Result<WengLinRating> {
    Ok(match standing_of(database, mode, account)? {
        Some(Standing { rating, uncertainty, .. }) => WengLinRating { rating, uncertainty },
        None => WengLinRating::new(),
    })
}

fn standing_of(database: &Connection, mode: Mode, account: AccountId) -> rusqlite::Result<Option<Standing>> {
    let query = format!("{STANDINGS} AND account = ?2");
    database.query_row(&query, params![mode.name(), account], |row| standing(mode, row)).optional()
}

fn stored_game(row: &Row) -> rusqlite::Result<StoredGame> {
    let (game, transcript, finished_at): (i64, _, i64) = row.try_into()?;
    Ok(StoredGame { game: game as u64, transcript, finished_at: finished_at as u64 })
}

fn standing(mode: Mode, row: &Row) -> rusqlite::Result<Standing> {
    let (name, bot, rating, uncertainty, games, wins, dekabes, best_streak) = row.try_into()?;
    Ok(Standing { mode, name, bot, rating, uncertainty, games, wins, dekabes, best_streak })
}

/// Tokens and codes are long and random, so they need neither salt nor a slow hash.
fn hashed(token: &str) -> String {
    hex(&Sha256::digest(token))
}
