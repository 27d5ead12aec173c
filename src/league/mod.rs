//! `dekabes league`: its entrants, its folder, its tables and its site.

mod field;
mod folder;
mod history;
mod lineage;
mod play;
mod private;
mod results;
mod settings;
pub mod site;
mod table;
mod table_file;
mod table_games;
mod tables;
mod text;
mod update;

pub use field::Listed;
pub use folder::LeagueFolder;
pub use history::History;
pub use settings::LeagueSettings;
pub use update::{LeaguePlan, play_league};
