//! The six things that a newcomer must learn: as a guide, and as tips at the moments when they first come up.

use super::narrator::Narrator;
use crate::game::{Finish, Mode, SeatEvent, Turn};
use crate::language::tr;
use crate::text::named_enum;

named_enum! {
    /// The catalogues have its title as `lesson-NAME`, and its text as `lesson-NAME.text`.
    pub enum Lesson as "lesson" {
        Matching = "matching",
        Passing = "passing",
        Partner = "partner",
        Block = "block",
        Dekabes = "dekabes",
        Streak = "streak",
    }
}

impl Lesson {
    pub fn title(self) -> String {
        tr!(&format!("lesson-{self}"))
    }

    /// By the usual rules.
    pub fn text(self) -> String {
        tr!(&format!("lesson-{self}.text"))
    }

    /// `narrator` has observed the event.
    pub fn raised_by(event: &SeatEvent, narrator: &Narrator) -> Vec<Self> {
        let has_partner = narrator.own_seat().is_some() && narrator.state().public.mode == Mode::Teams;
        match event {
            SeatEvent::RoundStart { .. } if has_partner => vec![Self::Partner],
            SeatEvent::Pass { .. } | SeatEvent::Draw { .. } => vec![Self::Passing],
            SeatEvent::RoundEnd(end) => match end.result {
                Finish::Domino => vec![Self::Streak],
                Finish::Dekabes => vec![Self::Dekabes, Self::Streak],
                Finish::Blocked => vec![Self::Block, Self::Streak],
                Finish::Tie => vec![Self::Block],
            },
            _ => Vec::new(),
        }
    }

    /// An opening has nothing to match.
    pub fn raised_at(turn: &Turn) -> Vec<Self> {
        turn.ends().map(|_| Self::Matching).into_iter().collect()
    }

    /// What to say at this table, at the moment that raised it.
    pub fn tip(self, narrator: &Narrator) -> String {
        let state = narrator.state();
        let mode = state.public.mode;
        let [left, right] = state.ends().unwrap_or_default();
        match self {
            Self::Matching if left == right => tr!("tip-matching-one", number = left),
            Self::Matching => tr!("tip-matching", left, right),
            Self::Passing if mode == Mode::Draw => tr!("tip-drawing"),
            Self::Passing => tr!("tip-passing"),
            Self::Partner => tr!("tip-partner", name = narrator.name(mode.after(mode.after(state.seat)))),
            Self::Block => tr!("tip-block"),
            Self::Dekabes => tr!("tip-dekabes"),
            Self::Streak => tr!("tip-streak", target = state.public.rules.target),
        }
    }
}
