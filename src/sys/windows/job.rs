//! Job objects. A process in one cannot leave it, all that it starts is in it too, and they die when it is closed.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS, JOB_OBJECT_LIMIT_AFFINITY,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_AND_IO_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS,
    JobObjectBasicAndIoAccountingInformation, JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
};

use super::calls::{check, owned};
use super::resources::pinned_cores;
use super::signals::say_time_is_up;

pub const CAN_MEASURE_MEMORY: bool = true;
/// As many as the sandbox allows on Linux.
const MOST_PROCESSES: usize = 512;

pub struct Job(OwnedHandle);

impl Job {
    /// For a bot, which keeps to this thread's core if that is pinned.
    pub fn for_bot(may_fork: bool) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        // Without the first, a crash waits for someone to close a dialog.
        basic.LimitFlags = JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        basic.ActiveProcessLimit = if may_fork { MOST_PROCESSES as u32 } else { 1 };
        if let Some(cores) = pinned_cores() {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_AFFINITY;
            basic.Affinity = cores;
        }
        Self::new(limits)
    }

    fn new(mut limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION) -> io::Result<Self> {
        limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the handle is new, and `limits` has the type and the size that its class asks for.
        unsafe {
            let job = owned(CreateJobObjectW(null(), null()))?;
            let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
            check(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
            Ok(Self(job))
        }
    }

    pub fn add(&self, process: HANDLE) -> io::Result<()> {
        // SAFETY: it takes no pointer, and fails if a handle is wrong.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    pub fn tree(&self) -> ProcessTree {
        ProcessTree { job: self.0.as_raw_handle().expose_provenance() }
    }
}

/// Puts this process in a job, so that a child dies with us even before it has been given its own.
pub fn adopt_orphans() {
    static OWN: OnceLock<io::Result<Job>> = OnceLock::new();
    if let Ok(job) = OWN.get_or_init(|| Job::new(Default::default())) {
        // SAFETY: it only returns a constant.
        let _ = job.add(unsafe { GetCurrentProcess() });
    }
}

/// A child process and its descendants. It is valid for as long as their [`Job`].
#[derive(Clone, Copy)]
pub struct ProcessTree {
    job: usize,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for every member.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

impl ProcessTree {
    /// A process is charged for the memory that it has in use, up to what it has committed. So a DLL that they all
    /// share is not counted for each.
    pub fn uses_more_than(self, limit: u64) -> bool {
        let counters = self.members().into_iter().filter_map(memory_of);
        counters.map(|it| it.WorkingSetSize.min(it.PagefileUsage) as u64).sum::<u64>() > limit
    }

    pub fn root_resident_bytes(self) -> u64 {
        // The first process may be only a launcher.
        self.members().into_iter().filter_map(memory_of).map(|it| it.WorkingSetSize as u64).max().unwrap_or(0)
    }

    /// Windows counts what goes to a pipe as well.
    pub fn written_bytes(self) -> u64 {
        let empty = JOBOBJECT_BASIC_AND_IO_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAndIoAccountingInformation, empty).IoInfo.WriteTransferCount
    }

    pub fn kill(self) {
        // SAFETY: it takes no pointer, and fails if the handle is wrong.
        unsafe { TerminateJobObject(self.handle(), 1) };
    }

    pub fn say_time_is_up(self) {
        self.members().into_iter().for_each(say_time_is_up);
    }

    pub(super) fn members(self) -> Vec<u32> {
        let empty = Members { assigned: 0, listed: 0, ids: [0; MOST_PROCESSES] };
        let Members { listed, ids, .. } = self.query(JobObjectBasicProcessIdList, empty);
        ids.iter().take(listed as usize).map(|&id| id as u32).collect()
    }

    /// `answer` is a struct of numbers, which is left as it is on failure.
    fn query<T>(self, class: JOBOBJECTINFOCLASS, mut answer: T) -> T {
        let size = size_of::<T>() as u32;
        // SAFETY: it writes at most `size` bytes, and any bytes are valid for numbers.
        unsafe {
            QueryInformationJobObject(self.handle(), class, (&raw mut answer).cast(), size, null_mut())
        };
        answer
    }

    fn handle(self) -> HANDLE {
        std::ptr::with_exposed_provenance_mut(self.job)
    }
}

pub fn peak_memory(process: u32) -> Option<u64> {
    memory_of(process).map(|it| it.PeakWorkingSetSize as u64)
}

fn memory_of(process: u32) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is new, and the call writes no more than the size that it is given.
    unsafe {
        let process = owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process)).ok()?;
        let size = size_of_val(&counters) as u32;
        check(K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size)).ok()?;
    }
    Some(counters)
}
