//! Follows one viewer's events, and has the words for them.

use super::facts::Fact;
use super::names::SeatNames;
use super::wording::{self, Emphasis, EndNames};
use crate::game::{Mode, PerSeat, RoundEnd, Seat, SeatEvent, SeatState, Side, Turn};
use crate::language::tr;

/// By default it calls every seat by its name.
#[derive(Clone, Default)]
pub struct Narrator {
    state: SeatState,
    names: SeatNames,
    uses_second_person: bool,
    /// With one, seats that have the same bot are named for their places. See [`easy_names`].
    south: Option<Seat>,
    /// Whether the events are a watcher's, whose seat is only where they look on from.
    is_watching: bool,
    end_names: EndNames,
}

impl Narrator {
    /// One that calls the seat whose events it follows "you".
    pub fn in_second_person() -> Self {
        Self { uses_second_person: true, ..Self::default() }
    }

    pub fn with_south(south: Option<Seat>) -> Self {
        Self { south, ..Self::default() }
    }

    pub fn with_end_names(self, end_names: EndNames) -> Self {
        Self { end_names, ..self }
    }

    /// Call it before a game's start.
    pub fn set_watching(&mut self, is_watching: bool) {
        self.is_watching = is_watching;
    }

    /// `None` for a watcher.
    pub fn own_seat(&self) -> Option<Seat> {
        (!self.is_watching).then_some(self.state.seat)
    }

    /// The same names, at another moment of the game.
    pub fn at(&self, turn: &Turn) -> Self {
        Self { state: SeatState::at(turn), ..self.clone() }
    }

    /// Records `event`, and returns what there is to say about it.
    pub fn observe(&mut self, event: &SeatEvent) -> Vec<Fact> {
        if let SeatEvent::GameStart { mode, ref players, seat, .. } = *event {
            let south = self.uses_second_person.then_some(seat);
            let reader = south.filter(|_| !self.is_watching);
            self.names = SeatNames::new(mode, players, reader, south.or(self.south));
        }
        let facts = Fact::about(event, &self.state);
        self.state.record(event);
        facts
    }

    pub fn set_streaks(&mut self, streaks: PerSeat<u32>) {
        self.state.public.score.streaks = streaks;
    }

    /// The game after the last event observed.
    pub fn state(&self) -> &SeatState {
        &self.state
    }

    /// The bot at a seat that is named for its place.
    pub fn bot_at(&self, seat: Seat) -> Option<&str> {
        self.names.bot_at(seat)
    }

    pub fn name(&self, seat: Seat) -> String {
        wording::name(&self.names, seat)
    }

    /// The numbers that `seat` has passed or drawn on this round, in a few words. Empty if there are none.
    pub fn stuck_on(&self, seat: Seat) -> String {
        let numbers: Vec<String> = self.state.stuck_on(seat).iter().map(|pip| pip.to_string()).collect();
        if numbers.is_empty() {
            return String::new();
        }
        let id = if self.state.public.mode == Mode::Draw { "was-stuck-on" } else { "passed-on" };
        tr!(id, numbers = numbers.join(" "))
    }

    pub fn sides(&self) -> String {
        wording::sides(&self.names, self.state.public.mode)
    }

    pub fn side_name(&self, side: Side) -> String {
        wording::side_name(&self.names, side)
    }

    pub fn line(&self, fact: &Fact) -> String {
        wording::line(fact, &self.names, self.end_names, &str::to_owned)
    }

    /// A round's row of the score sheet.
    pub fn sheet_row(&self, round: u32, end: &RoundEnd) -> String {
        let outcome = match end.winner.filter(|_| end.points > 0) {
            Some(side) => {
                let streak = end.streaks.get(side.index()).copied().unwrap_or(0);
                self.line(&Fact::Scores { side, points: end.points, streak })
            }
            None => tr!("sheet-no-points"),
        };
        tr!("sheet-row", round, result = tr!(&format!("page-result-{}", end.result)), outcome)
    }

    /// A line for each fact, with the details indented.
    pub fn text(&self, facts: &[Fact]) -> String {
        self.text_with(facts, &str::to_owned)
    }

    pub fn text_with(&self, facts: &[Fact], emphasis: Emphasis) -> String {
        let indented = |fact: &Fact| {
            let indent = if fact.is_detail() { "  " } else { "" };
            format!("{indent}{}", wording::line(fact, &self.names, self.end_names, emphasis))
        };
        facts.iter().map(indented).collect::<Vec<_>>().join("\n")
    }
}
