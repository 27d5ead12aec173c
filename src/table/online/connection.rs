//! The main thread's end of a logged-in connection. The socket is on another thread, so that the client can
//! reconnect even while a person is thinking.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::address::ServerAddress;
use super::network::{Incoming, NetworkTask};
use crate::language::tr;
use crate::sys::net::runtime;
use crate::sys::{Error, Result};
use crate::table::lobby::{Login, Request, to_line};

pub struct ServerConnection {
    outgoing: UnboundedSender<Vec<u8>>,
    incoming: Receiver<Result<Incoming>>,
    thread: JoinHandle<()>,
}

impl ServerConnection {
    pub fn open(address: ServerAddress, login: Login) -> Result<Self> {
        let ((outgoing, from_main), (to_main, incoming)) = (unbounded_channel(), channel());
        let runtime = runtime(tokio::runtime::Builder::new_current_thread())?;
        let task = NetworkTask { address, login, from_main, to_main };
        let thread = std::thread::Builder::new()
            .spawn(move || runtime.block_on(task.run()))
            .map_err(|cause| Error::host("start the network", &cause))?;
        Ok(Self { outgoing, incoming, thread })
    }

    pub fn request(&self, request: &Request) {
        self.send(to_line(request));
    }

    pub fn send(&self, line: Vec<u8>) {
        // If the network thread has stopped, `receive` returns its error.
        let _ = self.outgoing.send(line);
    }

    /// `None` if nothing arrives within a `moment`.
    pub fn receive(&self, moment: Duration) -> Option<Result<Incoming>> {
        match self.incoming.recv_timeout(moment) {
            Ok(incoming) => Some(incoming),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::Host(tr!("connection-has-ended")))),
        }
    }

    /// Waits until everything that was sent has been written.
    pub fn close(self) {
        drop(self.outgoing);
        let _ = self.thread.join();
    }
}
