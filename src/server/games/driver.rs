//! One game at the server: it gets the referee an answer from each seat's client or built-in.

use std::io::{self, Write};
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::{spawn_blocking, yield_now};
use tokio::time::timeout;

use super::broadcast::Broadcast;
use super::client_seat::{COVER, ClientSeat, CoveredTurn, NoMove, SeatHandle, ask_with_cover};
use super::setup::{GameSetup, StoredAnswer};
use crate::ai::Builtin;
use crate::arena::{NoPlayers, Observer, Referee, Terms};
use crate::bots::TimeControl;
use crate::game::{Event, GameRng, GameStart, Move, RngKey, Seat, Turn};
use crate::protocol::{Answer, write_event};
use crate::server::finished_game::FinishedGame;
use crate::server::outbox::Outbox;
use crate::server::participant::{AccountId, Participant};
use crate::server::settings::Settings;
use crate::server::storage::{Change, Journal, json};
use crate::sys::{Error, Result, interrupt};

/// A game whose players are seated, ready for [`ServerGame::play`].
pub struct ServerGame {
    setup: GameSetup,
    broadcast: Arc<Broadcast>,
    referee: Box<Referee<Announcer>>,
    /// One per seat.
    move_sources: Vec<MoveSource>,
    answers_given: usize,
    /// Per seat: the turns that a built-in played for it.
    covered: Vec<Vec<u32>>,
    /// Whether it was under way before a restart, and has not waited for its players since.
    is_resumed: bool,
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
    /// `outboxes` has an entry for each seat. Also returns a handle to each client's.
    pub fn new(
        number: u64,
        setup: GameSetup,
        outboxes: Vec<Option<Outbox>>,
    ) -> (Self, Vec<(AccountId, SeatHandle)>) {
        let GameSetup { mode, rules, move_ms, key, ref participants, .. } = setup;
        let broadcast = Arc::new(Broadcast::new(number, &setup, outboxes));
        let start = GameStart::new(number, mode, rules, participants.iter().map(Participant::name).collect());
        let time = TimeControl { per_move: Some(Duration::from_millis(move_ms)), ..TimeControl::default() };
        let mut referee = Box::new(Referee::start(
            start,
            GameRng::new(RngKey(key), 0, 0, None),
            Terms { time, anonymous: false },
            &mut NoPlayers,
            Announcer { broadcast: Arc::clone(&broadcast), game_end: None },
        ));
        let mut move_sources = Vec::new();
        let mut handles = Vec::new();
        for (seat, participant) in mode.seats().zip(participants) {
            move_sources.push(match participant {
                Participant::Builtin(builtin) => MoveSource::Builtin(*builtin),
                Participant::Client(client) => {
                    if client.skips_forced {
                        referee.skip_forced_moves(seat);
                    }
                    let (client_seat, handle) = ClientSeat::new(&broadcast, seat, client.is_person);
                    handles.push((client.account, handle));
                    MoveSource::Client(client_seat)
                }
            });
        }
        let covered = vec![Vec::new(); mode.seat_count()];
        let game =
            Self { setup, broadcast, referee, move_sources, answers_given: 0, covered, is_resumed: false };
        (game, handles)
    }

    /// Brings a new game to where it was when the server stopped.
    pub fn resume(&mut self, answers: Vec<StoredAnswer>) {
        let mut answers = answers.into_iter();
        while self.referee.advance(&mut NoPlayers).is_some()
            && let Some(answer) = answers.next()
        {
            // Only legal plays are stored, so any other is damage, and must not cost its player the game.
            if let Ok(decision) = Answer::from(answer.clone())
                && let Err(rule) = self.referee.turn().judge(decision.attempt)
            {
                let (game, number) = (self.number(), self.answers_given);
                let _ = writeln!(
                    io::stderr(),
                    "game {game} goes on from its stored move {number}, which is damaged: {rule}"
                );
                break;
            }
            self.rule(answer);
        }
        self.is_resumed = true;
    }

    pub fn number(&self) -> u64 {
        self.broadcast.game_number()
    }

    pub fn setup(&self) -> &GameSetup {
        &self.setup
    }

