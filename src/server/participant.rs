//! Who can take a seat.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ai::Builtin;

/// An account's row in the database.
pub type AccountId = i64;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Participant {
    Client(ClientProfile),
    #[serde(serialize_with = "write_builtin", deserialize_with = "read_builtin")]
    Builtin(Builtin),
}

/// A client's account, and what it asked for when it logged in.
#[derive(Clone, Serialize, Deserialize)]
pub struct ClientProfile {
    pub account: AccountId,
    pub name: String,
    pub is_person: bool,
    pub skips_forced: bool,
    pub wants_chat: bool,
}

impl Participant {
    pub fn client(&self) -> Option<&ClientProfile> {
        if let Self::Client(client) = self { Some(client) } else { None }
    }

    pub fn account(&self) -> Option<AccountId> {
        Some(self.client()?.account)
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

fn write_builtin<S: Serializer>(builtin: &Builtin, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(builtin)
}

fn read_builtin<'de, D: Deserializer<'de>>(input: D) -> Result<Builtin, D::Error> {
    Builtin::named(&String::deserialize(input)?).map_err(Error::custom)
}
