//! The operating system: files and encodings, the user's folders, processes, signals and sockets. It knows
//! nothing of dominoes.

mod allocator;
mod checksum;
mod compression;
pub mod confine;
mod error;
mod executable;
mod files;
pub mod folders;
mod input;
pub mod interrupt;
mod large_stack;
#[cfg(feature = "online")]
pub mod net;
pub mod own_binary;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "not_linux.rs")]
mod platform;
mod process;
mod random;
mod resources;
mod shell;
mod stopwatch;
pub mod terminal;
pub mod versioned;
mod waiting;

pub use allocator::{CountingAllocator, HeapUse};
pub use checksum::checksum;
pub use compression::{Codec, length_without_zeros};
pub use error::{Error, Result};
pub use executable::FileFormat;
use files::FileId;
pub use files::{
    FileStamp, copy_entry, create_new, entries_of, expand_home, file_hash, find_program, has_execute_bit,
    is_same_file, make_link, search_path, stdout_file,
};
pub use input::{lines_of_bytes, read_lines, read_text, shown_path};
pub use large_stack::{LARGE_STACK_BYTES, LargeStack};
pub use platform::{CAN_MEASURE_MEMORY, peak_memory, pin_to_free_core};
pub use process::{Child, Ending, Pipes, ProcessTree, SpawnFailure, adopt_orphans, wait_for_pipes};
pub use random::random_bytes;
pub use resources::{core_count, file_size_limit, free_bytes, open_file_limit, raise_file_limit};
pub use shell::shell_line;
pub use stopwatch::Stopwatch;
pub use waiting::{lock, poll_until};
