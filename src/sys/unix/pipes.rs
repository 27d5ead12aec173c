//! The pipes to a child's standard streams.

use std::io;
pub use std::io::{PipeReader, PipeWriter};
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

/// Our ends of the pipes. None of them blocks.
pub struct Pipes {
    pub stdin: PipeWriter,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
}

impl Pipes {
    pub(super) fn of(child: std::process::Child) -> io::Result<Self> {
        Ok(Self {
            stdin: non_blocking(child.stdin)?.into(),
            stdout: non_blocking(child.stdout)?.into(),
            stderr: non_blocking(child.stderr)?.into(),
        })
    }
}

fn non_blocking(stream: Option<impl Into<OwnedFd>>) -> io::Result<OwnedFd> {
    let pipe = stream.expect("all three streams are piped").into();
    ioctl_fionbio(&pipe, true)?;
    Ok(pipe)
}

/// Waits until `reader` can be read, `writer` can be written or `timeout` passes. Returns whether `reader` can.
pub fn wait_for_pipes(
    reader: &PipeReader,
    writer: Option<&PipeWriter>,
    timeout: Duration,
) -> io::Result<bool> {
    let reader = PollFd::new(reader, PollFlags::IN);
    let pipes: &mut [PollFd] = match writer {
        Some(writer) => &mut [reader, PollFd::new(writer, PollFlags::OUT)],
        None => &mut [reader],
    };
    // A timeout too long to represent is the same as none.
    match poll(pipes, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(!pipes[0].revents().is_empty()),
        Err(cause) => Err(cause.into()),
    }
}
