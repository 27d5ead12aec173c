//! Files and arguments as people really give them.

use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::json;

use crate::assert_has;
use crate::support::{Desk, lines_of_type, without_fingerprints};

/// `text` as various editors and shells save it.
fn encodings_of(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        marked.clone().into(),
        format!("\n \n{}", text.replace('\n', "\n\n").trim_end()).into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        gzip(&marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
        pzstd(text.as_bytes()),
    ]
}

/// Frames that end in mid-line, each after a skippable frame that holds its length.
fn pzstd(bytes: &[u8]) -> Vec<u8> {
    let with_length = |part| {
        let frame = zstd::encode_all(part, 1).unwrap();
        [&b"\x50\x2a\x4d\x18\x04\0\0\0"[..], &(frame.len() as u32).to_le_bytes(), &frame].concat()
    };
    bytes.chunks(1000).flat_map(with_length).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_kind_of_file_reads_the_same_however_it_was_saved() {
    let desk = Desk::new();
    for (sample, name, command) in [
        ("fixtures/cases/legal/plain-three.jsonl", "game.jsonl", "verify game.jsonl"),
        (
            "fixtures/deals/typed.jsonl",
            "deals.jsonl",
            "match greedy random --deals deals.jsonl --seed 1 --log -",
        ),
        (
            "scripts/blocker.rhai",
            "bot.rhai",
            "match bot.rhai random --games 1 --seed 1 --log - --move-time 60s",
        ),
    ] {
        desk.write(name, desk.read(sample));
        // Blank lines change a script's fingerprint.
        let run = || match desk.run(command).ok() {
            log if name == "bot.rhai" => without_fingerprints(&log),
            output => output,
        };
        let expected = run();
        for saved in encodings_of(&desk.read(sample)) {
            desk.write(name, saved);
            assert!(run() == expected, "{sample}");
        }
    }
}

#[test]
fn utf_16_with_no_mark_is_refused_with_the_remedy() {
    let desk = Desk::new();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        for (sample, name) in [("scripts/blocker.rhai", "bot.rhai"), ("fixtures/deals/typed.jsonl", "deals")]
        {
            desk.write(name, desk.read(sample).encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>());
        }
        for command in ["match bot.rhai greedy", "match smart greedy --deals deals"] {
            assert_has!(desk.run(command).refused(), "UTF-16 with no byte-order mark; save it as UTF-8");
        }
    }
}

#[test]
#[cfg(unix)]
fn stored_files_lie_in_the_xdg_folders_on_every_unix() {
    let desk = Desk::new();
    let play = "dekabes play --seed 1 --save-defaults";
    desk.run_shell(&format!("{play}; unset XDG_CONFIG_HOME XDG_DATA_HOME; HOME=$PWD/home {play}")).ok();
    for folder in ["config", "data", "home/.config", "home/.local/share"] {
        assert!(desk.path(folder).join("dekabes").is_dir(), "{folder}");
    }
}

#[test]
fn a_log_with_a_byte_order_mark_resumes_at_the_right_byte() {
    let desk = Desk::new();
    let log = |games: u32| desk.run(&format!("match greedy random --seed 1 --games {games} --log -")).ok();
    desk.write("g.jsonl", format!("\u{feff}{}", log(2)));
    desk.run("match greedy random --games 4 --log g.jsonl --resume").ok();
    assert!(desk.read("g.jsonl") == format!("\u{feff}{}", log(4)));
}

#[test]
fn a_log_from_pzstd_resumes() {
    let desk = Desk::new();
    let log = |games: u32| desk.run(&format!("match greedy random --seed 1 --games {games} --log -")).ok();
    desk.write("g.zst", pzstd(log(2).as_bytes()));
    desk.run("match greedy random --games 4 --log g.zst --resume").ok();
    assert!(zstd::decode_all(&std::fs::read(desk.path("g.zst")).unwrap()[..]).unwrap() == log(4).as_bytes());
}

