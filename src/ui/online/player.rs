//! Our player: a person at the keyboard, or a bot that runs on this machine.

use super::bot::LocalBot;
use super::move_prompt::MovePrompt;
use crate::game::{Attempt, Fault, SeatEvent, Turn};
use crate::players::PlayerOptions;
use crate::sys::Result;
use crate::ui::terminal::{Console, Decision, Human};

pub enum LocalPlayer {
    Person(Box<Human>),
    Bot(Box<LocalBot>),
}

pub enum TurnAnswer {
    Reply(Result<Attempt, Fault>),
    /// The turn ended while the person was thinking.
    TooLate,
    Quit,
}

impl LocalPlayer {
    pub fn person(&self) -> Option<&Human> {
        if let Self::Person(human) = self { Some(human) } else { None }
    }

    /// Starts a bot that is not running. Returns what the player asks of the referee.
    pub fn prepare(&mut self) -> Result<PlayerOptions> {
        match self {
            Self::Person(_) => Ok(PlayerOptions::default()),
            Self::Bot(bot) => Ok(bot.start()?.options()),
        }
    }

    pub fn observe(&mut self, event: &SeatEvent, console: &mut Console) {
        match self {
            Self::Bot(bot) => bot.observe(event, console),
            Self::Person(human) => {
                if let SeatEvent::GameStart { .. } = event {
                    **human = Human::online();
                }
                human.observe(event, Some(console));
                // Show the new hand now, so that the person can study it while others play.
                if matches!(event, SeatEvent::RoundStart { opener, .. } if *opener != human.seat()) {
                    human.show_board(console, None);
                }
            }
        }
    }

    pub fn decide(
        &mut self,
        turn: Turn<'static>,
        console: &mut Console,
        prompt: &MovePrompt,
    ) -> Result<TurnAnswer> {
        let human = match self {
            Self::Bot(bot) => return bot.decide(turn, console).map(TurnAnswer::Reply),
            Self::Person(human) => human,
        };
        let decision = prompt.run(|is_too_late| {
            human.show_board(console, Some(&turn));
            console.say(&format!("You have {} seconds.", (f64::from(turn.time_ms()) / 1000.0).round()));
            human.decide(console, &turn, is_too_late)
        });
        Ok(match decision.unwrap_or(Ok(Decision::TooLate))? {
            Decision::Play(chosen) => {
                human.record_choice(&turn, chosen);
                TurnAnswer::Reply(Ok(chosen.into()))
            }
            Decision::Resign => TurnAnswer::Reply(Err(Fault::resigned())),
            Decision::TooLate => TurnAnswer::TooLate,
            Decision::Quit | Decision::Undo | Decision::Save(_) => TurnAnswer::Quit,
        })
    }

    pub fn wants_another_game(
        &self,
        games_played: u64,
        question: &str,
        console: &mut Console,
    ) -> Result<bool> {
        match self {
            Self::Person(human) => human.confirm(console, question, |_, _| {}),
            Self::Bot(bot) => Ok(games_played < bot.games_wanted),
        }
    }

    pub fn stop(self, console: &mut Console) {
        if let Self::Bot(bot) = self {
            bot.stop(console);
        }
    }
}
