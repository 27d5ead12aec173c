//! How the small types are written in JSON.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Pip, PipSet, Seat, Side, Tile, TileSet};

macro_rules! schema {
    ($Type:ident, |$generator:pat_param| $schema:tt) => {
        impl JsonSchema for $Type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($Type).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

macro_rules! small_number {
    ($Type:ident, $noun:literal, $max:literal) => {
        impl Serialize for $Type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_u8(self.index() as u8)
            }
        }

        impl<'de> Deserialize<'de> for $Type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let number = u8::deserialize(input)?;
                Self::new(number.into())
                    .ok_or_else(|| D::Error::custom(format_args!("there is no {} {number}", $noun)))
            }
        }

        schema!($Type, |_| { "type": "integer", "minimum": 0, "maximum": $max });
    };
}

small_number!(Pip, "tile with a", 6);
small_number!(Seat, "seat", 3);
small_number!(Side, "side", 3);

schema!(Tile, |generator| {
    "description": "A tile: [high, low].",
    "type": "array", "items": generator.subschema_for::<Pip>(), "minItems": 2, "maxItems": 2
});
schema!(TypedTile, |generator| {
    "description": "A tile in either order, or as text like \"6-3\".",
    "anyOf": [generator.subschema_for::<Tile>(), { "type": "string" }]
});
schema!(TileSet, |generator| {
    "type": "array", "items": generator.subschema_for::<Tile>(), "uniqueItems": true
});
schema!(PipSet, |generator| {
    "type": "array", "items": generator.subschema_for::<Pip>(), "uniqueItems": true
});

impl Serialize for Tile {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        [self.high(), self.low()].serialize(out)
    }
}

impl<'de> Deserialize<'de> for Tile {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match <[Pip; 2]>::deserialize(input)? {
            [high, low] if high >= low => Ok(Self::new(high, low)),
            [low, high] => Err(D::Error::custom(format_args!(
                "a tile is written high number first: [{high},{low}], not [{low},{high}]"
            ))),
        }
    }
}

/// A tile as a bot or a person may write it: `[3,6]`, `"6-3"` or `"6|3"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypedTile(pub Tile);

impl<'de> Deserialize<'de> for TypedTile {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(TypedTileVisitor).map(Self)
    }
}

struct TypedTileVisitor;

impl<'de> Visitor<'de> for TypedTileVisitor {
    type Value = Tile;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tile, like [6,3] or \"6-3\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Tile, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Tile, A::Error> {
        let mut next = || {
            let number = numbers.next_element::<i64>();
            number.map_err(|_| A::Error::custom("a tile has two whole numbers, like [6,3]"))
        };
        let (Some(a), Some(b), None) = (next()?, next()?, next()?) else {
            return Err(A::Error::custom("a tile has two numbers, like [6,3]"));
        };
        let halves = u8::try_from(a).ok().zip(u8::try_from(b).ok());
        halves.and_then(|(a, b)| Tile::from_numbers(a, b)).ok_or_else(|| {
            A::Error::custom(format_args!("[{a},{b}] is not a tile: its numbers run from 0 to 6"))
        })
    }
}

impl Serialize for TileSet {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for TileSet {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_seq(TileSetVisitor)
    }
}

struct TileSetVisitor;

impl<'de> Visitor<'de> for TileSetVisitor {
    type Value = TileSet;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tiles")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut tiles: A) -> Result<TileSet, A::Error> {
        let mut set = TileSet::EMPTY;
        while let Some(tile) = tiles.next_element()? {
            if set.contains(tile) {
                return Err(A::Error::custom(format_args!("{tile} is in one hand twice")));
            }
            set = set.with(tile);
        }
        Ok(set)
    }
}

impl Serialize for PipSet {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for PipSet {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(tinyvec::ArrayVec::<[Pip; 7]>::deserialize(input)?.into_iter().collect())
    }
}
