//! Requests that need no login: the ladder, and a player's finished games.

use super::address::{ServerAddress, unexpected_answer};
use crate::game::Mode;
use crate::protocol::lobby::{Notice, Request, Standing};
use crate::sys::net::runtime;
use crate::sys::{Error, Result};

pub fn fetch_ladder(address: &ServerAddress, mode: Option<Mode>) -> Result<Vec<Standing>> {
    runtime(tokio::runtime::Builder::new_current_thread())?.block_on(async {
        let (mut socket, _) = address.connect().await?;
        let answer = address.ask(&mut socket, &Request::Ladder { mode }).await?;
        if let Notice::Ladder { standings } = answer { Ok(standings) } else { Err(unexpected_answer()) }
    })
}

/// Passes each of this player's transcripts to `on_game`, oldest first.
pub fn fetch_games(
    address: &ServerAddress,
    name: &str,
    mut on_game: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    runtime(tokio::runtime::Builder::new_current_thread())?.block_on(async {
        let (mut socket, server_id) = address.connect().await?;
        let no_token = || Error::Input(format!("you have no token for {name} on this server"));
        let token = address.tokens(&server_id, name)?.load()?.ok_or_else(no_token)?;
        let mut after = 0;
        loop {
            let request = Request::Games { name: name.to_owned(), token: token.clone(), after };
            let Notice::Games { games } = address.ask(&mut socket, &request).await? else {
                return Err(unexpected_answer());
            };
            let Some(last) = games.last().filter(|last| last.game > after) else { return Ok(()) };
            games.iter().try_for_each(|game| on_game(&game.transcript))?;
            after = last.game;
        }
    })
}
