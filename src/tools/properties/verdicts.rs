//! A run's verdict agrees with every figure beside it, as text, as a page and as JSON.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::arena::Summary;
use crate::arena::stats::{GameRecord, Sprt, Standings};
use crate::game::{Mode, Random, Rules, Side};

const NAMES: [&str; 4] = ["Ana", "Bo", "Cy", "Di"];

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len() as u32) as usize]
}

/// A made-up run. Many are short, lopsided or mostly split, where the tests behind the figures are likeliest to differ.
fn any_run(random: &mut Random, is_tournament: bool) -> Summary {
    let mode = pick(random, &[Mode::Draw, Mode::Draw, Mode::Three, Mode::Cutthroat]);
    let sides = mode.side_count();
    let bots = if is_tournament { sides } else { pick(random, &[2, sides]) };
    let strengths: Vec<u32> = (0..bots).map(|_| pick(random, &[1, 4, 4, 5, 20])).collect();
    let percent_mirrored = pick(random, &[0, 0, 70, 95, 100]);
    let percent_undecided = pick(random, &[0, 0, 0, 30]);
    let bounds = pick(
        random,
        &[
            [0.0, 10.0],
            [0.0, 200.0],
            [-20.0, 0.0],
            [-50.0, 50.0],
            [30.0, 90.0],
            [400.0, 450.0],
            [-450.0, -400.0],
            [-90.0, -30.0],
        ],
    );
    let error_rate = pick(random, &[0.05, 0.05, 0.3]);
    let has_sprt = sides == 2 && !is_tournament && random.below(3) > 0;
    let mut sprt = has_sprt.then(|| Sprt::new(bounds, error_rate, error_rate));
    let mut standings = Standings::new(&NAMES.map(String::from)[..bots]);
    let lengths: &[u64] = if has_sprt { &[8, 200, 200] } else { &[1, 3, 5, 8, 20, 60, 200] };
    for set in 0..pick(random, lengths) {
        let is_mirrored = random.below(100) < percent_mirrored;
        let mut record = GameRecord { set: Some(set), mode, rounds: 6, ..GameRecord::default() };
        record.entrants = (0..sides).map(|seat| seat.min(bots - 1)).collect();
        for rotation in 0..sides {
            if rotation == 0 || !is_mirrored {
                let tickets =
                    (0..sides).flat_map(|side| vec![side; strengths[record.entrants[side]] as usize]);
                let winner = pick(random, &Vec::from_iter(tickets));
                record.winner = Side::new(winner).filter(|_| random.below(100) >= percent_undecided);
                record.moves += 1;
                record.sides[..sides].iter_mut().for_each(|side| side.points = random.below(4));
                record.sides[winner].points += 4;
            }
            standings.add(&record);
            record.entrants.rotate_right(1);
        }
        let first = &standings.entrants[0];
        if sprt.as_mut().is_some_and(|sprt| first.decided_games > 0 && sprt.update(&first.set_scores)) {
            break;
        }
    }
    Summary { sprt, ..Summary::new(mode, Rules::default(), None, standings, is_tournament) }
}

/// The summary's JSON and its verdict, which the text and the page must have too.
fn published(summary: &Summary) -> (Value, String) {
    let json = serde_json::json!(summary.json());
    let verdict = json["verdict"].as_str().unwrap().to_owned();
    let (text, page) = (summary.text(), summary.html());
    assert!(
        text.contains(&format!("\n{verdict}\n")) && page.contains(&format!("<h1>{verdict}</h1>")),
        "{text}"
    );
    if let Some(sprt) = text.lines().find(|line| line.starts_with("SPRT")) {
        assert!(page.contains(sprt.split(": a gain").next().unwrap()), "{sprt}");
    }
    (json, verdict)
}

fn interval(entrant: &Value, field: &str) -> [f64; 2] {
    [0, 1].map(|bound| entrant[field][bound].as_f64().unwrap())
}

fn names_in(text: &str) -> BTreeSet<&'static str> {
    NAMES.into_iter().filter(|name| text.contains(name)).collect()
}

/// The Elo interval, as a reader would take it from its cell.
fn as_printed(cell: &str) -> [f64; 2] {
    match cell.split(' ').collect::<Vec<_>>()[..] {
        [low, "to", high] => [low.parse().unwrap(), high.parse().unwrap()],
        [low, "or", "more"] => [low.parse().unwrap(), f64::MAX],
        [high, "or", "less"] => [f64::MIN, high.parse().unwrap()],
        _ => [f64::MIN, f64::MAX],
    }
}

/// Those whom a sentence with no SPRT in it calls stronger, and those whom it calls weaker.
fn order_in(finding: &str) -> [BTreeSet<&'static str>; 2] {
    match (finding.split_once(" stronger than "), finding.split_once(" weaker than ")) {
        (Some((ahead, behind)), _) => [names_in(ahead), names_in(behind)],
        (None, Some((behind, _))) => [BTreeSet::new(), names_in(behind)],
        (None, None) => Default::default(),
    }
}

