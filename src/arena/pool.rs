//! One worker's running copies of the bots.
//!
//! A copy belongs to one rotation and one of its entrant's seats. So it plays one game of a set,
//! never sees a deal twice, and never holds two seats.

use super::Run;
use super::seating::Seating;
use crate::players::{ForfeitReport, Player, end_copies};
use crate::sys::{Result, lock};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    entrant: usize,
    number: usize,
}

pub struct Pool<'a> {
    run: &'a Run,
    worker: usize,
    idle: Vec<(Slot, Box<dyn Player>)>,
    slots: Vec<Slot>,
    seated: Vec<Box<dyn Player>>,
}

impl<'a> Pool<'a> {
    pub fn new(run: &'a Run, worker: usize) -> Self {
        Self { run, worker, idle: Vec::new(), slots: Vec::new(), seated: Vec::new() }
    }

    /// A copy for each seat. A bot that cannot start forfeits, unless no game has been played yet.
    pub fn seat(
        &mut self,
        seating: Seating,
        rotation: usize,
        is_before_play: bool,
    ) -> Result<&mut [Box<dyn Player>]> {
        for (seat, &entrant) in seating.iter().enumerate() {
            let earlier_seats = seating[..seat].iter().filter(|&&other| other == entrant).count();
            let slot = Slot { entrant, number: rotation * seating.len() + earlier_seats };
            let player = match self.idle.iter().position(|(idle, _)| *idle == slot) {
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

    /// Ends every copy.
    pub fn clear(&mut self) {
        self.unseat(&[]);
        let Run { header, hosting, killed_at_exit, .. } = self.run;
        let copies = self.idle.drain(..).map(|(slot, copy)| (header.names[slot.entrant].as_str(), copy));
        let killed = end_copies(copies, hosting.exit_time);
        lock(killed_at_exit).extend(killed);
    }

    fn start(&self, slot: Slot, is_before_play: bool) -> Result<Box<dyn Player>> {
        let spec = &self.run.entrants[slot.entrant];
        let tag = format!("{}.{}.{}", self.run.header.names[slot.entrant], self.worker + 1, slot.number + 1);
        let started = self.run.hosting.start(spec, &tag);
        self.run.check_unchanged(slot.entrant)?;
        match started {
            Ok(started) => Ok(started.player),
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
