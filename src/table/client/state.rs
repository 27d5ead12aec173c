//! What a person knows at a table, what they may do now, and the words for what they are told. It does no I/O, and
//! knows only what their seat is sent.

use std::time::Duration;

use super::chat::{self, LinesHeard, Muted};
use super::lobby_text::{self, time_text};
use super::messages::{Action, Message, Screen, Table};
use super::seen_game::SeenGame;
use crate::ai::{Graded, grade};
use crate::game::{Attempt, Move, Seat, SeatEvent, Turn};
use crate::language::{listed, tr};
use crate::sys::interrupt;
use crate::table::lobby::{Notice, Place, Request, StoredGame, TableState, Welcome};
use crate::table::narration::{Fact, Lesson, Narrator, advice, explain, move_name};
use crate::table::review::{PLAYERS_EFFORT, Review};

/// What the table wants of the person.
pub enum Stage {
    /// They have no place yet.
    Arriving,
    /// They are in a queue or at a table, and the game has not begun.
    WaitingForGame,
    /// Others are playing.
    WaitingForTurn,
    Turn(Box<Turn<'static>>),
    BetweenRounds,
    AfterGame {
        is_rematch: bool,
    },
}

/// What there is to say about a message.
#[derive(Default)]
pub struct News {
    /// About an event.
    pub facts: Vec<Fact>,
    /// About anything else.
    pub lines: Vec<String>,
    /// What a newcomer could learn from it.
    pub lessons: Vec<Lesson>,
    pub is_new_stage: bool,
}

pub struct Hint {
    pub turn: Turn<'static>,
    /// Best first.
    pub moves: Vec<Graded>,
    pub advice: String,
}

pub struct Client {
    screen: Screen,
    stage: Stage,
    game: SeenGame,
    /// The positions of the mistakes in the last review of this game.
    mistakes: Option<Vec<Turn<'static>>>,
    /// Whether a built-in is playing for them.
    is_covered: bool,
    /// Whether the game waits for those who are gone.
    is_paused: bool,
    /// As the server spells it.
    name: String,
    /// How long the server keeps a seat.
    grace: Duration,
    private_table: Option<TableState>,
    muted: Muted,
    lines_heard: LinesHeard,
}

impl Client {
    pub fn new(screen: Screen, narrator: Narrator) -> Self {
        Self {
            screen,
            stage: Stage::Arriving,
            game: SeenGame::new(narrator.with_end_names(screen.end_names())),
            mistakes: None,
            is_covered: false,
            is_paused: false,
            name: String::new(),
            grace: Duration::ZERO,
            private_table: None,
            muted: Muted::default(),
            lines_heard: LinesHeard::default(),
        }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn turn(&self) -> Option<&Turn<'static>> {
        if let Stage::Turn(turn) = &self.stage { Some(turn) } else { None }
    }

    pub fn game(&self) -> &SeenGame {
        &self.game
    }

    pub fn private_table(&self) -> Option<&TableState> {
        self.private_table.as_ref()
    }

