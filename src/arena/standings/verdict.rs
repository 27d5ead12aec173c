//! A run's verdict, as one sentence.

use crate::arena::stats::{Sprt, SprtVerdict, Verdict};
use crate::arena::summary::Summary;
use crate::text::{count, list};

pub fn sentence(summary: &Summary) -> String {
    let wording = Wording { summary, names: summary.names(64) };
    if let Some(bracket) = &summary.bracket {
        let champion = bracket.champion().map(|index| format!("{} is the champion.", wording.names[index]));
        return champion.unwrap_or("The knockout is not finished.".to_owned());
    }
    let scope = if summary.has_given_deals { "On the given deals, which may not be typical: " } else { "" };
    format!("{scope}{}{}.", wording.finding(), wording.points())
}

struct Wording<'a> {
    summary: &'a Summary,
    names: Vec<String>,
}

impl Wording<'_> {
    fn finding(&self) -> String {
        let decided = self.summary.sprt.filter(|sprt| sprt.verdict != SprtVerdict::Undecided);
        match (&self.summary.verdict, decided) {
            (Verdict::NoGames, _) => "No game was finished".to_owned(),
            (Verdict::NoWinner, _) => "No game had a winner".to_owned(),
            (Verdict::OneEntrant, _) => {
                "Every seat had the same name, so there is nothing to compare".to_owned()
            }
            (Verdict::SameMoves, _) => {
                let bots = if self.names.len() == 2 { self.listed(&[0, 1]) } else { "The bots".to_owned() };
                format!("{bots} never differed in a move, so they played as one and the same bot")
            }
            (Verdict::Apart { ahead, behind }, _) => {
                let is_first_ahead = ahead.contains(&0);
                let size = self.summary.sprt.map(|sprt| self.size_of_gap(sprt, is_first_ahead));
                self.order(ahead, behind) + size.as_deref().unwrap_or_default()
            }
            (Verdict::Level(_) | Verdict::TooClose { .. }, Some(sprt)) => self.accepted(sprt),
            (Verdict::Level(gap), None) => format!("They are level: any gap is under {gap} Elo"),
            (Verdict::TooClose { more_games, gap }, None) => format!(
                "It is too close to tell: about {} would show a gap of {gap:.0} Elo",
                count(more_games, "more game")
            ),
            (Verdict::Leader { best, close }, _) => self.leader(*best, close) + self.unplayed().as_str(),
            (Verdict::Unlinked(groups), _) => format!(
                "The bots fall into {groups} groups that never met, so a rating holds only within its group{}",
                self.unplayed()
            ),
        }
    }

    fn order(&self, ahead: &[usize], behind: &[usize]) -> String {
        let stronger = format!("{} stronger", self.subject(ahead, "is", "are"));
        let weaker = format!("{} weaker", self.subject(behind, "is", "are"));
        match (ahead, behind) {
            (_, []) => format!("{stronger} than the others on average"),
            ([], _) => format!("{weaker} than the others on average"),
            _ if ahead.len() + behind.len() == self.names.len() => {
                format!("{stronger} than {}", self.listed(behind))
            }
            _ => format!("{stronger} than the others on average, and {weaker}"),
        }
    }

    /// What an SPRT adds to knowing which side is the stronger.
    fn size_of_gap(&self, sprt: Sprt, is_first_ahead: bool) -> String {
        let Some(rejected) = sprt.rejected() else {
            return ", but the SPRT is still undecided".to_owned();
        };
        let gap = if is_first_ahead { rejected } else { -rejected };
        if gap <= 0.0 {
            return String::new();
        }
        let is_wider = is_first_ahead == (sprt.verdict == SprtVerdict::H1);
        let bound = if is_wider { "by more than" } else { "but by less than" };
        format!(", {bound} {gap} Elo{}", self.doubt(rejected))
    }

    /// What an SPRT has decided, where the interval does not say which side is the stronger.
    fn accepted(&self, sprt: Sprt) -> String {
        let rejected = sprt.rejected().expect("it is decided");
        let (first, second) = (&self.names[0], &self.names[1]);
        let (way, other_way, gap) = match sprt.verdict {
            SprtVerdict::H1 => ("stronger", "weaker", rejected),
            _ => ("weaker", "stronger", -rejected),
        };
        let claim = match gap {
            ..0.0 => format!("is not as much as {} Elo {other_way}", -gap),
            0.0 => format!("is {way}"),
            _ => format!("is more than {gap} Elo {way}"),
        };
        format!("{first} {claim} than {second}{}", self.doubt(rejected))
    }

    /// An SPRT has error rates of its own, so it may reject a gain that the interval has.
    fn doubt(&self, rejected: f64) -> String {
        let [low, high] = self.summary.entrants[0].elo_interval;
        if (low..=high).contains(&rejected) {
            format!(" by the SPRT, though the 95% interval still reaches {rejected:+}")
        } else {
            String::new()
        }
    }

    fn leader(&self, best: usize, close: &[usize]) -> String {
        let shown_elo = |index: usize| self.summary.entrants[index].elo.round();
        let is_tied = close.iter().any(|&other| shown_elo(other) == shown_elo(best));
        let place = if is_tied { "shares the lead, and is" } else { "leads, but is" };
        let best = &self.names[best];
        match close.len() {
            0 => format!("{best} is the strongest"),
            1..=3 => format!("{best} {place} too close to tell from {}", self.listed(close)),
            others => format!("{best} {place} too close to tell from {others} others"),
        }
    }

    fn unplayed(&self) -> String {
        match self.summary.entrants.iter().filter(|entrant| entrant.games == 0).count() {
            0 => String::new(),
            bots => format!(", with {} yet to play", count(bots, "bot")),
        }
    }

    /// Names those whom a match's points put ahead, if its games do not.
    fn points(&self) -> String {
        let ahead: &[usize] = match &self.summary.verdict {
            Verdict::Apart { ahead, .. } => ahead,
            Verdict::NoWinner | Verdict::Level(_) | Verdict::TooClose { .. } => &[],
            _ => return String::new(),
        };
        let scores_more = |index: &usize| self.summary.entrants[*index].net_points_interval[0] > 0.0;
        let others = (0..self.names.len()).filter(|index| !ahead.contains(index));
        let scorers: Vec<usize> = others.filter(scores_more).collect();
        if scorers.is_empty() || self.summary.cross_table.is_some() {
            return String::new();
        }
        format!("; {} more points a round", self.subject(&scorers, "does score", "do score"))
    }

    fn subject(&self, entrants: &[usize], singular: &str, plural: &str) -> String {
        format!("{} {}", self.listed(entrants), if entrants.len() == 1 { singular } else { plural })
    }

    fn listed(&self, entrants: &[usize]) -> String {
        list(entrants.iter().map(|&index| &self.names[index]), "and")
    }
}
