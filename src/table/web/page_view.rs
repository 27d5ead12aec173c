//! Draws a client for the page. Each message gets a field `shown`, with its sentences and its scene, so that the page
//! needs no rules. The client knows only what its seat is sent, so the page cannot show more.

use serde::Serialize;
use serde_json::{Value, json};

use super::messages::{
    Choice, EventShown, LocalNotice, Misfit, Mistake, NoticeShown, PastGame, RoomSeat, Tip, TurnShown,
};
use crate::ai::Builtin;
use crate::game::{Attempt, Seat, SeatEvent, Turn};
use crate::protocol::{History, write_turn};
use crate::table::client::lobby_text::{seated_name, what_is_missing};
use crate::table::client::{Client, Message, News, Screen, SeenGame};
use crate::table::drawing::Scene;
use crate::table::lobby::{Notice, Place, Request, ServerMessage, StoredGame, TableState, to_line};
use crate::table::narration::{EndNames, Fact, Lesson, Narrator, advice, explain, outcome_name, rules_text};
use crate::table::replay::served_game;
use crate::table::stored::{PlayerOutcome, own_game, rounds_won};

pub struct PageView {
    pub client: Client,
    /// The player whose past games were last asked for. That needs no login.
    name_of_past_games: String,
    /// Whether the server's next events are those of a game under way, which it sends all at once to whoever comes.
    expects_past_events: bool,
}

impl Default for PageView {
    fn default() -> Self {
        Self {
            client: Client::new(Screen::Page, Narrator::in_second_person()),
            name_of_past_games: String::new(),
            expects_past_events: false,
        }
    }
}

impl PageView {
    /// Call it with each line that the page sends to a server.
    pub fn note_request(&mut self, line: &[u8]) {
        if let Ok(Request::Games { name, .. }) = serde_json::from_slice(line) {
            self.name_of_past_games = name;
        }
    }

    /// A server's lines, as the page gets them.
    pub fn add_to(&mut self, lines: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        let mut has_past_events = false;
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let message = match ServerMessage::parse(line) {
                Ok(ServerMessage::Event(event)) if self.expects_past_events => {
                    has_past_events = true;
                    Message::Past(event)
                }
                Ok(ServerMessage::Notice(Notice::Welcome(welcome))) => {
                    self.expects_past_events = welcome.place == Place::Game;
                    Message::Notice(Notice::Welcome(welcome))
                }
                Ok(ServerMessage::Notice(Notice::PrivateTable(table)))
                    if table.playing && !self.client.is_watching() =>
                {
                    self.expects_past_events |= table.watchers.iter().any(|name| name == self.client.name());
                    Message::Notice(Notice::PrivateTable(table))
                }
                Ok(message) => message.into(),
                Err(_) => Message::Notice(Notice::Other),
            };
            let news = self.client.receive(&message);
            out.extend(self.with_shown(line, &message, news));
        }
        if has_past_events {
            self.expects_past_events = false;
        }
        out
    }

    /// The lines for a message of an offline table, in the form that a server's would have.
    pub fn draw(&mut self, message: &Message) -> Vec<u8> {
        let news = self.client.receive(message);
        match message {
            Message::Event(event) | Message::Past(event) => self.with_shown(&to_line(event), message, news),
            Message::Notice(notice) => self.with_shown(&to_line(notice), message, news),
            Message::Turn(turn) => {
                let mut line = Vec::new();
                write_turn(&mut line, turn, History::Sent);
                let coach = LocalNotice::Coach { can_undo: self.client.game().has_played() };
                [to_line(&coach), self.with_shown(&line, message, news)].concat()
            }
            Message::HandOver { name } => to_line(&LocalNotice::HandOver { name: name.clone() }),
            Message::Finished { .. } => {
                to_line(&LocalNotice::Result { shown: NoticeShown::saying(news.lines) })
            }
            Message::Note(_) | Message::NotSaved(_) => {
                to_line(&LocalNotice::Notice { shown: NoticeShown::saying(news.lines) })
            }
            _ => Vec::new(),
        }
    }

    /// `None` unless it is the person's turn.
    pub fn hint(&self) -> Option<LocalNotice> {
        let hint = self.client.hint()?;
        Some(LocalNotice::Hint {
            id: hint.turn.own.id,
            best: hint.moves.first().map(|best| best.candidate),
            shown: NoticeShown::saying(vec![hint.advice]),
        })
    }

    pub fn review(&mut self) -> LocalNotice {
        let review = match self.client.review() {
            Ok(review) => review,
            Err(summary) => return LocalNotice::Review { summary, mistakes: Vec::new(), others: Vec::new() },
        };
        let narrator = self.client.game().narrator();
        let mistakes = (1..).zip(review.mistakes()).map(|(number, choice)| Mistake {
            title: advice::mistake_title(number, choice),
            advice: advice::mistake_advice(choice, EndNames::Numbers),
            scene: Scene::new(&narrator.at(&choice.position), None, None),
            played: choice.played,
            best: choice.moves[0].candidate,
        });
        LocalNotice::Review {
            summary: advice::review_summary(&review, &review.name),
            mistakes: mistakes.collect(),
            others: review
                .good_choices()
                .iter()
                .map(|it| advice::good_choice(it, EndNames::Numbers))
                .collect(),
        }
    }

    /// `line` is the `message` in JSON.
    fn with_shown(&self, line: &[u8], message: &Message, news: News) -> Vec<u8> {
        let game = self.client.game();
        let tips = tips_of(&news.lessons, game.narrator());
        match message {
            Message::Event(event) => {
                with_field(line, EventShown { past: false, tips, ..about_event(game, event, &news.facts) })
            }
            Message::Past(event) => with_field(line, about_event(game, event, &news.facts)),
            Message::Turn(turn) => with_field(line, about_turn(game, turn, tips)),
            Message::Notice(notice) => with_field(line, self.about_notice(notice, news.lines)),
            _ => line.to_vec(),
        }
    }

    fn about_notice(&self, notice: &Notice, lines: Vec<String>) -> NoticeShown {
        let mut shown = NoticeShown::saying(lines);
        match notice {
            Notice::PrivateTable(table) => {
                shown.rules = lines_of(&rules_text(table.mode, &table.rules));
                shown.seats = room_seats(table);
                shown.missing = what_is_missing(table);
            }
            Notice::LastGame { game: Some(stored) } => shown.endings = endings_of(stored, self.client.name()),
            Notice::Games { games } => {
                shown.games = games.iter().filter_map(|game| self.past_game(game)).collect()
            }
            _ => {}
        }
        shown
    }

    fn past_game(&self, stored: &StoredGame) -> Option<PastGame> {
        let (game, seat) = own_game(&self.name_of_past_games, &stored.transcript)?;
        let mut narrator = Narrator::in_second_person();
        narrator.observe(&SeatEvent::of(&game.events[0], seat));
        Some(PastGame {
            game: stored.game,
            mode: game.start.mode,
            sides: narrator.sides(),
            outcome: outcome_name(PlayerOutcome::of(&game, seat)),
            rounds_won: rounds_won(&game, seat),
            finished_at: stored.finished_at,
            replay: served_game(game, seat).ok()?,
        })
    }
}

