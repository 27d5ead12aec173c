//! A private table between games.

use super::table::Participant;
use crate::game::{Mode, Rules, Seat};
use crate::protocol::lobby::{Notice, Refusal, name_key};
use crate::sys::random_bytes;

/// No I, L, O or U, which are easily misread.
const CODE_LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// A bound on what one game can make the server hold.
const MAX_ROUNDS: u32 = 1000;

pub struct Room {
    pub code: String,
    pub mode: Mode,
    pub rules: Rules,
    pub host: i64,
    pub seats: Vec<Option<Participant>>,
    /// The accounts that have not asked for a rematch since the last game.
    pub undecided: Vec<i64>,
}

/// A code as it is looked up, however it was typed.
pub fn plain_code(typed: &str) -> String {
    typed.to_uppercase().replace(['-', ' '], "").replace('O', "0").replace(['I', 'L'], "1")
}

impl Room {
    pub fn new(host: i64, mode: Mode, rules: &[String]) -> Result<Self, Refusal> {
        let mut rules = Rules::default().with(rules).map_err(Refusal::bad_request)?;
        rules.max_rounds = rules.max_rounds.min(MAX_ROUNDS);
        let random = random_bytes::<16>().map_err(|error| Refusal::new(Refusal::SERVER_FAILED, error))?;
        let groups = random
            .chunks(4)
            .map(|group| group.iter().map(|byte| char::from(CODE_LETTERS[usize::from(byte % 32)])).collect());
        let code = groups.collect::<Vec<String>>().join("-");
        Ok(Self { code, mode, rules, host, seats: vec![None; mode.seat_count()], undecided: Vec::new() })
    }

    pub fn accounts(&self) -> impl Iterator<Item = i64> {
        self.seats.iter().flatten().filter_map(Participant::account)
    }

    pub fn seat_of(&self, account: i64) -> Option<usize> {
        self.seats.iter().position(|seat| seat.as_ref().and_then(Participant::account) == Some(account))
    }

    pub fn vacate(&mut self, account: i64) {
        self.seats
            .iter_mut()
            .for_each(|seat| _ = seat.take_if(|participant| participant.account() == Some(account)));
        self.undecided.retain(|&other| other != account);
    }

    /// The free seat that is asked for, or is across from `partner`, or else comes first.
    pub fn free_seat(&self, asked: Option<Seat>, partner: Option<&str>) -> Result<usize, Refusal> {
        let is_called = |name: &str, seat: &Option<Participant>| {
            seat.as_ref().is_some_and(|it| name_key(&it.name()).is_ok_and(|key| Ok(key) == name_key(name)))
        };
        let wanted = match (asked, partner) {
            (Some(seat), _) => Some(self.mode.seat(seat.index()).map_err(Refusal::bad_request)?.index()),
            (None, Some(_)) if self.mode != Mode::Teams => {
                return Err(Refusal::bad_request(format_args!("{} has no partners", self.mode)));
            }
            (None, Some(name)) => {
                let theirs = self.seats.iter().position(|seat| is_called(name, seat));
                Some(
                    theirs.ok_or_else(|| Refusal::bad_request("nobody of that name is at the table yet"))?
                        ^ 2,
                )
            }
            (None, None) => self.seats.iter().position(Option::is_none),
        };
        let taken =
            if self.seats.iter().all(Option::is_some) { "the table is full" } else { "that seat is taken" };
        wanted.filter(|&seat| self.seats[seat].is_none()).ok_or_else(|| Refusal::new("seat_taken", taken))
    }

    /// A built-in leaves the seat across from the host for last, so that a friend gets it.
    pub fn seat_for_a_built_in(&self) -> Option<Seat> {
        let host = self.seat_of(self.host)?;
        self.mode
            .seats()
            .filter(|seat| self.seats[seat.index()].is_none())
            .min_by_key(|seat| seat.index() == host ^ 2)
    }

    pub fn notice(&self) -> Notice {
        let undecided = self
            .seats
            .iter()
            .flatten()
            .filter(|it| it.account().is_some_and(|it| self.undecided.contains(&it)));
        let seats = self.seats.iter().map(|seat| seat.as_ref().map(Participant::name)).collect();
        Notice::Table {
            code: self.code.clone(),
            mode: self.mode,
            rules: self.rules,
            seats,
            undecided: undecided.map(Participant::name).collect(),
        }
    }
}
