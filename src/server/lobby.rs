//! Who is where: in a queue, at a private table, or in a game.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;

use super::chat::{self, ChatLimit};
use super::codes::CodeKey;
use super::games::{GameSetup, SeatHandle, ServerGame};
use super::outbox::Outbox;
use super::participant::{AccountId, ClientProfile, Participant};
use super::private_table::{PrivateTable, TableOptions};
use super::queues::Queues;
use super::settings::Settings;
use crate::ai::Builtin;
use crate::game::{Mode, Purpose, RngKey, Rules, Seat};
use crate::sys::random_bytes;
use crate::table::lobby::{Notice, OnlinePlayer, Place, Refusal, RefusalCode, Request, Speech, Welcome};

const MAX_LISTED: usize = 200;

pub struct Lobby {
    members: HashMap<AccountId, Member>,
    queues: Queues,
    tables: HashMap<CodeKey, PrivateTable>,
    /// A game that ended while the account was disconnected, until it next logs in.
    missed_games: HashMap<AccountId, EndedGame>,
    last_game: u64,
    new_games: UnboundedSender<ServerGame>,
    grace: Duration,
    idle_time: Duration,
    move_time: Duration,
    max_move_time: Duration,
}

#[derive(Clone, Copy)]
pub struct EndedGame {
    pub number: u64,
    /// Whether it was stopped because every client had left it.
    pub is_abandoned: bool,
}

impl Lobby {
    pub fn new(settings: &Settings, last_game: u64, new_games: UnboundedSender<ServerGame>) -> Self {
        let Settings { grace, idle_time, move_time, max_move_time, .. } = *settings;
        Self {
            members: HashMap::new(),
            queues: Queues::new(settings.fill_after),
            tables: HashMap::new(),
            missed_games: HashMap::new(),
            last_game,
            new_games,
            grace,
            idle_time,
            move_time,
            max_move_time,
        }
    }

    /// Gives the account's place to a new connection, and closes any older one.
    pub fn connect(&mut self, profile: ClientProfile, outbox: &Outbox, welcome: Welcome) {
        self.queues.remove(profile.account);
        self.set_gone(profile.account, false);
        let member = self.members.entry(profile.account).or_insert_with(|| Member::new(profile.clone()));
        member.profile = profile;
        member.disconnected_at = None;
        if let Some(older) = member.outbox.replace(outbox.clone()) {
            older.close(RefusalCode::Replaced.because("this name has connected from somewhere else"));
        }
        let table = member.table.as_ref().map(|key| self.tables[key].state());
        let welcome = Welcome { place: member.place(), table: table.clone(), ..welcome };
        outbox.notify(&Notice::Welcome(Box::new(welcome)));
        match (&member.seat, table) {
            (Some(seat), _) => seat.set_connection(Some(outbox.clone())),
            (None, Some(table)) => outbox.notify(&Notice::PrivateTable(table)),
            (None, None) => {}
        }
    }

    /// The account leaves any queue, but keeps its seat for the grace time.
    pub fn disconnect(&mut self, account: AccountId, outbox: &Outbox) {
        let Some(member) = self.connected_member(account, outbox) else { return };
        member.outbox = None;
        member.disconnected_at = Some(Instant::now());
        if let Some(seat) = &member.seat {
            seat.set_connection(None);
        }
        self.queues.remove(account);
        self.set_gone(account, true);
    }

    pub fn seat_of(&mut self, account: AccountId, outbox: &Outbox) -> Option<&SeatHandle> {
        self.connected_member(account, outbox)?.seat.as_ref()
    }

    pub fn take_missed_game(&mut self, account: AccountId) -> Option<EndedGame> {
        self.missed_games.remove(&account)
    }

    /// Whether the account is in a game, or has asked for one and is waiting for other players.
    pub fn is_playing_or_waiting(&self, account: AccountId) -> bool {
        let Some(member) = self.members.get(&account) else { return false };
        let table = member.table.as_ref().and_then(|key| self.tables.get(key));
        member.seat.is_some()
            || table.is_some_and(|table| !table.is_undecided(account))
            || self.queues.contains(account)
    }

