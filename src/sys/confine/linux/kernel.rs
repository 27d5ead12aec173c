//! The system calls that confinement needs, and that no safe wrapper offers.
#![allow(unsafe_code)]

use std::io::{self, IoSlice, IoSliceMut, PipeReader, PipeWriter};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::{c_long, c_ulong, sock_filter};
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use rustix::process::{Pid, Resource, getpid, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

const F_SETSIG: i32 = 10;

fn checked(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

pub fn landlock_version() -> io::Result<c_long> {
    const ASK_VERSION: c_ulong = 1;
    // SAFETY: with this flag the call reads no memory.
    checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) })
}

/// Installs a seccomp filter on this thread.
pub fn install(filter: &[sock_filter], flags: c_ulong) -> io::Result<c_long> {
    set_no_new_privs(true)?;
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // Without this flag, some kernels slow the whole process down to guard it against its own speculation.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads `program` and the filter, which both outlive the call.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    })
}

/// As [`install`]. Whoever holds the returned file answers the calls that the filter holds up.
pub fn install_supervised(filter: &[sock_filter], flags: c_ulong) -> io::Result<OwnedFd> {
    let listener = install(filter, flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

/// Gives up this thread's capabilities, which only root has. With `keeps_rights`, it keeps those that concern
/// ordinary files and the network.
pub fn drop_capabilities(keeps_rights: bool) -> io::Result<()> {
    let ordinary = CapabilitySet::CHOWN
        | CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::FOWNER
        | CapabilitySet::FSETID
        | CapabilitySet::IPC_LOCK
        | CapabilitySet::NET_BIND_SERVICE
        | CapabilitySet::NET_RAW
        | CapabilitySet::SYS_NICE;
    let kept = if keeps_rights { ordinary } else { CapabilitySet::empty() };
    let mut sets = capabilities(None)?;
    sets.effective &= kept;
    sets.permitted &= kept;
    sets.inheritable &= kept;
    Ok(set_capabilities(None, sets)?)
}

/// What a child does to itself between fork and exec.
pub struct Lockdown {
    pub ruleset: OwnedFd,
    pub filter: Vec<sock_filter>,
    pub most_file_bytes: Option<u64>,
    pub keeps_rights: bool,
    /// It sends its [`Listener`] here.
    pub supervisor: UnixStream,
}

impl Lockdown {
    pub fn apply_to(self, command: &mut Command) -> io::Result<()> {
        // It keeps a signal from interrupting a call that we have begun to carry out. Linux 5.19 brought both.
        let flags = if landlock_version()? >= 2 { libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV } else { 0 };
        // SAFETY: between fork and exec, `apply` makes system calls only: no locks, no allocation.
        unsafe { command.pre_exec(move || self.apply(flags)) };
        Ok(())
    }

    fn apply(&self, filter_flags: c_ulong) -> io::Result<()> {
        // We may have been given open files, such as the pipe of `--log >(gzip)`.
        // SAFETY: it takes no pointer, and closes nothing before exec.
        checked(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) })?;
        if let Some(bytes) = self.most_file_bytes {
            lower_limit(Resource::Fsize, bytes)?;
            lower_limit(Resource::Core, 0)?;
        }
        drop_capabilities(self.keeps_rights)?;
        set_no_new_privs(true)?;
        // SAFETY: it takes no pointer.
        checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0) })?;

        let listener = install_supervised(&self.filter, filter_flags)?;
        let files = [listener.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&files));
        let id = getpid().as_raw_nonzero().get().to_ne_bytes();
        sendmsg(&self.supervisor, &[IoSlice::new(&id)], &mut attached, SendFlags::NOSIGNAL)?;
        Ok(())
    }
}

fn lower_limit(resource: Resource, most: u64) -> io::Result<()> {
    let mut limit = getrlimit(resource);
    limit.current = Some(limit.current.map_or(most, |current| current.min(most)));
    limit.maximum = limit.current;
    Ok(setrlimit(resource, limit)?)
}

