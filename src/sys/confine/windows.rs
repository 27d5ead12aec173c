//! What Windows can keep from a program that has the user's rights. It stops a bot that looks, but not one that
//! attacks, and so is no sandbox.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::ptr::null_mut;
use std::sync::Once;

use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, SetKernelObjectSecurity};
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_DELETE, FILE_SHARE_WRITE};
use windows_sys::Win32::System::Threading::GetCurrentProcess;
use windows_sys::core::w;

use super::Restrictions;

pub fn obstacle() -> Option<&'static str> {
    Some("confinement needs Linux, which WSL has")
}

/// Until the result is dropped, nobody can open a secret file to read it, unless it was being read already.
pub fn withhold(restrictions: &Restrictions) -> Vec<File> {
    static OWN_PROCESS: Once = Once::new();
    OWN_PROCESS.call_once(close_own_process);
    // Two such handles allow each other, which they would not if they could read.
    let mut options = File::options();
    options.append(true).share_mode(FILE_SHARE_WRITE | FILE_SHARE_DELETE);
    let files = restrictions.secrets.paths.iter().filter(|path| path.is_file());
    files.filter_map(|path| options.open(path).ok()).collect()
}

/// The deals are in our memory, and a seed may be on our command line. From now on, the user's other programs can
/// only wait for this process, or end it.
#[expect(unsafe_code, reason = "no safe wrapper sets a process's rights")]
fn close_own_process() {
    // SYSTEM keeps all rights. Naming the owner, `OW`, takes away its usual right to change this list.
    let rights = w!("D:(A;;GA;;;SY)(A;;0x100001;;;OW)(A;;0x100001;;;WD)");
    let mut descriptor = null_mut();
    // SAFETY: `rights` ends in a zero, and the descriptor is used only if it was made, and then freed once.
    unsafe {
        if ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rights,
            SDDL_REVISION_1,
            &mut descriptor,
            null_mut(),
        ) != 0
        {
            SetKernelObjectSecurity(GetCurrentProcess(), DACL_SECURITY_INFORMATION, descriptor);
            LocalFree(descriptor);
        }
    }
}

/// The job of a script's process already keeps it from starting another.
pub fn seal_own_process() {}
