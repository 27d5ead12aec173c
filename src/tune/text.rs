//! A tuning's result as text and JSON.

use serde_json::{Value, json};

use super::result::{Bound, Gain, TuningResult};
use crate::protocol::BotOptions;
use crate::sys::shell;
use crate::text::columns::{columns, percent};
use crate::text::{count, printable};

impl TuningResult {
    pub fn text(&self) -> String {
        let mut text =
            format!("{}\n\n{}\n{}\n", self.title(), columns(&self.rows(), 1), self.check_sentence());
        text.extend(self.warnings().iter().map(|warning| format!("Warning: {warning}\n")));
        format!("{text}{}\n\n  {}\n", self.verdict(), printable(&self.flags()))
    }

    pub fn json(&self) -> Value {
        let header = &self.header;
        let tuned = &self.check.entrants[0];
        let start: BotOptions =
            header.params.iter().map(|param| (param.key.clone(), param.start.clone())).collect();
        json!({
            "mode": header.mode,
            "rules": header.rules,
            "seed": header.seed,
            "games": header.games,
            "start": start,
            "options": self.tuned,
            "at_bound": self.at_bounds().map(|(param, bound)| (param.key.clone(), json!(bound))).collect::<Value>(),
            "idle": self.idle,
            "flags": self.flags(),
            "check": {
                "games": self.check.games,
                "win_rate": tuned.win_rate,
                "interval": tuned.interval,
                "fair_share": tuned.fair_share,
                "elo": tuned.elo,
                "elo_interval": tuned.elo_interval,
                "seed": self.check.seed,
            },
            "gain": self.gain(),
            "verdict": self.verdict(),
            "warnings": self.warnings(),
        })
    }

    pub(super) fn title(&self) -> String {
        let header = &self.header;
        let rival = self.rival.as_deref().unwrap_or("its starting values");
        let table = header.rules.describe(header.mode).join(", ");
        format!(
            "{}, tuned against {rival}: {table}, {}, seed {}",
            self.name,
            count(header.games, "game"),
            header.seed
        )
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let rows = self.header.params.iter().map(|param| {
            let range = format!("{}..{}", param.low, param.high);
            vec![printable(&param.key), range, param.start.to_string(), self.tuned[&param.key].to_string()]
        });
        [["option", "range", "start", "tuned"].map(String::from).to_vec()].into_iter().chain(rows).collect()
    }

    pub(super) fn check_sentence(&self) -> String {
        let tuned = &self.check.entrants[0];
        let [won, low, high, fair] =
            [tuned.win_rate, tuned.interval[0], tuned.interval[1], tuned.fair_share].map(percent);
        format!(
            "Against the starting values, on new deals, they won {won} of {} ({low} to {high}; equals win {fair}).",
            count(self.check.games, "game")
        )
    }

    pub(super) fn verdict(&self) -> String {
        match self.gain() {
            Gain::Better => {
                format!("The tuned values are stronger, by about {:.0} Elo:", self.check.entrants[0].elo)
            }
            Gain::NoneShown if self.plays_as_before() => {
                "No gain: the tuned and the starting values never differed in a move, so keep the starting ones. \
                 These were found:"
                    .to_owned()
            }
            Gain::NoneShown => {
                "No gain was shown: keep the starting values, or tune with more --games. These were found:"
                    .to_owned()
            }
            Gain::Worse => {
                "No gain: the tuned values are weaker, so keep the starting values. These were found:"
                    .to_owned()
            }
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let at_bounds = self.at_bounds().map(|(param, bound)| {
            let (side, limit) =
                if bound == Bound::Low { ("lower", param.low) } else { ("upper", param.high) };
            format!(
                "{} sits at its {side} bound, {limit}, so a wider range may do better.",
                printable(&param.key)
            )
        });
        let in_check = self.check.entrants.iter().map(|entrant| entrant.forfeits);
        let forfeits = in_check.fold(self.forfeits, u64::saturating_add);
        let forfeits = (forfeits > 0).then(|| {
            format!(
                "There {} {}, which `dekabes check` or `match` can explain.",
                if forfeits == 1 { "was" } else { "were" },
                count(forfeits, "forfeit")
            )
        });
        let idle = self.idle.iter().map(|key| {
            format!(
                "{} changed no move anywhere in its range, so it keeps its starting value.",
                printable(key)
            )
        });
        idle.chain(at_bounds).chain(forfeits).chain(self.check.warning_sentences()).collect()
    }

    /// What to add to any command to use the tuned values.
    pub(super) fn flags(&self) -> String {
        let all: BotOptions = self.changed.clone().into_iter().chain(self.tuned.clone()).collect();
        let flag = |(key, value): (&String, _)| {
            // Quoting would be right but needless for the `=` alone, so the two sides are quoted apart.
            format!("--set {}={}", shell::word(key), shell::word(&ToString::to_string(value)))
        };
        all.iter().map(flag).collect::<Vec<_>>().join(" ")
    }
}
