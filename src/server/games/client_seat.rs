//! Waits for a client's move, through lost connections, until its time runs out or a built-in covers for it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::broadcast::{Broadcast, SeatConnection};
use crate::ai::Builtin;
use crate::bots::Clock;
use crate::game::{Attempt, Fault, Reason, Seat, Turn};
use crate::protocol::{History, Reply, parse_object, write_turn};
use crate::server::outbox::Outbox;
use crate::table::lobby::{BotFailure, Notice};

/// A client that reconnects has at least this long for its move, or the whole move time if that is shorter.
const TIME_ON_RETURN: Duration = Duration::from_secs(15);
const MAX_UNREAD_REPLIES: usize = 8;

/// The lobby's end of a client's seat, which it drops when the client leaves. None of its methods waits.
pub struct SeatHandle {
    broadcast: Arc<Broadcast>,
    seat: Seat,
    replies: mpsc::Sender<Vec<u8>>,
    has_resigned: watch::Sender<bool>,
}

impl SeatHandle {
    pub fn game_number(&self) -> u64 {
        self.broadcast.game_number()
    }

    pub fn has_forfeited(&self) -> bool {
        self.broadcast.has_forfeited(self.seat)
    }

    pub fn set_connection(&self, outbox: Option<Outbox>) {
        self.broadcast.set_connection(self.seat, outbox);
    }

    pub fn set_covered(&self, covered: bool) {
        self.broadcast.set_covered(self.seat, covered);
    }

    pub fn go_on(&self) {
        self.broadcast.go_on();
    }

    /// The line is dropped if it is out of turn, or if too many are unread. Even then it shows that the player is back.
    pub fn reply(&self, line: Vec<u8>) {
        let _ = self.replies.try_send(line);
        self.set_covered(false);
    }

    /// Out of turn, this takes effect at the seat's next turn.
    pub fn resign(&self) {
        self.has_resigned.send_replace(true);
        self.set_covered(false);
    }
}

/// Why a client has made no move.
#[derive(Debug, PartialEq, Eq)]
pub enum NoMove {
    Forfeit(Fault),
    /// It was slow or gone. That is a forfeit too, unless the table has cover.
    Late(Fault),
}

impl NoMove {
    pub fn into_fault(self) -> Fault {
        let (Self::Forfeit(fault) | Self::Late(fault)) = self;
        fault
    }
}

/// The game's end of a client's seat.
pub struct ClientSeat {
    is_person: bool,
    connection: watch::Receiver<SeatConnection>,
    replies: mpsc::Receiver<Vec<u8>>,
    has_resigned: watch::Receiver<bool>,
}

impl ClientSeat {
    pub fn new(broadcast: &Arc<Broadcast>, seat: Seat, is_person: bool) -> (Self, SeatHandle) {
        let (reply_sender, replies) = mpsc::channel(MAX_UNREAD_REPLIES);
        let (resign_sender, has_resigned) = watch::channel(false);
        let connection = broadcast.watch_connection(seat);
        let broadcast = Arc::clone(broadcast);
        let handle = SeatHandle { broadcast, seat, replies: reply_sender, has_resigned: resign_sender };
        (Self { is_person, connection, replies, has_resigned }, handle)
    }

    /// Whether the client has left the game, or has been disconnected for all of the `grace` time.
    pub fn is_gone(&self, grace: Duration) -> bool {
        let connection = self.connection.borrow();
        self.replies.is_closed() || (connection.outbox.is_none() && connection.since.elapsed() >= grace)
    }

    /// Whether it has sent a reply or a resignation that has not been read.
    fn has_spoken(&self) -> bool {
        !self.replies.is_empty() || *self.has_resigned.borrow()
    }

