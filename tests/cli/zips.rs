//! A zip as a bot.

use std::io::Write;

use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use serde_json::json;

use crate::assert_has;
use crate::folders::{FIRST_MOVE, program_bot};
use crate::handed_in::identity;
use crate::league::{all_text, league};
use crate::support::{Desk, PATIENT, Ran, files_in, slashed};
use crate::system::TEMPORARY_VARIABLE;

const LINK: u32 = 0o120_777;

/// An entry of a zip, with any field free to be wrong.
#[derive(Clone)]
struct Entry {
    name: Vec<u8>,
    contents: Vec<u8>,
    stated_size: u32,
    /// Windows writes none.
    mode: Option<u32>,
    flags: u16,
    method: u16,
}

fn file(name: impl AsRef<[u8]>, contents: impl AsRef<[u8]>) -> Entry {
    let contents = contents.as_ref().to_vec();
    Entry {
        name: name.as_ref().to_vec(),
        stated_size: contents.len() as u32,
        contents,
        mode: None,
        flags: 0,
        method: 8,
    }
}

fn script() -> Entry {
    file("bot.rhai", FIRST_MOVE)
}

fn zip(entries: &[Entry]) -> Vec<u8> {
    let short = |number: usize| (number as u16).to_le_bytes().to_vec();
    let long = |number: usize| (number as u32).to_le_bytes().to_vec();
    let (mut files, mut list) = (Vec::new(), Vec::new());
    for entry in entries {
        let mut packed = entry.contents.clone();
        if entry.method == 8 {
            let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&entry.contents).unwrap();
            packed = encoder.finish().unwrap();
        }
        let mut crc = Crc::new();
        crc.update(&entry.contents);
        let version_to_date = [20, entry.flags.into(), entry.method.into(), 0, 0x5021].map(short).concat();
        let sizes = [crc.sum() as usize, packed.len(), entry.stated_size as usize].map(long).concat();
        let header = [version_to_date, sizes, short(entry.name.len()), short(0)].concat();
        let system = short(if entry.mode.is_some() { 0x314 } else { 0x14 });
        let mode_and_place = [(entry.mode.unwrap_or(0) as usize) << 16, files.len()].map(long).concat();
        list.extend([b"PK\x01\x02", &*system, &header, &[0; 6], &mode_and_place, &entry.name].concat());
        files.extend([b"PK\x03\x04", &*header, &entry.name, &packed].concat());
    }
    let counts = [0, 0, entries.len(), entries.len()].map(short).concat();
    [&*files, &list, b"PK\x05\x06", &counts, &long(list.len()), &long(files.len()), &short(0)].concat()
}

