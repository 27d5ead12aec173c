//! A game that is over, and what it means for each seat's record and rating.

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use super::participant::AccountId;
use crate::game::{Event, Finish, Mode, RoundEnd, Seat, Side};

pub struct FinishedGame {
    pub number: u64,
    pub mode: Mode,
    pub is_rated: bool,
    /// Per seat; `None` for a built-in.
    pub accounts: Vec<Option<AccountId>>,
    /// The accounts that a bot played for.
    pub bots: Vec<AccountId>,
    /// From `game_start` to `game_end`.
    pub events: Vec<Event>,
    pub transcript: String,
}

impl FinishedGame {
    pub fn winner(&self) -> Option<Side> {
        if let Some(Event::GameEnd(end)) = self.events.last() { end.winner } else { None }
    }

    pub fn is_won_by(&self, seat: Seat) -> bool {
        self.winner() == Some(self.mode.side_of(seat))
    }

    /// How many rounds this seat itself won with a dekabès.
    pub fn dekabes_count(&self, seat: Seat) -> u32 {
        let is_own =
            |end: &&RoundEnd| end.result == Finish::Dekabes && end.seat == Some(seat) && end.points > 0;
        self.round_ends().filter(is_own).count() as u32
    }

    /// The longest streak of this seat's side.
    pub fn best_streak(&self, seat: Seat) -> u32 {
        self.round_ends().map(|end| end.streaks[self.mode.side_of(seat).index()]).max().unwrap_or(0)
    }

    /// Each seat's rating after the game, from its rating `before`.
    pub fn new_ratings(&self, before: &[WengLinRating]) -> Vec<WengLinRating> {
        let mode = self.mode;
        let teams: Vec<Vec<WengLinRating>> =
            mode.sides().map(|side| mode.seats_of(side).map(|seat| before[seat.index()]).collect()).collect();
        let ranked: Vec<_> =
            teams.iter().zip(mode.sides()).map(|(team, side)| (&team[..], self.rank(side))).collect();
        let after = weng_lin_multi_team(&ranked, &WengLinConfig::new());
        let place_in_side = |seat: Seat| seat.index() / mode.side_count();
        mode.seats().map(|seat| after[mode.side_of(seat).index()][place_in_side(seat)]).collect()
    }

    /// The winner ranks first, and sides that forfeited rank last.
    fn rank(&self, side: Side) -> MultiTeamOutcome {
        let is_its_forfeit =
            |event: &Event| matches!(event, Event::Forfeit { seat, .. } if self.mode.side_of(*seat) == side);
        let has_forfeited = self.events.iter().any(is_its_forfeit);
        MultiTeamOutcome::new(if self.winner() == Some(side) { 1 } else { 2 + usize::from(has_forfeited) })
    }

    fn round_ends(&self) -> impl Iterator<Item = &RoundEnd> {
        self.events.iter().filter_map(|event| if let Event::RoundEnd(end) = event { Some(end) } else { None })
    }
}
