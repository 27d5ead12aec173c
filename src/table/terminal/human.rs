//! The dialogue with one person: what they are asked, and what each typed line leads to. It never waits, so the
//! offline game and the online client can both drive it.

use std::path::PathBuf;

use super::board::{board, hand};
use super::coach::{self, RetryBy};
use super::command::{Command, Keyword, typed_path};
use super::console::{Console, Input, PLAIN_PROMPT, Question};
use super::seat_log::SeatLog;
use super::typed_move::explain;
use super::{help, summaries};
use crate::ai::grade;
use crate::ai::position::position_line;
use crate::game::{Attempt, Illegal, Move, Seat, Tile, TileSet, Turn};
use crate::language::{listed, tr};
use crate::sys::interrupt;
use crate::table::game_review::PLAYERS_EFFORT;
use crate::table::narration::{Narrator, move_name, rules_text};

/// Something for the caller to do.
pub enum Decision {
    Play(Move),
    Resign,
    Quit,
    Undo,
    Save(PathBuf),
    /// Play the round on from this position of a review.
    Retry(Box<Turn<'static>>),
    /// Go on to the next deal or game.
    Continue,
    /// A command for an online lobby, with the rest of its line.
    Lobby(Keyword, String),
}

/// What the table wants of the person.
#[derive(Default)]
pub enum Stage {
    #[default]
    Waiting,
    Turn(Box<Turn<'static>>),
    NextDeal,
    /// This question, whose answer is yes or no.
    AnotherGame(String),
}

/// A question that their last line has raised.
#[derive(Clone, Copy)]
enum FollowUp {
    WhichEnd(Tile),
    ReallyResign,
}

pub struct Human {
    pub log: SeatLog,
    is_online: bool,
    is_alone: bool,
    stage: Stage,
    follow_up: Option<FollowUp>,
    /// The positions of the mistakes in the last review that they saw.
    mistakes: Option<Vec<Turn<'static>>>,
}

impl Human {
    /// Someone alone at the keyboard is called "you". Otherwise the places are named from the seat of the `first`.
    pub fn offline(first: Seat, is_alone: bool) -> Self {
        let narrator =
            if is_alone { Narrator::in_second_person() } else { Narrator::with_south(Some(first)) };
        let (stage, follow_up, mistakes) = Default::default();
        Self { log: SeatLog::new(narrator), is_online: false, is_alone, stage, follow_up, mistakes }
    }

    pub fn online() -> Self {
        Self { is_online: true, ..Self::offline(Seat::default(), true) }
    }

    /// What this person calls `seat`.
    pub fn name_of(&self, seat: Seat) -> String {
        self.log.narrator().name(seat)
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn turn(&self) -> Option<&Turn<'static>> {
        if let Stage::Turn(turn) = &self.stage { Some(turn) } else { None }
    }

    /// Drops any question that belonged to the stage before. A turn shows the board.
    pub fn enter(&mut self, stage: Stage, console: &mut Console) {
        (self.stage, self.follow_up) = (stage, None);
        console.change_question();
        if let Some(turn) = self.turn() {
            self.show_board(console);
            if let Some(only) = forced_move(turn).filter(|_| console.has_keyboard()) {
                console.say(&tr!("enter-plays", tile = only.tile));
            }
            console.ring();
        }
    }

    pub fn show_board(&self, console: &mut Console) {
        console.show(&board(self.log.narrator(), self.playable(), console.style()));
    }

    pub fn question(&self) -> Question {
        let words = |ids: &[&str]| ids.iter().map(|id| tr!(id)).collect::<Vec<_>>();
        let (prompt, mut choices) = match (self.follow_up, &self.stage) {
            (Some(FollowUp::ReallyResign), _) => {
                return Question {
                    choices: words(&["word-yes", "word-no"]),
                    ..Question::new(tr!("really-resign") + " ")
                };
            }
            (Some(FollowUp::WhichEnd(_)), Stage::Turn(turn)) => {
                let [left, right] = turn.ends().unwrap_or_default();
                return Question {
                    choices: words(&["left", "right"]),
                    ..Question::new(tr!("which-end", left, right) + " ")
                };
            }
            (_, Stage::Waiting) => (None, Vec::new()),
            (_, Stage::Turn(turn)) if self.is_alone => (Some(PLAIN_PROMPT.to_owned()), typed_moves(turn)),
            (_, Stage::Turn(turn)) => (Some(self.name_of(turn.seat()) + PLAIN_PROMPT), typed_moves(turn)),
            (_, Stage::NextDeal) => (Some(tr!("next-deal") + " "), Vec::new()),
            (_, Stage::AnotherGame(question)) => {
                (Some(tr!("yes-no-or-review", question) + " "), words(&["word-yes", "word-no"]))
            }
        };
        choices.extend(self.keywords().into_iter().map(Keyword::word));
        Question { prompt, choices, space_enters: matches!(self.stage, Stage::NextDeal) }
    }

