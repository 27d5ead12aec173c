//! The one driver: it steps a [`Game`], asks players, and rules on their answers.
//!
//! What a forfeit, a forced move or a clock means is decided here. A seat that has no [`Player`], such as a person's
//! or a network client's, is answered by the caller, with [`Referee::turn`] and [`Referee::rule`].

use std::borrow::BorrowMut;
use std::cell::Cell;
use std::time::Duration;

use crate::ai::Shortcut;
use crate::bots::{Clock, Failure, ForfeitReport, Player, ThinkTotals, TimeControl};
use crate::game::{
    Attempt, Decision, Event, Fault, Game, GameRng, GameStart, Illegal, Moves, Note, Seat, SeatEvent, Turn,
};
use crate::protocol::Answer;
use crate::sys::{Result, interrupt};

/// The terms that a game is played on, besides its rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// That of each seat, until [`Referee::set_time`].
    pub time: TimeControl,
    /// Whether the players' names are hidden from each other.
    pub anonymous: bool,
}

/// Sees every event whole, hidden tiles included.
pub trait Observer {
    fn observe(&mut self, event: &Event);
}

impl<F: FnMut(&Event)> Observer for F {
    fn observe(&mut self, event: &Event) {
        self(event);
    }
}

impl Observer for Vec<Event> {
    // Cloning an event takes much code, which would crowd the loop of moves.
    #[inline(never)]
    fn observe(&mut self, event: &Event) {
        self.push(event.clone());
    }
}

/// The players at a table.
pub trait Players {
    /// `None` if the caller answers for that seat.
    fn at(&mut self, seat: Seat) -> Option<&mut dyn Player>;
}

impl Players for Vec<Box<dyn Player>> {
    fn at(&mut self, seat: Seat) -> Option<&mut dyn Player> {
        Some(&mut **self.get_mut(seat.index())?)
    }
}

/// A table at which the caller answers for every seat.
pub struct NoPlayers;

impl Players for NoPlayers {
    fn at(&mut self, _: Seat) -> Option<&mut dyn Player> {
        None
    }
}

/// What is known of a game besides its events.
#[derive(Debug, Default)]
pub struct GameDiagnostics {
    /// Per seat.
    pub thinking: [ThinkTotals; 4],
    pub forfeits: Vec<ForfeitReport>,
}

/// What came of asking a player some turns. Each legal move has been played, and nothing has been forfeited yet.
pub enum Asked {
    Answered {
        time: Duration,
        /// The answers that were no legal move, each with its place in the batch.
        faults: Vec<(usize, ForfeitReport)>,
    },
    /// It gave no answer to any. The report is of the first turn.
    Failed(Box<ForfeitReport>),
}

/// One game in progress.
pub struct Referee<O> {
    game: Game,
    rng: GameRng,
    terms: Terms,
    /// Per seat.
    clocks: [Clock; 4],
    /// The time that the due turn offers. It stays as it was asked when the clock is charged.
    time_ms: u32,
    /// Per seat.
    shortcuts: [Option<Shortcut>; 4],
    audience: Audience<O>,
    forfeits: Vec<ForfeitReport>,
}

struct Audience<O> {
    observer: O,
    /// The events that the players have yet to be told. `None` if no player asked for events.
    untold: Option<Vec<Event>>,
}

impl<O: Observer> Audience<O> {
    #[inline(always)]
    fn observe(&mut self, event: &Event) {
        self.observer.observe(event);
        if let Some(untold) = &mut self.untold {
            untold.observe(event);
        }
    }
}

impl<O: Observer> Referee<O> {
    /// A new game between `players`, each of whom gets what its options ask for.
    // It is large, and would be copied on its way out. The same goes for `of` and `finish`.
    #[inline(always)]
    pub fn start(
        start: GameStart,
        rng: GameRng,
        terms: Terms,
        players: &mut impl Players,
        observer: O,
    ) -> Self {
        let mut referee = Self::of(Game::new(start.mode, start.rules, start.game), rng, terms, observer);
        for seat in start.mode.seats() {
            let Some(player) = players.at(seat) else { continue };
            referee.shortcuts[seat.index()] = player.begin_game();
            if player.options().skip_forced {
                referee.skip_forced_moves(seat);
            }
        }
        referee.announce(start, players);
        referee
    }

