//! The main loop, which starts a task for each new connection and each new game.

use std::io::Write;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::sleep;

use super::connection::Server;
use super::finished_game::FinishedGame;
use super::games::ServerGame;
use super::lobby::Ending;
use super::settings::Settings;
use super::state::ServerState;
use crate::sys::net::{listen, runtime};
use crate::sys::{Error, Result, interrupt, lock};

const TICK: Duration = Duration::from_millis(100);
const RETRY_EVERY: Duration = Duration::from_secs(5);

/// Runs until interrupted. `on_listening` is called in the runtime once clients can connect, and may add a listener.
pub fn serve(settings: Settings, on_listening: impl FnOnce(SocketAddr, Server) -> Result<()>) -> Result<()> {
    runtime(tokio::runtime::Builder::new_multi_thread())?.block_on(async {
        let (game_sender, new_games) = unbounded_channel();
        let server = Arc::new(ServerState::open(settings, game_sender).await?);
        let (listener, address) = listen(server.settings.listen)?;
        on_listening(address, Server(Arc::clone(&server)))?;
        let stopped = tokio::select! {
            stopped = start_tasks(&server, listener, new_games) => stopped,
            () = server.database.keep_log_empty() => Ok(()),
            () = server.journal.keep_empty(&server.database) => Ok(()),
        };
        server.close().await;
        stopped
    })
}

async fn start_tasks(
    server: &Arc<ServerState>,
    listener: TcpListener,
    mut new_games: UnboundedReceiver<ServerGame>,
) -> Result<()> {
    let mut ticks = tokio::time::interval(TICK);
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((socket, peer)) => {
                    tokio::spawn(Server(Arc::clone(server)).serve_tcp(socket, peer.ip()));
                }
                // Most likely we are out of file descriptors. Clients that are connected play on.
                Err(_) => sleep(TICK).await,
            },
            Some(game) = new_games.recv() => {
                tokio::spawn(play_and_report(Arc::clone(server), game));
            }
            _ = ticks.tick() => {
                interrupt::check()?;
                lock(&server.lobby).tick();
                lock(&server.transfers).drop_expired();
            }
        }
    }
}

/// Plays the game, stores it, and only then tells the players the result.
async fn play_and_report(server: Arc<ServerState>, game: ServerGame) {
    let number = game.number();
    let setup = game.setup().clone();
    let ending = match game.play(&server.settings, &server.builtins, &server.journal).await {
        Ok(Some(finished)) => store(&server, finished.into()).await,
        Ok(None) => Ending::Abandoned,
        // It goes on when the server is started again.
        Err(Error::Interrupted) => return,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "game {number}: {error}");
            Ending::Failed
        }
    };
    lock(&server.lobby).end_game(number, &setup, ending);
}

/// It tries for as long as it takes, as when the disk is full.
async fn store(server: &ServerState, finished: Arc<FinishedGame>) -> Ending {
    let mut has_warned = false;
    loop {
        let to_store = Arc::clone(&finished);
        match server.database.write(None, move |store| store.record(&to_store)).await {
            Ok(standings) => return Ending::Stored { transcript: finished.transcript.clone(), standings },
            Err(error) if !has_warned && !interrupt::is_requested() => {
                let _ = writeln!(std::io::stderr(), "game {} waits to be stored: {error}", finished.number);
                has_warned = true;
            }
            Err(_) => {}
        }
        sleep(RETRY_EVERY).await;
    }
}
