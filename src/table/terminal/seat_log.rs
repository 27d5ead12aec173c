//! The game as one person has seen it, and how each event is shown to them.

use std::time::Duration;

use super::board::{board, dekabes_banner};
use super::console::Console;
use crate::game::{Finish, Move, PerSeat, Seat, SeatEvent, TileSet, Turn};
use crate::table::game_review::{PLAYERS_EFFORT, Review};
use crate::table::narration::{Fact, Narrator};

pub struct SeatLog {
    narrator: Narrator,
    /// The whole game's narration.
    facts: Vec<Fact>,
    /// The index in `facts` of this round's start.
    round_start: usize,
    /// The index in `facts` of their last play.
    last_play: usize,
    rounds_over: u32,
    is_over: bool,
    choices: Vec<(Turn<'static>, Move)>,
}

impl SeatLog {
    pub fn new(narrator: Narrator) -> Self {
        let (facts, round_start, last_play, rounds_over, is_over, choices) = Default::default();
        Self { narrator, facts, round_start, last_play, rounds_over, is_over, choices }
    }

    /// Records an event without showing it. Returns what there is to say about it.
    pub fn record(&mut self, event: &SeatEvent) -> Vec<Fact> {
        let facts = self.narrator.observe(event);
        match *event {
            SeatEvent::RoundStart { .. } => self.round_start = self.facts.len(),
            SeatEvent::Play { seat, .. } if seat == self.seat() => self.last_play = self.facts.len(),
            SeatEvent::RoundEnd(_) => self.rounds_over = self.round(),
            SeatEvent::GameEnd(_) => self.is_over = true,
            _ => {}
        }
        self.facts.extend(facts.iter().cloned());
        facts
    }

    /// Records an event and narrates it. Returns how long the person should have to read it.
    pub fn show(&mut self, event: &SeatEvent, console: &mut Console) -> Duration {
        let facts = self.record(event);
        // Someone who has forfeited wants the game's results, not its every move.
        if self.has_forfeited() && event.action().is_some() {
            return Duration::ZERO;
        }
        let style = console.style();
        if let (SeatEvent::RoundEnd(end), Some(_), false) = (event, style.height, self.has_forfeited()) {
            console.show(&board(&self.narrator, TileSet::EMPTY, style));
            if end.result == Finish::Dekabes {
                console.show(&dekabes_banner(style));
            }
        }
        let gap = if matches!(event, SeatEvent::RoundStart { .. }) { "\n" } else { "" };
        console.say(&format!("{gap}{}", self.narrator.text_with(&facts, &|word| console.emphasised(word))));
        let paces = match event {
            _ if self.has_forfeited() => 0,
            SeatEvent::GameStart { .. } | SeatEvent::GameEnd(_) => 0,
            SeatEvent::RoundEnd(_) => 4,
            _ => 1,
        };
        console.pace() * paces
    }

    /// Call it after `game_start`, for a game that starts from a position. No event tells these streaks.
    pub fn start_with_streaks(&mut self, streaks: PerSeat<u32>) {
        self.narrator.set_streaks(streaks);
    }

    /// Records a choice for `review`.
    pub fn record_choice(&mut self, turn: &Turn, chosen: Move) {
        self.choices.push((turn.to_owned(), chosen));
    }

    pub fn narrator(&self) -> &Narrator {
        &self.narrator
    }

    pub fn seat(&self) -> Seat {
        self.narrator.state().seat
    }

    /// 0 before the game has begun.
    pub fn round(&self) -> u32 {
        self.narrator.state().public.round
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Whether they have forfeited this game.
    pub fn has_forfeited(&self) -> bool {
        self.narrator.state().has_forfeited(self.seat())
    }

    /// Their last play and all that has happened since.
    pub fn since_last_play(&self) -> String {
        self.narrator.text(&self.facts[self.last_play..])
    }

    pub fn this_round(&self) -> String {
        self.narrator.text(&self.facts[self.round_start..])
    }

    /// Of the game if it is over, or else of the last round that is, if there is one.
    pub fn review(&self) -> Option<Review> {
        let choices =
            self.choices.iter().filter(|(turn, _)| self.is_over || turn.round() == self.rounds_over);
        let (game, name) = (self.narrator.state().public.game, self.narrator.name(self.seat()));
        (self.is_over || self.rounds_over > 0)
            .then(|| Review::new(game, self.seat(), &name, choices.cloned(), PLAYERS_EFFORT))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::game::{Mode, Random, Rules, Tile};
    use crate::table::terminal::style::OutputStyle;
    use crate::table::terminal::summaries;

    /// Well formed, but with no regard for the rules or the number of seats.
    fn random_event(random: &mut Random, mode: Mode) -> SeatEvent {
        let (seat, number) = (random.below(4), [0, 1, u32::MAX][random.below(3) as usize]);
        let tile = Tile::from_index(random.below(28) as usize);
        let numbers = vec![number; random.below(5) as usize];
        let event = match random.below(400) {
            0 => {
                json!({"type": "game_start", "format": 1, "game": 1, "mode": mode, "rules": Rules::default(),
                "players": ["a"], "seat": seat})
            }
            1 => {
                json!({"type": "round_start", "round": number, "stake": number, "opener": seat, "hand": [tile]})
            }
            2..20 => json!({"type": "round_end", "result": "blocked", "winner": seat, "seat": seat,
                "points": number, "hands": [[tile]], "weights": numbers, "streaks": numbers}),
            20..30 => json!({"type": "game_end", "winner": seat, "reason": "streak", "rounds": number}),
            30..50 => json!({"type": "forfeit", "seat": seat, "reason": "crash"}),
            50..100 => json!({"type": "pass", "seat": seat}),
            100..200 => json!({"type": "draw", "seat": seat, "tile": tile}),
            200..300 => json!({"type": "play", "seat": seat, "tile": tile, "end": "left"}),
            _ => json!({"type": "play", "seat": seat, "tile": tile, "end": "right"}),
        };
        serde_json::from_str(&event.to_string()).unwrap()
    }

    #[test]
    fn whatever_a_server_sends_can_be_shown() {
        let mut random = Random::for_strategy(1);
        for &mode in Mode::ALL {
            let mut log = SeatLog::new(Narrator::in_second_person());
            for _ in 0..500 {
                let known = log.facts.len();
                log.record(&random_event(&mut random, mode));
                let narrator = log.narrator();
                assert!(narrator.text(&log.facts[known..]).ends_with('.'));
                let style =
                    OutputStyle { height: (known.is_multiple_of(2)).then_some(40), ..OutputStyle::default() };
                assert!(board(narrator, TileSet::EMPTY, style).contains("streak"));
                assert!(summaries::score(narrator).starts_with("Round"));
                assert!((narrator.state().unseen() & narrator.state().hand).is_empty());
            }
        }
    }
}
