//! Which entrants meet in a league. It depends on their names alone, so a new version plays at the tables of the old.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::settings::LeagueSettings;
use crate::arena::{Seating, every_group, fewer_tables};

/// The entrants at each table, in the order of their names. The tables are in that order too.
pub fn league_tables(settings: &LeagueSettings, names: &[&str]) -> Result<Vec<Seating>, String> {
    let count = names.len();
    let sides = settings.mode.side_count();
    if count < sides {
        return Ok(Vec::new());
    }
    let mut by_name: Vec<usize> = (0..count).collect();
    by_name.sort_by_key(|&entrant| names[entrant]);
    let sorted: Vec<&str> = by_name.iter().map(|&entrant| names[entrant]).collect();
    let tables = match fewer_tables(settings.mode, 0..count, settings.tables, "")? {
        None => every_group(0..count, sides),
        Some(wanted) => from_circles(settings, &sorted, wanted),
    };
    Ok(tables.into_iter().map(|table| table.iter().map(|&place| by_name[place]).collect()).collect())
}

/// Stands the entrants in a circle, in an order that the seed gives each name, and seats each with the next few.
/// Each whole circle gives everyone as many tables, and a newcomer changes only those around its own place.
fn from_circles(settings: &LeagueSettings, names: &[&str], wanted: usize) -> Vec<Seating> {
    let count = names.len();
    let mut tables = BTreeSet::new();
    for circle in 0_u64.. {
        let lot = |purpose: &str, entrant: usize| {
            Sha256::digest(format!("{} {circle} {purpose} {}", settings.seed, names[entrant]))
        };
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_cached_key(|&entrant| lot("place", entrant));
        // With fewer tables than entrants, only even spacing seats everyone.
        let mut starts: Vec<usize> =
            (0..wanted.min(count)).map(|nth| nth * count / wanted.min(count)).collect();
        starts.sort_by_cached_key(|&start| lot("table", order[start]));
        for start in starts {
            let mut table: Seating =
                (0..settings.mode.side_count()).map(|next| order[(start + next) % count]).collect();
            table.sort_unstable();
            if tables.insert(table) && tables.len() == wanted {
                return tables.into_iter().collect();
            }
        }
    }
    unreachable!("some circle has each possible table, and there are more of those than are wanted")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Mode, Rules, Seed};

    fn tables(mode: Mode, seed: u64, wanted: u32, names: &[String]) -> BTreeSet<Vec<&str>> {
        let settings = LeagueSettings {
            mode,
            rules: Rules::default(),
            seed: Seed(seed),
            games: 1,
            tables: Some(wanted),
            limits: None,
            assumed_conditions: None,
        };
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let named = |table: Seating| table.iter().map(|&entrant| names[entrant]).collect();
        league_tables(&settings, &names).unwrap().into_iter().map(named).collect()
    }

    #[test]
    fn a_newcomer_gets_its_share_and_few_other_tables_are_new() {
        let names: Vec<String> = (0..41).map(|number| format!("bot{number}")).collect();
        for (mode, seed) in [Mode::Teams, Mode::Three, Mode::Cutthroat]
            .into_iter()
            .flat_map(|it| (0..20).map(move |seed| (it, seed)))
        {
            let (before, after) = (tables(mode, seed, 130, &names[1..]), tables(mode, seed, 130, &names));
            let own = after.iter().filter(|table| table.contains(&"bot0")).count();
            let (sides, others) = (mode.side_count(), after.difference(&before).count() - own);
            assert_eq!(after.len(), 130);
            assert!(own.abs_diff(130 * sides / 41) <= sides && others <= 2, "{mode} {seed}: {own}, {others}");
        }
    }

    #[test]
    fn everyone_is_seated_whatever_their_order() {
        let mut names: Vec<String> = (0..11).map(|number| format!("bot{number}")).collect();
        for wanted in 3..30 {
            let chosen = tables(Mode::Cutthroat, 1, wanted, &names);
            assert_eq!(BTreeSet::from_iter(chosen.iter().flatten()).len(), 11);
            let chosen: Vec<String> = chosen.iter().map(|table| table.join(" ")).collect();
            names.rotate_left(3);
            assert!(
                tables(Mode::Cutthroat, 1, wanted, &names).iter().map(|table| table.join(" ")).eq(chosen)
            );
        }
    }
}