#[test]
fn text_that_begins_like_a_skippable_frame_is_text() {
    assert!(Desk::new().feed("verify -", "P*2\n").stdout.contains("this is `P*2`"));
}

#[test]
fn every_game_starts_from_the_given_deals_and_seeded_ones_follow() {
    let desk = Desk::new();
    let flags = "greedy random --games 3 --rule max_rounds=3 --rule target=20";
    let transcript = desk.transcript(&format!("{flags} --deals fixtures/deals/typed.jsonl --seed 1"));
    let hands: Vec<_> =
        lines_of_type(&transcript, "round_start").iter().map(|it| it["hands"].clone()).collect();
    assert_eq!(hands[0][0], json!([[6, 6], [6, 3], [5, 5], [4, 4], [4, 1], [2, 0], [1, 0]]));
    assert!(hands[..2] == hands[6..8] && hands[2] == hands[5] && hands[2] != hands[8]);

    desk.write("log.jsonl", &transcript);
    let again = desk.transcript(&format!("{flags} --deals log.jsonl --seed 2"));
    assert_eq!(lines_of_type(&again, "round_start")[2]["hands"], hands[2]);
}

#[test]
fn impossible_deals_name_the_line_and_the_tile() {
    let desk = Desk::new();
    let deals = desk.read("fixtures/deals/typed.jsonl");
    let messages = [
        (deals.replace(r#"[["6-0""#, r#"[["6-6""#), "teams"),
        (deals.replace(r#""3-6""#, r#""3-7""#), "teams"),
        (deals.replace("[1, 4]", "[1, 9]"), "teams"),
        (deals.replace(r#""3-6", "#, ""), "teams"),
        (deals.clone(), "three"),
        (desk.read("fixtures/cases/legal/plain-block7.jsonl"), "draw"),
        ("{\n\"hands\": []\n}".to_owned(), "teams"),
        ("{\"hand\": []}".to_owned(), "teams"),
        (String::new(), "teams"),
    ]
    .map(|(text, mode)| desk.feed(&format!("match greedy random --deals - --mode {mode}"), text).refused());
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn names_ignore_letter_case() {
    let summary =
        Desk::new().run("match GREEDY Random --mode Block7 --rule Opener=WINNER --games 1 --json").json();
    assert_eq!(json!([summary["mode"], summary["rules"]["opener"]]), json!(["block7", "winner"]));
}

#[test]
fn bad_arguments_say_how_to_fix_them() {
    let desk = Desk::new();
    let messages = [
        "match gredy random",
        "match bot.rhai random",
        "match fixtures/deals random",
        "match \"python3 'bot\" random",
        "match greedy",
        "match greedy random random",
        "match greedy random --mode tems",
        "match greedy random --rule traget=3",
        "match greedy random --rule target=21",
        "match greedy random --rule opener=winer",
        "match greedy random --rule target",
        "match greedy random --move-time 5",
        "match greedy random --seed x",
        "match greedy random --log nowhere/games.jsonl",
        "bot gredy",
    ]
    .map(|arguments| {
        format!("$ dekabes {arguments}\n{}\n", desk.run(arguments).refused().lines().next().unwrap())
    });
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn a_file_that_is_damaged_from_its_first_bytes_is_not_taken_for_an_empty_one() {
    let desk = Desk::new();
    desk.run("match greedy random --games 2 --log games.jsonl.gz").ok();
    let mut bytes = std::fs::read(desk.path("games.jsonl.gz")).unwrap();
    bytes[2] = 7;
    desk.write("games.jsonl.gz", &bytes);
    let ran = desk.run("verify games.jsonl.gz");
    assert_has!(ran.stdout + &*ran.stderr, "invalid gzip header");
    assert_eq!(ran.code, 1);
    desk.write("bot.rhai", &bytes);
    assert_has!(desk.run("match bot.rhai greedy").refused(), "invalid gzip header");
}
