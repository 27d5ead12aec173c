//! A table's rules, in the player's language.

use crate::game::{DekabesRule, Mode, OpenerRule, Rules, TeamBlockRule, TiesRule};
use crate::language::tr;

/// A line for each rule.
pub fn rules_text(mode: Mode, rules: &Rules) -> String {
    let seats = match mode {
        Mode::Draw => "rules-seats-draw",
        Mode::Block7 => "rules-seats-block7",
        Mode::Three => "rules-seats-three",
        Mode::Teams => "rules-seats-teams",
        Mode::Block14 | Mode::Cutthroat => "rules-seats",
    };
    let opener = match rules.opener {
        OpenerRule::Heaviest => "rules-heaviest-opens",
        OpenerRule::Winner => "rules-winner-opens",
    };
    let stuck = if mode == Mode::Draw { "rules-match-or-draw" } else { "rules-match-or-pass" };
    let block = match rules.team_block {
        TeamBlockRule::TeamTotal if mode == Mode::Teams => "rules-lighter-team",
        _ => "rules-lightest-hand",
    };
    let dekabes = match rules.dekabes {
        DekabesRule::AnyEnds => "rules-dekabes",
        DekabesRule::DistinctEnds => "rules-dekabes-distinct",
        DekabesRule::Off => "rules-dekabes-off",
    };
    let ties = match rules.ties {
        TiesRule::Double => "rules-ties-double",
        TiesRule::Stack => "rules-ties-stack",
    };
    let line = |id| tr!(id, seats = mode.seat_count(), tiles = mode.hand_size(), target = rules.target);
    [seats, opener, stuck, block, dekabes, ties, "rules-streak"].map(line).join("\n")
}
