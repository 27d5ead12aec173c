//! All that people read and type: narration, the terminal, the online client, tables of results and pages.

pub mod columns;
pub mod league;
pub mod narration;
pub mod offline;
#[cfg(feature = "online")]
pub mod online;
mod page;
pub mod replay;
mod shell;
pub mod standings;
mod table;
pub mod terminal;
mod tuning;
#[cfg(feature = "online")]
pub mod web;

pub use page::{PAGE_MARK, escaped};
pub use shell::shell_line;
