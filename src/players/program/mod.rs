//! A bot that is a program of its own, spoken to over pipes.

mod inbox;
mod link;
mod monitor;

use std::time::{Duration, Instant};

pub use link::{Link, LinkError};
pub use monitor::MemoryLimit;

use super::{BotSpec, Clock, Failure, Player, PlayerOptions, StartError};
use crate::game::{Attempt, Fault, Reason, SeatEvent, Turn};
use crate::protocol;
use crate::protocol::{HELLO, Ready, Reply};
use crate::text::excerpt;

pub struct Program {
    /// `None` once dismissed.
    link: Option<Link>,
    ready: Ready,
}

impl Program {
    /// Says `hello` and waits for `ready`.
    pub fn greet(mut link: Link, spec: &BotSpec, patience: Option<Duration>) -> Result<Self, StartError> {
        link.send(|out| out.extend_from_slice(HELLO));
        let cause = match link.receive(patience) {
            Ok((line, _)) => match Ready::parse(line) {
                Ok(ready) => return Ok(Self { link: Some(link), ready }),
                Err(problem) => format!(
                    "it answered `hello` with {}: {problem}. The answer is {{\"type\":\"ready\"}}, \
                     and anything else belongs on stderr",
                    excerpt(line)
                ),
            },
            Err(LinkError::Stop(error)) => return Err(StartError::Stop(error)),
            Err(LinkError::Late(remark)) => format!(
                "it did not answer `hello` within {}{remark}. {}. A slow starter needs --start-time",
                humantime::format_duration(patience.unwrap_or_default()),
                spec.usual_cause_of_silence()
            ),
            Err(LinkError::Garbled(problem)) => format!("it answered `hello` with {problem}"),
            Err(LinkError::Ended(cause)) => format!("it ended before answering `hello`: {cause}"),
        };
        Err(StartError::Bot { cause, stderr: link.stderr_tail() })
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
        let (line, spent) = self
            .link()
            .ask(|out| protocol::write_turn(out, turn), clock.allowance())
            .map_err(|trouble| trouble.ruling(clock))?;
        clock.charge(spent);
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

    fn dismiss(&mut self) -> String {
        self.link.take().map(|link| link.stderr_tail()).unwrap_or_default()
    }

    fn end_input(&mut self, deadline: Instant) {
        if let Some(link) = &mut self.link {
            link.close_input(deadline);
        }
    }
}

impl LinkError {
    pub fn ruling(self, clock: &mut Clock) -> Failure {
        match self {
            Self::Late(remark) => clock.run_out(&remark).into(),
            Self::Garbled(problem) => Fault::new(Reason::BadReply, problem).into(),
            Self::Ended(cause) => Fault::new(Reason::Crash, cause).into(),
            Self::Stop(error) => error.into(),
        }
    }
}
