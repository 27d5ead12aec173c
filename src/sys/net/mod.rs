//! Sockets, WebSockets and TLS.

mod socket;
pub mod tls;
mod web_socket;

use std::net::SocketAddr;

pub use socket::{LOGIN_TIME, LineSocket, MAX_REQUEST, MessageSocket, PING_EVERY, Socket};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
pub use web_socket::{WebSocket, web_socket_limits};

use super::{Error, Result};

pub fn runtime(mut builder: tokio::runtime::Builder) -> Result<tokio::runtime::Runtime> {
    builder.enable_all().build().map_err(|cause| Error::host("start the network", &cause))
}

/// Also returns the address, with the port that was picked for port 0. It must be called in a runtime.
pub fn listen(address: SocketAddr) -> Result<(TcpListener, SocketAddr)> {
    let open = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows, this would let a second server take the port of one that is running.
        socket.set_reuseaddr(cfg!(unix)).and_then(|()| socket.bind(address))?;
        let listener = socket.listen(1024)?;
        listener.local_addr().map(|bound| (listener, bound))
    };
    open().map_err(|cause| Error::path(format_args!("listen on {address}"), &cause))
}

/// Has the connection fail once a ping goes unacknowledged, as with a laptop that is asleep. The system alone would
/// take a quarter of an hour.
#[cfg(target_os = "linux")]
pub fn drop_when_unanswered(stream: &TcpStream) -> std::io::Result<()> {
    Ok(rustix::net::sockopt::set_tcp_user_timeout(stream, PING_EVERY.as_millis() as u32)?)
}

/// Only Linux has a setting for this.
#[cfg(not(target_os = "linux"))]
pub fn drop_when_unanswered(_: &TcpStream) -> std::io::Result<()> {
    Ok(())
}
