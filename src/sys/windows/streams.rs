//! Our own stdin, stdout and stderr.

use std::ffi::OsString;
use std::fs::Metadata;
use std::io::{stderr, stdin, stdout};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::AsRawHandle;
use std::path::PathBuf;

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType, GetFinalPathNameByHandleW};

/// A child would otherwise inherit them beside its own, and they may carry a log or a person's hand.
pub fn keep_own_streams() {
    for stream in [stdin().as_raw_handle(), stdout().as_raw_handle(), stderr().as_raw_handle()] {
        // SAFETY: it takes no pointer, and fails if the handle is wrong.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub fn own_output_files() -> Vec<PathBuf> {
    [stdout().as_raw_handle(), stderr().as_raw_handle()].into_iter().filter_map(file_behind).collect()
}

pub fn own_input_file() -> Option<PathBuf> {
    file_behind(stdin().as_raw_handle())
}

/// Windows does not tell what is at the other end of a pipe.
pub fn files_fed_by(_paths: &[PathBuf]) -> Vec<PathBuf> {
    Vec::new()
}

/// No pipe lies among the files.
pub fn is_pipe(_file: &Metadata) -> bool {
    false
}

fn file_behind(stream: HANDLE) -> Option<PathBuf> {
    let mut path = vec![0; 1 << 15];
    // SAFETY: it writes no more than the length that it is given.
    let length = unsafe {
        (GetFileType(stream) == FILE_TYPE_DISK)
            .then(|| GetFinalPathNameByHandleW(stream, path.as_mut_ptr(), path.len() as u32, 0))?
    };
    Some(OsString::from_wide(path.get(..length as usize)?).into())
}
