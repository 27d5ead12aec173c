//! The table of `join`: it asks a server for games, and keeps its place there through lost connections.

use std::collections::VecDeque;
use std::mem;
use std::path::Path;
use std::time::{Duration, Instant};

use super::address::{Greeting, ServerAddress, refusal_error};
use super::connection::{Incoming, ServerConnection};
use super::identity::Visit;
use super::invitation::{invitation, way_back};
use super::queries::begin_transfer;
use crate::ai::Builtin;
use crate::game::{Fault, Mode, Reason, Seat, SeatEvent, Turn};
use crate::language::tr;
use crate::protocol::{Answer, write_reply};
use crate::sys::{Error, Result, folders, interrupt};
use crate::table::client::lobby_text::{queues_text, ratings_text, time_text};
use crate::table::client::{Action, Message, Table};
use crate::table::lobby::{
    BotFailure, Login, Notice, Place, Refusal, RefusalCode, Request, ServerMessage, Start, TableState,
    Welcome, to_line,
};
use crate::table::stored::{keep_online_game, own_game, save_copy};
use crate::transcript::Log;

/// How to ask for games.
pub struct GameRequest {
    /// `queue`, `host`, `join` or `watch`.
    pub request: Request,
    /// The `fill` requests to send once we host a table.
    pub fills: Vec<Request>,
    /// Whether the person named no mode or table. They then go on at whichever they were at.
    pub is_default: bool,
}

pub struct OnlineTable {
    connection: ServerConnection,
    address: ServerAddress,
    server: Greeting,
    has_lost_connection: bool,
    wanted: GameRequest,
    log: Option<Log>,
    is_person: bool,
    /// As the server spells it. Empty until the first `welcome`.
    name: String,
    grace: Duration,
    game: Option<CurrentGame>,
    /// Those that this visit has seen to their end.
    games_played: u64,
    /// That of the game that has just ended.
    transcript: Option<String>,
    /// What to send if the player takes the open offer of another game.
    offer: Option<Request>,
    private_table: Option<TableState>,
    /// The code of the last table that we have told how to invite friends to.
    invited_to: Option<String>,
    /// How many `fill` requests have yet to be answered.
    fills_awaited: usize,
    /// Whether we are to start the next game as soon as we can, if we are the host.
    starts_when_ready: bool,
    /// The next `table` notice is of a table that an earlier `join` left us at, so it must not be shown.
    expects_old_table: bool,
    /// What each `who` or `ladder` that is on its way is for. The server answers in order.
    lists_awaited: VecDeque<List>,
    /// Once the person has asked the lobby for something, a refusal is its answer, and does not end the visit.
    has_asked_lobby: bool,
    outbox: Vec<Message>,
}

enum List {
    AsItComes,
    Queues,
    RatingsOf(Vec<String>),
}

/// After a reconnection the server sends all the events again, and any open turn. With this, no event is shown
/// twice and no turn is decided twice.
#[derive(Default)]
struct CurrentGame {
    number: u64,
    seat: Seat,
    has_forfeited: bool,
    events_shown: usize,
    /// Counted from the latest `game_start`.
    events_received: usize,
    /// The `id` of the turn that the player is deciding.
    open_turn: Option<u32>,
    /// The last answered turn's `id`, and the line that answered it.
    last_reply: Option<(u32, Vec<u8>)>,
}

impl Table for OnlineTable {
    fn next(&mut self) -> Vec<Message> {
        if let Err(error) = self.receive() {
            self.outbox.push(Message::Closed(Err(error)));
        }
        mem::take(&mut self.outbox)
    }

    fn act(&mut self, action: Action) -> Vec<Message> {
        match action {
            Action::Play(attempt) => self.answer(Ok(attempt.into())),
            Action::Resign => self.resign(),
            Action::TakeSeat => self.connection.request(&Request::Back),
            Action::AnotherGame => {
                if let Some(request) = self.offer.take() {
                    self.connection.request(&request);
                    self.starts_when_ready = true;
                }
            }
            Action::Save(path) => self.note(self.save_copy(&path)),
            Action::Leave => self.leave(),
            Action::Lobby(_) | Action::ListQueues if self.has_lost_connection => self.note(tr!("not-sent")),
            Action::Lobby(request) => self.ask_lobby(request),
            Action::ListQueues => self.ask_for_list(&Request::Who, List::Queues),
            Action::Transfer => match begin_transfer(&self.address, &self.name) {
                Ok(transfer) => {
                    self.note(transfer.explanation);
                    self.outbox.push(Message::Verbatim(format!("  {}", transfer.command)));
                }
                Err(error) => self.note(error.to_string()),
            },
            Action::Undo | Action::Retry(_) | Action::NextDeal => {}
        }
        mem::take(&mut self.outbox)
    }

