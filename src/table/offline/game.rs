//! One game on this machine between people and bots, with undo and autosaves.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::ai::position::position_line;
use crate::arena::{Players, Referee, Terms, distinct_names, fresh_seed};
use crate::bots::{ForfeitReport, Hosting, KilledAtExit, Player, end_players};
use crate::game::{Decision, Event, Fault, GameStart, Mode, Move, NextStep, Reason, Seat, Turn};
use crate::language::tr;
use crate::protocol::Answer;
use crate::sys::{Error, Result};
use crate::table::stored::{Save, SaveSlot, SeatHolder, TableSetup, now_ms};
use crate::transcript::Log;

/// Who must act next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitingFor {
    /// Call [`OfflineGame::answer`] or [`OfflineGame::undo`].
    Person(Seat),
    /// Call [`OfflineGame::ask_bot`].
    Bot,
    /// The game is over.
    Nobody,
}

/// Between calls it is always at a choice, or over. The caller finds what happened in [`Save::events`].
pub struct OfflineGame {
    save: Save,
    slot: Option<SaveSlot>,
    holders: Vec<SeatHolder>,
    hosting: Hosting,
    bots: Bots,
    /// It holds the events that are not yet in the save.
    referee: Referee<Vec<Event>>,
    is_resumed: bool,
    /// The people's plays, each with the turn that it answered.
    choices: Vec<(Turn<'static>, Move)>,
    forfeit_reports: Vec<String>,
    /// Whether the autosave has every person's forfeit.
    is_saved_without_people: bool,
}

impl OfflineGame {
    /// Starts the bots, and goes on from the last event of `save`. Without a `slot`, the first autosave takes one.
    pub fn start(
        mut save: Save,
        slot: Option<SaveSlot>,
        holders: Vec<SeatHolder>,
        hosting: Hosting,
    ) -> Result<Self> {
        // People are waiting.
        let hosting = Hosting { tests_slowness: false, ..hosting };
        let recorded = std::mem::take(&mut save.events);
        let referee = referee_of(&save, &hosting)?;
        let mut offline = Self {
            save,
            slot,
            holders,
            hosting,
            bots: Bots::default(),
            referee,
            is_resumed: false,
            choices: Vec::new(),
            forfeit_reports: Vec::new(),
            is_saved_without_people: false,
        };
        offline.restart(&recorded)?;
        Ok(offline)
    }

    /// A separate game against the same bots, from `position`, with the unseen tiles dealt anew. `smart` stands in
    /// for any other person.
    pub fn another_at(&self, position: &Turn) -> Result<Self> {
        let mut setup = self.save.setup.clone();
        setup.keep_only_person(position.seat());
        let start = position_line(position).parse().map_err(Error::Input)?;
        let mut save = Save::at_position(setup, fresh_seed()?, start);
        save.options.clone_from(&self.save.options);
        let mut holders = save.seats()?;
        // A save holds no clocks.
        for (holder, own) in holders.iter_mut().zip(&self.holders) {
            if let (SeatHolder::Bot(spec), Some(own)) = (holder, own.bot()) {
                spec.move_time = own.move_time;
            }
        }
        Self::start(save, None, holders, self.hosting.clone())
    }

    /// The game so far, hidden tiles included.
    pub fn save(&self) -> &Save {
        &self.save
    }

    /// Whether it was rebuilt from a save or by an undo, rather than played from its start.
    pub fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    /// The seats that people hold.
    pub fn people(&self) -> impl Iterator<Item = Seat> {
        self.save.setup.mode.seats().filter(|&seat| self.is_person(seat))
    }

    pub fn first_person(&self) -> Seat {
        self.people().next().expect("`play` always seats a person")
    }

    /// Whether several people take turns at one screen.
    pub fn is_shared(&self) -> bool {
        self.people().count() > 1
    }

    /// Whether any person has not forfeited.
    pub fn has_anyone_playing(&self) -> bool {
        let forfeited = self.referee.game().public().score.forfeited;
        self.people().any(|seat| !forfeited[self.save.setup.mode.side_of(seat).index()])
    }

    /// The plays of the person at `seat`, each with the turn that it answered.
    pub fn choices(&self, seat: Seat) -> impl Iterator<Item = &(Turn<'static>, Move)> {
        self.choices.iter().filter(move |(turn, _)| turn.seat() == seat)
    }

