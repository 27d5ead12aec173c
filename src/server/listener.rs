//! The main loop, which starts a task for each new connection and each new game.

use std::io::Write;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::unbounded_channel;

use super::connection::Server;
use super::database::DatabaseError;
use super::finished_game::FinishedGame;
use super::games::ServerGame;
use super::lobby::EndedGame;
use super::participant::AccountId;
use super::settings::Settings;
use super::state::ServerState;
use crate::sys::net::{listen, runtime};
use crate::sys::{Error, Result, interrupt, lock};
use crate::table::lobby::{Notice, Refusal, RefusalCode, to_line};

const TICK: Duration = Duration::from_millis(100);

/// Runs until interrupted. `on_listening` is called in the runtime once clients can connect, and may add a listener.
pub fn serve(settings: Settings, on_listening: impl FnOnce(SocketAddr, Server) -> Result<()>) -> Result<()> {
    let (game_sender, mut new_games) = unbounded_channel();
    let server = Arc::new(ServerState::open(settings, game_sender)?);
    runtime(tokio::runtime::Builder::new_multi_thread())?.block_on(async {
        let (listener, address) = listen(server.settings.listen)?;
        on_listening(address, Server(Arc::clone(&server)))?;
        let state = Arc::clone(&server);
        tokio::spawn(async move { state.database.keep_log_empty().await });
        let mut ticks = tokio::time::interval(TICK);
        loop {
            tokio::select! {
                accepted = listener.accept() => match accepted {
                    Ok((socket, peer)) => {
                        tokio::spawn(Server(Arc::clone(&server)).serve_tcp(socket, peer.ip()));
                    }
                    // Most likely we are out of file descriptors. Clients that are connected play on.
                    Err(_) => tokio::time::sleep(TICK).await,
                },
                Some(game) = new_games.recv() => {
                    tokio::spawn(play_and_report(Arc::clone(&server), game));
                }
                _ = ticks.tick() => {
                    interrupt::check()?;
                    lock(&server.lobby).tick();
                    lock(&server.transfers).drop_expired();
                }
            }
        }
    })
}

#[derive(Debug, thiserror::Error)]
enum GameError {
    #[error("everyone had left it")]
    Abandoned,
    #[error(transparent)]
    Play(#[from] Error),
    #[error(transparent)]
    Database(#[from] DatabaseError),
}

/// Plays the game, stores it, and only then tells the players the result.
async fn play_and_report(server: Arc<ServerState>, game: ServerGame) {
    let number = game.number();
    let accounts = game.accounts();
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
        let (standing, rating_change) = rated.unzip();
        let result = Notice::Result {
            game: finished.number,
            standing,
            rating_change,
            tally: tally.clone(),
            transcript: finished.transcript.clone(),
        };
        [to_line(&finished.events.last()), to_line(&result)].concat()
    };
    Ok(standings.into_iter().map(last_lines).collect())
}
