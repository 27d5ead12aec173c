//! How friends get to a private table, and how a player gets back to it.

use super::address::{Greeting, Security, ServerAddress};
use crate::ai::Builtin;
use crate::language::tr;
use crate::table::client::Message;
use crate::table::lobby::TableState;
use crate::text::shortened;

const CODE_CHARS: usize = 40;

pub fn invitation(table: &TableState, address: &ServerAddress, server: &Greeting) -> Vec<Message> {
    let code = shortened(&table.code, CODE_CHARS);
    let mut messages = vec![Message::Verbatim(tr!("table-code", code))];
    if let Some(page) = &server.page {
        messages.push(Message::Verbatim(tr!("table-link", link = format!("{page}#table={code}"))));
    }
    if !table.has_room() {
        return messages;
    }
    let id = if address.is_this_machine() { "invitation-on-this-machine" } else { "invitation" };
    messages.extend([Message::Note(tr!(id, mode = table.mode)), command_for(table, address)]);
    if let Security::Tls(Some(file)) = &address.typed.security {
        messages.push(Message::Note(tr!("invitation-needs-certificate", file = file.display())));
    }
    messages
}

/// Nothing, unless other people are at the table.
pub fn way_back(table: &TableState, address: &ServerAddress, own_name: &str) -> Vec<Message> {
    let is_friend = |name: &String| name != own_name && Builtin::name_within(name).is_none();
    if !table.seats.iter().flatten().any(is_friend) {
        return Vec::new();
    }
    vec![Message::Note(tr!("table-stands")), command_for(table, address)]
}

fn command_for(table: &TableState, address: &ServerAddress) -> Message {
    let command = address.typed.join_command(&["--table", &shortened(&table.code, CODE_CHARS)]);
    Message::Verbatim(format!("  {command}"))
}
