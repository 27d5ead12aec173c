//! A game as the page's script reads it. The types are described at the top of `scene.js`.

use serde::Serialize;
use serde_json::{Value, json};

use super::embedded_json::EmbeddedJson;
use crate::game::{End, Event, GameStart, SeatEvent, Tile, TileSet, Viewer};
use crate::sys::Result;
use crate::text::shortened_apart;
use crate::ui::narration::{Fact, Narrator};

/// An event of a round, as the whole table saw it.
#[derive(Serialize)]
struct Step<'a> {
    #[serde(flatten)]
    event: &'a SeatEvent,
    text: &'a str,
    #[serde(flatten)]
    extra: Option<Extra>,
}

/// What the page needs to draw a step, besides its event.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Extra {
    Laid(Value),
    Tile(Option<Tile>),
    Streaks(Value),
}

/// Writes all of the game, or one round of it. Returns how many rounds the game has.
pub fn write_game(
    out: &mut EmbeddedJson,
    start: GameStart,
    events: impl Iterator<Item = Result<Event>>,
    only_round: Option<u32>,
    viewer: Viewer,
) -> Result<u32> {
    let mode = start.mode;
    out.open_list_in(&game_data(&start), "rounds")?;
    let mut narrator = Narrator::default();
    narrator.observe(&Viewer::Spectator.view(&Event::GameStart(Box::new(start))).event);
    let mut is_round_open = false;
    for event in events {
        let event = event?;
        // The page can switch between seats, so its captions narrate what the whole table saw.
        let (public, view) = (Viewer::Spectator.view(&event).event, viewer.view(&event));
        let facts = narrator.observe(&public).into_iter().chain(Fact::revealed_by(&view, mode));
        let state = narrator.state();
        if only_round.is_some_and(|round| round != state.public.round) {
            continue;
        }
        // The page draws the hands, so its captions do not list them.
        let lines: Vec<String> =
            facts.filter(|fact| !fact.is_hand()).map(|fact| narrator.line(&fact)).collect();
        let (text, streaks) = (lines.join("\n"), state.public.score.streaks);
        let extra = match view.event {
            SeatEvent::RoundStart { round, stake, .. } => {
                if std::mem::replace(&mut is_round_open, true) {
                    out.close_list();
                }
                let hands: Vec<_> =
                    view.dealt.iter().map(|&hand| hand_data(hand, mode.hand_size())).collect();
                let round = json!({
                    "number": round, "stake": stake, "streaks": streaks,
                    "boneyard": state.boneyard(), "hands": hands, "text": text,
                });
                out.open_list_in(&round, "steps")?;
                continue;
            }
            SeatEvent::Play { end: End::Left, .. } => Some(Extra::Laid(json!(state.line().front()))),
            SeatEvent::Play { end: End::Right, .. } => Some(Extra::Laid(json!(state.line().back()))),
            SeatEvent::Draw { tile, .. } => Some(Extra::Tile(tile)),
            SeatEvent::Forfeit { .. } => Some(Extra::Streaks(json!(streaks))),
            _ => None,
        };
        out.push(&Step { event: &public, text: &text, extra })?;
    }
    if is_round_open {
        out.close_list();
    }
    out.close_list();
    Ok(narrator.state().public.round)
}

fn game_data(start: &GameStart) -> Value {
    let mode = start.mode;
    json!({
        "number": start.game,
        "mode": mode,
        "rules": start.rules.changes(),
        "target": start.rules.target,
        "players": shortened_apart(&start.players, 64),
        "sides": mode.seats().map(|seat| mode.side_of(seat)).collect::<Vec<_>>(),
    })
}

/// A hidden hand is a null for each tile.
fn hand_data(hand: Option<TileSet>, size: usize) -> Vec<Option<Tile>> {
    hand.map_or(vec![None; size], |hand| hand.iter().map(Some).collect())
}
