//! One game at the server: it gets the referee an answer from each seat's client or built-in.

use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::{spawn_blocking, yield_now};

use super::broadcast::Broadcast;
use super::client_seat::{COVER, ClientSeat, CoveredTurn, NoMove, SeatHandle, ask_with_cover};
use crate::ai::Builtin;
use crate::arena::{NoPlayers, Observer, Referee, Terms};
use crate::bots::TimeControl;
use crate::game::{Event, Game, GameRng, GameStart, Mode, Move, RngKey, Rules, Side, Turn};
use crate::protocol::write_event;
use crate::server::finished_game::FinishedGame;
use crate::server::participant::{AccountId, Participant};
use crate::server::settings::Settings;
use crate::sys::{Error, Result, interrupt, lock, random_bytes};

pub struct GameSetup {
    pub mode: Mode,
    pub rules: Rules,
    pub is_rated: bool,
    pub move_time: Duration,
    /// Whether a built-in plays for a client that is slow or gone, instead of the client forfeiting.
    pub has_cover: bool,
    pub tally: Option<Tally>,
    /// One per seat.
    pub participants: Vec<Participant>,
}

/// A game whose players are seated, ready for [`ServerGame::play`].
pub struct ServerGame {
    setup: GameSetup,
    broadcast: Arc<Broadcast>,
    /// One per seat.
    move_sources: Vec<MoveSource>,
}

enum MoveSource {
    Client(ClientSeat),
    Builtin(Builtin),
}

/// Publishes every event but `game_end`, which it keeps.
struct Announcer {
    broadcast: Arc<Broadcast>,
    game_end: Option<Event>,
}

impl Observer for Announcer {
    fn observe(&mut self, event: &Event) {
        match event {
            Event::GameEnd(_) => self.game_end = Some(event.clone()),
            _ => self.broadcast.publish(event),
        }
    }
}

impl ServerGame {
    /// Also returns a handle to each client's seat.
    pub fn new(number: u64, setup: GameSetup) -> (Self, Vec<(AccountId, SeatHandle)>) {
        let broadcast = Arc::new(Broadcast::new(number, setup.mode, setup.has_cover));
        let mut move_sources = Vec::new();
        let mut handles = Vec::new();
        for (seat, participant) in setup.mode.seats().zip(&setup.participants) {
            move_sources.push(match participant {
                Participant::Builtin(builtin) => MoveSource::Builtin(*builtin),
                Participant::Client(client) => {
                    let (client_seat, handle) = ClientSeat::new(&broadcast, seat, client.is_person);
                    handles.push((client.account, handle));
                    MoveSource::Client(client_seat)
                }
            });
        }
        (Self { setup, broadcast, move_sources }, handles)
    }

    pub fn number(&self) -> u64 {
        self.broadcast.game_number()
    }

    pub fn tally(&self) -> Option<Tally> {
        self.setup.tally.clone()
    }

    /// Per seat; `None` for a built-in.
    pub fn accounts(&self) -> Vec<Option<AccountId>> {
        self.setup.participants.iter().map(Participant::account).collect()
    }

