//! Quick answers to whether a change helped: `review --versus` and `match --gate`.

use serde_json::{Value, json};

use crate::assert_has;
use crate::docs::examples;
use crate::support::{Desk, PATIENT};

fn with_log(bots: &str) -> Desk {
    let desk = Desk::new();
    desk.run(&format!("match {bots} --mode block14 --games 40 --seed 1 --rule target=1 --log log {PATIENT}"))
        .ok();
    desk
}

fn versus(desk: &Desk, rest: &str) -> Value {
    desk.run(&format!("review log --effort 10 --json {PATIENT} --bot {rest}")).json()["versus"].take()
}

#[test]
fn the_better_bot_gains_whichever_of_the_two_is_in_the_log() {
    let desk = with_log("random smart");
    let gain = versus(&desk, "random --versus smart");
    let loss = versus(&desk, "smart --versus random");
    assert!(gain["interval"][0].as_f64().unwrap() > 0.0 && loss["interval"][1].as_f64().unwrap() < 0.0);
    assert!(gain["differ"].as_u64() < gain["choices"].as_u64());
    let best = &gain["better"][0];
    let asked =
        desk.run(&format!("ask smart '{}' --effort 10 --json", best["position"].as_str().unwrap())).json();
    assert!(asked["move"] == best["instead"] && best["instead"] != best["played"]);
    assert!(best["gain"].as_f64().unwrap() > 0.0 && loss["worse"][0]["gain"].as_f64().unwrap() < 0.0);
    assert_eq!(versus(&desk, "random --versus smart --concurrency 3"), gain);
    let text = desk.run("review log --bot random --versus smart --effort 10").ok();
    for part in ["smart chooses better.", "Where smart is better:", best["position"].as_str().unwrap()] {
        assert_has!(text, part);
    }
}

#[test]
fn a_bot_agrees_with_itself_even_if_it_is_random_until_an_option_is_set() {
    let desk = with_log("random scripts/blocker.rhai");
    for same in ["random --versus random", "blocker --versus scripts/blocker.rhai"] {
        let versus = versus(&desk, same);
        assert_eq!(
            json!([versus["differ"], versus["gain"], versus["interval"]]),
            json!([0, 0.0, [0.0, 0.0]])
        );
    }
    assert_ne!(
        versus(&desk, "blocker --versus scripts/blocker.rhai --set DOUBLE=-99 --games 3")["differ"],
        0
    );
    assert_has!(desk.run("review log --bot blocker --set DOUBLE=1").refused(), "--versus");
}

#[test]
fn both_bots_notes_are_shown() {
    let desk = Desk::new();
    for (name, like) in [("weak", "random"), ("strong", "smart")] {
        let noting = format!(
            r#"let m = turn.choice_of("{like}"); #{{ tile: m.tile, end: m.end, note: "as {like}" }}"#
        );
        desk.write(&format!("{name}.rhai"), format!("fn choose(turn) {{ {noting} }}"));
    }
    desk.write("log", desk.transcript("weak.rhai smart --mode block14 --games 4 --seed 1 --rule target=1"));
    let text = desk.run(&format!("review log --bot weak --versus strong.rhai --effort 10 {PATIENT}")).ok();
    assert!(text.contains("> as random\n  strong plays") && text.contains("> as smart"), "{text}");
}

#[test]
fn a_forfeit_stops_the_comparison_and_gives_its_position() {
    let desk = with_log("random smart");
    desk.write("bad.rhai", "fn choose(turn) { throw \"oops\" }");
    let ran = desk.run(&format!("review log --bot smart --versus bad.rhai {PATIENT}"));
    assert!(ran.code == 1 && ran.stderr.contains("oops") && ran.stderr.contains("block14; hand"), "{ran:?}");
}

#[test]
fn the_gate_is_passed_only_by_a_bot_that_is_proved_and_never_forfeits() {
    let desk = Desk::new();
    desk.write(
        "fragile.rhai",
        r#"fn choose(turn) { if turn.game == 2 { throw 0 } turn.choice_of("smart") }"#,
    );
    for (contest, code, told) in [
        ("smart random", 0, "passed"),
        ("smart smart", 0, "passed"),
        ("random smart", 1, "accepted H0"),
        ("smart random --games 2", 1, "ran out"),
        ("fragile.rhai random", 1, "fragile forfeited 1 game"),
        ("smart fragile.rhai", 0, "passed"),
    ] {
        let command = format!("match {contest} --sprt -200,0 --seed 1 {PATIENT}");
        let ran = desk.run(&format!("{command} --gate"));
        assert!(ran.code == code && ran.stderr.contains(told), "{contest}: {ran:?}");
        desk.run(&command).ok();
    }
    assert_has!(desk.run("match smart random --gate").refused(), "--sprt");
}

#[test]
#[ignore = "needs git"]
fn the_recipe_plays_a_working_tree_against_its_last_commit() {
    let desk = Desk::new();
    let recipe = examples("docs/matches.md#a-gate-for-ci", "sh")
        .concat()
        .replace("--gate", &format!("--gate {PATIENT} --seed 1"));
    let playing_as =
        |name: &str| desk.write("repo/mybot.rhai", format!("fn choose(turn) {{ turn.choice_of({name:?}) }}"));
    playing_as("greedy");
    desk.run_shell(
        "cd repo && git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a",
    )
    .ok();
    for name in ["greedy", "smart"] {
        playing_as(name);
        desk.run_shell(&format!("cd repo && {recipe}")).ok();
    }
    desk.run_shell("cd repo && git -c user.name=a -c user.email=a@example.com commit -qam b").ok();
    playing_as("greedy");
    assert_eq!(desk.run_shell(&format!("cd repo && {recipe}")).code, 1);
}
