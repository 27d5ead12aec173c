//! A league's tables, and which of their games still count.

use super::folder::LeagueFolder;
use super::results::ResultsFold;
use super::settings::LeagueSettings;
use super::table_file::{OnDamage, TableFile};
use super::table_games::TableGames;
use crate::arena::{Run, Seating, exposure_of, with_versions};
use crate::bots::{Clock, Conditions, Exposure};
use crate::game::Reason;
use crate::sys::Result;
use crate::transcript::RunHeader;

/// What every table of a league shares.
pub struct League<'a> {
    pub run: &'a Run,
    pub folder: &'a LeagueFolder,
    pub settings: &'a LeagueSettings,
    pub compresses: bool,
    pub has_given_clock: bool,
    pub on_damage: OnDamage<'a>,
}

/// A table is an ordinary match, with a seed of its own.
pub struct Table<'a> {
    pub entrants: Seating,
    pub file: TableFile<'a>,
    pub header: RunHeader,
    exposure: Exposure,
}

/// What a table has before a run plays.
#[derive(Default)]
pub struct Stock {
    /// Those that count under the run's conditions.
    pub games: TableGames,
    /// Whether it had games that do not, and that are to be played again.
    pub is_outdated: bool,
}

impl<'a> League<'a> {
    pub fn table(&self, entrants: Seating) -> Table<'a> {
        let seated = || entrants.iter().map(|&entrant| &self.run.entrants[entrant]);
        let bots: Vec<(&str, &str)> = seated().map(|it| (&*it.name, &*it.identity.fingerprint)).collect();
        let (file, seed) =
            TableFile::of(&self.folder.path, self.settings, &bots, self.compresses, self.on_damage);
        let names = seated().map(|it| it.name.clone()).collect();
        let exposure = exposure_of(seated());
        let header = RunHeader {
            conditions: self.run.setup.conditions_for(seated()),
            ..RunHeader::of_match(self.settings.mode, self.settings.rules, seed, names)
        };
        Table { entrants, file, header: with_versions(header, seated()), exposure }
    }

    /// For the results of these entrants.
    pub fn new_fold(&self, entrants: impl Iterator<Item = usize>) -> ResultsFold<'a> {
        let bots = entrants.map(|index| &self.run.entrants[index]);
        ResultsFold::new(
            self.settings,
            bots.map(|it| (it.name.clone(), it.identity.fingerprint.clone())).collect(),
        )
    }

    /// Leaves the table with only games that this run's conditions would give, and sets any others aside.
    pub fn take_stock(&self, Table { file, header, exposure, .. }: &mut Table) -> Result<Stock> {
        let games = file.games(header)?;
        let wanted = header.conditions.as_ref();
        let mut stock = Stock::default();
        let mut carried_over = None;
        if games.count() > 0 {
            let had = games.conditions.clone().or_else(|| self.assumed_conditions(&games, *exposure));
            let forfeits: Vec<_> = games.forfeits.iter().map(|forfeit| forfeit.reason).collect();
            let holds = had
                .as_ref()
                .zip(wanted)
                .is_some_and(|(had, wanted)| had.hold_under(wanted, *exposure, &forfeits));
            if had.as_ref() == wanted || (holds && games.count() >= self.settings.games) {
                return Ok(Stock { games, is_outdated: false });
            }
            // A transcript names one set of conditions. So games that hold are copied to a new one before more are added.
            carried_over = Some(file.set_aside(had.as_ref())?).filter(|_| holds);
            stock.is_outdated = !holds;
        }
        if file.bring_back(wanted)? {
            stock = Stock { games: file.games(header)?, is_outdated: false };
        } else if let Some(earlier) = carried_over {
            file.copy_from(&earlier, Some(header))?;
            stock.games = file.games(header)?;
        }
        Ok(stock)
    }

    /// For games of format 1, which did not record theirs. A timeout shows the clock that it was ruled by, and that
    /// counts once the organiser asks for a clock.
    fn assumed_conditions(&self, games: &TableGames, exposure: Exposure) -> Option<Conditions> {
        let assumed = self.settings.assumed_conditions.as_ref()?.felt_by(exposure)?;
        let timeouts =
            games.forfeits.iter().filter(|it| it.reason == Reason::Timeout && self.has_given_clock);
        let allowances = timeouts.filter_map(|timeout| Clock::allowance_in(&timeout.detail));
        Some(allowances.fold(assumed, Conditions::with_at_most))
    }
}
