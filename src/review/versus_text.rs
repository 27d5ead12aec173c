//! A comparison of two bots' choices, as text for their author.

use super::bot_text::{note_lines, sample_line};
use super::versus::{Difference, Versus, VersusReview};
use crate::text::{count, printable};

/// Each position's file is named if `names_files`.
pub fn versus_review(review: &VersusReview, names_files: bool) -> String {
    let VersusReview { games, games_in_logs, seed, versus, .. } = review;
    let Versus { choices, differ, gain, .. } = *versus;
    let logged = printable(&review.name);
    let other = printable(&versus.name) + if versus.name == review.name { " (asked now)" } else { "" };
    let mut text = format!(
        "{other} plays another move at {differ} of {logged}'s {}, in {games} of {}.\n",
        count(choices, "real choice"),
        count(games_in_logs, "game"),
    );
    text += &sample_line(*games, *games_in_logs, *seed);
    if differ == 0 {
        return text;
    }
    let per_game = choices as f64 / *games as f64;
    for (label, scale, decimals) in
        [("Its gain per choice", 100.0, 3), ("Added up over a game", 100.0 * per_game, 1)]
    {
        let points = |chance: f64| format!("{:+.decimals$}", scale * chance);
        let interval = versus.interval.map_or("too few games for an interval".to_owned(), |[low, high]| {
            format!("95% interval {} to {}", points(low), points(high))
        });
        text += &format!("\n{label}: {} ({interval})", points(gain));
    }
    text += "\nGains are in percentage points of the chance to win the game.\n\n";
    text += &match versus.interval {
        Some([low, _]) if low > 0.0 => format!("{other} chooses better."),
        Some([_, high]) if high < 0.0 => format!("{logged} chooses better."),
        _ => "Neither is shown to choose better.".to_owned(),
    };
    text += " That is `expert`'s judgement, and a match has the last word.\n";
    for (name, differences) in [(&other, &versus.better), (&logged, &versus.worse)] {
        if !differences.is_empty() {
            text += &format!("\nWhere {name} is better:\n");
        }
        text.extend(differences.iter().map(|it| difference(it, [&logged, &other], names_files)));
    }
    text
}

fn difference(difference: &Difference, [logged, other]: [&str; 2], names_file: bool) -> String {
    let Difference { file, game, seat, round, turn, position, played, instead, gain, margin, .. } =
        difference;
    let file = if names_file { format!(" of {}", printable(file)) } else { String::new() };
    format!(
        "\nGame {game}{file}, seat {seat}, round {round}, turn {turn}\n  {position}\n  \
         {logged} played {played}\n{}  {other} plays {instead}: {:+.1} +/- {:.1}\n{}",
        note_lines(difference.note.as_ref(), "  "),
        100.0 * gain,
        100.0 * margin,
        note_lines(difference.instead_note.as_ref(), "  "),
    )
}
