//! `verify` against games from a separate model of the rules.

use crate::assert_has;
use crate::support::{Desk, Ran, files_in};

#[test]
fn every_legal_case_is_accepted() {
    let report = Desk::new().run("verify fixtures/cases/legal/*.jsonl").ok();
    assert_eq!(report.lines().filter(|line| line.ends_with(": ok, 1 game")).count(), 34);
}

#[test]
fn every_illegal_case_is_rejected_at_its_line() {
    let desk = Desk::new();
    let lines: serde_json::Value =
        serde_json::from_str(&desk.read("fixtures/cases/illegal/first-wrong-line.json")).unwrap();
    assert_eq!(files_in(desk.path("fixtures/cases/illegal")).len(), lines.as_object().unwrap().len() + 1);
    let mut messages = String::new();
    for (case, line) in lines.as_object().unwrap() {
        let ran = Ran::of(
            desk.dekabes(&format!("verify {case}.jsonl")).current_dir(desk.path("fixtures/cases/illegal")),
        );
        assert_eq!(ran.code, 1, "{case}");
        assert_has!(ran.stdout, format!("{case}.jsonl:{line}: "));
        messages += &ran.stdout;
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn spoiled_files_are_faults() {
    let desk = Desk::new();
    let game = desk.read("fixtures/cases/legal/forfeit-two-sides.jsonl");
    let log = desk.transcript("greedy random --seed 1 --games 2");
    let spoiled = [
        String::new(),
        log.lines().next().unwrap().to_owned(),
        "hello".to_owned(),
        "[".repeat(2 << 20),
        game[..game.len() - 9].to_owned(),
        game.replace(r#""format":1"#, r#""format":2"#),
        game.replace(r#""target":4"#, r#""target":0"#),
        game.replace(r#","d"]"#, "]"),
        game.replace(r#""opener":3"#, r#""opener":1"#),
        game.replace(r#"[6,1],"end":"left""#, r#"[6,1],"end":"right""#),
        game.replace(r#"[6,1],"end""#, r#"[1,6],"end""#),
        game.replace(r#"[6,1],"end""#, r#"[7,1],"end""#),
        game.replace(r#""pass","seat":0"#, r#""forfeit","seat":0,"reason":"crash","detail":"""#),
        game.replace(r#""rounds":1"#, r#""rounds":2"#),
        format!("{game}{{\"type\":\"pass\",\"seat\":0}}"),
        format!("{}\n{game}", game.lines().next().unwrap()),
        log.replace(r#""game":2"#, r#""game":1"#),
        log.replacen("teams", "three", 1),
        format!("{log}{log}"),
    ];
    let messages = spoiled.map(|text| {
        let ran = desk.feed("verify -", text);
        assert_eq!(ran.code, 1, "{ran:?}");
        ran.stdout
    });
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn a_malformed_run_line_is_told_which_field_is_wrong() {
    let desk = Desk::new();
    let log = desk.transcript("greedy random --seed 1 --games 1");
    let messages = [
        (r#""format":1"#, r#""format":"1""#),
        (r#""format":1"#, r#""format":-1"#),
        (r#""format":1"#, r#""format":2"#),
        (r#""seed":"1""#, r#""seed":1"#),
        (r#""target":4"#, r#""target":0"#),
        ("teams", "team"),
        ("names", "name"),
        ("run", "Run"),
        ("true}", "true"),
        ("true}", "True}"),
    ]
    .map(|(right, wrong)| desk.feed("verify -", log.replacen(right, wrong, 1)).stdout);
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn unknown_fields_are_ignored() {
    let desk = Desk::new();
    let game = desk.read("fixtures/cases/legal/plain-draw.jsonl").replace("}", r#","later":[{}]}"#);
    assert_eq!(desk.feed("verify - --json", game).json()["files"][0]["games"], 1);
}

#[test]
fn a_missing_file_is_bad_usage_and_the_rest_are_still_read() {
    let ran = Desk::new().run("verify nowhere.jsonl fixtures/cases/legal/two-ties.jsonl");
    assert_has!(ran.stdout, "two-ties.jsonl: ok");
    assert_has!(ran.refused(), "cannot read nowhere.jsonl: No such file");
}
