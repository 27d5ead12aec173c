//! Child processes: starting them, waiting on their pipes, and making sure that none is left running.

mod child;
mod ending;
mod pipes;
mod reaper;
mod tree;

pub use child::{Child, SpawnFailure, die_with_parent};
pub use ending::Ending;
pub use pipes::{Pipes, wait_for_pipes};
pub use reaper::adopt_orphans;
pub(super) use reaper::kill_all;
pub use tree::ProcessTree;
