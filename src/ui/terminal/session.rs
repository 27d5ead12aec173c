//! `play` at the console: it shows an offline game, and asks the people for their moves.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::human::{Decision, Human};
use crate::game::{Event, Fault, Seat, SeatEvent};
use crate::records::Save;
use crate::records::transcript::Log;
use crate::sys::{Result, folders, interrupt, shown_path};
use crate::ui::offline::{OfflineGame, WaitingFor};

pub struct PlaySession {
    console: Console,
    game: OfflineGame,
    log: Option<Log>,
    people: BTreeMap<Seat, Human>,
    /// How many of the game's events the `people` have been given.
    events_observed: usize,
    /// The person whose view is on the screen, and to whom events are narrated as they happen.
    on_screen: Option<Seat>,
    has_warned_of_no_save: bool,
}

impl PlaySession {
    /// Plays games until someone quits, or wants no more.
    pub fn run(console: Console, game: OfflineGame, log: Option<Log>) -> Result<()> {
        let (people, events_observed, on_screen, has_warned_of_no_save) = Default::default();
        let mut session =
            Self { console, game, log, people, events_observed, on_screen, has_warned_of_no_save };
        if !session.game.is_resumed() && session.game.save().game == 1 {
            session.console.say("Type a tile like 6-3 to play it, or `help`.");
        }
        loop {
            let played = session.play_game();
            session.game.stop_bots().iter().for_each(|killed| session.console.say(&killed.to_string()));
            if !matches!(played, Ok(ControlFlow::Continue(()))) {
                session.save_for_later();
                return played.map(drop);
            }
            session.finish_game()?;
            if !session.offer_another_game()? {
                return Ok(());
            }
            session.game.start_next_game()?;
        }
    }

    /// Breaks if a person quits before the end.
    fn play_game(&mut self) -> Result<ControlFlow<()>> {
        self.reset_people();
        loop {
            self.observe_new_events();
            let person = match self.game.waiting_for() {
                WaitingFor::Person(seat) => Some(seat),
                WaitingFor::Bot => None,
                WaitingFor::Nobody => return Ok(ControlFlow::Continue(())),
            };
            interrupt::check()?;
            self.autosave();
            match person {
                Some(seat) if self.ask_person(seat)?.is_break() => return Ok(ControlFlow::Break(())),
                Some(_) => {}
                None => self.game.ask_bot()?,
            }
        }
    }

    /// Has the people follow the game from its start. One that is resumed, or starts from a position, is not
    /// narrated until someone must play.
    fn reset_people(&mut self) {
        let is_alone = self.game.people().count() == 1;
        let person = |seat| {
            let mut human = Human::offline(is_alone);
            self.game.choices(seat).for_each(|(turn, chosen)| human.record_choice(turn, *chosen));
            (seat, human)
        };
        self.people = self.game.people().map(person).collect();
        let is_under_way = self.game.is_resumed() || self.game.save().position().is_some();
        self.on_screen = self.game.people().next().filter(|_| !is_under_way);
        self.events_observed = 0;
    }

    fn observe_new_events(&mut self) {
        let events = &self.game.save().events;
        for event in &events[self.events_observed..] {
            for (&seat, human) in &mut self.people {
                let console = (self.on_screen == Some(seat)).then_some(&mut self.console);
                human.observe(&SeatEvent::of(event, seat), console);
                if let (Event::GameStart(_), Some(position)) = (event, self.game.save().position()) {
                    human.start_with_streaks(position.turn().public.score.streaks);
                }
            }
        }
        self.events_observed = events.len();
    }

