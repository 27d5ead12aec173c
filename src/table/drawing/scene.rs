//! The table as `table.js` draws it, from what one seat knows.

use serde::Serialize;

use crate::game::{Action, Mode, Pip, RoundEnd, Seat, Side, Tile};
use crate::table::narration::Narrator;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Scene {
    seats: Vec<SceneSeat>,
    /// The seat at the bottom.
    viewer: Seat,
    /// Whether that seat is someone else's.
    is_watching: bool,
    round: u32,
    /// From its left end to its right end, with each tile as it lies.
    line: Vec<[Pip; 2]>,
    /// The index in `line` of the first tile played.
    opener: usize,
    /// That of the last.
    latest: Option<usize>,
    streaks: Vec<u32>,
    target: u32,
    stake: u32,
    boneyard: Option<usize>,
    acting: Option<Seat>,
    ending: Option<RoundEnd>,
    champion: Option<Side>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct SceneSeat {
    name: String,
    /// The bot at a seat that is named for its place.
    bot: Option<String>,
    side: Side,
    /// With a null for each tile that is face down.
    hand: Vec<Option<Tile>>,
    /// A few words under the name.
    note: String,
    forfeited: bool,
}

impl Scene {
    /// `ending` is that of the round if it is over, and `champion` that of the game.
    pub fn new(narrator: &Narrator, ending: Option<RoundEnd>, champion: Option<Side>) -> Self {
        let state = narrator.state();
        let mode = state.public.mode;
        let line = Vec::from(state.line());
        let opening = state.public.history.actions().find_map(Action::played).map(|played| played.tile);
        let place_of = |tile: Option<Tile>| line.iter().position(|&[a, b]| Some(Tile::new(a, b)) == tile);
        Self {
            seats: mode.seats().map(|seat| SceneSeat::new(narrator, seat, ending.as_ref())).collect(),
            viewer: state.seat,
            is_watching: narrator.own_seat().is_none(),
            round: state.public.round,
            opener: place_of(opening).unwrap_or(0),
            latest: place_of(state.last_played()),
            line,
            streaks: mode.sides().map(|side| state.streak(side)).collect(),
            target: state.public.rules.target,
            stake: state.public.score.stake,
            boneyard: (mode == Mode::Draw).then(|| state.boneyard()),
            acting: (ending.is_none() && champion.is_none()).then_some(state.to_move),
            ending,
            champion,
        }
    }
}

impl SceneSeat {
    fn new(narrator: &Narrator, seat: Seat, ending: Option<&RoundEnd>) -> Self {
        let state = narrator.state();
        let hand = match ending {
            Some(end) => end.hands[seat.index()].iter().map(Some).collect(),
            None if Some(seat) == narrator.own_seat() => state.hand.iter().map(Some).collect(),
            None => vec![None; state.hand_size(seat)],
        };
        Self {
            name: narrator.name(seat),
            bot: narrator.bot_at(seat).map(str::to_owned),
            side: state.public.mode.side_of(seat),
            hand,
            note: narrator.stuck_on(seat),
            forfeited: state.has_forfeited(seat),
        }
    }
}
