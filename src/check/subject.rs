//! The copy of the bot under test, and what it was last sent.

use super::trials::{Extra, Trial};
use crate::bots::program::Program;
use crate::bots::{Clock, Failure, ForfeitReport, Player};
use crate::game::{Attempt, Event, Fault, Game, GameRng, GameStart, Seat, SeatEvent, Turn};
use crate::protocol::{Reply, write_line, write_turn};
use crate::sys::Result;
use crate::text::shortened;

const UNKNOWN_MESSAGE: &[u8] = b"{\"type\":\"small_talk\",\"about\":[\"weather\"]}\n";
const UNKNOWN_FIELD: &[u8] = b",\"later\":{\"tile\":[0,0],\"why\":[null,1.5]}}\n";

pub struct Subject {
    pub program: Program,
    trial: Trial,
    /// How many of the trial's wanted turns it has been asked.
    pub asked: u32,
    events_since_turn: Vec<u8>,
    /// The last turn that it was asked.
    pub turn: Option<Turn<'static>>,
    /// The events that it was sent before that turn.
    pub events: Vec<u8>,
    /// The lines that asked that turn.
    pub question: Vec<u8>,
    pub reply: Option<String>,
}

impl Subject {
    pub fn new(program: Program, trial: Trial) -> Self {
        let (asked, events_since_turn, turn, events, question, reply) = Default::default();
        Self { program, trial, asked, events_since_turn, turn, events, question, reply }
    }

    /// Plays one game in `seat`, with random moves for every turn that it is not asked, until it forfeits.
    pub fn play(
        &mut self,
        start: GameStart,
        mut rng: GameRng,
        seat: Seat,
        mut clock: Clock,
    ) -> Result<Option<ForfeitReport>> {
        let options = self.program.options();
        let mut game = Game::start(start, |event| self.tell(event, seat));
        if options.skip_forced {
            game.skip_forced_moves(seat);
        }
        while let Some(to_move) = game.advance(&mut rng, |event| self.tell(event, seat)) {
            let turn = Turn::of(&game, clock.time_ms());
            let is_wanted = to_move == seat && self.trial.wants(&turn);
            self.asked += u32::from(is_wanted);
            // A bot that follows events is asked every turn, so that a bad event shows soon after it.
            let answer = if is_wanted || (to_move == seat && options.events) {
                self.ask(&turn, &mut clock)
            } else {
                Ok(turn.legal().pick(turn.seed()).into())
            };
            let time_ms = turn.time_ms();
            let fault = match answer.map(|attempt| game.play(attempt, |event| self.tell(event, seat))) {
                Ok(Ok(())) => continue,
                Ok(Err(rule)) => Fault::illegal(rule, game.legal()),
                Err(Failure::Fault(fault)) => fault,
                Err(Failure::Stop(error)) => return Err(error),
            };
            return Ok(Some(ForfeitReport::dismissing(&mut self.program, &Turn::of(&game, time_ms), fault)));
        }
        Ok(None)
    }

    fn tell(&mut self, event: &Event, seat: Seat) {
        if self.program.options().events {
            let event = SeatEvent::of(event, seat);
            write_line(&mut self.events_since_turn, &event);
            self.program.observe(&event);
        }
    }

    pub fn ask(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let Self { program, trial, question, .. } = self;
        (self.turn, self.reply) = (Some(turn.to_owned()), None);
        self.events = std::mem::take(&mut self.events_since_turn);
        *question = if trial.extra == Extra::Message { UNKNOWN_MESSAGE.to_vec() } else { Vec::new() };
        write_turn(question, turn, program.ready().history());
        if trial.extra == Extra::Field {
            question.splice(question.len() - "}\n".len().., UNKNOWN_FIELD.iter().copied());
        }
        let line = program.ask(|out| out.extend_from_slice(question), clock)?;
        self.reply = Some(shortened(&String::from_utf8_lossy(line), 300));
        Ok(Reply::parse(line, turn)?)
    }
}