    /// Sends the turn, again after each reconnection, and waits for a legal move.
    pub async fn ask(
        &mut self,
        mut turn: Turn<'_>,
        mut clock: Clock,
        grace: Duration,
    ) -> Result<Attempt, NoMove> {
        // Whatever is unread was sent out of turn.
        while self.replies.try_recv().is_ok() {}
        let start = Instant::now();
        let move_time = clock.allowance().unwrap_or_default();
        // Reconnecting again and again must not make a turn last for ever.
        let latest = start + move_time + grace;
        let mut move_deadline = start + move_time;
        let mut deadline = latest;
        let mut outbox = None;
        self.connection.mark_changed();
        loop {
            let has_resigned = async { self.has_resigned.wait_for(|&it| it).await.is_ok() };
            tokio::select! {
                biased;
                true = has_resigned => return Err(NoMove::Forfeit(Fault::resigned())),
                Ok(()) = self.connection.changed() => {
                    let connection = self.connection.borrow_and_update().clone();
                    let now = Instant::now();
                    outbox = connection.outbox;
                    if let Some(outbox) = &outbox {
                        move_deadline = move_deadline.max(now + move_time.min(TIME_ON_RETURN)).min(latest);
                        deadline = move_deadline;
                        send_turn(outbox, &mut turn, clock.time_ms(), deadline.saturating_duration_since(now));
                    } else {
                        deadline = (connection.since + grace).min(latest);
                    }
                }
                Some(reply) = self.replies.recv() => match rule_on(&reply, &turn, self.is_person) {
                    Ruling::Play(attempt) => return Ok(attempt),
                    Ruling::Forfeit(fault) => return Err(NoMove::Forfeit(fault)),
                    // Otherwise a flood of bad replies could keep the timer below from ever being checked.
                    _ if Instant::now() >= deadline => break,
                    Ruling::Ignore => {}
                    Ruling::Reject { detail } => {
                        if let Some(outbox) = &outbox {
                            outbox.notify(&Notice::Rejected { id: turn.own.id, detail });
                        }
                    }
                },
                () = sleep_until(deadline) => break,
            }
        }
        Err(NoMove::Late(match outbox {
            Some(_) => clock.time_out(""),
            None => {
                Fault::new(Reason::Disconnect, format_args!("gone for {}", humantime::format_duration(grace)))
            }
        }))
    }
}

fn send_turn(outbox: &Outbox, turn: &mut Turn, most_ms: u32, time_left: Duration) {
    turn.own.time_ms = time_left.as_micros().div_ceil(1000).min(most_ms.into()) as u32;
    let mut line = Vec::new();
    write_turn(&mut line, turn, History::Sent);
    outbox.send(line);
}

pub const COVER: Builtin = Builtin::Smart;

pub enum CoveredTurn {
    Answered(Result<Attempt, Fault>),
    /// [`COVER`] must play.
    Covered,
    /// Nobody came back before the table closed.
    Abandoned,
}

/// Asks at a table where a built-in covers for anyone who is slow or gone.
pub async fn ask_with_cover(
    client: &mut ClientSeat,
    broadcast: &Broadcast,
    turn: &Turn<'_>,
    clock: Clock,
    grace: Duration,
) -> CoveredTurn {
    let seat = turn.seat();
    let mut attendance = broadcast.watch_attendance();
    // Nobody is kept waiting longer for a lost connection than for a move.
    let grace = grace.min(clock.allowance().unwrap_or(grace));
    loop {
        let is_covered = async { attendance.wait_for(|it| it.should_cover_at_once(seat)).await.is_ok() };
        tokio::select! {
            biased;
            true = is_covered => return CoveredTurn::Covered,
            answer = client.ask(turn.clone(), clock, grace) => if !matches!(answer, Err(NoMove::Late(_))) {
                return CoveredTurn::Answered(answer.map_err(NoMove::into_fault));
            },
        }
        if attendance.borrow().can_go_on_at(seat) {
            broadcast.set_covered(seat, true);
            // Otherwise a reply that came a moment too late would leave its sender waiting for a turn for ever.
            if client.has_spoken() {
                broadcast.set_covered(seat, false);
            }
            return CoveredTurn::Covered;
        }
        if !attendance.wait_for(|it| it.ends_the_wait_at(seat)).await.is_ok_and(|it| it.can_go_on_at(seat)) {
            return CoveredTurn::Abandoned;
        }
        // The others get time to come back too.
        broadcast.restart_grace();
    }
}

/// What a client's reply to a turn leads to.
enum Ruling {
    /// The move is legal.
    Play(Attempt),
    Forfeit(Fault),
    /// A person made a mistake, and may try again.
    Reject {
        detail: String,
    },
    /// It answers an earlier turn. A client that has reconnected cannot know whether its last answer arrived.
    Ignore,
}

