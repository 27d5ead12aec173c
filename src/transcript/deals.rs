//! `--deals FILE`: deals that someone typed, or those of a transcript.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::game::{Deal, Mode, Tile, TypedTile};
use crate::protocol::{ObjectError, parse_object};
use crate::sys::{Error, Result, read_lines};
use crate::text::{LineReader, hex, json_problem};

#[derive(Clone, Debug)]
pub struct GivenDeals {
    pub deals: Arc<[Deal]>,
    /// A hash of the deals, not of the file, so that it survives a change of line ends or of spelling.
    pub hash: String,
}

#[derive(Deserialize)]
struct TypedDeal {
    hands: Vec<Vec<TypedTile>>,
    boneyard: Option<Vec<TypedTile>>,
}

impl GivenDeals {
    pub fn read(path: &Path, mode: Mode) -> Result<Self> {
        Self::from_lines(read_lines(path)?, mode)
    }

    pub fn from_lines(mut lines: LineReader, mode: Mode) -> Result<Self> {
        let mut deals = Vec::new();
        loop {
            let parsed = match lines.next_line() {
                Ok(None) => break,
                Ok(Some(line)) => parse(line, mode),
                Err(cause) => Err(cause.to_string()),
            };
            let at_line = |problem| Error::Input(format!("{}:{}: {problem}", lines.name(), lines.number()));
            deals.extend(parsed.map_err(at_line)?);
        }
        if deals.is_empty() {
            return Err(Error::Input(format!("{} has no deal: no line with `hands`", lines.name())));
        }
        Ok(Self { hash: hash(&deals), deals: deals.into() })
    }
}

fn parse(line: &[u8], mode: Mode) -> Result<Option<Deal>, String> {
    let object: Value = parse_object(line).map_err(|error| match error {
        ObjectError::Unfinished(problem) => format!("{problem}; write one deal a line"),
        problem => format!("{problem}; write one deal a line"),
    })?;
    if object.get("type").is_some_and(|kind| kind != "round_start") {
        return Ok(None);
    }
    let typed = TypedDeal::deserialize(object).map_err(|error| json_problem(&error))?;
    let plain = |tiles: &Vec<TypedTile>| -> Vec<Tile> { tiles.iter().map(|tile| tile.0).collect() };
    let hands: Vec<Vec<Tile>> = typed.hands.iter().map(plain).collect();
    let mut boneyard = typed.boneyard.as_ref().map(plain).unwrap_or_default();
    // The tiles that block7 leaves out may be listed, as they would be for draw.
    if mode == Mode::Block7 && Deal::checked(Mode::Draw, &hands, &boneyard).is_ok() {
        boneyard.clear();
    }
    Deal::checked(mode, &hands, &boneyard).map(Some)
}

fn hash(deals: &[Deal]) -> String {
    let mut hasher = Sha256::new();
    for deal in deals {
        for tile in deal.hands().into_iter().flat_map(|hand| hand.iter()).chain(deal.boneyard()) {
            hasher.update([tile.high().number(), tile.low().number()]);
        }
    }
    format!("sha256:{}", hex(&hasher.finalize()))
}
