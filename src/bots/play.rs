//! Drives one game to its end, waiting for each player in turn.

use super::{Clock, Failure, FaultCause, Player, ThinkTotals, TimeControl};
use crate::ai::Shortcut;
use crate::ai::position::position_line;
use crate::game::{Event, Fault, Game, GameRng, GameStart, Mode, Moves, Seat, SeatEvent, Turn};
use crate::protocol::turn_text;
use crate::sys::{Result, interrupt};

/// Clocks and anonymity.
#[derive(Clone, Copy, Debug, Default)]
pub struct RefereeOptions {
    pub time: TimeControl,
    /// Hide the players' names from each other.
    pub anonymous: bool,
}

/// A forfeit, with what the bot's author needs to fix it.
#[derive(Clone, Debug)]
pub struct ForfeitReport {
    pub seat: Seat,
    pub fault: Fault,
    /// More than the transcript records, if more is known.
    pub cause: Option<FaultCause>,
    /// The message that it failed to answer.
    pub turn: String,
    /// That turn as a position's line.
    pub position: String,
    pub stderr: String,
    /// Whether the turn was one of a batch.
    pub is_in_batch: bool,
}

impl ForfeitReport {
    /// For the `player` that failed this `turn`.
    pub fn new(player: &dyn Player, turn: &Turn, fault: Fault) -> Self {
        Self {
            seat: turn.seat(),
            fault,
            cause: player.fault_cause(),
            turn: turn_text(turn),
            position: position_line(turn),
            stderr: player.last_words(),
            is_in_batch: false,
        }
    }

    /// Also dismisses the player.
    pub fn dismissing(player: &mut dyn Player, turn: &Turn, fault: Fault) -> Self {
        let report = Self::new(player, turn, fault);
        player.dismiss();
        report
    }
}

/// What is known of a game besides its events.
#[derive(Debug, Default)]
pub struct GameDiagnostics {
    /// Per seat.
    pub thinking: [ThinkTotals; 4],
    pub forfeits: Vec<ForfeitReport>,
}

/// Plays a whole game between `players`, one per seat, and shows every event to `observer`.
pub fn play_game(
    start: GameStart,
    mut rng: GameRng,
    players: &mut [Box<dyn Player>],
    options: RefereeOptions,
    observer: impl FnMut(&Event),
) -> Result<GameDiagnostics> {
    let mode = start.mode;
    let shortcuts: [Option<Shortcut>; 4] = std::array::from_fn(|seat| players.get_mut(seat)?.begin_game());
    let has_listeners = players.iter().any(|player| player.options().events);
    let mut broadcaster =
        Broadcaster { mode, players, has_listeners, anonymous: options.anonymous, observer };
    let mut game = Game::start(start, |event| broadcaster.send(event));
    for seat in mode.seats().filter(|seat| broadcaster.players[seat.index()].options().skip_forced) {
        game.skip_forced_moves(seat);
    }
    let (mut clocks, mut forfeits) = ([Clock::new(options.time); 4], Vec::new());
    while let Some(seat) = game.advance_with(
        &mut rng,
        #[inline(always)]
        |seat, legal, seed| match shortcuts[seat.index()] {
            Some(shortcut) if !interrupt::is_requested() => shortcut.narrow(legal, seed),
            _ => Moves::default(),
        },
        #[inline(always)]
        |event| broadcaster.send(event),
    ) {
        interrupt::check()?;
        let clock = &mut clocks[seat.index()];
        let time_ms = clock.time_ms();
        let fault = match broadcaster.players[seat.index()].choose(&Turn::of(&game, time_ms), clock) {
            Ok(attempt) => match game.play(
                attempt,
                #[inline(always)]
                |event| broadcaster.send(event),
            ) {
                Ok(()) => continue,
                Err(rule) => Fault::illegal(rule, game.legal()),
            },
            Err(Failure::Fault(fault)) => fault,
            Err(Failure::Stop(error)) => return Err(error),
        };
        let player = &mut *broadcaster.players[seat.index()];
        forfeits.push(ForfeitReport::dismissing(player, &Turn::of(&game, time_ms), fault.clone()));
        game.forfeit(fault, |event| broadcaster.send(event));
    }
    Ok(GameDiagnostics { thinking: clocks.map(|clock| clock.thinking), forfeits })
}

/// Sends each event whole to the observer, and a seat's view of it to each player that asked for events.
struct Broadcaster<'a, F> {
    mode: Mode,
    players: &'a mut [Box<dyn Player>],
    has_listeners: bool,
    anonymous: bool,
    observer: F,
}

impl<F: FnMut(&Event)> Broadcaster<'_, F> {
    #[inline(always)]
    fn send(&mut self, event: &Event) {
        (self.observer)(event);
        if self.has_listeners {
            self.send_to_players(event);
        }
    }

    fn send_to_players(&mut self, event: &Event) {
        for (seat, player) in self.mode.seats().zip(&mut *self.players).filter(|(_, it)| it.options().events)
        {
            let seen = SeatEvent::of(event, seat);
            player.observe(&if self.anonymous { seen.without_names() } else { seen });
        }
    }
}
