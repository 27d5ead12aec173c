//! A tuning's result as a page, with a chart of each value over time.

use std::fmt::Write;

use super::param::Param;
use super::result::TuningResult;
use crate::html::{PAGE_MARK, escaped};
use crate::text::printable;

/// The plot's area, in a picture of 340 by 170.
const LEFT: f64 = 52.0;
const WIDTH: f64 = 278.0;
const TOP: f64 = 10.0;
const HEIGHT: f64 = 132.0;

impl TuningResult {
    pub fn html(&self) -> String {
        let warnings =
            self.warnings().into_iter().map(|warning| format!("<p>Warning: {}</p>", escaped(&warning)));
        let charts = self.searched().map(|(index, param)| self.chart(index, param));
        format!(
            "{PAGE_MARK}\n<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>Dekabès tuning</title><style>{}</style>\n<h1>{}</h1>\n<p>{}</p>{}<p>{}</p><pre>{}</pre>\n\
             <h2>Each value, by games played</h2><p>The dashed line is the value that was chosen.</p>\n\
             <main>{}</main></html>\n",
            include_str!("page.css"),
            escaped(&self.title()),
            escaped(&self.check_sentence()),
            warnings.collect::<String>(),
            escaped(&self.verdict()),
            escaped(&printable(&self.flags())),
            charts.collect::<String>(),
        )
    }

    fn chart(&self, index: usize, param: &Param) -> String {
        let (tuned, all_games) = (&self.tuned[&param.key], self.path.last().map_or(1, |&(games, _)| games));
        let y = |share: f64| TOP + HEIGHT * (1.0 - share);
        let mut points = String::new();
        for (games, shares) in &self.path {
            let _ = write!(
                points,
                "{:.1},{:.1} ",
                LEFT + WIDTH * *games as f64 / all_games as f64,
                y(shares[index])
            );
        }
        let caption = escaped(&printable(&format!("{}: from {} to {tuned}", param.key, param.start)));
        let (label_x, right, bottom, below) = (LEFT - 6.0, LEFT + WIDTH, y(0.0), y(0.0) + 16.0);
        format!(
            "<figure><figcaption>{caption}</figcaption><svg viewBox=\"0 0 340 170\" role=\"img\">\
             <title>{caption}</title><rect x=\"{LEFT}\" y=\"{TOP}\" width=\"{WIDTH}\" height=\"{HEIGHT}\"/>\
             <text x=\"{label_x}\" y=\"{TOP}\">{}</text><text x=\"{label_x}\" y=\"{bottom}\">{}</text>\
             <text x=\"{right}\" y=\"{below}\">{all_games} games</text>\
             <path d=\"M{LEFT} {:.1}H{right}\"/><polyline points=\"{}\"/></svg></figure>\n",
            param.high,
            param.low,
            y(param.share_of(tuned)),
            points.trim_end()
        )
    }
}
