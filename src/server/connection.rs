//! One client's connection: its limits, reading and writing lines, pings and the idle timeout.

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
use crate::sys::net::{LineSocket, MessageSocket};

pub const MAX_LINE: usize = 4096;
pub const PING_EVERY: Duration = Duration::from_secs(15);

/// A running server, for a listener to bring clients to.
#[derive(Clone)]
pub struct Server(pub(super) Arc<ServerState>);

/// One connection's place among those that its address may have. It counts until it is dropped.
pub struct Admission {
    server: Arc<ServerState>,
    address: IpAddr,
    /// Why it is one too many, if it is.
    refusal: Option<Refusal>,
}

impl Server {
    /// `None` if the address is so far over its limit that it should get no answer at all.
    pub fn admit(&self, address: IpAddr) -> Option<Admission> {
        let refusal = lock(&self.0.rate_limiter).add_connection(address).err();
        let admission = Admission { server: Arc::clone(&self.0), address, refusal };
        let is_flood = lock(&self.0.rate_limiter).is_flooded_by(address);
        (!is_flood).then_some(admission)
    }

    pub(super) async fn serve_tcp(self, stream: TcpStream, address: IpAddr) -> io::Result<()> {
        let Some(admission) = self.admit(address) else { return Ok(()) };
        stream.set_nodelay(true)?;
        let socket = match &self.0.settings.tls {
            Some(tls) => LineSocket::new(timeout(LOGIN_TIME, tls.accept(stream)).await??, MAX_LINE),
            None => LineSocket::new(stream, MAX_LINE),
        };
        admission.serve(socket).await;
        Ok(())
    }
}

impl Admission {
    pub fn is_over_the_limit(&self) -> bool {
        self.refusal.is_some()
    }

    pub async fn serve(&self, mut socket: impl MessageSocket) {
        let mut close_reason = self.refusal.clone();
        if close_reason.is_none() {
            let (outbox, outgoing) = Outbox::new();
            let mut handler = RequestHandler::new(&self.server, self.address, outbox);
            close_reason = exchange_lines(&self.server, &mut socket, &mut handler, outgoing).await.ok();
            handler.disconnect();
        }
        if let Some(reason) = close_reason
            && socket.send(&to_line(&Notice::Error(reason))).await.is_ok()
        {
            socket.close().await;
        }
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        lock(&self.server.rate_limiter).remove_connection(self.address);
    }
}

/// Returns why the server is closing the connection, or the error that broke it.
async fn exchange_lines(
    server: &ServerState,
    socket: &mut impl MessageSocket,
    handler: &mut RequestHandler<'_>,
    mut outgoing: OutboxReceiver,
) -> io::Result<Refusal> {
    let (id, features) = (server.database.server_id.clone(), feature::ALL.map(String::from).to_vec());
    socket
        .send(&to_line(&Notice::Hello { protocol: 1, server: id, features, started_ms: server.started_ms }))
        .await?;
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
