//! The coach's reasons and grades, in the player's language.

use crate::ai::Severity;
use crate::ai::reasons::MoveReason;
use crate::game::Mode;
use crate::language::{listed, tr};

pub fn grade_name(grade: Severity) -> String {
    tr!(match grade {
        Severity::Inaccuracy => "grade-inaccuracy",
        Severity::Mistake => "grade-mistake",
        Severity::Blunder => "grade-blunder",
    })
}

/// A sentence about the move that has just been named.
pub fn reason_phrase(reason: MoveReason, mode: Mode) -> String {
    // In `draw` a seat shows what it lacks by drawing, and may yet draw a tile that fits.
    let can_draw = mode == Mode::Draw;
    match reason {
        MoveReason::KeepsDekabes => tr!("reason-keeps-dekabes"),
        MoveReason::StopsNextSeat(pips) if can_draw => {
            tr!("reason-next-has-none", numbers = listed(pips.iter(), "nor"))
        }
        MoveReason::StopsNextSeat(pips) => tr!("reason-next-must-pass", numbers = listed(pips.iter(), "and")),
        MoveReason::KeepsLastTilePlayable => tr!("reason-last-tile-fits"),
        MoveReason::OwnsEnd(number) => tr!("reason-owns-end", number),
        MoveReason::NextSeatLacks(numbers) if can_draw => tr!("reason-next-has-none", numbers),
        MoveReason::NextSeatLacks(number) => tr!("reason-next-passed", number),
        MoveReason::CoversForPartner(number) => tr!("reason-covers-for-partner", number),
        MoveReason::KeepsBothEnds => tr!("reason-keeps-both-ends"),
        MoveReason::ShedsDouble => tr!("reason-sheds-double"),
        MoveReason::ShedsHeaviest => tr!("reason-sheds-heaviest"),
    }
}
