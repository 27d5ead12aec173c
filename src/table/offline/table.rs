//! The table of `play`: who has the screen, what they are told, and when the game is saved.

use std::mem;
use std::path::Path;
use std::time::Duration;

use super::game::{OfflineGame, WaitingFor};
use crate::game::{Event, Fault, Seat, SeatEvent, Turn};
use crate::language::tr;
use crate::sys::{Result, folders, interrupt};
use crate::table::client::{Action, KeptAt, Message, Table};
use crate::table::lobby::{Notice, Place, Welcome};
use crate::table::narration::Narrator;
use crate::table::stored::{Save, save_copy};
use crate::transcript::Log;

pub struct OfflineTable {
    game: OfflineGame,
    log: Option<Log>,
    /// Whether this is one round that is tried again from a review. It is not saved.
    is_retry: bool,
    status: Status,
    /// The person who has the screen. `None` while a shared one passes from one to the next.
    viewer: Option<Seat>,
    /// How many of the game's events the viewer has been told.
    events_told: usize,
    is_archived: bool,
    has_warned_of_no_save: bool,
    outbox: Vec<Message>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    /// The screen has been told nothing.
    NewScreen,
    Playing,
    /// Nothing happens until a person acts.
    Waiting,
}

impl Table for OfflineTable {
    fn next(&mut self) -> Vec<Message> {
        while self.outbox.is_empty() && self.status != Status::Waiting {
            if let Err(error) = self.step() {
                self.close(Err(error));
            }
        }
        mem::take(&mut self.outbox)
    }

    fn act(&mut self, action: Action) -> Vec<Message> {
        if let Err(error) = self.carry_out(action) {
            self.close(Err(error));
        }
        mem::take(&mut self.outbox)
    }

    fn pause(&mut self, time: Duration) {
        // An interrupt only ends the pause. It is reported before the next move.
        let _ = interrupt::wait(time);
    }
}

impl OfflineTable {
    pub fn new(game: OfflineGame, log: Option<Log>) -> Self {
        Self {
            viewer: (!game.is_shared()).then(|| game.first_person()),
            game,
            log,
            is_retry: false,
            status: Status::NewScreen,
            events_told: 0,
            is_archived: false,
            has_warned_of_no_save: false,
            outbox: Vec::new(),
        }
    }

    pub fn game(&self) -> &OfflineGame {
        &self.game
    }

    /// Has the next messages tell the game from its start, as to a page that has been loaded again.
    pub fn change_screen(&mut self) {
        self.status = Status::NewScreen;
        self.has_warned_of_no_save = false;
    }

    /// One that calls every seat by its name, for a screen that people share.
    pub fn shared_narrator(&self) -> Narrator {
        Narrator::with_south(Some(self.game.first_person()))
    }

    fn step(&mut self) -> Result<()> {
        if self.status == Status::NewScreen {
            self.greet();
            self.autosave();
            return Ok(());
        }
        self.tell_new_events();
        if !self.outbox.is_empty() {
            return Ok(());
        }
        if self.game.is_worth_saving() {
            self.autosave();
        }
        match self.game.waiting_for() {
            WaitingFor::Bot => self.game.ask_bot()?,
            WaitingFor::Person(seat) if self.viewer == Some(seat) => {
                self.wait_after(Message::Turn(Box::new(self.game.turn())));
            }
            WaitingFor::Person(seat) => self.hand_over(seat),
            WaitingFor::Nobody if self.is_retry => self.leave(),
            WaitingFor::Nobody => self.finish()?,
        }
        Ok(())
    }

    fn greet(&mut self) {
        let is_under_way = self.events_told > 0 || self.game.is_resumed() || self.starts_from_position();
        match self.viewer {
            Some(seat) if is_under_way => self.give_screen_to(seat),
            Some(_) => self.welcome(Place::Lobby),
            None => self.welcome(Place::Game),
        }
    }

    fn welcome(&mut self, place: Place) {
        let welcome = Welcome { place, ..Welcome::default() };
        self.outbox.push(Message::Notice(Notice::Welcome(Box::new(welcome))));
        self.status = Status::Playing;
    }

    /// Tells the game so far, as `seat` has seen it.
    fn give_screen_to(&mut self, seat: Seat) {
        self.welcome(Place::Game);
        let save = self.game.save();
        let mut past = save.events.iter().map(|event| Message::Past(SeatEvent::of(event, seat)));
        self.outbox.extend(past.next());
        self.outbox.push(Message::Background {
            streaks: save.position().map(|position| position.turn().public.score.streaks),
            choices: self.game.choices(seat).cloned().collect(),
        });
        self.outbox.extend(past);
        self.outbox.push(Message::CaughtUp);
        self.viewer = Some(seat);
        self.events_told = save.events.len();
    }

    /// It stops at the end of a round.
    fn tell_new_events(&mut self) {
        while let Some(viewer) = self.viewer
            && let [event, later @ ..] = &self.game.save().events[self.events_told..]
        {
            // Everyone looks at a round's result, so no new hand is shown until its owner has the screen.
            if matches!(event, Event::RoundStart(_))
                && self.game.is_shared()
                && self.game.has_anyone_playing()
            {
                self.viewer = None;
                return;
            }
            self.outbox.push(Message::Event(SeatEvent::of(event, viewer)));
            self.events_told += 1;
            match (event, later) {
                (Event::RoundEnd(_), _) if self.is_retry => return self.leave(),
                (Event::RoundEnd(_), [Event::RoundStart(_), ..]) => {
                    if self.game.is_worth_saving() {
                        self.autosave();
                    }
                    return self.wait_after(Message::BetweenRounds);
                }
                _ => {}
            }
        }
    }

