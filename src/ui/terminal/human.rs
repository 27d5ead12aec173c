//! One person's seat: the game as they have seen it, and the prompts that they answer.

use std::path::PathBuf;

use super::board::{board, hand};
use super::command::{Command, Keyword, capitalised};
use super::console::Console;
use super::{help, review, summaries};
use crate::ai::grade;
use crate::ai::position::position_line;
use crate::game::{Illegal, Move, PerSeat, Seat, SeatEvent, Tile, TileSet, Turn};
use crate::records::Review;
use crate::sys::{Result, interrupt};
use crate::ui::narration::{Fact, Narrator};

/// A person will wait a moment, so hints and reviews think longer than `expert` does.
const ADVICE_EFFORT: u32 = 200;

pub enum Decision {
    Play(Move),
    Resign,
    Quit,
    Undo,
    /// The turn ended while they were thinking.
    TooLate,
    Save(PathBuf),
}

pub struct Human {
    narrator: Narrator,
    /// The commands that they may use.
    keywords: Vec<Keyword>,
    is_alone: bool,
    /// The whole game's narration.
    facts: Vec<Fact>,
    /// The index in `facts` of this round's start.
    round_start: usize,
    /// The index in `facts` of their last play.
    last_play: usize,
    rounds_over: u32,
    choices: Vec<(Turn<'static>, Move)>,
}

impl Human {
    /// Someone alone at the keyboard is called "you".
    pub fn offline(is_alone: bool) -> Self {
        Self::new(is_alone, Keyword::ALL.to_vec())
    }

    /// Online there is no `hint`, `undo` or `save`.
    pub fn online() -> Self {
        let is_offered = |word: &Keyword| ![Keyword::Hint, Keyword::Undo, Keyword::Save].contains(word);
        Self::new(true, Keyword::ALL.iter().copied().filter(is_offered).collect())
    }

    fn new(is_alone: bool, keywords: Vec<Keyword>) -> Self {
        let narrator = if is_alone { Narrator::in_second_person() } else { Narrator::default() };
        let (facts, choices) = Default::default();
        Self { narrator, keywords, is_alone, facts, round_start: 0, last_play: 0, rounds_over: 0, choices }
    }

    /// Records an event, and narrates it if the person is at the `console`.
    pub fn observe(&mut self, event: &SeatEvent, console: Option<&mut Console>) {
        let facts = self.narrator.observe(event);
        match *event {
            SeatEvent::RoundStart { .. } => self.round_start = self.facts.len(),
            SeatEvent::Play { seat, .. } if seat == self.seat() => self.last_play = self.facts.len(),
            SeatEvent::RoundEnd(_) | SeatEvent::GameEnd(_) => {
                self.rounds_over = self.narrator.state().public.round
            }
            _ => {}
        }
        // Someone who has forfeited wants the game's results, not its every move.
        let is_skipped = self.is_alone && self.has_forfeited() && event.action().is_some();
        if let Some(console) = console.filter(|_| !is_skipped) {
            let gap = if matches!(event, SeatEvent::RoundStart { .. }) { "\n" } else { "" };
            let text = self.narrator.text_with(&facts, &|word| console.emphasised(word));
            console.say(&format!("{gap}{text}"));
            console.pause(if self.has_forfeited() { 0 } else { pause_after(event) });
        }
        self.facts.extend(facts);
    }

    /// Call it after `game_start`, for a game that starts from a position. No event tells these streaks.
    pub fn start_with_streaks(&mut self, streaks: PerSeat<u32>) {
        self.narrator.set_streaks(streaks);
    }

    pub fn seat(&self) -> Seat {
        self.narrator.state().seat
    }

    /// The seat that the table is waiting for.
    pub fn seat_to_move(&self) -> Seat {
        self.narrator.state().to_move
    }

    /// What this person calls `seat`.
    pub fn name_of(&self, seat: Seat) -> &str {
        self.narrator.name(seat)
    }

    /// Whether they have forfeited this game.
    pub fn has_forfeited(&self) -> bool {
        self.narrator.state().has_forfeited(self.seat())
    }

