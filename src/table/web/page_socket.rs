//! The socket between a server and a browser.

use std::io;

use super::page_view::PageView;
use crate::language::Language;
use crate::sys::net::MessageSocket;

/// A server's WebSocket, which draws each message that it sends.
pub struct PageSocket<S> {
    socket: S,
    /// `None` for a program, which gets the messages as they are.
    view: Option<(Language, PageView)>,
}

impl<S> PageSocket<S> {
    pub fn new(socket: S, language: Option<Language>) -> Self {
        Self { socket, view: language.map(|language| (language, PageView::default())) }
    }

    /// From now on the caller draws the messages, with a view of its own.
    pub fn stop_drawing(&mut self) {
        self.view = None;
    }
}

impl<S: MessageSocket> MessageSocket for PageSocket<S> {
    async fn receive(&mut self) -> io::Result<Vec<u8>> {
        let line = self.socket.receive().await?;
        if let Some((_, view)) = &mut self.view {
            view.note_request(&line);
        }
        Ok(line)
    }

    async fn send(&mut self, lines: &[u8]) -> io::Result<()> {
        let shown = self.view.as_mut().map(|(language, view)| language.use_in(|| view.add_to(lines)));
        self.socket.send(shown.as_deref().unwrap_or(lines)).await
    }

    async fn probe(&mut self) -> io::Result<()> {
        self.socket.probe().await
    }

    async fn close(self) {
        self.socket.close().await;
    }
}
