//! One client, from its first byte to its last. Whatever it does, it waits alone.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::net::TcpStream;
use tokio::sync::{mpsc, watch};
use tokio::task::block_in_place;
use tokio::time::{Instant, interval_at, sleep_until, timeout};

use super::store::Account;
use super::table::Participant;
use super::{Server, lock};
use crate::game::Mode;
use crate::protocol::lobby::{Login, Notice, Refusal, Request, line, name_key};
use crate::protocol::parse_object;
use crate::sys::net::LineSocket;
use crate::sys::random_bytes;
use crate::text::{hex, json_problem};

const MAX_LINE: usize = 4096;
const MAX_UNSENT_MESSAGES: usize = 8192;
const LOGIN_TIME: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_secs(15);
/// A lobby request uses up this much of a client's time, and it may be a second in debt before it waits.
const REQUEST_COST: Duration = Duration::from_millis(20);

/// The way to a client. Nothing here ever waits.
#[derive(Clone)]
pub struct Outbox {
    messages: mpsc::Sender<Vec<u8>>,
    dismissal: watch::Sender<Option<Refusal>>,
}

impl Outbox {
    fn new() -> (Self, mpsc::Receiver<Vec<u8>>) {
        let (messages, unsent) = mpsc::channel(MAX_UNSENT_MESSAGES);
        (Self { messages, dismissal: watch::Sender::new(None) }, unsent)
    }

    pub fn send(&self, lines: Vec<u8>) {
        if let Err(mpsc::error::TrySendError::Full(_)) = self.messages.try_send(lines) {
            self.dismiss(Refusal::new(Refusal::LIMIT, "too much was left unread"));
        }
    }

    pub fn dismiss(&self, why: Refusal) {
        self.dismissal.send_replace(Some(why));
    }

    pub fn is(&self, other: &Self) -> bool {
        self.messages.same_channel(&other.messages)
    }
}

pub async fn attend(server: Arc<Server>, socket: TcpStream, address: IpAddr) {
    let admitted = lock(&server.rate_limiter).enter(address);
    let is_flood = lock(&server.rate_limiter).is_flooded_by(address);
    if let Some(mut wire) = open(&server, socket, is_flood).await {
        let (outbox, unsent) = Outbox::new();
        let mut client =
            Client { server: &server, address, outbox, account: None, paid_until: Instant::now() };
        let why = match admitted {
            Ok(()) => client.converse(&mut wire, unsent).await.ok(),
            Err(refusal) => Some(refusal),
        };
        client.account.into_iter().for_each(|account| lock(&server.lobby).lose(account, &client.outbox));
        if let Some(why) = why
            && wire.send(&line(&Notice::Error(why))).await.is_ok()
        {
            wire.close().await;
        }
    }
    lock(&server.rate_limiter).leave(address);
}

async fn open(server: &Server, socket: TcpStream, is_flood: bool) -> Option<LineSocket> {
    socket.set_nodelay(true).ok().filter(|()| !is_flood)?;
    Some(match &server.settings.tls {
        Some(tls) => LineSocket::new(timeout(LOGIN_TIME, tls.accept(socket)).await.ok()?.ok()?, MAX_LINE),
        None => LineSocket::new(socket, MAX_LINE),
    })
}

struct Client<'a> {
    server: &'a Arc<Server>,
    address: IpAddr,
    outbox: Outbox,
    account: Option<i64>,
    paid_until: Instant,
}

