//! Which entrants meet in a run.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::seating::{SeatBalancer, Seating, match_lineup};
use super::stats;
use super::stats::group_count;
use crate::game::{Mode, Purpose, Random, RngKey};
use crate::transcript::{Pairing, RunHeader};

const MAX_TABLES: f64 = 1e6;
/// Each bot's interval takes a pass over all the tables, and the JSON's cross table has a cell for each pair.
const MAX_SAMPLED_ENTRANTS: usize = 2000;
const ENTRANT_BITS: usize = MAX_SAMPLED_ENTRANTS.ilog2() as usize + 1;
/// How many random tables are compared for each one that `--tables` picks.
const CANDIDATES: usize = 200;

pub fn tables(header: &RunHeader) -> Result<Vec<Seating>, String> {
    let mode = header.mode;
    let entrants = header.names.len();
    if header.schedule == Pairing::Match {
        return Ok(vec![match_lineup(mode, entrants)?]);
    }
    let sides = mode.side_count();
    if entrants < sides {
        return Err(format!("a tournament in {mode} needs at least {sides} bots, not {entrants}"));
    }
    if header.schedule == Pairing::Knockout {
        // Each is seated once the bracket says who plays there.
        return Ok(vec![match_lineup(mode, 2)?; entrants - 1]);
    }
    // In a gauntlet the first entrant sits at every table.
    let fixed = usize::from(header.schedule == Pairing::Gauntlet);
    let groups = match fewer_tables(mode, fixed..entrants, header.tables, ", or run a gauntlet")? {
        None => every_group(fixed..entrants, sides),
        Some(wanted) => {
            let random = &mut RngKey::from(header.seed).stream(Purpose::Tables, 0);
            let candidates = if possible_tables(fixed..entrants, sides) <= MAX_TABLES {
                every_group(fixed..entrants, sides)
            } else if entrants <= MAX_SAMPLED_ENTRANTS {
                random_groups(fixed..entrants, sides, (wanted * CANDIDATES).min(MAX_TABLES as usize), random)
            } else {
                return Err(format!(
                    "a tournament takes at most {MAX_SAMPLED_ENTRANTS} bots, not {entrants}"
                ));
            };
            let mut groups = balanced(candidates, wanted, fixed..entrants, random);
            while link_two_groups(&mut groups, entrants).is_some() {}
            groups
        }
    };
    let mut balancer = SeatBalancer::new(mode, entrants);
    Ok(groups.into_iter().map(|group| seated(mode, balancer.arrange(group))).collect())
}

/// How many tables `--tables` asks for, unless that is all of them. The entrants before the `movable` ones sit at
/// every table. `other_remedy` ends the advice for a field that is too large.
pub fn fewer_tables(
    mode: Mode,
    movable: Range<usize>,
    asked: Option<u32>,
    other_remedy: &str,
) -> Result<Option<usize>, String> {
    let entrants = movable.end;
    let least = movable.len().div_ceil(mode.side_count() - movable.start);
    let possible = possible_tables(movable, mode.side_count());
    let wanted = asked.filter(|&asked| f64::from(asked) < possible.round());
    if wanted.map_or(possible, f64::from) > MAX_TABLES {
        return Err(format!(
            "{entrants} bots make more than a million tables in {mode}; play fewer with --tables{other_remedy}"
        ));
    }
    match wanted.map(|wanted| wanted as usize) {
        Some(wanted) if wanted < least => {
            Err(format!("--tables {wanted} would leave a bot out: {entrants} bots need at least {least}"))
        }
        wanted => Ok(wanted),
    }
}

/// How many [`every_group`] would give: a binomial coefficient, which may be too large for an integer.
fn possible_tables(movable: Range<usize>, sides: usize) -> f64 {
    let free_places = sides - movable.start;
    (0..free_places).map(|taken| (movable.len() - taken) as f64 / (taken + 1) as f64).product()
}

/// Every table that has all the entrants before the `movable` ones.
pub fn every_group(movable: Range<usize>, sides: usize) -> Vec<Seating> {
    let mut groups: Vec<Seating> = vec![(0..movable.start).collect()];
    for _ in movable.start..sides {
        let grown = |group: Seating| {
            let later = group.last().map_or(0, |last| last + 1)..movable.end;
            later.map(move |next| group.into_iter().chain([next]).collect())
        };
        groups = groups.into_iter().flat_map(grown).collect();
    }
    groups
}

