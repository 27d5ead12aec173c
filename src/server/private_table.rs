//! A private table: its code, its rules and who sits where. It lasts from one game to the next.

use super::games::GameSetup;
use super::participant::{AccountId, ClientProfile, Participant};
use crate::ai::{Builtin, expert};
use crate::game::{Mode, Rules, Seat};
use crate::protocol::lobby::{Notice, Refusal, RefusalCode, name_key};
use crate::sys::random_bytes;

/// No I, L, O or U, which are easily misread.
const CODE_LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// This limits the memory that one game can take.
const MAX_ROUNDS: u32 = 1000;

/// A table's code in the one spelling that is looked up.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TableKey(String);

impl TableKey {
    pub fn of(typed_code: &str) -> Self {
        Self(typed_code.to_uppercase().replace(['-', ' '], "").replace('O', "0").replace(['I', 'L'], "1"))
    }
}

pub struct PrivateTable {
    code: String,
    mode: Mode,
    rules: Rules,
    host: AccountId,
    seats: Vec<Option<Participant>>,
    /// The accounts that have not asked for a rematch since the last game.
    undecided: Vec<AccountId>,
}

impl PrivateTable {
    pub fn new(host: AccountId, mode: Mode, rules: &[String]) -> Result<Self, Refusal> {
        let mut rules = Rules::default().with(rules).map_err(Refusal::bad_request)?;
        rules.max_rounds = rules.max_rounds.min(MAX_ROUNDS);
        let random = random_bytes::<16>().map_err(Refusal::server_failed)?;
        let groups = random
            .chunks(4)
            .map(|group| group.iter().map(|byte| char::from(CODE_LETTERS[usize::from(byte % 32)])).collect());
        let code = groups.collect::<Vec<String>>().join("-");
        Ok(Self { code, mode, rules, host, seats: vec![None; mode.seat_count()], undecided: Vec::new() })
    }

    pub fn key(&self) -> TableKey {
        TableKey::of(&self.code)
    }

    pub fn accounts(&self) -> Vec<AccountId> {
        self.seats.iter().flatten().filter_map(Participant::account).collect()
    }

    pub fn seat_of(&self, account: AccountId) -> Option<usize> {
        self.seats.iter().position(|seat| seat.as_ref().and_then(Participant::account) == Some(account))
    }

    pub fn is_undecided(&self, account: AccountId) -> bool {
        self.undecided.contains(&account)
    }

    pub fn accept_rematch(&mut self, account: AccountId) {
        self.undecided.retain(|&other| other != account);
    }

    /// Gives up any other seat that the client has here.
    pub fn sit(&mut self, client: ClientProfile, seat: usize) {
        self.vacate(client.account);
        self.seats[seat] = Some(Participant::Client(client));
    }

    /// If the host leaves, the client in the lowest seat becomes the host.
    pub fn leave(&mut self, account: AccountId) {
        self.vacate(account);
        if let Some(&next_host) = self.accounts().first().filter(|_| account == self.host) {
            self.host = next_host;
        }
    }

    /// Seats the built-in called `bot`, if `account` is the host.
    pub fn fill(&mut self, account: AccountId, bot: &str, seat: Option<Seat>) -> Result<(), Refusal> {
        if account != self.host {
            return Err(Refusal::bad_request("only the host fills seats"));
        }
        let builtin = Builtin::parse(bot)
            .and_then(Result::ok)
            .filter(|it| !matches!(it, Builtin::Expert(effort) if *effort > expert::USUAL_EFFORT))
            .ok_or_else(|| Refusal::bad_request("the server's bots are random, greedy, smart and expert"))?;
        let seat = self.free_seat(seat.or(self.seat_for_a_builtin()), None)?;
        self.seats[seat] = Some(Participant::Builtin(builtin));
        Ok(())
    }

    /// The next game, if every seat is taken and nobody is undecided. Everyone is then undecided again.
    pub fn begin_game_if_ready(&mut self) -> Option<GameSetup> {
        let participants = self.seats.iter().cloned().collect::<Option<_>>()?;
        self.undecided.is_empty().then(|| {
            self.undecided = self.accounts();
            GameSetup { mode: self.mode, rules: self.rules, is_rated: false, participants }
        })
    }

    /// The seat that is asked for, else the one across from `partner`, else the first free one. It must be free.
    pub fn free_seat(&self, asked: Option<Seat>, partner: Option<&str>) -> Result<usize, Refusal> {
        let wanted = match (asked, partner) {
            (Some(seat), _) => Some(self.mode.seat(seat.index()).map_err(Refusal::bad_request)?.index()),
            (None, Some(_)) if self.mode != Mode::Teams => {
                return Err(Refusal::bad_request(format_args!("{} has no partners", self.mode)));
            }
            (None, Some(name)) => {
                let absent = || Refusal::bad_request("nobody of that name is at the table yet");
                Some(across_from(self.seat_of_name(name).ok_or_else(absent)?))
            }
            (None, None) => self.seats.iter().position(Option::is_none),
        };
        let taken =
            if self.seats.iter().all(Option::is_some) { "the table is full" } else { "that seat is taken" };
        wanted.filter(|&seat| self.seats[seat].is_none()).ok_or_else(|| RefusalCode::SeatTaken.because(taken))
    }

    pub fn notice(&self) -> Notice {
        let is_undecided = |it: &&Participant| it.account().is_some_and(|it| self.is_undecided(it));
        Notice::PrivateTable {
            code: self.code.clone(),
            mode: self.mode,
            rules: self.rules,
            seats: self.seats.iter().map(|seat| seat.as_ref().map(Participant::name)).collect(),
            undecided: self.seats.iter().flatten().filter(is_undecided).map(Participant::name).collect(),
        }
    }

    fn vacate(&mut self, account: AccountId) {
        if let Some(seat) = self.seat_of(account) {
            self.seats[seat] = None;
        }
        self.undecided.retain(|&other| other != account);
    }

    fn seat_of_name(&self, name: &str) -> Option<usize> {
        let key = name_key(name).ok()?;
        let has_name = |participant: &Participant| name_key(&participant.name()).is_ok_and(|it| it == key);
        self.seats.iter().position(|seat| seat.as_ref().is_some_and(has_name))
    }

    /// Built-ins take the seat across from the host last, so that a friend can be the host's partner.
    fn seat_for_a_builtin(&self) -> Option<Seat> {
        let host = self.seat_of(self.host)?;
        let free = self.mode.seats().filter(|seat| self.seats[seat.index()].is_none());
        free.min_by_key(|seat| seat.index() == across_from(host))
    }
}

fn across_from(seat: usize) -> usize {
    (seat + 2) % 4
}