    /// Takes over a `game` that is about to deal, with no `game_start` event.
    #[inline(always)]
    pub fn of(game: Game, rng: GameRng, terms: Terms, observer: O) -> Self {
        let clock = Clock::new(terms.time);
        Self {
            game,
            rng,
            terms,
            clocks: [clock; 4],
            time_ms: clock.time_ms(),
            shortcuts: [None; 4],
            audience: Audience { observer, untold: None },
            forfeits: Vec::new(),
        }
    }

    /// Makes the `game_start` event. The players that asked for events are told it, and all that follow.
    pub fn announce(&mut self, start: GameStart, players: &mut impl Players) {
        let wants_events = |seat| players.at(seat).is_some_and(|player| player.options().events);
        self.audience.untold = start.mode.seats().any(wants_events).then(Vec::new);
        self.audience.observe(&Event::GameStart(Box::new(start)));
    }

    /// Gives `seat` a clock of its own. Call it before the game's first choice.
    pub fn set_time(&mut self, seat: Seat, time: TimeControl) {
        self.clocks[seat.index()] = Clock::new(time);
    }

    /// From now on, `seat` is not asked when it has only one legal move.
    pub fn skip_forced_moves(&mut self, seat: Seat) {
        self.game.skip_forced_moves(seat);
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn observer(&self) -> &O {
        &self.audience.observer
    }

    pub fn observer_mut(&mut self) -> &mut O {
        &mut self.audience.observer
    }

    /// The turn that [`Referee::advance`] stopped at.
    pub fn turn(&self) -> Turn<'_> {
        Turn::of(&self.game, self.time_ms)
    }

    /// The clock of the seat to move.
    pub fn clock(&self) -> Clock {
        self.clocks[self.game.to_move().index()]
    }

    /// The forfeits of players, but not of seats that the caller answers for.
    pub fn forfeits(&self) -> &[ForfeitReport] {
        &self.forfeits
    }

    /// Plays on to the next choice, and returns whose it is. `None` once the game is over.
    pub fn advance(&mut self, players: &mut impl Players) -> Option<Seat> {
        let due = self.step_to_choice();
        if let Some(untold) = &mut self.audience.untold {
            for event in untold.drain(..) {
                tell(players, &self.game, &event, self.terms.anonymous);
            }
        }
        due.inspect(|seat| self.time_ms = self.clocks[seat.index()].time_ms())
    }

    /// It does not depend on the kind of players, so that the rules are compiled once for each observer.
    #[inline(never)]
    fn step_to_choice(&mut self) -> Option<Seat> {
        let Self { game, rng, shortcuts, audience, .. } = self;
        let shortcuts = shortcuts.map(Cell::new);
        game.advance_with(
            rng,
            #[inline(always)]
            |seat, legal, seed| match shortcuts[seat.index()].get() {
                Some(shortcut) => shortcut.narrow(legal, seed),
                None => Moves::default(),
            },
            #[inline(always)]
            |event| {
                // With no shortcut a player is asked, and that reports the interrupt.
                if matches!(event, Event::RoundStart(_)) && interrupt::is_requested() {
                    shortcuts.iter().for_each(|shortcut| shortcut.set(None));
                }
                audience.observe(event);
            },
        )
    }

    /// Asks the players until a seat that has none must choose, and returns that seat. `None` once the game is over.
    pub fn play_on(&mut self, players: &mut impl Players) -> Result<Option<Seat>> {
        while let Some(seat) = self.advance(players) {
            let Some(player) = players.at(seat) else { return Ok(Some(seat)) };
            self.ask(player)?;
        }
        Ok(None)
    }

    /// Has `player` play the due turn, or forfeit it and be dismissed.
    pub fn ask(&mut self, player: &mut dyn Player) -> Result<()> {
        if let Some(report) = Self::ask_each(player, &mut [&mut *self])?.first_fault() {
            player.dismiss();
            self.forfeit(report);
        }
        Ok(())
    }