fn rule_on(reply: &[u8], turn: &Turn, is_person: bool) -> Ruling {
    let id = parse_object::<Value>(reply).ok().and_then(|reply| reply["id"].as_u64());
    if id.is_some_and(|id| id < turn.own.id.into()) {
        return Ruling::Ignore;
    }
    match turn.judge_answer(Reply::parse(reply, turn)) {
        // Any note is dropped, since every player is given the game's transcript.
        Ok(chosen) => Ruling::Play(chosen.into()),
        Err(Fault { reason: Reason::IllegalMove | Reason::BadReply, detail }) if is_person => {
            Ruling::Reject { detail }
        }
        // An `error` reply may say how the client's own bot failed.
        Err(Fault { reason: reason @ Reason::ScriptError, detail }) => {
            let reason = parse_object(reply).map_or(reason, |failure: BotFailure| failure.reason);
            Ruling::Forfeit(Fault { reason, detail })
        }
        Err(fault) => Ruling::Forfeit(fault),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tokio::task::JoinHandle;
    use tokio::time::sleep;

    use super::*;
    use crate::bots::TimeControl;
    use crate::game::{Game, GameRng, Mode, RngKey, Rules};
    use crate::server::games::GameSetup;
    use crate::server::outbox::OutboxReceiver;
    use crate::server::participant::Participant;
    use crate::table::lobby::to_line;

    const SECOND: Duration = Duration::from_secs(1);

    fn seat() -> (ClientSeat, SeatHandle) {
        let setup = GameSetup {
            mode: Mode::Draw,
            rules: Rules::default(),
            table: None,
            move_ms: 0,
            has_cover: false,
            participants: vec![Participant::Builtin(COVER); 2],
            key: [0; 32],
        };
        ClientSeat::new(&Arc::new(Broadcast::new(1, &setup, vec![None; 2])), Seat::default(), true)
    }

    fn connect(handle: &SeatHandle) -> OutboxReceiver {
        let (outbox, receiver) = Outbox::new();
        handle.set_connection(Some(outbox));
        receiver
    }

    /// Asks for an opening move, with 60s for it and 30s of grace.
    fn ask(mut seat: ClientSeat) -> JoinHandle<Result<Attempt, Fault>> {
        let mut game = Game::new(Mode::Draw, Rules::default(), 1);
        game.advance(&mut GameRng::new(RngKey([0; 32]), 0, 0, None), |_| {});
        let clock = Clock::new(TimeControl { per_move: Some(60 * SECOND), ..TimeControl::default() });
        tokio::spawn(async move {
            seat.ask(Turn::of(&game, clock.time_ms()), clock, 30 * SECOND).await.map_err(NoMove::into_fault)
        })
    }

    async fn next_message(receiver: &mut OutboxReceiver) -> Value {
        loop {
            if let lines @ [_, ..] = &receiver.next().await.unwrap()[..] {
                return serde_json::from_slice(lines).unwrap();
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn reconnecting_gives_time_for_the_move_but_not_for_ever() {
        let (seat, handle) = seat();
        let mut receiver = connect(&handle);
        let asking = ask(seat);
        assert_eq!(next_message(&mut receiver).await["time_ms"], 60_000);
        for (seconds_later, time_ms) in [(20, 40_000), (35, 15_000), (14, 15_000), (14, 7_000)] {
            sleep(seconds_later * SECOND).await;
            assert_eq!(next_message(&mut connect(&handle)).await["time_ms"], time_ms);
        }
        assert_eq!(asking.await.unwrap().unwrap_err().reason, Reason::Timeout);
    }

    #[tokio::test(start_paused = true)]
    async fn the_grace_time_runs_from_the_disconnection() {
        let (seat, handle) = seat();
        let start = Instant::now();
        handle.set_connection(None);
        sleep(20 * SECOND).await;
        assert_eq!(ask(seat).await.unwrap().unwrap_err().reason, Reason::Disconnect);
        assert_eq!(start.elapsed().as_secs(), 30);
    }

    #[tokio::test(start_paused = true)]
    async fn a_resignation_out_of_turn_is_held() {
        let (seat, handle) = seat();
        handle.resign();
        assert_eq!(ask(seat).await.unwrap(), Err(Fault::resigned()));
    }

    #[tokio::test(start_paused = true)]
    async fn replies_out_of_turn_or_to_an_earlier_turn_are_ignored() {
        let (seat, handle) = seat();
        let mut receiver = connect(&handle);
        (0..20).for_each(|_| handle.reply(to_line(&json!({"type": "error"}))));
        let asking = ask(seat);
        let legal = next_message(&mut receiver).await["legal"][0].clone();
        handle.reply(to_line(&json!({"type": "error", "id": 0})));
        handle.reply(to_line(&legal));
        assert_eq!(json!(asking.await.unwrap().unwrap().tile), legal["tile"]);
    }

    #[test]
    fn an_id_may_be_written_as_a_float() {
        let mut game = Game::new(Mode::Draw, Rules::default(), 1);
        game.advance(&mut GameRng::new(RngKey([0; 32]), 0, 0, None), |_| {});
        let rule = |reply: &str| rule_on(reply.as_bytes(), &Turn::of(&game, 1000), false);
        assert!(matches!(rule(r#"{"id":0.0,"tile":[6,6]}"#), Ruling::Ignore));
        let failure = rule(r#"{"type":"error","id":1.0,"reason":"timeout","detail":""}"#);
        assert!(matches!(failure, Ruling::Forfeit(Fault { reason: Reason::Timeout, .. })));
    }
}
