//! The operating system: files and encodings, the user's folders, processes, signals and sockets. It knows
//! nothing of dominoes.

mod allocator;
mod compression;
pub mod confine;
mod error;
mod executable;
mod files;
pub mod folders;
mod hashes;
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
mod resources;
mod stopwatch;
pub mod terminal;
pub mod versioned;
mod waiting;

pub use allocator::{CountingAllocator, HeapUse};
pub use compression::{Codec, WholeFrames, length_without_zeros};
pub use error::{Error, Result};
pub use executable::FileFormat;
use files::FileId;
pub use files::{
    FileStamp, copy_entry, create_new, entries_of, expand_home, find_program, has_execute_bit,
    in_real_folder, is_same_file, make_link, search_path, stdout_file,
};
pub use hashes::{checksum, file_hash};
pub use input::{lines_of_bytes, read_lines, read_text, shown_path};
pub use large_stack::{LARGE_STACK_BYTES, LargeStack};
pub use platform::{CAN_MEASURE_MEMORY, peak_memory, pin_to_free_core};
pub use process::{
    Child, Ending, Pipes, ProcessTree, SpawnFailure, adopt_orphans, die_with_parent, wait_for_pipes,
};
pub use resources::{
    core_count, file_size_limit, free_bytes, open_file_limit, raise_file_limit, random_bytes,
};
pub use stopwatch::Stopwatch;
pub use terminal::shell_line;
pub use waiting::{lock, poll_until};
