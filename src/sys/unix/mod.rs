//! Linux and macOS.

mod child;
mod ending;
mod files;
mod pipelines;
mod pipes;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "not_linux.rs")]
pub mod platform;
mod programs;
mod reaper;
mod resources;
pub mod shell;
mod signals;
mod start;
mod terminal;
mod tree;

pub use child::{Child, die_with_parent};
pub use ending::Ending;
#[cfg(feature = "online")]
pub use files::append_to_private;
pub use files::{
    FileId, FileStamp, HAS_SYMBOLIC_LINKS, HOW_TO_MAKE_EXECUTABLE, NULL_DEVICE, PROGRAM_EXTENSIONS,
    copy_link, create_new, exchange_at_once, is_executable, is_usable_name, make_link, make_private,
    private_temporary, try_advisory_lock,
};
pub use pipelines::{files_fed_by, is_pipe, own_input_file, own_output_files};
pub use pipes::{PipeReader, PipeWriter, Pipes, wait_for_pipes};
pub use platform::{CAN_MEASURE_MEMORY, allowed_cores, claim_name, peak_memory, pin_to};
pub use programs::find_program;
pub use reaper::adopt_orphans;
pub use resources::{file_size_limit, free_bytes, open_file_limit, raise_file_limit, thread_cpu_time};
pub use signals::{watch_for_interrupts, watch_for_time_up};
pub use start::{run_as_command, running_binary, was_double_clicked};
pub use terminal::{HiddenTyping, SignalHandlers, discard_keys, takes_escape_codes};
pub use tree::ProcessTree;