/// `count` different tables out of [`every_group`], for a field that has too many to list.
fn random_groups(movable: Range<usize>, sides: usize, count: usize, random: &mut Random) -> Vec<Seating> {
    let mut groups = HashSet::with_capacity(count);
    while groups.len() < count {
        let mut group: Seating = (0..movable.start).collect();
        while group.len() < sides {
            let entrant = movable.start + random.below(movable.len() as u32) as usize;
            if !group.contains(&entrant) {
                group.push(entrant);
            }
        }
        group.sort_unstable();
        // As the digits of one number, a table is far quicker to hash and to sort.
        groups.insert(group.iter().fold(0, |number, &entrant| number << ENTRANT_BITS | entrant as u64));
    }
    let mut numbers = Vec::from_iter(groups);
    numbers.sort_unstable();
    let entrant =
        |number: u64, place: usize| (number >> (place * ENTRANT_BITS)) as usize % (1 << ENTRANT_BITS);
    numbers.into_iter().map(|number| (0..sides).rev().map(|place| entrant(number, place)).collect()).collect()
}

/// Swaps two bots between tables so that fewer groups never meet, if any swap does.
fn link_two_groups(tables: &mut [Seating], entrants: usize) -> Option<()> {
    let before = stats::groups(entrants, tables.iter().copied());
    for table in 0..tables.len() {
        let other = tables.iter().position(|other| before[other[0]] != before[tables[table][0]])?;
        for place in 0..tables[table].len() {
            let swap = |tables: &mut [Seating]| {
                (tables[table][place], tables[other][0]) = (tables[other][0], tables[table][place]);
            };
            swap(tables);
            if group_count(&stats::groups(entrants, tables.iter().copied())) < group_count(&before) {
                return Some(());
            }
            swap(tables);
        }
    }
    None
}

pub fn seated(mode: Mode, sides: Seating) -> Seating {
    mode.seats().map(|seat| sides[mode.side_of(seat).index()]).collect()
}

/// Some of the `groups`, in which the `movable` entrants appear equally often, give or take one, and pairs seldom repeat.
fn balanced(
    mut groups: Vec<Seating>,
    wanted: usize,
    movable: Range<usize>,
    random: &mut Random,
) -> Vec<Seating> {
    // `met[a][a]` counts a's own tables.
    let mut met = vec![vec![0_u32; movable.end]; movable.end];
    let pairs = |group: Seating| group.into_iter().flat_map(move |a| group.into_iter().map(move |b| (a, b)));
    let mut chosen = BTreeSet::new();
    while chosen.len() < wanted {
        let candidates = (0..CANDIDATES).map(|_| random.below(groups.len() as u32) as usize);
        let least_repeated =
            candidates.min_by_key(|&index| pairs(groups[index]).map(|(a, b)| met[a][b]).sum::<u32>());
        let group = groups.swap_remove(least_repeated.unwrap_or(0));
        pairs(group).for_each(|(a, b)| met[a][b] += 1);
        chosen.insert(group);
    }
    // Moves tables from the busiest entrant to the least busy. While they are two apart, some move makes no repeat.
    loop {
        let by_tables = |&entrant: &usize| met[entrant][entrant];
        let busy = movable.clone().max_by_key(by_tables).unwrap_or(0);
        let idle = movable.clone().min_by_key(by_tables).unwrap_or(0);
        let handed_over = |group: &Seating| {
            let mut swapped: Seating =
                group.iter().map(|&entrant| if entrant == busy { idle } else { entrant }).collect();
            swapped.sort_unstable();
            (!chosen.contains(&swapped)).then_some((*group, swapped))
        };
        let is_uneven = met[busy][busy] > met[idle][idle] + 1;
        let can_pass = |group: &&Seating| is_uneven && group.contains(&busy) && !group.contains(&idle);
        let Some((old, new)) = chosen.iter().filter(can_pass).find_map(handed_over) else {
            return chosen.into_iter().collect();
        };
        chosen.remove(&old);
        chosen.insert(new);
        met[busy][busy] -= 1;
        met[idle][idle] += 1;
    }
}
