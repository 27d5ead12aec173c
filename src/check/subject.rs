//! The process of the bot under test, and what it was last sent.

use super::trials::{Extra, Trial};
use crate::arena::{Players, Referee, Terms};
use crate::bots::program::Program;
use crate::bots::{Clock, Failure, FaultCause, ForfeitReport, Player, PlayerOptions, TimeControl};
use crate::game::{Decision, GameRng, GameStart, Seat, SeatEvent, Turn};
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
        Self {
            program,
            trial,
            asked: 0,
            events_since_turn: Vec::new(),
            turn: None,
            events: Vec::new(),
            question: Vec::new(),
            reply: None,
        }
    }

    /// Plays one game in `seat`, with random moves for every turn that it is not asked, until it forfeits.
    pub fn play(
        &mut self,
        start: GameStart,
        rng: GameRng,
        seat: Seat,
        time: TimeControl,
    ) -> Result<Option<ForfeitReport>> {
        let mut players = AloneAt(seat, self);
        let terms = Terms { time, anonymous: false };
        let mut referee = Referee::start(start, rng, terms, &mut players, Vec::new());
        while referee.play_on(&mut players)?.is_some() && referee.forfeits().is_empty() {
            referee.rule(Ok(random_move(&referee.turn())));
        }
        Ok(referee.forfeits().first().cloned())
    }

    pub fn ask(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Decision, Failure> {
        let Self { program, trial, question, .. } = self;
        self.turn = Some(turn.to_owned());
        self.reply = None;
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

impl Player for Subject {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Decision, Failure> {
        let is_wanted = self.trial.wants(turn);
        self.asked += u32::from(is_wanted);
        // A bot that follows events is asked every turn, so that a bad event shows soon after it.
        if is_wanted || self.options().events { self.ask(turn, clock) } else { Ok(random_move(turn)) }
    }

    fn options(&self) -> PlayerOptions {
        self.program.options()
    }

    fn observe(&mut self, event: &SeatEvent) {
        write_line(&mut self.events_since_turn, event);
        self.program.observe(event);
    }

    fn fault_cause(&self) -> Option<FaultCause> {
        self.program.fault_cause()
    }

    fn stderr_tail(&self) -> String {
        self.program.stderr_tail()
    }

    fn denial_notes(&self) -> Vec<String> {
        self.program.denial_notes()
    }

    fn dismiss(&mut self) {
        self.program.dismiss();
    }
}

/// The subject at its seat. The other seats have no players.
struct AloneAt<'a>(Seat, &'a mut Subject);

impl Players for AloneAt<'_> {
    fn at(&mut self, seat: Seat) -> Option<&mut dyn Player> {
        (seat == self.0).then_some(self.1)
    }
}

fn random_move(turn: &Turn) -> Decision {
    turn.legal().pick(turn.seed()).into()
}
