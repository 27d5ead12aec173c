//! The system calls that the supervisor is asked about, and what their arguments mean.

use libc::c_long;
use rustix::fs::{Mode, OFlags, RenameFlags};

/// A path in the caller's memory.
#[derive(Clone, Copy)]
pub struct PathArgument {
    /// The caller's descriptor of the folder that it starts from, or `AT_FDCWD`.
    pub start: i32,
    /// At 0, or with an empty path, `start` itself is meant.
    pub address: u64,
    /// Whether a link in its last part is followed.
    pub follows: bool,
}

pub enum Call {
    Open {
        file: PathArgument,
        flags: OFlags,
        mode: Mode,
    },
    Execute(PathArgument),
    Remove(PathArgument),
    Rename {
        from: PathArgument,
        to: PathArgument,
        flags: RenameFlags,
    },
    Link {
        from: PathArgument,
        to: PathArgument,
    },
    Change(PathArgument, Change),
    /// Signalling a process, or changing its limits, priority or cores.
    Reach(Target),
    /// Making a process group with this id, or at 0 with the caller's.
    NewGroup(i32),
    Socket {
        family: i32,
        kind: i32,
    },
    Connect {
        socket: i32,
        address: u64,
        length: usize,
    },
}

pub enum Change {
    Length(u64),
    Mode(Mode),
    /// The address of two `timespec`s, or 0 for now.
    Times(u64),
}

pub enum Target {
    /// The caller itself, or a signal that is never sent.
    Harmless,
    /// A process, or one of its threads.
    Process(i32),
    Group(i32),
    Everyone,
}

pub type Decoder = fn([u64; 6]) -> Call;

const HERE: u64 = libc::AT_FDCWD as u64;
#[cfg(target_arch = "x86_64")]
const CREATE: u64 = (libc::O_CREAT | libc::O_WRONLY | libc::O_TRUNC) as u64;

pub const EVERYWHERE: &[(c_long, Decoder)] = &[
    (libc::SYS_openat, |[start, path, flags, mode, ..]| open(start, path, flags, mode)),
    (libc::SYS_execve, |[path, ..]| Call::Execute(followed(HERE, path))),
    (libc::SYS_unlinkat, |[start, path, ..]| Call::Remove(itself(start, path))),
    (libc::SYS_renameat2, |[a, from, b, to, flags, _]| rename(itself(a, from), itself(b, to), flags)),
    (libc::SYS_renameat, |[a, from, b, to, ..]| rename(itself(a, from), itself(b, to), 0)),
    (libc::SYS_linkat, |[a, from, b, to, flags, _]| {
        let follows = flags as i32 & libc::AT_SYMLINK_FOLLOW != 0;
        Call::Link { from: PathArgument { follows, ..itself(a, from) }, to: itself(b, to) }
    }),
    (libc::SYS_truncate, |[path, length, ..]| Call::Change(followed(HERE, path), Change::Length(length))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, |[path, flags, mode, ..]| open(HERE, path, flags, mode)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_creat, |[path, mode, ..]| open(HERE, path, CREATE, mode)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_unlink, |[path, ..]| Call::Remove(itself(HERE, path))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_rename, |[from, to, ..]| rename(itself(HERE, from), itself(HERE, to), 0)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_link, |[from, to, ..]| Call::Link { from: itself(HERE, from), to: itself(HERE, to) }),
    (libc::SYS_setsid, |_| Call::NewGroup(0)),
    (libc::SYS_setpgid, |[id, group, ..]| Call::NewGroup(if group as i32 == 0 { id } else { group } as i32)),
    (libc::SYS_kill, |[id, signal, ..]| kill(id as i32, signal as i32)),
    (libc::SYS_tkill, |[id, ..]| process(id)),
    (libc::SYS_tgkill, |[id, ..]| process(id)),
    (libc::SYS_rt_sigqueueinfo, |[id, ..]| process(id)),
    (libc::SYS_rt_tgsigqueueinfo, |[id, ..]| process(id)),
    (libc::SYS_prlimit64, |[id, ..]| process(id)),
    (libc::SYS_sched_setaffinity, |[id, ..]| process(id)),
    (libc::SYS_sched_setattr, |[id, ..]| process(id)),
    (libc::SYS_sched_setparam, |[id, ..]| process(id)),
    (libc::SYS_sched_setscheduler, |[id, ..]| process(id)),
    (libc::SYS_setpriority, |[which, id, ..]| process_if(which as u32 == 0, id)),
    (libc::SYS_ioprio_set, |[which, id, ..]| process_if(which as u32 == 1, id)),
];

pub const IN_SANDBOX: &[(c_long, Decoder)] = &[
    (libc::SYS_fchmodat, |[start, path, mode, ..]| chmod(followed(start, path), mode)),
    (libc::SYS_fchmod, |[file, mode, ..]| chmod(followed(file, 0), mode)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chmod, |[path, mode, ..]| chmod(followed(HERE, path), mode)),
    (libc::SYS_utimensat, |[start, path, times, flags, ..]| {
        let follows = flags as i32 & libc::AT_SYMLINK_NOFOLLOW == 0;
        Call::Change(PathArgument { follows, ..itself(start, path) }, Change::Times(times))
    }),
    (libc::SYS_socket, |[family, kind, ..]| Call::Socket { family: family as i32, kind: kind as i32 & 0xf }),
    (libc::SYS_connect, |[socket, address, length, ..]| Call::Connect {
        socket: socket as i32,
        address,
        length: length as u32 as usize,
    }),
];

impl Call {
    pub fn decode(number: c_long, arguments: [u64; 6]) -> Option<Self> {
        let (_, decoder) = EVERYWHERE.iter().chain(IN_SANDBOX).find(|&&(known, _)| known == number)?;
        Some(decoder(arguments))
    }
}

fn itself(start: u64, address: u64) -> PathArgument {
    PathArgument { start: start as i32, address, follows: false }
}

fn followed(start: u64, address: u64) -> PathArgument {
    PathArgument { follows: true, ..itself(start, address) }
}

fn open(start: u64, address: u64, flags: u64, mode: u64) -> Call {
    let flags = OFlags::from_bits_retain(flags as u32);
    let follows = !flags.contains(OFlags::NOFOLLOW) && !flags.contains(OFlags::CREATE | OFlags::EXCL);
    Call::Open { file: PathArgument { follows, ..itself(start, address) }, flags, mode: permissions(mode) }
}

fn rename(from: PathArgument, to: PathArgument, flags: u64) -> Call {
    Call::Rename { from, to, flags: RenameFlags::from_bits_retain(flags as u32) }
}

fn chmod(file: PathArgument, mode: u64) -> Call {
    Call::Change(file, Change::Mode(permissions(mode)))
}

/// Never with set-user-ID and the like.
fn permissions(mode: u64) -> Mode {
    Mode::from_bits_retain(mode as u32 & 0o777)
}

fn kill(id: i32, signal: i32) -> Call {
    Call::Reach(match id {
        _ if signal == 0 => Target::Harmless,
        0 => Target::Harmless,
        -1 => Target::Everyone,
        1.. => Target::Process(id),
        _ => Target::Group(id.saturating_neg()),
    })
}

fn process(id: u64) -> Call {
    Call::Reach(if id as i32 == 0 { Target::Harmless } else { Target::Process(id as i32) })
}

/// These calls can also name a group or a user.
fn process_if(names_a_process: bool, id: u64) -> Call {
    if names_a_process { process(id) } else { Call::Reach(Target::Everyone) }
}
