//! Windows 10 and later. See `unix` for what each item promises.

#![allow(unsafe_code, reason = "these are calls to Windows that the standard library does not wrap")]

mod calls;
mod child;
mod ending;
mod files;
mod job;
mod pipes;
mod programs;
mod resources;
pub mod shell;
mod signals;
mod start;
mod streams;
mod terminal;

pub use child::{Child, die_with_parent};
pub use ending::Ending;
#[cfg(feature = "online")]
pub use files::append_to_private;
pub use files::{
    FileId, FileStamp, HAS_SYMBOLIC_LINKS, NULL_DEVICE, copy_link, create_new, exchange_at_once,
    is_usable_name, make_link, make_private, private_temporary, try_advisory_lock,
};
pub use job::{CAN_MEASURE_MEMORY, ProcessTree, adopt_orphans, peak_memory};
pub use pipes::{PipeReader, PipeWriter, Pipes, wait_for_pipes};
pub use programs::{HOW_TO_MAKE_EXECUTABLE, PROGRAM_EXTENSIONS, find_program, is_executable};
pub use resources::{
    allowed_cores, claim_name, file_size_limit, free_bytes, open_file_limit, pin_to, raise_file_limit,
    thread_cpu_time,
};
pub use signals::{watch_for_interrupts, watch_for_time_up};
pub use start::{run_as_command, running_binary, was_double_clicked};
pub use streams::{files_fed_by, is_pipe, own_input_file, own_output_files};
pub use terminal::{HiddenTyping, SignalHandlers, discard_keys, takes_escape_codes};
