//! Progress bars. They show only on a terminal, and are cleared when dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn new_bar(template: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A bar of games, which appears when play begins.
pub struct GamesBar {
    /// Not with `--trace`, which fills stderr.
    is_wanted: bool,
    bar: Option<ProgressBar>,
}

impl GamesBar {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, bar: None }
    }

    /// An open-ended run has no `total`. Returns the bar, if anyone can see it.
    pub fn show(&mut self, games: u64, total: Option<u64>) -> Option<&ProgressBar> {
        if !self.is_wanted {
            return None;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let bar = match total {
                Some(total) => new_bar("{wide_bar} {pos}/{len} games, {eta} left{msg}", total),
                None => new_bar("{pos} games{msg}", u64::MAX),
            };
            // The games of a resumed log took no time, and would spoil the estimate.
            bar.set_position(games);
            bar.reset_eta();
            bar
        });
        bar.set_position(games);
        (!bar.is_hidden()).then_some(bar)
    }

    /// Clears the bar while `print` writes a line.
    pub fn suspend(&self, print: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
