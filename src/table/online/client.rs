//! `join`: asks for a game, plays it, and asks for the next, until the player has had enough.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::address::{ServerAddress, ServerId};
use super::connection::ServerConnection;
use super::current_game::CurrentGame;
use super::game_request::GameRequest;
use super::inbox::Inbox;
use super::last_visit::Visit;
use super::lobby_commands::Whereabouts;
use super::lobby_text::{refusal_error, refusal_text, time_text};
use super::network::Incoming;
use super::player::LocalPlayer;
use super::results::{missed_game_text, rating_text, tally_text};
use super::seating::Seating;
use crate::game::{Attempt, Fault, Reason, SeatEvent, Turn};
use crate::language::tr;
use crate::protocol::write_reply;
use crate::sys::{Error, Result, interrupt};
use crate::table::lobby::{
    BotFailure, Login, Notice, Place, Refusal, RefusalCode, Request, ServerMessage, StoredGame, TableState,
    Welcome, to_line,
};
use crate::table::terminal::{Console, Decision, Input, Stage};
use crate::text::shortened;
use crate::transcript::Log;

const CONTINUE: Result<ControlFlow<()>> = Ok(ControlFlow::Continue(()));
const QUIT: Result<ControlFlow<()>> = Ok(ControlFlow::Break(()));

pub struct OnlineClient {
    connection: ServerConnection,
    inbox: Inbox,
    address: ServerAddress,
    server: ServerId,
    player: LocalPlayer,
    console: Console,
    wanted: GameRequest,
    log: Option<Log>,
    /// As the server spells it. Empty until the first `welcome`.
    name: String,
    grace: Duration,
    games_played: u64,
    game: Option<CurrentGame>,
    table: Option<TableState>,
    /// How many `fill` requests have yet to be answered.
    fills_awaited: usize,
    /// Whether the server has put us in a queue, at a table or in a game. Until then, nothing typed is read.
    is_placed: bool,
    /// The next `table` notice is of a table that an earlier `join` left us at, so it must not be shown.
    expects_old_table: bool,
}

impl OnlineClient {
    /// The `login` needs only what does not depend on the `player`.
    pub fn connect(
        address: ServerAddress,
        mut login: Login,
        mut player: LocalPlayer,
        wanted: GameRequest,
        console: Console,
        log: Option<Log>,
    ) -> Result<Self> {
        (login.skip_forced, login.person) = (player.prepare()?.skip_forced, player.person().is_some());
        let connection = ServerConnection::open(address.clone(), login)?;
        let (inbox, server, name, grace, games_played, game, table, is_placed, expects_old_table) =
            Default::default();
        Ok(Self {
            connection,
            inbox,
            address,
            server,
            player,
            console,
            wanted,
            log,
            name,
            grace,
            games_played,
            game,
            table,
            fills_awaited: 0,
            is_placed,
            expects_old_table,
        })
    }

    pub fn run(mut self) -> Result<()> {
        while self.take_message()?.is_continue() && self.attend_to_person()?.is_continue() {}
        let is_playing =
            self.game.is_some() && self.player.person().is_some_and(|it| !it.human.log.has_forfeited());
        match (is_playing, self.has_cover()) {
            (true, true) => {
                self.connection.request(&Request::Away);
                self.console.say(&tr!("seat-is-covered"));
            }
            (true, false) => self.console.say(&tr!("seat-is-kept", time = time_text(self.grace))),
            (false, _) => self.connection.request(&Request::Leave),
        }
        self.connection.close();
        if let LocalPlayer::Bot(bot) = self.player {
            bot.stop(&mut self.console);
        }
        Ok(())
    }

    fn has_cover(&self) -> bool {
        self.table.as_ref().is_some_and(|table| table.cover)
    }

