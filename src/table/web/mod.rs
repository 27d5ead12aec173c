//! The live table in a browser: its page, and the HTTP and WebSocket that carry it.

mod assets;
mod guard;
mod http;
mod local_session;
mod local_site;
mod page_socket;
mod page_view;
mod scene;

pub use http::WebListener;
pub use local_session::play_in_browser;
