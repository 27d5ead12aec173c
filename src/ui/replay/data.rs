//! A game as the page's script reads it. The types are described at the top of `scene.js`.

use serde_json::{Value, json};

use crate::game::{End, SeatEvent, Tile, TileSet, Viewer};
use crate::records::transcript::RecordedGame;
use crate::text::shortened_apart;
use crate::ui::narration::{Fact, Narrator};

/// All of the game, or one `round` of it.
pub fn game_data(game: &RecordedGame, round: Option<u32>, viewer: Viewer) -> Value {
    let mode = game.start.mode;
    let rounds =
        rounds(game, viewer).into_iter().filter(|it| round.is_none_or(|round| it["number"] == round));
    json!({
        "number": game.start.game,
        "mode": mode,
        "rules": game.start.rules.changes(),
        "target": game.start.rules.target,
        "players": shortened_apart(&game.start.players, 64),
        "sides": mode.seats().map(|seat| mode.side_of(seat)).collect::<Vec<_>>(),
        "rounds": rounds.collect::<Value>(),
    })
}

fn rounds(game: &RecordedGame, viewer: Viewer) -> Vec<Value> {
    let mode = game.start.mode;
    let mut narrator = Narrator::default();
    let mut rounds: Vec<Value> = Vec::new();
    for event in &game.events {
        // The page can switch between seats, so its captions narrate what the whole table saw.
        let (public, view) = (Viewer::Spectator.view(event).event, viewer.view(event));
        let facts = narrator.observe(&public).into_iter().chain(Fact::revealed_by(&view, mode));
        // The page draws the hands, so its captions do not list them.
        let lines: Vec<String> =
            facts.filter(|fact| !fact.is_hand()).map(|fact| narrator.line(&fact)).collect();
        let (state, text) = (narrator.state(), lines.join("\n"));
        let streaks = state.public.score.streaks;
        let mut step = json!(public);
        step["text"] = json!(text);
        match view.event {
            SeatEvent::RoundStart { round, stake, .. } => {
                let hands: Vec<_> =
                    view.dealt.iter().map(|&hand| hand_data(hand, mode.hand_size())).collect();
                rounds.push(json!({
                    "number": round, "stake": stake, "streaks": streaks,
                    "boneyard": state.boneyard(), "hands": hands, "text": text, "steps": [],
                }));
                continue;
            }
            SeatEvent::Play { end: End::Left, .. } => step["laid"] = json!(state.line().front()),
            SeatEvent::Play { end: End::Right, .. } => step["laid"] = json!(state.line().back()),
            SeatEvent::Draw { tile, .. } => step["tile"] = json!(tile),
            SeatEvent::Forfeit { .. } => step["streaks"] = json!(streaks),
            _ => {}
        }
        if let Some(steps) = rounds.last_mut().and_then(|round| round["steps"].as_array_mut()) {
            steps.push(step);
        }
    }
    rounds
}

/// A hidden hand is a null for each tile.
fn hand_data(hand: Option<TileSet>, size: usize) -> Vec<Option<Tile>> {
    hand.map_or(vec![None; size], |hand| hand.iter().map(Some).collect())
}
