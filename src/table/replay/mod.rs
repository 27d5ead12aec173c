//! The replay page. Every ruling and sentence is worked out here, so the page only draws.

pub(super) mod data;
mod embedded_json;
mod markup;

use data::{Replay, write_game};
use embedded_json::EmbeddedJson;
#[cfg(feature = "online")]
pub use markup::{script, served_page, style_sheet};

use super::narration::easy_names;
use crate::game::{Event, GameStart, Seat, Viewer};
use crate::sys::Result;

/// Browsers struggle with a larger page, and cannot open one of twice the size at all.
const MAX_MEGABYTES: usize = 200;

/// A page that is built an event at a time, and holds nothing but its own text.
pub struct ReplayPage {
    round: Option<u32>,
    viewer: Viewer,
    /// With one, seats with the same bot are named for their places.
    south: Option<Seat>,
    has_notes: bool,
    games: EmbeddedJson,
}

impl ReplayPage {
    /// The page will contain nothing that `viewer` could not see, and only one `round` if that is given.
    pub fn new(round: Option<u32>, viewer: Viewer) -> Self {
        Self { round, viewer, south: None, has_notes: false, games: EmbeddedJson::new(MAX_MEGABYTES) }
    }

    /// Puts this seat at the bottom, and names seats with the same bot for their places from there.
    pub fn with_south(self, south: Option<Seat>) -> Self {
        Self { south, ..self }
    }

    /// Shows the bots' notes that the viewer may see. They are private to their authors, so a public page has none.
    pub fn with_notes(self) -> Self {
        Self { has_notes: true, ..self }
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
        let south = self.south.unwrap_or_default();
        let has_notes = self.has_notes;
        let events = events.map(|event| event.map(|it| if has_notes { it } else { it.with_note(None) }));
        self.games.all_or_nothing(|games| write_game(games, start, events, self.round, self.viewer, south))
    }

    pub fn finish(mut self, note: Option<&str>) -> Result<String> {
        let mut replay = EmbeddedJson::new(MAX_MEGABYTES);
        replay.open_list_in(&Replay { note, seat: self.viewer.seat() }, "games")?;
        self.games.close_list();
        // The rest is put around the games, which are too large to copy.
        let [before, after] = markup::file_around_data();
        let mut page = self.games.into_text();
        page.insert_str(0, &[before, replay.into_text()].concat());
        page.push_str(&after);
        Ok(page)
    }
}

/// A game for [`served_page`], as JSON.
#[cfg(feature = "online")]
pub fn served_game(game: crate::transcript::RecordedGame, own: Seat) -> Result<String> {
    let mut page = ReplayPage::new(None, Viewer::Referee).with_south(Some(own)).with_notes();
    page.add_game(game.start, game.events.into_iter().skip(1).map(Ok))?;
    Ok(page.games.into_text())
}
