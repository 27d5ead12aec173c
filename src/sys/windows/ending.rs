//! How a process ended.

use std::fmt;

use windows_sys::Win32::Foundation::{
    DBG_TERMINATE_PROCESS, STATUS_ACCESS_VIOLATION, STATUS_CONTROL_C_EXIT, STATUS_DLL_NOT_FOUND,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_STACK_BUFFER_OVERRUN,
    STATUS_STACK_OVERFLOW,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It exited with this status, or Windows gave it one that tells why it was stopped.
    Code(i32),
}

impl Ending {
    pub fn is_by_forbidden_call(self) -> bool {
        false
    }

    /// As by Ctrl-C, or when the user logs off.
    pub fn is_by_signal(self) -> bool {
        matches!(self, Self::Code(STATUS_CONTROL_C_EXIT | DBG_TERMINATE_PROCESS))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Code(code) = *self;
        let cause = match code {
            STATUS_ACCESS_VIOLATION => "access violation",
            STATUS_CONTROL_C_EXIT => "interrupted",
            STATUS_DLL_NOT_FOUND => "a DLL that it needs is not on the PATH",
            STATUS_ILLEGAL_INSTRUCTION => "illegal instruction",
            STATUS_INTEGER_DIVIDE_BY_ZERO => "division by zero",
            STATUS_STACK_BUFFER_OVERRUN => "aborted",
            STATUS_STACK_OVERFLOW => "stack overflow",
            ..-0xffff => return write!(f, "exit status {code:#X}"),
            _ => return write!(f, "exit status {code}"),
        };
        write!(f, "exit status {code:#X} ({cause})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_that_windows_gave_is_shown_in_hex() {
        let shown =
            [7, -1, 0xC000_0005_u32 as i32, 0xC000_0374_u32 as i32].map(|it| Ending::Code(it).to_string());
        let shown = shown.join(", ").replace("exit status ", "");
        assert_eq!(shown, "7, -1, 0xC0000005 (access violation), 0xC0000374");
    }
}