    pub fn handle(&mut self, account: AccountId, outbox: &Outbox, request: Request) -> Result<(), Refusal> {
        let Some(member) = self.connected_member(account, outbox) else { return Ok(()) };
        // A player who has forfeited may leave while the others play on.
        if matches!(request, Request::Leave)
            && let Some(seat) = member.seat.take_if(|seat| seat.has_forfeited())
        {
            seat.set_connection(None);
        }
        match (request, &member.seat) {
            (Request::Away, Some(seat)) => seat.set_covered(true),
            (Request::Back, Some(seat)) => seat.set_covered(false),
            (Request::Away | Request::Back, None) => {}
            (Request::Chat(speech), _) => self.chat(account, speech)?,
            (_, Some(_)) => return Err(RefusalCode::InGame.because("finish your game first")),
            (Request::Queue { mode }, None) => {
                self.leave(account);
                outbox.notify(&Notice::Queued { mode, waiting: self.queues.add(mode, account) });
                self.start_public_game_if_ready(mode)?;
            }
            (Request::Host { mode, rules, seat, move_ms, cover }, None) => {
                let has_cover = cover.unwrap_or(member.profile.is_person);
                let options = TableOptions {
                    mode,
                    rules: Rules::default().with(&rules).map_err(Refusal::bad_request)?,
                    move_time: self.private_move_time(move_ms)?,
                    has_clock: move_ms != Some(0),
                    has_cover,
                };
                self.host(account, options, seat)?;
            }
            (Request::Join { code, seat, partner }, None) => {
                self.join(account, &code, seat, partner.as_deref())?
            }
            (Request::Fill { bot, seat }, None) => {
                self.table_of(account)?.fill(account, &bot, seat)?;
                self.after_table_change(account)?;
            }
            (Request::Rematch, None) => {
                self.table_of(account)?.accept_rematch(account);
                self.after_table_change(account)?;
            }
            (_, None) => self.leave(account),
        }
        Ok(())
    }

    fn host(&mut self, account: AccountId, options: TableOptions, seat: Option<Seat>) -> Result<(), Refusal> {
        let table = PrivateTable::new(account, options)?;
        let seat = table.free_seat(seat, None)?;
        let key = table.key();
        self.tables.insert(key.clone(), table);
        self.sit(account, key, seat);
        self.after_table_change(account)
    }

    fn join(
        &mut self,
        account: AccountId,
        code: &str,
        seat: Option<Seat>,
        partner: Option<&str>,
    ) -> Result<(), Refusal> {
        let key = CodeKey::of(code);
        let unknown = || RefusalCode::WrongCode.because("there is no table with that code");
        let table = self.tables.get(&key).ok_or_else(unknown)?;
        let seat = match (table.seat_of(account), seat, partner) {
            (Some(held), None, None) => held,
            _ => table.free_seat(seat, partner)?,
        };
        self.sit(account, key, seat);
        self.after_table_change(account)
    }

    /// Tells everyone at the account's private table, and starts its game if that is ready.
    fn after_table_change(&mut self, account: AccountId) -> Result<(), Refusal> {
        let key = self.table_of(account)?.key();
        self.announce_table(&key);
        if let Some(setup) = self.table_of(account)?.begin_game_if_ready() {
            self.start_game(setup);
        }
        Ok(())
    }

    fn announce_table(&self, key: &CodeKey) {
        let table = &self.tables[key];
        self.notify_all(&table.accounts(), &Notice::PrivateTable(table.state()));
    }

    pub fn who(&self) -> Notice {
        let mut connected: Vec<&Member> = self.members.values().filter(|it| it.outbox.is_some()).collect();
        connected.sort_unstable_by_key(|member| (!member.profile.is_person, &member.profile.name));
        let player = |it: &&Member| OnlinePlayer {
            name: it.profile.name.clone(),
            bot: !it.profile.is_person,
            place: it.place(),
        };
        let players = connected.iter().take(MAX_LISTED).map(player).collect();
        Notice::Who { players, online: connected.len(), queues: self.queues.lengths() }
    }