/// A system call that is held up.
pub struct Request {
    pub id: u64,
    pub thread: u32,
    pub number: c_long,
    pub arguments: [u64; 6],
}

pub enum Reply {
    /// The kernel makes the call, under Landlock. The process can change a path after we have read it, so this is
    /// safe only where Landlock would refuse what we would, or where the call takes no pointer.
    Proceed,
    Fail(Errno),
    /// We have made the call for it.
    Done,
    Opened {
        file: OwnedFd,
        closes_on_exec: bool,
    },
}

/// Where the held-up calls of one process and its descendants arrive.
pub struct Listener(pub OwnedFd);

impl Listener {
    /// What [`Lockdown`] sends, with the sender. `None` if the child never got that far.
    pub fn receive(from: &UnixStream) -> Option<(Self, Pid)> {
        let mut id = [0; 4];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let receive =
            || recvmsg(from, &mut [IoSliceMut::new(&mut id)], &mut attached, RecvFlags::CMSG_CLOEXEC);
        rustix::io::retry_on_intr(receive).ok()?;
        let RecvAncillaryMessage::ScmRights(mut files) = attached.drain().next()? else { return None };
        Some((Self(files.next()?), Pid::from_raw(i32::from_ne_bytes(id))?))
    }

    /// A signal can interrupt a call until we take it up. From Linux 6.6, this makes that wait much shorter.
    pub fn wake_at_once(&self) {
        const SYNC_WAKE_UP: u64 = 1;
        // SAFETY: this request takes an integer.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
    }

    /// `None` if the caller has died or been interrupted meanwhile.
    pub fn next(&self) -> Option<Request> {
        // SAFETY: the struct holds only integers, and the kernel requires it to be zeroed.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills one such struct.
        let result =
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut notice) };
        let libc::seccomp_notif { id, pid, data, .. } = notice;
        (result == 0).then_some(Request { id, thread: pid, number: data.nr.into(), arguments: data.args })
    }

    /// It fails only if the caller has gone, and then nobody needs to know.
    pub fn reply(&self, id: u64, reply: Reply) {
        let (error, flags) = match reply {
            Reply::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Reply::Fail(cause) => (cause.raw_os_error(), 0),
            Reply::Done => (0, 0),
            Reply::Opened { file, closes_on_exec } => match self.hand_over(id, &file, closes_on_exec) {
                Ok(_) => return,
                Err(cause) => (cause.raw_os_error().unwrap_or(libc::EMFILE), 0),
            },
        };
        let response = libc::seccomp_notif_resp { id, val: 0, error: -error, flags };
        // SAFETY: this request reads one such struct.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response) };
    }

    fn hand_over(&self, id: u64, file: &OwnedFd, closes_on_exec: bool) -> io::Result<c_long> {
        let gift = libc::seccomp_notif_addfd {
            id,
            flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: this request reads one such struct.
        checked(
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const gift) }
                .into(),
        )
    }
}

/// Kills a process group when it is dropped, and also when SIGKILL leaves us no chance to drop it: as one end of a
/// pipe closes, the kernel signals the owner of the other.
pub struct Lifeline(PipeReader, PipeWriter);

impl Lifeline {
    pub fn new() -> io::Result<Self> {
        io::pipe().map(|(reader, writer)| Self(reader, writer))
    }

    pub fn tie(&self, group: Pid) -> io::Result<()> {
        let owner = -group.as_raw_nonzero().get();
        let settings = [(libc::F_SETOWN, owner), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC)];
        for end in [self.0.as_raw_fd(), self.1.as_raw_fd()] {
            for (setting, value) in settings {
                // SAFETY: each of these settings takes an integer.
                checked(unsafe { libc::fcntl(end, setting, value) }.into())?;
            }
        }
        Ok(())
    }
}
