//! The texts of `score` and `unseen`.

use crate::game::{Pip, PublicState, TileSet};
use crate::language::tr;
use crate::table::narration::{Narrator, tiles};

pub fn score(narrator: &Narrator) -> String {
    let state = narrator.state();
    let PublicState { mode, rules, round, score, .. } = &state.public;
    let row = |side| {
        format!(
            "\n  {}",
            tr!("label-and-value", label = narrator.side_name(side), value = state.streak(side))
        )
    };
    format!(
        "{}{}",
        tr!("score", round, stake = score.stake, target = rules.target),
        mode.sides().map(row).collect::<String>()
    )
}

pub fn unseen(unseen: TileSet) -> String {
    let rows = Pip::all()
        .map(|pip| (pip, unseen & TileSet::carrying(pip)))
        .filter(|(_, carrying)| !carrying.is_empty())
        .map(|(number, carrying)| {
            format!("\n  {}", tr!("unseen-with-number", number, tiles = tiles(carrying)))
        });
    format!("{}{}", tr!("unseen", tiles = tr!("tile-count", count = unseen.len())), rows.collect::<String>())
}
