//! Requests that need no login: the ladder, a player's finished games, a look at a table, and a code that moves a name.

use std::time::Duration;

use super::address::{ServerAddress, ServerId, unexpected_answer};
use super::identity::TokenStore;
use crate::game::Mode;
use crate::language::tr;
use crate::sys::net::runtime;
use crate::sys::{Error, Result};
use crate::table::client::lobby_text::time_text;
use crate::table::lobby::{Notice, RefusalCode, Request, Standing};
use crate::text::shortened;

pub fn fetch_ladder(address: &ServerAddress, mode: Option<Mode>) -> Result<Vec<Standing>> {
    wait_for(async {
        let (mut socket, _) = address.connect().await?;
        let answer = address.ask(&mut socket, &Request::Ladder { mode, names: None }).await?;
        if let Notice::Ladder { standings } = answer { Ok(standings) } else { Err(unexpected_answer()) }
    })
}

/// Fails unless there is a table with this code.
pub fn check_table(address: &ServerAddress, code: &str) -> Result<()> {
    wait_for(async {
        let (mut socket, _) = address.connect().await?;
        match address.next_answer(&mut socket, &Request::Peek { code: code.to_owned() }).await? {
            Notice::Error(refusal) if refusal.code == RefusalCode::WrongCode => {
                Err(address.dead_table_error(&refusal))
            }
            _ => Ok(()),
        }
    })
}

/// Passes each of this player's transcripts to `on_game`, oldest first.
pub fn fetch_games(
    address: &ServerAddress,
    name: &str,
    mut on_game: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    wait_for(async {
        let (mut socket, server) = address.connect().await?;
        let token = token_of(address, &server.id, name)?;
        let mut after = 0;
        loop {
            let request = Request::Games { name: name.to_owned(), token: token.clone(), after, before: None };
            let Notice::Games { games } = address.ask(&mut socket, &request).await? else {
                return Err(unexpected_answer());
            };
            let Some(last) = games.last().filter(|last| last.game > after) else { return Ok(()) };
            games.iter().try_for_each(|game| on_game(&game.transcript))?;
            after = last.game;
        }
    })
}

/// How to use a name on another device.
pub struct Transfer {
    pub explanation: String,
    /// To be run there.
    pub command: String,
}

pub fn begin_transfer(address: &ServerAddress, name: &str) -> Result<Transfer> {
    wait_for(async {
        let (mut socket, server) = address.connect().await?;
        let request =
            Request::Transfer { name: name.to_owned(), token: token_of(address, &server.id, name)? };
        let Notice::Transfer { code, valid_ms } = address.ask(&mut socket, &request).await? else {
            return Err(unexpected_answer());
        };
        let code = shortened(&code, 40);
        let time = time_text(Duration::from_millis(valid_ms));
        let command = address.typed.join_command(&["--name", name, "--code", &code]);
        Ok(Transfer { explanation: tr!("transfer-code", name, code, time), command })
    })
}

fn token_of(address: &ServerAddress, server: &ServerId, name: &str) -> Result<String> {
    TokenStore::new(address, server, name)?.load()?.ok_or_else(|| Error::Input(tr!("no-token", name)))
}

fn wait_for<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    runtime(tokio::runtime::Builder::new_current_thread())?.block_on(work)
}
