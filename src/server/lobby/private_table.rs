//! A private table: its code, its rules, who sits where and who has won. It lasts from one game to the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chat::ChatLog;
use crate::ai::{Builtin, expert};
use crate::game::{Mode, Rules, Seat, Side};
use crate::server::codes::{CodeKey, new_code};
use crate::server::games::{Broadcast, GameSetup};
use crate::server::participant::{AccountId, ClientProfile, Participant};
use crate::server::storage::{Change, json};
use crate::table::lobby::{Refusal, RefusalCode, Start, TableState, name_key};
use crate::table::stored::now_ms;
use crate::text::list;

const STANDS_FOR_MS: u64 = 30 * 24 * 3600 * 1000;
const MOST_WATCHERS: usize = 50;

/// What the host asked for, checked.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TableOptions {
    pub mode: Mode,
    pub rules: Rules,
    pub move_ms: u64,
    /// If not, `move_ms` is the server's limit.
    pub has_clock: bool,
    pub has_cover: bool,
    pub start: Start,
}

/// Of a seated client that has no connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    Short,
    /// Its grace time is over.
    Long,
}

#[derive(Serialize, Deserialize)]
pub struct PrivateTable {
    code: String,
    options: TableOptions,
    /// Who opened it.
    owner: AccountId,
    seats: Vec<Option<Participant>>,
    /// Those who have a seat, in the order that they came.
    arrivals: Vec<AccountId>,
    /// The accounts that have not asked for a rematch since the last game.
    undecided: Vec<AccountId>,
    tally: Tally,
    last_game: Option<u64>,
    has_had_guest: bool,
    /// Since the Unix epoch.
    used_ms: u64,
    #[serde(skip)]
    absences: BTreeMap<AccountId, Absence>,
    #[serde(skip)]
    watchers: Vec<ClientProfile>,
    /// That of the game in progress.
    #[serde(skip)]
    pub game: Option<Arc<Broadcast>>,
    #[serde(skip)]
    pub chat: ChatLog,
}

/// The games that the players of the latest one have had in those seats.
#[derive(Default, Serialize, Deserialize)]
struct Tally {
    players: Vec<String>,
    /// By side. It is empty until a game has ended.
    wins: Vec<u32>,
}

impl PrivateTable {
    pub fn new(owner: AccountId, mut options: TableOptions) -> Result<Self, Refusal> {
        options.rules.max_rounds = options.rules.max_rounds.min(most_rounds(options.rules.target));
        Ok(Self {
            code: new_code::<16>()?,
            options,
            owner,
            seats: vec![None; options.mode.seat_count()],
            arrivals: Vec::new(),
            undecided: Vec::new(),
            tally: Tally::default(),
            last_game: None,
            has_had_guest: false,
            used_ms: now_ms(),
            absences: BTreeMap::new(),
            watchers: Vec::new(),
            game: None,
            chat: ChatLog::default(),
        })
    }

    pub fn key(&self) -> CodeKey {
        CodeKey::of(&self.code)
    }

    pub fn owner(&self) -> AccountId {
        self.owner
    }

    pub fn last_game(&self) -> Option<u64> {
        self.last_game
    }

    /// Those who have a seat.
    pub fn clients(&self) -> impl Iterator<Item = &ClientProfile> {
        self.seats.iter().flatten().filter_map(Participant::client)
    }

    pub fn watcher_accounts(&self) -> Vec<AccountId> {
        self.watchers.iter().map(|watcher| watcher.account).collect()
    }

    pub fn everyone(&self) -> Vec<AccountId> {
        self.clients().chain(&self.watchers).map(|client| client.account).collect()
    }

    pub fn seat_of(&self, account: AccountId) -> Option<usize> {
        self.seats.iter().position(|seat| seat.as_ref().and_then(Participant::account) == Some(account))
    }

    pub fn is_undecided(&self, account: AccountId) -> bool {
        self.undecided.contains(&account)
    }

