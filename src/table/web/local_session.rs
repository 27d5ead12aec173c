//! `play --web`: an offline game that speaks to the page as a server does, and adds `hint`, `undo` and `review`.

use std::net::Ipv4Addr;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::http::WebListener;
use super::local_site::{FromPage, LocalSite, Page};
use super::messages::{LocalNotice, LocalRequest, Mistake, NoticeShown};
use crate::ai::grade;
use crate::game::{Event, Fault, Seat, SeatEvent};
use crate::language::{Language, tr};
use crate::protocol::{History, Reply, write_line, write_turn};
use crate::sys::net::runtime;
use crate::sys::{Error, Result, interrupt, random_bytes};
use crate::table::drawing::Scene;
use crate::table::game_review::{PLAYERS_EFFORT, Review};
use crate::table::lobby::{Notice, Place, RefusalCode, Welcome, to_line};
use crate::table::narration::{Narrator, advice};
use crate::table::offline::{OfflineGame, WaitingFor};
use crate::table::terminal::Console;
use crate::text::hex;
use crate::transcript::Log;

const POLL_TIME: Duration = Duration::from_millis(50);

/// Runs until interrupted. The `console` gets the page's address, and word of where the game is saved.
pub fn play_in_browser(
    console: &mut Console,
    game: OfflineGame,
    log: Option<Log>,
    pace: Option<Duration>,
) -> Result<()> {
    let (runtime, key) =
        (runtime(tokio::runtime::Builder::new_current_thread())?, hex(&random_bytes::<16>()?));
    let listener =
        runtime.block_on(async { WebListener::open((Ipv4Addr::LOCALHOST, 0).into(), None, &[]) })?;
    let query =
        Some(Language::current()).filter(|it| *it != Language::English).map(|it| format!("?lang={it}"));
    // A browser sends nothing after the `#` to anyone, and the page takes it out of the address.
    console.show(&format!("open {}{}#key={key}", listener.url(), query.unwrap_or_default()));
    let (to_game, from_page) = channel();
    std::thread::Builder::new()
        .spawn(move || runtime.block_on(listener.run(Box::new(LocalSite::new(key, to_game)))))
        .map_err(|cause| Error::host("start the network", &cause))?;
    let viewer = game.people().next().expect("`play` always seats a person");
    let (page, events_sent, is_settled, is_archived, has_been_seen) = Default::default();
    let mut session = LocalSession {
        console,
        game,
        log,
        pace,
        page,
        viewer,
        seat_taken_at: 0,
        events_sent,
        is_settled,
        is_archived,
        has_been_seen,
    };
    let stopped = session.run(&from_page);
    session.game.stop_bots();
    if !session.is_archived && session.game.autosave().is_ok() {
        session.console.say(&tr!("saved-for-later"));
    }
    stopped
}

struct LocalSession<'a> {
    console: &'a mut Console,
    game: OfflineGame,
    log: Option<Log>,
    pace: Option<Duration>,
    page: Option<Page>,
    /// The person whose view the page has.
    viewer: Seat,
    /// How many events there were when the viewer last took the device.
    seat_taken_at: usize,
    events_sent: usize,
    /// Whether the page has been told what the game is waiting for.
    is_settled: bool,
    is_archived: bool,
    /// Whether a page has had this game. The first to get a new one shows its deal and first moves.
    has_been_seen: bool,
}

