//! One game in flight.

use std::time::Duration;

use crate::arena::referee::GameDiagnostics;
use crate::bots::{Clock, ForfeitReport, TimeControl};
use crate::game::{Event, Fault, Game, GameRng, GameStart, Seat, Turn};
use crate::protocol::Answer;

/// What a caller keeps of a game.
pub trait GameObserver {
    fn observe(&mut self, event: &Event);

    /// The memory that it holds.
    fn bytes(&self) -> usize;
}

pub struct RunningGame<O> {
    /// Counts the games of the flight, in the order that they began.
    pub number: u64,
    /// Per seat: its place among the flight's copies.
    pub copies: [usize; 4],
    pub game: Game,
    rng: GameRng,
    clocks: [Clock; 4],
    forfeits: Vec<ForfeitReport>,
    pub observer: O,
}

impl<O: GameObserver> RunningGame<O> {
    pub fn new(number: u64, (start, rng): (GameStart, GameRng), time: TimeControl, mut observer: O) -> Self {
        let game = Game::start(start, |event| observer.observe(event));
        Self {
            number,
            copies: [0; 4],
            game,
            rng,
            clocks: [Clock::new(time); 4],
            forfeits: Vec::new(),
            observer,
        }
    }

    /// Plays on to the next choice, and returns whose it is. `None` once the game is over.
    pub fn advance(&mut self) -> Option<Seat> {
        self.game.advance(&mut self.rng, |event| self.observer.observe(event))
    }

    pub fn turn(&self) -> Turn<'_> {
        Turn::of(&self.game, self.clocks[self.game.to_move().index()].time_ms())
    }

    /// The turn that is due, and its seat's clock.
    pub fn turn_and_clock(&mut self) -> (Turn<'_>, &mut Clock) {
        let clock = &mut self.clocks[self.game.to_move().index()];
        (Turn::of(&self.game, clock.time_ms()), clock)
    }

    pub fn charge(&mut self, spent: Duration) {
        self.clocks[self.game.to_move().index()].charge(spent);
    }

    /// A fault changes nothing.
    pub fn play(&mut self, answer: Answer) -> Result<(), Fault> {
        let played = self.game.play(answer?, |event| self.observer.observe(event));
        played.map_err(|rule| Fault::illegal(rule, self.game.legal()))
    }

    pub fn forfeit(&mut self, report: ForfeitReport) {
        self.game.forfeit(report.fault.clone(), |event| self.observer.observe(event));
        self.forfeits.push(report);
    }

    pub fn finish(self) -> (O, GameDiagnostics) {
        let thinking = self.clocks.map(|clock| clock.thinking);
        (self.observer, GameDiagnostics { thinking, forfeits: self.forfeits })
    }
}
