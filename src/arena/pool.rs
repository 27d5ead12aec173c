//! One worker's running copies of the bots.
//!
//! A copy belongs to one rotation and one of its entrant's seats. So it plays one game of a set,
//! never sees a deal twice, and never holds two seats.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Run;
use super::seating::Seating;
use super::setup::FailedStart;
use crate::bots::{ForfeitReport, Player, StartError, end_copies};
use crate::protocol::BotOptions;
use crate::sys::{Result, interrupt, lock};

/// How often a bot may fail to start in a row, in mid-run, so that a passing fault does not stop the run.
const START_TRIES: u32 = 3;
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub entrant: usize,
    number: usize,
}

impl Slot {
    pub fn of(seating: Seating, rotation: usize, seat: usize) -> Self {
        let entrant = seating[seat];
        let earlier_seats = seating[..seat].iter().filter(|&&other| other == entrant).count();
        Self { entrant, number: rotation * seating.len() + earlier_seats }
    }
}

pub struct Pool<'a> {
    run: &'a Run,
    worker: usize,
    idle: Vec<(Slot, Box<dyn Player>)>,
    slots: Vec<Slot>,
    seated: Vec<Box<dyn Player>>,
    options: BTreeMap<Slot, BotOptions>,
}

impl<'a> Pool<'a> {
    pub fn new(run: &'a Run, worker: usize) -> Self {
        Self {
            run,
            worker,
            idle: Vec::new(),
            slots: Vec::new(),
            seated: Vec::new(),
            options: BTreeMap::new(),
        }
    }

    /// A copy for each seat. If a bot cannot start there is no game, and the error is of input if it `is_before_play`.
    pub fn seat(
        &mut self,
        seating: Seating,
        rotation: usize,
        is_before_play: bool,
    ) -> Result<&mut Vec<Box<dyn Player>>> {
        for slot in (0..seating.len()).map(|seat| Slot::of(seating, rotation, seat)) {
            let player = match self.find(slot) {
                Some(index) => self.idle.swap_remove(index).1,
                None if is_before_play => self
                    .try_start(slot)?
                    .map_err(|refusal| refusal.into_error(&self.run.entrants[slot.entrant]))?,
                None => {
                    let started = self.start(slot)?;
                    self.run.check_startable(slot.entrant)?;
                    started
                }
            };
            self.slots.push(slot);
            self.seated.push(player);
        }
        Ok(&mut self.seated)
    }

    /// Ends a game. A copy that forfeited is not kept, so its next game starts a new one.
    pub fn unseat(&mut self, forfeits: &[ForfeitReport]) {
        for (seat, copy) in self.slots.drain(..).zip(self.seated.drain(..)).enumerate() {
            if forfeits.iter().all(|forfeit| forfeit.seat.index() != seat) {
                self.idle.push(copy);
            }
        }
    }

    /// The copy for a slot in a game that is about to begin. If the bot cannot start there is no game.
    pub fn copy_for_new_game(&mut self, slot: Slot) -> Result<&mut dyn Player> {
        let run = self.run;
        let copy = self.copy(slot)?;
        run.check_startable(slot.entrant)?;
        Ok(copy)
    }

    /// The copy for a slot, which is started if it is not running. It can be in several games at once.
    pub fn copy(&mut self, slot: Slot) -> Result<&mut dyn Player> {
        let index = self.find(slot).unwrap_or(self.idle.len());
        if index == self.idle.len() {
            self.idle.push((slot, self.start(slot)?));
        }
        Ok(&mut *self.idle[index].1)
    }

    /// Kills a copy that has failed.
    pub fn stop(&mut self, slot: Slot) {
        self.idle.retain(|(idle, _)| *idle != slot);
    }

    /// Between games, gives these options to the slot's copy, and to any that replaces it.
    pub fn set_options(&mut self, slot: Slot, options: &BotOptions) {
        let is_new = self.options.insert(slot, options.clone()).as_ref() != Some(options);
        if let Some(index) = self.find(slot).filter(|_| is_new) {
            self.idle[index].1.set_options(options);
        }
    }

    /// If the run keeps it: what the copies of a game that has just ended have written to stderr, by entrant.
    pub fn take_stderr(&mut self, seating: Seating, rotation: usize) -> Vec<(usize, String)> {
        if !self.run.keeps_stderr {
            return Vec::new();
        }
        let is_seated =
            |slot: &Slot| (0..seating.len()).any(|seat| Slot::of(seating, rotation, seat) == *slot);
        let copies = self.idle.iter_mut().filter(|(slot, _)| is_seated(slot));
        copies
            .map(|(slot, copy)| (slot.entrant, copy.take_stderr()))
            .filter(|(_, text)| !text.is_empty())
            .collect()
    }

    /// Ends every copy.
    pub fn clear(&mut self) {
        self.unseat(&[]);
        let Run { header, killed_at_exit, .. } = self.run;
        let copies = self.idle.drain(..).map(|(slot, copy)| (header.names[slot.entrant].as_str(), copy));
        let killed = end_copies(copies);
        lock(killed_at_exit).extend(killed);
    }

    fn find(&self, slot: Slot) -> Option<usize> {
        self.idle.iter().position(|(idle, _)| *idle == slot)
    }

    /// For a bot that will not start, gives a player that forfeits. That is for the games in which its last copy
    /// failed: were they played again, a bot could escape a loss by failing.
    fn start(&self, slot: Slot) -> Result<Box<dyn Player>> {
        let failed_start = &self.run.failed_starts[slot.entrant];
        let mut tries = 0;
        loop {
            if let Some(failure) = failed_start.get() {
                return StartError::from(failure).into_forfeiter();
            }
            tries += 1;
            match self.try_start(slot)? {
                Ok(player) => return Ok(player),
                Err(StartError::Stop(error)) => return Err(error),
                Err(StartError::Bot { .. }) if tries < START_TRIES => interrupt::wait(PAUSE_BETWEEN_TRIES)?,
                Err(StartError::Bot { cause, stderr }) => _ = failed_start.set(FailedStart { cause, stderr }),
            }
        }
    }

    /// The outer error is that the bot's files have changed.
    fn try_start(&self, slot: Slot) -> Result<Result<Box<dyn Player>, StartError>> {
        let spec = &self.run.entrants[slot.entrant];
        let tag = format!("{}.{}.{}", self.run.header.names[slot.entrant], self.worker + 1, slot.number + 1);
        let mut started = self.run.hosting.start(spec, &tag).map(|started| started.player);
        self.run.check_unchanged(slot.entrant)?;
        if let (Ok(player), Some(options)) = (&mut started, self.options.get(&slot)) {
            player.set_options(options);
        }
        Ok(started)
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}
