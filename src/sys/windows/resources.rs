//! What the machine has to give: disk space, cores and time.

use std::cell::Cell;
use std::io;
use std::os::windows::io::OwnedHandle;
use std::path::Path;
use std::ptr::null_mut;
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_ALREADY_EXISTS, FILETIME};
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentThread, GetProcessAffinityMask, GetThreadTimes, SetThreadAffinityMask,
};

use super::calls::{check, event, wide};

thread_local! {
    /// A child does not inherit its thread's cores, so its job is told.
    static PINNED: Cell<Option<usize>> = const { Cell::new(None) };
}

pub fn file_size_limit() -> Option<u64> {
    None
}

pub fn open_file_limit() -> usize {
    usize::MAX
}

pub fn raise_file_limit() {}

pub fn free_bytes(folder: &Path) -> Option<u64> {
    let mut free = 0;
    // SAFETY: the path ends in a zero, and the answers that are not wanted may be null.
    check(unsafe { GetDiskFreeSpaceExW(wide(folder).as_ptr(), &mut free, null_mut(), null_mut()) }).ok()?;
    Some(free)
}

pub fn thread_cpu_time() -> Duration {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: it only fills these in.
    unsafe { GetThreadTimes(GetCurrentThread(), &mut created, &mut ended, &mut kernel, &mut user) };
    let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * (ticks(kernel) + ticks(user)))
}

pub fn allowed_cores() -> Vec<usize> {
    let (mut own, mut all) = (0, 0);
    // SAFETY: it only fills these in.
    unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut own, &mut all) };
    let allowed = pinned_cores().unwrap_or(own);
    (0..usize::BITS as usize).filter(|core| allowed >> core & 1 == 1).collect()
}

pub fn pin_to(core: usize) {
    // SAFETY: it takes no pointer.
    if unsafe { SetThreadAffinityMask(GetCurrentThread(), 1 << core) } != 0 {
        PINNED.set(Some(1 << core));
    }
}

/// A bit for each core.
pub fn pinned_cores() -> Option<usize> {
    PINNED.get()
}

pub fn claim_name(name: &str) -> Option<OwnedHandle> {
    // The call succeeds either way, and then tells which as if it were an error.
    let is_new =
        |_: &OwnedHandle| io::Error::last_os_error().raw_os_error() != Some(ERROR_ALREADY_EXISTS as i32);
    event(Some(name)).ok().filter(is_new)
}
