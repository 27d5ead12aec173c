//! `serve`: a task per connection, and a thread per game that runs the same referee as `match`.

mod connection;
mod lobby;
mod rate_limiter;
mod room;
mod store;
mod table;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::net::TcpSocket;
use tokio_rustls::TlsAcceptor;

use self::lobby::Lobby;
pub use self::rate_limiter::Limits;
use self::rate_limiter::RateLimiter;
use self::store::Store;
use crate::sys::{Error, Result, interrupt, lock};

const TICK: Duration = Duration::from_millis(100);

pub struct Settings {
    pub listen: SocketAddr,
    pub data: PathBuf,
    pub tls: Option<TlsAcceptor>,
    pub fill_after: Option<Duration>,
    pub move_time: Duration,
    pub grace: Duration,
    pub idle_time: Duration,
    pub limits: Limits,
}

/// No two of its locks are held at once, but for the lobby's around a table's.
struct Server {
    settings: Settings,
    id: String,
    store: Mutex<Store>,
    lobby: Mutex<Lobby>,
    rate_limiter: Mutex<RateLimiter>,
}

/// Runs until interrupted. `announce` gets the address once connections are taken.
pub fn serve(settings: Settings, announce: impl FnOnce(SocketAddr) -> Result<()>) -> Result<()> {
    let store = Store::open(&settings.data)?;
    let (id, lobby, rate_limiter) =
        (store.server_id.clone(), Lobby::new(store.last_game), RateLimiter::new(settings.limits));
    let server = Arc::new(Server {
        settings,
        id,
        store: store.into(),
        lobby: lobby.into(),
        rate_limiter: rate_limiter.into(),
    });
    crate::sys::net::runtime(tokio::runtime::Builder::new_multi_thread())?.block_on(async {
        let address = server.settings.listen;
        let failed = |cause| Error::path(format_args!("listen on {address}"), &cause);
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }.map_err(failed)?;
        socket.set_reuseaddr(true).and_then(|()| socket.bind(address)).map_err(failed)?;
        let listener = socket.listen(1024).map_err(failed)?;
        announce(listener.local_addr().map_err(failed)?)?;
        let mut ticks = tokio::time::interval(TICK);
        loop {
            tokio::select! {
                accepted = listener.accept() => match accepted {
                    Ok((socket, peer)) => drop(tokio::spawn(connection::attend(Arc::clone(&server), socket, peer.ip()))),
                    // Out of descriptors, most likely. Those who are connected play on.
                    Err(_) => tokio::time::sleep(TICK).await,
                },
                _ = ticks.tick() => {
                    interrupt::check()?;
                    lock(&server.lobby).tick(&server);
                }
            }
        }
    })
}
