//! One line of the benchmark's results.

use serde::Serialize;

#[derive(Serialize)]
pub struct Row {
    pub name: &'static str,
    pub unit: &'static str,
    /// The value, the floor and the ratio are each the median of the repeats.
    pub value: f64,
    pub floor: f64,
    pub ratio: f64,
    /// The lowest and highest ratio.
    pub spread: [f64; 2],
    pub target: f64,
    pub met: bool,
}
