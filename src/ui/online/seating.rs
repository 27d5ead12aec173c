//! Shows who is at our private table, its clock, and how friends can join.

use std::time::Duration;

use super::address::{Security, ServerAddress};
use super::lobby_text::time_text;
use crate::ai::Builtin;
use crate::language::{listed, tr};
use crate::protocol::lobby::TableState;
use crate::text::shortened;
use crate::ui::terminal::Console;

/// It adds the invitation if the table is new or someone has left since `previous`.
pub fn show_seating(
    table: &TableState,
    previous: Option<&TableState>,
    (address, own_name): (&ServerAddress, &str),
    console: &mut Console,
) {
    let previous = previous.filter(|previous| previous.code == table.code);
    let earlier_seats = previous.iter().flat_map(|previous| &previous.seats);
    let gone: Vec<String> =
        earlier_seats.filter(|name| !table.seats.contains(name)).flatten().map(|it| shown(it)).collect();
    if !gone.is_empty() {
        console.say(&tr!("left-the-table", names = listed(&gone, "and"), count = gone.len()));
    }
    if previous.is_none() || !gone.is_empty() {
        invite(table, address, console);
    }
    if previous.is_none() {
        show_clock(table, console);
    }
    let describe = |(seat, name): (usize, &Option<String>)| {
        format!("{seat} {}", name.as_deref().map_or_else(|| tr!("free-seat"), shown))
    };
    console.say(&tr!(
        "seats",
        seats = table.seats.iter().enumerate().map(describe).collect::<Vec<_>>().join(", ")
    ));
    let undecided: Vec<String> =
        table.undecided.iter().filter(|&it| it != own_name).map(|it| shown(it)).collect();
    if !undecided.is_empty() {
        console.say(&tr!("waiting-for-rematch", names = listed(undecided, "and")));
    }
}

fn invite(table: &TableState, address: &ServerAddress, console: &mut Console) {
    let code = shortened(&table.code, 40);
    console.show(&tr!("table-code", code));
    if table.seats.iter().all(Option::is_some) {
        return;
    }
    console.say(&tr!(
        if address.is_this_machine() { "invitation-on-this-machine" } else { "invitation" },
        mode = table.mode
    ));
    // It is not wrapped, so that it can be copied as one line.
    console.show(&format!("  {}", address.typed.join_command(&["--table", &code])));
    if let Security::Tls(Some(file)) = &address.typed.security {
        console.say(&tr!("invitation-needs-certificate", file = file.display()));
    }
}

fn show_clock(table: &TableState, console: &mut Console) {
    let Some(time) = table.move_ms.map(|ms| time_text(Duration::from_millis(ms))) else { return };
    let clock = tr!(if table.clock == Some(false) { "table-has-no-clock" } else { "table-clock" }, time);
    console
        .say(&format!("{clock} {}", tr!(if table.cover { "table-has-cover" } else { "table-has-no-cover" })));
}

fn shown(name: &str) -> String {
    Builtin::name_within(name)
        .map_or_else(|| shortened(name, 30), |it| format!("{} ({})", shortened(it, 30), tr!("a-bot")))
}
