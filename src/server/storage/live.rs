//! The SQL for what is still going on: private tables with their chat, and games in progress with their moves.

use std::fmt;
use std::io::{self, Write};

use rusqlite::{Row, ToSql, TransactionBehavior, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::store::Store;
use crate::table::lobby::StoredGame;
use crate::text::json_problem;

/// Making a run of changes again, in order, leaves the same state.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Table {
        code: String,
        state: Box<RawValue>,
    },
    /// The lines before number `oldest` are dropped.
    Chat {
        code: String,
        number: i64,
        oldest: i64,
        line: Box<RawValue>,
    },
    TableClosed {
        code: String,
    },
    Game {
        game: i64,
        setup: Box<RawValue>,
    },
    /// A game's moves are numbered from 0.
    Move {
        game: i64,
        number: i64,
        answer: Box<RawValue>,
    },
    GameOver {
        game: i64,
    },
}

pub fn json(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("it is valid JSON")
}

pub struct StandingTable<State, Line> {
    pub state: State,
    /// Oldest first, each with its number.
    pub chat: Vec<(i64, Line)>,
}

pub struct LiveGame<Setup, Answer> {
    pub number: u64,
    pub setup: Setup,
    pub answers: Vec<Answer>,
    /// If the server stopped between storing its result and announcing that.
    pub finished: Option<StoredGame>,
}

impl Store {
    pub fn apply(&mut self, changes: &[Change]) -> rusqlite::Result<()> {
        let transaction = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let run = |sql: &str, values: &[&dyn ToSql]| transaction.prepare_cached(sql)?.execute(values);
        for change in changes {
            match change {
                Change::Table { code, state } => {
                    run("REPLACE INTO tables VALUES (?1, ?2)", params![code, state.get()])?;
                }
                Change::Chat { code, number, oldest, line } => {
                    run("REPLACE INTO chat VALUES (?1, ?2, ?3)", params![code, number, line.get()])?;
                    run("DELETE FROM chat WHERE code = ?1 AND number < ?2", params![code, oldest])?;
                }
                Change::TableClosed { code } => {
                    run("DELETE FROM tables WHERE code = ?1", params![code])?;
                    run("DELETE FROM chat WHERE code = ?1", params![code])?;
                }
                Change::Game { game, setup } => {
                    run("REPLACE INTO live_games VALUES (?1, ?2)", params![game, setup.get()])?;
                    run("DELETE FROM live_moves WHERE game = ?1", params![game])?;
                }
                Change::Move { game, number, answer } => {
                    // A game that went on from a damaged move leaves the old ones after it behind.
                    run("DELETE FROM live_moves WHERE game = ?1 AND number >= ?2", params![game, number])?;
                    run("INSERT INTO live_moves VALUES (?1, ?2, ?3)", params![game, number, answer.get()])?;
                }
                Change::GameOver { game } => {
                    run("DELETE FROM live_games WHERE id = ?1", params![game])?;
                    run("DELETE FROM live_moves WHERE game = ?1", params![game])?;
                }
            }
        }
        transaction.commit()
    }

    pub fn standing_tables<State: DeserializeOwned, Line: DeserializeOwned>(
        &self,
    ) -> rusqlite::Result<Vec<StandingTable<State, Line>>> {
        let mut lines =
            self.database.prepare("SELECT number, line FROM chat WHERE code = ?1 ORDER BY number")?;
        let read = |row: &Row| {
            let code: String = row.get(0)?;
            let read_line = |line: &Row| {
                let number = line.get(0)?;
                Ok((number, parsed(line, format_args!("chat WHERE code = '{code}' AND number = {number}"))?))
            };
            let chat = lines.query_map([&code], read_line)?.collect::<Result<_, _>>()?;
            Ok(StandingTable { state: parsed(row, format_args!("tables WHERE code = '{code}'"))?, chat })
        };
        self.database.prepare("SELECT code, state FROM tables")?.query_map([], read)?.collect()
    }

    /// Oldest first.
    pub fn live_games<Setup: DeserializeOwned, Answer: DeserializeOwned>(
        &self,
    ) -> rusqlite::Result<Vec<LiveGame<Setup, Answer>>> {
        let mut moves =
            self.database.prepare("SELECT number, answer FROM live_moves WHERE game = ?1 ORDER BY number")?;
        let read = |row: &Row| {
            let number: i64 = row.get(0)?;
            let mut rows = moves.query([number])?;
            let mut answers = Vec::new();
            while let Some(next) = rows.next()? {
                let place = answers.len();
                // A journal that is newer than a restored database leaves a gap.
                if next.get::<_, i64>(0)? != place as i64 {
                    let _ = writeln!(
                        io::stderr(),
                        "game {number} goes on from its move {place}, which is missing"
                    );
                    break;
                }
                answers.push(parsed(
                    next,
                    format_args!("live_moves WHERE game = {number} AND number = {place}"),
                )?);
            }
            let setup = parsed(row, format_args!("live_games WHERE id = {number}"))?;
            let number = number as u64;
            Ok(LiveGame { number, setup, answers, finished: self.game(number)? })
        };
        self.database.prepare("SELECT id, setup FROM live_games ORDER BY id")?.query_map([], read)?.collect()
    }
}

/// The JSON in the second column. `which_row` is the end of a statement that would delete it.
fn parsed<T: DeserializeOwned>(row: &Row, which_row: fmt::Arguments) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(1)?).map_err(|problem| {
        let problem = json_problem(&problem);
        let advice = format!(
            "a row is damaged: {problem}. Restore a backup, or use sqlite3 to DELETE FROM {which_row}"
        );
        // This is the kind of error that shows only its cause.
        rusqlite::Error::ToSqlConversionFailure(advice.into())
    })
}
