//! The main loop, which starts a task for each new connection and each new game.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::unbounded_channel;

use super::connection::Server;
use super::game_task::play_and_report;
use super::settings::Settings;
use super::state::ServerState;
use crate::sys::net::{listen, runtime};
use crate::sys::{Result, interrupt, lock};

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
                    Ok((socket, peer)) => drop(tokio::spawn(Server(Arc::clone(&server)).serve_tcp(socket, peer.ip()))),
                    // Most likely we are out of file descriptors. Clients that are connected play on.
                    Err(_) => tokio::time::sleep(TICK).await,
                },
                Some(game) = new_games.recv() => drop(tokio::spawn(play_and_report(Arc::clone(&server), game))),
                _ = ticks.tick() => {
                    interrupt::check()?;
                    lock(&server.lobby).tick();
                    lock(&server.transfers).drop_expired();
                }
            }
        }
    })
}
