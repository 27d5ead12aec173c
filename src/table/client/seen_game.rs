//! A game as one seat has seen it.

use crate::game::{GameEnd, Move, PerSeat, RoundEnd, Seat, SeatEvent, SeatState, Side, Turn, Viewer};
use crate::language::tr;
use crate::table::narration::{Fact, Narrator};
use crate::table::review::{PLAYERS_EFFORT, Review};
use crate::table::stored::{seat_of_name, server_game};

#[derive(Default)]
pub struct SeenGame {
    narrator: Narrator,
    /// The whole game's narration.
    facts: Vec<Fact>,
    /// The index in `facts` of this round's start.
    round_start: usize,
    /// The index in `facts` of the seat's last play.
    last_play: usize,
    /// The rounds that are over, each with its number.
    results: Vec<(u32, RoundEnd)>,
    /// How the last of them was counted.
    last_count: Vec<Fact>,
    end: Option<GameEnd>,
    /// The person's plays, each with the turn that it answered.
    choices: Vec<(Turn<'static>, Move)>,
}

impl SeenGame {
    pub fn new(narrator: Narrator) -> Self {
        Self { narrator, ..Self::default() }
    }

    /// A server's finished game as `name` saw it, from a seat or as a watcher. `on_event` is called after each event.
    pub fn of_transcript(
        transcript: &str,
        name: &str,
        mut narrator: Narrator,
        mut on_event: impl FnMut(&Self, &SeatEvent, &[Fact]),
    ) -> Option<Self> {
        let recorded = server_game(transcript)?;
        let seat = seat_of_name(&recorded, name);
        narrator.set_watching(seat.is_none());
        let mut game = Self::new(narrator);
        for event in &recorded.events {
            let event = seat.map_or(Viewer::Spectator, Viewer::Seat).view(event).event;
            let facts = game.record(&event);
            on_event(&game, &event, &facts);
        }
        Some(game)
    }

    /// Call it before a game's start.
    pub fn set_watching(&mut self, is_watching: bool) {
        self.narrator.set_watching(is_watching);
    }

    /// Returns what there is to say about the event. A game's start forgets the game before.
    pub fn record(&mut self, event: &SeatEvent) -> Vec<Fact> {
        let facts = self.narrator.observe(event);
        match *event {
            SeatEvent::GameStart { .. } => *self = Self::new(self.narrator.clone()),
            SeatEvent::RoundStart { .. } => self.round_start = self.facts.len(),
            SeatEvent::Play { seat, .. } if seat == self.seat() => self.last_play = self.facts.len(),
            SeatEvent::RoundEnd(end) => {
                self.results.push((self.round(), end));
                self.last_count.clone_from(&facts);
            }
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
        let &(round, result) = self.results.last()?;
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
        self.narrator.own_seat().is_some_and(|seat| self.state().has_forfeited(seat))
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

    pub fn last_sheet_row(&self) -> Option<String> {
        self.results.last().map(|(round, end)| self.narrator.sheet_row(*round, end))
    }

    /// A row for each round that is over, and then the hands and the count of the last. It is empty before that.
    pub fn score_sheet(&self) -> Vec<String> {
        let mut rows: Vec<String> =
            self.results.iter().map(|(round, end)| self.narrator.sheet_row(*round, end)).collect();
        if !rows.is_empty() {
            rows.push(format!("{}\n{}", tr!("sheet-last-round"), self.narrator.text(&self.last_count)));
        }
        rows
    }

    /// Of the game if it is over, or else of the last round that is, if there is one.
    pub fn review(&self) -> Option<Review> {
        let round = if self.is_over() { None } else { Some(self.results.last()?.0) };
        let choices = self.choices.iter().filter(|(turn, _)| round.is_none_or(|round| round == turn.round()));
        let name = self.narrator.name(self.seat());
        Some(Review::new(self.state().public.game, self.seat(), &name, choices.cloned(), PLAYERS_EFFORT))
    }
}