    fn take_message(&mut self) -> Result<ControlFlow<()>> {
        interrupt::check()?;
        match self.inbox.next(&self.connection)? {
            Some(Incoming::Message(ServerMessage::Turn(turn), arrived)) => self.on_turn(*turn, arrived)?,
            Some(Incoming::Message(ServerMessage::Notice(notice), _)) => return self.on_notice(notice),
            Some(Incoming::Message(ServerMessage::Event(event), _)) => self.on_event(&event),
            Some(Incoming::Connected(server)) => self.server = server,
            Some(Incoming::ConnectionLost) => self.console.say(&tr!("connection-lost")),
            None => {}
        }
        CONTINUE
    }

    fn on_turn(&mut self, turn: Turn<'static>, arrived: Instant) -> Result<()> {
        let (Some(game), id) = (&self.game, turn.own.id) else { return Ok(()) };
        match (game.reply_to(id), &mut self.player) {
            (Some(reply), _) => self.connection.send(reply),
            (None, LocalPlayer::Person(person)) => {
                person.begin_turn(turn, arrived, self.table.as_ref(), &mut self.console)
            }
            (None, LocalPlayer::Bot(bot)) => {
                let answer = bot.decide(turn, &mut self.console)?;
                self.reply(id, answer);
            }
        }
        Ok(())
    }

    fn reply(&mut self, turn_id: u32, answer: Result<Attempt, Fault>) {
        let line = reply_line(turn_id, answer);
        self.connection.send(line.clone());
        self.game.iter_mut().for_each(|game| game.remember_reply(turn_id, line.clone()));
    }

    fn on_event(&mut self, event: &SeatEvent) {
        if let SeatEvent::GameStart { game: number, .. } = *event {
            (self.game, self.is_placed) = (Some(CurrentGame::start(number, self.game.take())), true);
        }
        if !self.game.as_mut().is_some_and(CurrentGame::receive_event) {
            return;
        }
        match &mut self.player {
            LocalPlayer::Bot(bot) => bot.observe(event, &mut self.console),
            LocalPlayer::Person(person) => {
                self.inbox.pause(person.observe(event, &mut self.console));
                if let (&SeatEvent::GameStart { mode, ref players, .. }, None) = (event, &self.table) {
                    person.commands.ask_for_ratings(mode, players, &self.connection);
                    if self.wanted.is_default {
                        self.wanted.request = Request::Queue { mode };
                    }
                }
            }
        }
    }

    fn on_notice(&mut self, notice: Notice) -> Result<ControlFlow<()>> {
        let grace = Some(self.grace).filter(|_| !self.has_cover());
        match (notice, self.player.person()) {
            (Notice::Welcome(welcome), person) => {
                let Welcome { name, place, grace_ms, missed, abandoned, table, .. } = *welcome;
                if std::mem::replace(&mut self.name, name).is_empty() {
                    Visit { server: self.address.typed.clone(), name: self.name.clone() }
                        .remember(person.is_none());
                }
                person.into_iter().for_each(|person| person.commands.forget_requests());
                self.grace = Duration::from_millis(grace_ms);
                if place != Place::Game {
                    let is_undecided = table.is_some_and(|table| table.undecided.contains(&self.name));
                    return self.on_welcome_outside_a_game(place, is_undecided, missed, abandoned);
                }
                (self.table, self.wanted.fills) = (table, Vec::new());
                self.console.say(&tr!("you-have-your-seat-back"));
            }
            (Notice::Queued { mode, waiting }, person) => {
                if person.is_some() || self.games_played == 0 {
                    self.console.say(&tr!("in-the-queue", mode, count = waiting, seats = mode.seat_count()));
                }
                self.begin_waiting(waiting < mode.seat_count());
            }
            (Notice::PrivateTable(_), _) if self.expects_old_table => self.expects_old_table = false,
            (Notice::PrivateTable(table), _) => self.on_table(table),
            (Notice::Presence { seat, connected }, Some(person)) => {
                person.show_presence(seat, connected, grace, &mut self.console)
            }
            (Notice::Cover { seat, covered }, Some(person)) => {
                person.show_cover(seat, covered, &mut self.console)
            }
            (notice @ (Notice::Chat { .. } | Notice::Who { .. } | Notice::Ladder { .. }), Some(person)) => {
                person.commands.show(&notice, &mut self.console);
            }
            (Notice::Rejected { detail, .. }, _) => self.console.say(&shortened(&detail, 400)),
            (Notice::Error(refusal), _) => self.on_refusal(&refusal)?,
            (Notice::Result { standing, rating_change, tally, transcript, .. }, person) => {
                standing
                    .iter()
                    .for_each(|standing| self.console.say(&rating_text(standing, rating_change, true)));
                if let Some((wins, person)) = tally.zip(person) {
                    self.console.say(&tally_text(&wins, person.human.log.narrator()));
                }
                self.record_game(&transcript, true)?;
                return self.offer_another_game(standing.is_none());
            }
            _ => {}
        }
        CONTINUE
    }

