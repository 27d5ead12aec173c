//! The supervisor's answers to calls that name a file.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{
    AtFlags, CWD, Mode, OFlags, RenameFlags, chmod, linkat, renameat_with, unlinkat, utimensat,
};
use rustix::io::Errno;
use rustix::net::SocketAddrUnix;
use rustix::process::Pid;

use super::caller::Caller;
use super::calls::{Change, PathArgument};
use super::kernel::Reply;
use super::place::Place;
use super::ruleset::Granted;
use crate::sys::ProcessTree;
use crate::sys::confine::{Denial, Restrictions, Trail, Walls};
use crate::sys::os::FileId;

pub struct Files {
    pub restrictions: Restrictions,
    pub granted: Granted,
    pub trail: Trail,
    pub tree: ProcessTree,
}

/// Who can carry out a call.
enum Access {
    Kernel,
    /// It is allowed, though Landlock would refuse it.
    Supervisor,
    Denied(Denial),
}

impl Files {
    pub fn place(&self, caller: Caller, argument: PathArgument) -> io::Result<Place> {
        let real = caller.real_path(argument)?;
        match (self.walls(), real.file_name()) {
            (Some(walls), Some(name)) if real.parent() == Some(Path::new("/dev/shm")) && !real.is_dir() => {
                Place::at(walls.shared_memory.join(name))
            }
            _ => Place::at(real),
        }
    }

    pub fn open(&self, place: &Place, flags: OFlags, mode: Mode) -> Reply {
        let writes = is_for_writing(flags);
        if writes && let Some(link) = self.walls().and_then(|walls| walls.borrowed.get(&place.real)) {
            return replace_with_copy(link, &place.real, flags).map_or_else(failure, |()| Reply::Proceed);
        }
        // Landlock lets anyone locate a file, and the kernel has the right error for one that is missing.
        let is_missing = place.found.is_none() && !flags.contains(OFlags::CREATE);
        if is_missing || flags.contains(OFlags::PATH) {
            return Reply::Proceed;
        }
        let access = self.access(place, writes);
        let reads = !flags.intersects(OFlags::WRONLY | OFlags::TRUNC);
        if reads
            && place.found.as_ref().is_some_and(Metadata::is_file)
            && !matches!(access, Access::Denied(_))
        {
            self.trail.add_file_read(&place.real);
        }
        match access {
            Access::Kernel => Reply::Proceed,
            Access::Denied(denial) => self.deny(denial),
            Access::Supervisor => match place.open(flags, mode).and_then(|file| self.unless_secret(file)) {
                Ok(file) => Reply::Opened { file, closes_on_exec: flags.contains(OFlags::CLOEXEC) },
                Err(cause) => failure(cause),
            },
        }
    }

    /// We cannot run a program for it, so this only notes why Landlock will refuse.
    pub fn execute(&self, place: Place) -> Reply {
        let is_program = place.found.as_ref().is_some_and(|file| file.is_file() && file.mode() & 0o111 != 0);
        match self.access(&place, false) {
            Access::Denied(denial) if is_program => self.trail.add_denial(denial),
            Access::Supervisor if is_program => self.trail.add_denial(Denial::NewProgram(place.real)),
            _ => {}
        }
        Reply::Proceed
    }

    pub fn remove(&self, place: &Place) -> Reply {
        match self.access(place, true) {
            Access::Denied(denial) if place.found.is_some() => self.deny(denial),
            _ if self.is_shared_memory(place) => {
                reply_to(unlinkat(&place.folder, &place.name, AtFlags::empty()))
            }
            _ => Reply::Proceed,
        }
    }

    pub fn rename(&self, from: &Place, to: &Place, flags: RenameFlags) -> Reply {
        self.relocate(from, to, || renameat_with(&from.folder, &from.name, &to.folder, &to.name, flags))
    }

    pub fn link(&self, from: &Place, to: &Place) -> Reply {
        self.relocate(from, to, || linkat(&from.folder, &from.name, &to.folder, &to.name, AtFlags::empty()))
    }

    fn relocate(&self, from: &Place, to: &Place, act: impl FnOnce() -> rustix::io::Result<()>) -> Reply {
        if from.found.is_none() {
            return Reply::Proceed;
        }
        let above = &self.restrictions.secrets.above;
        for place in [from, to] {
            let id = place.found.as_ref().map(FileId::of);
            if above.iter().any(|&(_, folder)| Some(folder) == id) {
                return self.deny(Denial::Secret(place.real.clone()));
            }
        }
        match (self.access(from, true), self.access(to, true)) {
            (Access::Denied(denial @ Denial::Secret(_)), _) | (_, Access::Denied(denial)) => {
                self.deny(denial)
            }
            // The kernel's answer makes tools copy the file instead.
            (Access::Denied(_), _) => Reply::Proceed,
            (Access::Kernel, Access::Kernel) if self.walls().is_some() => Reply::Proceed,
            // A file's own rule does not let it leave its folder, so outside the sandbox we move them all.
            _ => reply_to(act()),
        }
    }

