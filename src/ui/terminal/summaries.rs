//! The texts of `score`, `unseen` and `hint`.

use super::review::ranking;
use crate::ai::Graded;
use crate::game::{Pip, PublicState, TileSet};
use crate::text::count;
use crate::ui::narration::{Narrator, tiles};

pub fn score(narrator: &Narrator) -> String {
    let state = narrator.state();
    let PublicState { mode, rules, round, score, .. } = &state.public;
    let streaks: String = mode
        .sides()
        .map(|side| format!("\n  {}: {}", narrator.side_name(side), state.streak(side)))
        .collect();
    format!("Round {round}, stake {}. A streak of {} wins.{streaks}", score.stake, rules.target)
}

pub fn unseen(unseen: TileSet) -> String {
    let rows: Vec<String> = Pip::all()
        .map(|pip| (pip, unseen & TileSet::carrying(pip)))
        .filter(|(_, carrying)| !carrying.is_empty())
        .map(|(pip, carrying)| format!("  {pip}s: {}", tiles(carrying)))
        .collect();
    format!("You have not seen {}:\n{}", count(unseen.len(), "tile"), rows.join("\n"))
}

pub fn hint(moves: &[Graded]) -> String {
    let moves = ranking(moves, None);
    format!("Your chance to win the game, as the expert sees it from your seat:\n{}", moves.trim_end())
}
