//! One person's seat: what they have been told, and the prompt that they answer.

use std::path::PathBuf;

use super::board::{board, hand};
use super::command::{Command, Word};
use super::console::Console;
use super::{help, review};
use crate::ai::grade;
use crate::game::{Finish, Illegal, Move, Pip, Seat, SeatEvent, Tile, TileSet, Turn};
use crate::records::Review;
use crate::sys::Result;
use crate::ui::narration::{Narrator, tiles};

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
    pub table: Narrator,
    /// The commands on offer.
    words: Vec<Word>,
    is_alone: bool,
    game: u64,
    /// All that they have been told, and where in it this round began and their last play was.
    told: Vec<String>,
    round_start: usize,
    last_play: usize,
    rounds_over: u32,
    choices: Vec<(Turn<'static>, Move)>,
}

impl Human {
    /// Someone alone at the keyboard is called "you". Against strangers there is no help and no going back.
    pub fn new(is_alone: bool, is_online: bool) -> Self {
        let is_offered = |word: &Word| !is_online || ![Word::Hint, Word::Undo, Word::Save].contains(word);
        let words = Word::ALL.iter().copied().filter(is_offered).collect();
        let (table, told, choices) = Default::default();
        Self { table, words, is_alone, game: 0, told, round_start: 0, last_play: 0, rounds_over: 0, choices }
    }

    /// Notes an event, and tells of it if the person is at the `console`.
    pub fn hear(&mut self, event: &SeatEvent, console: Option<&mut Console>) {
        let mut beats = 1;
        match *event {
            SeatEvent::GameStart { game, seat, .. } => {
                (self.table.you, self.game, beats) = (self.is_alone.then_some(seat), game, 0);
            }
            SeatEvent::RoundStart { .. } => self.round_start = self.told.len(),
            SeatEvent::Play { seat, .. } if seat == self.table.seat => self.last_play = self.told.len(),
            SeatEvent::RoundEnd(_) => (self.rounds_over, beats) = (self.table.round, 4),
            SeatEvent::GameEnd(_) => (self.rounds_over, beats) = (self.table.round, 0),
            _ => {}
        }
        let news = self.table.see(event);
        // Someone who is out of the game wants its results, not its every move.
        let is_move =
            matches!(event, SeatEvent::Play { .. } | SeatEvent::Draw { .. } | SeatEvent::Pass { .. });
        let is_out = self.is_out();
        if let Some(console) = console.filter(|_| !(self.is_alone && is_out && is_move)) {
            match event {
                SeatEvent::RoundStart { .. } => console.say(&format!("\n{news}")),
                SeatEvent::RoundEnd(end) if end.result == Finish::Dekabes => console.celebrate(&news),
                _ => console.say(&news),
            }
            console.pause(if is_out { 0 } else { beats });
        }
        self.told.push(news);
    }

    pub fn seat(&self) -> Seat {
        self.table.seat
    }

    /// The seat that the table is waiting for.
    pub fn seat_to_move(&self) -> Seat {
        self.table.to_move
    }

    /// What this person calls `seat`.
    pub fn name_of(&self, seat: Seat) -> &str {
        self.table.name(seat)
    }

    pub fn is_out(&self) -> bool {
        self.table.has_forfeited[self.table.seat.index()]
    }

    /// Tells again all that has happened since their last play.
    pub fn catch_up(&self, console: &mut Console) {
        console.say(&self.told[self.last_play..].join("\n"));
    }

    /// Keeps a choice for `review`.
    pub fn remember(&mut self, turn: &Turn, chosen: Move) {
        self.choices.push((turn.to_owned(), chosen));
    }

    pub fn show_board(&self, console: &mut Console, turn: Option<&Turn>) {
        console.show(&board(&self.table, playable(turn), console.look));
    }

