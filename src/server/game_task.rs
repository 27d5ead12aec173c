//! A game's task: play it, store it, and only then tell the players the result.

use std::io::Write;
use std::sync::Arc;

use super::database::DatabaseError;
use super::finished_game::FinishedGame;
use super::games::ServerGame;
use super::lobby::EndedGame;
use super::participant::AccountId;
use super::state::ServerState;
use crate::sys::{Error, lock};
use crate::table::lobby::{Notice, Refusal, RefusalCode, to_line};

#[derive(Debug, thiserror::Error)]
enum GameError {
    #[error("everyone had left it")]
    Abandoned,
    #[error(transparent)]
    Play(#[from] Error),
    #[error(transparent)]
    Database(#[from] DatabaseError),
}

pub async fn play_and_report(server: Arc<ServerState>, game: ServerGame) {
    let (number, accounts) = (game.number(), game.accounts());
    let to_all = |refusal| vec![to_line(&Notice::Error(refusal)); accounts.len()];
    let (is_abandoned, last_lines) = match play_and_store(&server, game).await {
        Ok(last_lines) => (false, last_lines),
        // Only a client that has come back this very moment reads this.
        Err(error @ GameError::Abandoned) => {
            (true, to_all(RefusalCode::Abandoned.because(format_args!("game {number} is over: {error}"))))
        }
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "game {number}: {error}");
            let detail = "the game could not be finished and stored, so it does not count";
            (false, to_all(Refusal::server_failed(detail)))
        }
    };
    let for_clients: Vec<(AccountId, Vec<u8>)> =
        accounts.into_iter().zip(last_lines).filter_map(|(account, lines)| Some((account?, lines))).collect();
    lock(&server.lobby).end_game(EndedGame { number, is_abandoned }, for_clients);
}

/// Returns each seat's `game_end` and `result` lines.
async fn play_and_store(server: &ServerState, game: ServerGame) -> Result<Vec<Vec<u8>>, GameError> {
    let tally = game.tally();
    let finished: Arc<FinishedGame> =
        game.play(&server.settings, &server.builtins).await?.ok_or(GameError::Abandoned)?.into();
    let to_store = Arc::clone(&finished);
    let standings = server.database.write(None, move |store| store.record(&to_store)).await?;
    let tally = tally.map(|tally| tally.count(finished.winner()));
    let last_lines = |rated: Option<_>| {
        let ((standing, rating_change), transcript) = (rated.unzip(), finished.transcript.clone());
        let result = Notice::Result {
            game: finished.number,
            standing,
            rating_change,
            tally: tally.clone(),
            transcript,
        };
        [to_line(&finished.events.last()), to_line(&result)].concat()
    };
    Ok(standings.into_iter().map(last_lines).collect())
}