    pub fn is_empty(&self) -> bool {
        self.everyone().is_empty()
    }

    pub fn is_started_by_host(&self) -> bool {
        self.options.start == Start::Host
    }

    /// When some must close, those that no guest has come to go first. So games against the computer never push out
    /// a family's table.
    pub fn worth(&self) -> (bool, u64) {
        (self.has_had_guest, self.used_ms)
    }

    pub fn has_expired(&self) -> bool {
        let is_unattended = self.watchers.is_empty() && self.absences.len() == self.clients().count();
        is_unattended && now_ms().saturating_sub(self.used_ms) > STANDS_FOR_MS
    }

    /// Its thirty days start again.
    pub fn stored_as_used(&mut self) -> Change {
        self.used_ms = now_ms();
        Change::Table { code: self.key().0, state: json(self) }
    }

    /// The owner. While they are away, the player who has sat longest is, so that the others can go on.
    fn host(&self) -> Option<&ClientProfile> {
        self.clients().min_by_key(|client| {
            let is_away = self.absences.get(&client.account) == Some(&Absence::Long);
            let arrival = self.arrivals.iter().position(|&account| account == client.account);
            (is_away, client.account != self.owner, !client.is_person, arrival)
        })
    }

    pub fn state(&self) -> TableState {
        let names_where = |is_wanted: &dyn Fn(AccountId) -> bool| {
            self.clients().filter(|it| is_wanted(it.account)).map(|it| it.name.clone()).collect()
        };
        let TableOptions { mode, rules, move_ms, has_clock, has_cover, start } = self.options;
        let has_tally = !self.tally.wins.is_empty() && self.tally.players == self.players();
        TableState {
            code: self.code.clone(),
            mode,
            rules,
            host: self.host().map(|host| host.name.clone()).unwrap_or_default(),
            move_ms,
            clock: has_clock,
            cover: has_cover,
            seats: self.seats.iter().map(|seat| seat.as_ref().map(Participant::name)).collect(),
            undecided: names_where(&|account| self.is_undecided(account)),
            gone: names_where(&|account| self.absences.contains_key(&account)),
            start,
            playing: self.game.is_some(),
            watchers: self.watchers.iter().map(|watcher| watcher.name.clone()).collect(),
            tally: has_tally.then(|| self.tally.wins.clone()),
            last_game: self.last_game,
        }
    }

    fn players(&self) -> Vec<String> {
        self.seats.iter().flatten().map(Participant::name).collect()
    }
}

/// Coming and going.
impl PrivateTable {
    /// The seat that is asked for, or the one across from `partner`. Otherwise it is the one that the client has, or
    /// had in the last game, or the first that is free.
    pub fn seat_for(
        &self,
        client: &ClientProfile,
        asked: Option<Seat>,
        partner: Option<&str>,
    ) -> Result<usize, Refusal> {
        let held = self.seat_of(client.account);
        let wanted = match (asked, partner) {
            (Some(seat), _) => Some(self.index_of(seat)?),
            (None, Some(_)) if self.options.mode != Mode::Teams => {
                return Err(Refusal::bad_request(format_args!("{} has no partners", self.options.mode)));
            }
            (None, Some(name)) => {
                let absent = || Refusal::bad_request("nobody of that name is at the table yet");
                Some(across_from(self.seat_of_name(name).ok_or_else(absent)?))
            }
            (None, None) => {
                let former = self.tally.players.iter().position(|name| *name == client.name);
                held.or(former.filter(|&seat| self.seats[seat].is_none())).or(self.free_seats().next())
            }
        };
        wanted.filter(|&seat| self.seats[seat].is_none() || held == Some(seat)).ok_or_else(|| self.no_room())
    }