    /// Starts games for the queues that have waited long enough, and drops members whose grace time is over.
    pub fn tick(&mut self) {
        for &mode in Mode::ALL {
            // After a failure the queue is unchanged, so the next tick tries again.
            let _ = self.start_public_game_if_ready(mode);
        }
        let gone: Vec<AccountId> = self
            .members
            .values()
            .filter(|member| self.has_lost_place(member))
            .map(|member| member.profile.account)
            .collect();
        for account in gone {
            self.leave(account);
            self.members.remove(&account);
        }
    }

    fn has_lost_place(&self, member: &Member) -> bool {
        // A host's phone drops its connection while they send the link, and that must not close the table.
        let table = member.table.as_ref().map(|key| &self.tables[key]);
        let is_awaited =
            table.is_some_and(|table| table.has_cover() && !table.is_undecided(member.profile.account));
        let patience = if is_awaited { self.idle_time.max(self.grace) } else { self.grace };
        member.seat.is_none() && member.disconnected_at.is_some_and(|at| at.elapsed() > patience)
    }

    /// Frees the game's players and sends each its last lines, in one step, so that a request that a client
    /// makes on reading them is not refused as `in_game`.
    pub fn end_game(&mut self, game: EndedGame, last_lines: Vec<(AccountId, Vec<u8>)>) {
        for (account, lines) in last_lines {
            if let Some(member) = self.members.get_mut(&account)
                && member.seat.take_if(|seat| seat.game_number() == game.number).is_some()
            {
                match &member.outbox {
                    Some(outbox) => outbox.send(lines),
                    None => _ = self.missed_games.insert(account, game),
                }
            }
        }
    }

    /// Sends the speech to everyone at the speaker's table who wants chat, the speaker included.
    fn chat(&mut self, account: AccountId, speech: Speech) -> Result<(), Refusal> {
        let Some(speaker) = self.members.get_mut(&account) else { return Ok(()) };
        let public = speaker.public_table.clone();
        let mut listeners = match (&speaker.table, &public) {
            (Some(key), _) => self.tables[key].accounts(),
            (None, Some(accounts)) => accounts.to_vec(),
            (None, None) => return Err(Refusal::bad_request("you are not at a table")),
        };
        let from = speaker.profile.name.clone();
        let speech = chat::checked(speech, speaker.table.is_some())?;
        speaker.chat_limit.count()?;
        let is_listening = |member: &Member| member.profile.wants_chat && member.public_table == public;
        listeners.retain(|account| self.members.get(account).is_some_and(is_listening));
        self.notify_all(&listeners, &Notice::Chat { from, speech });
        Ok(())
    }

    /// Tells the account's private table, unless it is in a game, which has its own `presence`.
    fn set_gone(&mut self, account: AccountId, is_gone: bool) {
        let is_playing = self.members.get(&account).is_some_and(|member| member.seat.is_some());
        if let Ok(table) = self.table_of(account)
            && table.set_gone(account, is_gone)
            && !is_playing
        {
            let key = table.key();
            self.announce_table(&key);
        }
    }

    fn private_move_time(&self, move_ms: Option<u64>) -> Result<Duration, Refusal> {
        match move_ms.map(Duration::from_millis) {
            None => Ok(self.move_time),
            Some(Duration::ZERO) => Ok(self.max_move_time),
            Some(time) if time <= self.max_move_time => Ok(time),
            Some(_) => {
                let limit = humantime::format_duration(self.max_move_time);
                Err(RefusalCode::ClockTooLong.because(format_args!("a move may take at most {limit} here")))
            }
        }
    }

    /// `None` if a newer connection has replaced `outbox`.
    fn connected_member(&mut self, account: AccountId, outbox: &Outbox) -> Option<&mut Member> {
        let member = self.members.get_mut(&account)?;
        member.outbox.as_ref()?.is_same_connection(outbox).then_some(member)
    }

