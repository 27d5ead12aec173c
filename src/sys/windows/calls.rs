//! Turns what Windows' calls take and return into Rust's types.

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::ptr::null;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Threading::CreateEventW;
use windows_sys::core::BOOL;

pub fn check(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
///
/// `handle` must be what a call that opens one has just returned.
pub unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and the caller has promised that nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// UTF-16 that ends in a zero.
pub fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// An event that stays set until it is reset. One with a name is shared with whoever else gives that name.
pub fn event(name: Option<&str>) -> io::Result<OwnedHandle> {
    let name = name.map(wide);
    // SAFETY: the name is null or ends in a zero, and the handle is new.
    unsafe { owned(CreateEventW(null(), 1, 0, name.as_ref().map_or(null(), Vec::as_ptr))) }
}
