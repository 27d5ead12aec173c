//! The replay page. Every ruling and sentence is worked out here, so the page only draws.

mod data;
mod embedded_json;

use data::write_game;
use embedded_json::EmbeddedJson;
use serde_json::json;

use super::drawing;
use super::narration::easy_names;
use crate::game::{Event, GameStart, Seat, Viewer};
use crate::html::{PAGE_MARK, script_json, with_words};
use crate::language::Language;
use crate::sys::Result;
use crate::transcript::RecordedGame;

/// Browsers struggle with a larger page, and cannot open one of twice the size at all.
const MAX_MEGABYTES: usize = 200;
/// For a page that is one file.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// Both come after those of [`table`].
pub const SCRIPT: &str = concat!(include_str!("scene.js"), include_str!("player.js"));
pub const STYLE: &str = include_str!("page.css");

/// A page that is built an event at a time, and holds nothing but its own text.
pub struct ReplayPage {
    round: Option<u32>,
    viewer: Viewer,
    /// With one, copies of a bot are named for their places.
    south: Option<Seat>,
    games: EmbeddedJson,
}

impl ReplayPage {
    /// The page will contain nothing that `viewer` could not see, and only one `round` if that is given.
    pub fn new(round: Option<u32>, viewer: Viewer) -> Self {
        Self { round, viewer, south: None, games: EmbeddedJson::new(MAX_MEGABYTES) }
    }

    /// Puts this seat at the bottom, and names copies of a bot for their places from there.
    pub fn with_south(self, south: Option<Seat>) -> Self {
        Self { south, ..self }
    }

    /// `events` are those after `game_start`. Returns how many rounds they have. After an error, the page is as before.
    pub fn add_game(
        &mut self,
        mut start: GameStart,
        events: impl Iterator<Item = Result<Event>>,
    ) -> Result<u32> {
        if let Some(south) = self.south {
            start.players = easy_names(&start.players, south);
        }
        let (round, viewer, south) = (self.round, self.viewer, self.south.unwrap_or_default());
        self.games.all_or_nothing(|games| write_game(games, start, events, round, viewer, south))
    }

    pub fn finish(self, note: Option<&str>) -> Result<String> {
        let (mut head, words) = (EmbeddedJson::new(MAX_MEGABYTES), Language::current().templates("page-"));
        head.open_list_in(&json!({"note": note, "seat": self.viewer.seat(), "words": words}), "games")?;
        let policy = format!(r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}">"#);
        let style = format!("{policy}\n<style>{}{STYLE}</style>", drawing::STYLE);
        let [before, after] = around_data(&style, &format!("<script>{}{SCRIPT}</script>", drawing::SCRIPT));
        let mut games = self.games;
        games.close_list();
        let mut page = games.into_text();
        page.insert_str(0, &format!("{PAGE_MARK}\n{before}{}", head.into_text()));
        page.push_str(&after);
        Ok(page)
    }
}

/// The page as a server has it, with no game. It shows the one that the live page has left for it.
pub fn served_page() -> String {
    let data =
        json!({"note": null, "seat": null, "words": Language::current().templates("page-"), "games": null});
    let parts =
        around_data(r#"<link rel="stylesheet" href="replay.css">"#, r#"<script src="replay.js"></script>"#);
    parts.join(&script_json(&data))
}

/// A game for [`served_page`], as JSON.
pub fn served_game(game: RecordedGame, own: Seat) -> Result<String> {
    let mut page = ReplayPage::new(None, Viewer::Referee).with_south(Some(own));
    page.add_game(game.start, game.events.into_iter().skip(1).map(Ok))?;
    Ok(page.games.into_text())
}

fn around_data(style: &str, script: &str) -> [String; 2] {
    let html = with_words(include_str!("page.html"), &Language::current().templates("page-"));
    let (before, after) = html.split_once("/*DATA*/").expect("the page has a place for data");
    [before.replacen("<!--STYLE-->", style, 1), after.replacen("<!--SCRIPT-->", script, 1)]
}