    /// Breaks if the person quits.
    fn ask_person(&mut self, seat: Seat) -> Result<ControlFlow<()>> {
        if self.on_screen != Some(seat) {
            if self.people.len() > 1 && !self.console.hand_over(self.people[&seat].name_of(seat))? {
                return Ok(ControlFlow::Break(()));
            }
            self.bring_on_screen(seat);
        }
        let turn = self.game.turn();
        let human = self.people.get_mut(&seat).expect("a person holds this seat");
        human.show_board(&mut self.console, Some(&turn));
        loop {
            match human.decide(&mut self.console, &turn, &|| false)? {
                Decision::Play(chosen) => {
                    human.record_choice(&turn, chosen);
                    self.game.answer(Ok(chosen.into()));
                    break;
                }
                Decision::Resign => {
                    self.game.answer(Err(Fault::resigned()));
                    break;
                }
                Decision::Undo if self.game.can_undo(seat) => {
                    self.undo(seat)?;
                    break;
                }
                Decision::Undo => self.console.say("You have not played yet."),
                Decision::Save(path) => {
                    let is_older_save = path.is_file() && Save::read(&path).is_ok();
                    self.console.say(&save_copy(&path, is_older_save, |path| self.game.save().write(path)));
                }
                Decision::Quit | Decision::TooLate => return Ok(ControlFlow::Break(())),
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn bring_on_screen(&mut self, seat: Seat) {
        self.on_screen = Some(seat);
        self.people[&seat].catch_up(&mut self.console);
    }

    fn undo(&mut self, seat: Seat) -> Result<()> {
        self.console.say("Your last play is taken back, with all that followed it.");
        self.game.undo(seat)?;
        self.reset_people();
        self.observe_new_events();
        self.bring_on_screen(seat);
        Ok(())
    }

    /// Returns whether it worked. A failure is reported once, and the game goes on.
    fn autosave(&mut self) -> bool {
        let Err(error) = self.game.autosave() else { return true };
        if !std::mem::replace(&mut self.has_warned_of_no_save, true) {
            self.console
                .say(&format!("This game is not being saved: {error}. `save FILE` can put it elsewhere."));
        }
        false
    }

    fn save_for_later(&mut self) {
        if self.autosave() {
            self.console.say("Saved. `dekabes play --resume` goes on from here.");
            if self.log.is_some() {
                self.console
                    .say("A log holds whole games only. To have this one logged, give --log again then.");
            }
        }
    }

    fn finish_game(&mut self) -> Result<()> {
        for cause in self.game.forfeits().iter().filter(|cause| cause.fault != Fault::resigned()) {
            let report =
                format!("Why seat {} forfeited: {}\n{}", cause.seat, cause.fault.detail, cause.stderr);
            self.console.say(report.trim_end());
        }
        if self.on_screen.is_none() {
            self.bring_on_screen(self.first_person());
        }
        self.autosave();
        // Each copy is written even if the other cannot be.
        let logged = self.log.as_mut().map_or(Ok(()), |log| log.append(&self.game.save().transcript()));
        if let Some(path) = self.game.archive()? {
            self.console.show(&format!("\nThe game is kept in {}", path.display()));
            self.console.say(match self.game.save().position() {
                Some(_) => {
                    "It started from a position, so `dekabes replay` and `dekabes review` cannot read it. \
                            `dekabes play --resume FILE` opens it again."
                }
                None => "`dekabes replay` tells it again, and `dekabes review` grades it.",
            });
        }
        logged
    }

    fn offer_another_game(&mut self) -> Result<bool> {
        let human = &self.people[&self.on_screen.unwrap_or(self.first_person())];
        let save = self.game.save();
        let write = |path: &Path| match save.position() {
            Some(_) => save.write(path),
            None => folders::replace(path, &save.transcript()),
        };
        let save_game = |console: &mut Console, path: PathBuf| {
            console.say(&save_copy(&path, false, write));
        };
        human.confirm(&mut self.console, "Another game?", save_game)
    }

    fn first_person(&self) -> Seat {
        self.game.people().next().expect("`play` always seats a person")
    }
}

/// Does `save FILE`, and returns what to tell the person.
fn save_copy(path: &Path, may_replace: bool, write: impl FnOnce(&Path) -> Result<()>) -> String {
    if path == Path::new("-") {
        return "The screen shows the table, so name a file.".to_owned();
    }
    let name = shown_path(path);
    if path.symlink_metadata().is_ok() && !may_replace {
        return format!("{name} exists already; choose another name.");
    }
    if let Some(folder) = path.parent().filter(|folder| *folder != Path::new("") && !folder.is_dir()) {
        return format!("Not saved: there is no folder {}.", shown_path(folder));
    }
    write(path).map_or_else(|error| format!("Not saved: {error}."), |()| format!("Saved to {name}."))
}
