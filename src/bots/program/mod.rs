//! A bot that runs as a separate process, and speaks the protocol over pipes.

pub mod handshake;
mod inbox;
mod link;
mod monitor;
mod slowness;

use std::path::PathBuf;
use std::time::Duration;

pub use handshake::{HandshakeFailure, handshake};
pub use link::Link;
pub use monitor::MemoryLimit;
pub use slowness::SlownessTest;

use self::link::LinkError;
use super::cause::Timeout;
use super::exit_time::Exit;
use super::handover::Stopped;
use super::packed::write_packed;
use super::script::time_out_at;
use super::{Batching, Clock, Failure, FaultCause, Player, PlayerOptions};
use crate::game::{Decision, Fault, SeatEvent, Turn};
use crate::protocol::{self, Answer, BotOptions, MovesMessage, OptionsMessage, Ready, Reply, overlaid};

/// How long a script that is out of time has to say where it was.
pub(super) const TIME_TO_STOP: Duration = Duration::from_secs(1);

pub struct Program {
    /// `None` once dismissed.
    link: Option<Link>,
    ready: Ready,
    is_script: bool,
    slowness_test: Option<SlownessTest>,
    fault_cause: Option<FaultCause>,
    /// The last reply.
    reply: Vec<u8>,
}

impl Program {
    pub(super) fn new(
        mut link: Link,
        ready: Ready,
        is_script: bool,
        slowness_test: Option<SlownessTest>,
    ) -> Self {
        if is_script && !ready.events {
            link.measure_only_when_asked();
        }
        Self { link: Some(link), ready, is_script, slowness_test, fault_cause: None, reply: Vec::new() }
    }

    /// Sends the lines that `write` makes, returns the reply, and charges the clock.
    pub fn ask(&mut self, write: impl Fn(&mut Vec<u8>), clock: &mut Clock) -> Result<&[u8], Failure> {
        let link = self.link.as_mut().expect("a dismissed player is not asked");
        match link.ask(&write, clock.allowance()) {
            Ok((line, spent)) => {
                clock.charge(spent);
                line.clone_into(&mut self.reply);
                Ok(&self.reply)
            }
            Err(LinkError::Bot(mut cause)) => {
                if let (FaultCause::Timeout(timeout @ Timeout::SilentAtFirstTurn), Some(test)) =
                    (&mut cause, &self.slowness_test)
                {
                    *timeout = test.run(link, write, clock)?;
                }
                Err(self.fault_for(cause, clock).into())
            }
            Err(LinkError::Stop(error)) => Err(error.into()),
        }
    }

    fn fault_for(&mut self, cause: FaultCause, clock: &mut Clock) -> Fault {
        // A script with a full backlog was never sent this turn, so it would not answer.
        let is_thinking = matches!(cause, FaultCause::Timeout(timeout) if timeout != Timeout::BacklogFull);
        let line = if self.is_script && is_thinking { self.running_line() } else { None };
        let stderr = self.stderr_tail();
        let cause = self.fault_cause.insert(cause);
        if line.is_some() {
            time_out_at(line.as_deref(), clock)
        } else {
            cause.to_diagnosed_fault(clock, &stderr)
        }
    }

    /// Stops a script, and asks where it was. One that has just finished sends its move instead.
    fn running_line(&mut self) -> Option<String> {
        let link = self.link();
        link.say_time_is_up();
        let (answer, _) = link.receive(Some(TIME_TO_STOP)).ok()?;
        serde_json::from_slice(answer).ok().map(|Stopped { stopped_at }| stopped_at)
    }

    pub fn ready(&self) -> &Ready {
        &self.ready
    }

    pub fn link(&mut self) -> &mut Link {
        self.link.as_mut().expect("a dismissed player is not asked")
    }
}

impl Player for Program {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Decision, Failure> {
        let history = self.ready.history();
        let line = self.ask(|out| protocol::write_turn(out, turn, history), clock)?;
        Ok(Reply::parse(line, turn)?)
    }

    fn choose_each(&mut self, turns: &[Turn], clock: &mut Clock) -> Result<Vec<Answer>, Failure> {
        // A trace is for people to read.
        let is_packed = self.is_script && !self.link().is_traced();
        let history = self.ready.history();
        let write = |out: &mut _| {
            if is_packed { write_packed(out, turns) } else { protocol::write_turns(out, turns, history) }
        };
        let line = self.ask(write, clock)?;
        Ok(MovesMessage::parse(line, turns)?)
    }

    fn batching(&self) -> Batching {
        match self.ready.largest_batch() {
            None => Batching::OneGameAtATime,
            Some(_) if self.is_script => Batching::Script,
            Some(most) => Batching::Asked(most),
        }
    }

    fn holds_little_memory(&self) -> bool {
        self.link.as_ref().is_some_and(Link::holds_little_memory)
    }

    fn options(&self) -> PlayerOptions {
        PlayerOptions { events: self.ready.events, skip_forced: self.ready.skip_forced }
    }

    fn declared_options(&self) -> BotOptions {
        self.ready.options.clone()
    }

    fn set_options(&mut self, options: &BotOptions) {
        let message = OptionsMessage { options: overlaid(&self.ready.options, options) };
        if let Some(link) = self.link.as_mut().filter(|_| !message.options.is_empty()) {
            link.send(|out| protocol::write_line(out, &message));
        }
    }

    fn observe(&mut self, event: &SeatEvent) {
        if let Some(link) = &mut self.link {
            link.send(|out| protocol::write_line(out, event));
        }
    }

    fn fault_cause(&self) -> Option<FaultCause> {
        self.fault_cause.clone()
    }

    fn stderr_tail(&self) -> String {
        self.link.as_ref().map(Link::stderr_tail).unwrap_or_default()
    }

    fn denial_notes(&self) -> Vec<String> {
        self.link.as_ref().map(Link::denial_notes).unwrap_or_default()
    }

    fn files_read(&self) -> Vec<PathBuf> {
        self.link.as_ref().map(Link::files_read).unwrap_or_default()
    }

    fn take_stderr(&mut self) -> String {
        self.link.as_ref().map(Link::take_stderr).unwrap_or_default()
    }

    fn dismiss(&mut self) {
        self.link = None;
    }

    fn wind_down(&mut self) -> Exit {
        self.link.as_mut().map_or(Exit::Done, Link::wind_down)
    }
}
