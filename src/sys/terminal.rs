//! The terminal on stdin.

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub enum Typed {
    Line(String),
    EndOfInput,
}

/// What has been typed and not yet read, if anything. It does not wait.
pub fn poll_typed() -> Option<Typed> {
    let (stdin, mut line) = (std::io::stdin(), [0; 4096]);
    let ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&Timespec::default())).ok()?;
    // Between prompts the terminal is in line mode, so each read gives one whole line.
    (ready > 0).then(|| match rustix::io::read(&stdin, &mut line) {
        Ok(length @ 1..) => Typed::Line(String::from_utf8_lossy(&line[..length]).into_owned()),
        _ => Typed::EndOfInput,
    })
}
