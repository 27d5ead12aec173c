//! The replay page. Every ruling and sentence is worked out here, so the page only draws.

use serde_json::{Value, json};

use super::narration::Narrator;
use crate::game::{End, Event, Seat, SeatEvent};
use crate::records::transcript::RecordedGame;
use crate::text::shortened;

const SCRIPT: &str = concat!(
    include_str!("layout.js"),
    include_str!("sound.js"),
    include_str!("scene.js"),
    include_str!("table.js"),
    include_str!("motion.js"),
    include_str!("player.js"),
);

/// With a `seat`, nothing that it could not see is in the page at all.
pub fn page(games: &[RecordedGame], round: Option<u32>, seat: Option<Seat>, note: Option<String>) -> String {
    let games: Vec<Value> = games.iter().map(|game| game_data(game, round, seat)).collect();
    // Only in a string can JSON have a `<`, and escaped it cannot end the script.
    let data = json!({"note": note, "seat": seat, "games": games}).to_string().replace('<', "\\u003c");
    let (before, after) =
        include_str!("page.html").split_once("/*DATA*/").expect("the page has a place for data");
    let fill = |part: &str| {
        part.replacen("/*STYLE*/", include_str!("page.css"), 1).replacen("/*SCRIPT*/", SCRIPT, 1)
    };
    format!("{}\n{}{data}{}", super::PAGE_MARK, fill(before), fill(after))
}

fn game_data(game: &RecordedGame, round: Option<u32>, seat: Option<Seat>) -> Value {
    let may_see = |holder: Seat| seat.is_none_or(|seat| seat == holder);
    let mode = game.start.mode;
    let mut narrator = Narrator::default();
    let mut rounds: Vec<(Value, Vec<Value>)> = Vec::new();
    for event in &game.events {
        // The page can switch between seats, so its words are those that any seat could be told.
        let public = match *event {
            Event::Draw { seat, .. } => SeatEvent::Draw { seat, tile: None },
            _ => SeatEvent::of(event, Seat::default()),
        };
        let mut step = json!(public);
        step["text"] = narrator.see(&public).into();
        let streaks = &narrator.streaks[..mode.side_count()];
        match *event {
            Event::RoundStart(start) => {
                let hand = |holder: Seat| {
                    start.hands[holder.index()].iter().map(|tile| may_see(holder).then_some(tile)).collect()
                };
                let hands: Vec<Vec<_>> = mode.seats().map(hand).collect();
                let (number, stake, boneyard, text) =
                    (start.round, start.stake, narrator.boneyard, &step["text"]);
                let head = json!({
                    "number": number, "stake": stake, "streaks": streaks,
                    "boneyard": boneyard, "hands": hands, "text": text,
                });
                rounds.push((head, Vec::new()));
                continue;
            }
            Event::Play { end: End::Left, .. } => step["laid"] = json!(narrator.line.front()),
            Event::Play { end: End::Right, .. } => step["laid"] = json!(narrator.line.back()),
            Event::Draw { seat: drawer, tile } => step["tile"] = json!(may_see(drawer).then_some(tile)),
            Event::RoundEnd(_) => {
                // The page shows the hands, so the indented lines that list them can go.
                let lines =
                    step["text"].as_str().unwrap_or_default().lines().filter(|line| !line.starts_with(' '));
                step["text"] = lines.collect::<Vec<_>>().join("\n").into();
            }
            Event::Forfeit { ref detail, .. } => {
                step["streaks"] = json!(streaks);
                if let (None, Some(text)) = (seat, step["text"].as_str()) {
                    step["text"] = format!("{text}\n{}", shortened(detail, 400)).into();
                }
            }
            _ => {}
        }
        rounds.last_mut().into_iter().for_each(|(_, steps)| steps.push(step.take()));
    }
    let rounds = rounds.into_iter().filter(|(head, _)| round.is_none_or(|round| head["number"] == round));
    json!({
        "number": game.start.game,
        "mode": mode,
        "rules": game.start.rules.changes(),
        "target": game.start.rules.target,
        "players": game.start.players.iter().map(|name| shortened(name, 64)).collect::<Value>(),
        "sides": mode.seats().map(|seat| mode.side_of(seat)).collect::<Vec<_>>(),
        "rounds": rounds.map(|(mut head, steps)| {
            head["steps"] = steps.into();
            head
        }).collect::<Value>(),
    })
}
