//! A hint and a review, as text for a player.

use anstyle::Style;

use super::board::{board, marked_move};
use super::style::OutputStyle;
use crate::ai::position::position_line;
use crate::ai::{Choice, Graded};
use crate::game::{Move, SeatState};
use crate::language::{decimal, percentage, tr};
use crate::sys::shell;
use crate::table::client::Hint;
use crate::table::narration::{EndNames, Narrator, advice, move_name};
use crate::table::review::Review;

/// How a review offers to play a position again.
#[derive(Clone, Copy)]
pub enum RetryBy {
    /// `retry N` at the prompt.
    Command,
    /// `dekabes play --position`.
    Shell,
}

/// The position comes last, and is not wrapped, so that it can be copied as one line.
pub fn hint(hint: &Hint, style: OutputStyle) -> String {
    let marked = |best: &Graded| marked_move(&SeatState::at(&hint.turn), best.candidate, style) + "\n";
    format!(
        "{}{}\n{}{}",
        hint.moves.first().map(marked).unwrap_or_default(),
        style.wrap(&hint.advice),
        ranking(&hint.moves, None, style),
        position_line(&hint.turn)
    )
}

/// `narrator` gives the seats' names.
pub fn review(review: &Review, narrator: &Narrator, retry_by: RetryBy, style: OutputStyle) -> String {
    let good_choices = review.good_choices();
    let mut lead = advice::review_summary(review, &narrator.name(review.seat));
    if !review.choices.is_empty() {
        lead += &format!("\n{}", tr!("review-legend"));
    }
    let mut parts = vec![style.wrap(&lead)];
    for (number, choice) in (1..).zip(review.mistakes()) {
        parts.push(mistake(number, choice, narrator, retry_by, style));
    }
    if !good_choices.is_empty() {
        let mut rows = vec![style.wrap(&tr!("review-good-choices"))];
        for choice in good_choices {
            rows.push(style.hang("  ", &advice::good_choice(choice, EndNames::LeftAndRight), 4));
            rows.extend(choice.note.as_ref().map(|note| style.quote(note, "    ")));
        }
        parts.push(rows.join("\n"));
    }
    // A terminal shows only the end of a long text, so there the summary and the worst mistake come last.
    if style.height.is_some() {
        parts.reverse();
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
    let Choice { position, played, moves, .. } = choice;
    let heading = style.paint(Style::new().bold(), &advice::mistake_title(number, choice));
    let advice = advice::mistake_advice(choice, EndNames::LeftAndRight);
    let line = position_line(position);
    // Small tiles keep a review short enough to read.
    let table =
        board(&narrator.at(position), position.legal().tiles(), OutputStyle { height: None, ..style });
    let retry = match retry_by {
        _ if position.mode().seats().any(|seat| position.has_forfeited(seat)) => String::new(),
        RetryBy::Command => format!("\n{}", style.wrap(&tr!("retry-by-command", number))),
        RetryBy::Shell => {
            let command = shell::line(&["dekabes", "play", "--position", &line].map(String::from));
            format!("\n{}\n  {command}", style.wrap(&tr!("retry-by-shell")))
        }
    };
    let ranking = ranking(moves, Some(*played), style);
    let note = choice.note.as_ref().map(|note| style.quote(note, "  ") + "\n").unwrap_or_default();
    format!("{}\n{table}\n{note}{}\n{ranking}  {line}{retry}", style.wrap(&heading), style.wrap(&advice))
}

/// A row for each move: its chances, and how far its chance of the game is behind the first's.
fn ranking(moves: &[Graded], played: Option<Move>, style: OutputStyle) -> String {
    let titles = vec![String::new(), tr!("column-round"), tr!("column-game"), tr!("column-loss")];
    let row = |(place, graded): (usize, &Graded)| {
        let points = |chance: f64| decimal(100.0 * chance, 1);
        let (loss, margin) = match place {
            0 => (tr!("best"), String::new()),
            _ if graded.is_as_good_as_the_best() => (tr!("the-same"), String::new()),
            _ if graded.loss < 0.0005 => (format!("<{}", points(0.001)), String::new()),
            _ => (format!("-{}", points(graded.loss)), format!("+/- {}", points(graded.loss_margin))),
        };
        let star = if played == Some(graded.candidate) { '*' } else { ' ' };
        let name = format!("{star} {}", move_name(graded.candidate));
        vec![name, percentage(graded.round_chance, 0), percentage(graded.value, 1), loss, margin]
    };
    let mut rows = vec![titles];
    rows.extend(moves.iter().enumerate().map(row));
    style.table(&rows, 1, &[4, 2])
}
