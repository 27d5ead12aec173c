//! `play`: games at one keyboard, saved as they go.
//!
//! To resume or to undo, the referee plays the game again from its start, while the seats answer
//! from the record.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use super::console::Console;
use super::human::{Decision, Human};
use crate::arena::distinct_names;
use crate::game::{Attempt, Event, FORMAT, Fault, GameStart, Move, Seat, SeatEvent, Turn};
use crate::players::{Clock, EXIT_TIME, Failure, Hosting, Player, PlayerOptions, RefereeOptions, play_game};
use crate::records::transcript::Log;
use crate::records::{Save, SaveSlot, SeatHolder};
use crate::sys::{Error, Result};

pub struct PlaySession {
    console: Console,
    /// Its events are those of the game as the referee has played it so far.
    save: Save,
    /// The events that are to happen again.
    record: Vec<Event>,
    slot: Option<SaveSlot>,
    humans: Vec<(Seat, Human)>,
    /// Which of them has been told all, and is told more as it happens.
    present: Option<usize>,
    /// Which of them has just taken a play back, and so keeps the keyboard.
    undoer: Option<usize>,
    /// Why a person stopped the referee.
    request: Option<Request>,
    has_warned: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Request {
    Undo,
    Quit,
}

type Shared = Rc<RefCell<PlaySession>>;

impl PlaySession {
    /// Plays games until the people have had enough. `source` is the file that `save` was read from.
    pub fn run(
        console: Console,
        mut save: Save,
        source: Option<&Path>,
        hosting: &Hosting,
        mut log: Option<Log>,
    ) -> Result<()> {
        let (record, slot) = (std::mem::take(&mut save.events), source.and_then(SaveSlot::of));
        let session = Self {
            console,
            save,
            record,
            slot,
            humans: Vec::new(),
            present: None,
            undoer: None,
            request: None,
            has_warned: false,
        };
        let shared = Rc::new(RefCell::new(session));
        loop {
            let played = play(&shared, hosting);
            let session = &mut *shared.borrow_mut();
            match (session.request.take(), played) {
                (Some(Request::Undo), _) => {}
                (Some(Request::Quit), _) => return session.leave(Ok(()), log.is_some()),
                (None, Err(error)) => return session.leave(Err(error), log.is_some()),
                (None, Ok(())) if session.finish_game(log.as_mut())? => {}
                (None, Ok(())) => return Ok(()),
            }
        }
    }

    fn is_replaying(&self) -> bool {
        self.save.events.len() < self.record.len()
    }

    fn note(&mut self, event: &Event) {
        let is_news = !self.is_replaying();
        self.save.events.push(event.clone());
        if is_news && self.present.is_none() && self.record.is_empty() {
            self.present = Some(0);
        }
        for (index, (seat, human)) in self.humans.iter_mut().enumerate() {
            let console = (is_news && self.present == Some(index)).then_some(&mut self.console);
            human.hear(&SeatEvent::of(event, *seat), console);
        }
    }

    fn ask(&mut self, person: usize, turn: &Turn) -> Result<Attempt, Failure> {
        self.keep();
        let human = &self.humans[person].1;
        if self.present.replace(person) != Some(person) {
            let has_keyboard = self.undoer.take() == Some(person) || self.humans.len() == 1;
            if !has_keyboard && self.console.hand_over(human.table.name(turn.seat()))?.is_none() {
                return Err(self.stop(Request::Quit));
            }
            human.catch_up(&mut self.console);
        }
        human.show_board(&mut self.console, Some(turn));
        loop {
            match self.humans[person].1.decide(&mut self.console, turn, &|| false)? {
                Decision::Play(chosen) => return Ok(chosen.into()),
                Decision::Resign => return Err(Fault::resigned().into()),
                Decision::Quit | Decision::TooLate => return Err(self.stop(Request::Quit)),
                Decision::Save(path) => {
                    copy_to(&mut self.console, &path, |path| self.save.write(path), Save::read(&path).is_ok())
                }
                Decision::Undo => {
                    let is_own_play =
                        |event: &Event| matches!(event, Event::Play { seat, .. } if *seat == turn.seat());
                    let Some(last) = self.save.events.iter().rposition(is_own_play) else {
                        self.console.say("You have not played yet.");
                        continue;
                    };
                    (self.record, self.undoer) = (self.save.events[..last].to_vec(), Some(person));
                    self.console.say("Your last play is taken back, with all that followed it.");
                    return Err(self.stop(Request::Undo));
                }
            }
        }
    }

    fn stop(&mut self, request: Request) -> Failure {
        self.request = Some(request);
        Error::Interrupted.into()
    }

    /// Saves the game. Not being able to is no reason to end it.
    fn keep(&mut self) -> bool {
        let kept = match &self.slot {
            Some(slot) => self.save.write(&slot.save_file()),
            None => SaveSlot::claim(&self.save).map(|slot| self.slot = Some(slot)),
        };
        if let Some(error) = kept.as_ref().err().filter(|_| !std::mem::replace(&mut self.has_warned, true)) {
            self.console
                .say(&format!("This game is not being saved: {error}. `save FILE` can put it elsewhere."));
        }
        kept.is_ok()
    }

    fn leave(&mut self, ending: Result<()>, has_log: bool) -> Result<()> {
        if !self.save.events.is_empty() && !self.is_replaying() && self.keep() {
            self.console.say("Saved. `dekabes play --resume` goes on from here.");
            if has_log {
                self.console
                    .say("A log holds whole games only. To have this one logged, give --log again then.");
            }
        }
        ending
    }

