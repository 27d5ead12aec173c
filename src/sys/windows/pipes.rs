//! The pipes to a child's standard streams.
//!
//! Windows cannot say when a pipe is ready, only when a transfer has ended. So each end keeps one transfer going, with
//! a buffer of its own.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::Command;
use std::ptr::{NonNull, null, null_mut};
use std::sync::Mutex;
use std::thread::ThreadId;
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_OPERATION_ABORTED, HANDLE, WAIT_FAILED,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_GENERIC_READ, FILE_GENERIC_WRITE,
    FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES, PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND, ReadFile,
    WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};
use windows_sys::Win32::System::Threading::{
    CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, CreateWaitableTimerExW, SetWaitableTimer, TIMER_ALL_ACCESS,
    WaitForMultipleObjects,
};

use super::calls::{check, event, owned, wide};
use crate::sys::lock;
use crate::text::hex;

/// As much as a pipe holds on Linux.
const PIPE_BYTES: usize = 1 << 16;

/// Our ends of the pipes. None of them blocks.
pub struct Pipes {
    pub stdin: PipeWriter,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
}

impl Pipes {
    /// The command holds the other ends until it is dropped.
    pub(super) fn attach_to(command: &mut Command) -> io::Result<Self> {
        let (stdin, input) = End::open(PIPE_ACCESS_OUTBOUND, FILE_GENERIC_READ | FILE_WRITE_ATTRIBUTES)?;
        let ((stdout, output), (stderr, errors)) = (PipeReader::open()?, PipeReader::open()?);
        command.stdin(input).stdout(output).stderr(errors);
        Ok(Self { stdin: PipeWriter(stdin), stdout, stderr })
    }
}

/// What Windows uses while a transfer is going.
struct Transfer {
    state: OVERLAPPED,
    bytes: [u8; PIPE_BYTES],
}

struct End {
    pipe: OwnedHandle,
    /// It is set when a transfer ends.
    event: OwnedHandle,
    /// Not a `Box`, which would promise that nobody else writes there.
    transfer: NonNull<Transfer>,
    is_busy: bool,
}

// SAFETY: it owns what it points to, and any thread may use a handle.
unsafe impl Send for End {}

impl End {
    /// Returns the child's end too, which blocks, as programs expect.
    fn open(direction: u32, their_access: u32) -> io::Result<(Self, File)> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        // Only a pipe with a name can be waited on. It takes one client, so if ours connects, nobody else has.
        let name = format!(r"\\.\pipe\dekabes-{}", hex(&secret));
        let mode = direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let size = PIPE_BYTES as u32;
        // SAFETY: the name ends in a zero, and the handle is new.
        let pipe = unsafe {
            owned(CreateNamedPipeW(
                wide(&name).as_ptr(),
                mode,
                PIPE_REJECT_REMOTE_CLIENTS,
                1,
                size,
                size,
                0,
                null(),
            ))
        }?;
        let theirs = File::options().access_mode(their_access).open(name)?;
        let event = event(None)?;
        let state = OVERLAPPED { hEvent: event.as_raw_handle(), ..Default::default() };
        let transfer = NonNull::from(Box::leak(Box::new(Transfer { state, bytes: [0; PIPE_BYTES] })));
        Ok((Self { pipe, event, transfer, is_busy: false }, theirs))
    }

    fn bytes(&mut self) -> &mut [u8; PIPE_BYTES] {
        assert!(!self.is_busy);
        // SAFETY: Windows is not using it.
        unsafe { &mut self.transfer.as_mut().bytes }
    }

    /// Begins to write so many of its bytes, or else to read.
    fn begin(&mut self, to_write: Option<usize>) -> io::Result<()> {
        assert!(!self.is_busy && to_write <= Some(PIPE_BYTES));
        let (pipe, transfer) = (self.pipe.as_raw_handle(), self.transfer.as_ptr());
        // SAFETY: the transfer is neither touched nor freed until `finish` has seen it end.
        let begun = check(unsafe {
            let (state, bytes) = (&raw mut (*transfer).state, (&raw mut (*transfer).bytes).cast::<u8>());
            match to_write {
                Some(count) => WriteFile(pipe, bytes, count as u32, null_mut(), state),
                None => ReadFile(pipe, bytes, PIPE_BYTES as u32, null_mut(), state),
            }
        });
        self.is_busy = begun.as_ref().err().is_none_or(|cause| is_code(cause, ERROR_IO_PENDING));
        if self.is_busy { Ok(()) } else { begun }
    }

    /// How many bytes the transfer has moved, or `WouldBlock` if it is still going.
    fn finish(&mut self, waits: bool) -> io::Result<usize> {
        if !self.is_busy {
            return Ok(0);
        }
        let mut count = 0;
        // SAFETY: the state is that of this pipe's transfer.
        let ended = check(unsafe {
            let state = &raw const (*self.transfer.as_ptr()).state;
            GetOverlappedResult(self.pipe.as_raw_handle(), state, &mut count, waits.into())
        });
        self.is_busy = ended.as_ref().is_err_and(|cause| is_code(cause, ERROR_IO_INCOMPLETE));
        if self.is_busy { Err(ErrorKind::WouldBlock.into()) } else { ended.map(|()| count as usize) }
    }

    /// Ends the transfer now. It may have moved some bytes already.
    fn cancel(&mut self) -> io::Result<usize> {
        // SAFETY: it takes no pointer but null.
        unsafe { CancelIoEx(self.pipe.as_raw_handle(), null()) };
        self.finish(true)
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let _ = self.cancel();
        // SAFETY: it came from a box, and Windows has finished with it.
        drop(unsafe { Box::from_raw(self.transfer.as_ptr()) });
    }
}