    fn pause(&mut self, time: Duration) {
        self.connection.pause(time);
    }
}

impl OnlineTable {
    pub fn connect(
        address: ServerAddress,
        login: Login,
        wanted: GameRequest,
        log: Option<Log>,
    ) -> Result<Self> {
        Ok(Self {
            is_person: login.person,
            connection: ServerConnection::open(address.clone(), login)?,
            address,
            server: Greeting::default(),
            has_lost_connection: false,
            wanted,
            log,
            name: String::new(),
            grace: Duration::ZERO,
            game: None,
            games_played: 0,
            transcript: None,
            offer: None,
            private_table: None,
            invited_to: None,
            fills_awaited: 0,
            starts_when_ready: false,
            expects_old_table: false,
            lists_awaited: VecDeque::new(),
            has_asked_lobby: false,
            outbox: Vec::new(),
        })
    }

    /// Call it after [`Action::Leave`]. It waits until the server has been told.
    pub fn close(self) {
        self.connection.close();
    }

    pub fn games_played(&self) -> u64 {
        self.games_played
    }

    /// Answers the open turn.
    pub fn answer(&mut self, answer: Answer) {
        let Some(game) = &mut self.game else { return };
        let Some(id) = game.open_turn.take() else { return };
        let line = reply_line(id, answer);
        self.connection.send(line.clone());
        game.last_reply = Some((id, line));
    }

    fn receive(&mut self) -> Result<()> {
        interrupt::check()?;
        match self.connection.next()? {
            Some(Incoming::Message(ServerMessage::Turn(turn), arrived)) => self.on_turn(turn, arrived),
            Some(Incoming::Message(ServerMessage::Event(event), _)) => self.on_event(event),
            Some(Incoming::Message(ServerMessage::Notice(notice), _)) => self.on_notice(notice)?,
            Some(Incoming::Connected(server)) => {
                self.server = server;
                self.has_lost_connection = false;
            }
            Some(Incoming::ConnectionLost) => {
                self.has_lost_connection = true;
                self.outbox.push(Message::ConnectionLost);
            }
            None => {}
        }
        Ok(())
    }

    fn on_turn(&mut self, mut turn: Box<Turn<'static>>, arrived: Instant) {
        let Some(game) = &mut self.game else { return };
        match &game.last_reply {
            Some((id, line)) if *id == turn.own.id => self.connection.send(line.clone()),
            _ => {
                let held_ms = u32::try_from(arrived.elapsed().as_millis()).unwrap_or(u32::MAX);
                turn.own.time_ms = turn.own.time_ms.saturating_sub(held_ms);
                game.open_turn = Some(turn.own.id);
                self.outbox.push(Message::Turn(turn));
            }
        }
    }

    fn on_event(&mut self, event: SeatEvent) {
        if let SeatEvent::GameStart { game: number, seat, .. } = event {
            let sent_before = self.game.take().filter(|game| game.number == number);
            self.game =
                Some(CurrentGame { number, seat, events_received: 0, ..sent_before.unwrap_or_default() });
        }
        let Some(game) = &mut self.game else { return };
        game.events_received += 1;
        if game.events_received <= game.events_shown {
            return;
        }
        game.events_shown = game.events_received;
        // Nothing happens during our turn, so it is over.
        game.open_turn = None;
        match event {
            SeatEvent::GameStart { mode, ref players, .. } => self.on_new_game(mode, players),
            SeatEvent::Forfeit { seat, .. } if seat == game.seat => game.has_forfeited = true,
            _ => {}
        }
        self.outbox.push(Message::Event(event));
    }

    fn on_new_game(&mut self, mode: Mode, players: &[String]) {
        self.transcript = None;
        self.offer = None;
        self.starts_when_ready = false;
        if self.is_person && self.private_table.is_none() {
            let names: Vec<String> =
                players.iter().filter(|name| Builtin::name_within(name).is_none()).cloned().collect();
            let request = Request::Ladder { mode: Some(mode), names: Some(names.clone()) };
            self.ask_for_list(&request, List::RatingsOf(names));
            if self.wanted.is_default {
                self.wanted.request = Request::Queue { mode };
            }
        }
    }

