//! The games of a knockout, where who plays depends on the matches before.

use std::ops::ControlFlow;

use super::bracket::{Bracket, DueMatch};
use super::entrants::ReadyEntrant;
use super::tables::seated;
use super::{Run, Schedule, play_in_order};
use crate::sys::{Error, Result};
use crate::text::{list, shortened};
use crate::transcript::RunHeader;

/// The games that the match may still need, out of the `whole` knockout's.
pub fn games_of(due: &DueMatch, whole: &Schedule, header: &RunHeader) -> Schedule {
    whole.at_table(due.number, seated(header.mode, due.entrants.into_iter().collect()), due.next_game)
}

/// Only this `game`. The matches before it are played now, unseen, to learn who plays in it.
pub fn find_game(
    game: u64,
    first_to: u32,
    run: &Run,
    whole: &Schedule,
    header: &RunHeader,
) -> Result<Schedule> {
    let wanted_match = (game - 1) / Bracket::games_per_match(first_to);
    let mut bracket = Bracket::new(header.names.len(), first_to);
    loop {
        let due = bracket.due().expect("the schedule has the game, so its match comes");
        let schedule = games_of(&due, whole, header);
        if due.number as u64 == wanted_match {
            return Ok(schedule.only(game));
        }
        play_in_order(run, schedule.game_count(), schedule.games(header), &mut |games| {
            let is_decided = games.iter().any(|game| bracket.add(&game.record));
            Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
    }
}

/// Puts the entrants in the order of `ranking`, which must have them all.
pub fn seed_by(entrants: &mut [ReadyEntrant], ranking: &[String]) -> Result<()> {
    let place = |entrant: &ReadyEntrant| ranking.iter().position(|name| *name == entrant.name);
    let unranked: Vec<&str> = entrants.iter().filter(|it| place(it).is_none()).map(|it| &*it.name).collect();
    if !unranked.is_empty() {
        return Err(Error::Input(format!(
            "--seeding does not rank {}; it has {}. Call each bot as it is called there, with LABEL=SPEC, or leave out \
             --seeding and list the bots best first",
            shortened(&list(unranked, "or"), 1000),
            shortened(&list(ranking, "and"), 1000)
        )));
    }
    entrants.sort_by_key(place);
    Ok(())
}