    /// Returns whether another game is wanted.
    fn finish_game(&mut self, log: Option<&mut Log>) -> Result<bool> {
        let human = self.present.unwrap_or_default();
        if self.present.is_none() {
            self.humans[human].1.catch_up(&mut self.console);
        }
        self.keep();
        if let Some(path) = self.slot.take().map(|slot| slot.finish(&self.save)).transpose()? {
            self.console.show(&format!("\nThe game is kept in {}", path.display()));
            self.console.say("`dekabes replay` tells it again, and `dekabes review` grades it.");
        }
        let transcript = self.save.transcript();
        log.map_or(Ok(()), |log| log.append(&transcript))?;
        let save = |console: &mut Console, path: PathBuf| {
            copy_to(console, &path, |path| crate::sys::folders::replace(path, &transcript), false)
        };
        (self.save.game, self.record) = (self.save.game + 1, Vec::new());
        self.humans[human].1.agrees(&mut self.console, "Another game?", save)
    }
}

/// Does `save FILE`, which replaces nothing but an older save.
fn copy_to(console: &mut Console, path: &Path, write: impl FnOnce(&Path) -> Result<()>, may_replace: bool) {
    if path == Path::new("-") {
        return console.say("The screen shows the table, so name a file.");
    }
    let name = crate::sys::shown_path(path);
    if path.symlink_metadata().is_ok() && !may_replace {
        return console.say(&format!("{name} exists already; choose another name."));
    }
    if let Some(folder) = path.parent().filter(|folder| *folder != Path::new("") && !folder.is_dir()) {
        return console.say(&format!("Not saved: there is no folder {}.", crate::sys::shown_path(folder)));
    }
    console.say(
        &write(path).map_or_else(|error| format!("Not saved: {error}."), |()| format!("Saved to {name}.")),
    );
}

/// One go of the referee, with new copies of the bots.
fn play(shared: &Shared, hosting: &Hosting) -> Result<()> {
    let save = shared.borrow().save.clone();
    let (mode, seats) = (save.lineup.mode, save.lineup.seats()?);
    let is_alone = seats.iter().filter(|seat| seat.bot().is_none()).count() == 1;
    let (mut players, mut names, mut humans) = (Vec::<Box<dyn Player>>::new(), Vec::new(), Vec::new());
    for (seat, holder) in mode.seats().zip(seats) {
        let (name, holder) = match holder {
            SeatHolder::Person(name) => {
                humans.push((seat, Human::new(is_alone, false)));
                (name, Holder::Person(humans.len() - 1))
            }
            SeatHolder::Bot(spec) => {
                let started = hosting
                    .start(&spec, &format!("{}.{seat}", spec.name(None)))
                    .map_err(|it| it.into_error(&spec))?;
                (started.name, Holder::Bot(started.player))
            }
        };
        names.push(name);
        players.push(Box::new(Seated { session: Rc::clone(shared), holder }));
    }
    {
        let session = &mut *shared.borrow_mut();
        (session.humans, session.present, session.save.events) = (humans, None, Vec::new());
        if session.record.is_empty() && save.game == 1 {
            session.console.say("Type a tile like 6-3 to play it, or `help`.");
        }
    }
    let (rules, seed) = (save.lineup.rules, Some(save.seed));
    let start = GameStart {
        format: FORMAT,
        game: save.game,
        set: None,
        mode,
        rules,
        seed,
        players: distinct_names(names),
    };
    let options = RefereeOptions { time: hosting.time, anonymous: false };
    let played = play_game(start, save.rng().map_err(Error::Input)?, &mut players, options, |event| {
        shared.borrow_mut().note(event)
    });
    let deadline = Instant::now() + EXIT_TIME;
    players.iter_mut().for_each(|player| player.end_input(deadline));
    // Only now, since a bot's complaint may name its tiles.
    for forfeit in played?.forfeits.iter().filter(|forfeit| forfeit.fault != Fault::resigned()) {
        let report =
            format!("Why seat {} forfeited: {}\n{}", forfeit.seat, forfeit.fault.detail, forfeit.stderr);
        shared.borrow_mut().console.say(report.trim_end());
    }
    Ok(())
}

enum Holder {
    Person(usize),
    Bot(Box<dyn Player>),
}

/// Answers from the record while it lasts, and then lets the seat's holder play.
struct Seated {
    session: Shared,
    holder: Holder,
}

impl Seated {
    fn bot(&mut self) -> Option<&mut Box<dyn Player>> {
        if let Holder::Bot(bot) = &mut self.holder { Some(bot) } else { None }
    }
}

impl Player for Seated {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let session = &mut *self.session.borrow_mut();
        let attempt = match (session.record.get(session.save.events.len()), &mut self.holder) {
            (Some(&Event::Play { tile, end, .. }), _) => Move { tile, end }.into(),
            (Some(Event::Forfeit { reason, detail, .. }), _) => {
                return Err(Fault::new(*reason, detail).into());
            }
            (_, Holder::Person(person)) => session.ask(*person, turn)?,
            (_, Holder::Bot(bot)) => {
                session.keep();
                bot.choose(turn, clock)?
            }
        };
        if let (Holder::Person(person), Ok(chosen)) = (&self.holder, turn.judge(attempt)) {
            session.humans[*person].1.remember(turn, chosen);
        }
        Ok(attempt)
    }

    fn options(&self) -> PlayerOptions {
        if let Holder::Bot(bot) = &self.holder { bot.options() } else { PlayerOptions::default() }
    }

    fn observe(&mut self, event: &SeatEvent) {
        self.bot().into_iter().for_each(|bot| bot.observe(event));
    }

    fn dismiss(&mut self) -> String {
        self.bot().map(|bot| bot.dismiss()).unwrap_or_default()
    }

    fn end_input(&mut self, deadline: Instant) {
        self.bot().into_iter().for_each(|bot| bot.end_input(deadline));
    }
}
