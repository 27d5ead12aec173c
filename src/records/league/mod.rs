//! What a league keeps in its folder, and the results that are worked out from it.

mod folder;
mod history;
mod lineage;
mod results;
mod settings;
mod table;
mod table_file;

pub use folder::{LeagueFolder, file_stem};
pub use history::{History, Standing, Update};
pub use lineage::Known;
pub use results::{BrokenBot, Highlight, HighlightKind, LeagueResults, ResultsFold};
pub use settings::LeagueSettings;
pub use table::TableGames;
pub use table_file::{OnDamage, TableFile};
