//! One game: ask, apply, tell, forfeit.

use crate::chance::Chance;
use crate::error::Result;
use crate::event::{Event, Fault, GameStart};
use crate::os::interrupt;
use crate::players::{Clock, Failure, Player, Thinking, TimeControl, Wishes};
use crate::protocol;
use crate::rules::{Action, Due, Game, Mode, Seat, Step};
use crate::view::{SeatEvent, Turn};

/// An instant strategy is timed at its first move of one game in this many.
const TIMED_GAMES: u64 = 7;

/// The conduct of a game, as opposed to its rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conduct {
    pub time: TimeControl,
    /// Keep the players' names from each other.
    pub anonymous: bool,
}

/// A forfeit, with what its author needs to mend it.
#[derive(Clone, Debug)]
pub struct Incident {
    pub seat: Seat,
    pub fault: Fault,
    /// The message that it failed to answer.
    pub turn: String,
    pub stderr: String,
}

/// What a game's events leave out.
#[derive(Debug, Default)]
pub struct Remarks {
    /// Per seat.
    pub thinking: [Thinking; 4],
    pub incidents: Vec<Incident>,
}

/// Referees a whole game between `players`, one per seat, showing every event to `observer`.
pub fn play_game(
    start: GameStart,
    mut chance: Chance,
    players: &mut [Box<dyn Player>],
    conduct: Conduct,
    observer: impl FnMut(&Event),
) -> Result<Remarks> {
    let mode = start.mode;
    let mut game = Game::new(mode, start.rules, start.game);
    let wishes = std::array::from_fn(|seat| players.get(seat).map(|it| it.wishes()).unwrap_or_default());
    let mut table = Table {
        mode,
        players,
        wishes,
        has_listeners: wishes.iter().any(|wishes| wishes.events),
        clocks: [Clock::new(conduct.time); 4],
        anonymous: conduct.anonymous,
        incidents: Vec::new(),
        observer,
    };
    table.tell(&Event::GameStart(Box::new(start)));
    loop {
        match game.due() {
            Due::Play(seat) => table.take_turn(&mut game, seat, chance.next_turn_seed())?,
            Due::Step => match game.step() {
                Step::DrawOrPass(action) => table.tell_action(action),
                ending => table.tell(&ending.into()),
            },
            Due::Deal => {
                interrupt::check()?;
                table.tell(&Event::RoundStart(game.deal(&chance.next_deal(mode))));
            }
            Due::Nothing => {
                return Ok(Remarks {
                    thinking: table.clocks.map(|it| it.thinking),
                    incidents: table.incidents,
                });
            }
        }
    }
}

struct Table<'a, F> {
    mode: Mode,
    players: &'a mut [Box<dyn Player>],
    wishes: [Wishes; 4],
    has_listeners: bool,
    clocks: [Clock; 4],
    anonymous: bool,
    incidents: Vec<Incident>,
    observer: F,
}

impl<F: FnMut(&Event)> Table<'_, F> {
    #[inline(always)]
    fn take_turn(&mut self, game: &mut Game, seat: Seat, seed: u32) -> Result<()> {
        let time_ms = self.clocks[seat.index()].time_ms();
        match self.ask_and_play(game, seat, seed) {
            Ok(action) => self.tell_action(action),
            Err(Failure::Fault(fault)) => self.forfeit(game, fault, time_ms, seed),
            Err(Failure::Stop(error)) => return Err(error),
        }
        Ok(())
    }

    #[inline(always)]
    fn ask_and_play(&mut self, game: &mut Game, seat: Seat, seed: u32) -> Result<Action, Failure> {
        let Wishes { skip_forced, instant, .. } = self.wishes[seat.index()];
        let clock = &mut self.clocks[seat.index()];
        let unasked = game.stand_in_move().or_else(|| skip_forced.then(|| game.legal().only())?);
        let attempt = match (unasked, instant) {
            (Some(chosen), _) => chosen.into(),
            // Reading the clock takes longer than such a move does, so few are timed.
            (None, Some(strategy)) if game.plays(seat) > 0 || game.public().game % TIMED_GAMES != 1 => {
                let chosen = strategy.choose_blindly(game.legal(), seed);
                chosen.unwrap_or_else(|| strategy.choose(&Turn::of(game, clock.time_ms(), seed))).into()
            }
            _ => self.players[seat.index()].choose(&Turn::of(game, clock.time_ms(), seed), clock)?,
        };
        game.play(attempt).map_err(|rule| Fault::illegal(rule, game.legal()).into())
    }

    #[cold]
    fn forfeit(&mut self, game: &mut Game, fault: Fault, time_ms: u32, seed: u32) {
        let seat = game.to_move();
        let mut turn = Vec::new();
        protocol::write_turn(&mut turn, &Turn::of(game, time_ms, seed));
        let turn = String::from_utf8_lossy(turn.trim_ascii()).into_owned();
        let stderr = self.players[seat.index()].dismiss();
        game.forfeit();
        self.tell(&Event::Forfeit { seat, reason: fault.reason, detail: fault.detail.clone() });
        self.incidents.push(Incident { seat, fault, turn, stderr });
        // If the game goes on, the play is still owed. It has had its turn seed.
        if game.due() == Due::Play(seat) {
            let stand_in = game.stand_in_move().expect("the seat has forfeited");
            self.tell_action(game.play(stand_in.into()).expect("it is the first legal move"));
        }
    }

    #[inline(always)]
    fn tell(&mut self, event: &Event) {
        (self.observer)(event);
        if self.has_listeners {
            self.tell_listeners(event);
        }
    }

    #[inline(always)]
    fn tell_action(&mut self, action: Action) {
        // An action's event owns nothing, and finding that out each time is measurably slow.
        self.tell(&std::mem::ManuallyDrop::new(Event::of_action(action)));
    }

    fn tell_listeners(&mut self, event: &Event) {
        for seat in self.mode.seats().filter(|seat| self.wishes[seat.index()].events) {
            let seen = SeatEvent::of(event, seat);
            self.players[seat.index()].observe(&if self.anonymous { seen.without_names() } else { seen });
        }
    }
}
