//! Shows who is at our private table, its clock, and how friends can join.

use std::time::Duration;

use super::address::{Security, ServerAddress};
use super::lobby_text::time_text;
use crate::ai::Builtin;
use crate::language::{listed, tr};
use crate::table::lobby::TableState;
use crate::table::terminal::Console;
use crate::text::shortened;

/// A private table as it has changed.
pub struct Seating<'a> {
    pub table: &'a TableState,
    pub previous: Option<&'a TableState>,
    /// How many of the free seats we have asked to fill, with no answer yet.
    pub fills_awaited: usize,
}

impl Seating<'_> {
    pub fn has_room(&self) -> bool {
        self.table.seats.iter().filter(|seat| seat.is_none()).count() > self.fills_awaited
    }

    /// It adds the invitation if the table is new or someone has left.
    pub fn show(&self, address: &ServerAddress, own_name: &str, console: &mut Console) {
        let (table, previous) =
            (self.table, self.previous.filter(|previous| previous.code == self.table.code));
        let earlier_seats = previous.iter().flat_map(|previous| &previous.seats);
        let left: Vec<String> = earlier_seats
            .filter(|name| !table.seats.contains(name))
            .flatten()
            .map(|it| seated_name(it))
            .collect();
        if !left.is_empty() {
            console.say(&tr!("left-the-table", names = listed(&left, "and"), count = left.len()));
        }
        if previous.is_none() || !left.is_empty() {
            self.invite(address, console);
        }
        if previous.is_none() {
            console.say(&clock_text(table));
        }
        for name in table.seats.iter().flatten() {
            match (previous.is_some_and(|it| it.gone.contains(name)), table.gone.contains(name)) {
                (false, true) => console.say(&tr!("is-gone", name = seated_name(name))),
                (true, false) if name != own_name => console.say(&tr!("is-back", name = seated_name(name))),
                _ => {}
            }
        }
        if self.fills_awaited == 0 && previous.is_none_or(|it| it.seats != table.seats) {
            let describe = |(seat, name): (usize, &Option<String>)| {
                format!("{seat} {}", name.as_deref().map_or_else(|| tr!("free-seat"), seated_name))
            };
            console.say(&tr!(
                "seats",
                seats = table.seats.iter().enumerate().map(describe).collect::<Vec<_>>().join(", ")
            ));
        }
        let undecided: Vec<String> =
            table.undecided.iter().filter(|&it| it != own_name).map(|it| seated_name(it)).collect();
        if !undecided.is_empty() && !table.undecided.iter().any(|it| it == own_name) {
            console.say(&tr!("waiting-for-rematch", names = listed(undecided, "and")));
        }
    }

    fn invite(&self, address: &ServerAddress, console: &mut Console) {
        let code = shortened(&self.table.code, 40);
        console.show(&tr!("table-code", code));
        if !self.has_room() {
            return;
        }
        console.say(&tr!(
            if address.is_this_machine() { "invitation-on-this-machine" } else { "invitation" },
            mode = self.table.mode
        ));
        // It is not wrapped, so that it can be copied as one line.
        console.show(&format!("  {}", address.typed.join_command(&["--table", &code])));
        if let Security::Tls(Some(file)) = &address.typed.security {
            console.say(&tr!("invitation-needs-certificate", file = file.display()));
        }
    }
}

pub fn clock_text(table: &TableState) -> String {
    let time = time_text(Duration::from_millis(table.move_ms));
    let clock = tr!(if table.clock { "table-clock" } else { "table-has-no-clock" }, time);
    format!("{clock} {}", tr!(if table.cover { "table-has-cover" } else { "table-has-no-cover" }))
}

pub fn seated_name(name: &str) -> String {
    Builtin::name_within(name)
        .map_or_else(|| shortened(name, 30), |it| format!("{} ({})", shortened(it, 30), tr!("a-bot")))
}
