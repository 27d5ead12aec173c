//! The running bots of one offline game.

use std::collections::{BTreeMap, BTreeSet};

use crate::arena::Players;
use crate::bots::{Hosting, KilledAtExit, Player, end_players};
use crate::game::{Mode, Seat};
use crate::sys::Result;
use crate::table::stored::SeatHolder;

/// Dropping it kills them.
#[derive(Default)]
pub struct Bots(BTreeMap<Seat, SeatedBot>);

struct SeatedBot {
    player: Box<dyn Player>,
    name: String,
}

impl Players for Bots {
    fn at(&mut self, seat: Seat) -> Option<&mut dyn Player> {
        Some(&mut *self.0.get_mut(&seat)?.player)
    }
}

impl Bots {
    /// Also returns the name of every seat, people included.
    pub fn start(mode: Mode, holders: &[SeatHolder], hosting: &Hosting) -> Result<(Self, Vec<String>)> {
        let (mut bots, mut names) = (Self::default(), Vec::new());
        for (seat, holder) in mode.seats().zip(holders) {
            names.push(match holder {
                SeatHolder::Person(name) => name.clone(),
                SeatHolder::Bot(spec) => {
                    let tag = format!("{}.{seat}", spec.name(None));
                    let started = hosting.start(spec, &tag).map_err(|error| error.into_error(spec))?;
                    bots.0.insert(seat, SeatedBot { player: started.player, name: started.name.clone() });
                    spec.label.clone().unwrap_or(started.name)
                }
            });
        }
        Ok((bots, names))
    }

    /// Lets them exit by themselves.
    pub fn stop(self) -> BTreeSet<KilledAtExit> {
        let (names, copies): (Vec<_>, Vec<_>) =
            self.0.into_values().map(|bot| (bot.name, bot.player)).unzip();
        end_players(names.iter().map(String::as_str).zip(copies))
    }

    /// The seats whose bots do not want to be asked when they have only one move.
    pub fn skipping_forced_moves(&self) -> impl Iterator<Item = Seat> {
        self.0.iter().filter(|(_, bot)| bot.player.options().skip_forced).map(|(&seat, _)| seat)
    }
}
