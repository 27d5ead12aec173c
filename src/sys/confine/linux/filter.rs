//! The seccomp filters: which system calls fail, and which wait for the supervisor.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, EACCES, ENOSYS, ENOTTY,
    EOPNOTSUPP, EPERM, SECCOMP_RET_ALLOW as ALLOW, SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_USER_NOTIF as ASK,
    c_long, sock_filter,
};

use super::calls::{Decoder, EVERYWHERE, IN_SANDBOX};

/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
/// Calls from here on are those of x32, which has other numbers for the same things.
const FIRST_X32_CALL: u32 = 0x4000_0000;
/// Calls from here on are newer than Linux 6.1, so programs can do without them. Several change files.
const FIRST_UNKNOWN_CALL: u32 = 451;
const F_SETOWN_EX: u32 = 15;
const FIOSETOWN: u32 = 0x8901;
const SIOCSPGRP: u32 = 0x8902;
/// The second byte of an `ioctl` request for terminals and pipes.
const TERMINAL_REQUESTS: u32 = 0x5400;

/// For a process that keeps the user's other rights.
pub fn guard() -> Vec<sock_filter> {
    let mut filter = Filter::new();
    filter.refuse_from(FIRST_X32_CALL);
    filter.guard_files_and_processes();
    // A folder's names are no secret. Waiting for us can be interrupted, and Python does not retry a listing.
    filter.when(libc::SYS_openat, 2, libc::O_TMPFILE as u32, libc::O_DIRECTORY as u32, ALLOW);
    filter.finish(ALLOW)
}

pub fn sandbox() -> Vec<sock_filter> {
    let mut filter = Filter::new();
    filter.refuse_from(FIRST_UNKNOWN_CALL);
    filter.guard_files_and_processes();
    filter.ask(IN_SANDBOX);

    // A pair of datagram sockets could still send to any named one.
    for kind in [libc::SOCK_STREAM, libc::SOCK_SEQPACKET] {
        filter.when(libc::SYS_socketpair, 1, 0xf, kind as u32, ALLOW);
    }
    filter.always(&[libc::SYS_socketpair], fail(EACCES));

    // Changes to a file that Landlock does not see.
    filter.when(libc::SYS_ioctl, 1, 0xff00, TERMINAL_REQUESTS, ALLOW);
    filter.always(&[libc::SYS_ioctl], fail(ENOTTY));
    let empties_unwritten = |access: i32| (libc::O_TRUNC | access) as u32;
    let opens = [
        (libc::SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, 1),
    ];
    for (call, flags) in opens {
        for access in [libc::O_RDONLY, libc::O_ACCMODE] {
            filter.when(
                call,
                flags,
                empties_unwritten(libc::O_ACCMODE),
                empties_unwritten(access),
                fail(EACCES),
            );
        }
    }
    let unsupported = [
        libc::SYS_setxattr,
        libc::SYS_lsetxattr,
        libc::SYS_fsetxattr,
        libc::SYS_removexattr,
        libc::SYS_lremovexattr,
        libc::SYS_fremovexattr,
        libc::SYS_fallocate,
    ];
    filter.always(&unsupported, fail(EOPNOTSUPP));
    // Archivers set a file's owner as a matter of course, so that succeeds and does nothing.
    filter.always(&[libc::SYS_fchown, libc::SYS_fchownat], fail(0));
    #[cfg(target_arch = "x86_64")]
    {
        filter.always(&[libc::SYS_chown, libc::SYS_lchown], fail(0));
        filter.always(&[libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat], fail(EPERM));
    }

    // Every process stays under one root, so that all are counted.
    filter.when(libc::SYS_prctl, 0, !0, libc::PR_SET_CHILD_SUBREAPER as u32, fail(0));
    filter.when(libc::SYS_clone, 0, (libc::CLONE_NEWUSER | libc::CLONE_PARENT) as u32, 0, ALLOW);
    filter.always(&[libc::SYS_clone, libc::SYS_unshare, libc::SYS_setns], fail(EPERM));

    // Ways to reach other processes that need no file, and parts of the kernel that no bot needs.
    let absent = [
        libc::SYS_clone3,
        libc::SYS_shmget,
        libc::SYS_shmat,
        libc::SYS_shmctl,
        libc::SYS_semget,
        libc::SYS_semop,
        libc::SYS_semtimedop,
        libc::SYS_semctl,
        libc::SYS_msgget,
        libc::SYS_msgsnd,
        libc::SYS_msgrcv,
        libc::SYS_msgctl,
        libc::SYS_mq_open,
        libc::SYS_mq_unlink,
        libc::SYS_add_key,
        libc::SYS_request_key,
        libc::SYS_keyctl,
        libc::SYS_inotify_add_watch,
        libc::SYS_fanotify_init,
        libc::SYS_bpf,
        libc::SYS_perf_event_open,
        libc::SYS_userfaultfd,
        libc::SYS_syslog,
    ];
    filter.always(&absent, fail(ENOSYS));
    filter.finish(ALLOW)
}

