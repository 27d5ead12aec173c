//! A run's summary as tables and text.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde::Serialize;

use super::verdict;
use crate::arena::bracket::Bracket;
use crate::arena::stats::{ELO_LIMIT, Entrant, Sprt, SprtVerdict, ThinkTime};
use crate::arena::summary::Summary;
use crate::bots::{MoveTime, shown_options};
use crate::text::columns::{columns, percent};
use crate::text::{count, list, shortened_apart};

pub type Rows = Vec<Vec<String>>;

pub const NAME_CHARS: usize = 80;

/// A larger field gets a cross table only if it fills at least [`LEAST_GRID_DENSITY`] of it.
const SMALL_FIELD: usize = 50;
const LEAST_GRID_DENSITY: f64 = 0.25;

/// How each bot did against each that it met. After a heading, there is a row for each of [`Summary::ranked`].
pub(super) enum HeadToHead {
    /// A column for each rival.
    Grid(Rows),
    /// One cell that lists them.
    Lists(Rows),
}

#[derive(Serialize)]
struct SummaryJson<'a> {
    #[serde(flatten)]
    figures: &'a Summary,
    verdict: String,
    warnings: Vec<String>,
    #[serde(flatten)]
    knockout: Option<serde_json::Value>,
}

impl Summary {
    pub fn json(&self) -> impl Serialize {
        let knockout = self.bracket.as_ref().map(|bracket| {
            let champion = bracket.champion().map(|entrant| &self.entrants[entrant].name);
            serde_json::json!({"champion": champion, "ranking": self.ranking_json(bracket), "bracket": self.bracket_json(bracket)})
        });
        SummaryJson {
            figures: self,
            verdict: verdict::sentence(self),
            warnings: self.warning_sentences(),
            knockout,
        }
    }

    pub fn text(&self) -> String {
        let heading: String =
            [self.title()].into_iter().chain(self.option_lines()).map(|line| line + "\n").collect();
        let [results, style] =
            [self.results(NAME_CHARS), self.style(NAME_CHARS)].map(|rows| columns(&rows, 1));
        let bracket = self.bracket.as_ref().map(|bracket| self.bracket_text(bracket)).unwrap_or_default();
        let mut text = format!("{heading}\n{bracket}{results}\n{style}\n");
        if let Some(head_to_head) = self.head_to_head() {
            let table = match head_to_head {
                HeadToHead::Grid(rows) => columns(&rows, 1),
                HeadToHead::Lists(rows) => rows[1..].iter().map(|row| row.join(": ") + "\n").collect(),
            };
            let _ = write!(text, "{CROSS_TABLE_NOTE}\n{table}\n");
        }
        let named = self.entrants.iter().zip(self.names(NAME_CHARS));
        text.extend(named.filter(|(it, _)| it.forfeits > 0).map(|(it, name)| self.forfeits_of(it, &name)));
        text.extend(self.warning_sentences().iter().map(|warning| format!("Warning: {warning}\n\n")));
        let sprt = self.sprt.map(|sprt| sprt_sentence(sprt) + "\n");
        format!("{text}{}\n{}", verdict::sentence(self), sprt.unwrap_or_default())
    }

    pub fn title(&self) -> String {
        let mut facts = self.rules.describe(self.mode);
        facts.extend([count(self.games, "game"), count(self.rounds, "round")]);
        facts.extend(self.seed.map(|seed| format!("seed {seed}")));
        facts.extend(self.interrupted.then(|| "interrupted".to_owned()));
        facts.join(", ")
    }

    /// A line for each entrant that has had options set, and then [`Summary::time_lines`].
    pub(super) fn option_lines(&self) -> impl Iterator<Item = String> {
        let named = self.entrants.iter().zip(self.names(NAME_CHARS)).filter(|(it, _)| !it.options.is_empty());
        let options =
            named.map(|(it, name)| format!("{name} plays with {}", shown_options(&it.options).join(" ")));
        options.chain(self.time_lines())
    }

    /// A line for each entrant that has a time of its own.
    pub fn time_lines(&self) -> impl Iterator<Item = String> {
        self.entrants.iter().zip(self.names(NAME_CHARS)).filter_map(|(it, name)| {
            Some(match it.move_ms? {
                MoveTime(None) => format!("{name} has no time limit"),
                time => format!("{name} has {time} for each move"),
            })
        })
    }

    /// Each entrant's name in at most `limit` characters. A name from a transcript may hold anything.
    pub fn names(&self, limit: usize) -> Vec<String> {
        shortened_apart(&self.entrants.iter().map(|entrant| &entrant.name).collect::<Vec<_>>(), limit)
    }

