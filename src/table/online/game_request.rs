//! How the client asks for its games.

use crate::table::lobby::Request;

pub struct GameRequest {
    /// `queue`, `host` or `join`.
    pub request: Request,
    /// The `fill` requests to send once we host a table.
    pub fills: Vec<Request>,
    /// Whether the person named no mode or table. They then go on at whichever they were at.
    pub is_default: bool,
    /// Whether the last game was at a private table, however we came to it.
    pub is_rematch: bool,
}

impl GameRequest {
    /// What to send for another game.
    pub fn next_request(&self) -> &Request {
        if self.is_rematch { &Request::Rematch } else { &self.request }
    }
}
