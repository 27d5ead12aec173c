//! The live table in a browser: its page, and the HTTP and WebSocket that carry it.

mod assets;
mod guard;
mod http;
mod local;
mod markup;
mod messages;
mod name_cookie;
mod page_socket;
mod page_view;
#[cfg(test)]
mod typescript;

pub use http::{BrowserSocket, Room, Site, Ticket, WebListener};
pub use local::play_in_browser;
