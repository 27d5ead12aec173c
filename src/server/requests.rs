//! Routes each line from one client to its game, the lobby or the store. It knows nothing of sockets.

use std::net::IpAddr;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::accounts::{authenticate, log_in};
use super::outbox::Outbox;
use super::participant::AccountId;
use super::state::ServerState;
use super::storage::{Account, Store};
use crate::game::Mode;
use crate::protocol::parse_object;
use crate::sys::lock;
use crate::sys::net::LOGIN_TIME;
use crate::table::lobby::{Notice, Refusal, RefusalCode, Request, name_key};
use crate::text::json_problem;

/// The average time between lobby requests that a client is held to.
const REQUEST_INTERVAL: Duration = Duration::from_millis(20);
/// How far a client may get ahead of that rate before its requests are delayed.
const MAX_BURST: Duration = Duration::from_secs(1);
const MAX_LADDER_NAMES: usize = 8;

pub struct RequestHandler<'a> {
    server: &'a ServerState,
    address: IpAddr,
    outbox: Outbox,
    /// `None` until the client has logged in.
    account: Option<AccountId>,
    /// Each request moves this on by [`REQUEST_INTERVAL`]. Once it is too far ahead of now, the client must wait.
    busy_until: Instant,
}

impl<'a> RequestHandler<'a> {
    pub fn new(server: &'a ServerState, address: IpAddr, outbox: Outbox) -> Self {
        Self { server, address, outbox, account: None, busy_until: Instant::now() }
    }

    /// How long the client may stay silent.
    pub fn idle_limit(&self) -> Duration {
        let idle_time = self.server.settings.idle_time;
        if self.account.is_some() { idle_time } else { idle_time.min(LOGIN_TIME) }
    }

    pub fn is_playing_or_waiting(&self) -> bool {
        self.account.is_some_and(|account| lock(&self.server.lobby).is_playing_or_waiting(account))
    }

    pub fn is_queued(&self) -> bool {
        self.account.is_some_and(|account| lock(&self.server.lobby).is_queued(account))
    }

    pub fn disconnect(self) {
        if let Some(account) = self.account {
            lock(&self.server.lobby).disconnect(account, &self.outbox);
        }
    }

    /// An error closes the connection. An answer that may be long is returned instead of queued: the caller must
    /// write it before reading on, so that a client cannot pile such answers up.
    pub async fn handle_line(&mut self, line: Vec<u8>) -> Result<Option<Notice>, Refusal> {
        match self.route(line).await {
            Err(refusal) if self.account.is_some() && refusal.code != RefusalCode::Limit => {
                self.outbox.notify(&Notice::Error(refusal));
                Ok(None)
            }
            answer => answer,
        }
    }

    async fn route(&mut self, line: Vec<u8>) -> Result<Option<Notice>, Refusal> {
        let message = parse_object::<Value>(&line);
        let kind = message.as_ref().ok().and_then(|message| message["type"].as_str());
        let is_reply = matches!(kind, None | Some("play" | "resign" | "error" | "pass" | "draw"));
        if is_reply
            && let Some(account) = self.account
            && let Some(seat) = lock(&self.server.lobby).seat_of(account, &self.outbox)
        {
            if kind == Some("resign") {
                seat.resign()
            } else {
                seat.reply(line)
            }
            return Ok(None);
        }
        self.throttle().await;
        if is_reply && message.is_ok() && self.account.is_some() {
            // It is a move that arrived after its game had ended.
            return Ok(None);
        }
        let request = serde_json::from_value(message.map_err(Refusal::bad_request)?);
        self.answer(request.map_err(|error| Refusal::bad_request(json_problem(&error)))?).await
    }

    async fn throttle(&mut self) {
        self.busy_until = self.busy_until.max(Instant::now()) + REQUEST_INTERVAL;
        if self.busy_until > Instant::now() + MAX_BURST {
            tokio::time::sleep(REQUEST_INTERVAL).await;
        }
    }

    async fn answer(&mut self, request: Request) -> Result<Option<Notice>, Refusal> {
        let server = self.server;
        match (request, self.account) {
            (Request::Ladder { mode, names }, _) => self.ladder(mode, names).await.map(Some),
            (Request::Games { name, token, after, before }, _) => {
                let account = self.existing_account(&name, token).await?;
                let games =
                    server.database.read(move |store| store.games_of(account.id, after, before)).await?;
                Ok(Some(Notice::Games { games }))
            }
            (Request::Transfer { name, token }, _) => {
                self.existing_account(&name, token.clone()).await?;
                lock(&server.transfers).begin(name_key(&name)?, token).map(Some)
            }
            (Request::Peek { code }, _) => lock(&server.lobby).peek(&code).map(Some),
            (Request::LastGame, Some(account)) => {
                let number = lock(&server.lobby).last_game_of(account);
                let game =
                    server.database.read(move |store| number.map_or(Ok(None), |it| store.game(it))).await?;
                Ok(Some(Notice::LastGame { game }))
            }
            (Request::Who, Some(_)) => Ok(Some(lock(&server.lobby).who())),
            (Request::Ready(login), None) => {
                self.account = Some(log_in(server, self.address, login, &self.outbox).await?);
                Ok(None)
            }
            (Request::Ready(_), Some(_)) => Err(Refusal::bad_request("this connection has a name already")),
            (Request::Other, _) => Ok(None),
            (_, None) => Err(Refusal::bad_request("send `ready` with a name first")),
            (request, Some(account)) => {
                lock(&server.lobby).handle(account, &self.outbox, request).map(|()| None)
            }
        }
    }

    /// Of one mode or all, and of these players or the best.
    async fn ladder(&self, only: Option<Mode>, names: Option<Vec<String>>) -> Result<Notice, Refusal> {
        if names.as_ref().is_some_and(|names| names.len() > MAX_LADDER_NAMES) {
            return Err(Refusal::bad_request(format_args!("`names` may have at most {MAX_LADDER_NAMES}")));
        }
        let mut standings = Vec::new();
        for mode in only.map_or(Mode::ALL.to_vec(), |mode| vec![mode]) {
            let names = names.clone();
            let read = move |store: &Store| match names {
                Some(names) => store.standings_of(mode, &names),
                None => store.ladder(mode),
            };
            standings.extend(self.server.database.read(read).await?);
        }
        Ok(Notice::Ladder { standings })
    }

    async fn existing_account(&self, name: &str, token: String) -> Result<Account, Refusal> {
        let account = authenticate(self.server, self.address, name, token).await?;
        account.ok_or_else(|| Refusal::bad_request("there is no such account"))
    }
}
