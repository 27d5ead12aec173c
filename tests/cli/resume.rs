//! Resuming, compressed logs, shards and merging.

use crate::assert_has;
use crate::support::{Desk, PATIENT, parse_lines, standings, wait_for, without_fingerprints};

const RUN: &str = "match greedy random --mode three --rule max_rounds=2 --games 8";

/// The text inside a log.
fn text_of(desk: &Desk, name: &str) -> String {
    let bytes = std::fs::read(desk.path(name)).unwrap();
    match name.rsplit('.').next() {
        Some("gz") => std::io::read_to_string(flate2::read::MultiGzDecoder::new(&bytes[..])).unwrap(),
        Some("zst") => String::from_utf8(zstd::decode_all(&bytes[..]).unwrap()).unwrap(),
        _ => String::from_utf8(bytes).unwrap(),
    }
}

#[test]
fn a_log_cut_anywhere_resumes_to_the_same_bytes_and_standings() {
    let desk = Desk::new();
    let expected = standings(desk.run(&format!("{RUN} --seed 1 --log whole.jsonl --json")).json());
    let text = desk.read("whole.jsonl");
    for name in ["g.jsonl", "g.jsonl.gz", "g.jsonl.zst"] {
        desk.run(&format!("{RUN} --seed 1 --log {name}")).ok();
        let whole = std::fs::read(desk.path(name)).unwrap();
        let after = |mark: &str| text.find(mark).unwrap() + mark.len();
        let edges = [
            after("true}"),
            after("true}\n"),
            after("\"rounds\":2}"),
            after("\"rounds\":2}\n"),
            whole.len() - 1,
            whole.len(),
        ];
        for cut in (0..16)
            .chain((16..whole.len()).step_by(whole.len() / 40))
            .chain(edges)
            .filter(|&cut| cut <= whole.len())
        {
            desk.write(name, &whole[..cut]);
            let resumed = desk.run(&format!("{RUN} --seed 1 --log {name} --resume --json"));
            assert_eq!(resumed.code, 0, "{name} cut at {cut}: {}", resumed.stderr);
            assert!(
                text_of(&desk, name) == text && standings(resumed.json()) == expected,
                "{name} cut at {cut}"
            );
        }
        assert_has!(desk.run(&format!("verify {name}")).ok(), "8 games");
    }
}

#[test]
fn a_log_that_ends_in_zeros_resumes() {
    let desk = Desk::new();
    let text = desk.run(&format!("{RUN} --seed 1 --log -")).ok();
    for name in ["g.jsonl", "g.jsonl.gz", "g.jsonl.zst"] {
        desk.run(&format!("{RUN} --seed 1 --log {name}")).ok();
        let whole = std::fs::read(desk.path(name)).unwrap();
        for (lost, zeros) in [(0, 4096), (1, 4096), (9, 4096), (100, 4096), (100, 100), (100, 3 << 20)] {
            desk.write(name, [&whole[..whole.len() - lost], &vec![0; zeros]].concat());
            desk.run(&format!("{RUN} --log {name} --resume")).ok();
            assert!(text_of(&desk, name) == text, "{name} without {lost} bytes");
        }
    }
    desk.write("torn.jsonl", &text[..text.len() / 2]);
    assert_has!(desk.run("report torn.jsonl").refused(), "--resume repairs the log");
}

#[test]
fn a_released_log_can_be_extended() {
    let desk = Desk::new();
    desk.write("g.zst", std::fs::read(desk.path("fixtures/released/run-1.jsonl.zst")).unwrap());
    desk.run(&format!("{RUN} --log g.zst --resume")).ok();
    assert!(
        text_of(&desk, "g.zst") == without_fingerprints(&desk.run(&format!("{RUN} --seed 1 --log -")).ok())
    );
}

#[test]
fn a_killed_run_resumes_with_the_logs_seed_and_a_second_writer_is_refused() {
    let desk = Desk::new();
    let sticks = r#"if is_in_game(5) && !exists("again") { touch("stuck"); sleep(600) }"#;
    desk.write_program("bot", &format!("greet(); while next_turn() {{ {sticks} answer() }}"));
    let run = "match ./bot greedy --mode draw --move-time none --start-time 60s";
    let mut first = desk.start(&format!("{run} --games 6 --log g.jsonl"));
    // On Windows nobody can read it yet. It gets only whole games.
    wait_for(|| desk.path("stuck").exists() && desk.path("g.jsonl").metadata().unwrap().len() > 1000);
    assert_has!(desk.run(&format!("{run} --log g.jsonl --resume")).refused(), "another process is writing");
    first.kill().and_then(|()| first.wait()).unwrap();
    desk.write("again", "");
    desk.run(&format!("{run} --games 7 --log g.jsonl --resume")).ok();
    let seed = desk.run(&format!("{run} --games 10 --log g.jsonl --resume --json")).json()["seed"].clone();
    assert!(desk.read("g.jsonl") == desk.run(&format!("{run} --games 10 --seed {seed} --log -")).ok());
}