    fn on_refusal(&mut self, refusal: &Refusal) -> Result<()> {
        let ends_the_game = matches!(refusal.code, RefusalCode::Abandoned | RefusalCode::ServerFailed);
        match self.player.person() {
            // Around a reconnection, we may ask for a game twice.
            _ if refusal.code == RefusalCode::InGame => {}
            Some(person) if person.commands.have_been_used && !ends_the_game => {
                self.console.say(&refusal_text(refusal))
            }
            _ => return Err(refusal_error(refusal)),
        }
        Ok(())
    }

    fn on_table(&mut self, table: TableState) {
        self.fills_awaited = self.fills_awaited.saturating_sub(1) + self.wanted.fills.len();
        self.wanted.fills.drain(..).for_each(|fill| self.connection.request(&fill));
        let seating =
            Seating { table: &table, previous: self.table.as_ref(), fills_awaited: self.fills_awaited };
        seating.show(&self.address, &self.name, &mut self.console);
        if !table.undecided.contains(&self.name) {
            self.begin_waiting(seating.has_room());
        }
        (self.table, self.is_placed) = (Some(table), true);
    }

    /// We are in a queue or at a table, with nothing to decide.
    fn begin_waiting(&mut self, may_be_long: bool) {
        let is_first = !std::mem::replace(&mut self.is_placed, true);
        let Some(person) = self.player.person() else { return };
        person.human.enter(Stage::Waiting, &mut self.console);
        if is_first && may_be_long {
            self.console.say(&tr!("while-you-wait"));
        }
    }

    /// `welcome` comes after each login, so also after a reconnection.
    fn on_welcome_outside_a_game(
        &mut self,
        place: Place,
        is_undecided: bool,
        missed: Option<StoredGame>,
        abandoned: Option<u64>,
    ) -> Result<ControlFlow<()>> {
        let was_playing = self.game.take().is_some();
        match (missed, abandoned) {
            (Some(StoredGame { game, transcript }), _) => {
                self.console.say(&missed_game_text(game, &self.name, &transcript));
                self.record_game(&transcript, was_playing)?;
            }
            (None, Some(game)) => self.console.say(&tr!("game-was-abandoned", game)),
            (None, None) if was_playing => self.console.say(&tr!("game-is-gone")),
            (None, None) => {}
        }
        let is_at_a_table = place == Place::PrivateTable;
        let stays = is_at_a_table && (self.table.is_some() || self.wanted.is_default || was_playing);
        self.fills_awaited = 0;
        self.expects_old_table = is_at_a_table && !stays;
        let is_deciding =
            self.player.person().is_some_and(|it| matches!(it.human.stage(), Stage::AnotherGame(_)));
        match stays {
            false if self.table.is_some() => return Err(Error::Host(tr!("table-has-closed"))),
            _ if was_playing => return self.offer_another_game(stays),
            _ if is_deciding => {}
            true if is_undecided && self.player.person().is_some() => return self.offer_another_game(true),
            true => self.connection.request(&Request::Rematch),
            false => self.connection.request(&self.wanted.request),
        }
        CONTINUE
    }

