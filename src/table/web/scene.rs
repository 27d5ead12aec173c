//! The table as `table/table.js` draws it, from what one seat knows.

use serde_json::{Value, json};

use crate::game::{Action, Mode, RoundEnd, Seat, Side, Tile};
use crate::table::narration::Narrator;

/// `ending` is that of the round if it is over, and `champion` that of the game.
pub fn scene(narrator: &Narrator, ending: Option<&RoundEnd>, champion: Option<Side>) -> Value {
    let state = narrator.state();
    let (mode, score, line) = (state.public.mode, state.public.score, state.line());
    let seat_data = |seat: Seat| {
        let shown = ending.map(|end| end.hands[seat.index()]).or((seat == state.seat).then_some(state.hand));
        let hand: Vec<Option<Tile>> =
            shown.map_or(vec![None; state.hand_size(seat)], |it| it.iter().map(Some).collect());
        json!({
            "name": narrator.name(seat), "bot": narrator.bot_at(seat), "side": mode.side_of(seat), "hand": hand,
            "note": narrator.stuck_on(seat), "forfeited": state.has_forfeited(seat),
        })
    };
    let opening = state.public.history.actions.iter().find_map(|action| match *action {
        Action::Play { tile, .. } => Some(tile),
        _ => None,
    });
    let place_of = |tile: Option<Tile>| line.iter().position(|&[a, b]| Some(Tile::new(a, b)) == tile);
    json!({
        "seats": mode.seats().map(seat_data).collect::<Vec<_>>(),
        "viewer": state.seat,
        "line": line,
        "opener": place_of(opening).unwrap_or(0),
        "latest": place_of(state.last_played()),
        "streaks": mode.sides().map(|side| state.streak(side)).collect::<Vec<_>>(),
        "target": state.public.rules.target,
        "stake": score.stake,
        "boneyard": (mode == Mode::Draw).then(|| state.boneyard()),
        "acting": (ending.is_none() && champion.is_none()).then_some(state.to_move),
        "ending": ending,
        "champion": champion,
    })
}
