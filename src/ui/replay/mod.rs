//! The replay page. Every ruling and sentence is worked out here, so the page only draws.

mod data;
mod embedded_json;

use data::write_game;
use embedded_json::EmbeddedJson;
use serde_json::json;

use crate::game::{Event, GameStart, Viewer};
use crate::language::Language;
use crate::sys::Result;
use crate::ui::narration::easy_names;
use crate::ui::page::{PAGE_MARK, with_words};

/// Browsers struggle with a larger page, and cannot open one of twice the size at all.
const MAX_MEGABYTES: usize = 200;

const SCRIPT: &str = concat!(
    include_str!("layout.js"),
    include_str!("sound.js"),
    include_str!("scene.js"),
    include_str!("table.js"),
    include_str!("motion.js"),
    include_str!("player.js"),
);

/// A page that is built an event at a time, and holds nothing but its own text.
pub struct ReplayPage {
    round: Option<u32>,
    viewer: Viewer,
    has_easy_names: bool,
    games: EmbeddedJson,
}

impl ReplayPage {
    /// The page will contain nothing that `viewer` could not see, and only one `round` if that is given.
    pub fn new(round: Option<u32>, viewer: Viewer) -> Self {
        Self { round, viewer, has_easy_names: false, games: EmbeddedJson::new(MAX_MEGABYTES) }
    }

    /// Names copies of a bot for their places at the table.
    pub fn use_easy_names(&mut self) {
        self.has_easy_names = true;
    }

    /// `events` are those after `game_start`. Returns how many rounds they have.
    pub fn add_game(
        &mut self,
        mut start: GameStart,
        events: impl Iterator<Item = Result<Event>>,
    ) -> Result<u32> {
        if self.has_easy_names {
            start.players = easy_names(&start.players, self.viewer.seat().unwrap_or_default());
        }
        write_game(&mut self.games, start, events, self.round, self.viewer)
    }

    pub fn finish(self, note: Option<&str>) -> Result<String> {
        let mut head = EmbeddedJson::new(MAX_MEGABYTES);
        let words = Language::current().templates("page-");
        head.open_list_in(&json!({"note": note, "seat": self.viewer.seat(), "words": words}), "games")?;
        let html = with_words(include_str!("page.html"), &words);
        let (before, after) = html.split_once("/*DATA*/").expect("the page has a place for data");
        let fill = |part: &str| {
            part.replacen("/*STYLE*/", include_str!("page.css"), 1).replacen("/*SCRIPT*/", SCRIPT, 1)
        };
        let mut games = self.games;
        games.close_list();
        let mut page = games.into_text();
        page.insert_str(0, &format!("{}\n{}{}", PAGE_MARK, fill(before), head.into_text()));
        page.push_str(&fill(after));
        Ok(page)
    }
}
