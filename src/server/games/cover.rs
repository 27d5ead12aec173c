//! A turn at a table where a built-in covers for anyone who is slow or gone.

use tokio::time::timeout;

use super::attendance::Attendance;
use super::broadcast::Broadcast;
use super::client_seat::{ClientSeat, NoMove};
use crate::ai::Builtin;
use crate::bots::Clock;
use crate::game::{Attempt, Fault, Turn};
use crate::server::settings::Settings;

pub const COVER: Builtin = Builtin::Smart;

pub enum CoveredTurn {
    Answered(Result<Attempt, Fault>),
    /// [`COVER`] must play.
    Covered,
    /// Everyone has been gone for the idle time.
    Abandoned,
}

pub async fn ask_with_cover(
    client: &mut ClientSeat,
    broadcast: &Broadcast,
    turn: &Turn<'_>,
    clock: Clock,
    settings: &Settings,
) -> CoveredTurn {
    let (seat, mut attendance) = (turn.seat(), broadcast.watch_attendance());
    // Nobody is kept waiting longer for a lost connection than for a move.
    let grace = settings.grace.min(clock.allowance().unwrap_or(settings.grace));
    loop {
        let is_covered = async { attendance.wait_for(|it| it.should_cover_at_once(seat)).await.is_ok() };
        tokio::select! {
            biased;
            true = is_covered => return CoveredTurn::Covered,
            answer = client.ask(turn.clone(), clock, grace) => if !matches!(answer, Err(NoMove::Late(_))) {
                return CoveredTurn::Answered(answer.map_err(NoMove::into_fault));
            },
        }
        if attendance.borrow().has_anyone() {
            broadcast.set_covered(seat, true);
            // Otherwise a reply that came a moment too late would leave its sender waiting for a turn for ever.
            if client.has_spoken() {
                broadcast.set_covered(seat, false);
            }
            return CoveredTurn::Covered;
        }
        if timeout(settings.idle_time, attendance.wait_for(Attendance::has_anyone)).await.is_err() {
            return CoveredTurn::Abandoned;
        }
    }
}
