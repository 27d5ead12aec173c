//! The stronger built-ins, the Rhai toolkit and `review`, through the binary.

use crate::assert_has;
use crate::docs::examples;
use crate::scripts::play_both_ways;
use crate::support::{Desk, MODES, PATIENT, PROJECT, lines_of_type};
use crate::system::QUOTE;

#[test]
fn built_ins_play_the_same_behind_the_protocol_under_house_rules() {
    let desk = Desk::new();
    let house =
        "--rule opener=winner --rule team_block=team_total --rule dekabes=distinct_ends --rule max_rounds=2";
    for mode in MODES {
        let play = |bots: &str| desk.transcript(&format!("{bots} --mode {mode} --games 1 --seed 7 {house}"));
        let built_in = play("expert:2 SMART");
        assert!(
            built_in == play("'dekabes bot expert:2' 'dekabes bot smart'") && !built_in.contains("forfeit"),
            "{mode}"
        );
    }
    assert_has!(desk.run("match expert:0 smart").refused(), "percentage of the usual work");
}

#[test]
fn a_turn_typed_without_its_history_still_gets_a_move() {
    let turn: serde_json::Value = serde_json::from_str(&examples("protocol.md", "json sent")[1]).unwrap();
    let turn = turn.to_string().replace(r#"[{"type":"play","seat":1,"tile":[4,4],"end":"left"}]"#, "[]");
    for bot in ["smart", "expert"] {
        assert_has!(Desk::new().feed(&format!("bot {bot}"), &turn).ok(), r#""end":"left"}"#);
    }
}

#[test]
fn every_script_in_the_manual_plays_every_mode() {
    for script in examples("docs/scripting.md", "rhai") {
        for mode in MODES {
            let (log, _) = play_both_ways(&script, &format!("--mode {mode} --games 1 --rule max_rounds=1"));
            assert!(lines_of_type(&log, "forfeit").is_empty(), "{script}\n{log}");
        }
    }
}

#[test]
fn the_toolkit_answers_from_the_turn() {
    let script = r#"
        fn choose(t) {
            let m = t.legal[0];
            if t.id == 3 {
                print([t.hand, t.ends, t.unseen, t.hand_counts, t.unseen_counts, t.next, t.partner, t.rivals, t.lacks]);
                print([m, t.ends_after(m), t.is_dekabes(m), [0, 1, 2, 3].map(|seat| t.chance(seat, t.unseen[0]))]);
                let deal = t.sample();
                print([deal.hands, deal.seat, deal.legal, deal.solve(), deal.solve(1), rand(1), rand() < 1.0]);
                while !deal.is_over { deal.play(deal.legal[0]); }
                print([deal.hands, deal.legal, deal.playout(), deal.solve()]);
                t.hand.sort(|a, b| a.weight - b.weight);
                print(t.hand.filter(|tile| tile in t.hand));
                t.sample().play(t.unseen[0]);
            }
            m
        }
    "#;
    insta::assert_snapshot!(play_both_ways(script, "--games 1").1);
}

#[test]
fn a_native_search_obeys_the_clock() {
    let desk = Desk::new();
    desk.write("bot.rhai", "fn choose(turn) { loop { turn.sample().solve(1000000000000); } }");
    let log = desk
        .run("match bot.rhai greedy --mode block14 --games 1 --move-time 5ms --trust-scripts --log -")
        .ok();
    assert_eq!(lines_of_type(&log, "forfeit")[0]["reason"], "timeout");
}

#[test]
#[ignore = "builds an example with cargo"]
fn the_library_example_passes_check() {
    let run =
        format!("{} run --quiet --manifest-path '{PROJECT}/Cargo.toml' --example library-bot", env!("CARGO"));
    for (flag, checks) in [("", 17), ("--batch", 18)] {
        let checked =
            Desk::new().run(&format!("check \"{run} -- {flag}\" --move-time 60s --start-time none"));
        assert!(checked.ok().contains(&format!("All {checks} checks passed")));
    }
}

#[test]
fn review_puts_clear_mistakes_first_and_calls_no_close_choice_one() {
    let desk = Desk::new();
    desk.run(&format!("match random smart --games 2 --seed 3 --log g.jsonl {PATIENT}")).ok();
    let review = desk.run("review g.jsonl --game 2 --seat 1 --effort 20 --json").json();
    let choices = review["choices"].as_array().unwrap();
    let losses: Vec<f64> = choices
        .iter()
        .take_while(|it| it["mistake"] == true)
        .map(|it| it["loss"].as_f64().unwrap())
        .collect();
    assert!(!losses.is_empty() && losses.len() < choices.len() && losses.is_sorted_by(|a, b| a >= b));
    for (index, choice) in choices.iter().enumerate() {
        assert!(choice["moves"].as_array().unwrap().len() > 1);
        assert_eq!(choice["mistake"], index < losses.len());
        assert!(choice["mistake"] == false || choice["loss"].as_f64() > choice["loss_margin"].as_f64());
    }
    let review = desk.run("review g.jsonl --game 2 --seat 1 --round 1 --effort 20").ok();
    insta::assert_snapshot!(review.replace(QUOTE, "'"));
    assert_has!(desk.run("review g.jsonl --game 3").refused(), "has no game 3: its games run from 1 to 2");
    assert_has!(desk.run("review g.jsonl --seat 4").refused(), "there is no seat 4");
}

#[test]
fn review_does_not_depend_on_what_the_seat_could_not_see() {
    let desk = Desk::new();
    let review = |rival: &str| {
        let own = r#"["6-5","6-4","6-1","5-3","4-4","2-1","1-0"]"#;
        desk.write("deal.jsonl", format!(r#"{{"hands":[{own},["6-6",{rival}]]}}"#));
        let log = desk.transcript("greedy greedy --mode block7 --deals deal.jsonl --games 1 --seed 1 --rule max_rounds=1 --rule target=1");
        let review = desk.feed("review - --effort 10 --json", log).json();
        review["choices"].as_array().unwrap().iter().find(|choice| choice["turn"] == 1).unwrap().clone()
    };
    assert_eq!(
        review(r#""5-5","4-1","3-3","3-2","2-0","0-0""#),
        review(r#""6-3","6-2","6-0","5-4","2-2","1-1""#)
    );
}