    /// Answers what needs nobody else, such as `help` or an illegal move, and returns the rest.
    pub fn answer(&mut self, input: Input, console: &mut Console) -> Option<Decision> {
        let line = match input {
            Input::Line(line) => line,
            Input::End => return Some(Decision::Quit),
            Input::Resized => {
                self.turn().inspect(|_| self.show_board(console));
                return None;
            }
        };
        let follow_up = self.follow_up.take();
        let waiting = if let Some(FollowUp::WhichEnd(tile)) = follow_up { Some(tile) } else { None };
        let command = Command::parse(&line, self.turn().and_then(Turn::ends), waiting);
        let reply = match (command, follow_up, &self.stage) {
            (Ok(Command::Play(_)), _, Stage::Turn(_)) | (Ok(Command::Yes), _, Stage::AnotherGame(_))
                if console.was_typed_early() =>
            {
                tr!("typed-too-early")
            }
            (Ok(Command::Yes), Some(FollowUp::ReallyResign), _) => return Some(Decision::Resign),
            (Ok(Command::No | Command::Nothing), Some(FollowUp::ReallyResign), _) => tr!("you-play-on"),
            (Ok(Command::Keyword(word, rest)), ..) => return self.obey(word, rest, console),
            (Ok(Command::Nothing | Command::Yes), _, Stage::NextDeal) => return Some(Decision::Continue),
            (Ok(Command::Yes), _, Stage::AnotherGame(_)) => return Some(Decision::Continue),
            (Ok(Command::No), _, Stage::AnotherGame(_)) => return Some(Decision::Quit),
            (_, _, Stage::AnotherGame(_)) => return None,
            (Ok(Command::Nothing), None, Stage::Turn(turn)) if console.has_keyboard() => {
                return self.try_move(forced_move(turn)?.into(), console);
            }
            (Ok(Command::Nothing), ..) => {
                self.follow_up = follow_up;
                return None;
            }
            (Ok(Command::Play(attempt)), _, Stage::Turn(_)) => return self.try_move(attempt, console),
            (Ok(Command::Play(_)), ..) if !self.is_in_play() => tr!("game-has-not-begun"),
            (Ok(Command::Play(_)), ..) => tr!("not-your-turn"),
            (Ok(Command::Yes | Command::No), ..) => tr!("not-understood", typed = line.trim()),
            (Err(problem), ..) => problem,
        };
        console.say(&reply);
        None
    }

    fn try_move(&mut self, attempt: Attempt, console: &mut Console) -> Option<Decision> {
        let Stage::Turn(turn) = &self.stage else { return None };
        match turn.judge(attempt) {
            Ok(chosen) => {
                self.log.record_choice(turn, chosen);
                self.stage = Stage::Waiting;
                return Some(Decision::Play(chosen));
            }
            Err(Illegal::WhichEnd(tile)) => self.follow_up = Some(FollowUp::WhichEnd(tile)),
            Err(rule) => {
                let plays = listed(turn.legal().iter().map(move_name), "or");
                console.say(&format!("{} {}", explain(rule), tr!("you-can-play", plays)));
            }
        }
        None
    }