    pub fn broadcast(&self) -> Arc<Broadcast> {
        Arc::clone(&self.broadcast)
    }

    /// Sends the clients every event except `game_end`, which must wait until the result is stored.
    /// `None` if the game is abandoned.
    pub async fn play(
        mut self,
        settings: &Settings,
        builtins: &BuiltinRunner,
        journal: &Journal,
    ) -> Result<Option<FinishedGame>> {
        while let Some(seat) = self.referee.advance(&mut NoPlayers) {
            if self.is_abandoned(settings.grace) {
                return Ok(None);
            }
            let Some(answer) = self.ask(seat, settings, builtins).await? else { return Ok(None) };
            // Ctrl-C cuts a search short, and a move from such a search must not decide a game.
            interrupt::check()?;
            let (game, number) = (self.number() as i64, self.answers_given as i64);
            journal.add(&[Change::Move { game, number, answer: json(&answer) }]);
            journal.written().await;
            self.rule(answer);
        }
        Ok(Some(self.finish()))
    }

    /// `None` if the game is abandoned meanwhile.
    async fn ask(
        &mut self,
        seat: Seat,
        settings: &Settings,
        builtins: &BuiltinRunner,
    ) -> Result<Option<StoredAnswer>> {
        let turn = self.referee.turn();
        let clock = self.referee.clock();
        let client = match &mut self.move_sources[seat.index()] {
            MoveSource::Builtin(builtin) => {
                let Move { tile, end } = builtins.choose(*builtin, &turn).await?;
                return Ok(Some(StoredAnswer::Play(tile, Some(end))));
            }
            MoveSource::Client(client) => client,
        };
        if std::mem::take(&mut self.is_resumed) {
            // Nobody can know when the server is back, so no time runs until the first player is.
            let mut attendance = self.broadcast.watch_attendance();
            let _ = timeout(settings.idle_time, attendance.wait_for(|it| it.ends_the_wait_at(seat))).await;
            self.broadcast.restart_grace();
        }
        if !self.setup.has_cover {
            return Ok(Some(
                client.ask(turn, clock, settings.grace).await.map_err(NoMove::into_fault).into(),
            ));
        }
        Ok(match ask_with_cover(client, &self.broadcast, &turn, clock, settings.grace).await {
            CoveredTurn::Answered(answer) => Some(answer.into()),
            CoveredTurn::Covered => {
                let Move { tile, end } = builtins.choose(COVER, &turn).await?;
                Some(StoredAnswer::Cover(tile, Some(end)))
            }
            CoveredTurn::Abandoned => None,
        })
    }

    fn rule(&mut self, answer: StoredAnswer) {
        if let StoredAnswer::Cover(..) = answer {
            let turn = self.referee.turn();
            self.covered[turn.seat().index()].push(turn.own.id);
        }
        self.answers_given += 1;
        self.referee.rule(answer.into());
    }

    fn finish(self) -> FinishedGame {
        let GameSetup { mode, ref table, ref participants, .. } = self.setup;
        let mut events = self.broadcast.events();
        events.extend(self.referee.observer().game_end.clone());
        if let Event::GameStart(start) = &mut events[0]
            && self.covered.iter().any(|turns| !turns.is_empty())
        {
            start.covered = self.covered;
        }
        let mut text = Vec::new();
        events.iter().for_each(|event| write_event(&mut text, event));
        FinishedGame {
            number: self.broadcast.game_number(),
            mode,
            is_rated: table.is_none(),
            accounts: participants.iter().map(Participant::account).collect(),
            bots: participants.iter().filter(|it| !it.is_person()).filter_map(Participant::account).collect(),
            events,
            transcript: String::from_utf8(text).expect("JSON is UTF-8"),
        }
    }

    /// Whether only built-ins are still playing, with nobody to watch them. A rated game is always finished, or
    /// leaving it would undo a loss.
    fn is_abandoned(&self, grace: Duration) -> bool {
        let mode = self.setup.mode;
        let forfeited = self.referee.game().public().score.forfeited;
        self.setup.table.is_some()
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
