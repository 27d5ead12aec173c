//! A game as the page's script reads it. The types are described at the top of `scene.js`.

use serde::Serialize;
use serde_json::{Value, json};

use super::embedded_json::EmbeddedJson;
use crate::game::{End, Event, GameStart, Seat, SeatEvent, Tile, TileSet, Viewer};
use crate::sys::Result;
use crate::table::narration::{Fact, Narrator};
use crate::text::shortened_apart;

/// An event of a round, as the whole table saw it.
#[derive(Serialize)]
struct Step<'a> {
    #[serde(flatten)]
    event: &'a SeatEvent,
    text: &'a str,
    /// What caused a forfeit. It can name tiles, so the page shows it only with all the hands.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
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
    south: Seat,
) -> Result<u32> {
    let mode = start.mode;
    out.open_list_in(&game_data(&start, south), "rounds")?;
    let mut narrator = Narrator::default();
    narrator.observe(&Viewer::Spectator.view(&Event::GameStart(Box::new(start))).event);
    let (mut is_round_open, mut text) = (false, String::new());
    for event in events {
        let event = event?;
        // The page can switch between seats, so its captions narrate what the whole table saw.
        let (public, view) = (Viewer::Spectator.view(&event).event, viewer.view(&event));
        let facts = narrator.observe(&public);
        let state = narrator.state();
        if only_round.is_some_and(|round| round != state.public.round) {
            continue;
        }
        // The page draws the hands, so its captions do not list them.
        let lines = facts.iter().filter(|fact| !fact.is_hand()).map(|fact| narrator.line(fact));
        // The game's end keeps the caption before it, which says how its last round ended.
        let kept = matches!(event, Event::GameEnd(_)).then_some(text);
        text = kept.into_iter().chain(lines).collect::<Vec<_>>().join("\n");
        let detail =
            Fact::revealed_by(&view, mode).find(|fact| !fact.is_hand()).map(|fact| narrator.line(&fact));
        let streaks = state.public.score.streaks;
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
        out.push(&Step { event: &public, text: &text, detail, extra })?;
    }
    if is_round_open {
        out.close_list();
    }
    out.close_list();
    Ok(narrator.state().public.round)
}

fn game_data(start: &GameStart, south: Seat) -> Value {
    let mode = start.mode;
    json!({
        "number": start.game,
        "mode": mode,
        "rules": start.rules.changes(),
        "target": start.rules.target,
        "players": shortened_apart(&start.players, 64),
        "labels": shortened_apart(&start.players, 16),
        "south": south.index() % mode.seat_count(),
        "sides": mode.seats().map(|seat| mode.side_of(seat)).collect::<Vec<_>>(),
    })
}

/// A hidden hand is a null for each tile.
fn hand_data(hand: Option<TileSet>, size: usize) -> Vec<Option<Tile>> {
    hand.map_or(vec![None; size], |hand| hand.iter().map(Some).collect())
}
