//! Turns a seat's events into words: first into typed facts, and only then into a language.

mod english;
mod facts;
mod names;

pub use english::{Emphasis, tiles};
pub use facts::Fact;
use names::SeatNames;

use crate::game::{PerSeat, Reason, Seat, SeatEvent, SeatState, Side, Turn};

/// By default it calls every seat by its name.
#[derive(Clone, Default)]
pub struct Narrator {
    state: SeatState,
    names: SeatNames,
    uses_second_person: bool,
}

impl Narrator {
    /// One that calls the seat whose events it follows "you".
    pub fn in_second_person() -> Self {
        Self { uses_second_person: true, ..Self::default() }
    }

    /// One that stands at `turn`, given the `events` of its round. The turn supplies what earlier rounds left.
    pub fn at(turn: &Turn, events: &[SeatEvent]) -> Self {
        let mut narrator = Self::default();
        events.iter().for_each(|event| drop(narrator.observe(event)));
        for seat in turn.mode().seats().filter(|&seat| turn.has_forfeited(seat)) {
            // The state does not keep the reason, so any will do.
            narrator.state.record(&SeatEvent::Forfeit { seat, reason: Reason::Resigned });
        }
        narrator.set_streaks(turn.public.score.streaks);
        narrator
    }

    /// Records `event`, and returns what there is to say about it.
    pub fn observe(&mut self, event: &SeatEvent) -> Vec<Fact> {
        if let SeatEvent::GameStart { mode, ref players, seat, .. } = *event {
            self.names = SeatNames::new(mode, players, self.uses_second_person.then_some(seat));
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

    pub fn name(&self, seat: Seat) -> &str {
        english::name(&self.names, seat)
    }

    pub fn side_name(&self, side: Side) -> String {
        english::side_name(&self.names, side)
    }

    pub fn line(&self, fact: &Fact) -> String {
        english::line(fact, &self.names, &str::to_owned)
    }

    /// A line for each fact, with the details indented.
    pub fn text(&self, facts: &[Fact]) -> String {
        self.text_with(facts, &str::to_owned)
    }

    pub fn text_with(&self, facts: &[Fact], emphasis: Emphasis) -> String {
        let indented = |fact: &Fact| {
            let indent = if fact.is_detail() { "  " } else { "" };
            format!("{indent}{}", english::line(fact, &self.names, emphasis))
        };
        facts.iter().map(indented).collect::<Vec<_>>().join("\n")
    }
}
