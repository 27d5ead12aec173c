//! The twin of `linux` for systems that cannot confine.

use std::io;
use std::process::Command;

use super::{Restrictions, Trail};

pub fn obstacle() -> Option<&'static str> {
    Some("it needs Linux, on x86-64 or ARM64")
}

pub fn restrict(_command: &mut Command, _restrictions: Restrictions, _trail: Trail) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn seal_own_process() {}