    fn obey(&mut self, word: Keyword, rest: &str, console: &mut Console) -> Option<Decision> {
        let is_offered = self.keywords().contains(&word);
        let reply = match word {
            _ if !is_offered && self.is_online => tr!("not-online", command = word.word()),
            _ if !is_offered => tr!("only-online", command = word.word()),
            _ if word.is_for_the_lobby() => return Some(Decision::Lobby(word, rest.to_owned())),
            Keyword::Quit => return Some(Decision::Quit),
            Keyword::Save if rest.is_empty() => tr!("say-where-to-save"),
            Keyword::Save => return Some(Decision::Save(typed_path(rest))),
            Keyword::Retry => match self.mistake_numbered(rest) {
                Ok(position) => return Some(Decision::Retry(Box::new(position))),
                Err(problem) => problem,
            },
            Keyword::Hint | Keyword::Undo | Keyword::Resign if self.log.is_over() => tr!("game-is-over"),
            Keyword::Undo => return Some(Decision::Undo),
            Keyword::Resign if !self.is_in_play() || self.log.has_forfeited() => tr!("nothing-to-resign"),
            Keyword::Resign if matches!(self.stage, Stage::NextDeal) => tr!("not-your-turn"),
            // A pipe's next line was not written as an answer.
            Keyword::Resign if !console.has_keyboard() => return Some(Decision::Resign),
            Keyword::Resign => {
                self.follow_up = Some(FollowUp::ReallyResign);
                return None;
            }
            _ => {
                let text = self.information(word, console);
                console.show(&text);
                return None;
            }
        };
        console.say(&reply);
        None
    }

    /// The answer to a command that only asks, ready for the screen.
    fn information(&mut self, word: Keyword, console: &Console) -> String {
        let (narrator, style) = (self.log.narrator(), console.style());
        let state = narrator.state();
        style.wrap(&match (word, self.turn()) {
            (Keyword::Help, _) => return help::help(&self.keywords(), style),
            _ if self.log.round() == 0 => tr!("game-has-not-begun"),
            (Keyword::Rules, _) => {
                let mode = state.public.mode;
                tr!("rules-of-mode", mode, rules = rules_text(mode, &state.public.rules))
            }
            (Keyword::Board, _) => return board(narrator, self.playable(), style),
            (Keyword::Hand, _) => return hand(state.hand, self.playable(), style),
            (Keyword::History, _) => self.log.this_round(),
            (Keyword::Score, _) => summaries::score(narrator),
            (Keyword::Unseen, _) => summaries::unseen(state.unseen()),
            // A position is not wrapped, so that it can be copied as one line.
            (Keyword::Position, Some(turn)) => return position_line(turn),
            (Keyword::Hint, Some(turn)) => {
                let moves = grade(turn, PLAYERS_EFFORT, &interrupt::is_requested);
                return format!("{}\n{}", coach::hint(turn, &moves, style), position_line(turn));
            }
            (Keyword::Review, _) => {
                let Some(review) = self.log.review() else { return style.wrap(&tr!("no-round-is-over")) };
                self.mistakes =
                    Some(review.mistakes().iter().map(|choice| choice.position.clone()).collect());
                let retry_by = if self.is_online { RetryBy::Shell } else { RetryBy::Command };
                return coach::review(&review, narrator, retry_by, style);
            }
            _ => tr!("only-on-your-turn", command = word.word()),
        })
    }

    /// The first, if no number is `typed`.
    fn mistake_numbered(&self, typed: &str) -> Result<Turn<'static>, String> {
        let mistakes = self.mistakes.as_ref().ok_or_else(|| tr!("review-first"))?;
        let number = if typed.is_empty() { Some(1) } else { typed.parse::<usize>().ok() };
        let found = number.and_then(|number| mistakes.get(number.checked_sub(1)?)).cloned();
        found.ok_or_else(|| tr!("no-such-mistake", mistakes = tr!("mistake-count", count = mistakes.len())))
    }

    fn keywords(&self) -> Vec<Keyword> {
        let is_offered =
            |it: &Keyword| !if self.is_online { it.is_offline_only() } else { it.is_for_the_lobby() };
        Keyword::ALL.iter().copied().filter(is_offered).collect()
    }

    fn is_in_play(&self) -> bool {
        self.log.round() > 0 && !self.log.is_over()
    }

    fn playable(&self) -> TileSet {
        self.turn().map_or(TileSet::EMPTY, |turn| turn.legal().tiles())
    }
}

/// The end does not matter for a last tile.
fn forced_move(turn: &Turn) -> Option<Move> {
    turn.legal().first().filter(|_| turn.legal().len() == 1 || turn.hand().len() == 1)
}

fn typed_moves(turn: &Turn) -> Vec<String> {
    let typed = |legal: Move| match turn.legal().within(legal.tile.into()).len() {
        1 => legal.tile.to_string(),
        _ => move_name(legal),
    };
    turn.legal().iter().map(typed).collect()
}