impl LocalSession<'_> {
    fn run(&mut self, from_page: &Receiver<FromPage>) -> Result<()> {
        loop {
            interrupt::check()?;
            if !std::mem::replace(&mut self.is_settled, true) {
                self.in_pages_language(Self::advance)?;
            }
            match from_page.recv_timeout(POLL_TIME) {
                Ok(FromPage::Opened(page)) => {
                    self.send(&Notice::Error(
                        RefusalCode::Replaced.because("the game is open in another tab"),
                    ));
                    self.page = Some(page);
                    self.welcome();
                }
                Ok(FromPage::Message(message)) => self.in_pages_language(|session| session.obey(&message))?,
                Err(_) => {}
            }
        }
    }

    fn in_pages_language(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.page.as_ref().map_or(Language::current(), |page| page.language).use_in(|| work(self))
    }

    /// Lets the bots play, and then tells the page what comes next.
    fn advance(&mut self) -> Result<()> {
        let mut saved = Ok(());
        loop {
            self.send_new_events();
            if !self.is_archived && self.game.is_worth_saving() {
                saved = self.game.autosave();
            }
            if self.game.waiting_for() != WaitingFor::Bot {
                break;
            }
            interrupt::check()?;
            self.game.ask_bot()?;
        }
        if let Err(error) = saved {
            self.send(&LocalNotice::Notice { shown: NoticeShown::saying(vec![tr!("save-failed", error)]) });
        }
        match self.game.waiting_for() {
            WaitingFor::Person(seat) if self.is_viewers_turn() => {
                let mut lines = to_line(&LocalNotice::Coach { can_undo: self.game.can_undo(seat) });
                write_turn(&mut lines, &self.game.turn(), History::Sent);
                self.send_lines(lines);
            }
            WaitingFor::Person(seat) => {
                let name = self.with_names(Narrator::with_south(self.game.people().next())).name(seat);
                self.send(&LocalNotice::HandOver { name });
            }
            _ => {
                if !std::mem::replace(&mut self.is_archived, true) {
                    self.game.stop_bots();
                    let kept = self.game.archive(self.log.as_mut())?;
                    kept.iter()
                        .for_each(|file| self.console.say(&tr!("game-is-kept", file = file.display())));
                }
                let shown = NoticeShown::saying(self.game.forfeit_reports().to_vec());
                self.send(&LocalNotice::Result { shown });
            }
        }
        Ok(())
    }

    fn is_viewers_turn(&self) -> bool {
        self.game.waiting_for() == WaitingFor::Person(self.viewer) && self.covered_deal().is_none()
    }

    /// The index of the first deal since the viewer took a shared device. Everyone looks at a round's result, so
    /// the page gets no new hand until its owner has taken the device again.
    fn covered_deal(&self) -> Option<usize> {
        if self.game.people().count() == 1 || self.game.waiting_for() == WaitingFor::Nobody {
            return None;
        }
        let events = &self.game.save().events;
        (self.seat_taken_at..events.len()).find(|&index| matches!(events[index], Event::RoundStart(_)))
    }

    fn obey(&mut self, message: &Value) -> Result<()> {
        let is_viewers_turn = self.is_viewers_turn();
        match (LocalRequest::deserialize(message).ok(), self.game.waiting_for()) {
            (None, _) if is_viewers_turn && message["type"] == "play" => {
                let turn = self.game.turn();
                // A second tap has an old `id`, and is ignored.
                let attempt = Reply::parse(message.to_string().as_bytes(), &turn).ok();
                let Some(attempt) = attempt.filter(|&it| turn.judge(it).is_ok()) else { return Ok(()) };
                self.game.answer(Ok(attempt));
                self.is_settled = false;
            }
            (Some(LocalRequest::Resign), _) if is_viewers_turn => {
                self.game.answer(Err(Fault::resigned()));
                self.is_settled = false;
            }
            (Some(LocalRequest::Hint), _) if is_viewers_turn => {
                let turn = self.game.turn();
                let moves = grade(&turn, PLAYERS_EFFORT, &interrupt::is_requested);
                let best = moves.first().map(|it| it.candidate);
                let shown = NoticeShown::saying(vec![advice::hint(&turn, &moves)]);
                self.send(&LocalNotice::Hint { id: turn.own.id, best, shown });
            }
            (Some(LocalRequest::Undo), _) if is_viewers_turn && self.game.can_undo(self.viewer) => {
                self.game.undo(self.viewer)?;
                self.take_seat(self.viewer);
            }
            (Some(LocalRequest::Review), _) => self.send(&self.review()),
            (Some(LocalRequest::TakeSeat), WaitingFor::Person(seat)) => self.take_seat(seat),
            (Some(LocalRequest::Rematch), WaitingFor::Nobody) => {
                self.game.start_next_game()?;
                (self.seat_taken_at, self.events_sent, self.is_settled, self.is_archived) =
                    Default::default();
            }
            _ => {}
        }
        Ok(())
    }

    fn take_seat(&mut self, seat: Seat) {
        self.viewer = seat;
        self.seat_taken_at = self.game.save().events.len();
        self.welcome();
    }

    /// Has the page start again from the game's first event.
    fn welcome(&mut self) {
        let is_under_way = self.game.is_resumed() || self.game.save().position().is_some();
        let place = if std::mem::replace(&mut self.has_been_seen, true) || is_under_way {
            Place::Game
        } else {
            Place::Lobby
        };
        self.send(&Notice::Welcome(Box::new(Welcome { place, ..Welcome::default() })));
        if let Some(pace) = self.pace {
            self.send(&LocalNotice::Pace { pace_ms: pace.as_millis() as u64 });
        }
        // The next person may be looking already, so the last one's tiles are not sent again.
        let is_between_people =
            matches!(self.game.waiting_for(), WaitingFor::Person(_)) && !self.is_viewers_turn();
        self.events_sent = if is_between_people { self.game.save().events.len() } else { 0 };
        self.is_settled = false;
    }

    fn send_new_events(&mut self) {
        let events = &self.game.save().events;
        let end = self.covered_deal().unwrap_or(events.len());
        let mut lines = Vec::new();
        while self.events_sent < end {
            write_line(&mut lines, &SeatEvent::of(&events[self.events_sent], self.viewer));
            self.events_sent += 1;
        }
        self.send_lines(lines);
    }

    /// Tells the `narrator` who is at the table.
    fn with_names(&self, mut narrator: Narrator) -> Narrator {
        narrator.observe(&SeatEvent::of(&self.game.save().events[0], self.viewer));
        narrator
    }

    /// Of the game if it is over, or else of the last round that is.
    fn review(&self) -> LocalNotice {
        let (save, narrator) = (self.game.save(), self.with_names(Narrator::in_second_person()));
        let (mut round, mut last_over) = (0, None);
        for event in &save.events {
            match event {
                Event::RoundStart(start) => round = start.round,
                Event::RoundEnd(_) => last_over = Some(round),
                _ => {}
            }
        }
        if !self.is_archived && last_over.is_none() {
            return LocalNotice::Review {
                summary: tr!("no-round-is-over"),
                mistakes: Vec::new(),
                others: Vec::new(),
            };
        }
        let choices = self
            .game
            .choices(self.viewer)
            .filter(|(turn, _)| self.is_archived || Some(turn.round()) == last_over);
        let name = narrator.name(self.viewer);
        let review = Review::new(save.game, self.viewer, &name, choices.cloned(), PLAYERS_EFFORT);
        let mistakes = (1..).zip(review.mistakes()).map(|(number, choice)| Mistake {
            title: advice::mistake_title(number, choice),
            advice: advice::mistake_advice(choice),
            scene: Scene::new(&narrator.at(&choice.position), None, None),
            played: choice.played,
            best: choice.moves[0].candidate,
        });
        LocalNotice::Review {
            summary: advice::review_summary(&review, &name),
            mistakes: mistakes.collect(),
            others: review.choices[review.mistakes().len()..].iter().map(advice::good_choice).collect(),
        }
    }

    fn send(&self, message: &impl Serialize) {
        self.send_lines(to_line(message));
    }

    fn send_lines(&self, lines: Vec<u8>) {
        // A page that has gone gets the whole game again when it returns.
        self.page.iter().for_each(|page| _ = page.lines.send(lines.clone()));
    }
}