    /// Sends the clients every event except `game_end`, which must wait until the result is stored.
    /// `None` if the game is abandoned.
    pub async fn play(
        mut self,
        settings: &Settings,
        builtins: &BuiltinRunner,
    ) -> Result<Option<FinishedGame>> {
        let GameSetup { mode, rules, is_rated, move_time, has_cover, ref participants, .. } = self.setup;
        let number = self.number();
        let rng = GameRng::new(RngKey(random_bytes()?), 0, 0, None);
        let start = GameStart::new(number, mode, rules, participants.iter().map(Participant::name).collect());
        let time = TimeControl { per_move: Some(move_time), ..TimeControl::default() };
        let announcer = Announcer { broadcast: Arc::clone(&self.broadcast), game_end: None };
        let mut referee =
            Referee::start(start, rng, Terms { time, anonymous: false }, &mut NoPlayers, announcer);
        for (seat, participant) in mode.seats().zip(participants) {
            if matches!(participant, Participant::Client(client) if client.skips_forced) {
                referee.skip_forced_moves(seat);
            }
        }

        let mut covered = vec![Vec::new(); mode.seat_count()];
        while let Some(seat) = referee.advance(&mut NoPlayers) {
            if self.is_abandoned(referee.game(), settings.grace) {
                return Ok(None);
            }
            let turn = referee.turn();
            let clock = referee.clock();
            let answer = match &mut self.move_sources[seat.index()] {
                MoveSource::Client(client) if has_cover => {
                    match ask_with_cover(client, &self.broadcast, &turn, clock, settings).await {
                        CoveredTurn::Answered(answer) => answer,
                        CoveredTurn::Covered => {
                            covered[seat.index()].push(turn.own.id);
                            Ok(builtins.choose(COVER, &turn).await?.into())
                        }
                        CoveredTurn::Abandoned => return Ok(None),
                    }
                }
                MoveSource::Client(client) => {
                    client.ask(turn, clock, settings.grace).await.map_err(NoMove::into_fault)
                }
                MoveSource::Builtin(builtin) => Ok(builtins.choose(*builtin, &turn).await?.into()),
            };
            // Ctrl-C cuts a search short, and a move from such a search must not decide a game.
            interrupt::check()?;
            referee.rule(answer);
        }

        let mut events = self.broadcast.events();
        let (announcer, _) = referee.finish();
        events.extend(announcer.game_end);
        if let Event::GameStart(start) = &mut events[0]
            && covered.iter().any(|turns| !turns.is_empty())
        {
            start.covered = covered;
        }
        let mut text = Vec::new();
        events.iter().for_each(|event| write_event(&mut text, event));
        let transcript = String::from_utf8(text).expect("JSON is UTF-8");
        let bots =
            participants.iter().filter(|it| !it.is_person()).filter_map(Participant::account).collect();
        Ok(Some(FinishedGame { number, mode, is_rated, accounts: self.accounts(), bots, events, transcript }))
    }

    /// Whether only built-ins are still playing, with nobody to watch them. A rated game is always finished, or
    /// leaving it would undo a loss.
    fn is_abandoned(&self, game: &Game, grace: Duration) -> bool {
        let mode = self.setup.mode;
        let forfeited = game.public().score.forfeited;
        !self.setup.is_rated
            && mode.seats().zip(&self.move_sources).all(|(seat, source)| match source {
                MoveSource::Client(client) => forfeited[mode.side_of(seat).index()] && client.is_gone(grace),
                MoveSource::Builtin(_) => true,
            })
    }
}

/// Gets moves from built-ins without delaying other games.
pub struct BuiltinRunner {
    /// One permit per core, so that searches cannot use up the threads that the store needs too.
    searches: Semaphore,
}

impl BuiltinRunner {
    pub fn new() -> Self {
        Self { searches: Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)) }
    }

    async fn choose(&self, builtin: Builtin, turn: &Turn<'_>) -> Result<Move> {
        if matches!(builtin, Builtin::Expert(_)) {
            let _permit = self.searches.acquire().await;
            let turn = turn.to_owned();
            let search = spawn_blocking(move || builtin.choose(&turn, &interrupt::is_requested));
            search.await.map_err(|error| Error::Host(format!("{builtin} did not finish its search: {error}")))
        } else {
            // These moves are quick, but a game with only built-ins left would never let another task run.
            yield_now().await;
            Ok(builtin.choose(turn, &interrupt::is_requested))
        }
    }
}

/// The games that each side has won at a private table. The table and its game in progress share it.
#[derive(Clone)]
pub struct Tally(Arc<Mutex<Vec<u32>>>);

impl Tally {
    pub fn new(mode: Mode) -> Self {
        Self(Arc::new(Mutex::new(vec![0; mode.side_count()])))
    }

    /// Counts a game, and returns each side's wins.
    pub fn count(&self, winner: Option<Side>) -> Vec<u32> {
        let mut wins = lock(&self.0);
        if let Some(side) = winner {
            wins[side.index()] += 1;
        }
        wins.clone()
    }
}
