//! A game as one seat has seen it.

use crate::game::{GameEnd, Move, PerSeat, RoundEnd, Seat, SeatEvent, SeatState, Side, Turn};
use crate::table::narration::{Fact, Narrator};
use crate::table::review::{PLAYERS_EFFORT, Review};

#[derive(Default)]
pub struct SeenGame {
    narrator: Narrator,
    /// The whole game's narration.
    facts: Vec<Fact>,
    /// The index in `facts` of this round's start.
    round_start: usize,
    /// The index in `facts` of the seat's last play.
    last_play: usize,
    /// The last round that is over, with its number.
    last_result: Option<(u32, RoundEnd)>,
    end: Option<GameEnd>,
    /// The person's plays, each with the turn that it answered.
    choices: Vec<(Turn<'static>, Move)>,
}

impl SeenGame {
    pub fn new(narrator: Narrator) -> Self {
        Self { narrator, ..Self::default() }
    }

    /// Returns what there is to say about the event. A game's start forgets the game before.
    pub fn record(&mut self, event: &SeatEvent) -> Vec<Fact> {
        let facts = self.narrator.observe(event);
        match *event {
            SeatEvent::GameStart { .. } => *self = Self::new(self.narrator.clone()),
            SeatEvent::RoundStart { .. } => self.round_start = self.facts.len(),
            SeatEvent::Play { seat, .. } if seat == self.seat() => self.last_play = self.facts.len(),
            SeatEvent::RoundEnd(end) => self.last_result = Some((self.round(), end)),
            SeatEvent::GameEnd(end) => self.end = Some(end),
            _ => {}
        }
        self.facts.extend(facts.iter().cloned());
        facts
    }

    pub fn set_streaks(&mut self, streaks: PerSeat<u32>) {
        self.narrator.set_streaks(streaks);
    }

    pub fn record_choice(&mut self, turn: Turn<'static>, chosen: Move) {
        self.choices.push((turn, chosen));
    }

    pub fn narrator(&self) -> &Narrator {
        &self.narrator
    }

    pub fn state(&self) -> &SeatState {
        self.narrator.state()
    }

    pub fn seat(&self) -> Seat {
        self.state().seat
    }

    /// 0 before the game has begun.
    pub fn round(&self) -> u32 {
        self.state().public.round
    }

    /// That of the round on the table, if it is over.
    pub fn round_result(&self) -> Option<RoundEnd> {
        let (round, result) = self.last_result?;
        (round == self.round()).then_some(result)
    }

    pub fn winner(&self) -> Option<Side> {
        self.end?.winner
    }

    pub fn is_over(&self) -> bool {
        self.end.is_some()
    }

    pub fn is_in_play(&self) -> bool {
        self.round() > 0 && !self.is_over()
    }

    pub fn has_forfeited(&self) -> bool {
        self.state().has_forfeited(self.seat())
    }

    pub fn has_played(&self) -> bool {
        !self.choices.is_empty()
    }

    /// The seat's last play and all that has happened since.
    pub fn since_last_play(&self) -> String {
        self.narrator.text(&self.facts[self.last_play..])
    }

    pub fn this_round(&self) -> String {
        self.narrator.text(&self.facts[self.round_start..])
    }

    /// Of the game if it is over, or else of the last round that is, if there is one.
    pub fn review(&self) -> Option<Review> {
        let round = if self.is_over() { None } else { Some(self.last_result?.0) };
        let choices = self.choices.iter().filter(|(turn, _)| round.is_none_or(|round| round == turn.round()));
        let name = self.narrator.name(self.seat());
        Some(Review::new(self.state().public.game, self.seat(), &name, choices.cloned(), PLAYERS_EFFORT))
    }
}
