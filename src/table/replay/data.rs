//! What the page's script reads. A list that can be long is not a field here, but is written an item at a time.

use serde::Serialize;

use super::embedded_json::EmbeddedJson;
use crate::game::{
    End, Event, GameEnd, GameStart, Mode, Pip, RoundEnd, Seat, SeatEvent, Side, Tile, TileSet, Viewer,
};
use crate::language::tr;
use crate::sys::Result;
use crate::table::narration::{EndNames, Fact, Narrator, house_rules};
use crate::text::shortened_apart;

const NAME_CHARS: usize = 64;
const LABEL_CHARS: usize = 16;

/// It is followed by `games`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Replay<'a> {
    pub note: Option<&'a str>,
    /// The only seat whose hand the page holds, unless it holds them all.
    pub seat: Option<Seat>,
}

/// It is followed by `rounds`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ReplayGame {
    number: u64,
    mode: Mode,
    /// The house rules, in words.
    rules: Vec<String>,
    target: u32,
    players: Vec<String>,
    /// Shorter names, for the pickers.
    labels: Vec<String>,
    /// The seat at the bottom.
    south: usize,
    /// By seat.
    sides: Vec<Side>,
}

/// It is followed by `steps`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ReplayRound<'a> {
    number: u32,
    stake: u32,
    streaks: Vec<u32>,
    boneyard: usize,
    /// A hidden hand is a null for each tile.
    hands: Vec<Vec<Option<Tile>>>,
    text: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ReplayStep<'a> {
    #[serde(flatten)]
    event: ReplayEvent,
    text: &'a str,
    /// What caused a forfeit. It can name tiles, so the page shows it only with all the hands.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// A play's note, under a line that says whose it is. The page shows it only with that seat's hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

/// An event of a round, with what the page needs to draw it.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
enum ReplayEvent {
    Play {
        seat: Seat,
        tile: Tile,
        end: End,
        /// The tile as it lies in the line.
        laid: [Pip; 2],
    },
    Draw {
        seat: Seat,
        tile: Option<Tile>,
    },
    Pass {
        seat: Seat,
    },
    Forfeit {
        seat: Seat,
        streaks: Vec<u32>,
    },
    RoundEnd(RoundEnd),
    GameEnd(GameEnd),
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
    out.open_list_in(&ReplayGame::new(&start, south), "rounds")?;
    let mut narrator = Narrator::default().with_end_names(EndNames::Numbers);
    narrator.observe(&Viewer::Spectator.view(&Event::GameStart(Box::new(start))).event);
    let mut is_round_open = false;
    let mut caption = Vec::new();
    for event in events {
        let event = event?;
        // The page can switch between seats, so its captions narrate what the whole table saw.
        let facts = narrator.observe(&Viewer::Spectator.view(&event).event);
        let state = narrator.state();
        if only_round.is_some_and(|round| round != state.public.round) {
            continue;
        }
        // The game's end keeps the caption before it, which says how its last round ended.
        if !matches!(event, Event::GameEnd(_)) {
            caption.clear();
        }
        // The page draws the hands, so its captions do not list them.
        caption.extend(facts.iter().filter(|fact| !fact.is_hand()).map(|fact| narrator.line(fact)));
        let text = &caption.join("\n");
        let view = viewer.view(&event);
        let streaks = || state.public.score.streaks.to_vec();
        let event = match view.event {
            SeatEvent::GameStart { .. } => continue,
            SeatEvent::RoundStart { round: number, stake, .. } => {
                if is_round_open {
                    out.close_list();
                }
                let hands = view.dealt.iter().map(|&hand| tiles_of(hand, mode.hand_size())).collect();
                let round = ReplayRound {
                    number,
                    stake,
                    streaks: streaks(),
                    boneyard: state.boneyard(),
                    hands,
                    text,
                };
                out.open_list_in(&round, "steps")?;
                is_round_open = true;
                continue;
            }
            SeatEvent::Play { seat, tile, end } => {
                let line = state.line();
                let laid = if end == End::Left { line.front() } else { line.back() };
                ReplayEvent::Play { seat, tile, end, laid: *laid.expect("the tile is in the line") }
            }
            SeatEvent::Draw { seat, tile } => ReplayEvent::Draw { seat, tile },
            SeatEvent::Pass { seat } => ReplayEvent::Pass { seat },
            SeatEvent::Forfeit { seat, .. } => ReplayEvent::Forfeit { seat, streaks: streaks() },
            SeatEvent::RoundEnd(end) => ReplayEvent::RoundEnd(end),
            SeatEvent::GameEnd(end) => ReplayEvent::GameEnd(end),
        };
        let detail = Fact::revealed_by(&view, mode)
            .into_iter()
            .find(|fact| !fact.is_hand())
            .map(|fact| narrator.line(&fact));
        let note = view.note.zip(view.event.action()).map(|(note, play)| {
            format!("{}\n{}", tr!("note-from", name = narrator.name(play.seat())), note.text())
        });
        out.push(&ReplayStep { event, text, detail, note })?;
    }
    if is_round_open {
        out.close_list();
    }
    out.close_list();
    Ok(narrator.state().public.round)
}

impl ReplayGame {
    fn new(start: &GameStart, south: Seat) -> Self {
        let mode = start.mode;
        Self {
            number: start.game,
            mode,
            rules: house_rules(&start.rules),
            target: start.rules.target,
            players: shortened_apart(&start.players, NAME_CHARS),
            labels: shortened_apart(&start.players, LABEL_CHARS),
            south: south.index() % mode.seat_count(),
            sides: mode.seats().map(|seat| mode.side_of(seat)).collect(),
        }
    }
}

fn tiles_of(hand: Option<TileSet>, size: usize) -> Vec<Option<Tile>> {
    hand.map_or(vec![None; size], |hand| hand.iter().map(Some).collect())
}