    /// Whether a built-in would play for anyone who is slow or gone.
    pub fn has_cover(&self) -> bool {
        self.private_table.as_ref().is_some_and(|table| table.cover)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_watching(&self) -> bool {
        self.private_table.as_ref().is_some_and(|table| table.watchers.contains(&self.name))
    }

    /// Whether they are the host, and the next game needs only their word.
    pub fn can_start(&self) -> bool {
        let is_due = |table: &TableState| table.host == self.name && table.waits_for_host();
        self.private_table.as_ref().is_some_and(is_due) && !self.is_in_game()
    }

    pub fn is_covered(&self) -> bool {
        self.is_covered
    }

    pub fn receive(&mut self, message: &Message) -> News {
        let mut news = News::default();
        if let Some(stage) = self.stage_after(message) {
            self.stage = stage;
            news.is_new_stage = true;
        }
        match message {
            Message::Event(event) | Message::Past(event) => {
                if let SeatEvent::GameStart { .. } = event {
                    self.mistakes = None;
                    self.is_covered = false;
                    self.is_paused = false;
                    self.game.set_watching(self.is_watching());
                }
                news.facts = self.game.record(event);
                if matches!(message, Message::Event(_)) && !self.game.has_forfeited() {
                    news.lessons = Lesson::raised_by(event, self.game.narrator());
                }
            }
            Message::Turn(turn) => news.lessons = Lesson::raised_at(turn),
            Message::Background { streaks, choices } => {
                if let Some(streaks) = *streaks {
                    self.game.set_streaks(streaks);
                }
                for (turn, chosen) in choices {
                    self.game.record_choice(turn.clone(), *chosen);
                }
            }
            Message::Notice(notice) => news.lines = self.receive_notice(notice),
            Message::Undone => news.lines.push(tr!("taken-back")),
            Message::Finished { reports } => news.lines.clone_from(reports),
            Message::NotSaved(error) => {
                news.lines.push(tr!(self.screen.either("not-being-saved", "save-failed"), error))
            }
            Message::ConnectionLost => news.lines.push(tr!("connection-lost")),
            Message::Note(text) => news.lines.push(text.clone()),
            _ => {}
        }
        news
    }

    /// `None` if the stage stays as it is.
    fn stage_after(&self, message: &Message) -> Option<Stage> {
        match message {
            Message::Event(_) | Message::Past(_) if matches!(self.stage, Stage::WaitingForTurn) => None,
            Message::Event(_) | Message::Past(_) => Some(Stage::WaitingForTurn),
            // An open turn comes again after a reconnection.
            Message::Turn(turn) if self.turn().is_some_and(|open| open.own.id == turn.own.id) => None,
            Message::Turn(turn) => Some(Stage::Turn(turn.clone())),
            Message::BetweenRounds => Some(Stage::BetweenRounds),
            &Message::OfferOfAnotherGame { is_rematch } => Some(Stage::AfterGame { is_rematch }),
            Message::Notice(Notice::Queued { .. }) => Some(Stage::WaitingForGame),
            Message::Notice(Notice::PrivateTable(table))
                if !table.playing && !table.undecided.contains(&self.name) =>
            {
                Some(Stage::WaitingForGame)
            }
            _ => None,
        }
    }

    fn receive_notice(&mut self, notice: &Notice) -> Vec<String> {
        match notice {
            Notice::Welcome(welcome) => self.receive_welcome(welcome),
            &Notice::Queued { mode, waiting } => {
                self.private_table = None;
                vec![tr!(
                    self.screen.either("in-the-queue", "players-here"),
                    mode,
                    count = waiting,
                    seats = mode.seat_count()
                )]
            }
            Notice::PrivateTable(table) => {
                let before = self.private_table.replace(table.clone());
                match self.screen {
                    Screen::Terminal => lobby_text::table_changes(before.as_ref(), table, &self.name),
                    Screen::Page => [lobby_text::clock_text(table)]
                        .into_iter()
                        .chain(lobby_text::table_tally(table))
                        .collect(),
                }
            }
            &Notice::Presence { seat, connected } => vec![self.presence_text(seat, connected)],
            &Notice::Cover { seat, covered } => {
                if Some(seat) == self.game.narrator().own_seat() {
                    self.is_covered = covered;
                }
                vec![self.cover_text(seat, covered)]
            }
            &Notice::Paused { paused } => {
                self.is_paused = paused;
                let id = if self.is_watching() {
                    "is-paused"
                } else {
                    self.screen.either("is-paused.you", "is-paused")
                };
                Vec::from_iter(paused.then(|| tr!(id)))
            }
            Notice::Chat { from, speech, past } => {
                let is_new =
                    self.private_table.as_ref().is_none_or(|it| self.lines_heard.is_new(&it.code, *past));
                // A page draws its whole chat again.
                Vec::from_iter(
                    self.muted.hear(from, speech).filter(|_| is_new || self.screen == Screen::Page),
                )
            }
            Notice::LastGame { game: Some(game) } if self.screen == Screen::Terminal => self.sheet_of(game),
            Notice::Who { players, online, .. } => vec![lobby_text::who_text(players, *online)],
            Notice::Rejected { detail, .. } => vec![lobby_text::rejection_text(detail)],
            Notice::Result { standing, rating_change, tally, .. } => {
                let rating = standing
                    .iter()
                    .map(|standing| lobby_text::new_rating_text(self.screen, standing, *rating_change));
                let side_name = |side| self.game.narrator().side_name(side);
                let tally = tally
                    .iter()
                    .map(|wins| lobby_text::tally_text(wins, self.game.state().public.mode, side_name));
                rating.chain(tally).collect()
            }
            Notice::Error(refusal) => vec![match self.screen {
                Screen::Terminal => lobby_text::refusal_text(refusal),
                Screen::Page => lobby_text::refusal_sentence(refusal),
            }],
            _ => Vec::new(),
        }
    }

    fn receive_welcome(&mut self, welcome: &Welcome) -> Vec<String> {
        self.name.clone_from(&welcome.name);
        self.is_paused = false;
        self.grace = Duration::from_millis(welcome.grace_ms);
        // Outside a game, the table follows in a notice of its own.
        if welcome.place == Place::Game {
            self.private_table.clone_from(&welcome.table);
        }
        let missed = welcome.missed.iter().map(|game| lobby_text::missed_game_text(game, &self.name));
        missed.chain(welcome.abandoned.map(|game| tr!("game-was-abandoned", game))).collect()
    }

    fn sheet_of(&self, stored: &StoredGame) -> Vec<String> {
        let game = SeenGame::of_transcript(
            &stored.transcript,
            &self.name,
            Narrator::in_second_person(),
            |_, _, _| {},
        );
        game.map(|game| game.score_sheet()).unwrap_or_default()
    }

    fn presence_text(&self, seat: Seat, is_connected: bool) -> String {
        let name = self.game.narrator().name(seat);
        if is_connected {
            tr!("is-back", name)
        } else if self.has_cover() {
            tr!("is-gone", name)
        } else {
            tr!("is-gone-with-grace", name, time = time_text(self.grace))
        }
    }

    fn cover_text(&self, seat: Seat, is_covered: bool) -> String {
        let is_own = Some(seat) == self.game.narrator().own_seat();
        let id = match (is_own, is_covered) {
            (true, true) => self.screen.either("cover-begins.you", "you-are-covered"),
            (true, false) => "cover-ends.you",
            (false, true) => "cover-begins",
            (false, false) => "cover-ends",
        };
        tr!(id, name = self.game.narrator().name(seat))
    }

    /// Has the table carry out the action, or returns a note of why it is not allowed.
    pub fn act(&mut self, action: Action, table: &mut dyn Table) -> Vec<Message> {
        if let Err(why) = self.check(&action) {
            return vec![Message::Note(why)];
        }
        match (&action, &self.stage) {
            (&Action::Play(attempt), Stage::Turn(turn)) => {
                let chosen = turn.judge(attempt).expect("it has been checked");
                self.game.record_choice(Turn::clone(turn), chosen);
                self.stage = Stage::WaitingForTurn;
            }
            (Action::Resign, Stage::Turn(_)) | (Action::NextDeal, Stage::BetweenRounds) => {
                self.stage = Stage::WaitingForTurn;
            }
            (Action::AnotherGame, Stage::AfterGame { .. }) => self.stage = Stage::WaitingForGame,
            _ => {}
        }
        table.act(action)
    }

    /// An error tells the person why they cannot do that now.
    pub fn check(&self, action: &Action) -> Result<(), String> {
        let game = &self.game;
        let is_host = self.private_table.as_ref().is_none_or(|table| table.host == self.name);
        let is_for_the_host = matches!(
            action,
            Action::Lobby(
                Request::Fill { .. } | Request::Free { .. } | Request::Swap { .. } | Request::Start
            )
        );
        let id = match action {
            Action::Play(_) | Action::Resign if self.is_watching() => "you-are-watching",
            Action::Play(attempt) => return self.judge(*attempt).map(drop),
            Action::Resign | Action::Undo if game.is_over() => "game-is-over",
            Action::Resign if !game.is_in_play() || game.has_forfeited() => "nothing-to-resign",
            Action::Resign if matches!(self.stage, Stage::BetweenRounds) => "not-your-turn",
            Action::Undo if !game.has_played() => "nothing-to-undo",
            Action::Lobby(Request::Start) if self.is_paused && !self.is_watching() => return Ok(()),
            _ if is_for_the_host && !is_host => "only-the-host",
            _ if is_for_the_host && self.is_in_game() => "finish-your-game-first",
            Action::Lobby(Request::Queue { .. } | Request::Join { .. }) if self.is_in_game() => {
                "finish-your-game-first"
            }
            Action::Lobby(Request::Start) => return self.check_start(),
            _ => return Ok(()),
        };
        Err(tr!(id))
    }

    fn check_start(&self) -> Result<(), String> {
        let missing = self.private_table.as_ref().and_then(lobby_text::what_is_missing);
        missing.map_or(Ok(()), Err)
    }

    fn judge(&self, attempt: Attempt) -> Result<Move, String> {
        let Some(turn) = self.turn() else {
            return Err(tr!(if self.game.is_in_play() { "not-your-turn" } else { "game-has-not-begun" }));
        };
        turn.judge(attempt).map_err(|rule| {
            let plays = listed(turn.legal().iter().map(move_name), "or");
            format!("{} {}", explain(rule), tr!("you-can-play", plays))
        })
    }

    fn is_in_game(&self) -> bool {
        matches!(self.stage, Stage::WaitingForTurn | Stage::Turn(_) | Stage::BetweenRounds)
            && !self.is_watching()
    }

    /// `None` unless it is their turn.
    pub fn hint(&self) -> Option<Hint> {
        let turn = self.turn()?;
        let moves = grade(turn, PLAYERS_EFFORT, &interrupt::is_requested);
        Some(Hint { turn: turn.clone(), advice: advice::hint(turn, &moves, self.screen.end_names()), moves })
    }

    /// An error is a sentence for the person, as it is below.
    pub fn review(&mut self) -> Result<Review, String> {
        if self.game.narrator().own_seat().is_none() {
            return Err(tr!("you-are-watching"));
        }
        let review = self.game.review().ok_or_else(|| tr!("no-round-is-over"))?;
        self.mistakes = Some(review.mistakes().iter().map(|choice| choice.position.clone()).collect());
        Ok(review)
    }

    /// The action that tries a mistake of the last review again. Those are numbered from 1.
    pub fn retry(&self, number: usize) -> Result<Action, String> {
        let mistakes = self.mistakes.as_ref().ok_or_else(|| tr!("review-first"))?;
        match number.checked_sub(1).and_then(|index| mistakes.get(index)) {
            Some(position) => Ok(Action::Retry(Box::new(position.clone()))),
            None => Err(tr!("no-such-mistake", mistakes = tr!("mistake-count", count = mistakes.len()))),
        }
    }

    /// The action that takes this seat at their private table, or else any that is free.
    pub fn sit(&self, seat: Option<Seat>) -> Result<Action, String> {
        let table = self.private_table.as_ref().ok_or_else(|| tr!("only-at-a-private-table"))?;
        Ok(Action::Lobby(Request::Join { code: table.code.clone(), seat, partner: None }))
    }

    /// The action that says this to the table.
    pub fn say(&self, typed: &str) -> Result<Action, String> {
        let is_private = self.private_table.is_some();
        if !is_private && matches!(self.stage, Stage::Arriving | Stage::WaitingForGame) {
            return Err(tr!("nobody-to-talk-to"));
        }
        Ok(Action::Lobby(Request::Chat(chat::speech(typed, is_private)?)))
    }

    /// Of one player, or with an empty `name` of all. Returns what to tell the person.
    pub fn set_muted(&mut self, name: &str, is_muted: bool) -> String {
        self.muted.set(name, is_muted)
    }
}
