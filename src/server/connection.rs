//! One client's connection: its limits, reading and writing lines, pings and the idle timeout.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::{Instant, interval_at, sleep_until, timeout};

use super::outbox::{Outbox, OutboxReceiver};
use super::requests::RequestHandler;
use super::state::ServerState;
use crate::sys::lock;
use crate::sys::net::{LOGIN_TIME, LineSocket, MAX_REQUEST, MessageSocket, PING_EVERY, drop_when_unanswered};
use crate::table::lobby::{Notice, Refusal, RefusalCode, to_line};
use crate::table::web::{BrowserSocket, Room, Site, Ticket};

/// A browser in a queue is asked this often whether it is there, and has until the next time to answer.
const PROBE_EVERY: Duration = Duration::from_secs(5);

/// A running server, for a listener to bring clients to.
#[derive(Clone)]
pub struct Server(pub(super) Arc<ServerState>);

/// One connection's place among those that its address may have. It counts until it is dropped.
struct Admission {
    server: Arc<ServerState>,
    address: IpAddr,
    /// Why it is one too many, if it is.
    refusal: Option<Refusal>,
    room: Room,
}

impl Server {
    /// Has `hello` tell clients where the page is.
    pub fn announce_page(&self, address: String) {
        self.0.page.get_or_init(|| address);
    }

    /// `None` if the address is so far over its limit that it should get no answer at all.
    fn admit(&self, address: IpAddr) -> Option<Admission> {
        let mut limiter = lock(&self.0.rate_limiter);
        let refusal = limiter.add_connection(address).err();
        let room = Room::with(limiter.connections_of(address), self.0.settings.limits.connections);
        let is_flood = limiter.is_flooded_by(address);
        // An admission takes the lock when it is dropped.
        drop(limiter);
        let admission = Admission { server: Arc::clone(&self.0), address, refusal, room };
        (!is_flood).then_some(admission)
    }

    pub(super) async fn serve_tcp(self, stream: TcpStream, address: IpAddr) -> io::Result<()> {
        let Some(admission) = self.admit(address) else { return Ok(()) };
        stream.set_nodelay(true)?;
        drop_when_unanswered(&stream)?;
        let socket = match &self.0.settings.tls {
            Some(tls) => LineSocket::new(timeout(LOGIN_TIME, tls.accept(stream)).await??, MAX_REQUEST),
            None => LineSocket::new(stream, MAX_REQUEST),
        };
        admission.serve(socket).await;
        Ok(())
    }
}

impl Site for Server {
    fn server_id(&self) -> Option<&str> {
        Some(&self.0.database.server_id)
    }

    fn ticket_for(&self, address: IpAddr) -> Option<Box<dyn Ticket>> {
        Some(Box::new(self.admit(address)?))
    }
}

impl Ticket for Admission {
    fn room(&self) -> Room {
        self.room
    }

    fn spawn(self: Box<Self>, socket: BrowserSocket) {
        tokio::spawn(async move { self.serve(socket).await });
    }
}

impl Admission {
    async fn serve(&self, mut socket: impl MessageSocket) {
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
    let hello =
        Notice::hello(server.database.server_id.clone(), server.started_ms, server.page.get().cloned());
    socket.send(&to_line(&hello)).await?;
    let mut probe_at = Instant::now() + PROBE_EVERY;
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
            // It comes last, so that an answer that has arrived is read first.
            () = sleep_until(probe_at) => {
                if handler.is_queued() {
                    socket.probe().await?;
                }
                probe_at = Instant::now() + PROBE_EVERY;
            }
        }
    }
}
