//! The texts of `help` and `rules`.

use super::command::Keyword;
use crate::game::{DekabesRule, Mode, OpenerRule, Rules, TeamBlockRule, TiesRule};

pub fn help(keywords: &[Keyword]) -> String {
    let mut text =
        "Type a tile to play it: 6-3, 63 or 3 6. If it fits both ends, add left or right, or `on 3`. \
                    Tiles with a * can be played. Draws and passes are made for you."
            .to_owned();
    for &word in keywords {
        let description = match word {
            Keyword::Help => continue,
            Keyword::Rules => "the rules at this table",
            Keyword::Hand => "your tiles",
            Keyword::Board => "the table",
            Keyword::History => "this round so far",
            Keyword::Score => "the streaks and the stake",
            Keyword::Unseen => "the tiles that you have not seen",
            Keyword::Position => "what you know now, as one line for `ask` or `play --position`",
            Keyword::Hint => "the expert's ranking of your moves, from your view alone",
            Keyword::Undo => "take back your last play",
            Keyword::Review => "grade your choices in the round just played",
            Keyword::Save => "save FILE writes a copy for `play --resume FILE`",
            Keyword::Resign => "give up this game",
            Keyword::Quit => "leave",
        };
        text += &format!("\n  {word:<9}{description}");
    }
    text
}

pub fn rules(mode: Mode, rules: &Rules) -> String {
    let stuck = if mode == Mode::Draw {
        "draw until a tile fits, or pass once the boneyard is empty"
    } else {
        "pass"
    };
    let lightest = match rules.team_block {
        TeamBlockRule::TeamTotal if mode == Mode::Teams => "the team whose hands weigh less together",
        _ => "the single lightest hand",
    };
    let lines = [
        format!(
            "{mode}: {} seats with {} tiles each{}.",
            mode.seat_count(),
            mode.hand_size(),
            match mode {
                Mode::Draw => ", and the rest to draw from",
                Mode::Block7 => ", and the rest out of play",
                Mode::Three => ", without 0-0",
                Mode::Teams => ", and partners face each other",
                Mode::Block14 | Mode::Cutthroat => "",
            }
        ),
        match rules.opener {
            OpenerRule::Heaviest => "The heaviest double opens, or with no double the heaviest tile.",
            OpenerRule::Winner => {
                "The heaviest double opens round 1. After that the last winner opens, with any tile."
            }
        }
        .to_owned(),
        format!("If you can match an end, you must. If not, you {stuck}."),
        format!("The first to go out wins the round. If nobody can play, {lightest} wins."),
        match rules.dekabes {
            DekabesRule::AnyEnds => {
                "Dekabès: going out with a tile that fits both ends, and is no double, counts double."
            }
            DekabesRule::DistinctEnds => {
                "Dekabès: going out with a tile that fits two different ends counts double."
            }
            DekabesRule::Off => "At this table a dekabès counts as a plain win.",
        }
        .to_owned(),
        match rules.ties {
            TiesRule::Double => "After a tie the same side opens again, and the round counts double.",
            TiesRule::Stack => "After a tie the same side opens again, and the stake goes up by 1.",
        }
        .to_owned(),
        format!(
            "Winning a round adds to your streak and ends all others. A streak of {} wins the game.",
            rules.target
        ),
    ];
    lines.join("\n")
}
