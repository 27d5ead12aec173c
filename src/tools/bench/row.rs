//! One line of the benchmark's results.

use serde::Serialize;

#[derive(Serialize)]
pub struct Row {
    pub name: &'static str,
    pub unit: &'static str,
    /// The value, the baseline and the ratio are each the median of the repeats.
    pub value: f64,
    #[serde(rename = "floor")]
    pub baseline: f64,
    pub ratio: f64,
    /// The lowest and highest ratio.
    pub spread: [f64; 2],
    pub target: f64,
    pub met: bool,
}

impl Row {
    /// Each of the `repeats` is a value and its baseline. The ratio must reach the `target`.
    pub fn of(name: &'static str, unit: &'static str, target: f64, repeats: &[(f64, f64)]) -> Self {
        let sorted = |figure: fn(&(f64, f64)) -> f64| {
            let mut figures: Vec<f64> = repeats.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures
        };
        let middle = repeats.len() / 2;
        let ratios = sorted(|(value, baseline)| value / baseline);
        Self {
            name,
            unit,
            value: sorted(|&(value, _)| value)[middle],
            baseline: sorted(|&(_, baseline)| baseline)[middle],
            ratio: ratios[middle],
            spread: [ratios[0], ratios[repeats.len() - 1]],
            target,
            met: ratios[middle] >= target,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_the_median_of_each_repeats_own() {
        let repeats = [(8.0, 1.0), (2.0, 4.0), (6.0, 8.0)];
        let row = Row::of("", "", 1.0, &repeats);
        assert_eq!((row.value, row.baseline, row.ratio, row.spread), (6.0, 4.0, 0.75, [0.5, 8.0]));
        assert!(!row.met);
        assert!(Row::of("", "", 0.75, &repeats).met);
    }
}