    /// Why each bot that forfeited did so. This can name its tiles, so show it only after the game.
    pub fn forfeit_reports(&self) -> &[String] {
        &self.forfeit_reports
    }

    pub fn waiting_for(&self) -> WaitingFor {
        match self.referee.game().next_step() {
            NextStep::Play(seat) if self.is_person(seat) => WaitingFor::Person(seat),
            NextStep::Play(_) => WaitingFor::Bot,
            _ => WaitingFor::Nobody,
        }
    }

    /// The turn of the person who must play.
    pub fn turn(&self) -> Turn<'static> {
        self.referee.turn().to_owned()
    }

    /// Waits for the bot that must play, and makes its move.
    pub fn ask_bot(&mut self) -> Result<()> {
        let bot = self.bots.at(self.referee.game().to_move()).expect("the game is waiting for a bot");
        let earlier_forfeits = self.referee.forfeits().len();
        self.referee.ask(bot)?;
        if let Some(ForfeitReport { seat, fault, stderr, .. }) = self.referee.forfeits().get(earlier_forfeits)
        {
            self.forfeit_reports.extend(forfeit_report(*seat, fault, stderr));
        }
        self.advance();
        Ok(())
    }

    /// Plays or forfeits for the seat to move. An illegal move forfeits, so check a person's with [`Turn::judge`].
    pub fn answer(&mut self, answer: Answer) {
        let turn = self.turn();
        let seat = turn.seat();
        match turn.judge_answer(answer.clone()) {
            Ok(chosen) if self.is_person(seat) => self.choices.push((turn, chosen)),
            Ok(_) => {}
            Err(fault) => {
                // A bot's forfeit comes here only when a save is replayed.
                if let Some(bot) = self.bots.at(seat) {
                    bot.dismiss();
                }
                self.forfeit_reports.extend(forfeit_report(seat, &fault, ""));
            }
        }
        self.referee.rule(answer);
        self.advance();
    }

    /// Takes back the last play of `seat`, and all that followed it. It must be one of its `choices`.
    pub fn undo(&mut self, seat: Seat) -> Result<()> {
        let is_own_play =
            |event: &Event| matches!(*event, Event::Play { seat: player, .. } if player == seat);
        let Some(last_play) = self.save.events.iter().rposition(is_own_play) else { return Ok(()) };
        let before_it = self.save.events[..last_play].to_vec();
        self.restart(&before_it)
    }

    /// Writes the game to its slot in the data folder.
    pub fn autosave(&mut self) -> Result<()> {
        self.save.saved_ms = Some(now_ms());
        match &self.slot {
            Some(slot) => self.save.write(&slot.save_file())?,
            None => self.slot = Some(SaveSlot::claim(&self.save)?),
        }
        self.is_saved_without_people = !self.has_anyone_playing();
        Ok(())
    }

    /// Once the people are out, bots can play thousands of moves in a row. Writing the whole game for each would take minutes.
    pub fn is_worth_saving(&self) -> bool {
        !self.is_saved_without_people || self.waiting_for() != WaitingFor::Bot
    }

    /// Adds a finished game to the `log`, and replaces its autosave, if it has one, with a lasting copy. Returns where
    /// that is.
    pub fn archive(&mut self, log: Option<&mut Log>) -> Result<Option<PathBuf>> {
        // Each copy is written even if the other cannot be.
        let logged = log.map_or(Ok(()), |log| log.append(&self.save.transcript()));
        let kept = self.slot.take().map(|slot| slot.finish(&self.save)).transpose()?;
        logged.map(|()| kept)
    }

    /// Call it when the game is over, so that no bot is left running while people look at the result.
    pub fn stop_bots(&mut self) -> BTreeSet<KilledAtExit> {
        std::mem::take(&mut self.bots).stop()
    }

    /// A copy of the game has its seed.
    pub fn hide_from_bots(&self, copy: &Path) {
        self.hosting.confinement.hide_new_file(copy);
    }

    pub fn start_next_game(&mut self) -> Result<()> {
        self.save.next_game();
        self.slot = None;
        self.restart(&[])
    }