    fn hand_over(&mut self, seat: Seat) {
        let mut narrator = self.shared_narrator();
        narrator.observe(&SeatEvent::of(&self.game.save().events[0], seat));
        self.viewer = None;
        self.wait_after(Message::HandOver { name: narrator.name(seat) });
    }

    fn finish(&mut self) -> Result<()> {
        if self.viewer.is_none() {
            self.give_screen_to(self.game.first_person());
        }
        let mut reports = self.stop_bots();
        reports.extend_from_slice(self.game.forfeit_reports());
        self.outbox.push(Message::Finished { reports });
        if !mem::replace(&mut self.is_archived, true)
            && let Some(file) = self.game.archive(self.log.as_mut())?
        {
            self.outbox.push(Message::Kept(KeptAt { file, is_transcript: !self.starts_from_position() }));
        }
        self.wait_after(Message::OfferOfAnotherGame { is_rematch: false });
        Ok(())
    }

    /// An action that does not fit the moment is ignored, as a page may send one twice.
    fn carry_out(&mut self, action: Action) -> Result<()> {
        let waiting_for = self.game.waiting_for();
        let is_viewers_turn = self.viewer.is_some_and(|seat| waiting_for == WaitingFor::Person(seat));
        match (action, self.viewer, waiting_for) {
            (Action::Leave, ..) => self.leave(),
            (Action::Resign, ..) if self.is_retry => self.leave(),
            (Action::Play(attempt), ..) if is_viewers_turn => {
                self.game.answer(Ok(attempt.into()));
                self.status = Status::Playing;
            }
            (Action::Resign, ..) if is_viewers_turn => {
                self.game.answer(Err(Fault::resigned()));
                self.status = Status::Playing;
            }
            (Action::NextDeal, ..) => self.status = Status::Playing,
            (Action::TakeSeat, None, WaitingFor::Person(seat)) => self.give_screen_to(seat),
            (Action::Undo, Some(seat), _) => {
                self.game.undo(seat)?;
                self.outbox.push(Message::Undone);
                self.give_screen_to(seat);
            }
            (Action::AnotherGame, ..) if self.is_archived => self.start_next_game()?,
            (Action::Retry(position), ..) => self.outbox.push(self.retry(&position)),
            (Action::Save(path), ..) => self.outbox.push(Message::Note(self.save_copy(&path))),
            _ => {}
        }
        Ok(())
    }

    fn start_next_game(&mut self) -> Result<()> {
        self.game.start_next_game()?;
        self.is_archived = false;
        self.events_told = 0;
        self.status = Status::Playing;
        if self.starts_from_position() && !self.game.is_shared() {
            self.give_screen_to(self.game.first_person());
        }
        Ok(())
    }

    fn retry(&self, position: &Turn) -> Message {
        match self.game.another_at(position) {
            Ok(game) => Message::Retry(Box::new(Self { is_retry: true, ..Self::new(game, None) })),
            Err(error) => Message::Note(error.to_string()),
        }
    }

    /// A finished game is written as a transcript, if it has one.
    fn save_copy(&self, path: &Path) -> String {
        let save = self.game.save();
        let is_over = self.game.waiting_for() == WaitingFor::Nobody;
        if is_over && !self.starts_from_position() {
            return save_copy(path, false, |path| folders::replace(path, &save.transcript()));
        }
        let has_this_game = path.is_file() && Save::read(path).is_ok_and(|old| old.is_of_same_game(save));
        save_copy(path, !is_over && has_this_game, |path| {
            save.write(path)?;
            self.game.hide_from_bots(path);
            Ok(())
        })
    }

    /// Returns whether there is a save to resume. A failure is reported once, and the game goes on.
    fn autosave(&mut self) -> bool {
        if self.is_retry || self.is_archived {
            return false;
        }
        let Err(error) = self.game.autosave() else { return true };
        if !mem::replace(&mut self.has_warned_of_no_save, true) {
            self.outbox.push(Message::NotSaved(error));
        }
        false
    }

    fn leave(&mut self) {
        let mut notes = self.stop_bots();
        if self.autosave() {
            notes.push(tr!("saved-for-later"));
            if self.log.is_some() {
                notes.push(tr!("log-holds-whole-games"));
            }
        }
        self.outbox.extend(notes.into_iter().map(Message::Note));
        self.close(Ok(()));
    }

    /// Returns a line for each that had to be killed.
    fn stop_bots(&mut self) -> Vec<String> {
        self.game.stop_bots().iter().map(ToString::to_string).collect()
    }

    fn close(&mut self, outcome: Result<()>) {
        self.wait_after(Message::Closed(outcome));
    }

    fn wait_after(&mut self, message: Message) {
        self.outbox.push(message);
        self.status = Status::Waiting;
    }

    fn starts_from_position(&self) -> bool {
        self.game.save().position().is_some()
    }
}
