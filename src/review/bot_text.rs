//! A bot's review and the expert's ranking, as text for its author.

use super::bot::{BotReview, Mistake};
use super::losses::Losses;
use crate::ai::position::position_line;
use crate::ai::{Choice, Graded};
use crate::game::{Move, Note, Seed};
use crate::table::terminal::OutputStyle;
use crate::text::columns::{columns, percent};
use crate::text::{count, printable};

/// How many of a bot's mistakes are shown.
const WORST_SHOWN: usize = 10;

/// Each mistake's file is named if `names_files`.
pub fn bot_review(review: &BotReview, names_files: bool) -> String {
    let BotReview { games, games_in_logs, seed, losses, .. } = review;
    let mut text = format!(
        "{}: {games} of {}, {}, {}.\n",
        printable(&review.name),
        count(games_in_logs, "game"),
        count(losses.choices, "real choice"),
        count(losses.mistakes, "mistake")
    );
    text += &sample_line(*games, *games_in_logs, *seed);
    if losses.choices == 0 {
        return text;
    }
    let interval = losses.interval.map_or("too few games for an interval".to_owned(), |bounds| {
        format!("95% interval {}", interval(bounds))
    });
    text += &format!(
        "\nLoss per choice: {} ({interval})\n\
         A loss is in percentage points of the chance to win the game, against the\n\
         expert's move. `expert` itself scores about 0.\n",
        points(losses.loss_per_choice)
    );
    let by_tiles = review.by_tiles_in_hand.iter().map(|row| (row.tiles.to_string(), &row.losses));
    text += &loss_table("tiles in hand", by_tiles, *games);
    let by_kind = review.by_kind.iter().map(|row| (row.kind.to_string().replace('_', " "), &row.losses));
    text += &loss_table("kind of move", by_kind, *games);
    if !review.worst.is_empty() {
        text += "\nThe worst positions. Values are chances to win the game. * was played.\n";
    }
    text.extend(review.worst.iter().take(WORST_SHOWN).map(|it| mistake(it, names_files)));
    text
}

/// Nothing if the sample has all the games.
pub fn sample_line(games: usize, games_in_logs: u64, seed: Seed) -> String {
    if (games as u64) < games_in_logs {
        format!("The games are a random sample (--seed {seed}). --games N takes more.\n")
    } else {
        String::new()
    }
}

fn loss_table<'a>(title: &str, groups: impl Iterator<Item = (String, &'a Losses)>, games: usize) -> String {
    let titles = [title, "choices", "mistakes", "per choice", "95% interval", "per game"].map(String::from);
    let rows = groups.map(|(label, losses)| {
        vec![
            label,
            losses.choices.to_string(),
            losses.mistakes.to_string(),
            points(losses.loss_per_choice),
            losses.interval.map_or("-".to_owned(), interval),
            points(losses.total_loss / games as f64),
        ]
    });
    format!("\n{}", columns(&std::iter::once(titles.to_vec()).chain(rows).collect::<Vec<_>>(), 1))
}

fn points(chance: f64) -> String {
    // Adding zero turns a rounded -0.00 into 0.00.
    format!("{:.2}", (1e4 * chance).round() / 100.0 + 0.0)
}

fn interval([low, high]: [f64; 2]) -> String {
    format!("{} to {}", points(low), points(high))
}

fn mistake(Mistake { file, game, seat, choice, .. }: &Mistake, names_file: bool) -> String {
    let Choice { round, turn, .. } = choice;
    let file = if names_file { format!(" of {}", printable(file)) } else { String::new() };
    let position = position_line(&choice.position);
    let moves = ranking(&choice.moves, Some(choice.played));
    let note = note_lines(choice.note.as_ref(), "  ");
    format!("\nGame {game}{file}, seat {seat}, round {round}, turn {turn}\n  {position}\n{moves}{note}")
}

/// Whole lines that start with `indent`, or nothing.
pub fn note_lines(note: Option<&Note>, indent: &str) -> String {
    note.map(|note| OutputStyle::default().quote(note, indent) + "\n").unwrap_or_default()
}

/// A line for each move, with its value and how far it is behind the first.
pub fn ranking(moves: &[Graded], played: Option<Move>) -> String {
    let row = |(place, graded): (usize, &Graded)| {
        vec![
            format!("  {} {}", if played == Some(graded.candidate) { '*' } else { ' ' }, graded.candidate),
            format!("{} +/- {:.1}", percent(graded.value), 100.0 * graded.margin),
            match place {
                0 => "best".to_owned(),
                _ if graded.is_as_good_as_the_best() => "the same".to_owned(),
                _ => format!("-{:.1} +/- {:.1}", 100.0 * graded.loss, 100.0 * graded.loss_margin),
            },
        ]
    };
    columns(&moves.iter().enumerate().map(row).collect::<Vec<_>>(), 1)
}