    fn on_notice(&mut self, notice: Notice) -> Result<()> {
        match &notice {
            Notice::Welcome(welcome) => {
                self.pass_on(notice.clone());
                self.on_welcome(welcome)?;
            }
            Notice::Queued { .. } => {
                self.offer = None;
                self.pass_on(notice);
            }
            Notice::PrivateTable(_) if self.expects_old_table => self.expects_old_table = false,
            Notice::PrivateTable(table) => self.on_table(table),
            Notice::Chat { .. }
                if self.private_table.is_none() && self.game.is_none() && self.offer.is_none() => {}
            Notice::Who { .. } | Notice::Ladder { .. } => match (&notice, self.lists_awaited.pop_front()) {
                (Notice::Who { queues, .. }, Some(List::Queues)) => self.note(queues_text(queues)),
                (Notice::Ladder { standings }, Some(List::RatingsOf(names))) => {
                    self.note(ratings_text(&names, standings));
                }
                _ => self.pass_on(notice),
            },
            // Around a reconnection, we may ask for a game twice.
            Notice::Error(Refusal { code: RefusalCode::InGame, .. }) => {}
            Notice::Error(refusal @ Refusal { code: RefusalCode::WrongCode, .. }) => {
                return Err(self.address.dead_table_error(refusal));
            }
            Notice::Error(refusal) if self.ends_the_visit(refusal) => return Err(refusal_error(refusal)),
            Notice::Result { tally, transcript, .. } => {
                self.pass_on(notice.clone());
                self.keep_game(transcript);
                self.count_game(transcript)?;
                let is_private = tally.is_some();
                if self.is_watching() {
                    self.game = None;
                } else {
                    self.offer_another_game(is_private);
                }
            }
            _ => self.pass_on(notice),
        }
        Ok(())
    }

    fn ends_the_visit(&self, refusal: &Refusal) -> bool {
        match refusal.code {
            RefusalCode::Abandoned => !self.is_watching(),
            RefusalCode::ServerFailed | RefusalCode::Unseated => true,
            _ => !self.has_asked_lobby,
        }
    }

    fn is_watching(&self) -> bool {
        self.private_table.as_ref().is_some_and(|table| table.watchers.contains(&self.name))
    }

    /// It comes after each login, so also after a reconnection.
    fn on_welcome(&mut self, welcome: &Welcome) -> Result<()> {
        let is_first_login = self.name.is_empty();
        self.name.clone_from(&welcome.name);
        self.grace = Duration::from_millis(welcome.grace_ms);
        self.lists_awaited.clear();
        self.fills_awaited = 0;
        self.starts_when_ready = false;
        if is_first_login {
            Visit { server: self.address.typed.clone(), name: self.name.clone() }.remember(!self.is_person);
        }
        if welcome.place == Place::Game {
            self.private_table.clone_from(&welcome.table);
            self.invited_to = welcome.table.as_ref().map(|table| table.code.clone());
            self.wanted.fills.clear();
            self.note(tr!("you-have-your-seat-back"));
            return Ok(());
        }
        if self.is_watching() {
            self.connection.request(&self.wanted.request);
            return Ok(());
        }
        let was_playing = self.game.take().is_some();
        if let Some(missed) = &welcome.missed {
            self.keep_game(&missed.transcript);
            if was_playing {
                self.count_game(&missed.transcript)?;
            }
        } else if was_playing && welcome.abandoned.is_none() {
            self.note(tr!("game-is-gone"));
        }
        self.return_to_place(welcome.table.as_ref(), was_playing)
    }

    /// After a login outside a game. The server has kept us at `table`, if there is one.
    fn return_to_place(&mut self, table: Option<&TableState>, was_playing: bool) -> Result<()> {
        let had_table = self.private_table.is_some();
        let stays = table.is_some() && (had_table || was_playing || self.wanted.is_default);
        if had_table && !stays {
            return Err(Error::Host(tr!("refusal-unseated")));
        }
        self.expects_old_table = table.is_some() && !stays;
        if self.offer.is_some() {
            return Ok(());
        }
        if was_playing {
            self.offer_another_game(stays);
        } else if !stays {
            self.connection.request(&self.wanted.request);
        } else if !self.is_person {
            self.connection.request(&Request::Rematch);
        }
        Ok(())
    }

    /// A new table is shown only once its built-ins are seated.
    fn on_table(&mut self, table: &TableState) {
        let before = self.private_table.replace(table.clone());
        let is_undecided = table.undecided.contains(&self.name);
        if !is_undecided {
            self.offer = None;
        }
        let was_filling = self.fills_awaited > 0;
        self.fills_awaited = self.fills_awaited.saturating_sub(1) + self.wanted.fills.len();
        for fill in self.wanted.fills.drain(..) {
            self.connection.request(&fill);
        }
        if self.fills_awaited > 0 {
            return;
        }
        let is_new = self.invited_to.as_ref() != Some(&table.code);
        if is_new {
            self.invite_to(table);
        }
        self.pass_on(Notice::PrivateTable(table.clone()));
        if !is_new && before.is_some_and(|before| !table.leavers_since(&before).is_empty()) {
            self.invite_to(table);
        }
        if is_undecided && self.is_person && !table.playing && self.offer.is_none() && !self.starts_when_ready
        {
            self.offer_another_game(true);
        }
        // With only built-ins there is nobody to wait for. After a free seat, the host decides again.
        self.starts_when_ready = (self.starts_when_ready || was_filling) && !table.has_room();
        if self.starts_when_ready && !is_undecided && table.host == self.name && table.waits_for_host() {
            self.ask_lobby(Request::Start);
        }
    }

