//! How a caller cancels a search.

/// A long search calls this now and then, and gives up once it returns true.
pub type StopCheck<'a> = &'a dyn Fn() -> bool;

pub const NEVER_STOP: StopCheck = &|| false;
