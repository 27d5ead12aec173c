//! A reply's `note`: where it is kept, who is shown it, and who never is.

use serde_json::{Value, json};

use crate::assert_has;
use crate::authors::validator;
use crate::folders::FIRST_MOVE;
use crate::league::{all_text, league};
use crate::support::{Desk, PATIENT, lines_of_type, parse_lines};

const SHORT: &str = "--seed 3 --rule max_rounds=2";
const POSITION: &str = "'teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass'";
const SAYS_ITS_TURN: &str = "`secret ${turn.game}/${turn.seat}/${turn.id}.`";
/// As JSON.
pub const HOSTILE: &str = r#""</script><img src=x onerror=alert(1)>\u001b[2J\u009b\u202e\nRound 9.""#;

/// A script that plays its first move, with the value of `note`.
fn script(note: &str) -> String {
    format!("fn choose(turn) {{ let m = turn.legal[0]; #{{ tile: m.tile, end: m.end, note: {note} }} }}")
}

/// A program that plays its first move, with this JSON as the note.
pub fn program(note: &str) -> String {
    let reply = format!(r#"`{{${{first()}},"note":` + {note:?} + "}}""#);
    crate::desk::program(&format!("greet(); while next_turn() {{ say({reply}) }}"))
}

fn desk_with_bot() -> Desk {
    let desk = Desk::new();
    desk.write("bot.rhai", script(SAYS_ITS_TURN));
    desk
}

fn notes_in(log: &str) -> Vec<Value> {
    lines_of_type(log, "play").iter().filter_map(|play| play.get("note").cloned()).collect()
}

#[test]
fn a_note_is_added_to_its_own_play_and_changes_no_other_byte() {
    let desk = desk_with_bot();
    desk.write("plain.rhai", FIRST_MOVE);
    desk.write("single.rhai", script(SAYS_ITS_TURN) + "fn on_event(event) {}");
    let play = |bot: &str| desk.transcript(&format!("a={bot} smart --games 12 {SHORT}"));
    let log = play("bot.rhai");
    assert_eq!(log, play("single.rhai"));
    assert_eq!(log, play("bot.rhai --trust-scripts"));
    desk.feed("verify -", &log).ok();

    let fits = validator(&desk, "transcript");
    let (mut start, mut plays, mut without_notes) = (Value::Null, [0; 4], String::new());
    for mut line in parse_lines(&log) {
        assert!(fits(&line), "{line}");
        if line["type"] == "game_start" {
            (start, plays) = (line.clone(), [0; 4]);
        } else if line["type"] == "play" {
            let seat = line["seat"].as_u64().unwrap() as usize;
            plays[seat] += 1;
            let note = json!(format!("secret {}/{seat}/{}.", start["game"], plays[seat]));
            let expected = Some(note).filter(|_| start["players"][seat] == "a");
            assert_eq!(line.as_object_mut().unwrap().shift_remove("note"), expected);
        }
        without_notes += &format!("{line}\n");
    }
    assert_eq!(without_notes, play("plain.rhai"));
}

#[test]
fn no_value_of_note_forfeits_or_spoils_a_transcript() {
    let desk = Desk::new();
    let long = format!("\"{}\"", "è".repeat(2001));
    for (note, kept) in [
        ("null", None),
        (r#"" ""#, None),
        (r#"{"value":0.5}"#, Some(r#"{"value":0.5}"#.to_owned())),
        (&long, Some("è".repeat(2000))),
    ] {
        desk.write_executable("bot", program(note));
        let log = desk.transcript(&format!("./bot smart --games 1 {SHORT}"));
        assert_eq!(lines_of_type(&log, "forfeit").len(), 0);
        assert_eq!(notes_in(&log).pop(), kept.map(Value::from));
        desk.feed("verify -", log.replace(r#""left"}"#, &format!(r#""left","note":{note}}}"#))).ok();
    }
    for (note, kept) in [("0.5", json!("0.5")), ("()", Value::Null)] {
        desk.write("bot.rhai", script(note));
        let asked = desk.run(&format!("ask bot.rhai {POSITION} --effort 10 --json {PATIENT}")).json();
        assert_eq!(asked["bots"][0]["note"], kept);
    }
    let fits = validator(&desk, "from-bot");
    assert_eq!(
        [json!("why"), json!(5)].map(|note| fits(&json!({"tile": "6-3", "note": note}))),
        [true, false]
    );
}

#[test]
fn a_trusted_scripts_notes_do_not_count_as_its_memory() {
    let desk = Desk::new();
    desk.write("bot.rhai", format!("const LONG = \"{}\";\n{}", "𝄞".repeat(2000), script("LONG")));
    let flags = "--games 20 --seed 1 --concurrency 1 --trust-scripts --memory-limit 2M --json";
    let summary = desk.run(&format!("match bot.rhai greedy {flags} {PATIENT}")).json();
    assert_eq!(summary["first_forfeits"], json!([]));
}

#[test]
fn shards_merge_with_their_notes_and_other_words_make_no_other_game() {
    let desk = Desk::new();
    desk.write_executable("bot", program(HOSTILE));
    let run = format!("match ./bot smart --games 4 {SHORT} {PATIENT}");
    for flags in ["--log whole", "--shard 1/2 --log one", "--shard 2/2 --log two"] {
        desk.run(&format!("{run} {flags}")).ok();
    }
    assert_eq!(desk.run("merge one two --log -").ok(), desk.read("whole"));
    desk.write("reworded", desk.read("whole").replace("Round 9.", "Round 8."));
    assert_eq!(desk.run("report whole reworded --json").json()["games"], 4);
}

#[test]
fn no_seat_is_sent_a_note() {
    let desk = desk_with_bot();
    desk.write("sent/.keep", "");
    let rival = crate::protocol::recorder("sent", r#""events":true"#);
    assert_has!(desk.transcript(&format!("bot.rhai {rival} --games 2 {SHORT}")), "secret");
    let sent = all_text(&desk, "sent");
    assert!(sent.contains(r#"{"type":"play""#) && !sent.contains("secret"));
}

#[test]
fn a_replay_shows_only_the_notes_of_the_hands_that_it_shows() {
    let desk = desk_with_bot();
    desk.write("log", desk.transcript(&format!("bot.rhai smart --games 1 {SHORT}")));
    for output in ["", "--html -"] {
        let seats_with_notes = |flags: &str| {
            let shown = desk.run(&format!("replay log {flags} {output}")).ok();
            Vec::from_iter((0..4).filter(|seat| shown.contains(&format!("secret 1/{seat}/"))))
        };
        assert_eq!(["", "--seat 1", "--seat 2"].map(seats_with_notes), [vec![0, 2], vec![], vec![2]]);
    }
    assert_has!(desk.run("replay log --html - --lang ht").ok(), r"Nòt bot");
}

#[test]
fn a_note_is_only_text_even_in_a_transcript_from_elsewhere() {
    let desk = Desk::new();
    let long = format!("{} end", "word ".repeat(20));
    let note = HOSTILE.replace("Round 9.", &format!("Round 9.\\n\\n{long}"));
    let log = desk.read("fixtures/cases/legal/plain-draw.jsonl");
    let play = log.lines().find(|line| line.contains(r#""play""#)).unwrap();
    desk.write("log", log.replacen(play, &play.replace('}', &format!(r#","note":{note}}}"#)), 1));
    let story = desk.run("replay log").ok();
    let around = story.lines().skip_while(|line| !line.contains(" opens ")).take(7);
    insta::assert_snapshot!(around.collect::<Vec<_>>().join("\n"));
    let page = desk.run("replay log --html -").ok();
    assert!(
        page.contains("onerror") && !page.contains("<img") && !page.contains(['\x1b', '\u{9b}', '\u{202e}'])
    );
}

#[test]
fn review_and_ask_show_the_note_of_each_choice() {
    let desk = desk_with_bot();
    desk.write("log", desk.transcript("bot.rhai smart --games 1 --mode block14 --seed 1 --rule target=1"));
    let mut last_turn = Value::Null;
    for (flags, list) in [("--seat 0", "choices"), ("--bot bot", "worst")] {
        let command = format!("review log {flags} --effort 20");
        let text = desk.run(&command).ok();
        let review = desk.run(&format!("{command} --json")).json();
        let choices = review[list].as_array().unwrap();
        assert!(choices.iter().any(|choice| choice["mistake"] == true));
        for choice in choices {
            last_turn = choice["turn"].clone();
            let note = format!("secret 1/0/{last_turn}.");
            assert_eq!(choice["note"], note);
            assert_has!(text, format!("  > {note}\n"));
        }
    }
    assert!(!desk.run("review log --seat 1 --round 1 --effort 10").ok().contains("secret"));

    desk.write("bot.rhai", script(r#""second thoughts""#));
    let asked = desk.run(&format!("ask bot.rhai --from log --turn {last_turn} --effort 10 {PATIENT}")).ok();
    assert_has!(asked, format!(".\n  > secret 1/0/{last_turn}.\n"));
    assert_has!(asked, "\n  > second thoughts\n");
}

#[test]
fn a_leagues_site_has_no_note_not_even_in_a_bad_reply() {
    let desk = desk_with_bot();
    for (name, reply) in [
        ("typo", r#"{"tiles":[6,6],"note":"secret"}"#),
        ("python", "{'note': 'secret'}"),
        ("twice", "{\"tile\":\"6-6\"}\n{\"note\":\"secret\"}"),
    ] {
        desk.write_program(
            &format!("{name}/bot"),
            &format!("greet(); while next_turn() {{ say({reply:?}) }}"),
        );
    }
    league(&desk, "cup bot.rhai typo python twice smart --games 2 --rule max_rounds=2 --seed 1");
    assert_has!(all_text(&desk, "cup/games"), "secret 1/");
    let site = all_text(&desk, "cup/site");
    assert_has!(site, "tiles");
    assert!(!all_text(&desk, "cup/site/replays").is_empty() && !site.contains("secret"));
}

#[test]
fn a_person_is_not_shown_notes_in_play_and_a_resumed_game_keeps_them() {
    let desk = desk_with_bot();
    let table = "play bot.rhai --mode block7 --deals fixtures/deals/known.jsonl --seed 1";
    let screens = [
        desk.feed(&format!("{table} {PATIENT}"), "6-6\nhistory\nquit\n").ok(),
        desk.feed(&format!("play --resume --log log {PATIENT}"), "history\nresign\nno\n").ok(),
    ];
    assert!(!screens.concat().contains("secret"));
    assert_eq!(notes_in(&desk.read("log"))[0], "secret 1/1/1.");
}

#[cfg(feature = "online")]
#[test]
fn a_server_drops_notes_and_join_sends_none() {
    use crate::network::{Server, finish};

    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([(mut first, _), (mut second, _)], turn) = server.pair(false);
    let mut reply = turn["legal"][0].clone();
    reply["note"] = json!("secret");
    first.write(&reply);
    let seen = second.until(&["play"]);
    assert_eq!((&seen["tile"], seen.get("note")), (&reply["tile"], None));

    // A server hangs up on a line as long as this note would make.
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    desk.write("bot.rhai", script(&format!("\"{}\"", "𝄞".repeat(2000))));
    finish(server.join(&desk, "--name ana --bot bot.rhai --games 1 --mode block14 --log log"));
    let log = desk.read("log");
    assert_eq!((notes_in(&log).len(), lines_of_type(&log, "forfeit").len()), (0, 0));
}

#[test]
fn a_note_of_any_kind_is_kept() {
    let desk = Desk::new();
    let first_note =
        |bot: &str| notes_in(&desk.transcript(&format!("{bot} smart --games 1 {SHORT}"))).remove(0);
    desk.write("list.rhai", script("[1.5, tile(6, 5), #{ why: \"x\" }]"));
    assert_eq!(first_note("list.rhai"), r#"[1.5, 6-5, #{"why": "x"}]"#);
    desk.write_executable("cut", program(r#""\\ud83d \ud83d\ude00 \ude00 \ud83d""#));
    assert_eq!(first_note("./cut"), "\\ud83d \u{1f600} \u{fffd} \u{fffd}");
    desk.write("set.rhai", "fn choose(turn) { let m = turn.legal[0]; m.note = 1; m }");
    assert_has!(desk.transcript("set.rhai smart --games 1"), "a move has no `note`; return #{ tile");
}
