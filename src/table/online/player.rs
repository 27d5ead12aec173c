//! Our player: a person at the keyboard, or a bot that runs on this machine.

use super::bot::LocalBot;
use super::person::OnlinePerson;
use crate::bots::PlayerOptions;
use crate::sys::Result;

pub enum LocalPlayer {
    Person(Box<OnlinePerson>),
    Bot(Box<LocalBot>),
}

impl LocalPlayer {
    pub fn person(&mut self) -> Option<&mut OnlinePerson> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }

    /// Starts a bot that is not running. Returns what the player asks of the referee.
    pub fn prepare(&mut self) -> Result<PlayerOptions> {
        match self {
            Self::Person(_) => Ok(PlayerOptions::default()),
            Self::Bot(bot) => Ok(bot.start()?.options()),
        }
    }
}
