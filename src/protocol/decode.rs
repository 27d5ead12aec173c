//! Reads replies and transcripts in exactly the form that we write them, several times faster than serde can.
//!
//! Anything else gives `None`, and the caller falls back on serde, which also explains the errors.

use crate::game::{Action, End, Event, Move, Seat, Tile};

pub struct Cursor<'a>(pub &'a [u8]);

impl Cursor<'_> {
    /// Steps over `text`, if it comes next.
    #[inline]
    pub fn after(&mut self, text: &str) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(text.as_bytes())?;
        Some(self)
    }

    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let length = self.0.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (digits, rest) = self.0.split_at(length);
        // JSON allows no leading zero, and any 19 digits fit in 64 bits.
        if !matches!(digits, [_] | [b'1'..=b'9', ..]) || length > 19 {
            return None;
        }
        self.0 = rest;
        digits.iter().fold(0, |number, digit| 10 * number + u64::from(digit - b'0')).try_into().ok()
    }

    #[inline]
    fn seat(&mut self) -> Option<Seat> {
        let (digit, rest) = self.0.split_first()?;
        self.0 = rest;
        Seat::new(digit.wrapping_sub(b'0').into())
    }

    #[inline]
    fn tile(&mut self) -> Option<Tile> {
        let [b'[', high, b',', low, b']', ref rest @ ..] = *self.0 else { return None };
        self.0 = rest;
        Tile::from_numbers(high.wrapping_sub(b'0'), low.wrapping_sub(b'0')).filter(|_| high >= low)
    }

    /// The fields of a move, and the brace that closes them.
    #[inline]
    pub fn rest_of_move(&mut self) -> Option<Move> {
        let tile = self.after(r#""tile":"#)?.tile()?;
        if self.after(r#","end":"left"}"#).is_some() {
            return Some(Move { tile, end: End::Left });
        }
        self.after(r#","end":"right"}"#)?;
        Some(Move { tile, end: End::Right })
    }

    #[inline]
    fn action(&mut self) -> Option<Action> {
        if self.after(r#"{"type":"play","seat":"#).is_some() {
            let seat = self.seat()?;
            let Move { tile, end } = self.after(",")?.rest_of_move()?;
            return Some(Action::Play { seat, tile, end });
        }
        let action = if self.after(r#"{"type":"pass","seat":"#).is_some() {
            Action::Pass { seat: self.seat()? }
        } else {
            let seat = self.after(r#"{"type":"draw","seat":"#)?.seat()?;
            Action::Draw {
                seat,
                tile: if self.after(r#","tile":"#).is_some() { Some(self.tile()?) } else { None },
            }
        };
        self.after("}").map(|_| action)
    }
}

/// The lines that make up nearly all of a transcript.
#[inline]
pub fn common_event(line: &[u8]) -> Option<Event> {
    let mut cursor = Cursor(line);
    match cursor.action() {
        Some(Action::Draw { tile: None, .. }) => None,
        Some(action) => cursor.0.is_empty().then(|| Event::of_action(action)),
        // Parsing the struct directly is faster, as serde need not buffer the line to find its tag.
        None if line.starts_with(br#"{"type":"round_start","#) => {
            serde_json::from_slice(line).ok().map(Event::RoundStart)
        }
        None if line.starts_with(br#"{"type":"round_end","#) => {
            serde_json::from_slice(line).ok().map(Event::RoundEnd)
        }
        None => None,
    }
}
