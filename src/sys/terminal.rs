//! The terminal on stdin.

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A line that has been typed and not yet read, if there is one. The inner `None` is the end of input.
pub fn waiting_line() -> Option<Option<String>> {
    let (stdin, mut line) = (std::io::stdin(), [0; 4096]);
    let ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&Timespec::default())).ok()?;
    // Between prompts the terminal does the editing, and each read gives one whole line.
    (ready > 0).then(|| match rustix::io::read(&stdin, &mut line) {
        Ok(length @ 1..) => Some(String::from_utf8_lossy(&line[..length]).into_owned()),
        _ => None,
    })
}
