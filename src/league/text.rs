//! What `dekabes league` prints.

use std::path::Path;

use serde::Serialize;

use super::results::{BrokenBot, LeagueResults};
use crate::sys::shown_path;
use crate::text::{count, printable};

#[derive(Serialize)]
struct LeagueJson<'a, S> {
    #[serde(flatten)]
    summary: S,
    played: u64,
    broken: &'a [BrokenBot],
}

impl LeagueResults {
    pub fn json(&self) -> impl Serialize {
        LeagueJson { summary: self.summary.json(), played: self.played, broken: &self.broken }
    }

    pub fn text(&self, front_page: &Path) -> String {
        let sides = self.summary.mode.side_count();
        let mut text = match self.entrants.len() {
            bots if bots < sides => {
                format!("A table needs {sides} bots, and the league has {bots} that can play.\n")
            }
            _ => self.summary.text(),
        };
        text.extend(
            self.broken.iter().map(|bot| format!("{} is broken: {}\n", printable(&bot.name), bot.reason)),
        );
        format!("{text}Played {} now. The site is {}\n", count(self.played, "game"), shown_path(front_page))
    }
}
