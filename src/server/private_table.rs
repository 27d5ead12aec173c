//! A private table: its code, its rules and who sits where. It lasts from one game to the next.

use std::collections::BTreeSet;
use std::time::Duration;

use super::codes::{CodeKey, new_code};
use super::games::{GameSetup, Tally};
use super::participant::{AccountId, ClientProfile, Participant};
use crate::ai::{Builtin, expert};
use crate::game::{Mode, Rules, Seat};
use crate::table::lobby::{Refusal, RefusalCode, TableState, name_key};

/// What the host asked for, checked.
#[derive(Clone, Copy)]
pub struct TableOptions {
    pub mode: Mode,
    pub rules: Rules,
    pub move_time: Duration,
    /// If not, `move_time` is the server's limit.
    pub has_clock: bool,
    pub has_cover: bool,
}

pub struct PrivateTable {
    code: String,
    options: TableOptions,
    host: AccountId,
    seats: Vec<Option<Participant>>,
    /// The accounts that have not asked for a rematch since the last game.
    undecided: Vec<AccountId>,
    gone: BTreeSet<AccountId>,
    /// With the names in the seats that it is for.
    tally: Option<(Vec<String>, Tally)>,
}

impl PrivateTable {
    pub fn new(host: AccountId, mut options: TableOptions) -> Result<Self, Refusal> {
        options.rules.max_rounds = options.rules.max_rounds.min(most_rounds(options.rules.target));
        let code = new_code::<16>()?;
        let seats = vec![None; options.mode.seat_count()];
        Ok(Self { code, options, host, seats, undecided: Vec::new(), gone: BTreeSet::new(), tally: None })
    }

    pub fn key(&self) -> CodeKey {
        CodeKey::of(&self.code)
    }

    pub fn has_cover(&self) -> bool {
        self.options.has_cover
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

    /// Returns whether that is a change.
    pub fn set_gone(&mut self, account: AccountId, is_gone: bool) -> bool {
        if is_gone { self.gone.insert(account) } else { self.gone.remove(&account) }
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
        self.gone.remove(&account);
        if account == self.host
            && let Some(&next_host) = self.accounts().first()
        {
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
        let participants: Vec<Participant> = self.seats.iter().cloned().collect::<Option<_>>()?;
        if !self.undecided.is_empty() {
            return None;
        }
        self.undecided = self.accounts();
        let TableOptions { mode, rules, move_time, has_cover, .. } = self.options;
        let names: Vec<String> = participants.iter().map(Participant::name).collect();
        let tally = match self.tally.take() {
            Some((tallied, tally)) if tallied == names => tally,
            _ => Tally::new(mode),
        };
        self.tally = Some((names, tally.clone()));
        Some(GameSetup {
            mode,
            rules,
            is_rated: false,
            move_time,
            has_cover,
            tally: Some(tally),
            participants,
        })
    }

    /// The seat that is asked for, else the one across from `partner`, else the first free one. It must be free.
    pub fn free_seat(&self, asked: Option<Seat>, partner: Option<&str>) -> Result<usize, Refusal> {
        let wanted = match (asked, partner) {
            (Some(seat), _) => {
                Some(self.options.mode.seat(seat.index()).map_err(Refusal::bad_request)?.index())
            }
            (None, Some(_)) if self.options.mode != Mode::Teams => {
                return Err(Refusal::bad_request(format_args!("{} has no partners", self.options.mode)));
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

    pub fn state(&self) -> TableState {
        let names_where = |is_wanted: &dyn Fn(AccountId) -> bool| {
            self.seats
                .iter()
                .flatten()
                .filter(|it| it.account().is_some_and(is_wanted))
                .map(Participant::name)
                .collect()
        };
        let TableOptions { mode, rules, move_time, has_clock, has_cover } = self.options;
        let host = self.seat_of(self.host).and_then(|seat| self.seats[seat].as_ref());
        TableState {
            code: self.code.clone(),
            mode,
            rules,
            host: host.map(Participant::name).unwrap_or_default(),
            move_ms: move_time.as_millis() as u64,
            clock: has_clock,
            cover: has_cover,
            seats: self.seats.iter().map(|seat| seat.as_ref().map(Participant::name)).collect(),
            undecided: names_where(&|account| self.is_undecided(account)),
            gone: names_where(&|account| self.gone.contains(&account)),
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
        let free = self.options.mode.seats().filter(|seat| self.seats[seat.index()].is_none());
        free.min_by_key(|seat| seat.index() == across_from(host))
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
