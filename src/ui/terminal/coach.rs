//! A hint and a review, as text for a player.

use anstyle::Style;

use super::board::board;
use super::style::OutputStyle;
use crate::ai::position::position_line;
use crate::ai::reasons::reason_to_prefer;
use crate::ai::{Choice, Graded, Severity};
use crate::game::{Move, Turn};
use crate::language::{decimal, listed, percentage, tr};
use crate::records::Review;
use crate::ui::narration::{Narrator, grade_name, move_name, reason_phrase};
use crate::ui::shell_line;

/// How a review offers to play a position again.
#[derive(Clone, Copy)]
pub enum RetryBy {
    /// `retry N` at the prompt.
    Command,
    /// `dekabes play --position`.
    Shell,
}

/// `moves` are best first.
pub fn hint(turn: &Turn, moves: &[Graded], style: OutputStyle) -> String {
    let Some(best) = moves.first() else { return tr!("no-hint") };
    let rival = moves.get(1).map(|second| second.candidate);
    let mut lead = tr!("hint", play = move_name(best.candidate), chance = percentage(best.round_chance, 0));
    lead.extend(rival.and_then(|rival| why(turn, best.candidate, rival)).map(|why| format!(" {why}")));
    if moves.get(1).is_some_and(|second| !second.is_mistake()) {
        let close = moves[1..].iter().filter(|it| !it.is_mistake()).map(|it| move_name(it.candidate));
        lead = format!("{lead} {}", tr!("hint-close", plays = listed(close, "or")));
    }
    format!("{}\n{}", style.wrap(&lead), ranking(moves, None, style).trim_end())
}

/// `narrator` gives the seats' names.
pub fn review(review: &Review, narrator: &Narrator, retry_by: RetryBy, style: OutputStyle) -> String {
    let (mistakes, name) = (review.mistakes(), narrator.name(review.seat));
    let choices = tr!("choice-count", count = review.choices.len());
    let mistake_count = tr!("mistake-count", count = mistakes.len());
    let mut lead =
        tr!("review-title", game = review.game, seat = review.seat, name, choices, mistakes = mistake_count);
    lead.extend(
        review.accuracy.share().map(|share| format!("\n{}", tr!("accuracy", share = percentage(share, 0)))),
    );
    if !review.choices.is_empty() {
        lead = format!("{lead}\n{}", tr!("review-legend"));
    }
    let mut parts = vec![style.wrap(&lead)];
    parts.extend(
        (1..).zip(mistakes).map(|(number, choice)| mistake(number, choice, narrator, retry_by, style)),
    );
    if let rest @ [_, ..] = &review.choices[mistakes.len()..] {
        let rows: String =
            rest.iter().map(|choice| format!("\n{}", style.hang("  ", &good_choice(choice), 4))).collect();
        parts.push(format!("{}{rows}", style.wrap(&tr!("review-good-choices"))));
    }
    parts.join("\n\n")
}

fn mistake(
    number: usize,
    choice: &Choice,
    narrator: &Narrator,
    retry_by: RetryBy,
    style: OutputStyle,
) -> String {
    let Choice { round, turn, position, played, moves, .. } = choice;
    let grade = grade_name(choice.grade.unwrap_or(Severity::Mistake));
    let heading = style.paint(Style::new().bold(), &tr!("mistake-title", number, grade, round, turn));
    let (best, line) = (moves[0], position_line(position));
    let mut advice = tr!(
        "mistake-advice",
        played = move_name(*played),
        chance = percentage(round_chance_of(choice), 0),
        best = move_name(best.candidate),
        best_chance = percentage(best.round_chance, 0),
    );
    advice.extend(why(position, best.candidate, *played).map(|why| format!(" {why}")));
    // Small tiles keep a review short enough to read.
    let table =
        board(&narrator.at(position), position.legal().tiles(), OutputStyle { height: None, ..style });
    let retry = match retry_by {
        _ if position.mode().seats().any(|seat| position.has_forfeited(seat)) => String::new(),
        RetryBy::Command => format!("\n{}", style.wrap(&tr!("retry-by-command", number))),
        RetryBy::Shell => {
            let command = shell_line(&["dekabes", "play", "--position", &line].map(String::from));
            format!("\n{}\n  {command}", style.wrap(&tr!("retry-by-shell")))
        }
    };
    let ranking = ranking(moves, Some(*played), style);
    format!("{}\n{table}\n{}\n{ranking}  {line}{retry}", style.wrap(&heading), style.wrap(&advice))
}

fn good_choice(choice: &Choice) -> String {
    let (play, chance) = (move_name(choice.played), percentage(round_chance_of(choice), 0));
    tr!("good-choice", round = choice.round, turn = choice.turn, play, chance)
}

fn round_chance_of(choice: &Choice) -> f64 {
    choice.moves.iter().find(|graded| graded.candidate == choice.played).map_or(0.0, |it| it.round_chance)
}

fn why(turn: &Turn, better: Move, worse: Move) -> Option<String> {
    reason_to_prefer(turn, better, worse).map(|reason| reason_phrase(reason, turn.mode()))
}

/// A row for each move: its chances, and how far its chance of the game is behind the first's.
fn ranking(moves: &[Graded], played: Option<Move>, style: OutputStyle) -> String {
    let titles = ["column-round", "column-game", "column-loss"].map(|id| tr!(id));
    let row = |(place, graded): (usize, &Graded)| {
        let points = |chance: f64| decimal(100.0 * chance, 1);
        let (loss, margin) = match place {
            0 => (tr!("best"), String::new()),
            _ if graded.loss + graded.loss_margin < 0.0005 => (tr!("the-same"), String::new()),
            _ => (format!("-{}", points(graded.loss)), format!("+/- {}", points(graded.loss_margin))),
        };
        let star = if played == Some(graded.candidate) { '*' } else { ' ' };
        let name = format!("{star} {}", move_name(graded.candidate));
        vec![name, percentage(graded.round_chance, 0), percentage(graded.value, 1), loss, margin]
    };
    let rows =
        std::iter::once([&[String::new()], &titles[..]].concat()).chain(moves.iter().enumerate().map(row));
    style.table(&rows.collect::<Vec<_>>(), 1, &[4, 2])
}
