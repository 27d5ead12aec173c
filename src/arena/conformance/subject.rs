//! A copy of the bot in a trial, and what it was last sent.

use std::cell::RefCell;
use std::rc::Rc;

use super::trials::{Novelty, Trial};
use crate::game::{Attempt, SeatEvent, Turn};
use crate::players::program::Program;
use crate::players::{Clock, Failure, FaultCause, Player, PlayerOptions};
use crate::protocol::{Reply, write_line, write_turn};
use crate::text::shortened;

const UNKNOWN_MESSAGE: &[u8] = b"{\"type\":\"small_talk\",\"about\":[\"weather\"]}\n";
const UNKNOWN_FIELD: &[u8] = b",\"later\":{\"tile\":[0,0],\"why\":[null,1.5]}}\n";

pub struct Subject {
    pub program: Program,
    trial: Trial,
    /// How many of the trial's wanted turns it has been asked.
    pub asked: u32,
    events_since_turn: Vec<u8>,
    /// The last turn, the events that led up to it, the lines that put it, and the answer.
    pub turn: Option<Turn<'static>>,
    pub events: Vec<u8>,
    pub question: Vec<u8>,
    pub reply: Option<String>,
}

impl Subject {
    pub fn new(program: Program, trial: Trial) -> Self {
        let (asked, events_since_turn, turn, events, question, reply) = Default::default();
        Self { program, trial, asked, events_since_turn, turn, events, question, reply }
    }

    pub fn ask(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let Self { program, trial, question, .. } = self;
        (self.turn, self.reply) = (Some(turn.to_owned()), None);
        self.events = std::mem::take(&mut self.events_since_turn);
        *question = if trial.novelty == Novelty::Message { UNKNOWN_MESSAGE.to_vec() } else { Vec::new() };
        write_turn(question, turn);
        if trial.novelty == Novelty::Field {
            question.splice(question.len() - "}\n".len().., UNKNOWN_FIELD.iter().copied());
        }
        let line = program.ask(|out| out.extend_from_slice(question), clock)?;
        self.reply = Some(shortened(&String::from_utf8_lossy(line), 300));
        Ok(Reply::parse(line, turn)?)
    }
}

impl Player for Rc<RefCell<Subject>> {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let subject = &mut *self.borrow_mut();
        let is_wanted = subject.trial.wants(turn);
        subject.asked += u32::from(is_wanted);
        // A bot that follows events is asked every turn, so that a bad event shows soon after it.
        if is_wanted || subject.program.options().events {
            subject.ask(turn, clock)
        } else {
            Ok(turn.legal().pick(turn.seed()).into())
        }
    }

    fn options(&self) -> PlayerOptions {
        self.borrow().program.options()
    }

    fn observe(&mut self, event: &SeatEvent) {
        let subject = &mut *self.borrow_mut();
        write_line(&mut subject.events_since_turn, event);
        subject.program.observe(event);
    }

    fn fault_cause(&self) -> Option<FaultCause> {
        self.borrow().program.fault_cause()
    }

    fn dismiss(&mut self) -> String {
        self.borrow_mut().program.dismiss()
    }
}