/// For a process of ours, with this id, that only computes and answers.
pub fn sealed(process: u32) -> Vec<sock_filter> {
    let mut filter = Filter::new();
    let needed = [
        libc::SYS_read,
        libc::SYS_write,
        libc::SYS_writev,
        libc::SYS_close,
        libc::SYS_brk,
        libc::SYS_mmap,
        libc::SYS_munmap,
        libc::SYS_mremap,
        libc::SYS_mprotect,
        libc::SYS_madvise,
        libc::SYS_futex,
        libc::SYS_sched_yield,
        libc::SYS_clock_gettime,
        libc::SYS_getrandom,
        libc::SYS_getpid,
        libc::SYS_gettid,
        libc::SYS_rt_sigaction,
        libc::SYS_rt_sigprocmask,
        libc::SYS_rt_sigreturn,
        libc::SYS_sigaltstack,
        libc::SYS_restart_syscall,
        libc::SYS_exit,
        libc::SYS_exit_group,
    ];
    filter.always(&needed, ALLOW);
    // This is how it aborts.
    filter.when(libc::SYS_tgkill, 0, !0, process, ALLOW);
    filter.finish(fail(EPERM))
}

/// One that allows everything.
pub fn trial() -> Vec<sock_filter> {
    Filter::new().finish(ALLOW)
}

const fn fail(error: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | error as u32
}

/// A BPF program, in which the first rule that fits a call decides it. Between rules, it holds the call's number.
struct Filter {
    steps: Vec<sock_filter>,
    /// They come last, so that a rule can refuse some forms of a call that is otherwise asked about.
    asked: Vec<c_long>,
}

impl Filter {
    /// Offsets into `seccomp_data`. That of an argument is of its lower half.
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const ARGUMENTS: u32 = 16;

    fn new() -> Self {
        let mut filter = Self { steps: Vec::new(), asked: Vec::new() };
        filter.load(Self::ARCHITECTURE);
        filter.step(BPF_JMP | BPF_JEQ, ARCHITECTURE, [1, 0]);
        filter.decide(SECCOMP_RET_KILL_PROCESS);
        filter.load(Self::NUMBER);
        filter
    }

    fn guard_files_and_processes(&mut self) {
        self.ask(EVERYWHERE);
        // These would open a file or send a signal without our being asked. Their users fall back on older calls.
        self.always(
            &[libc::SYS_openat2, libc::SYS_io_uring_setup, libc::SYS_pidfd_send_signal],
            fail(ENOSYS),
        );
        // A file's owner is sent signals, and a lease makes others wait to open the file.
        for command in [libc::F_SETOWN as u32, F_SETOWN_EX, libc::F_SETLEASE as u32] {
            self.when(libc::SYS_fcntl, 1, !0, command, fail(EPERM));
        }
        for request in [FIOSETOWN, SIOCSPGRP] {
            self.when(libc::SYS_ioctl, 1, !0, request, fail(EPERM));
        }
    }

    fn ask(&mut self, calls: &[(c_long, Decoder)]) {
        self.asked.extend(calls.iter().map(|&(number, _)| number));
    }

    fn refuse_from(&mut self, first: u32) {
        self.step(BPF_JMP | BPF_JGE, first, [0, 1]);
        self.decide(fail(ENOSYS));
    }

    fn always(&mut self, calls: &[c_long], verdict: u32) {
        for &call in calls {
            self.step(BPF_JMP | BPF_JEQ, call as u32, [0, 1]);
            self.decide(verdict);
        }
    }

    /// Decides `call` if the bits in `mask` of one of its arguments are `value`.
    fn when(&mut self, call: c_long, argument: u32, mask: u32, value: u32, verdict: u32) {
        self.step(BPF_JMP | BPF_JEQ, call as u32, [0, 5]);
        self.load(Self::ARGUMENTS + 8 * argument);
        self.step(BPF_ALU | BPF_AND, mask, [0, 0]);
        self.step(BPF_JMP | BPF_JEQ, value, [0, 1]);
        self.decide(verdict);
        self.load(Self::NUMBER);
    }

    fn finish(mut self, otherwise: u32) -> Vec<sock_filter> {
        let asked = std::mem::take(&mut self.asked);
        self.always(&asked, ASK);
        self.decide(otherwise);
        self.steps
    }

    fn load(&mut self, offset: u32) {
        self.step(BPF_LD | BPF_W | BPF_ABS, offset, [0, 0]);
    }

    fn decide(&mut self, verdict: u32) {
        self.step(BPF_RET, verdict, [0, 0]);
    }

    /// A test skips `jt` steps if it holds, and `jf` if not.
    fn step(&mut self, code: u32, k: u32, [jt, jf]: [u8; 2]) {
        self.steps.push(sock_filter { code: code as u16, jt, jf, k });
    }
}
