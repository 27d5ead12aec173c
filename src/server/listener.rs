//! The main loop, which starts a task for each new connection and each new game.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpSocket;
use tokio::sync::mpsc::unbounded_channel;

use super::connection::serve_connection;
use super::game_task::play_and_report;
use super::settings::Settings;
use super::state::ServerState;
use crate::sys::net::runtime;
use crate::sys::{Error, Result, interrupt, lock};

const TICK: Duration = Duration::from_millis(100);

/// Runs until interrupted. `on_listening` gets the address once clients can connect.
pub fn serve(settings: Settings, on_listening: impl FnOnce(SocketAddr) -> Result<()>) -> Result<()> {
    let (game_sender, mut new_games) = unbounded_channel();
    let server = Arc::new(ServerState::open(settings, game_sender)?);
    runtime(tokio::runtime::Builder::new_multi_thread())?.block_on(async {
        let address = server.settings.listen;
        let failed = |cause| Error::path(format_args!("listen on {address}"), &cause);
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }.map_err(failed)?;
        socket.set_reuseaddr(true).and_then(|()| socket.bind(address)).map_err(failed)?;
        let listener = socket.listen(1024).map_err(failed)?;
        on_listening(listener.local_addr().map_err(failed)?)?;
        let mut ticks = tokio::time::interval(TICK);
        loop {
            tokio::select! {
                accepted = listener.accept() => match accepted {
                    Ok((socket, peer)) => drop(tokio::spawn(serve_connection(Arc::clone(&server), socket, peer.ip()))),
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
