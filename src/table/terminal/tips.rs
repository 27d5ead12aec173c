//! What is printed under the next board, where the board cannot push it off the screen.

use crate::table::narration::{Lesson, Narrator};
use crate::table::stored::kept_games;

#[derive(Default)]
pub struct Tips {
    /// Those that a newcomer has yet to be given.
    lessons: Vec<Lesson>,
    due: Vec<String>,
}

impl Tips {
    /// With every lesson for someone who has finished no game on this machine.
    pub fn for_this_person() -> Self {
        let lessons = if kept_games().is_empty() { Lesson::ALL.to_vec() } else { Vec::new() };
        Self { lessons, due: Vec::new() }
    }

    pub fn is_newcomer(&self) -> bool {
        !self.lessons.is_empty()
    }

    pub fn add(&mut self, text: String) {
        self.due.push(text);
    }

    pub fn teach(&mut self, raised: &[Lesson], narrator: &Narrator) {
        for lesson in raised {
            if let Some(place) = self.lessons.iter().position(|it| it == lesson) {
                self.due.push(self.lessons.remove(place).tip(narrator));
            }
        }
    }

    /// `None` if nothing is due.
    pub fn take(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.due).join("\n")).filter(|text| !text.is_empty())
    }
}
