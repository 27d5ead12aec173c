//! A knockout's bracket as text, as JSON and on a page.

use maud::{Markup, html};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::text::NAME_CHARS;
use crate::arena::bracket::{Bracket, Decision, EXTRA_SETS, Meeting, round_name};
use crate::arena::stats::Entrant;
use crate::arena::summary::Summary;
use crate::text::count;

/// A text bracket has a column of names for each round.
const BRACKET_NAME_CHARS: usize = 24;

impl Summary {
    pub(super) fn bracket_json(&self, bracket: &Bracket) -> Value {
        let name = |entrant: Option<usize>| entrant.map(|entrant| &self.entrants[entrant].name);
        let meeting = |it: &Meeting| {
            let (winner, decided_by) = it.winner.unzip();
            json!({
                "bots": it.entrants.map(name), "games": it.games, "wins": it.wins, "points": it.points,
                "winner": name(winner), "decided_by": decided_by,
            })
        };
        bracket.rounds.iter().map(|round| round.iter().map(meeting).collect::<Value>()).collect()
    }

    pub(super) fn ranking_json(&self, bracket: &Bracket) -> Value {
        let progress = bracket.progress();
        let row = |(index, entrant): (usize, &Entrant)| json!({"name": entrant.name, "place": progress[index].place(), "reached": progress[index].reached()});
        self.ranked().into_iter().map(row).collect()
    }

    pub(super) fn bracket_text(&self, bracket: &Bracket) -> String {
        let names = self.names(BRACKET_NAME_CHARS);
        let mut lines = vec![String::new(); 4 * bracket.rounds[0].len() - 1];
        for (round, meetings) in bracket.rounds.iter().enumerate() {
            let labels: Vec<[String; 2]> = meetings
                .iter()
                .flat_map(|meeting| [0, 1].map(|place| label(meeting, place, round, &names)))
                .collect();
            let [name_width, score_width] =
                [0, 1].map(|part| labels.iter().map(|it| it[part].width()).max().unwrap_or(0));
            // Each name is this many lines from the winner's, in the next column.
            let reach = 1 << round;
            for (row, line) in lines.iter_mut().enumerate() {
                let (pair, within) = (row / (4 * reach), row % (4 * reach) + 1);
                let is_name = within == reach || within == 3 * reach;
                let [name, score] = if is_name {
                    labels[2 * pair + within / (2 * reach)].clone()
                } else {
                    Default::default()
                };
                let joint = match within {
                    _ if within == reach => "─┐  ",
                    _ if within == 3 * reach => "─┘  ",
                    _ if within == 2 * reach => " ├─ ",
                    _ if (reach..3 * reach).contains(&within) => " │  ",
                    _ => "    ",
                };
                let gap = " ".repeat(name_width - name.width());
                line.push_str(&format!("{name}{gap} {score:>score_width$} {joint}"));
            }
        }
        let middle = lines.len() / 2;
        lines[middle].push_str(bracket.champion().map_or("?", |champion| &names[champion]));
        let drawing: String = lines.iter().map(|line| format!("{}\n", line.trim_end())).collect();
        let notes: String = tie_breaks(bracket, &names).map(|note| note + "\n").collect();
        let rule = how_a_match_is_won(bracket.first_to).join("\n");
        format!("{rule}\n\nEach bot's seed and wins:\n{drawing}{notes}\n")
    }

    pub(super) fn bracket_html(&self, bracket: &Bracket) -> Markup {
        let names = self.names(NAME_CHARS);
        html! {
            h2 { "Bracket" }
            p { (how_a_match_is_won(bracket.first_to).join(" ")) }
            p.note { "Each bot has its seed before its name, and its wins after." }
            .scroll.bracket tabindex="0" {
                @for (round, meetings) in bracket.rounds.iter().enumerate() {
                    section {
                        h3 { (round_name(round, meetings.len())) }
                        ol { @for meeting in meetings { (card(meeting, round, &names)) } }
                    }
                }
            }
            @for note in tie_breaks(bracket, &names) { p { (note) } }
        }
    }
}

fn how_a_match_is_won(first_to: u32) -> [String; 3] {
    [
        "A match is played in sets of two games, on the same deals with the seats swapped.".to_owned(),
        format!(
            "A bot takes it by leading after a set with at least {}, so the score can go past {first_to}.",
            count(first_to, "win")
        ),
        format!(
            "After {} sets, more wins decide, then more points, then the better seed.",
            u64::from(first_to) + EXTRA_SETS
        ),
    ]
}

fn card(meeting: &Meeting, round: usize, names: &[String]) -> Markup {
    html! {
        li {
            @for (place, &entrant) in meeting.entrants.iter().enumerate() {
                @let [name, wins] = label(meeting, place, round, names);
                @let has_won = meeting.winner.is_some_and(|(winner, _)| entrant == Some(winner));
                p class=[has_won.then_some("winner")] { span { (name) } b { (wins) } }
            }
        }
    }
}

/// The name in one place of a meeting, and its wins.
fn label(meeting: &Meeting, place: usize, round: usize, names: &[String]) -> [String; 2] {
    let name = match meeting.entrants[place] {
        Some(entrant) if round == 0 => format!("({}) {}", entrant + 1, names[entrant]),
        Some(entrant) => names[entrant].clone(),
        None => if round == 0 { "bye" } else { "?" }.to_owned(),
    };
    [name, if meeting.games == 0 { String::new() } else { meeting.wins[place].to_string() }]
}

/// A sentence for each match that wins did not decide.
fn tie_breaks(bracket: &Bracket, names: &[String]) -> impl Iterator<Item = String> {
    bracket.rounds.iter().flatten().filter_map(|meeting| {
        let (_, how) = meeting.winner?;
        let [a, b] = meeting.points;
        let cause = match how {
            Decision::Bye | Decision::Wins => return None,
            Decision::Points => format!("by points, {} to {}", a.max(b), a.min(b)),
            Decision::Seeding => "as the better seed, since the points were level too".to_owned(),
        };
        let (winner, loser) = meeting.winner_and_loser()?;
        Some(format!(
            "{} was level with {} after {} games, and won {cause}.",
            names[winner], names[loser], meeting.games
        ))
    })
}
