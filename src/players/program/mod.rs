//! A bot that runs as a separate process, and speaks the protocol over pipes.

mod handshake;
mod inbox;
mod link;
mod monitor;

use std::time::Instant;

pub use handshake::{HandshakeFailure, handshake};
pub use link::Link;
pub use monitor::MemoryLimit;

use self::link::LinkError;
use super::{Clock, Failure, FaultCause, Player, PlayerOptions};
use crate::game::{Attempt, SeatEvent, Turn};
use crate::protocol::{self, Ready, Reply};

pub struct Program {
    /// `None` once dismissed.
    link: Option<Link>,
    ready: Ready,
    fault_cause: Option<FaultCause>,
}

impl Program {
    pub(super) fn new(link: Link, ready: Ready) -> Self {
        Self { link: Some(link), ready, fault_cause: None }
    }

    /// Sends the lines that `write` makes, returns the reply, and charges the clock.
    pub fn ask(&mut self, write: impl FnOnce(&mut Vec<u8>), clock: &mut Clock) -> Result<&[u8], Failure> {
        let link = self.link.as_mut().expect("a dismissed player is not asked");
        match link.ask(write, clock.allowance()) {
            Ok((line, spent)) => {
                clock.charge(spent);
                Ok(line)
            }
            Err(LinkError::Bot(cause)) => Err(self.fault_cause.insert(cause).to_fault(clock).into()),
            Err(LinkError::Stop(error)) => Err(error.into()),
        }
    }

    pub fn ready(&self) -> &Ready {
        &self.ready
    }

    pub fn link(&mut self) -> &mut Link {
        self.link.as_mut().expect("a dismissed player is not asked")
    }
}

impl Player for Program {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let line = self.ask(|out| protocol::write_turn(out, turn), clock)?;
        Ok(Reply::parse(line, turn)?)
    }

    fn options(&self) -> PlayerOptions {
        PlayerOptions { events: self.ready.events, skip_forced: self.ready.skip_forced }
    }

    fn observe(&mut self, event: &SeatEvent) {
        if let Some(link) = &mut self.link {
            link.send(|out| protocol::write_line(out, event));
        }
    }

    fn fault_cause(&self) -> Option<FaultCause> {
        self.fault_cause.clone()
    }

    fn dismiss(&mut self) -> String {
        self.link.take().map(|link| link.stderr_tail()).unwrap_or_default()
    }

    fn end_input(&mut self, deadline: Instant) {
        if let Some(link) = &mut self.link {
            link.close_input(deadline);
        }
    }

    fn wait_for_exit(&mut self, deadline: Instant) -> bool {
        self.link.as_ref().is_none_or(|link| link.ending_by(deadline).is_some())
    }
}
