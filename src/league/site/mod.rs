//! A league's results as text, and as a static site.

mod entrant_page;
mod front_page;
mod history_chart;

use super::folder::{LeagueFolder, file_stem};
use super::history::History;
use super::results::{Highlight, LeagueResults};
use crate::bots::publishable;
use crate::game::{Event, Viewer};
use crate::sys::{Error, Result, interrupt};
use crate::table::replay::ReplayPage;
use crate::transcript::Transcript;

/// Replaces the league's site. No page holds a seed, stderr or build output.
pub fn write_site(folder: &LeagueFolder, results: &LeagueResults, history: &History) -> Result<()> {
    folder.replace_site(|add| {
        add("index.html", &front_page::front_page(results, history))?;
        let pages = entrant_page::EntrantPages::new(results, history);
        for (index, (figures, entrant)) in results.summary.entrants.iter().zip(&results.entrants).enumerate()
        {
            interrupt::check()?;
            let stem = file_stem(&figures.name);
            add(&format!("bots/{stem}.html"), &pages.of_entrant(index))?;
            for (number, highlight) in (1..).zip(&entrant.highlights) {
                add(&format!("replays/{stem}/{number}.html"), &replay(highlight).map_err(with_remedy)?)?;
            }
        }
        results
            .broken
            .iter()
            .try_for_each(|bot| add(&format!("bots/{}.html", file_stem(&bot.name)), &pages.of_broken(bot)))
    })
}

fn replay(highlight: &Highlight) -> Result<String> {
    let (mut transcript, start) = Transcript::open_at(&highlight.log, Some(highlight.game))?;
    let mut page = ReplayPage::new(None, Viewer::Referee);
    let published = |mut event| {
        if let Event::Forfeit { detail, .. } = &mut event {
            *detail = publishable(detail);
        }
        event
    };
    page.add_game(start, transcript.rest_of_game().map(|event| event.map(published)))?;
    page.finish(None)
}

/// For a transcript that decayed on the disk, with no write that its cache could have noticed.
fn with_remedy(error: Error) -> Error {
    let Error::Input(problem) = error else { return error };
    Error::Input(format!(
        "{problem}\nDelete the league's `cache` folder, and the next run will mend this transcript"
    ))
}
