//! Whoever has our seat: a person at the keyboard, or a bot that runs here.

use std::time::{Duration, Instant};

use super::session::Session;
use crate::game::{Attempt, Fault, Seat, SeatEvent, Side, Turn};
use crate::players::{BotSpec, Clock, EXIT_TIME, Failure, Hosting, Player, TimeControl};
use crate::sys::Result;
use crate::ui::terminal::{Console, Decision, Human};

pub enum LocalPlayer {
    Person(Box<Human>),
    Bot(Box<Bot>),
}

/// It plays so many games, and is started again after a forfeit.
pub struct Bot {
    spec: BotSpec,
    hosting: Hosting,
    games: u64,
    copy: Option<Box<dyn Player>>,
    /// The game's number, and our place in it.
    game: (u64, Seat, Side),
}

pub enum Answer {
    Given(Result<Attempt, Fault>),
    /// The turn ended while the person was thinking.
    TooLate,
    Leaving,
}

impl LocalPlayer {
    pub fn person(&self) -> Option<&Human> {
        if let Self::Person(human) = self { Some(human) } else { None }
    }

    /// Starts a bot that is not running. Returns whether forced moves are to be played unasked.
    pub fn get_ready(&mut self) -> Result<bool> {
        match self {
            Self::Person(_) => Ok(false),
            Self::Bot(bot) => Ok(bot.running()?.options().skip_forced),
        }
    }

    pub fn observe(&mut self, event: &SeatEvent, console: &mut Console) {
        match self {
            Self::Bot(bot) => bot.observe(event, console),
            Self::Person(human) => {
                if let SeatEvent::GameStart { .. } = event {
                    **human = Human::new(true, true);
                }
                human.hear(event, Some(console));
                // The others may take a while, and the hand is worth studying meanwhile.
                if matches!(event, SeatEvent::RoundStart { opener, .. } if *opener != human.seat()) {
                    human.show_board(console, None);
                }
            }
        }
    }

    pub fn decide(
        &mut self,
        turn: Turn<'static>,
        console: &mut Console,
        session: &Session,
    ) -> Result<Answer> {
        let human = match self {
            Self::Bot(bot) => return bot.decide(turn, console).map(Answer::Given),
            Self::Person(human) => human,
        };
        let decision = session.prompting(|is_too_late| {
            human.show_board(console, Some(&turn));
            console.say(&format!("You have {} seconds.", (f64::from(turn.time_ms()) / 1000.0).round()));
            human.decide(console, &turn, is_too_late)
        });
        Ok(match decision.unwrap_or(Ok(Decision::TooLate))? {
            Decision::Play(chosen) => {
                human.remember(&turn, chosen);
                Answer::Given(Ok(chosen.into()))
            }
            Decision::Resign => Answer::Given(Err(Fault::resigned())),
            Decision::TooLate => Answer::TooLate,
            Decision::Quit | Decision::Undo | Decision::Save(_) => Answer::Leaving,
        })
    }

    pub fn wants_another(&self, games_played: u64, question: &str, console: &mut Console) -> Result<bool> {
        match self {
            Self::Person(human) => human.agrees(console, question, |_, _| {}),
            Self::Bot(bot) => Ok(games_played < bot.games),
        }
    }

    pub fn leave(self) {
        if let Self::Bot(bot) = self {
            bot.copy.into_iter().for_each(|mut copy| copy.end_input(Instant::now() + EXIT_TIME));
        }
    }
}

impl Bot {
    pub fn new(spec: BotSpec, hosting: Hosting, games: u64) -> Self {
        Self { spec, hosting, games, copy: None, game: Default::default() }
    }

    fn running(&mut self) -> Result<&mut Box<dyn Player>> {
        let Self { spec, hosting, copy, .. } = self;
        let start = || hosting.start(spec, &spec.name(None)).map_err(|refusal| refusal.into_error(spec));
        let running = copy.take().map_or_else(|| start().map(|started| started.player), Ok)?;
        Ok(copy.insert(running))
    }

    fn observe(&mut self, event: &SeatEvent, console: &mut Console) {
        self.copy.iter_mut().filter(|copy| copy.options().events).for_each(|copy| copy.observe(event));
        let (number, own_seat, own_side) = self.game;
        match *event {
            SeatEvent::GameStart { game, mode, seat, .. } => self.game = (game, seat, mode.side_of(seat)),
            SeatEvent::Forfeit { seat, reason } if seat == own_seat => {
                self.copy = None;
                console.say(&format!("Game {number}: forfeited ({reason})."));
            }
            SeatEvent::GameEnd(end) => {
                let result = if end.winner == Some(own_side) { "won" } else { "not won" };
                console.say(&format!("Game {number}: {result}."));
            }
            _ => {}
        }
    }

    fn decide(&mut self, mut turn: Turn<'static>, console: &mut Console) -> Result<Result<Attempt, Fault>> {
        let allowed = Duration::from_millis(turn.time_ms().into());
        let per_move = Some(self.hosting.time.per_move.unwrap_or(allowed).min(allowed));
        let mut clock = Clock::new(TimeControl { per_move, bank: Duration::ZERO });
        turn.own.time_ms = clock.time_ms();
        let copy = self.running()?;
        match copy.choose(&turn, &mut clock) {
            Ok(attempt) => Ok(Ok(attempt)),
            Err(Failure::Stop(error)) => Err(error),
            Err(Failure::Fault(fault)) => {
                console.say(format!("{}: {}\n{}", fault.reason, fault.detail, copy.dismiss()).trim_end());
                Ok(Err(fault))
            }
        }
    }
}