fn is_code(cause: &io::Error, code: u32) -> bool {
    cause.raw_os_error() == Some(code as i32)
}

pub struct PipeReader(Mutex<Reading>);

struct Reading {
    end: End,
    unread: Range<usize>,
    /// The thread that began the last read.
    begun_by: Option<ThreadId>,
}

impl PipeReader {
    fn open() -> io::Result<(Self, File)> {
        let (end, theirs) = End::open(PIPE_ACCESS_INBOUND, FILE_GENERIC_WRITE | FILE_READ_ATTRIBUTES)?;
        Ok((Self(Mutex::new(Reading { end, unread: 0..0, begun_by: None })), theirs))
    }
}

impl Reading {
    /// Makes sure that some bytes are unread, or fails with `WouldBlock` and a read going.
    fn fill(&mut self) -> io::Result<()> {
        let this_thread = Some(std::thread::current().id());
        // A program may write no bytes, and that is not the end.
        for _ in 0..16 {
            if !self.unread.is_empty() {
                return Ok(());
            }
            if !self.end.is_busy {
                self.end.begin(None)?;
                self.begun_by = this_thread;
            }
            // A read ends on the thread that began it, so another's may hold bytes and still seem to be going.
            match if self.begun_by == this_thread { self.end.finish(false) } else { self.end.cancel() } {
                // It is also called off when that thread ends.
                Err(cause) if is_code(&cause, ERROR_OPERATION_ABORTED) => {}
                count => self.unread = 0..count?,
            }
        }
        if self.unread.is_empty() { Err(ErrorKind::Interrupted.into()) } else { Ok(()) }
    }
}

impl Read for &PipeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut reading = lock(&self.0);
        let mut filled = 0;
        // A read that was waiting took only the first write, and the caller expects all that has come.
        while filled < buffer.len() {
            match reading.fill() {
                Ok(()) => {}
                Err(cause) if filled > 0 || cause.kind() == ErrorKind::BrokenPipe => break,
                Err(cause) => return Err(cause),
            }
            let unread = reading.unread.clone();
            let count = (&reading.end.bytes()[unread]).read(&mut buffer[filled..])?;
            reading.unread.start += count;
            filled += count;
        }
        Ok(filled)
    }
}

impl Read for PipeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

/// What it has taken may not be in the pipe until `flush` succeeds.
pub struct PipeWriter(End);

impl Write for PipeWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        let count = (&mut self.0.bytes()[..]).write(bytes)?;
        self.0.begin(Some(count)).map(|()| count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.finish(false).map(drop)
    }
}

pub fn wait_for_pipes(
    reader: &PipeReader,
    writer: Option<&PipeWriter>,
    timeout: Duration,
) -> io::Result<bool> {
    let is_readable = || !lock(&reader.0).fill().is_err_and(|cause| cause.kind() == ErrorKind::WouldBlock);
    if is_readable() {
        return Ok(true);
    }
    if timeout.is_zero() || writer.is_some_and(|writer| !writer.0.is_busy) {
        return Ok(false);
    }
    let mut events = vec![lock(&reader.0).end.event.as_raw_handle()];
    events.extend(writer.map(|writer| writer.0.event.as_raw_handle()));
    wait_for_any(events, timeout).map(|()| is_readable())
}

fn wait_for_any(mut events: Vec<HANDLE>, timeout: Duration) -> io::Result<()> {
    thread_local! {
        /// A plain timeout can be 15ms late, which would stretch every clock by half. It needs Windows 10 of 2018.
        // SAFETY: it takes no pointer but null, and the handle is new.
        static TIMER: io::Result<OwnedHandle> = unsafe {
            owned(CreateWaitableTimerExW(null(), null(), CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS))
        };
    }
    let timeout = timeout.min(Duration::from_secs(3600));
    // In units of 100ns. A negative time counts from now.
    let due = -(timeout.as_nanos().div_ceil(100) as i64);
    let timer = TIMER.with(|timer| timer.as_ref().ok().map(AsRawHandle::as_raw_handle));
    // SAFETY: `due` and `events` outlive the calls, and the caller's pipes keep the events open.
    unsafe {
        events.extend(timer.filter(|&timer| SetWaitableTimer(timer, &due, 0, None, null(), 0) != 0));
        let milliseconds = timeout.as_millis() as u32 + 1;
        check(
            (WaitForMultipleObjects(events.len() as u32, events.as_ptr(), 0, milliseconds) != WAIT_FAILED)
                .into(),
        )
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn what_has_been_written_is_read_at_once_though_another_thread_waits_for_it() {
        let (reader, mut theirs) = PipeReader::open().unwrap();
        let is_done = AtomicBool::new(false);
        let counts: Vec<_> = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    wait_for_pipes(&reader, None, Duration::from_millis(1)).unwrap();
                }
            });
            let write_and_read = |_| {
                std::thread::sleep(Duration::from_millis(2));
                theirs.write_all(b"x").and_then(|()| (&reader).read(&mut [0])).ok()
            };
            let counts = (0..200).map(write_and_read).collect();
            is_done.store(true, Ordering::Relaxed);
            counts
        });
        assert_eq!(counts, [Some(1); 200]);
    }
}
