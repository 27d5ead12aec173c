//! Who can take a seat.

use crate::ai::Builtin;

/// An account's row in the database.
pub type AccountId = i64;

#[derive(Clone)]
pub enum Participant {
    Client(ClientProfile),
    Builtin(Builtin),
}

/// A client's account, and what it asked for when it logged in.
#[derive(Clone)]
pub struct ClientProfile {
    pub account: AccountId,
    pub name: String,
    pub is_person: bool,
    pub skips_forced: bool,
    pub wants_chat: bool,
}

impl Participant {
    pub fn account(&self) -> Option<AccountId> {
        if let Self::Client(client) = self { Some(client.account) } else { None }
    }

    pub fn is_person(&self) -> bool {
        matches!(self, Self::Client(client) if client.is_person)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Client(client) => client.name.clone(),
            Self::Builtin(builtin) => builtin.online_name(),
        }
    }
}
