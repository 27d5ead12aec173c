//! A review, as text.

use crate::ai::{Choice, Graded};
use crate::game::Move;
use crate::records::Review;
use crate::text::{count, printable};
use crate::ui::columns::{columns, percent};
use crate::ui::narration::tiles;

pub fn review(review: &Review) -> String {
    let (mistakes, rest): (Vec<&Choice>, Vec<&Choice>) =
        review.choices.iter().partition(|choice| choice.mistake);
    let (name, choices) = (printable(&review.name), count(review.choices.len(), "real choice"));
    let mut text = format!(
        "Game {}, seat {} ({name}): {choices}, {}.\n",
        review.game,
        review.seat,
        count(mistakes.len(), "mistake")
    );
    if !review.choices.is_empty() {
        text += "Values are chances to win the game, from what this seat knew. * was played.\n";
    }
    for (title, choices) in [("Mistakes, costliest first", mistakes), ("Best, or too close to call", rest)] {
        if !choices.is_empty() {
            text += &format!("\n{title}:\n");
            text.extend(choices.into_iter().map(choice));
        }
    }
    text
}

fn choice(choice: &Choice) -> String {
    let ends = choice.ends.map_or("opening".to_owned(), |[left, right]| format!("ends {left} and {right}"));
    let moves = ranking(&choice.moves, Some(choice.played));
    format!("\nRound {}, turn {}, {ends}, holding {}\n{moves}", choice.round, choice.turn, tiles(choice.hand))
}

/// A line for each move, with its value and how far it is behind the first.
pub fn ranking(moves: &[Graded], played: Option<Move>) -> String {
    let row = |(place, graded): (usize, &Graded)| {
        vec![
            format!("  {} {}", if played == Some(graded.candidate) { '*' } else { ' ' }, graded.candidate),
            format!("{} +/- {:.1}", percent(graded.value), 100.0 * graded.margin),
            match place {
                0 => "best".to_owned(),
                _ if graded.loss + graded.loss_margin < 0.0005 => "the same".to_owned(),
                _ => format!("-{:.1} +/- {:.1}", 100.0 * graded.loss, 100.0 * graded.loss_margin),
            },
        ]
    };
    columns(&moves.iter().enumerate().map(row).collect::<Vec<_>>(), 1)
}
