//! Who is where: in a queue, at a private table, or in a game.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;

use super::games::{GameSetup, SeatHandle, ServerGame};
use super::outbox::Outbox;
use super::participant::{AccountId, ClientProfile, Participant};
use super::private_table::{PrivateTable, TableKey};
use super::queues::Queues;
use super::settings::Settings;
use crate::ai::Builtin;
use crate::game::{Mode, Purpose, RngKey, Rules};
use crate::protocol::lobby::{Notice, Place, Refusal, RefusalCode, Request};
use crate::sys::random_bytes;

pub struct Lobby {
    members: HashMap<AccountId, Member>,
    queues: Queues,
    tables: HashMap<TableKey, PrivateTable>,
    /// A game that ended while the account was disconnected, until it next logs in.
    missed_games: HashMap<AccountId, EndedGame>,
    last_game: u64,
    new_games: UnboundedSender<ServerGame>,
    grace: Duration,
}

#[derive(Clone, Copy)]
pub struct EndedGame {
    pub number: u64,
    /// Whether it was stopped because every client had left it.
    pub is_abandoned: bool,
}

/// An account that is connected, or whose place is being kept.
struct Member {
    profile: ClientProfile,
    /// `None` while it is disconnected.
    outbox: Option<Outbox>,
    disconnected_at: Option<Instant>,
    /// It stays at its private table during that table's games.
    table: Option<TableKey>,
    seat: Option<SeatHandle>,
}

impl Lobby {
    pub fn new(settings: &Settings, last_game: u64, new_games: UnboundedSender<ServerGame>) -> Self {
        let (members, tables, missed_games) = Default::default();
        let queues = Queues::new(settings.fill_after);
        Self { members, queues, tables, missed_games, last_game, new_games, grace: settings.grace }
    }

    /// Gives the account's place to a new connection, and closes any older one.
    pub fn connect(
        &mut self,
        profile: ClientProfile,
        outbox: &Outbox,
        welcome: impl FnOnce(Place) -> Notice,
    ) {
        let account = profile.account;
        self.queues.remove(account);
        let (older, table, seat) =
            self.members.remove(&account).map(|it| (it.outbox, it.table, it.seat)).unwrap_or_default();
        if let Some(older) = older {
            older.close(RefusalCode::Replaced.because("this name has connected from somewhere else"));
        }
        match (&seat, &table) {
            (Some(seat), _) => {
                outbox.notify(&welcome(Place::Game));
                seat.set_connection(Some(outbox.clone()));
            }
            (None, Some(key)) => {
                outbox.notify(&welcome(Place::PrivateTable));
                outbox.notify(&self.tables[key].notice());
            }
            (None, None) => outbox.notify(&welcome(Place::Lobby)),
        }
        let member = Member { profile, outbox: Some(outbox.clone()), disconnected_at: None, table, seat };
        self.members.insert(account, member);
    }

    /// The account leaves any queue, but keeps its seat for the grace time.
    pub fn disconnect(&mut self, account: AccountId, outbox: &Outbox) {
        let Some(member) = self.connected_member(account, outbox) else { return };
        (member.outbox, member.disconnected_at) = (None, Some(Instant::now()));
        member.seat.iter().for_each(|seat| seat.set_connection(None));
        self.queues.remove(account);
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
        let is_leaving = matches!(request, Request::Leave);
        if let Some(seat) = member.seat.take_if(|seat| is_leaving && seat.has_forfeited()) {
            seat.set_connection(None);
        }
        if member.seat.is_some() {
            return Err(RefusalCode::InGame.because("finish your game first"));
        }
        match request {
            Request::Queue { mode } => {
                self.leave(account);
                outbox.notify(&Notice::Queued { mode, waiting: self.queues.add(mode, account) });
                return self.start_public_game_if_ready(mode);
            }
            Request::Host { mode, rules, seat } => {
                let table = PrivateTable::new(account, mode, &rules)?;
                let (key, seat) = (table.key(), table.free_seat(seat, None)?);
                self.tables.insert(key.clone(), table);
                self.sit(account, key, seat);
            }
            Request::Join { code, seat, partner } => {
                let key = TableKey::of(&code);
                let unknown = || RefusalCode::WrongCode.because("there is no table with that code");
                let table = self.tables.get(&key).ok_or_else(unknown)?;
                let held = table.seat_of(account).filter(|_| seat.is_none() && partner.is_none());
                let seat = held.map_or_else(|| table.free_seat(seat, partner.as_deref()), Ok)?;
                self.sit(account, key, seat);
            }
            Request::Fill { bot, seat } => self.table_of(account)?.fill(account, &bot, seat)?,
            Request::Rematch => self.table_of(account)?.accept_rematch(account),
            _ => {
                self.leave(account);
                return Ok(());
            }
        }
        let table = self.table_of(account)?;
        let (accounts, notice, setup) = (table.accounts(), table.notice(), table.begin_game_if_ready());
        self.notify_all(&accounts, &notice);
        setup.into_iter().for_each(|setup| self.start_game(setup));
        Ok(())
    }

    /// Starts games for the queues that have waited long enough, and drops members whose grace time is over.
    pub fn tick(&mut self) {
        for &mode in Mode::ALL {
            // After a failure the queue is unchanged, so the next tick tries again.
            let _ = self.start_public_game_if_ready(mode);
        }
        let is_gone = |member: &&Member| {
            member.seat.is_none() && member.disconnected_at.is_some_and(|at| at.elapsed() > self.grace)
        };
        let gone: Vec<_> = self.members.values().filter(is_gone).map(|it| it.profile.account).collect();
        for account in gone {
            self.leave(account);
            self.members.remove(&account);
        }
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
        let Some(key) = self.members.get_mut(&account).and_then(|member| member.table.take()) else { return };
        let Some(table) = self.tables.get_mut(&key) else { return };
        table.leave(account);
        let (remaining, notice) = (table.accounts(), table.notice());
        if remaining.is_empty() {
            self.tables.remove(&key);
        }
        self.notify_all(&remaining, &notice);
    }

    /// Moves the account from wherever it is to a seat of this table.
    fn sit(&mut self, account: AccountId, key: TableKey, seat: usize) {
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
            self.start_game(GameSetup { mode, rules: Rules::default(), is_rated: true, participants });
        }
        Ok(())
    }

    fn start_game(&mut self, setup: GameSetup) {
        self.last_game += 1;
        let (game, seats) = ServerGame::new(self.last_game, setup);
        for (account, seat) in seats {
            if let Some(member) = self.members.get_mut(&account) {
                seat.set_connection(member.outbox.clone());
                member.seat = Some(seat);
            }
        }
        // This fails only when the server is stopping.
        let _ = self.new_games.send(game);
    }
}