    fn table_of(&mut self, account: AccountId) -> Result<&mut PrivateTable, Refusal> {
        let table = self.members.get(&account).and_then(|member| self.tables.get_mut(member.table.as_ref()?));
        table.ok_or_else(|| Refusal::bad_request("you are not at a private table"))
    }

    fn notify_all(&self, accounts: &[AccountId], notice: &Notice) {
        let outboxes = accounts.iter().filter_map(|account| self.members.get(account)?.outbox.as_ref());
        outboxes.for_each(|outbox| outbox.notify(notice));
    }

    /// Takes the account out of its queue or private table. A table closes when its last client leaves.
    fn leave(&mut self, account: AccountId) {
        self.queues.remove(account);
        let Some(member) = self.members.get_mut(&account) else { return };
        member.public_table = None;
        let Some(key) = member.table.take() else { return };
        let Some(table) = self.tables.get_mut(&key) else { return };
        table.leave(account);
        if table.accounts().is_empty() {
            self.tables.remove(&key);
        } else {
            self.announce_table(&key);
        }
    }

    /// Moves the account from wherever it is to a seat of this table.
    fn sit(&mut self, account: AccountId, key: CodeKey, seat: usize) {
        if self.members.get(&account).is_some_and(|member| member.table.as_ref() != Some(&key)) {
            self.leave(account);
        }
        if let Some((table, member)) = self.tables.get_mut(&key).zip(self.members.get_mut(&account)) {
            table.sit(member.profile.clone(), seat);
            member.table = Some(key);
        }
    }

    fn start_public_game_if_ready(&mut self, mode: Mode) -> Result<(), Refusal> {
        if self.queues.is_ready(mode) {
            let key = RngKey(random_bytes().map_err(Refusal::server_failed)?);
            let client = |account| Participant::Client(self.members[&account].profile.clone());
            let mut participants: Vec<Participant> = self.queues.take(mode).map(client).collect();
            participants.resize(mode.seat_count(), Participant::Builtin(Builtin::Smart));
            key.stream(Purpose::Tables, 0).shuffle(&mut participants);
            self.start_game(GameSetup {
                mode,
                rules: Rules::default(),
                is_rated: true,
                move_time: self.move_time,
                has_cover: false,
                tally: None,
                participants,
            });
        }
        Ok(())
    }

    fn start_game(&mut self, setup: GameSetup) {
        self.last_game += 1;
        let accounts = setup.participants.iter().filter_map(Participant::account);
        let public_table: Option<Arc<[AccountId]>> = setup.is_rated.then(|| accounts.collect());
        let (game, seats) = ServerGame::new(self.last_game, setup);
        for (account, seat) in seats {
            if let Some(member) = self.members.get_mut(&account) {
                seat.set_connection(member.outbox.clone());
                member.seat = Some(seat);
                member.public_table.clone_from(&public_table);
            }
        }
        // This fails only when the server is stopping.
        let _ = self.new_games.send(game);
    }
}

/// An account that is connected, or whose place is being kept.
struct Member {
    profile: ClientProfile,
    /// `None` while it is disconnected.
    outbox: Option<Outbox>,
    disconnected_at: Option<Instant>,
    /// It stays at its private table during that table's games.
    table: Option<CodeKey>,
    seat: Option<SeatHandle>,
    /// The accounts at its public table. They can chat until they move on, so also just after the game.
    public_table: Option<Arc<[AccountId]>>,
    chat_limit: ChatLimit,
}

impl Member {
    fn new(profile: ClientProfile) -> Self {
        Self {
            profile,
            outbox: None,
            disconnected_at: None,
            table: None,
            seat: None,
            public_table: None,
            chat_limit: ChatLimit::default(),
        }
    }

    fn place(&self) -> Place {
        match (&self.seat, &self.table) {
            (Some(_), _) => Place::Game,
            (None, Some(_)) => Place::PrivateTable,
            (None, None) => Place::Lobby,
        }
    }
}
