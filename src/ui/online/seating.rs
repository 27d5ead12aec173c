//! Shows who is at our private table.

use crate::game::Mode;
use crate::text::{list, shortened};
use crate::ui::terminal::Console;

/// A private table as the server last described it, with every text cut to a length that is safe to print.
pub struct TableSeating {
    code: String,
    mode: Mode,
    seats: Vec<Option<String>>,
    /// The other players who have not asked for a rematch.
    undecided: Vec<String>,
}

impl TableSeating {
    pub fn new(
        code: &str,
        mode: Mode,
        seats: &[Option<String>],
        undecided: &[String],
        own_name: &str,
    ) -> Self {
        let shown = |name: &String| shortened(name, 30);
        Self {
            code: shortened(code, 40),
            mode,
            seats: seats.iter().map(|name| name.as_ref().map(shown)).collect(),
            undecided: undecided.iter().filter(|&name| name != own_name).map(shown).collect(),
        }
    }

    /// Shows the seats. It adds the code if the table is new or someone has left since `previous`.
    pub fn show(&self, previous: Option<&Self>, console: &mut Console) {
        let Self { code, mode, seats, undecided } = self;
        let previous = previous.filter(|previous| previous.code == *code);
        let earlier_seats = previous.iter().flat_map(|previous| &previous.seats);
        let gone: Vec<&String> = earlier_seats.filter(|name| !seats.contains(name)).flatten().collect();
        if !gone.is_empty() {
            console.say(&format!("{} left. Wait for someone else, or `quit`.", list(&gone, "and")));
        }
        if previous.is_none() || !gone.is_empty() {
            console.show(&format!("Table code: {code}\nFriends join this {mode} table with --table {code}"));
        }
        let describe = |(seat, name): (usize, &Option<String>)| {
            format!("{seat} {}", name.as_deref().unwrap_or("(free)"))
        };
        let described: Vec<String> = seats.iter().enumerate().map(describe).collect();
        console.say(&format!("Seats: {}.", described.join(", ")));
        if !undecided.is_empty() {
            console.say(&format!("Waiting for {}.", list(undecided, "and")));
        }
    }
}