    /// The place of each of [`Summary::ranked`]. Groups that never met are ranked apart, as `A1`, `A2`, `B1`.
    /// A bot that is still in a knockout has none yet.
    pub fn places(&self) -> Vec<String> {
        let ranked = self.ranked();
        if let Some(progress) = self.bracket.as_ref().map(Bracket::progress) {
            let place = |entrant: usize| progress[entrant].place().map(|place| place.to_string());
            return ranked.iter().map(|&(entrant, _)| place(entrant).unwrap_or_default()).collect();
        }
        let groups: Vec<_> = ranked.chunk_by(|(_, a), (_, b)| a.group == b.group || b.games == 0).collect();
        let letters = |group: usize| if groups.len() == 1 { String::new() } else { group_letters(group) };
        let places = groups
            .iter()
            .enumerate()
            .flat_map(|(group, members)| (1..=members.len()).map(move |place| (group, place)));
        places.map(|(group, place)| format!("{}{place}", letters(group))).collect()
    }

    fn rows(
        &self,
        name_chars: usize,
        titles: &[&str],
        cells: impl Fn(usize, &Entrant) -> Vec<String>,
    ) -> Rows {
        let names = self.names(name_chars);
        let places = self.places();
        let has_place = |rank: usize| self.cross_table.is_some() && !places[rank].is_empty();
        let place = |rank: usize| if has_place(rank) { format!("{}. ", places[rank]) } else { String::new() };
        let row = |(rank, (index, it)): (usize, (usize, &Entrant))| match it.games {
            0 => [vec![names[index].clone()], vec!["-".to_owned(); titles.len()]].concat(),
            _ => [vec![format!("{}{}", place(rank), names[index])], cells(index, it)].concat(),
        };
        let heading = ["bot"].iter().chain(titles).map(|&title| title.to_owned()).collect();
        [heading].into_iter().chain(self.ranked().into_iter().enumerate().map(row)).collect()
    }

    pub fn results(&self, name_chars: usize) -> Rows {
        let titles = ["wins", "win rate", "95% interval", "Elo", "95% interval", "LOS", "forfeits"];
        let mut rows = self.rows(name_chars, &titles, |_, it| {
            let if_decided = |figure: String| if it.has_decided_games { figure } else { "-".to_owned() };
            vec![
                format!("{}/{}", it.wins, it.games),
                percent(it.win_rate),
                win_interval(it),
                if_decided(signed(it.elo)),
                elo_interval(it.elo_interval),
                if_decided(percent(it.los)),
                it.forfeits.to_string(),
            ]
        });
        if let Some(progress) = self.bracket.as_ref().map(Bracket::progress) {
            let reached = self.ranked().into_iter().map(|(entrant, _)| progress[entrant].reached());
            for (row, cell) in rows.iter_mut().zip(["reached".to_owned()].into_iter().chain(reached)) {
                row.insert(1, cell);
            }
        }
        rows
    }

    pub fn style(&self, name_chars: usize) -> Rows {
        let titles = ["points a round", "net of rivals", "dekabès", "block", "pass", "think", "longest"];
        let margin = |mean: f64, [_, high]: [f64; 2]| (high - mean).max(0.001);
        self.rows(name_chars, &titles, |_, it| {
            let (points, net) = (it.points_per_round, it.net_points_per_round);
            let think = |pick: fn(ThinkTime) -> f64| it.think_ms.map(pick).map_or("-".to_owned(), short_time);
            vec![
                format!("{points:.3} ±{:.3}", margin(points, it.points_interval)),
                format!("{net:+.3} ±{:.3}", margin(net, it.net_points_interval)),
                percent(it.dekabes_rate),
                percent(it.block_rate),
                percent(it.pass_rate),
                think(|time| time.mean),
                think(|time| time.longest),
            ]
        })
    }

    pub(super) fn head_to_head(&self) -> Option<HeadToHead> {
        let table = self.cross_table.as_ref().filter(|_| self.bracket.is_none())?;
        let ranked = self.ranked();
        let places = self.places();
        let percentage = |entrant: usize, rank: usize| match table.share(entrant, ranked[rank].0) {
            Some(share) => format!("{:.0}", 100.0 * share),
            None => "-".to_owned(),
        };
        if ranked.len() <= SMALL_FIELD || table.density() >= LEAST_GRID_DENSITY {
            let titles: Vec<&str> = places.iter().map(String::as_str).collect();
            let cells =
                |entrant, _: &Entrant| (0..ranked.len()).map(|rank| percentage(entrant, rank)).collect();
            return Some(HeadToHead::Grid(self.rows(NAME_CHARS, &titles, cells)));
        }
        let mut ranks = vec![0; ranked.len()];
        for (rank, &(entrant, _)) in ranked.iter().enumerate() {
            ranks[entrant] = rank;
        }
        let cells = |entrant: usize, _: &Entrant| {
            let rivals: BTreeSet<usize> = table.rivals(entrant).map(|rival| ranks[rival]).collect();
            let result = |rank: usize| format!("{} against no. {}", percentage(entrant, rank), places[rank]);
            vec![rivals.into_iter().map(result).collect::<Vec<_>>().join(", ")]
        };
        Some(HeadToHead::Lists(self.rows(NAME_CHARS, &["rivals"], cells)))
    }

