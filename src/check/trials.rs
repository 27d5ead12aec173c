//! The kinds of turn that bots often get wrong.

use crate::game::{Action, Mode, Turn};

/// Something unknown that is sent with each turn, as a later protocol might.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    None,
    Message,
    Field,
}

/// The turns to ask the bot. Unless it follows events, its seat's other turns are played for it.
#[derive(Clone, Copy)]
pub struct Trial {
    pub name: &'static str,
    pub mode: Mode,
    pub rules: &'static [&'static str],
    /// `None` for any turn.
    pub wanted: Option<fn(&Turn) -> bool>,
    /// Games go on until this many have been asked.
    pub turns: u32,
    pub extra: Extra,
    pub advice: &'static str,
}

impl Trial {
    pub fn wants(&self, turn: &Turn) -> bool {
        self.wanted.is_none_or(|wanted| wanted(turn))
    }
}

pub const PLAIN: Trial =
    Trial { name: "", mode: Mode::Teams, rules: &[], wanted: None, turns: 5, extra: Extra::None, advice: "" };

pub const SPECIAL_CASES: [Trial; 9] = [
    Trial {
        name: "an opening",
        rules: &["opener=winner"],
        wanted: Some(|turn| turn.ends().is_none()),
        advice: "Before the opening, `ends` is null and `history` is empty.",
        ..PLAIN
    },
    Trial {
        name: "both ends equal",
        wanted: Some(|turn| turn.ends().is_some_and(|[left, right]| left == right)),
        advice: "When the ends are equal, `legal` lists each tile once, as `left`.",
        ..PLAIN
    },
    Trial {
        name: "a tile that fits both ends",
        wanted: Some(|turn| {
            turn.hand().len() > 1 && turn.legal().tiles().len() == 1 && turn.legal().len() == 2
        }),
        advice: "Such a tile is in `legal` twice, so the reply must give `end`.",
        ..PLAIN
    },
    Trial {
        name: "a 14-tile hand",
        mode: Mode::Block14,
        wanted: Some(|turn| turn.hand().len() == 14),
        advice: "A hand has 14 tiles in block14, and up to 21 in draw.",
        ..PLAIN
    },
    Trial {
        name: "draws in the history",
        mode: Mode::Draw,
        wanted: Some(|turn| {
            let has_drawn = |own: bool| {
                turn.history().any(|it| matches!(it, Action::Draw { tile, .. } if tile.is_some() == own))
            };
            has_drawn(true) && has_drawn(false)
        }),
        advice: "A `draw` has a `tile` only when it is your own, and never an `end`.",
        ..PLAIN
    },
    Trial {
        name: "passes in the history",
        wanted: Some(|turn| turn.history().any(|action| matches!(action, Action::Pass { .. }))),
        advice: "A `pass` has no `tile` and no `end`.",
        ..PLAIN
    },
    Trial {
        name: "house rules",
        rules: &["target=6", "dekabes=off", "team_block=team_total", "ties=stack"],
        advice: "docs/rules.md lists the values that `rules` can have.",
        ..PLAIN
    },
    Trial {
        name: "an unknown message type",
        extra: Extra::Message,
        advice: "Answer only `hello` and `turn`, and ignore every other type: that is how the protocol grows.",
        ..PLAIN
    },
    Trial {
        name: "an unknown field",
        extra: Extra::Field,
        advice: "Ignore fields that you do not know: that is how the protocol grows.",
        ..PLAIN
    },
];
