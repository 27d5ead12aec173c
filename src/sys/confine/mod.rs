//! Keeps a child process, and all that it starts, away from files and processes that are not its own.

// What the restrictions say is read only where they can be applied.
#![cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    allow(dead_code)
)]

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(all(unix, not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))))]
#[path = "unsupported.rs"]
mod system;
#[cfg(windows)]
#[path = "windows.rs"]
mod system;

mod restrictions;
mod secrets;
mod trail;

pub use restrictions::{Restrictions, Rewritten, Walls};
pub use secrets::{Secrets, is_own_output};
#[cfg(unix)]
pub(super) use system::restrict;
#[cfg(windows)]
pub(super) use system::withhold;
pub use system::{obstacle, seal_own_process};
pub use trail::{Denial, Trail};