    /// Narrates their last play and all that has happened since.
    pub fn catch_up(&self, console: &mut Console) {
        console.say(&self.narrator.text(&self.facts[self.last_play..]));
    }

    /// Records a choice for `review`.
    pub fn record_choice(&mut self, turn: &Turn, chosen: Move) {
        self.choices.push((turn.to_owned(), chosen));
    }

    pub fn show_board(&self, console: &mut Console, turn: Option<&Turn>) {
        console.show(&board(&self.narrator, playable(turn), console.style));
    }

    /// Prompts until there is a decision for the caller to act on. An illegal move is explained, not returned.
    pub fn decide(
        &self,
        console: &mut Console,
        turn: &Turn,
        is_too_late: &dyn Fn() -> bool,
    ) -> Result<Decision> {
        let mut waiting: Option<Tile> = None;
        loop {
            let prompt = match (waiting, turn.ends()) {
                (Some(_), Some([left, right])) => format!("On the left ({left}) or the right ({right})? "),
                _ if self.is_alone => "> ".to_owned(),
                _ => format!("{}> ", self.name_of(turn.seat())),
            };
            let line = match console.ask(&prompt, self.completions(turn, waiting))? {
                _ if is_too_late() => return Ok(Decision::TooLate),
                Some(line) => line,
                None => return Ok(Decision::Quit),
            };
            if line.trim().is_empty() {
                continue;
            }
            match Command::parse(&line, turn.ends(), waiting.take()) {
                Ok(Command::Play(attempt)) => match turn.judge(attempt) {
                    Ok(chosen) => return Ok(Decision::Play(chosen)),
                    Err(Illegal::WhichEnd(tile)) => waiting = Some(tile),
                    Err(rule) => {
                        console.say(&format!("{}. You can play {}.", capitalised(&rule), turn.legal()))
                    }
                },
                Ok(Command::SaveTo(file)) if self.keywords.contains(&Keyword::Save) => {
                    return Ok(Decision::Save(file));
                }
                Ok(Command::SaveTo(_)) => self.inform(console, Keyword::Save, Some(turn)),
                Ok(Command::Keyword(Keyword::Undo)) if self.keywords.contains(&Keyword::Undo) => {
                    return Ok(Decision::Undo);
                }
                Ok(Command::Keyword(Keyword::Resign)) => return Ok(Decision::Resign),
                Ok(Command::Keyword(Keyword::Quit)) => return Ok(Decision::Quit),
                Ok(Command::Keyword(word)) => self.inform(console, word, Some(turn)),
                Err(error) => console.say(&error.to_string()),
            }
        }
    }

    /// Answers a line typed out of turn. Resigning and quitting are returned for the caller to do.
    pub fn answer_out_of_turn(&self, console: &mut Console, line: &str) -> Option<Decision> {
        match Command::parse(line, None, None) {
            _ if line.trim().is_empty() => {}
            Ok(Command::Keyword(Keyword::Quit)) => return Some(Decision::Quit),
            Ok(Command::Keyword(Keyword::Help)) => self.inform(console, Keyword::Help, None),
            _ if self.narrator.state().public.round == 0 => {
                console.say("The game has not begun. `quit` leaves.")
            }
            Ok(Command::Keyword(Keyword::Resign)) => return Some(Decision::Resign),
            Ok(Command::Keyword(word)) => self.inform(console, word, None),
            Ok(Command::SaveTo(_)) => self.inform(console, Keyword::Save, None),
            Ok(Command::Play(_)) => console.say("It is not your turn yet."),
            Err(error) => console.say(&error.to_string()),
        }
        None
    }

