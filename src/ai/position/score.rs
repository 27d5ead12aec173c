//! Checks that a game could reach a position's streaks, stake, forfeits and round.

use super::parts::Parts;
use crate::game::{DekabesRule, OpenerRule, PublicState, Rules, Score, TiesRule};
use crate::text::count;

/// The public state before the round's first move.
pub fn state_at_deal(parts: &Parts) -> Result<PublicState, String> {
    let score = score(parts)?;
    Ok(PublicState { round: round(parts, &score)?, score, ..PublicState::new(parts.mode, parts.rules, 1) })
}

fn score(parts: &Parts) -> Result<Score, String> {
    let Parts { mode, rules, opener, .. } = *parts;
    let mut score = Score { stake: parts.stake.unwrap_or(1), ..Score::new(mode) };
    if score.stake == 0 {
        return Err("the stake is at least 1".to_owned());
    }
    if score.stake > 2 && rules.ties == TiesRule::Double {
        return Err("a stake above 2 needs `rule ties=stack`".to_owned());
    }
    if let Some(streaks) = &parts.streaks {
        if streaks.len() != mode.side_count() {
            let found = count(streaks.len(), "number");
            return Err(format!("`streaks` has {found}, but {mode} has {} sides", mode.side_count()));
        }
        score.streaks = streaks.iter().copied().collect();
    }
    for &seat in &parts.forfeited {
        score.forfeited[mode.side_of(seat).index()] = true;
    }
    if mode.sides().filter(|side| !score.forfeited[side.index()]).count() < 2 {
        return Err("the game is over: fewer than two sides have not forfeited".to_owned());
    }
    if let Some(side) = score.champion(&rules) {
        return Err(format!("the game is over: side {side} has reached the target of {}", rules.target));
    }
    let mut with_a_streak = mode.sides().filter(|side| score.streaks[side.index()] > 0);
    match (with_a_streak.next(), with_a_streak.next()) {
        (Some(_), Some(_)) => Err("only one side can have a streak, as a win resets the others".to_owned()),
        (Some(side), _) if score.forfeited[side.index()] => {
            Err(format!("side {side} has forfeited, so its streak is 0"))
        }
        (Some(side), _) if rules.opener == OpenerRule::Winner && mode.side_of(opener) != side => {
            Err(format!(
                "under opener=winner the side with the streak opens, which is side {side}, but `opener` is seat {opener}"
            ))
        }
        _ => Ok(score),
    }
}

/// The first round that could start with this score.
pub fn earliest_round(rules: &Rules, score: &Score) -> u32 {
    // A tie raises the stake by at most 1, so on average no round adds more than this to a streak.
    let points_per_round = if rules.dekabes == DekabesRule::Off { 1 } else { 2 };
    score.stake.saturating_add(score.streaks.iter().sum::<u32>().div_ceil(points_per_round))
}

/// The round that is given, or else the earliest that could have this score.
fn round(parts: &Parts, score: &Score) -> Result<u32, String> {
    let (rules, streak) = (parts.rules, score.streaks.iter().sum::<u32>());
    let earliest = earliest_round(&rules, score);
    let round = parts.round.unwrap_or(earliest);
    // Without a forfeit, every win leaves a streak.
    let were_all_ties = streak == 0 && parts.forfeited.is_empty();
    let may_hide_ties = score.stake == 2 && rules.ties == TiesRule::Double;
    if round == 0 {
        Err("rounds are numbered from 1".to_owned())
    } else if round < earliest {
        Err(format!("these streaks and this stake cannot come before round {earliest}"))
    } else if round > earliest && were_all_ties && !may_hide_ties {
        Err(format!(
            "by round {round} a side has a streak, or ties have raised the stake above {}",
            score.stake
        ))
    } else if round > rules.max_rounds {
        Err(format!("the game is over: round {round} is past max_rounds={}", rules.max_rounds))
    } else {
        Ok(round)
    }
}
