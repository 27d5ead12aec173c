//! `play` at the console: it shows an offline game, and asks the people for their moves.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use super::console::Console;
use super::human::{Decision, Human, Stage};
use super::save_copy::save_copy;
use crate::game::{Event, Fault, Seat, SeatEvent, Turn};
use crate::language::tr;
use crate::sys::{Result, folders, interrupt};
use crate::table::offline::{OfflineGame, WaitingFor};
use crate::table::stored::Save;
use crate::transcript::Log;

pub struct PlaySession<'a> {
    console: &'a mut Console,
    game: OfflineGame,
    log: Option<Log>,
    /// Whether this is one round that is tried again from a review. It is not saved.
    is_retry: bool,
    people: BTreeMap<Seat, Human>,
    /// How many of the game's events the `people` have been given.
    events_observed: usize,
    /// Whether the person has asked for the deal that is the next event.
    wants_next_deal: bool,
    /// The person whose view is on the screen, and to whom events are narrated as they happen.
    on_screen: Option<Seat>,
    has_warned_of_no_save: bool,
}

impl<'a> PlaySession<'a> {
    /// Plays games until someone quits, or wants no more.
    pub fn run(console: &'a mut Console, game: OfflineGame, log: Option<Log>) -> Result<()> {
        console.expect_typing();
        let mut session = Self::new(console, game, log, false);
        if !session.game.is_resumed() && session.game.save().game == 1 {
            session.console.say(&tr!("welcome"));
        }
        loop {
            let played = session.play_game();
            session.game.stop_bots().iter().for_each(|killed| session.console.say(&killed.to_string()));
            if !matches!(played, Ok(Continue(()))) {
                session.save_for_later();
                return played.map(drop);
            }
            session.finish_game()?;
            let seat = session.on_screen.unwrap_or(session.first_person());
            if session.ask_person(seat, Stage::AnotherGame(tr!("another-game")))?.is_break() {
                return Ok(());
            }
            session.game.start_next_game()?;
        }
    }

    fn new(console: &'a mut Console, game: OfflineGame, log: Option<Log>, is_retry: bool) -> Self {
        let (people, events_observed, wants_next_deal, on_screen, has_warned_of_no_save) = Default::default();
        Self {
            console,
            game,
            log,
            is_retry,
            people,
            events_observed,
            wants_next_deal,
            on_screen,
            has_warned_of_no_save,
        }
    }

    /// Breaks if a person quits before the end.
    fn play_game(&mut self) -> Result<ControlFlow<()>> {
        self.reset_people();
        loop {
            let (seat, stage) = match (self.observe_new_events(), self.game.waiting_for()) {
                (Some(_), _) if self.is_retry => return Ok(Continue(())),
                (None, WaitingFor::Nobody) => return Ok(Continue(())),
                (Some(seat), _) => (seat, Stage::NextDeal),
                (None, WaitingFor::Person(seat)) => (seat, Stage::Turn(Box::new(self.game.turn()))),
                (None, WaitingFor::Bot) => {
                    interrupt::check()?;
                    if self.game.is_worth_saving() {
                        self.autosave();
                    }
                    self.game.ask_bot()?;
                    continue;
                }
            };
            self.autosave();
            if self.ask_person(seat, stage)?.is_break() {
                return Ok(Break(()));
            }
        }
    }

    /// Has the people follow the game from its start. One that is shared or resumed, or starts from a position,
    /// is not narrated until someone must play.
    fn reset_people(&mut self) {
        let (first, is_alone) = (self.first_person(), self.game.people().count() == 1);
        let person = |seat| {
            let mut human = Human::offline(first, is_alone);
            self.game.choices(seat).for_each(|(turn, chosen)| human.log.record_choice(turn, *chosen));
            (seat, human)
        };
        self.people = self.game.people().map(person).collect();
        let is_under_way = self.game.is_resumed() || self.game.save().position().is_some();
        self.on_screen = Some(first).filter(|_| is_alone && !is_under_way);
        self.events_observed = 0;
    }

    /// Stops after a round's end if the person on screen should have a look first, and then returns their seat.
    fn observe_new_events(&mut self) -> Option<Seat> {
        let save = self.game.save();
        while let Some(event) = save.events.get(self.events_observed) {
            let follows_a_round =
                matches!(save.events[..self.events_observed].last(), Some(Event::RoundEnd(_)));
            let reader = self.on_screen.filter(|seat| !self.people[seat].log.has_forfeited());
            let is_held =
                self.is_retry || (self.console.has_keyboard() && matches!(event, Event::RoundStart(_)));
            if follows_a_round && is_held && reader.is_some() && !std::mem::take(&mut self.wants_next_deal) {
                return reader;
            }
            // Everyone looks at a round's result, so no new hand is shown until its owner has the keyboard.
            if matches!(event, Event::RoundStart(_)) && self.people.len() > 1 && reader.is_some() {
                self.on_screen = None;
            }
            for (&seat, human) in &mut self.people {
                if self.on_screen != Some(seat) {
                    human.log.record(&SeatEvent::of(event, seat));
                } else if let pause = human.log.show(&SeatEvent::of(event, seat), self.console)
                    && !(self.console.has_keyboard() && matches!(event, Event::RoundEnd(_)))
                {
                    // An interrupt only ends the pause. It is reported before the next move.
                    let _ = interrupt::wait(pause);
                }
                if let (Event::GameStart(_), Some(position)) = (event, save.position()) {
                    human.log.start_with_streaks(position.turn().public.score.streaks);
                }
            }
            self.events_observed += 1;
        }
        None
    }

