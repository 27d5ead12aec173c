//! Gives each message for the page a field `shown`, with its sentences and its scene, so that the page needs no rules.
//! It works from the messages alone, so it cannot show more than the seat is sent.

use serde_json::{Value, json};

use super::messages::{Choice, EventShown, NoticeShown, PastGame, RoomSeat, TurnShown};
use crate::game::{Attempt, RoundEnd, Seat, SeatEvent, Side, Turn};
use crate::language::tr;
use crate::protocol::write_line;
use crate::table::drawing::Scene;
use crate::table::lobby::{Notice, Place, Request, ServerMessage, StoredGame, Welcome};
use crate::table::narration::{Narrator, outcome_name, rules_text};
use crate::table::online::{
    clock_text, missed_game_text, own_game, rating_text, refusal_sentence, said, seated_name, tally_text,
};
use crate::table::replay::served_game;
use crate::table::stored::PlayerOutcome;

pub struct PageView {
    narrator: Narrator,
    /// The player's name, as it was last given or welcomed.
    name: String,
    ending: Option<RoundEnd>,
    champion: Option<Side>,
    /// Whether the next events are those of a game under way, which are all sent at once after `welcome`.
    expects_past_events: bool,
}

impl Default for PageView {
    fn default() -> Self {
        let (name, ending, champion, expects_past_events) = Default::default();
        Self { narrator: Narrator::in_second_person(), name, ending, champion, expects_past_events }
    }
}

impl PageView {
    /// Past games are asked for without logging in, and the request says whose they are.
    pub fn note_request(&mut self, line: &[u8]) {
        if let Ok(Request::Games { name, .. }) = serde_json::from_slice(line) {
            self.name = name;
        }
    }

    pub fn add_to(&mut self, lines: &[u8]) -> Vec<u8> {
        let (mut out, mut has_events) = (Vec::new(), false);
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let mut message: Value = serde_json::from_slice(line).unwrap_or_default();
            let shown = match ServerMessage::parse(line) {
                Ok(ServerMessage::Event(event)) => {
                    has_events = true;
                    json!(self.about_event(&event))
                }
                Ok(ServerMessage::Turn(turn)) => json!(self.about_turn(&turn)),
                Ok(ServerMessage::Notice(Notice::Other)) | Err(_) => Value::Null,
                Ok(ServerMessage::Notice(notice)) => {
                    has_events &= !matches!(notice, Notice::Welcome(_));
                    json!(self.about_notice(&notice))
                }
            };
            if !shown.is_null() {
                message["shown"] = shown;
            }
            write_line(&mut out, &message);
        }
        self.expects_past_events &= !has_events;
        out
    }

    fn scene(&self) -> Scene {
        Scene::new(&self.narrator, self.ending, self.champion)
    }

    fn about_event(&mut self, event: &SeatEvent) -> EventShown {
        let facts = self.narrator.observe(event);
        let lines = |has_hands: bool| -> Vec<String> {
            facts
                .iter()
                .filter(|fact| has_hands || !fact.is_hand())
                .map(|fact| self.narrator.line(fact))
                .collect()
        };
        let mut shown = EventShown {
            lines: lines(false),
            spoken: lines(true).join(" "),
            past: self.expects_past_events,
            scene: None,
            rules: Vec::new(),
        };
        match *event {
            SeatEvent::GameStart { mode, rules, .. } => {
                (self.ending, self.champion) = (None, None);
                shown.rules = rules_text(mode, &rules).lines().map(String::from).collect();
                return shown;
            }
            SeatEvent::RoundStart { .. } => self.ending = None,
            SeatEvent::RoundEnd(end) => self.ending = Some(end),
            SeatEvent::GameEnd(end) => self.champion = end.winner,
            _ => {}
        }
        shown.scene = Some(self.scene());
        shown
    }

    fn about_turn(&mut self, turn: &Turn) -> TurnShown {
        // Only a turn tells the streaks of a game that started from a position.
        self.narrator.set_streaks(turn.public.score.streaks);
        let choice = |tile| Choice {
            tile,
            ends: turn.legal().iter().filter(|it| it.tile == tile).map(|it| it.end).collect(),
            end_matters: turn.judge(Attempt { tile, end: None }).is_err(),
        };
        TurnShown { scene: self.scene(), choices: turn.legal().tiles().iter().map(choice).collect() }
    }

    fn about_notice(&mut self, notice: &Notice) -> NoticeShown {
        let name_of = |seat| self.narrator.name(seat);
        let lines: Vec<String> = match notice {
            Notice::Welcome(welcome) => {
                let Welcome { name, place, missed, abandoned, .. } = &**welcome;
                (self.name, self.expects_past_events) = (name.clone(), *place == Place::Game);
                let missed = missed.iter().map(|it| missed_game_text(it.game, name, &it.transcript));
                missed.chain(abandoned.map(|game| tr!("game-was-abandoned", game))).collect()
            }
            &Notice::Queued { mode, waiting } => {
                vec![tr!("players-here", count = waiting, seats = mode.seat_count())]
            }
            Notice::PrivateTable(table) => {
                let seat = |(seat, name): (Seat, &Option<String>)| RoomSeat {
                    name: name.as_deref().map(seated_name),
                    side: table.mode.side_of(seat),
                };
                return NoticeShown {
                    lines: vec![clock_text(table)],
                    rules: rules_text(table.mode, &table.rules).lines().map(String::from).collect(),
                    seats: table.mode.seats().zip(&table.seats).map(seat).collect(),
                    games: Vec::new(),
                };
            }
            &Notice::Presence { seat, connected } => {
                vec![tr!(if connected { "is-back" } else { "is-gone" }, name = name_of(seat))]
            }
            &Notice::Cover { seat, covered } if seat != self.narrator.state().seat => {
                vec![tr!(if covered { "cover-begins" } else { "cover-ends" }, name = name_of(seat))]
            }
            &Notice::Cover { covered, .. } => {
                vec![tr!(if covered { "you-are-covered" } else { "cover-ends.you" })]
            }
            Notice::Chat { speech, .. } => Vec::from_iter(said(speech)),
            Notice::Result { standing, rating_change, tally, .. } => {
                let rating = standing.iter().map(|standing| rating_text(standing, *rating_change, false));
                rating.chain(tally.iter().map(|wins| tally_text(wins, &self.narrator))).collect()
            }
            Notice::Games { games } => {
                let games = games.iter().filter_map(|it| self.past_game(it)).collect();
                return NoticeShown { games, ..NoticeShown::default() };
            }
            Notice::Error(refusal) => vec![refusal_sentence(refusal)],
            _ => Vec::new(),
        };
        NoticeShown::saying(lines)
    }

    fn past_game(&self, stored: &StoredGame) -> Option<PastGame> {
        let (game, seat) = own_game(&self.name, &stored.transcript)?;
        let mut narrator = Narrator::in_second_person();
        narrator.observe(&SeatEvent::of(&game.events[0], seat));
        let (mode, outcome) = (game.start.mode, outcome_name(PlayerOutcome::of(&game, seat)));
        let replay = served_game(game, seat).ok()?;
        Some(PastGame { game: stored.game, mode, sides: narrator.sides(), outcome, replay })
    }
}
