//! The operating system: files and encodings, the user's folders, processes, signals and sockets. It knows
//! nothing of dominoes.
//!
//! The folders `unix` and `windows` are twins. Each has all that is taken from `os`.

mod allocator;
mod compression;
pub mod confine;
mod cores;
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
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;
pub mod own_binary;
mod paths;
mod random;
mod spawn_failure;
mod stop_flag;
mod stopwatch;
pub mod terminal;
mod toml_file;
pub mod versioned;
mod waiting;

pub use allocator::{CountingAllocator, HeapUse};
pub use compression::{Codec, WholeFrames, length_without_zeros};
pub use cores::{core_count, pin_to_free_core};
pub use error::{Error, Result};
pub use executable::FileFormat;
pub use files::{copy_entry, is_same_file};
pub use hashes::{checksum, file_hash};
pub use input::{lines_of_bytes, read_lines, read_text, shown_path};
pub use large_stack::{LARGE_STACK_BYTES, LargeStack};
pub use os::{
    CAN_MEASURE_MEMORY, Child, Ending, FileStamp, HAS_SYMBOLIC_LINKS, HOW_TO_MAKE_EXECUTABLE, NULL_DEVICE,
    PROGRAM_EXTENSIONS, PipeReader, PipeWriter, Pipes, ProcessTree, adopt_orphans, create_new,
    die_with_parent, file_size_limit, find_program, free_bytes, is_executable, is_usable_name, make_link,
    open_file_limit, peak_memory, raise_file_limit, run_as_command, shell, try_advisory_lock, wait_for_pipes,
    was_double_clicked,
};
pub use paths::{
    entries_of, expand_home, in_real_folder, is_reserved_name, path_spelled_by, spells_a_file, with_slashes,
};
pub use random::random_bytes;
pub use spawn_failure::SpawnFailure;
pub use stopwatch::Stopwatch;
pub use toml_file::parse_toml;
pub use waiting::{lock, poll_until};