    fn invite_to(&mut self, table: &TableState) {
        self.invited_to = Some(table.code.clone());
        self.outbox.extend(invitation(table, &self.address, &self.server));
    }

    /// A person's games are kept with those of `play`, for `replay`, `review` and `play --stats`.
    fn keep_game(&mut self, transcript: &str) {
        if !self.is_person {
            return;
        }
        self.transcript = Some(transcript.to_owned());
        if let Some((game, seat)) = own_game(&self.name, transcript)
            && let Err(error) = keep_online_game(&self.server.id.0, game.start.game, transcript, seat)
        {
            self.note(tr!("save-failed", error));
        }
    }

    fn count_game(&mut self, transcript: &str) -> Result<()> {
        self.games_played += 1;
        match &mut self.log {
            Some(log) => log.append(transcript.as_bytes()),
            None => Ok(()),
        }
    }

    fn offer_another_game(&mut self, is_rematch: bool) {
        self.game = None;
        self.offer = Some(if is_rematch { Request::Rematch } else { self.wanted.request.clone() });
        self.outbox.push(Message::OfferOfAnotherGame { is_rematch });
    }

    fn resign(&mut self) {
        if self.game.as_ref().is_some_and(|game| game.open_turn.is_some()) {
            self.answer(Err(Fault::resigned()));
        } else {
            self.connection.send(to_line(&serde_json::json!({"type": "resign"})));
            self.note(tr!("you-will-resign"));
        }
    }

    fn ask_lobby(&mut self, request: Request) {
        self.has_asked_lobby = true;
        match (request, &self.wanted.request) {
            (request @ (Request::Who | Request::Ladder { .. }), _) => {
                self.ask_for_list(&request, List::AsItComes)
            }
            (request @ Request::Queue { .. }, _) => self.move_to(request),
            // A queue's seats cannot be filled, so this starts an unrated table of built-ins.
            (Request::Fill { bot, .. }, &Request::Queue { mode }) if self.private_table.is_none() => {
                self.note(tr!("leaving-queue-for-built-ins"));
                self.wanted.fills = vec![Request::Fill { bot, seat: None }; mode.seat_count() - 1];
                self.move_to(Request::Host {
                    mode,
                    rules: Vec::new(),
                    seat: None,
                    move_ms: None,
                    cover: None,
                    start: Start::Host,
                });
            }
            (request, _) => self.connection.request(&request),
        }
    }

    fn move_to(&mut self, place: Request) {
        self.connection.request(&place);
        self.wanted.request = place;
        self.private_table = None;
    }

    fn ask_for_list(&mut self, request: &Request, list: List) {
        self.connection.request(request);
        self.lists_awaited.push_back(list);
    }

    fn save_copy(&self, path: &Path) -> String {
        match &self.transcript {
            Some(transcript) => save_copy(path, false, |path| folders::replace(path, transcript.as_bytes())),
            None => tr!("save-after-the-game"),
        }
    }

    /// Someone who is still playing keeps their seat.
    fn leave(&mut self) {
        let is_playing = self.game.as_ref().is_some_and(|game| !game.has_forfeited);
        if !is_playing || self.is_watching() {
            self.connection.request(&Request::Leave);
            if let Some(table) = self.private_table.as_ref().filter(|_| self.is_person) {
                self.outbox.extend(way_back(table, &self.address, &self.name));
            }
        } else if self.private_table.as_ref().is_some_and(|table| table.cover) {
            self.connection.request(&Request::Away);
            self.note(tr!("seat-is-covered"));
        } else {
            self.note(tr!("seat-is-kept", time = time_text(self.grace)));
        }
        self.outbox.push(Message::Closed(Ok(())));
    }

    fn pass_on(&mut self, notice: Notice) {
        self.outbox.push(Message::Notice(notice));
    }

    fn note(&mut self, text: String) {
        self.outbox.push(Message::Note(text));
    }
}

fn reply_line(turn_id: u32, answer: Answer) -> Vec<u8> {
    match answer {
        Err(Fault { reason, detail }) if reason != Reason::Resigned => {
            to_line(&BotFailure { id: Some(turn_id), reason, detail })
        }
        answer => {
            let mut line = Vec::new();
            write_reply(&mut line, turn_id, &answer);
            line
        }
    }
}
