//! What the coach says, in the player's language.

use super::wording::EndNames;
use crate::ai::reasons::{MoveReason, reason_to_prefer};
use crate::ai::{Choice, Graded, Severity};
use crate::game::{Mode, Move, Turn};
use crate::language::{listed, percentage, tr};
use crate::table::review::Review;

/// `moves` are best first.
pub fn hint(turn: &Turn, moves: &[Graded], end_names: EndNames) -> String {
    let Some((best, others)) = moves.split_first() else { return tr!("no-hint") };
    let name = |graded: &Graded| end_names.move_name(graded.candidate, turn.ends());
    let close: Vec<String> = others.iter().filter(|it| !it.is_mistake()).map(name).collect();
    let reason = match others.first() {
        Some(second) => why(turn, best.candidate, second.candidate).unwrap_or_else(|| tr!("reason-by-trial")),
        None => tr!("reason-only-move"),
    };
    let mut sentences =
        vec![tr!("hint", play = name(best), chance = percentage(best.round_chance, 0)), reason];
    if !close.is_empty() {
        sentences.push(tr!("hint-close", plays = listed(&close, "or")));
    }
    sentences.join(" ")
}

/// The counts and the accuracy. `name` is what to call the seat.
pub fn review_summary(review: &Review, name: &str) -> String {
    let choices = tr!("choice-count", count = review.choices.len());
    let mistakes = tr!("mistake-count", count = review.mistakes().len());
    let title = tr!("review-title", game = review.game, seat = review.seat, name, choices, mistakes);
    match review.accuracy.share() {
        Some(share) => format!("{title}\n{}", tr!("accuracy", share = percentage(share, 0))),
        None => title,
    }
}

pub fn mistake_title(number: usize, choice: &Choice) -> String {
    let grade = tr!(match choice.grade {
        Some(Severity::Inaccuracy) => "grade-inaccuracy",
        Some(Severity::Mistake) | None => "grade-mistake",
        Some(Severity::Blunder) => "grade-blunder",
    });
    tr!("mistake-title", number, grade, round = choice.round, turn = choice.turn)
}

/// What was played, what was best, and why.
pub fn mistake_advice(choice: &Choice, end_names: EndNames) -> String {
    let move_name = |played| end_names.move_name(played, choice.position.ends());
    let best = &choice.moves[0];
    let advice = tr!(
        "mistake-advice",
        played = move_name(choice.played),
        chance = round_chance_of(choice),
        best = move_name(best.candidate),
        best_chance = percentage(best.round_chance, 0),
    );
    match why(&choice.position, best.candidate, choice.played) {
        Some(reason) => format!("{advice} {reason}"),
        None => advice,
    }
}

pub fn good_choice(choice: &Choice, end_names: EndNames) -> String {
    let play = end_names.move_name(choice.played, choice.position.ends());
    tr!("good-choice", round = choice.round, turn = choice.turn, play, chance = round_chance_of(choice))
}

fn round_chance_of(choice: &Choice) -> String {
    let played = choice.moves.iter().find(|graded| graded.candidate == choice.played);
    percentage(played.map_or(0.0, |it| it.round_chance), 0)
}

fn why(turn: &Turn, better: Move, worse: Move) -> Option<String> {
    reason_to_prefer(turn, better, worse).map(|reason| reason_phrase(reason, turn.mode()))
}

/// A sentence about the move that has just been named.
fn reason_phrase(reason: MoveReason, mode: Mode) -> String {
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
