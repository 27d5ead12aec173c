//! The help, the guide, the score, the unseen tiles, the ladder and a recorded game, as text.

use anstyle::Style;

use super::command::Keyword;
use super::style::OutputStyle;
use crate::game::{Pip, PublicState, SeatEvent, TileSet, Viewer};
use crate::language::tr;
use crate::table::client::lobby_text::rating_text;
use crate::table::lobby::Standing;
use crate::table::narration::{Fact, Lesson, Narrator, tiles};
use crate::text::shortened;
use crate::transcript::RecordedGame;

pub(super) fn help(keywords: &[Keyword], style: OutputStyle) -> String {
    let width = 1 + keywords.iter().map(|keyword| keyword.word().chars().count()).max().unwrap_or(0);
    let mut rows = vec![style.wrap(&tr!("how-to-play"))];
    for keyword in keywords {
        let lead = format!("  {:<width$}", keyword.word());
        rows.push(style.hang(&lead, &tr!(&format!("help-{keyword}")), 2 + width));
    }
    rows.join("\n")
}

pub(super) fn guide(style: OutputStyle) -> String {
    let section = |&lesson: &Lesson| {
        let picture = match lesson {
            Lesson::Matching => "[2|6][6|6][6|3] ◀ [3|5]".to_owned(),
            Lesson::Passing => "[2|6][6|6][6|3]    [5|4] [1|0]".to_owned(),
            Lesson::Partner => format!("{} ◀▶ {}", tr!("you"), tr!("role-partner")),
            Lesson::Block => "[2|1] = 3    [5|4] = 9".to_owned(),
            Lesson::Dekabes => "[2|6][6|6][6|3] ◀ [3|2]".to_owned(),
            Lesson::Streak => "● ● ● ● ★".to_owned(),
        };
        let title = style.paint(Style::new().bold(), &lesson.title());
        format!("{title}   {picture}\n{}", style.hang("  ", &lesson.text(), 2))
    };
    Lesson::ALL.iter().map(section).collect::<Vec<_>>().join("\n")
}

pub(super) fn score(narrator: &Narrator) -> String {
    let state = narrator.state();
    let PublicState { mode, rules, round, score, .. } = &state.public;
    let mut rows = vec![tr!("score", round, stake = score.stake, target = rules.target)];
    for side in mode.sides() {
        rows.push(tr!("label-and-value", label = narrator.side_name(side), value = state.streak(side)));
    }
    rows.join("\n  ")
}

pub(super) fn unseen(unseen: TileSet) -> String {
    let mut rows = vec![tr!("unseen", tiles = tr!("tile-count", count = unseen.len()))];
    for number in Pip::all() {
        let carrying = unseen & TileSet::carrying(number);
        if !carrying.is_empty() {
            rows.push(tr!("unseen-with-number", number, tiles = tiles(carrying)));
        }
    }
    rows.join("\n  ")
}

/// A table for each mode, with at most `most` rows.
pub fn ladder(standings: &[Standing], most: usize, style: OutputStyle) -> String {
    if standings.is_empty() {
        return style.wrap(&tr!("ladder-is-empty")) + "\n";
    }
    let tables =
        standings.chunk_by(|a, b| a.mode == b.mode).map(|of_mode| ladder_of_mode(of_mode, most, style));
    Vec::from_iter(tables).join("\n")
}

fn ladder_of_mode(standings: &[Standing], most: usize, style: OutputStyle) -> String {
    let mut titles = vec![standings[0].mode.to_string(), String::new()];
    let ids = ["column-rating", "column-games", "column-wins", "column-dekabes", "column-best-streak"];
    titles.extend(ids.map(|id| tr!(id)));
    let mut rows = vec![titles];
    for (rank, standing) in (1..=most).zip(standings) {
        rows.push(vec![
            format!("{rank}. {}", shortened(&standing.name, 24)),
            tr!(if standing.bot { "a-bot" } else { "a-person" }),
            rating_text(standing),
            standing.games.to_string(),
            standing.wins.to_string(),
            standing.dekabes.to_string(),
            standing.best_streak.to_string(),
        ]);
    }
    style.table(&rows, 2, &[6, 5, 1, 4, 3])
}

/// All of the game, or one `round` of it.
pub fn story(
    game: &RecordedGame,
    round: Option<u32>,
    viewer: Viewer,
    mut narrator: Narrator,
    style: OutputStyle,
) -> String {
    let mut text = String::new();
    for view in game.events.iter().map(|event| viewer.view(event)) {
        let mut facts = narrator.observe(&view.event);
        facts.extend(Fact::revealed_by(&view, game.start.mode));
        let current = narrator.state().public.round;
        if current == 0 || round.is_none_or(|round| round == current) {
            let gap = if matches!(view.event, SeatEvent::RoundStart { .. }) { "\n" } else { "" };
            text += &format!("{gap}{}\n", style.wrap(&narrator.text(&facts)));
            text.extend(view.note.map(|note| style.quote(note, "  ") + "\n"));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::game::{Mode, Random, Rules, Tile};
    use crate::table::client::{Client, Message, Screen};
    use crate::table::terminal::board::board;

    /// Well formed, but with no regard for the rules or the number of seats.
    fn random_event(random: &mut Random, mode: Mode) -> SeatEvent {
        let (seat, number) = (random.below(4), [0, 1, u32::MAX][random.below(3) as usize]);
        let tile = Tile::from_index(random.below(28) as usize);
        let numbers = vec![number; random.below(5) as usize];
        let event = match random.below(400) {
            0 => {
                json!({"type": "game_start", "format": 1, "game": 1, "mode": mode, "rules": Rules::default(),
                "players": ["a"], "seat": seat})
            }
            1 => {
                json!({"type": "round_start", "round": number, "stake": number, "opener": seat, "hand": [tile]})
            }
            2..20 => json!({"type": "round_end", "result": "blocked", "winner": seat, "seat": seat,
                "points": number, "hands": [[tile]], "weights": numbers, "streaks": numbers}),
            20..30 => json!({"type": "game_end", "winner": seat, "reason": "streak", "rounds": number}),
            30..50 => json!({"type": "forfeit", "seat": seat, "reason": "crash"}),
            50..100 => json!({"type": "pass", "seat": seat}),
            100..200 => json!({"type": "draw", "seat": seat, "tile": tile}),
            200..300 => json!({"type": "play", "seat": seat, "tile": tile, "end": "left"}),
            _ => json!({"type": "play", "seat": seat, "tile": tile, "end": "right"}),
        };
        serde_json::from_str(&event.to_string()).unwrap()
    }

    #[test]
    fn whatever_a_server_sends_can_be_shown() {
        let mut random = Random::for_strategy(1);
        for &mode in Mode::ALL {
            let mut client = Client::new(Screen::Terminal, Narrator::in_second_person());
            for step in 0..500 {
                let news = client.receive(&Message::Event(random_event(&mut random, mode)));
                let narrator = client.game().narrator();
                assert!(narrator.text(&news.facts).ends_with('.'));
                let style = OutputStyle { height: (step % 2 == 0).then_some(40), ..OutputStyle::default() };
                assert!(board(narrator, TileSet::EMPTY, style).contains("streak"));
                assert!(score(narrator).starts_with("Round"));
                assert!((narrator.state().unseen() & narrator.state().hand).is_empty());
            }
        }
    }
}
