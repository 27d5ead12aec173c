//! The server's settings, from the flags of `dekabes serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use tokio_rustls::TlsAcceptor;

use super::rate_limiter::Limits;

pub struct Settings {
    pub listen: SocketAddr,
    /// The folder of the database.
    pub data: PathBuf,
    pub tls: Option<TlsAcceptor>,
    /// How long a queue waits before built-ins take the empty seats.
    pub fill_after: Option<Duration>,
    pub move_time: Duration,
    /// The most that the host of a private table may allow for a move. It is no less than `move_time`.
    pub max_move_time: Duration,
    /// How long a seat is kept after its connection drops.
    pub grace: Duration,
    /// How long a client may stay silent, unless it is playing or waiting for a game. After a restart, a game
    /// waits as long for anyone to return.
    pub idle_time: Duration,
    pub limits: Limits,
}
