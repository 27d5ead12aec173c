//! One worker's running copies of the bots.
//!
//! A copy belongs to one rotation and one of its entrant's seats. So it plays one game of a set,
//! never sees a deal twice, and never holds two seats.

use std::collections::BTreeMap;

use super::Run;
use super::seating::Seating;
use crate::players::{ForfeitReport, Player, end_copies};
use crate::protocol::BotOptions;
use crate::sys::{Result, lock};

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

    /// A copy for each seat. A bot that cannot start forfeits, unless no game has been played yet.
    pub fn seat(
        &mut self,
        seating: Seating,
        rotation: usize,
        is_before_play: bool,
    ) -> Result<&mut [Box<dyn Player>]> {
        for slot in (0..seating.len()).map(|seat| Slot::of(seating, rotation, seat)) {
            let player = match self.find(slot) {
                Some(index) => self.idle.swap_remove(index).1,
                None => self.start(slot, is_before_play)?,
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

    /// The copy for a slot, which is started if it is not running. It can be in several games at once.
    pub fn copy(&mut self, slot: Slot) -> Result<&mut dyn Player> {
        let index = self.find(slot).unwrap_or(self.idle.len());
        if index == self.idle.len() {
            self.idle.push((slot, self.start(slot, false)?));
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
        let Run { header, hosting, killed_at_exit, .. } = self.run;
        let copies = self.idle.drain(..).map(|(slot, copy)| (header.names[slot.entrant].as_str(), copy));
        let killed = end_copies(copies, hosting.exit_time);
        lock(killed_at_exit).extend(killed);
    }

    fn find(&self, slot: Slot) -> Option<usize> {
        self.idle.iter().position(|(idle, _)| *idle == slot)
    }

    fn start(&self, slot: Slot, is_before_play: bool) -> Result<Box<dyn Player>> {
        let spec = &self.run.entrants[slot.entrant];
        let tag = format!("{}.{}.{}", self.run.header.names[slot.entrant], self.worker + 1, slot.number + 1);
        let started = self.run.hosting.start(spec, &tag);
        self.run.check_unchanged(slot.entrant)?;
        match started {
            Ok(mut started) => {
                if let Some(options) = self.options.get(&slot) {
                    started.player.set_options(options);
                }
                Ok(started.player)
            }
            Err(refusal) if is_before_play => Err(refusal.into_error(spec)),
            Err(refusal) => refusal.into_forfeiter(),
        }
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}
