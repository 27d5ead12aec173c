//! The twin of `linux` for systems that cannot confine.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Restrictions, Trail};

pub fn check_support() -> Result<(), String> {
    Err("it needs Linux, on x86-64 or ARM64".to_owned())
}

pub fn restrict(_command: &mut Command, _restrictions: Restrictions, _trail: Trail) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn files_fed_by(_pipe: &Path) -> Vec<PathBuf> {
    Vec::new()
}

pub fn seal_own_process() {}