    /// Prompts until the person asks for something that is not ours to do. Nothing typed here can forfeit but `resign`.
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
                _ => format!("{}> ", self.table.name(turn.seat())),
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
                    Err(rule) => console.say(&format!(
                        "{} You can play {}.",
                        sentence(&rule.to_string()),
                        turn.legal()
                    )),
                },
                Ok(Command::SaveTo(file)) if self.words.contains(&Word::Save) => {
                    return Ok(Decision::Save(file));
                }
                Ok(Command::SaveTo(_)) => self.inform(console, Word::Save, Some(turn)),
                Ok(Command::Word(Word::Undo)) if self.words.contains(&Word::Undo) => {
                    return Ok(Decision::Undo);
                }
                Ok(Command::Word(Word::Resign)) => return Ok(Decision::Resign),
                Ok(Command::Word(Word::Quit)) => return Ok(Decision::Quit),
                Ok(Command::Word(word)) => self.inform(console, word, Some(turn)),
                Err(refusal) => console.say(&sentence(&refusal)),
            }
        }
    }

    /// Answers a line typed out of turn, unless it asks to resign or to quit.
    pub fn answer_out_of_turn(&self, console: &mut Console, line: &str) -> Option<Decision> {
        match Command::parse(line, None, None) {
            _ if line.trim().is_empty() => {}
            Ok(Command::Word(Word::Quit)) => return Some(Decision::Quit),
            Ok(Command::Word(Word::Help)) => self.inform(console, Word::Help, None),
            _ if self.table.round == 0 => console.say("The game has not begun. `quit` leaves."),
            Ok(Command::Word(Word::Resign)) => return Some(Decision::Resign),
            Ok(Command::Word(word)) => self.inform(console, word, None),
            Ok(Command::SaveTo(_)) => self.inform(console, Word::Save, None),
            Ok(Command::Play(_)) => console.say("It is not your turn yet."),
            Err(refusal) => console.say(&sentence(&refusal)),
        }
        None
    }

    /// After a game: asks a yes-or-no `question`, and answers commands meanwhile. `save` gets a file's name.
    pub fn agrees(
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
                ("n" | "no" | "non", _) | (_, Ok(Command::Word(Word::Quit))) => return Ok(false),
                (_, Ok(Command::Word(word))) => self.inform(console, word, None),
                (_, Ok(Command::SaveTo(file))) => save(console, file),
                _ => {}
            }
        }
    }

    fn inform(&self, console: &mut Console, word: Word, turn: Option<&Turn>) {
        let table = &self.table;
        let text = match (word, turn) {
            _ if !self.words.contains(&word) => format!("There is no `{word}` at an online table."),
            (Word::Help, _) => help::help(&self.words),
            (Word::Rules, _) => help::rules(table.mode, &table.rules),
            (Word::Board, _) => return self.show_board(console, turn),
            (Word::Hand, _) => return console.show(&hand(table.hand, playable(turn), console.look)),
            (Word::History, _) => self.told[self.round_start..].join("\n"),
            (Word::Score, _) => {
                let streaks = table
                    .mode
                    .sides()
                    .map(|side| format!("\n  {}: {}", table.side_name(side), table.streaks[side.index()]));
                format!(
                    "Round {}, stake {}. A streak of {} wins.{}",
                    table.round,
                    table.stake,
                    table.rules.target,
                    streaks.collect::<String>()
                )
            }
            (Word::Unseen, _) => unseen(table.unseen()),
            (Word::Hint, Some(turn)) => {
                let moves =
                    review::ranking(&grade(turn, ADVICE_EFFORT, &crate::sys::interrupt::is_requested), None);
                format!(
                    "Your chance to win the game, as the expert sees it from your seat:\n{}",
                    moves.trim_end()
                )
            }
            (Word::Review, _) if self.rounds_over == 0 => "No round is over yet.".to_owned(),
            (Word::Review, _) => {
                let choices =
                    self.choices.iter().filter(|(turn, _)| turn.round() == self.rounds_over).cloned();
                let graded =
                    Review::new(self.game, table.seat, table.name(table.seat), choices, ADVICE_EFFORT);
                review::review(&graded).trim_end().to_owned()
            }
            (Word::Save, _) => "Say where: save FILE".to_owned(),
            _ => "The game is over.".to_owned(),
        };
        console.say(&text);
    }

    fn completions(&self, turn: &Turn, waiting: Option<Tile>) -> Vec<String> {
        if waiting.is_some() {
            return vec!["left".to_owned(), "right".to_owned()];
        }
        let typed = |legal: Move| match turn.legal().within(legal.tile.into()).len() {
            1 => legal.tile.to_string(),
            _ => legal.to_string(),
        };
        turn.legal().iter().map(typed).chain(self.words.iter().map(Word::to_string)).collect()
    }
}

fn playable(turn: Option<&Turn>) -> TileSet {
    turn.map_or(TileSet::EMPTY, |turn| turn.legal().tiles())
}

fn unseen(all: TileSet) -> String {
    let rows = Pip::all()
        .map(|pip| (pip, all & TileSet::carrying(pip)))
        .filter(|(_, carrying)| !carrying.is_empty());
    let rows: Vec<String> = rows.map(|(pip, carrying)| format!("  {pip}s: {}", tiles(carrying))).collect();
    format!("You have not seen {}:\n{}", crate::text::count(all.len(), "tile"), rows.join("\n"))
}

fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    let capital = letters.next().map(|first| first.to_ascii_uppercase());
    capital.into_iter().chain(letters).chain((!text.ends_with('?')).then_some('.')).collect()
}
