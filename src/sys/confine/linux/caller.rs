//! The thread whose system call is held up: its memory, and where its paths lead.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{Mode, Timespec, Timestamps};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::calls::PathArgument;
use crate::sys::os::platform;

/// As many as the kernel follows.
const MOST_LINKS: u32 = 40;

#[derive(Clone, Copy)]
pub struct Caller {
    pub thread: u32,
}

impl Caller {
    /// The real path that the argument means to the caller. Its last part need not exist.
    pub fn real_path(self, argument: PathArgument) -> io::Result<PathBuf> {
        let text = if argument.address == 0 { Vec::new() } else { self.text_at(argument.address, 4096)? };
        self.resolve(argument.start, Path::new(OsStr::from_bytes(&text)), argument.follows)
    }

    /// The real path of the socket in a `sockaddr_un`. An abstract name gives the working folder.
    pub fn socket_path(self, address: u64, length: usize) -> io::Result<PathBuf> {
        const FAMILY_BYTES: usize = 2;
        let length = length.saturating_sub(FAMILY_BYTES).min(108);
        let text = self.text_at(address.saturating_add(FAMILY_BYTES as u64), length)?;
        self.resolve(libc::AT_FDCWD, Path::new(OsStr::from_bytes(&text)), true)
    }

    pub fn times_at(self, address: u64) -> io::Result<Timestamps> {
        let mut numbers = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW];
        if address != 0 {
            let mut bytes = [[0; 8]; 4];
            self.memory()?.read_exact_at(bytes.as_flattened_mut(), address)?;
            numbers = bytes.map(i64::from_ne_bytes);
        }
        Ok(Timestamps {
            last_access: Timespec { tv_sec: numbers[0], tv_nsec: numbers[1] },
            last_modification: Timespec { tv_sec: numbers[2], tv_nsec: numbers[3] },
        })
    }

    /// One of its open files.
    pub fn borrow_file(self, descriptor: i32) -> io::Result<OwnedFd> {
        let process = pidfd_open(self.process()?, PidfdFlags::empty())?;
        Ok(pidfd_getfd(process, descriptor, PidfdGetfdFlags::empty())?)
    }

    /// The mode that it would give a new file.
    pub fn masked(self, mode: Mode) -> Mode {
        let mask = Pid::from_raw(self.thread as i32).and_then(platform::umask_of);
        mode - Mode::from_bits_retain(mask.unwrap_or(0o077))
    }

    pub fn process(self) -> io::Result<Pid> {
        Ok(Pid::from_raw(self.thread as i32).and_then(platform::process_of).ok_or(Errno::SRCH)?)
    }

    fn memory(self) -> io::Result<File> {
        File::open(format!("/proc/{}/mem", self.thread))
    }

    fn text_at(self, address: u64, most_bytes: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; most_bytes];
        let count = self.memory()?.read_at(&mut bytes, address)?;
        bytes.truncate(memchr::memchr(0, &bytes[..count]).unwrap_or(count));
        Ok(bytes)
    }

    fn resolve(self, start: i32, path: &Path, follows: bool) -> io::Result<PathBuf> {
        let start = match start {
            _ if path.is_absolute() => PathBuf::new(),
            libc::AT_FDCWD => std::fs::read_link(format!("/proc/{}/cwd", self.thread))?,
            descriptor => std::fs::read_link(format!("/proc/{}/fd/{descriptor}", self.thread))?,
        };
        self.walk(start, path, follows, &mut 0)
    }

    /// As `realpath` does, but `/proc/self` is the caller and not we.
    fn walk(
        self,
        mut here: PathBuf,
        path: &Path,
        follows_last: bool,
        links: &mut u32,
    ) -> io::Result<PathBuf> {
        let mut parts = path.components().filter(|&part| part != Component::CurDir).peekable();
        while let Some(part) = parts.next() {
            let is_last = parts.peek().is_none();
            if part == Component::ParentDir {
                here.pop();
                continue;
            }
            let next = here.join(part);
            here = match self.link_at(&next) {
                Ok(_) if is_last && !follows_last => next,
                Ok(_) if *links == MOST_LINKS => return Err(Errno::LOOP.into()),
                // A descriptor of a pipe or a deleted file has no path.
                Ok(target) if next.starts_with("/proc") && !here.join(&target).exists() => {
                    return Err(Errno::NOENT.into());
                }
                Ok(target) => {
                    *links += 1;
                    self.walk(here, &target, true, links)?
                }
                Err(cause) if is_last || Errno::from_io_error(&cause) == Some(Errno::INVAL) => next,
                Err(cause) => return Err(cause),
            };
        }
        Ok(here)
    }

    fn link_at(self, path: &Path) -> io::Result<PathBuf> {
        match path.to_str() {
            Some("/proc/self") => Ok(self.process()?.as_raw_nonzero().to_string().into()),
            Some("/proc/thread-self") => Ok(format!("self/task/{}", self.thread).into()),
            _ => path.read_link(),
        }
    }
}
