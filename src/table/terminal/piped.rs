//! Lines piped in place of a keyboard. A thread reads them, so that waiting for one holds up nothing else.

use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use crate::sys::{Error, Result, read_lines};

pub struct PipedLines {
    lines: Receiver<Result<String>>,
    next: Option<Result<Option<String>>>,
}

impl PipedLines {
    pub fn open() -> Result<Self> {
        let (sender, lines) = sync_channel(0);
        let send_all = move || {
            let send_lines = || {
                let mut reader = read_lines(Path::new("-"))?;
                while let Some(line) =
                    reader.next_line().map_err(|cause| Error::Input(format!("<stdin>: {cause}")))?
                    && sender.send(Ok(String::from_utf8_lossy(line).into_owned())).is_ok()
                {}
                Ok(())
            };
            let _ = send_lines().map_err(|error| sender.send(Err(error)));
        };
        std::thread::Builder::new().spawn(send_all).map_err(|cause| Error::host("read stdin", &cause))?;
        Ok(Self { lines, next: None })
    }

    /// Waits a `moment` for the next line, and takes it if it `is_wanted`. The inner `None` is the end of input.
    pub fn take_if(
        &mut self,
        moment: Duration,
        is_wanted: impl FnOnce(Option<&str>) -> bool,
    ) -> Option<Result<Option<String>>> {
        self.next = self.next.take().or_else(|| match self.lines.recv_timeout(moment) {
            Ok(line) => Some(line.map(Some)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Ok(None)),
        });
        self.next.take_if(|next| is_wanted(next.as_ref().ok().and_then(Option::as_deref)))
    }
}
