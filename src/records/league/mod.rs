//! What a league keeps in its folder, and the results that are worked out from it.

mod folder;
mod history;
mod results;
mod table;

pub use folder::{LeagueFolder, LeagueSettings, file_stem};
pub use history::{History, Standing, Update, latest_ranking};
pub use results::{BrokenBot, Highlight, HighlightKind, LeagueResults, ResultsFold};
pub use table::TableFile;
