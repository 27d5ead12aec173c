//! The entrants that drop out during a run. They are unrated until a later run has played all their games.

use std::sync::OnceLock;

use crate::arena::entrants::ReadyEntrant;
use crate::arena::seating::Seating;
use crate::bots::{FileChange, FileRole};
use crate::text::printable;

/// Per entrant: why it is out, if it is.
pub struct Absences(Vec<OnceLock<String>>);

impl Absences {
    pub fn new(entrants: usize) -> Self {
        Self(vec![OnceLock::new(); entrants])
    }

    /// Only an entrant's first reason is kept.
    pub fn add(&self, entrant: usize, reason: String) {
        _ = self.0[entrant].set(reason);
    }

    pub fn reason(&self, entrant: usize) -> Option<&String> {
        self.0[entrant].get()
    }

    /// Whether anyone at the table is out. So is one whose files are now seen to have changed, even if they change back.
    pub fn are_at(&self, table: Seating, entrants: &[ReadyEntrant]) -> bool {
        for entrant in table.into_iter().filter(|&entrant| self.reason(entrant).is_none()) {
            let look = |role| entrants[entrant].identity.changed_file(role);
            if let Some(FileChange { path, .. }) = look(FileRole::Program).or_else(|| look(FileRole::Data)) {
                let file = printable(&path.file_name().unwrap_or_default().to_string_lossy());
                self.add(
                    entrant,
                    format!("its {file} changed during the run; the next will play it, unless it writes that file itself"),
                );
            }
        }
        table.into_iter().any(|entrant| self.reason(entrant).is_some())
    }
}
