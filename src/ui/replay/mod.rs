//! The replay page. Every ruling and sentence is worked out here, so the page only draws.

mod data;

use data::game_data;
use serde_json::{Value, json};

use crate::game::Viewer;
use crate::records::transcript::RecordedGame;

const SCRIPT: &str = concat!(
    include_str!("layout.js"),
    include_str!("sound.js"),
    include_str!("scene.js"),
    include_str!("table.js"),
    include_str!("motion.js"),
    include_str!("player.js"),
);

/// The page contains nothing that `viewer` could not see.
pub fn page(games: &[RecordedGame], round: Option<u32>, viewer: Viewer, note: Option<String>) -> String {
    let games: Vec<Value> = games.iter().map(|game| game_data(game, round, viewer)).collect();
    // Every `<` is escaped, so that a name such as `</script>` cannot end the data.
    let data =
        json!({"note": note, "seat": viewer.seat(), "games": games}).to_string().replace('<', "\\u003c");
    let (before, after) =
        include_str!("page.html").split_once("/*DATA*/").expect("the page has a place for data");
    let fill = |part: &str| {
        part.replacen("/*STYLE*/", include_str!("page.css"), 1).replacen("/*SCRIPT*/", SCRIPT, 1)
    };
    format!("{}\n{}{data}{}", super::PAGE_MARK, fill(before), fill(after))
}
