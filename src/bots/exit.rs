//! Ending players that have no more games to play.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use super::Player;
use super::exit_time::Exit;
use crate::sys::{interrupt, poll_until};

/// A bot that had not exited in time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KilledAtExit {
    name: String,
    waited: Duration,
}

/// Ends the input of each player, given with its bot's name, and waits for them all together.
pub fn end_players<'a>(
    players: impl IntoIterator<Item = (&'a str, Box<dyn Player>)>,
) -> BTreeSet<KilledAtExit> {
    let mut players = Vec::from_iter(players);
    let mut killed = BTreeSet::new();
    unless_interrupted(|| {
        players.retain_mut(|(name, player)| {
            let exit = player.wind_down();
            if let Exit::TooLate(waited) = exit {
                killed.insert(KilledAtExit { name: (*name).to_owned(), waited });
            }
            exit == Exit::Running
        });
        players.is_empty()
    });
    killed
}

/// Ends one player's input, and waits for it. It is still [`Exit::Running`] only after an interrupt.
pub fn end_player(player: &mut dyn Player) -> Exit {
    let mut exit = Exit::Running;
    unless_interrupted(|| {
        exit = player.wind_down();
        exit != Exit::Running
    });
    exit
}

/// After an interrupt no input is ended, since a bot would begin to save and have no time to finish.
fn unless_interrupted(mut has_ended: impl FnMut() -> bool) {
    poll_until(|| interrupt::is_requested() || has_ended());
}

impl fmt::Display for KilledAtExit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} was still running {} after its input ended, and was killed. If it needs longer, as to save a file, \
             raise --exit-time.",
            self.name,
            humantime::format_duration(self.waited)
        )
    }
}