#[test]
fn another_run_or_a_damaged_log_is_refused_and_left_alone() {
    let desk = Desk::new();
    let log = desk.run(&format!("{RUN} --seed 1 --log -")).ok();
    let messages = [
        (log.clone(), format!("{RUN} --seed 2")),
        (log.clone(), format!("{RUN} --rule target=5")),
        (log.clone(), RUN.replace("random", "smart")),
        (log.clone(), format!("{RUN} --no-duplicate")),
        (log.clone(), RUN.replace("--games 8", "--games 4")),
        (log.replacen(r#""stake":1"#, r#""stake":3"#, 1), RUN.to_owned()),
        (log.split_once('\n').unwrap().1.to_owned(), RUN.to_owned()),
        ("my notes".to_owned(), RUN.to_owned()),
    ]
    .map(|(text, run)| {
        desk.write("g.jsonl", &text);
        let message = desk.run(&format!("{run} --log g.jsonl --resume")).refused();
        assert!(desk.read("g.jsonl") == text);
        message
    });
    let on_windows = "by cutting a whole copy with `fsutil file seteof COPY";
    insta::assert_snapshot!(messages.concat().replace(on_windows, "with `head -c"));
}

#[test]
fn the_sound_part_of_a_damaged_log_resumes() {
    let desk = Desk::new();
    let whole = desk.run(&format!("{RUN} --seed 1 --log -")).ok();
    let middle = whole.len() / 2;
    desk.write("g", format!("{}\0\0{}", &whole[..middle], &whole[middle + 2..]));
    let message = desk.run(&format!("{RUN} --log g --resume")).refused();
    let sound: usize = message.rsplit('`').nth(1).unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    desk.write("copy", &desk.read("g")[..sound]);
    assert_has!(desk.run("verify copy").ok(), "games");
    desk.run(&format!("{RUN} --log copy --resume")).ok();
    assert!(desk.read("copy") == whole);
}

#[test]
fn other_conditions_are_refused_on_resuming_and_merging_unless_they_cannot_matter() {
    let desk = Desk::new();
    let run = "match scripts/greedy.rhai random --seed 1 --rule max_rounds=1 --start-time 60s";
    desk.run(&format!("{run} --move-time 60s --games 2 --log g")).ok();
    let resume = |flags: &str| desk.run(&format!("{run} --games 4 --log g --resume {flags}"));
    for (flags, earlier) in [
        ("", "--move-time 1m."),
        ("--move-time 60s --time-bank 1s --trust-scripts", "--time-bank 0s and no --trust-scripts."),
    ] {
        assert_has!(resume(flags).refused(), format!("were played with {earlier}"));
    }
    resume("--move-time 60s --anonymous").ok();
    assert_has!(resume("--allow-changed").ok(), "accepted a change to the conditions");
    desk.run(&format!("{RUN} --log built-ins")).ok();
    desk.run(&format!("{RUN} --log built-ins --resume {PATIENT}")).ok();

    for (shard, time) in [(1, "60s"), (2, "none")] {
        desk.run(&format!("{run} --games 4 --shard {shard}/2 --move-time {time} --log {shard}")).ok();
    }
    assert_has!(
        desk.run("merge 1 2").refused(),
        "2 was played with --move-time none, and 1 with --move-time 1m"
    );
    assert!(parse_lines(&desk.run("merge 1 2 --allow-changed").ok())[0].get("conditions").is_none());
}

#[test]
fn merged_shards_are_the_unsharded_run() {
    let desk = Desk::new();
    for (run, shards) in [(RUN, 2), (RUN, 5), ("tournament greedy random smart --games 5 --no-duplicate", 3)]
    {
        let whole = desk.run(&format!("{run} --seed 1 --log -")).ok();
        let files = (1..=shards).rev().map(|index| {
            let name = format!("{index}.{}", ["jsonl", "gz", "zst"][index % 3]);
            desk.run(&format!("{run} --seed 1 --shard {index}/{shards} --log {name} --force")).ok();
            desk.run(&format!("{run} --seed 1 --shard {index}/{shards} --log {name} --resume")).ok();
            name
        });
        desk.run(&format!("merge {} --log all.gz --force", files.collect::<Vec<_>>().join(" "))).ok();
        assert!(text_of(&desk, "all.gz") == whole, "{run}");
    }
}

#[test]
fn merge_names_every_shard_that_is_wrong() {
    let desk = Desk::new();
    for (name, flags) in [
        ("a", "1 --shard 1/3"),
        ("b", "1 --shard 2/3"),
        ("c", "1 --shard 3/3"),
        ("other", "2 --shard 3/3"),
        ("whole", "1"),
    ] {
        desk.run(&format!("{RUN} --seed {flags} --log {name}")).ok();
    }
    desk.write("short", desk.read("b").rsplit_once("{\"type\":\"game_start\"").unwrap().0);
    desk.write("torn", desk.read("c").split_inclusive('\n').take(8).collect::<String>());
    let messages = ["a", "a b b c", "other a b", "a short torn", "short a", "a b c whole"]
        .map(|files| desk.run(&format!("merge {files} --log out")).refused());
    assert!(!desk.path("out").exists());
    insta::assert_snapshot!(messages.join("\n"));
    assert_has!(desk.run(&format!("{RUN} --shard 1/2")).refused(), "--seed");
}