    /// Asks `player` the due turn of each of the games, all at once.
    pub fn ask_each(player: &mut dyn Player, games: &mut [impl BorrowMut<Self>]) -> Result<Asked> {
        interrupt::check()?;
        let mut faults = Vec::new();
        let mut play = |player: &dyn Player, place: usize, game: &mut Self, answer| {
            if let Err(fault) = game.play(answer) {
                faults.push((place, ForfeitReport::new(player, &game.turn(), fault)));
            }
        };
        let answered = if let [game] = games {
            let game = game.borrow_mut();
            game.choice_of(player).map(|(answer, time)| {
                play(player, 0, game, answer);
                time
            })
        } else {
            Self::choices_of(player, games).map(|(answers, time)| {
                for (place, (game, answer)) in games.iter_mut().zip(answers).enumerate() {
                    play(player, place, game.borrow_mut(), answer);
                }
                time
            })
        };
        match answered {
            Ok(time) => Ok(Asked::Answered { time, faults }),
            Err(Failure::Fault(fault)) => {
                Ok(Asked::Failed(Box::new(ForfeitReport::new(player, &games[0].borrow().turn(), fault))))
            }
            Err(Failure::Stop(error)) => Err(error),
        }
    }

    /// A lone turn is on its seat's own clock, bank included.
    fn choice_of(&mut self, player: &mut dyn Player) -> Result<(Answer, Duration), Failure> {
        let clock = &mut self.clocks[self.game.to_move().index()];
        let before = clock.thinking.total;
        let decision = player.choose(&Turn::of(&self.game, self.time_ms), clock)?;
        Ok((Ok(decision), clock.thinking.total - before))
    }

    /// Several turns have one move's time between them, and no bank. Each seat is charged its share.
    fn choices_of(
        player: &mut dyn Player,
        games: &mut [impl BorrowMut<Self>],
    ) -> Result<(Vec<Answer>, Duration), Failure> {
        let mut clock = Clock::for_batch(games[0].borrow().clock().control());
        let turns: Vec<Turn> = games.iter().map(|game| game.borrow().turn()).collect();
        let answers = player.choose_each(&turns, &mut clock)?;
        let share = clock.thinking.total / games.len() as u32;
        for game in games {
            let game = game.borrow_mut();
            game.clocks[game.game.to_move().index()].charge(share);
        }
        Ok((answers, clock.thinking.total))
    }

    /// Plays the caller's answer to the due turn. Anything but a legal move forfeits.
    pub fn rule(&mut self, answer: Answer) {
        if let Err(fault) = self.play(answer) {
            self.game.forfeit(fault, |event| self.audience.observe(event));
        }
    }

    /// Forfeits the due turn, for a fault that [`Referee::ask_each`] found.
    pub fn forfeit(&mut self, report: ForfeitReport) {
        self.rule(Err(report.fault.clone()));
        self.forfeits.push(report);
    }

    /// A fault changes nothing.
    fn play(&mut self, answer: Answer) -> Result<(), Fault> {
        let played = match answer? {
            Decision { attempt, note: None } => self.game.play(
                attempt,
                #[inline(always)]
                |event| self.audience.observe(event),
            ),
            Decision { attempt, note: Some(note) } => self.play_with_note(attempt, note),
        };
        played.map_err(|rule| Fault::illegal(rule, self.game.legal()))
    }

    /// The rules know nothing of notes, so that a move without one pays nothing for them.
    #[cold]
    fn play_with_note(&mut self, attempt: Attempt, note: Note) -> Result<(), Illegal> {
        self.game.play(attempt, |event| self.audience.observe(&event.with_note(Some(note.clone()))))
    }

    #[inline(always)]
    pub fn finish(self) -> (O, GameDiagnostics) {
        let thinking = self.clocks.map(|clock| clock.thinking);
        (self.audience.observer, GameDiagnostics { thinking, forfeits: self.forfeits })
    }
}

impl Asked {
    pub fn first_fault(self) -> Option<ForfeitReport> {
        match self {
            Self::Answered { faults, .. } => faults.into_iter().next().map(|(_, report)| report),
            Self::Failed(report) => Some(*report),
        }
    }
}

/// Tells each player that asked for events what its seat sees of `event`.
fn tell(players: &mut impl Players, game: &Game, event: &Event, is_anonymous: bool) {
    for seat in game.public().mode.seats() {
        if let Some(player) = players.at(seat).filter(|player| player.options().events) {
            let seen = SeatEvent::of(event, seat);
            player.observe(&if is_anonymous { seen.without_names() } else { seen });
        }
    }
}