    /// Steps a new game through the `recorded` choices. The bots are started anew, as none can be rewound.
    fn restart(&mut self, recorded: &[Event]) -> Result<()> {
        self.is_saved_without_people = false;
        self.stop_bots();
        let TableSetup { mode, rules, .. } = self.save.setup;
        let (bots, names) = Bots::start(mode, &self.holders, &self.hosting)?;
        self.bots = bots;
        self.referee = referee_of(&self.save, &self.hosting)?;
        for (seat, holder) in mode.seats().zip(&self.holders) {
            if let Some(bot) = holder.bot() {
                self.referee.set_time(seat, self.hosting.time_of(bot));
            }
        }
        self.is_resumed = !recorded.is_empty();
        self.save.events.clear();
        self.forfeit_reports.clear();
        let mut start = GameStart::new(self.save.game, mode, rules, distinct_names(&names));
        start.seed = Some(self.save.seed);
        self.referee.announce(start, &mut self.bots);
        self.advance();
        for given in self.save.given_plays() {
            self.answer(Ok(given.into()));
        }
        self.choices.clear();
        loop {
            match recorded.get(self.save.events.len()) {
                Some(&Event::Play { tile, end, ref note, .. }) => {
                    self.answer(Ok(Decision { attempt: Move { tile, end }.into(), note: note.clone() }))
                }
                Some(Event::Forfeit { reason, detail, .. }) => self.answer(Err(Fault::new(*reason, detail))),
                _ => break,
            }
        }
        // Not before the replay: a bot may have been edited since it forfeited on a forced move.
        self.bots.skipping_forced_moves().for_each(|seat| self.referee.skip_forced_moves(seat));
        self.advance();
        Ok(())
    }

    fn advance(&mut self) {
        self.referee.advance(&mut self.bots);
        self.save.events.append(self.referee.observer_mut());
    }

    fn is_person(&self, seat: Seat) -> bool {
        self.holders[seat.index()].bot().is_none()
    }
}

fn referee_of(save: &Save, hosting: &Hosting) -> Result<Referee<Vec<Event>>> {
    let terms = Terms { time: hosting.time, anonymous: false };
    Ok(Referee::of(save.before_deal(), save.rng()?, terms, Vec::new()))
}

/// A resignation needs none.
fn forfeit_report(seat: Seat, fault: &Fault, stderr: &str) -> Option<String> {
    let report = format!("{}\n{stderr}", tr!("why-it-forfeited", seat, detail = fault.detail));
    (fault.reason != Reason::Resigned).then(|| report.trim_end().to_owned())
}

/// The running bots. Dropping it kills them.
#[derive(Default)]
struct Bots(BTreeMap<Seat, SeatedBot>);

struct SeatedBot {
    player: Box<dyn Player>,
    name: String,
}

impl Players for Bots {
    fn at(&mut self, seat: Seat) -> Option<&mut dyn Player> {
        Some(&mut *self.0.get_mut(&seat)?.player)
    }
}

impl Bots {
    /// Also returns the name of every seat, people included.
    fn start(mode: Mode, holders: &[SeatHolder], hosting: &Hosting) -> Result<(Self, Vec<String>)> {
        let mut bots = Self::default();
        let mut names = Vec::new();
        for (seat, holder) in mode.seats().zip(holders) {
            names.push(match holder {
                SeatHolder::Person(name) => name.clone(),
                SeatHolder::Bot(spec) => {
                    let tag = format!("{}.{seat}", spec.name(None));
                    let started = hosting.start(spec, &tag).map_err(|error| error.into_error(spec))?;
                    bots.0.insert(seat, SeatedBot { player: started.player, name: started.name.clone() });
                    spec.label.clone().unwrap_or(started.name)
                }
            });
        }
        Ok((bots, names))
    }

    /// Lets them exit by themselves.
    fn stop(self) -> BTreeSet<KilledAtExit> {
        let (names, players): (Vec<_>, Vec<_>) =
            self.0.into_values().map(|bot| (bot.name, bot.player)).unzip();
        end_players(names.iter().map(String::as_str).zip(players))
    }

    /// The seats whose bots do not want to be asked when they have only one move.
    fn skipping_forced_moves(&self) -> impl Iterator<Item = Seat> {
        self.0.iter().filter(|(_, bot)| bot.player.options().skip_forced).map(|(&seat, _)| seat)
    }
}
