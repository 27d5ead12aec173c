//! Lines over a socket, with or without TLS.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::text::trimmed;

/// The longest message that a client may send, in bytes.
pub const MAX_REQUEST: usize = 4096;
/// For a client's TLS handshake, and again for its first message.
pub const LOGIN_TIME: Duration = Duration::from_secs(10);
pub const PING_EVERY: Duration = Duration::from_secs(15);
/// A peer that accepts no data for this long has stopped reading.
pub const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
pub const WRITE_BYTES: usize = 1 << 16;

pub trait Socket: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Socket for T {}

/// A connection that carries one JSON object a line, or a frame.
pub trait MessageSocket: Send {
    /// The next message that is not blank. One too long is `InvalidData`. Nothing is lost if this is cancelled.
    fn receive(&mut self) -> impl Future<Output = io::Result<Vec<u8>>> + Send;

    /// `lines` are whole messages, each with its newline.
    fn send(&mut self, lines: &[u8]) -> impl Future<Output = io::Result<()>> + Send;

    /// Asks the peer for a sign of life, if its protocol has one. Fails if none has come since the last time.
    fn probe(&mut self) -> impl Future<Output = io::Result<()>> + Send {
        async { Ok(()) }
    }

    /// Closes our side and waits a moment, since closing with unread input could discard what we last sent.
    fn close(self) -> impl Future<Output = ()> + Send;
}

pub struct LineSocket {
    socket: Box<dyn Socket>,
    unread: Vec<u8>,
    /// How many bytes of `unread` are known to hold no newline.
    searched: usize,
    max_line: usize,
}

impl LineSocket {
    pub fn new(socket: impl Socket + 'static, max_line: usize) -> Self {
        Self { socket: Box::new(socket), unread: Vec::new(), searched: 0, max_line }
    }
}

impl MessageSocket for LineSocket {
    async fn receive(&mut self) -> io::Result<Vec<u8>> {
        loop {
            let newline = memchr::memchr(b'\n', &self.unread[self.searched..]).map(|at| self.searched + at);
            if newline.unwrap_or(self.unread.len()) > self.max_line {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    format!("a line may be at most {} bytes", self.max_line),
                ));
            }
            let Some(newline) = newline else {
                self.searched = self.unread.len();
                self.unread.reserve(1024);
                if self.socket.read_buf(&mut self.unread).await? == 0 {
                    return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the connection was closed"));
                }
                continue;
            };
            let line = trimmed(&self.unread[..newline]).to_vec();
            let blank = self.unread[newline..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            self.unread.drain(..newline + blank);
            self.searched = 0;
            if !line.is_empty() {
                return Ok(line);
            }
        }
    }

    async fn send(&mut self, lines: &[u8]) -> io::Result<()> {
        for part in lines.chunks(WRITE_BYTES) {
            tokio::time::timeout(WRITE_TIMEOUT, self.socket.write_all(part)).await??;
        }
        tokio::time::timeout(WRITE_TIMEOUT, self.socket.flush()).await?
    }

    async fn close(mut self) {
        let closing = async {
            self.socket.shutdown().await?;
            tokio::io::copy(&mut (&mut self.socket).take(1 << 22), &mut tokio::io::sink()).await
        };
        let _ = tokio::time::timeout(Duration::from_secs(1), closing).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends a megabyte to a peer that reads `WRITE_BYTES` after each `pause`.
    async fn send_to_a_slow_reader(pause: Duration) -> io::Result<()> {
        let (near, mut far) = tokio::io::duplex(WRITE_BYTES);
        tokio::spawn(async move {
            while far.read_exact(&mut [0; WRITE_BYTES]).await.is_ok() {
                tokio::time::sleep(pause).await;
            }
        });
        LineSocket::new(near, 0).send(&vec![b'\n'; 1 << 20]).await
    }

    #[tokio::test(start_paused = true)]
    async fn a_reader_may_be_slow_but_not_too_slow() {
        assert!(send_to_a_slow_reader(Duration::from_secs(9)).await.is_ok());
        let dropped = send_to_a_slow_reader(Duration::from_secs(11)).await;
        assert_eq!(dropped.unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}
