//! An option that is being tuned, and its range.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::protocol::OptionValue;
use crate::sys::{Error, Result};

/// Beyond this, a float no longer holds every integer.
const LARGEST_BOUND: f64 = 1e15;

/// `--param KEY=LOW..HIGH`, as typed.
#[derive(Clone, Debug, Serialize)]
pub struct ParamRange {
    pub key: String,
    low: f64,
    high: f64,
    /// Whether it was written as a float.
    #[serde(skip)]
    has_point: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    pub key: String,
    pub low: f64,
    pub high: f64,
    /// Its value before tuning, which also gives its type.
    pub start: OptionValue,
}

impl FromStr for ParamRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "give KEY=LOW..HIGH, like DOUBLE=-30..30 or RISK=0..0.5";
        let (key, range) = text.split_once('=').ok_or(FORM)?;
        // `0...5` could end at 5 or at 0.5.
        if range.contains("...") {
            return Err(format!("a range has two dots, not three; {FORM}"));
        }
        let (low, high) = range.split_once("..").ok_or(FORM)?;
        let has_point = [low, high].iter().any(|bound| bound.contains(['.', 'e', 'E']));
        let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.abs() <= LARGEST_BOUND);
        let (low, high) = number(low).zip(number(high)).ok_or(FORM)?;
        if low >= high {
            return Err("LOW must be less than HIGH".to_owned());
        }
        Ok(Self { key: key.trim().to_owned(), low, high, has_point })
    }
}

impl Param {
    pub fn new(ParamRange { key, low, high, has_point }: ParamRange, start: OptionValue) -> Result<Self> {
        match start {
            OptionValue::Integer(whole) if has_point || low.fract() != 0.0 || high.fract() != 0.0 => {
                Err(Error::Input(format!(
                    "--param {key}: it is an integer, so its range must be too. To tune it as a float, write its \
                     default as {whole}.0, or declare it in `ready` as \"{key}\":{{\"type\":\"float\",\"default\":{whole}}}"
                )))
            }
            OptionValue::Integer(_) | OptionValue::Float(_) => Ok(Self { key, low, high, start }),
            _ => Err(Error::Input(format!(
                "--param {key}: only integers and floats can be tuned. Try its values with `match --set`"
            ))),
        }
    }

    /// The distance between two neighbouring values, as a share of the range; 0 for a float.
    pub fn unit(&self) -> f64 {
        if matches!(self.start, OptionValue::Integer(_)) { 1.0 / (self.high - self.low) } else { 0.0 }
    }

    /// The search begins at the starting value, so that must be in the range.
    pub fn check_start(&self) -> Result<()> {
        let Self { key, low, high, start } = self;
        if (0.0..=1.0).contains(&self.share_of(start)) {
            return Ok(());
        }
        Err(Error::Input(format!(
            "--param {key}: it starts at {start}, which is outside {low}..{high}. Widen the range, or start inside it \
             with --set {key}={}",
            self.value_at(self.share_of(start))
        )))
    }

    /// Where `value` lies, from 0 at `low` to 1 at `high`.
    pub fn share_of(&self, value: &OptionValue) -> f64 {
        let number = match *value {
            OptionValue::Integer(whole) => whole as f64,
            OptionValue::Float(number) => number,
            _ => self.low,
        };
        (number - self.low) / (self.high - self.low)
    }

    /// The value that lies this `share` of the way through the range. A float keeps no more digits than matter.
    pub fn value_at(&self, share: f64) -> OptionValue {
        let width = self.high - self.low;
        let number = self.low + share.clamp(0.0, 1.0) * width;
        if let OptionValue::Integer(_) = self.start {
            return OptionValue::Integer(number.round() as i64);
        }
        let decimals = (2.5 - libm::log10(width)).ceil().max(0.0) as usize;
        let rounded: f64 = format!("{number:.decimals$}").parse().unwrap_or(number);
        // Adding 0 turns -0 into 0.
        OptionValue::Float(rounded.clamp(self.low, self.high) + 0.0)
    }
}
