//! Lines of JSON. Turns and the events of a round make up nearly all traffic, so they bypass serde.

use serde::Serialize;

use crate::game::{Action, End, Event, Move, Pip, RoundEnd, RoundStart, Seat, Side, Tile, Turn};

/// Whether a turn's message has its `history`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    Sent,
    LeftOut,
}

pub fn write_line(out: &mut Vec<u8>, message: &impl Serialize) {
    serde_json::to_writer(&mut *out, message).expect("our messages are valid JSON");
    out.push(b'\n');
}

pub fn write_event(out: &mut Vec<u8>, event: &Event) {
    match (event, event.action()) {
        (_, Some(action)) if event.note().is_none() => write_action(out, action),
        (Event::RoundStart(start), _) => write_round_start(out, start),
        (Event::RoundEnd(end), _) => write_round_end(out, end),
        _ => return write_line(out, event),
    }
    out.push(b'\n');
}

fn write_round_start(out: &mut Vec<u8>, start: &RoundStart) {
    number(out, r#"{"type":"round_start","round":"#, start.round.into());
    number(out, r#","stake":"#, start.stake.into());
    number(out, r#","opener":"#, start.opener.index() as u64);
    key(out, r#","hands":"#);
    write_list(out, start.hands, |out, hand| write_list(out, hand.iter(), write_tile));
    key(out, r#","boneyard":"#);
    write_list(out, start.boneyard, write_tile);
    out.push(b'}');
}

fn write_round_end(out: &mut Vec<u8>, end: &RoundEnd) {
    name(out, r#"{"type":"round_end","result":"#, end.result.name());
    number_or_null(out, r#","winner":"#, end.winner.map(Side::index));
    number_or_null(out, r#","seat":"#, end.seat.map(Seat::index));
    number(out, r#","points":"#, end.points.into());
    key(out, r#","hands":"#);
    write_list(out, end.hands, |out, hand| write_list(out, hand.iter(), write_tile));
    key(out, r#","weights":"#);
    write_list(out, end.weights, write_number);
    key(out, r#","streaks":"#);
    write_list(out, end.streaks, write_number);
    out.push(b'}');
}

/// The `turn` message, without its newline.
pub fn turn_text(turn: &Turn) -> String {
    let mut line = Vec::new();
    write_turn_object(&mut line, turn, History::Sent);
    String::from_utf8_lossy(&line).into_owned()
}

pub fn write_turn(out: &mut Vec<u8>, turn: &Turn, history: History) {
    write_turn_object(out, turn, history);
    out.push(b'\n');
}

pub(super) fn write_turn_object(out: &mut Vec<u8>, turn: &Turn, history: History) {
    let (mode, rules) = (turn.mode(), turn.rules());
    number(out, r#"{"type":"turn","id":"#, turn.own.id.into());
    name(out, r#","mode":"#, mode.name());
    number(out, r#","rules":{"target":"#, rules.target.into());
    name(out, r#","opener":"#, rules.opener.name());
    name(out, r#","dekabes":"#, rules.dekabes.name());
    name(out, r#","team_block":"#, rules.team_block.name());
    name(out, r#","ties":"#, rules.ties.name());
    number(out, r#","max_rounds":"#, rules.max_rounds.into());
    number(out, r#"},"game":"#, turn.game());
    number(out, r#","round":"#, turn.round().into());
    number(out, r#","seat":"#, turn.seat().index() as u64);
    number(out, r#","side":"#, turn.side().index() as u64);
    key(out, r#","forfeited":"#);
    write_list(out, mode.seats().filter(|&seat| turn.has_forfeited(seat)), |out, seat| {
        write_number(out, seat.index());
    });
    key(out, r#","hand":"#);
    write_list(out, turn.hand().iter(), write_tile);
    key(out, r#","ends":"#);
    match turn.ends() {
        Some(ends) => write_list(out, ends, write_pip),
        None => key(out, "null"),
    }
    key(out, r#","legal":"#);
    write_list(out, turn.legal().iter(), |out, legal| {
        out.push(b'{');
        write_move_fields(out, legal);
        out.push(b'}');
    });
    if history == History::Sent {
        key(out, r#","history":"#);
        write_list(out, turn.history(), write_action);
    }
    key(out, r#","hand_sizes":"#);
    write_list(out, mode.seats().map(|seat| turn.hand_size(seat)), write_number);
    key(out, r#","lacks":"#);
    write_list(out, mode.seats(), |out, seat| write_list(out, turn.lacks(seat).iter(), write_pip));
    number(out, r#","boneyard":"#, turn.boneyard() as u64);
    key(out, r#","streaks":"#);
    write_list(out, mode.sides().map(|side| turn.streak(side)), write_number);
    number(out, r#","stake":"#, turn.stake().into());
    number(out, r#","time_ms":"#, turn.time_ms().into());
    number(out, r#","seed":"#, turn.seed().into());
    out.push(b'}');
}

fn write_action(out: &mut Vec<u8>, action: Action) {
    out.extend_from_slice(match action {
        Action::Play { .. } => br#"{"type":"play","seat":"#,
        Action::Draw { .. } => br#"{"type":"draw","seat":"#,
        Action::Pass { .. } => br#"{"type":"pass","seat":"#,
    });
    out.push(b'0' + action.seat().index() as u8);
    match action {
        Action::Play { tile, end, .. } => {
            out.push(b',');
            write_move_fields(out, Move { tile, end });
        }
        Action::Draw { tile: Some(tile), .. } => {
            out.extend_from_slice(br#","tile":"#);
            write_tile(out, tile);
        }
        Action::Draw { tile: None, .. } | Action::Pass { .. } => {}
    }
    out.push(b'}');
}

pub(super) fn write_move_fields(out: &mut Vec<u8>, Move { tile, end }: Move) {
    out.extend_from_slice(br#""tile":"#);
    write_tile(out, tile);
    match end {
        End::Left => out.extend_from_slice(br#","end":"left""#),
        End::Right => out.extend_from_slice(br#","end":"right""#),
    }
}

#[inline]
fn key(out: &mut Vec<u8>, text: &str) {
    out.extend_from_slice(text.as_bytes());
}

#[inline]
fn number(out: &mut Vec<u8>, text: &str, value: u64) {
    key(out, text);
    write_number(out, value);
}

#[inline]
fn number_or_null(out: &mut Vec<u8>, text: &str, value: Option<usize>) {
    key(out, text);
    match value {
        Some(value) => write_number(out, value),
        None => key(out, "null"),
    }
}

#[inline]
fn name(out: &mut Vec<u8>, text: &str, value: &str) {
    key(out, text);
    out.push(b'"');
    key(out, value);
    out.push(b'"');
}

fn write_tile(out: &mut Vec<u8>, tile: Tile) {
    out.extend_from_slice(&[b'[', b'0' + tile.high().number(), b',', b'0' + tile.low().number(), b']']);
}

fn write_pip(out: &mut Vec<u8>, pip: Pip) {
    out.push(b'0' + pip.number());
}

pub(super) fn write_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

pub(super) fn write_list<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    out.push(b'[');
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(b']');
}
