//! A run's verdict, as one sentence.

use crate::records::Summary;
use crate::records::stats::Verdict;
use crate::text::{count, list};

pub fn sentence(summary: &Summary) -> String {
    let (entrants, short_names) = (&summary.entrants, summary.names(64));
    let names = |indices: &[usize]| list(indices.iter().map(|&index| &short_names[index]), "and");
    let unplayed = match entrants.iter().filter(|entrant| entrant.games == 0).count() {
        0 => String::new(),
        bots => format!(", with {} yet to play", count(bots, "bot")),
    };
    if let Some(bracket) = &summary.bracket {
        let champion =
            bracket.champion().map(|champion| format!("{} is the champion.", short_names[champion]));
        return champion.unwrap_or("The knockout is not finished.".to_owned());
    }
    let finding = match &summary.verdict {
        Verdict::NoGames => return "No game was finished.".to_owned(),
        Verdict::NoWinner => return "No game had a winner.".to_owned(),
        Verdict::OneEntrant => "Every seat had the same name, so there is nothing to compare".to_owned(),
        Verdict::Stronger(ahead) => {
            let rest: Vec<usize> = (0..entrants.len()).filter(|index| !ahead.contains(index)).collect();
            match (ahead.len(), rest.len()) {
                (1, 1) => format!("{} is stronger than {}", names(ahead), names(&rest)),
                (1, _) => format!("{} is stronger than the others on average", names(ahead)),
                _ => format!("{} are stronger than {}", names(ahead), names(&rest)),
            }
        }
        Verdict::Level(gap) => format!("It is too close to tell: any gap is under {gap} Elo"),
        Verdict::TooClose { more_games, gap } => {
            format!(
                "It is too close to tell: about {} would show a gap of {gap:.0} Elo",
                count(more_games, "more game")
            )
        }
        Verdict::Leader { best, close } => match (names(&[*best]), close.len()) {
            (best, 0) => format!("{best} is the strongest{unplayed}"),
            (best, 1..=3) => {
                format!("{best} leads, but is too close to tell from {}{unplayed}", names(close))
            }
            (best, others) => {
                format!("{best} leads, but is too close to tell from {others} others{unplayed}")
            }
        },
        Verdict::Unlinked(groups) => format!(
            "The bots fall into {groups} groups that never met, so a rating holds only within its group{unplayed}"
        ),
    };
    let caveat = if summary.has_given_deals { "On the given deals, which may not be typical: " } else { "" };
    format!("{caveat}{finding}.")
}
