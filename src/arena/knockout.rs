//! Plays a knockout, a match at a time.

use std::ops::ControlFlow;

use super::bracket::Bracket;
use super::entrants::ReadyEntrant;
use super::tables::seated;
use super::{Chunk, Run, play_chunks};
use crate::sys::{Error, Result};
use crate::text::{list, shortened};

/// Plays what is left of the `bracket`. `deliver` gets each chunk, and must break at a game that decides a match.
pub fn play_bracket(
    run: &mut Run,
    mut bracket: Bracket,
    mut deliver: impl FnMut(&Run, &Chunk) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (only_game, per_match) = (run.header.only_game, Bracket::games_per_match(bracket.first_to));
    while let Some(due) = bracket.due() {
        let seating = seated(run.header.mode, due.entrants.into_iter().collect());
        run.schedule = run.schedule.at_table(due.number, seating, due.next_game);
        // Who plays in one game depends on the matches before it, so those are played too, unseen.
        if let Some(game) = only_game.filter(|game| (game - 1) / per_match == due.number as u64) {
            run.schedule = run.schedule.clone().only(game);
            return play_chunks(run, |chunk| deliver(run, &chunk));
        }
        play_chunks(run, |chunk| {
            let is_decided = chunk.games.iter().any(|game| bracket.add(&game.record));
            match only_game {
                None => deliver(run, &chunk),
                Some(_) => Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }),
            }
        })?;
        run.refuses_failed_starts = false;
    }
    Ok(())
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