impl Client<'_> {
    /// Returns why we end the connection, or the error with which it ended by itself.
    async fn converse(
        &mut self,
        wire: &mut LineSocket,
        mut unsent: mpsc::Receiver<Vec<u8>>,
    ) -> io::Result<Refusal> {
        wire.send(&line(&Notice::Hello { protocol: 1, server: self.server.id.clone() })).await?;
        let mut dismissal = self.outbox.dismissal.subscribe();
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        let mut idle_at = Instant::now() + self.patience();
        loop {
            tokio::select! {
                biased;
                _ = dismissal.changed() => return dismissal.borrow().clone().ok_or(io::ErrorKind::Other.into()),
                Some(mut lines) = unsent.recv() => {
                    while let Some(more) = (lines.len() < 1 << 16).then(|| unsent.try_recv().ok()).flatten() {
                        lines.extend(more);
                    }
                    wire.send(&lines).await?;
                }
                () = sleep_until(idle_at) => {
                    if !self.account.is_some_and(|account| lock(&self.server.lobby).is_engaged(account)) {
                        return Ok(Refusal::new(Refusal::IDLE, "nothing was asked for too long"));
                    }
                    idle_at = Instant::now() + self.patience();
                }
                _ = pings.tick() => wire.send(&line(&Notice::Ping)).await?,
                received = wire.receive() => {
                    if let Some(refusal) = self.attend_to(received, wire).await? {
                        return Ok(refusal);
                    }
                    idle_at = Instant::now() + self.patience();
                }
            }
        }
    }

    /// Answers what was received. Returns a refusal that ends the connection, if that is the answer.
    async fn attend_to(
        &mut self,
        received: io::Result<Vec<u8>>,
        wire: &mut LineSocket,
    ) -> io::Result<Option<Refusal>> {
        let answer = match received {
            Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
                Err(Refusal::new(Refusal::LIMIT, cause))
            }
            received => self.hear(received?).await,
        };
        match answer {
            Ok(None) => {}
            Ok(Some(notice)) => wire.send(&line(&notice)).await?,
            Err(refusal) if self.account.is_none() || refusal.code == Refusal::LIMIT => {
                return Ok(Some(refusal));
            }
            Err(refusal) => self.outbox.send(line(&Notice::Error(refusal))),
        }
        Ok(None)
    }

    /// How long the client may be silent.
    fn patience(&self) -> Duration {
        let idle_time = self.server.settings.idle_time;
        if self.account.is_some() { idle_time } else { idle_time.min(LOGIN_TIME) }
    }

    fn game(&self) -> Option<(Arc<super::table::Table>, crate::game::Seat)> {
        lock(&self.server.lobby).game_of(self.account?, &self.outbox)
    }

    async fn hear(&mut self, received: Vec<u8>) -> Result<Option<Notice>, Refusal> {
        let message: Result<Value, String> = parse_object(&received);
        let kind = message.as_ref().ok().and_then(|message| message["type"].as_str());
        let is_reply = matches!(kind, None | Some("play" | "resign" | "error" | "pass" | "draw"));
        if let Some((table, seat)) = self.game().filter(|_| is_reply) {
            table.hear(seat, received, kind == Some("resign"));
            return Ok(None);
        }
        self.paid_until = self.paid_until.max(Instant::now()) + REQUEST_COST;
        if self.paid_until > Instant::now() + Duration::from_secs(1) {
            tokio::time::sleep(REQUEST_COST).await;
        }
        // A move that comes after its game has ended.
        if is_reply && message.is_ok() && self.account.is_some() {
            return Ok(None);
        }
        let request = serde_json::from_value(message.map_err(Refusal::bad_request)?);
        self.answer(request.map_err(|error| Refusal::bad_request(json_problem(&error)))?)
    }

    fn answer(&mut self, request: Request) -> Result<Option<Notice>, Refusal> {
        let server = self.server;
        match (request, self.account) {
            (Request::Ladder { mode }, _) => block_in_place(|| {
                let modes = Mode::ALL.iter().filter(|&&it| mode.is_none_or(|mode| mode == it));
                let ladders =
                    modes.map(|&mode| lock(&server.store).ladder(mode)).collect::<Result<Vec<_>, _>>();
                Ok(Some(Notice::Ladder { standings: ladders.map_err(failed)?.concat() }))
            }),
            (Request::Games { name, token, after }, _) => block_in_place(|| {
                let account = self
                    .identify(&name, &token)?
                    .ok_or_else(|| Refusal::bad_request("there is no such account"))?;
                Ok(Some(Notice::Games {
                    games: lock(&server.store).games_of(account.id, after).map_err(failed)?,
                }))
            }),
            (Request::Ready(login), None) => block_in_place(|| self.log_in(&login)).map(|()| None),
            (Request::Ready(_), Some(_)) => Err(Refusal::bad_request("this connection has a name already")),
            (Request::Other, _) => Ok(None),
            (_, None) => Err(Refusal::bad_request("send `ready` with a name first")),
            (request, Some(account)) => {
                if matches!(request, Request::Join { .. }) {
                    lock(&server.rate_limiter).may_guess(self.address)?;
                }
                let handled = lock(&server.lobby).handle(server, account, &self.outbox, request);
                handled.map(|()| None).map_err(|refusal| match &*refusal.code {
                    Refusal::WRONG_CODE => {
                        lock(&server.rate_limiter).count_wrong_guess(self.address, refusal)
                    }
                    _ => refusal,
                })
            }
        }
    }

    /// The account, or `None` if the name is free. The right token always works, so that nobody can lock a neighbour out.
    fn identify(&self, name: &str, token: &str) -> Result<Option<Account>, Refusal> {
        let key = name_key(name).map_err(|problem| Refusal::new("bad_name", problem))?;
        let found = lock(&self.server.store).find(&key, token).map_err(failed)?;
        match found {
            Some((_, false)) => {
                Err(lock(&self.server.rate_limiter).count_wrong_guess(self.address, name_taken()))
            }
            found => Ok(found.map(|(account, _)| account)),
        }
    }

    fn log_in(&mut self, login: &Login) -> Result<(), Refusal> {
        let server = self.server;
        let (account, token) = match self.identify(&login.name, login.token.as_deref().unwrap_or_default())? {
            Some(account) => (account, None),
            None => {
                lock(&server.rate_limiter).count_new_account(self.address)?;
                let (key, token) =
                    (name_key(&login.name).map_err(failed)?, hex(&random_bytes::<32>().map_err(failed)?));
                let created = lock(&server.store).create(&login.name, &key, &token);
                // Someone else may have got the name since we looked.
                let is_taken = |error: &rusqlite::Error| {
                    error.sqlite_error_code() == Some(rusqlite::ErrorCode::ConstraintViolation)
                };
                (
                    created.map_err(|error| if is_taken(&error) { name_taken() } else { failed(error) })?,
                    Some(token),
                )
            }
        };
        if !login.person {
            lock(&server.store).mark_as_bot(account.id).map_err(failed)?;
        }
        let Account { id, name } = account;
        let participant = Participant::Remote {
            account: id,
            name: name.clone(),
            is_person: login.person,
            skips_forced: login.skip_forced,
        };
        let missed = lock(&server.lobby).missed_games.remove(&id);
        let stored =
            missed.map(|game| lock(&server.store).games_of(id, game - 1)).transpose().map_err(failed)?;
        let missed = stored.into_iter().flatten().find(|stored| Some(stored.game) == missed);
        let grace_ms = server.settings.grace.as_millis() as u64;
        lock(&server.lobby).arrive(id, participant, &self.outbox, |place| Notice::Welcome {
            name,
            token,
            place,
            grace_ms,
            missed,
        });
        self.account = Some(id);
        Ok(())
    }
}

fn name_taken() -> Refusal {
    Refusal::new("name_taken", "that name is taken, and this is not its token")
}

fn failed(error: impl ToString) -> Refusal {
    Refusal::new(Refusal::SERVER_FAILED, error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_that_falls_too_far_behind_is_dismissed() {
        let (outbox, _unsent) = Outbox::new();
        (0..8192).for_each(|_| outbox.send(Vec::new()));
        assert!(outbox.dismissal.borrow().is_none());
        outbox.send(Vec::new());
        assert_eq!(outbox.dismissal.borrow().as_ref().unwrap().code, "limit");
    }
}