    /// Tells a person of a long wait or a short clock, and acts on what they have typed.
    fn attend_to_person(&mut self) -> Result<ControlFlow<()>> {
        let has_cover = self.has_cover();
        let Some(person) = self.player.person().filter(|_| self.is_placed) else { return CONTINUE };
        let state = person.human.log.narrator().state();
        if self.game.as_mut().is_some_and(CurrentGame::take_long_wait) && state.to_move != state.seat {
            self.console.say(&tr!("waiting-for", name = person.human.name_of(state.to_move)));
        }
        person.warn_if_time_is_short(has_cover, &mut self.console);
        let Some(input) = self.console.poll(&person.human.question())? else { return CONTINUE };
        if person.is_covered && matches!(input, Input::Line(_)) {
            self.connection.request(&Request::Back);
        }
        let turn_id = person.human.turn().map(|turn| turn.own.id);
        match (person.human.answer(input, &mut self.console), turn_id) {
            (Some(Decision::Play(chosen)), Some(id)) => self.reply(id, Ok(chosen.into())),
            (Some(Decision::Resign), Some(id)) => {
                person.human.enter(Stage::Waiting, &mut self.console);
                self.reply(id, Err(Fault::resigned()));
            }
            (Some(Decision::Resign), None) => {
                self.connection.send(to_line(&serde_json::json!({"type": "resign"})));
                self.console.say(&tr!("you-will-resign"));
            }
            (Some(Decision::Continue), _) => {
                person.human.enter(Stage::Waiting, &mut self.console);
                self.connection.request(self.wanted.next_request());
            }
            (Some(Decision::Save(path)), _) => person.save_copy(&path, &mut self.console),
            (Some(Decision::Lobby(word, rest)), _) => {
                let (is_in_game, has_just_played) =
                    (self.game.is_some(), matches!(person.human.stage(), Stage::AnotherGame(_)));
                let here = Whereabouts {
                    connection: &self.connection,
                    address: &self.address,
                    name: &self.name,
                    is_in_game,
                    has_company: is_in_game || has_just_played || self.table.is_some(),
                    table: &mut self.table,
                    wanted: &mut self.wanted,
                };
                person.commands.run(word, &rest, here, &mut self.console);
            }
            (Some(Decision::Quit), _) => return QUIT,
            _ => {}
        }
        CONTINUE
    }

    /// A game `is_of_this_visit` unless an earlier `join` began it.
    fn record_game(&mut self, transcript: &str, is_of_this_visit: bool) -> Result<()> {
        if let Some(person) = self.player.person() {
            person.keep_game(&self.server.0, &self.name, transcript, &mut self.console);
        }
        self.games_played += u64::from(is_of_this_visit);
        self.log.as_mut().filter(|_| is_of_this_visit).map_or(Ok(()), |log| log.append(transcript.as_bytes()))
    }

    fn offer_another_game(&mut self, is_private: bool) -> Result<ControlFlow<()>> {
        (self.game, self.wanted.is_rematch) = (None, is_private);
        match &mut self.player {
            LocalPlayer::Person(person) => {
                let question = tr!(if is_private { "a-rematch" } else { "another-game" });
                person.human.enter(Stage::AnotherGame(question), &mut self.console);
            }
            LocalPlayer::Bot(bot) if self.games_played >= bot.games_wanted => return QUIT,
            LocalPlayer::Bot(bot) => {
                bot.start().map(|_| self.connection.request(self.wanted.next_request()))?
            }
        }
        CONTINUE
    }
}

fn reply_line(turn_id: u32, answer: Result<Attempt, Fault>) -> Vec<u8> {
    match answer {
        Err(Fault { reason, detail }) if reason != Reason::Resigned => {
            to_line(&BotFailure { id: Some(turn_id), reason, detail })
        }
        answer => {
            let mut line = Vec::new();
            write_reply(&mut line, turn_id, &answer);
            line
        }
    }
}
