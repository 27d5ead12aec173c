//! A game's task: play it, store it, and only then tell the players the result.

use std::io::Write;
use std::sync::Arc;

use super::games::ServerGame;
use super::participant::AccountId;
use super::state::ServerState;
use super::store::StoreError;
use crate::protocol::lobby::{Notice, Refusal, to_line};
use crate::sys::{Error, lock};

#[derive(Debug, thiserror::Error)]
enum GameError {
    #[error(transparent)]
    Play(#[from] Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub async fn play_and_report(server: Arc<ServerState>, game: ServerGame) {
    let (number, accounts) = (game.number(), game.accounts());
    let last_lines = play_and_store(&server, game).await.unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "game {number}: {error}");
        let refusal =
            Refusal::server_failed("the game could not be finished and stored, so it does not count");
        vec![to_line(&Notice::Error(refusal)); accounts.len()]
    });
    let for_clients: Vec<(AccountId, Vec<u8>)> =
        accounts.into_iter().zip(last_lines).filter_map(|(account, lines)| Some((account?, lines))).collect();
    lock(&server.lobby).end_game(number, for_clients);
}

/// Returns each seat's `game_end` and `result` lines.
async fn play_and_store(server: &ServerState, game: ServerGame) -> Result<Vec<Vec<u8>>, GameError> {
    let finished = game.play(&server.settings, &server.builtins).await?;
    let (standings, finished) = server.store.run(|store| Ok((store.record(&finished)?, finished))).await?;
    let last_lines = |standing| {
        let result =
            Notice::Result { game: finished.number, standing, transcript: finished.transcript.clone() };
        [to_line(&finished.events.last()), to_line(&result)].concat()
    };
    Ok(standings.into_iter().map(last_lines).collect())
}
