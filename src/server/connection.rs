//! One client's socket: TLS, reading and writing lines, pings and the idle timeout.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::{Instant, interval_at, sleep_until, timeout};

use super::outbox::{Outbox, OutboxReceiver};
use super::requests::{LOGIN_TIME, RequestHandler};
use super::state::ServerState;
use crate::protocol::lobby::{Notice, Refusal, RefusalCode, feature, to_line};
use crate::sys::lock;
use crate::sys::net::LineSocket;

const MAX_LINE: usize = 4096;
const PING_EVERY: Duration = Duration::from_secs(15);

pub async fn serve_connection(server: Arc<ServerState>, stream: TcpStream, address: IpAddr) {
    let admitted = lock(&server.rate_limiter).add_connection(address);
    let is_flood = lock(&server.rate_limiter).is_flooded_by(address);
    if !is_flood && let Ok(mut socket) = handshake(&server, stream).await {
        let close_reason = match admitted {
            Ok(()) => {
                let (outbox, outgoing) = Outbox::new();
                let mut handler = RequestHandler::new(&server, address, outbox);
                let close_reason = exchange_lines(&server, &mut socket, &mut handler, outgoing).await;
                handler.disconnect();
                close_reason.ok()
            }
            Err(refusal) => Some(refusal),
        };
        if let Some(reason) = close_reason
            && socket.send(&to_line(&Notice::Error(reason))).await.is_ok()
        {
            socket.close().await;
        }
    }
    lock(&server.rate_limiter).remove_connection(address);
}

async fn handshake(server: &ServerState, stream: TcpStream) -> io::Result<LineSocket> {
    stream.set_nodelay(true)?;
    Ok(match &server.settings.tls {
        Some(tls) => LineSocket::new(timeout(LOGIN_TIME, tls.accept(stream)).await??, MAX_LINE),
        None => LineSocket::new(stream, MAX_LINE),
    })
}

/// Returns why the server is closing the connection, or the error that broke it.
async fn exchange_lines(
    server: &ServerState,
    socket: &mut LineSocket,
    handler: &mut RequestHandler<'_>,
    mut outgoing: OutboxReceiver,
) -> io::Result<Refusal> {
    let (id, features) = (server.database.server_id.clone(), feature::ALL.map(String::from).to_vec());
    socket.send(&to_line(&Notice::Hello { protocol: 1, server: id, features })).await?;
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    let mut idle_at = Instant::now() + handler.idle_limit();
    loop {
        tokio::select! {
            biased;
            next = outgoing.next() => match next {
                Ok(lines) => socket.send(&lines).await?,
                Err(reason) => return Ok(reason),
            },
            () = sleep_until(idle_at) => {
                if !handler.is_playing_or_waiting() {
                    return Ok(RefusalCode::Idle.because("nothing was asked for too long"));
                }
                idle_at = Instant::now() + handler.idle_limit();
            }
            _ = pings.tick() => socket.send(&to_line(&Notice::Ping)).await?,
            received = socket.receive() => {
                let line = match received {
                    Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
                        return Ok(RefusalCode::Limit.because(cause));
                    }
                    received => received?,
                };
                match handler.handle_line(line).await {
                    Ok(None) => {}
                    Ok(Some(answer)) => socket.send(&to_line(&answer)).await?,
                    Err(reason) => return Ok(reason),
                }
                idle_at = Instant::now() + handler.idle_limit();
            }
        }
    }
}
