//! All that people read and type: narration, the terminal, the online client, tables of results and pages.

pub mod columns;
pub mod narration;
pub mod offline;
#[cfg(feature = "online")]
pub mod online;
mod page;
pub mod replay;
pub mod standings;
pub mod terminal;

pub use page::PAGE_MARK;