    fn forfeits_of(&self, entrant: &Entrant, name: &str) -> String {
        let reasons = entrant.forfeits_by_reason.iter().map(|(reason, times)| format!("{times} {reason}"));
        let mut text =
            format!("{name} forfeited {}: {}\n", count(entrant.forfeits, "time"), list(reasons, "and"));
        for first in self.first_forfeits.iter().filter(|first| first.name == entrant.name) {
            let _ = writeln!(
                text,
                "  first {}, in game {}{}, seat {}: {}",
                first.reason,
                first.game,
                first.log.as_ref().map(|log| format!(" of {log}")).unwrap_or_default(),
                first.seat,
                first.detail
            );
            let _ = writeln!(text, "    position: {}", first.position);
            let Some(evidence) = &first.evidence else { continue };
            text.extend(evidence.stderr.lines().map(|line| format!("    | {line}\n")));
            text.extend(evidence.advice.iter().map(|advice| format!("    {advice}\n")));
            let _ = writeln!(text, "    play that game again:\n      {}", evidence.replay_command);
            let _ = writeln!(
                text,
                "    send the bot that turn:\n      {}",
                evidence.turn_command.replace("\n", "\n      ")
            );
        }
        text + "\n"
    }
}

pub const CROSS_TABLE_NOTE: &str = "Of the games that one of the two won, the percentage won by the row:";

pub fn signed(elo: f64) -> String {
    format!("{:+}", elo.round() as i64)
}

/// A to Z, then AA, AB and so on.
fn group_letters(group: usize) -> String {
    let last = char::from(b'A' + (group % 26) as u8);
    if group < 26 { last.to_string() } else { format!("{}{last}", group_letters(group / 26 - 1)) }
}

fn elo_interval([low, high]: [f64; 2]) -> String {
    let decimals = decimals_to_tell([low, high], 0.0, if high - low < 10.0 { 2 } else { 0 });
    match (low > -ELO_LIMIT, high < ELO_LIMIT) {
        (false, false) => "any".to_owned(),
        (true, false) => format!("{low:+.decimals$} or more"),
        (false, true) => format!("{high:+.decimals$} or less"),
        (true, true) => format!("{low:+.decimals$} to {high:+.decimals$}"),
    }
}

fn win_interval(entrant: &Entrant) -> String {
    let [low, high] = entrant.interval.map(|share| 100.0 * share);
    let for_its_width = (-(high - low).log10()).ceil().clamp(1.0, 6.0) as usize;
    let decimals = decimals_to_tell([low, high], 100.0 * entrant.fair_share, for_its_width);
    format!("{low:.decimals$}-{high:.decimals$}%")
}

/// The `least` decimals, or more if an interval that leaves out an `equal`'s figure would seem to reach it.
fn decimals_to_tell([low, high]: [f64; 2], equal: f64, least: usize) -> usize {
    let clearance = (low - equal).max(equal - high);
    let shows_it = |&decimals: &usize| clearance <= 0.0 || clearance > 0.5 * 0.1_f64.powi(decimals as i32);
    (least..9).find(shows_it).unwrap_or(least)
}

pub(super) fn sprt_sentence(Sprt { elo0, elo1, llr, bounds: [lower, upper], verdict, .. }: Sprt) -> String {
    let finding = match verdict {
        SprtVerdict::H0 => {
            format!("H0 accepted: a gain of {elo0} Elo for the first bot fits better than {elo1}")
        }
        SprtVerdict::H1 => {
            format!("H1 accepted: a gain of {elo1} Elo for the first bot fits better than {elo0}")
        }
        SprtVerdict::Undecided => format!("undecided between {elo0} and {elo1} Elo"),
    };
    format!("SPRT: LLR {llr:.2} ({lower:.2}, {upper:.2}), {finding}.")
}

fn short_time(millis: f64) -> String {
    match millis {
        ..0.001 => "<1us".to_owned(),
        ..1.0 => format!("{:.0}us", millis * 1e3),
        ..1000.0 => format!("{millis:.1}ms"),
        _ => format!("{:.2}s", millis / 1e3),
    }
}