    /// Gives up any other place that the client has here. A program that asks for a seat wants a game. A person may
    /// only have opened the link again, and is still asked.
    pub fn sit(&mut self, client: ClientProfile, seat: usize) {
        let account = client.account;
        let is_undecided = client.is_person && self.is_undecided(account);
        let arrival = self.arrivals.iter().position(|&other| other == account).unwrap_or(self.arrivals.len());
        self.leave(account);
        self.arrivals.insert(arrival, account);
        self.undecided.extend(is_undecided.then_some(account));
        self.has_had_guest |= account != self.owner;
        self.seats[seat] = Some(Participant::Client(client));
    }

    pub fn check_room_to_watch(&self) -> Result<(), Refusal> {
        if self.watchers.len() < MOST_WATCHERS {
            return Ok(());
        }
        Err(RefusalCode::SeatTaken.because(format_args!("a table has at most {MOST_WATCHERS} watchers")))
    }

    /// Gives up any seat that the client has here.
    pub fn watch(&mut self, client: ClientProfile) {
        self.leave(client.account);
        self.watchers.push(client);
    }

    pub fn leave(&mut self, account: AccountId) {
        if let Some(seat) = self.seat_of(account) {
            self.seats[seat] = None;
        }
        self.arrivals.retain(|&other| other != account);
        self.undecided.retain(|&other| other != account);
        self.watchers.retain(|watcher| watcher.account != account);
        self.absences.remove(&account);
    }

    /// A new connection may ask for other things than the last.
    pub fn update_profile(&mut self, client: &ClientProfile) {
        if let Some(seat) = self.seat_of(client.account) {
            self.seats[seat] = Some(Participant::Client(client.clone()));
        }
    }

    pub fn set_absence(&mut self, account: AccountId, absence: Option<Absence>) {
        match absence {
            Some(absence) => self.absences.insert(account, absence),
            None => self.absences.remove(&account),
        };
    }

    fn free_seats(&self) -> impl Iterator<Item = usize> {
        (0..self.seats.len()).filter(|&seat| self.seats[seat].is_none())
    }

    fn no_room(&self) -> Refusal {
        let is_full = self.free_seats().next().is_none();
        RefusalCode::SeatTaken.because(if is_full { "the table is full" } else { "that seat is taken" })
    }

    fn index_of(&self, seat: Seat) -> Result<usize, Refusal> {
        Ok(self.options.mode.seat(seat.index()).map_err(Refusal::bad_request)?.index())
    }

    fn seat_of_name(&self, name: &str) -> Option<usize> {
        let key = name_key(name).ok()?;
        let named = self.clients().find(|client| name_key(&client.name).is_ok_and(|it| it == key))?;
        self.seat_of(named.account)
    }
}

/// What the host does between games.
impl PrivateTable {
    /// Seats the built-in called `bot`. It takes the seat across from the host last, so that a friend can be the
    /// host's partner.
    pub fn fill(&mut self, host: AccountId, bot: &str, seat: Option<Seat>) -> Result<(), Refusal> {
        let own = self.check_host(host, "fills seats")?;
        let builtin = Builtin::parse(bot)
            .and_then(Result::ok)
            .filter(|it| !matches!(it, Builtin::Expert(effort) if *effort > expert::USUAL_EFFORT))
            .ok_or_else(|| Refusal::bad_request("the server's bots are random, greedy, smart and expert"))?;
        let wanted = match seat {
            Some(seat) => Some(self.index_of(seat)?),
            None => self.free_seats().min_by_key(|&seat| seat == across_from(own)),
        };
        let seat = wanted.filter(|&seat| self.seats[seat].is_none()).ok_or_else(|| self.no_room())?;
        self.seats[seat] = Some(Participant::Builtin(builtin));
        Ok(())
    }

    /// Removes a built-in. A client in that seat is returned instead, and must be made to leave.
    pub fn free(&mut self, host: AccountId, seat: Seat) -> Result<Option<AccountId>, Refusal> {
        let seat = self.index_of(seat)?;
        if self.check_host(host, "frees seats")? == seat {
            return Err(Refusal::bad_request("that seat is your own"));
        }
        self.seats[seat].take_if(|it| it.client().is_none());
        Ok(self.seats[seat].as_ref().and_then(Participant::account))
    }

