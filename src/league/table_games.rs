//! The results of one table of a league, in the small form that its cache holds.

use serde::{Deserialize, Serialize};

use crate::arena::stats::{GameRecord, SeatRecord, SideRecord};
use crate::bots::Conditions;
use crate::game::{Fault, Mode, PerSeat, Reason, Seat, Side};
use crate::transcript::{RecordedGame, RunHeader};

/// Entrants are given by their place in the table's `run` line.
#[derive(Default, Serialize, Deserialize)]
pub struct TableGames {
    /// As that line has them.
    pub conditions: Option<Conditions>,
    games: Vec<CachedGame>,
    pub forfeits: Vec<CachedForfeit>,
}

/// A [`GameRecord`], without the names of its fields.
#[derive(Serialize, Deserialize)]
struct CachedGame(PerSeat<usize>, Option<Side>, u32, u64, [[u32; 2]; 4], [[u32; 4]; 4]);

#[derive(Clone, Serialize, Deserialize)]
pub struct CachedForfeit {
    pub game: u64,
    pub seat: Seat,
    pub reason: Reason,
    pub detail: String,
    pub position: String,
}

impl TableGames {
    pub(super) fn under(conditions: Option<Conditions>) -> Self {
        Self { conditions, ..Self::default() }
    }

    pub fn count(&self) -> u64 {
        self.games.len() as u64
    }

    pub fn add(&mut self, record: &GameRecord, forfeits: impl Iterator<Item = CachedForfeit>) {
        self.games.push(CachedGame::of(record));
        self.forfeits.extend(forfeits);
    }

    /// Adds a game of the transcript with this `header`, unless it cannot be the table's next.
    pub(super) fn add_recorded(&mut self, header: &RunHeader, game: &RecordedGame) -> Option<()> {
        let place = |name| header.names.iter().position(|listed| listed == name);
        let entrants: PerSeat<usize> = game.start.players.iter().map(place).collect::<Option<_>>()?;
        // One changed digit can turn a name into a rival's.
        let share = entrants.len() / header.mode.side_count();
        let has_its_share = |own| entrants.iter().filter(|&entrant| entrant == own).count() == share;
        if game.start.game != self.count() + 1 || !entrants.iter().all(has_its_share) {
            return None;
        }
        let cached =
            |(seat, fault)| CachedForfeit::new(game.start.game, seat, fault, game.position_of_forfeit(seat));
        self.add(&game.record(entrants), game.forfeits().map(cached));
        Some(())
    }

    /// Each game with its forfeits, given the league's index for each of the table's entrants.
    pub fn records(
        &self,
        mode: Mode,
        entrants: &[usize],
    ) -> impl Iterator<Item = (GameRecord, &[CachedForfeit])> {
        let mut later = &self.forfeits[..];
        (1_u64..).zip(&self.games).map(move |(game, cached)| {
            let forfeits;
            (forfeits, later) = later.split_at(later.partition_point(|forfeit| forfeit.game <= game));
            let mut record = cached.record(game, mode, entrants);
            for forfeit in forfeits {
                record.seats[forfeit.seat.index()].forfeit = Some(forfeit.reason);
            }
            (record, forfeits)
        })
    }
}

impl CachedGame {
    fn of(record: &GameRecord) -> Self {
        let seats = record.seats.map(|seat| [seat.plays, seat.passes]);
        let sides = record.sides.map(|side| [side.rounds_won, side.points, side.dekabes, side.blocks_won]);
        Self(record.entrants, record.winner, record.rounds, record.moves, seats, sides)
    }

    fn record(&self, game: u64, mode: Mode, entrants: &[usize]) -> GameRecord {
        let Self(seating, winner, rounds, moves, seats, sides) = *self;
        let side = |[rounds_won, points, dekabes, blocks_won]: [u32; 4]| SideRecord {
            rounds_won,
            points,
            dekabes,
            blocks_won,
        };
        GameRecord {
            game,
            set: Some(game.div_ceil(mode.side_count() as u64)),
            mode,
            entrants: seating.iter().map(|&place| entrants[place]).collect(),
            winner,
            rounds,
            moves,
            seats: seats.map(|[plays, passes]| SeatRecord { plays, passes, forfeit: None }),
            sides: sides.map(side),
        }
    }
}

impl CachedForfeit {
    pub fn new(game: u64, seat: Seat, Fault { reason, detail }: Fault, position: String) -> Self {
        Self { game, seat, reason, detail, position }
    }
}
