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
    /// How long a seat is kept after its connection drops.
    pub grace: Duration,
    /// How long a client may stay silent, unless it is playing or waiting for a game.
    pub idle_time: Duration,
    pub limits: Limits,
}
