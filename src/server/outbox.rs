//! The queue of messages that are waiting to be written to one client.

use tokio::sync::{mpsc, watch};

use crate::table::lobby::{Notice, Refusal, RefusalCode, to_line};

const MAX_UNSENT_MESSAGES: usize = 8192;
/// Queued messages are joined into writes of about this size.
const BATCH_BYTES: usize = 1 << 16;

/// The sending end. It never waits, so a slow client delays nobody else.
#[derive(Clone)]
pub struct Outbox {
    messages: mpsc::Sender<Vec<u8>>,
    close_reason: watch::Sender<Option<Refusal>>,
}

/// The receiving end, which the connection's task reads.
pub struct OutboxReceiver {
    messages: mpsc::Receiver<Vec<u8>>,
    close_reason: watch::Receiver<Option<Refusal>>,
}

impl Outbox {
    pub fn new() -> (Self, OutboxReceiver) {
        let (messages, unsent) = mpsc::channel(MAX_UNSENT_MESSAGES);
        let (close_reason, closed) = watch::channel(None);
        (Self { messages, close_reason }, OutboxReceiver { messages: unsent, close_reason: closed })
    }

    /// Queues whole lines, or closes the connection if the queue is full.
    pub fn send(&self, lines: Vec<u8>) {
        if let Err(mpsc::error::TrySendError::Full(_)) = self.messages.try_send(lines) {
            self.close(RefusalCode::Limit.because("too much was left unread"));
        }
    }

    pub fn notify(&self, notice: &Notice) {
        self.send(to_line(notice));
    }

    pub fn close(&self, reason: Refusal) {
        self.close_reason.send_replace(Some(reason));
    }

    pub fn is_same_connection(&self, other: &Self) -> bool {
        self.messages.same_channel(&other.messages)
    }
}

impl OutboxReceiver {
    /// The next lines to write, or why the connection must close. Nothing is lost if this is cancelled.
    pub async fn next(&mut self) -> Result<Vec<u8>, Refusal> {
        loop {
            if let Some(reason) = self.close_reason.borrow_and_update().clone() {
                return Err(reason);
            }
            tokio::select! {
                biased;
                Ok(()) = self.close_reason.changed() => {}
                Some(mut lines) = self.messages.recv() => {
                    while lines.len() < BATCH_BYTES && let Ok(more) = self.messages.try_recv() {
                        lines.extend(more);
                    }
                    return Ok(lines);
                }
                else => std::future::pending().await,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_client_that_falls_too_far_behind_is_disconnected() {
        let (outbox, mut receiver) = Outbox::new();
        (0..8192).for_each(|_| outbox.send(vec![b'\n']));
        assert_eq!(receiver.next().await.unwrap().len(), 8192);
        (0..8193).for_each(|_| outbox.send(vec![b'\n']));
        assert_eq!(receiver.next().await.unwrap_err().code, RefusalCode::Limit);
    }
}