    /// After a game: asks a yes-or-no `question`, and answers commands meanwhile. `save` does `save FILE`.
    pub fn confirm(
        &self,
        console: &mut Console,
        question: &str,
        mut save: impl FnMut(&mut Console, PathBuf),
    ) -> Result<bool> {
        loop {
            let choices = ["yes", "no", "review", "history", "board", "score"].map(String::from).to_vec();
            let Some(line) = console.ask(&format!("{question} (yes, no or review) "), choices)? else {
                return Ok(false);
            };
            match (line.trim().to_lowercase().as_str(), Command::parse(&line, None, None)) {
                ("y" | "yes" | "wi" | "oui", _) => return Ok(true),
                ("n" | "no" | "non", _) | (_, Ok(Command::Keyword(Keyword::Quit))) => return Ok(false),
                (_, Ok(Command::Keyword(word))) => self.inform(console, word, None),
                (_, Ok(Command::SaveTo(file))) => save(console, file),
                _ => {}
            }
        }
    }

    /// Answers a command that changes nothing.
    fn inform(&self, console: &mut Console, word: Keyword, turn: Option<&Turn>) {
        let state = self.narrator.state();
        let text = match (word, turn) {
            _ if !self.keywords.contains(&word) => format!("There is no `{word}` at an online table."),
            (Keyword::Help, _) => help::help(&self.keywords),
            (Keyword::Rules, _) => help::rules(state.public.mode, &state.public.rules),
            (Keyword::Board, _) => return self.show_board(console, turn),
            (Keyword::Hand, _) => return console.show(&hand(state.hand, playable(turn), console.style)),
            (Keyword::History, _) => self.narrator.text(&self.facts[self.round_start..]),
            (Keyword::Score, _) => summaries::score(&self.narrator),
            (Keyword::Unseen, _) => summaries::unseen(state.unseen()),
            // A position is shown unwrapped, so that it can be copied as one line.
            (Keyword::Position, Some(turn)) => return console.show(&position_line(turn)),
            (Keyword::Position, None) => "There is a position only when it is your turn.".to_owned(),
            (Keyword::Hint, Some(turn)) => {
                console.show(&position_line(turn));
                summaries::hint(&grade(turn, ADVICE_EFFORT, &interrupt::is_requested))
            }
            (Keyword::Review, _) if self.rounds_over == 0 => "No round is over yet.".to_owned(),
            (Keyword::Review, _) => {
                return console.show(review::review(&self.review_last_round()).trim_end());
            }
            (Keyword::Save, _) => "Say where: save FILE".to_owned(),
            _ => "The game is over.".to_owned(),
        };
        console.say(&text);
    }

    fn review_last_round(&self) -> Review {
        let (game, seat) = (self.narrator.state().public.game, self.seat());
        let choices = self.choices.iter().filter(|(turn, _)| turn.round() == self.rounds_over).cloned();
        Review::new(game, seat, self.name_of(seat), choices, ADVICE_EFFORT)
    }

    fn completions(&self, turn: &Turn, waiting: Option<Tile>) -> Vec<String> {
        if waiting.is_some() {
            return vec!["left".to_owned(), "right".to_owned()];
        }
        let typed = |legal: Move| match turn.legal().within(legal.tile.into()).len() {
            1 => legal.tile.to_string(),
            _ => legal.to_string(),
        };
        turn.legal().iter().map(typed).chain(self.keywords.iter().map(Keyword::to_string)).collect()
    }
}

fn playable(turn: Option<&Turn>) -> TileSet {
    turn.map_or(TileSet::EMPTY, |turn| turn.legal().tiles())
}

/// How long to wait after narrating `event`: this many times `--pace`.
fn pause_after(event: &SeatEvent) -> u32 {
    match event {
        SeatEvent::GameStart { .. } | SeatEvent::GameEnd(_) => 0,
        SeatEvent::RoundEnd(_) => 4,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::game::{Mode, Random, Rules};
    use crate::ui::terminal::style::OutputStyle;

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
            let mut human = Human::online();
            for _ in 0..1500 {
                let known = human.facts.len();
                human.observe(&random_event(&mut random, mode), None);
                let narrator = &human.narrator;
                assert!(narrator.text(&human.facts[known..]).ends_with('.'));
                assert!(board(narrator, TileSet::EMPTY, OutputStyle::default()).contains("streak"));
                assert!(summaries::score(narrator).starts_with("Round"));
                assert!((narrator.state().unseen() & narrator.state().hand).is_empty());
            }
        }
    }
}
