//! Messages over a WebSocket, one in each text frame.

use std::io;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use hyper_tungstenite::WebSocketStream;
use hyper_tungstenite::tungstenite::error::CapacityError;
use hyper_tungstenite::tungstenite::protocol::WebSocketConfig;
use hyper_tungstenite::tungstenite::{Error, Message};
use tokio::time::timeout;

use super::socket::{MessageSocket, Socket, WRITE_BYTES, WRITE_TIMEOUT};
use crate::text::trimmed;

pub struct WebSocket<S> {
    stream: WebSocketStream<S>,
    /// Whether nothing has come since our last ping.
    is_silent: bool,
}

impl<S> From<WebSocketStream<S>> for WebSocket<S> {
    fn from(stream: WebSocketStream<S>) -> Self {
        Self { stream, is_silent: false }
    }
}

/// The default buffers are 128 KiB each, which thousands of connections cannot afford.
pub fn web_socket_limits(max_message: usize) -> WebSocketConfig {
    let config = WebSocketConfig::default().read_buffer_size(1024).write_buffer_size(4096);
    config.max_message_size(Some(max_message)).max_frame_size(Some(max_message))
}

impl<S: Socket> MessageSocket for WebSocket<S> {
    async fn receive(&mut self) -> io::Result<Vec<u8>> {
        loop {
            let frame = self.stream.next().await.ok_or(io::ErrorKind::UnexpectedEof)?.map_err(as_io_error)?;
            self.is_silent = false;
            match frame {
                message @ (Message::Text(_) | Message::Binary(_)) => match trimmed(&message.into_data()) {
                    [] => {}
                    line => return Ok(line.to_vec()),
                },
                Message::Close(_) => {
                    // Reading it has queued the answer that RFC 6455 asks for.
                    let _ = timeout(WRITE_TIMEOUT, self.stream.flush()).await;
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                // Each ping queues a pong, and those must not pile up for a peer that never reads.
                _ => timeout(WRITE_TIMEOUT, self.stream.flush()).await?.map_err(as_io_error)?,
            }
        }
    }

    async fn send(&mut self, lines: &[u8]) -> io::Result<()> {
        let write = async {
            for line in String::from_utf8_lossy(lines).lines() {
                self.stream.feed(Message::text(line)).await?;
            }
            self.stream.flush().await
        };
        timeout(WRITE_TIMEOUT * (1 + lines.len() / WRITE_BYTES) as u32, write).await?.map_err(as_io_error)
    }

    async fn probe(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.is_silent, true) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        timeout(WRITE_TIMEOUT, self.stream.send(Message::Ping(Default::default())))
            .await?
            .map_err(as_io_error)
    }

    async fn close(mut self) {
        let closing = async {
            let _ = self.stream.close(None).await;
            while let Some(Ok(_)) = self.stream.next().await {}
        };
        let _ = timeout(Duration::from_secs(1), closing).await;
    }
}

fn as_io_error(error: Error) -> io::Error {
    match error {
        Error::Capacity(CapacityError::MessageTooLong { max_size, .. }) => {
            io::Error::new(io::ErrorKind::InvalidData, format!("a message may be at most {max_size} bytes"))
        }
        other => io::Error::other(other),
    }
}
