//! The ways in which a player forfeits.

use std::fmt;

use super::{Illegal, Moves};
use crate::text::{named_enum, shortened, without_folders};

named_enum! {
    /// Why a seat forfeited.
    pub enum Reason as "reason" {
        IllegalMove = "illegal_move",
        BadReply = "bad_reply",
        Timeout = "timeout",
        Crash = "crash",
        ScriptError = "script_error",
        Resigned = "resigned",
        Disconnect = "disconnect",
    }
}

/// What a player did to lose by forfeit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub reason: Reason,
    /// Short, printable and free of folder names, so that it can go in a transcript.
    pub detail: String,
}

impl Fault {
    pub fn new(reason: Reason, detail: impl fmt::Display) -> Self {
        Self { reason, detail: shortened(&without_folders(&detail.to_string()), 400) }
    }

    pub fn illegal(rule: Illegal, legal: Moves) -> Self {
        let reason = match rule {
            // The move may well be legal; the reply does not say what it is.
            Illegal::WhichEnd(_) => Reason::BadReply,
            _ => Reason::IllegalMove,
        };
        Self::new(reason, format_args!("{rule}; legal: {legal}"))
    }

    pub fn resigned() -> Self {
        Self::new(Reason::Resigned, "resigned")
    }
}