fn scene_of(game: &SeenGame) -> Scene {
    Scene::new(game.narrator(), game.round_result(), game.winner())
}

/// As for an event of the past. `game` has recorded it.
fn about_event(game: &SeenGame, event: &SeatEvent, facts: &[Fact]) -> EventShown {
    let narrator = game.narrator();
    // The page draws the hands, so only a screen reader is told them.
    let captions = facts.iter().filter(|fact| !fact.is_hand());
    let spoken: Vec<String> = facts.iter().map(|fact| narrator.line(fact)).collect();
    let (scene, rules) = match event {
        SeatEvent::GameStart { mode, rules, .. } => (None, lines_of(&rules_text(*mode, rules))),
        _ => (Some(scene_of(game)), Vec::new()),
    };
    EventShown {
        lines: captions.map(|fact| narrator.line(fact)).collect(),
        spoken: spoken.join(" "),
        past: true,
        scene,
        rules,
        sheet_row: if let SeatEvent::RoundEnd(_) = event { game.last_sheet_row() } else { None },
        tips: Vec::new(),
    }
}

fn about_turn(game: &SeenGame, turn: &Turn, tips: Vec<Tip>) -> TurnShown {
    let judge = |tile| turn.judge(Attempt { tile, end: None });
    let choice = |tile| Choice {
        tile,
        ends: turn.legal().iter().filter(|legal| legal.tile == tile).map(|legal| legal.end).collect(),
        end_matters: judge(tile).is_err(),
    };
    let misfit = |tile| Some(Misfit { tile, why: explain(judge(tile).err()?) });
    let playable = turn.legal().tiles();
    TurnShown {
        scene: scene_of(game),
        choices: playable.iter().map(choice).collect(),
        misfits: (turn.hand() - playable).iter().filter_map(misfit).collect(),
        tips,
    }
}

fn tips_of(lessons: &[Lesson], narrator: &Narrator) -> Vec<Tip> {
    lessons.iter().map(|&lesson| Tip { lesson, text: lesson.tip(narrator) }).collect()
}

fn endings_of(stored: &StoredGame, name: &str) -> Vec<EventShown> {
    let mut endings = Vec::new();
    SeenGame::of_transcript(&stored.transcript, name, Narrator::in_second_person(), |game, event, facts| {
        if matches!(event, SeatEvent::RoundEnd(_) | SeatEvent::Forfeit { .. } | SeatEvent::GameEnd(_)) {
            endings.push(about_event(game, event, facts));
        }
    });
    endings
}

fn with_field(line: &[u8], shown: impl Serialize) -> Vec<u8> {
    let mut message: Value = serde_json::from_slice(line).unwrap_or_default();
    message["shown"] = json!(shown);
    to_line(&message)
}

fn room_seats(table: &TableState) -> Vec<RoomSeat> {
    let room_seat = |(seat, name): (Seat, &Option<String>)| RoomSeat {
        name: name.as_deref().map(seated_name),
        is_built_in: name.as_deref().and_then(Builtin::name_within).is_some(),
        side: table.mode.side_of(seat),
    };
    table.mode.seats().zip(&table.seats).map(room_seat).collect()
}

fn lines_of(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}