    /// Landlock sees none of these changes, so in the sandbox we make them ourselves.
    pub fn change(&self, caller: Caller, file: PathArgument, change: Change) -> Reply {
        let place = self.place(caller, file);
        let Some(walls) = self.walls() else {
            return match place.map(|place| self.access(&place, true)) {
                Ok(Access::Denied(denial)) => self.deny(denial),
                _ => Reply::Proceed,
            };
        };
        let place = match place {
            Ok(place) if place.found.is_none() => return Reply::Fail(Errno::NOENT),
            Ok(place) if walls.can_write(&place.real) => place,
            Ok(place) => return self.deny(Denial::Write(place.real)),
            Err(cause) => return failure(cause),
        };
        reply_to(place.with_fixed_path(|path| match change {
            Change::Length(bytes) if bytes > walls.most_bytes() => Err(Errno::FBIG.into()),
            Change::Length(_) if !path.is_file() => Err(Errno::INVAL.into()),
            Change::Length(bytes) => File::options().write(true).open(path)?.set_len(bytes),
            // We must be able to measure a folder, and to remove it.
            Change::Mode(mode) if path.is_dir() => Ok(chmod(path, mode | Mode::RWXU)?),
            Change::Mode(mode) => Ok(chmod(path, mode)?),
            Change::Times(address) => Ok(utimensat(CWD, path, &caller.times_at(address)?, AtFlags::empty())?),
        }))
    }

    /// In the sandbox, a process can reach only the sockets that it made in its own folders.
    pub fn connect(&self, caller: Caller, socket: i32, address: u64, length: usize) -> Reply {
        let connect = || {
            let place = Place::at(caller.socket_path(address, length)?)?;
            if !self.walls().is_some_and(|walls| walls.can_write(&place.real)) {
                return Err(Errno::ACCESS.into());
            }
            let socket = caller.borrow_file(socket)?;
            place.with_fixed_path(|path| Ok(rustix::net::connect(socket, &SocketAddrUnix::new(path)?)?))
        };
        reply_to::<io::Error>(connect())
    }

    pub fn deny(&self, denial: Denial) -> Reply {
        self.trail.add_denial(denial);
        Reply::Fail(Errno::ACCESS)
    }

    pub fn walls(&self) -> Option<&Walls> {
        self.restrictions.walls.as_ref()
    }

    fn access(&self, place: &Place, writes: bool) -> Access {
        let real = &place.real;
        if self.is_shared_memory(place) {
            return Access::Supervisor;
        }
        if self.walls().is_some_and(|walls| walls.can_write(real)) {
            return Access::Kernel;
        }
        if self.restrictions.secrets.has_real(real, &place.lineage) {
            return Access::Denied(Denial::Secret(real.clone()));
        }
        if process_shown_by(real).is_some_and(|process| !self.tree.has(process)) {
            return Access::Denied(Denial::OtherProcess);
        }
        if writes && self.walls().is_none() && place.found.is_some() {
            self.restrictions.rewritten.add(real);
        }
        let granted = match self.walls() {
            _ if writes => &self.granted.writable,
            Some(_) if place.is_folder() => &self.granted.listable,
            _ => &self.granted.readable,
        };
        if place.lineage.iter().any(|id| granted.contains(id)) {
            return Access::Kernel;
        }
        match self.walls() {
            None => Access::Supervisor,
            Some(_) if writes => Access::Denied(Denial::Write(real.clone())),
            Some(_) if real.starts_with("/proc") => Access::Supervisor,
            Some(_) => Access::Denied(Denial::Read(real.clone())),
        }
    }

    fn is_shared_memory(&self, place: &Place) -> bool {
        self.walls().is_some_and(|walls| place.real.parent() == Some(&walls.shared_memory))
    }

    /// A secret may have been given this name since we looked.
    fn unless_secret(&self, file: OwnedFd) -> io::Result<OwnedFd> {
        let file = File::from(file);
        if self.restrictions.secrets.has_real(Path::new(""), &[FileId::of(&file.metadata()?)]) {
            return Err(Errno::ACCESS.into());
        }
        Ok(file.into())
    }
}

fn is_for_writing(flags: OFlags) -> bool {
    flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::CREATE | OFlags::TRUNC)
}

fn reply_to<E: Into<io::Error>>(result: Result<(), E>) -> Reply {
    result.map_or_else(|cause| failure(cause.into()), |()| Reply::Done)
}

fn failure(cause: io::Error) -> Reply {
    Reply::Fail(Errno::from_io_error(&cause).unwrap_or(Errno::IO))
}

/// The process or thread that a path in `/proc` tells of.
fn process_shown_by(real: &Path) -> Option<Pid> {
    let number = real.strip_prefix("/proc").ok()?.iter().next()?;
    Pid::from_raw(number.to_str()?.parse().ok()?)
}

fn replace_with_copy(link: &Path, original: &Path, flags: OFlags) -> io::Result<()> {
    let place = Place::at(link.to_owned())?;
    if place.found.as_ref().is_some_and(|file| file.is_symlink()) {
        // We read it with our own rights, so it must not be a link.
        let mut original = File::from(Place::at(original.to_owned())?.open(OFlags::RDONLY, Mode::empty())?);
        let mode = Mode::from_bits_retain(original.metadata()?.mode() & 0o777) | Mode::WUSR;
        unlinkat(&place.folder, &place.name, AtFlags::empty())?;
        let mut copy = File::from(place.open(OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL, mode)?);
        if !flags.contains(OFlags::TRUNC) {
            io::copy(&mut original, &mut copy)?;
        }
    }
    Ok(())
}