    /// Returns once the game can go on. Breaks if the person quits.
    fn ask_person(&mut self, seat: Seat, stage: Stage) -> Result<ControlFlow<()>> {
        if self.on_screen != Some(seat) {
            if self.people.len() > 1 && !self.console.hand_over(&self.people[&seat].name_of(seat))? {
                return Ok(Break(()));
            }
            self.bring_on_screen(seat);
        }
        self.console.drop_early_typing();
        self.people.get_mut(&seat).expect("a person holds this seat").enter(stage, self.console);
        loop {
            let human = self.people.get_mut(&seat).expect("a person holds this seat");
            match human.answer(self.console.ask(&human.question())?, self.console) {
                Some(Decision::Play(chosen)) => break self.game.answer(Ok(chosen.into())),
                Some(Decision::Resign) if !self.is_retry => break self.game.answer(Err(Fault::resigned())),
                Some(Decision::Quit | Decision::Resign) => return Ok(Break(())),
                Some(Decision::Continue) => {
                    break self.wants_next_deal = matches!(human.stage(), Stage::NextDeal);
                }
                Some(Decision::Undo) if self.game.can_undo(seat) => break self.undo(seat)?,
                Some(Decision::Undo) => self.console.say(&tr!("nothing-to-undo")),
                Some(Decision::Save(path)) => self.save_copy(&path),
                Some(Decision::Retry(position)) => self.retry(&position)?,
                Some(Decision::Lobby(..)) | None => {}
            }
        }
        Ok(Continue(()))
    }

    fn bring_on_screen(&mut self, seat: Seat) {
        self.on_screen = Some(seat);
        self.console.say(&self.people[&seat].log.since_last_play());
    }

    fn undo(&mut self, seat: Seat) -> Result<()> {
        self.console.say(&tr!("taken-back"));
        self.game.undo(seat)?;
        self.reset_people();
        self.observe_new_events();
        self.bring_on_screen(seat);
        Ok(())
    }

    fn retry(&mut self, position: &Turn) -> Result<()> {
        let game = match self.game.another_at(position) {
            Ok(game) => game,
            Err(error) => {
                self.console.say(&error.to_string());
                return Ok(());
            }
        };
        self.console.say(&format!("\n{}", tr!("retry-begins")));
        let mut retry = PlaySession::new(self.console, game, None, true);
        let played = retry.play_game();
        retry.game.stop_bots();
        self.console.say(&format!("{}\n", tr!("retry-ends")));
        let human = &self.people[&position.seat()];
        human.turn().inspect(|_| human.show_board(self.console));
        played.map(drop)
    }

    /// A finished game is written as a transcript, if it has one.
    fn save_copy(&mut self, path: &Path) {
        let (save, is_over) = (self.game.save(), self.game.waiting_for() == WaitingFor::Nobody);
        self.console.say(&if is_over && save.position().is_none() {
            save_copy(path, false, |path| folders::replace(path, &save.transcript()))
        } else {
            let has_this_game = path.is_file() && Save::read(path).is_ok_and(|old| old.is_of_same_game(save));
            save_copy(path, !is_over && has_this_game, |path| {
                save.write(path).map(|()| self.game.hide_from_bots(path))
            })
        });
    }

    /// Returns whether it worked. A failure is reported once, and the game goes on.
    fn autosave(&mut self) -> bool {
        let Err(error) = (if self.is_retry { Ok(()) } else { self.game.autosave() }) else { return true };
        if !std::mem::replace(&mut self.has_warned_of_no_save, true) {
            self.console.say(&tr!("not-being-saved", error));
        }
        false
    }

    fn save_for_later(&mut self) {
        if self.autosave() {
            self.console.say(&tr!("saved-for-later"));
            if self.log.is_some() {
                self.console.say(&tr!("log-holds-whole-games"));
            }
        }
    }

    fn finish_game(&mut self) -> Result<()> {
        self.game.forfeit_reports().iter().for_each(|report| self.console.say(report));
        if self.on_screen.is_none() {
            self.bring_on_screen(self.first_person());
        }
        self.autosave();
        if let Some(path) = self.game.archive(self.log.as_mut())? {
            self.console.say(&format!("\n{}", tr!("game-is-kept", file = path.display())));
            let is_from_position = self.game.save().position().is_some();
            self.console.say(&tr!(if is_from_position {
                "kept-from-position"
            } else {
                "kept-as-transcript"
            }));
        }
        Ok(())
    }

    fn first_person(&self) -> Seat {
        self.game.people().next().expect("`play` always seats a person")
    }
}
