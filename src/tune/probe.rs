//! Finds the options that change no move, before the budget is spent on them.

use super::log::TuningHeader;
use super::param::Param;
use super::trials::{TrialPlayer, Trials};
use crate::game::{Purpose, RngKey};
use crate::protocol::BotOptions;
use crate::sys::Result;

/// An option that has changed no move gets at least this many trials.
const LEAST_TRIALS_PER_OPTION: u64 = 16;
/// Such options then go on until they have had one trial for every so many of the search's.
const SEARCH_TRIALS_PER_TRIAL: u64 = 32;
const ENOUGH_TRIALS: u64 = 500;

pub struct IdleOptions {
    pub keys: Vec<String>,
    /// How many trials each of them had.
    pub trials: u64,
}

/// Changes one option at a time from the `start`, until each has changed a move. It plays the sets that come after
/// the `search_trials`, so that no process of the bot sees a deal twice.
pub fn idle_options(
    header: &TuningHeader,
    start: &BotOptions,
    search_trials: u64,
    player: &mut TrialPlayer,
) -> Result<IdleOptions> {
    let allowance = (search_trials / SEARCH_TRIALS_PER_TRIAL).min(ENOUGH_TRIALS);
    let mut idle: Vec<&Param> = header.params.iter().collect();
    let mut trials_each = 0;
    let mut next_number = search_trials;
    while !idle.is_empty()
        && (trials_each < LEAST_TRIALS_PER_OPTION || next_number - search_trials < allowance)
    {
        // Most options show in their first trial. Doubling keeps the workers busy with the rest.
        let more = trials_each.max(1);
        let first_number = next_number;
        let mut groups = Vec::new();
        for param in &idle {
            for nth in trials_each..trials_each + more {
                let options = compared(header, start, param, nth, next_number);
                groups.push(Trials { numbers: next_number..next_number + 1, options });
                next_number += 1;
            }
        }
        let mut matters = vec![false; idle.len()];
        player.play(groups, |result| {
            matters[((result.number - first_number) / more) as usize] |= result.differs;
            Ok(())
        })?;
        idle = idle
            .into_iter()
            .zip(matters)
            .filter_map(|(param, matters)| (!matters).then_some(param))
            .collect();
        trials_each += more;
    }
    Ok(IdleOptions { keys: idle.iter().map(|param| param.key.clone()).collect(), trials: trials_each })
}

/// The two lists of values for an option's `nth` trial, which differ in that option alone.
fn compared(
    header: &TuningHeader,
    start: &BotOptions,
    param: &Param,
    nth: u64,
    number: u64,
) -> [BotOptions; 2] {
    let mut random = RngKey::from(header.seed).stream(Purpose::Tuning, number);
    let mut others = start.clone();
    // One option may count only while another is away from its start.
    if nth % 2 == 1 {
        for other in &header.params {
            others.insert(other.key.clone(), other.value_at(random.fraction().into()));
        }
    }
    // The two ends of a range may play alike where the values between them do not.
    let values = match nth % 4 {
        0 | 1 => [param.value_at(0.0), param.value_at(1.0)],
        _ => [param.start.clone(), param.value_at(random.fraction().into())],
    };
    values.map(|value| {
        let mut options = others.clone();
        options.insert(param.key.clone(), value);
        options
    })
}