#[test]
fn a_zip_is_a_bot_in_every_command_and_leaves_nothing_behind() {
    let desk = Desk::new();
    let text = "const N = 0;\nfn choose(turn) { turn.legal[N % turn.legal.len()] }";
    desk.write("ana.zip", zip(&[file("hw/main.rhai", text)]));
    desk.make_folder("tmp");
    for command in [
        "match ana.zip greedy --games 2",
        "tournament ana.zip greedy --games 2",
        "league cup ana.zip greedy --games 2",
        "check ana.zip --json",
        "ask ana.zip 'teams; hand 6-6 5-5 4-1 3-2 2-0 1-1 1-0'",
        "play ana.zip --mode draw --seed 1",
        "tune ana.zip --param N=0..9 --games 10",
    ] {
        assert_has!(
            Ran::of(desk.dekabes(&format!("{command} {PATIENT}")).env(TEMPORARY_VARIABLE, desk.path("tmp")))
                .ok(),
            "ana"
        );
        assert!(files_in(desk.path("tmp")).is_empty(), "{command}");
    }
    assert_has!(desk.feed("bot ana.zip", "{\"type\":\"hello\",\"protocol\":1}\n").ok(), r#""name":"ana""#);
}

#[test]
fn a_zip_from_any_system_is_the_same_bot_as_its_folder() {
    let desk = Desk::new();
    let program = program_bot(r#"text_of("data/données.txt")"#);
    desk.write_executable("ana/bot", &program);
    desk.write("ana/data/données.txt", "1");
    let as_a_folder = identity(&desk, "ana");
    let with_mode = |mode, entry| Entry { mode: Some(mode), ..entry };
    let windows = [file("hw\\bot", &program), file("hw\\data\\", ""), file(b"hw\\data\\donn\x82es.txt", "1")];
    let macos = [
        with_mode(0o100_755, file("ana/hw/bot", &program)),
        with_mode(0o100_644, Entry { method: 0, ..file("ana/hw/data/données.txt", "1") }),
        file("ana/hw/.DS_Store", "x"),
        file("ana/hw/venv/pyvenv.cfg", ""),
        with_mode(LINK, file("ana/hw/venv/bin/python", "/usr/bin/python3")),
        file("__MACOSX/ana/hw/._bot", "x"),
    ];
    for (path, bot, entries) in [
        ("ana.zip", "ana.zip", &windows[..]),
        ("mac/ana.ZIP", "mac/ana.ZIP", &macos),
        ("moodle/ana/upload.zip", "moodle/ana", &macos),
    ] {
        desk.write(path, zip(entries));
        assert_eq!(identity(&desk, bot), as_a_folder, "{path}");
    }
}

#[test]
fn a_zip_that_is_unsafe_too_large_or_damaged_is_refused() {
    let desk = Desk::new();
    let outside = desk.path("escaped").display().to_string();
    let link = Entry { mode: Some(LINK), ..file("way", desk.path("").to_str().unwrap()) };
    let stored = |name: String| Entry { method: 0, ..file(name, "") };
    let many: Vec<Entry> = (0..20_001).map(|number| stored(number.to_string())).collect();
    let deep: Vec<Entry> = (0..50).map(|number| stored(format!("{number}{}", "/a".repeat(450)))).collect();
    let large = |name| Entry { stated_size: 300 << 20, ..file(name, "") };
    let whole = zip(&[Entry { method: 0, ..script() }]);
    let mut altered = whole.clone();
    altered[50] ^= 1;
    for (bytes, reason) in [
        (zip(&[script(), file("../../escaped", "x")]), "`../../escaped` leads out"),
        (zip(&[script(), file("a\\..\\..\\..\\escaped", "x")]), "leads out"),
        (zip(&[script(), file(&outside, "x")]), "leads out"),
        (zip(&[script(), file("C:\\escaped", "x")]), "leads out"),
        (zip(&[script(), link, file("way/escaped", "x")]), "`way` is a link"),
        (zip(&many), "over 20000 files"),
        (zip(&deep), "over 20000 files"),
        (zip(&[file("a/".repeat(600), "")]), "too long a path"),
        (zip(&[large("a"), large("b")]), "over 512 MiB"),
        (
            zip(&[Entry { stated_size: 10, ..file("zeros", vec![0; 1 << 20]) }]),
            "not the size that the zip says",
        ),
        (zip(&[Entry { flags: 1, ..script() }]), "has a password"),
        (zip(&[Entry { method: 14, ..script() }]), "zip it with Deflate"),
        (zip(&[script(), script()]), "cannot make `bot.rhai`"),
        (zip(&[file("inner.zip", &whole)]), "holds another zip"),
        (
            zip(&[file("a.py", ""), file("b.py", "")]),
            "the zip ana.zip has more than one entry file, a.py and b.py",
        ),
        (zip(&[file("hw/dekabes.toml", "name = 1")]), "ana.zip/dekabes.toml: line 1"),
        (zip(&[]), "has no entry file"),
        (whole[..whole.len() / 2].to_vec(), "not the whole of one"),
        (altered, "`bot.rhai` is damaged"),
    ] {
        desk.write("ana.zip", bytes);
        assert_has!(
            slashed(Ran::of(desk.dekabes("check ana.zip").env(TEMPORARY_VARIABLE, desk.path(""))).refused()),
            slashed(reason)
        );
        assert!(!desk.path("escaped").exists(), "{reason}");
    }
}

#[test]
fn a_league_follows_a_zip_and_builds_each_version_once() {
    let desk = Desk::new();
    let builds = desk.address("builds");
    let hand_in = |name: &str, more: &[Entry]| {
        let manifest = format!("name = '{name}'\ncommand = 'puppet made'\nbuild = 'puppet steps'");
        let steps = format!(r#"append("{builds}", "x"); copy("source", "made")"#);
        let own = [file("dekabes.toml", manifest), file("source", program_bot("")), file("steps", steps)];
        desk.write("the class/ana.zip", zip(&[&own, more].concat()));
    };
    desk.write("the class/jo.zip", "not a zip");
    let run = || league(&desk, "cup \"$PWD\"/the*/* greedy --games 2 --no-sandbox");
    hand_in("Ana", &[]);
    assert_eq!(run().0, 2);
    hand_in("Ana", &[file(".DS_Store", "x")]);
    let (played, results) = run();
    assert_eq!((played, desk.read("builds").len()), (0, 1));
    let reason = "cannot unpack jo.zip: it is not a zip, or not the whole of one";
    assert_eq!(results["broken"], json!([{"name": "jo", "reason": reason}]));
    hand_in("anna", &[]);
    assert_eq!(run().0, 2);
    let page = desk.read("cup/site/bots/anna.html");
    assert_eq!(page.split_once("<h2>Versions").unwrap().1.matches("<code>").count(), 2);
    assert!(!all_text(&desk, "cup/site").contains("class/"));
}

#[test]
fn the_command_that_repeats_a_zips_forfeit_works_after_the_run() {
    let desk = Desk::new();
    desk.write("ana.zip", zip(&[file("bot.rhai", "fn choose(turn) { throw \"oops\"; }")]));
    let summary = desk.run(&format!("match ana.zip greedy --games 1 {PATIENT} --json")).json();
    let again = desk.paste(summary["first_forfeits"][0]["turn_command"].as_str().unwrap());
    assert_has!([again.stdout, again.stderr].concat(), "oops");
}

#[test]
#[ignore = "needs zip"]
fn what_the_zip_command_writes_is_read() {
    let desk = Desk::new();
    desk.write_executable("ana/bot", program_bot(""));
    let as_a_folder = identity(&desk, "ana");
    for command in ["zip -r ana.zip ana", "zip -r -0 -fz ana.zip ana", "zip -r - ana | cat >ana.zip"] {
        desk.run_shell(&format!("rm -f ana.zip; {command}")).ok();
        assert_eq!(identity(&desk, "ana.zip"), as_a_folder, "{command}");
    }
}