/// The first bot's gains that a sentence about two bots allows.
fn gains_in(finding: &str) -> [f64; 2] {
    let number_after = |words: &str| {
        finding.split_once(words).map(|(_, rest)| rest.split(' ').next().unwrap().parse::<f64>().unwrap())
    };
    let [least, most] = match number_after("not as much as ") {
        Some(gap) => [f64::MIN, gap],
        None => [number_after("more than ").unwrap_or(0.0), number_after("less than ").unwrap_or(f64::MAX)],
    };
    if finding.starts_with(NAMES[0]) == finding.contains("stronger") {
        [least, most]
    } else {
        [-most, -least]
    }
}

#[test]
fn a_matchs_verdict_agrees_with_its_figures() {
    let mut random = Random::for_strategy(1);
    let mut verdicts = String::new();
    for _ in 0..600 {
        let summary = any_run(&mut random, false);
        let (json, verdict) = published(&summary);
        let text = summary.text();
        let (finding, points) = verdict.split_once("; ").unwrap_or((&verdict, ""));
        let mut order: [BTreeSet<&str>; 2] = Default::default();
        let entrants = json["entrants"].as_array().unwrap();
        for ((entrant, row), name) in entrants.iter().zip(&summary.results(80)[1..]).zip(NAMES) {
            let figure = |field: &str| entrant[field].as_f64().unwrap();
            let [low, high] = interval(entrant, "elo_interval");
            let [printed_low, printed_high] = as_printed(&row[5]);
            let sides = [low > 0.0, high < 0.0];
            assert_eq!([printed_low > 0.0, printed_high < 0.0], sides, "{text}");
            assert_eq!([figure("los") > 0.975, figure("los") < 0.025], sides, "{text}");
            assert!((low..=high).contains(&figure("elo")), "{text}");
            if json["games_without_winner"] == 0 {
                let [low, high] = interval(entrant, "interval");
                assert_eq!([low > figure("fair_share"), high < figure("fair_share")], sides, "{text}");
            }
            for (named, is_on_that_side) in order.iter_mut().zip(sides) {
                named.extend(is_on_that_side.then_some(name));
            }
            let scores_more = interval(entrant, "net_points_interval")[0] > 0.0;
            assert_eq!(points.contains(name), scores_more && low <= 0.0, "{text}");
            assert!(!finding.contains("level") || (-5.0 < low && high < 5.0), "{text}");
        }
        let is_apart = order != <[BTreeSet<&str>; 2]>::default();
        match summary.sprt.and_then(|sprt| sprt.rejected()).filter(|_| !finding.contains("never differed")) {
            Some(rejected) => {
                assert!(!finding.contains("too close") && !finding.contains("more game"), "{text}");
                assert!(!is_apart || order_in(finding) == order, "{text}");
                let [least, most] = gains_in(finding);
                let is_h1 = json["sprt"]["verdict"] == "H1";
                assert!(if is_h1 { least >= rejected } else { most <= rejected }, "{text}");
                let [low, high] = interval(&entrants[0], "elo_interval");
                assert!((least <= low && high <= most) || finding.contains("still reaches"), "{text}");
            }
            None => assert_eq!(order_in(finding), order, "{text}"),
        }
        let is_mirrored = summary.entrants.iter().all(|it| it.net_points_per_round.abs() < 1e-9);
        assert!(!finding.contains("never differed") || is_mirrored, "{text}");
        verdicts += verdict.as_str();
    }
    for kind in [
        "too close",
        "never differed",
        "on average, and",
        "weaker than the others",
        "by more than",
        "but by less than",
        "not as much as",
        "still reaches",
        "still undecided",
        "more points",
    ] {
        assert!(verdicts.contains(kind), "no run gave `{kind}`");
    }
}

#[test]
fn a_tournaments_leader_is_close_to_just_those_whose_intervals_reach_its_own() {
    let mut random = Random::for_strategy(2);
    let mut counts = [0; 4];
    for _ in 0..200 {
        let summary = any_run(&mut random, true);
        let (_, verdict) = published(&summary);
        let ranked = summary.ranked();
        let (leader, others) = (ranked[0].1, &ranked[1..]);
        let close = others.iter().filter(|(_, other)| other.elo_interval[1] >= leader.elo_interval[0]);
        let close: BTreeSet<&str> = close.map(|(_, other)| &*other.name).collect();
        match verdict.strip_prefix(&leader.name).filter(|_| !verdict.contains("never differed")) {
            Some(rest) => {
                assert!(
                    names_in(rest) == close && rest.contains("strongest") == close.is_empty(),
                    "{verdict}"
                );
                counts[close.len()] += 1;
            }
            None => assert!(summary.entrants.iter().all(|entrant| entrant.elo == 0.0), "{verdict}"),
        }
    }
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}