    pub fn swap(&mut self, host: AccountId, [one, other]: [Seat; 2]) -> Result<(), Refusal> {
        self.check_host(host, "moves players")?;
        let (one, other) = (self.index_of(one)?, self.index_of(other)?);
        self.seats.swap(one, other);
        Ok(())
    }

    /// Returns the host's seat.
    fn check_host(&self, account: AccountId, action: &str) -> Result<usize, Refusal> {
        let seat = self.seat_of(account).filter(|_| self.host().is_some_and(|host| host.account == account));
        let seat = seat.ok_or_else(|| Refusal::bad_request(format_args!("only the host {action}")))?;
        self.check_no_game().map(|()| seat)
    }

    fn check_no_game(&self) -> Result<(), Refusal> {
        if self.game.is_some() { Err(RefusalCode::InGame.because("a game is in progress")) } else { Ok(()) }
    }
}

/// Its games.
impl PrivateTable {
    pub fn accept_rematch(&mut self, account: AccountId) -> Result<(), Refusal> {
        self.seat_of(account).ok_or_else(|| Refusal::bad_request("you are only watching"))?;
        self.undecided.retain(|&other| other != account);
        Ok(())
    }

    pub fn starts_by_itself(&self) -> bool {
        !self.is_started_by_host()
            && self.game.is_none()
            && self.free_seats().next().is_none()
            && self.undecided.is_empty()
            && self.absences.values().all(|&absence| absence == Absence::Short)
            // After a restart, nobody is put in a game until someone is back.
            && self.absences.len() < self.clients().count()
    }

    /// Whether the host may start a game now. To ask is to accept it.
    pub fn check_start(&self, host: AccountId) -> Result<(), Refusal> {
        self.check_host(host, "starts a game")?;
        if self.free_seats().next().is_some() {
            return Err(RefusalCode::NotReady.because("a seat is still free"));
        }
        let would_forfeit = |account| !self.options.has_cover && self.absences.contains_key(&account);
        let awaited: Vec<&String> = (self.clients())
            .filter(|it| it.account != host && (self.is_undecided(it.account) || would_forfeit(it.account)))
            .map(|client| &client.name)
            .collect();
        if awaited.is_empty() {
            return Ok(());
        }
        Err(RefusalCode::NotReady.because(format_args!("the table is waiting for {}", list(awaited, "and"))))
    }

    /// Everyone is then undecided about the next.
    pub fn begin_game(&mut self, key: [u8; 32]) -> GameSetup {
        self.undecided = self.clients().map(|client| client.account).collect();
        let players = self.players();
        if self.tally.players != players {
            self.tally = Tally { players, wins: Vec::new() };
        }
        let TableOptions { mode, rules, move_ms, has_cover, .. } = self.options;
        let participants = self.seats.iter().flatten().cloned().collect();
        GameSetup { mode, rules, table: Some(self.key()), move_ms, has_cover, participants, key }
    }

    /// Returns each side's wins.
    pub fn count_game(&mut self, number: u64, winner: Option<Side>) -> Vec<u32> {
        self.last_game = Some(number);
        self.tally.wins.resize(self.options.mode.side_count(), 0);
        if let Some(side) = winner {
            self.tally.wins[side.index()] += 1;
        }
        self.tally.wins.clone()
    }
}

/// It limits the memory that one game can take. With the usual target, a game ends by itself as a public one does.
/// With a high one, built-ins would play on to any limit.
fn most_rounds(target: u32) -> u32 {
    let usual = Rules::default();
    if target <= usual.target { usual.max_rounds } else { 1000 }
}

fn across_from(seat: usize) -> usize {
    (seat + 2) % 4
}
