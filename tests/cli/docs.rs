//! The manual's examples are real, and its links lead somewhere.

use std::path::{Path, PathBuf};

use crate::assert_has;
use crate::support::{Desk, PATIENT, PROJECT, files_in, lines_of_type, parse_lines, slashed};

/// The level of a Markdown heading, and the anchor that GitHub gives it.
fn heading(line: &str) -> Option<(usize, String)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    let mut anchor = title.strip_prefix(' ')?.to_lowercase().replace(' ', "-");
    anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
    (level > 0).then_some((level, anchor))
}

/// The part of a page under the heading with this anchor, subsections included.
fn section(page: &str, anchor: &str) -> Option<String> {
    let mut found: Option<(usize, String)> = None;
    let mut is_in_code = false;
    for line in page.lines() {
        is_in_code ^= line.starts_with("```");
        let heading = if is_in_code { None } else { heading(line) };
        match (&mut found, heading) {
            (None, Some((level, name))) if name == anchor => found = Some((level, String::new())),
            (None, _) => {}
            (Some((own_level, _)), Some((level, _))) if level <= *own_level => break,
            (Some((_, text)), _) => text.extend([line, "\n"]),
        }
    }
    found.map(|(_, text)| text)
}

/// A page of the project, or with `#anchor` one section of it.
pub fn text_of(address: &str) -> String {
    let read = |page| std::fs::read_to_string(Path::new(PROJECT).join(page)).unwrap();
    match address.split_once('#') {
        Some((page, anchor)) => section(&read(page), anchor).expect(address),
        None => read(address),
    }
}

/// The tag and the contents of each fenced block.
fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// The fenced blocks of a page or a section whose opening fence says exactly `tag`.
pub fn examples(address: &str, tag: &str) -> Vec<String> {
    let text = text_of(address);
    let tagged = blocks(&text).filter(|(own_tag, _)| *own_tag == tag);
    let found: Vec<String> = tagged.map(|(_, block)| block.to_owned()).collect();
    assert!(!found.is_empty(), "{address} has no {tag} example");
    found
}

/// The manual's pages, as paths from the project's root.
fn manual() -> Vec<PathBuf> {
    let mut pages = files_in(format!("{PROJECT}/docs"));
    pages.retain(|file| file.extension().is_some_and(|it| it == "md"));
    pages.push(Path::new(PROJECT).join("protocol.md"));
    pages.iter().map(|page| page.strip_prefix(PROJECT).unwrap().to_owned()).collect()
}

/// Whether a link in the page at `from` leads to a file, and to a heading if it has an anchor.
fn leads_somewhere(from: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let from = Path::new(PROJECT).join(from);
    let target = if path.is_empty() { from } else { from.parent().unwrap().join(path) };
    if anchor.is_empty() {
        return target.exists();
    }
    std::fs::read_to_string(target).is_ok_and(|page| section(&page, anchor).is_some())
}

/// The links and pictures in `text` that should lead to the project's own files, and do not.
fn dead_links<'a>(from: &Path, text: &'a str) -> Vec<&'a str> {
    let mut links = Vec::new();
    for prose in text.split("```").step_by(2) {
        for (before, after) in [("](", ')'), ("src=\"", '"')] {
            links.extend(prose.split(before).skip(1).map(|rest| rest.split(after).next().unwrap()));
        }
    }
    links.retain(|link| !link.starts_with("https://") && !leads_somewhere(from, link));
    links
}

#[test]
fn no_link_in_the_manual_is_dead() {
    for page in manual().into_iter().chain(["README.md".into(), "CHANGELOG.md".into()]) {
        assert_eq!(dead_links(&page, &text_of(page.to_str().unwrap())), [""; 0], "in {page:?}");
    }
}

#[test]
fn a_dead_page_anchor_or_picture_is_noticed() {
    let text = r##"[a](rules.md#a-round) [b](#house-rules) [c](../scripts) [d](https://rhai.rs)
        [e](gone.md) [f](rules.md#gone) [g](#gone) <img src="gone.png">"##;
    let dead = dead_links(Path::new("docs/rules.md"), text);
    assert_eq!(dead, ["gone.md", "rules.md#gone", "#gone", "gone.png"]);
}

#[test]
fn every_page_that_the_code_mentions_exists() {
    let is_in_an_address = |c: char| c.is_ascii_alphanumeric() || "/.#-_".contains(c);
    let mut waiting = ["src", "scripts", "tests"].map(|folder| Path::new(PROJECT).join(folder)).to_vec();
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(files_in(&path));
            continue;
        }
        let bytes = std::fs::read(&path).unwrap();
        for word in String::from_utf8_lossy(&bytes).split(|c| !is_in_an_address(c)) {
            if word.starts_with("docs/") && word.contains(".md") {
                let address = word.trim_end_matches('.');
                assert!(leads_somewhere(Path::new("README.md"), address), "{path:?} mentions {address}");
            }
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let contents = text_of("README.md#manual");
    for page in manual() {
        assert_has!(contents, slashed(format!("]({})", page.display())));
    }
}

#[test]
fn every_example_in_the_protocol_is_of_a_kind_that_is_tested() {
    let tested =
        ["python", "sh", "json sent", "json ready", "json reply", "json options", "json batch", "json log"];
    for (tag, _) in blocks(&text_of("protocol.md")) {
        assert!(tested.contains(&tag), "{tag}");
    }
    for (tag, _) in blocks(&text_of("docs/server.md#the-lobby-protocol")) {
        assert!(["json client", "json server"].contains(&tag), "{tag}");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_tiny_bot_plays() {
    let desk = Desk::new();
    desk.write("tiny.py", &examples("protocol.md", "python")[0]);
    let summary = desk.run_shell(&examples("protocol.md", "sh")[0]).ok();
    assert_has!(summary, "100 games");
    assert!(!summary.contains("forfeited"));
}

const EXAMPLE_GAME: &str =
    "--mode draw --games 1 --seed 11 --rule max_rounds=1 --start-time 60s --move-time 60s";

#[test]
fn the_example_messages_are_really_sent_and_logged() {
    let desk = Desk::new();
    desk.write("mybot.rhai", "fn on_event(event) {}\nfn choose(turn) { turn.legal[0] }");
    let ran = desk.run(&format!("match mybot.rhai greedy {EXAMPLE_GAME} --trace --log -"));
    let sent: String =
        ran.stderr.lines().filter_map(|line| Some(line.split_once(" < ")?.1.to_owned() + "\n")).collect();
    for (tag, real) in [("json sent", parse_lines(&sent)), ("json log", parse_lines(&ran.stdout))] {
        for example in serde_json::Deserializer::from_str(&examples("protocol.md", tag).concat()).into_iter()
        {
            let example: serde_json::Value = example.unwrap();
            assert!(real.contains(&example), "{example}");
        }
    }
}

#[test]
fn the_example_answers_are_understood() {
    let desk = Desk::new();
    let play = |ready: &str, reply: &str| {
        desk.write_program("once", &format!("read(); say(`{ready}`); next_turn(); say(`{reply}`); read()"));
        desk.run(&format!("match ./once greedy {EXAMPLE_GAME} --log -")).ok()
    };
    for ready in examples("protocol.md", "json ready").concat().lines() {
        assert_eq!(lines_of_type(&play(ready, "{}"), "game_start")[0]["players"][0], "mybot");
    }
    let rulings: Vec<String> = (examples("protocol.md", "json reply").concat().lines())
        .map(|reply| {
            let log = parse_lines(&play(r#"{"type":"ready"}"#, reply));
            let first = log.iter().find(|line| line["seat"] == 0 && line["type"] != "draw").unwrap();
            format!("{reply}\n  {first}\n")
        })
        .collect();
    insta::assert_snapshot!(rulings.concat());
}

#[test]
fn the_readme_excerpt_is_a_real_sitting() {
    assert_has!(Desk::new().feed("play --seed 5", "6-5\n").ok(), examples("README.md", "text")[0]);
}

#[test]
fn the_readme_first_bot_plays() {
    let steps = examples("README.md", "sh")[1].replace("--games 1000", "--games 10");
    let desk = Desk::new();
    assert_has!(String::from_iter(steps.lines().map(|step| desk.paste(step).ok())), "10 games");
}

#[test]
fn the_readme_match_runs_twice_in_a_row() {
    let desk = Desk::new();
    let first = examples("README.md", "sh")
        .concat()
        .lines()
        .next()
        .unwrap()
        .replace("cargo run --release --", "dekabes");
    for _ in 0..2 {
        assert_has!(desk.paste(&first).ok(), "blocker is stronger than");
    }
}

#[test]
fn the_path_to_a_stronger_bot_can_be_followed() {
    let desk = Desk::new();
    let page = text_of("docs/improving.md#from-the-starter-to-beating-smart");
    let mut printed = String::new();
    for (tag, block) in blocks(&page) {
        if tag == "rhai" {
            desk.write("mybot.rhai", block);
            continue;
        }
        for command in block.replace("\\\n", "").lines() {
            let flags = match command.split(' ').nth(1).unwrap() {
                "new" => String::new(),
                "review" => "--games 1".to_owned(),
                "match" if command.contains("--sprt") || command.contains("expert") => {
                    format!("--games 2 --rule max_rounds=1 {PATIENT}")
                }
                "match" | "tune" => format!("--games 10 {PATIENT}"),
                _ => PATIENT.to_owned(),
            };
            let (before, after) = command.split_once(" --games ").unwrap_or((command, ""));
            let ran = desk.paste(&format!("{before} {} {flags}", after.trim_start_matches(char::is_numeric)));
            assert_eq!(ran.code, i32::from(tag == "sh fails"), "{command}\n{ran:?}");
            printed.push_str(&ran.stdout);
        }
    }
    for step in ["mistakes.txt:", "mybot, tuned against smart", "mybot plays with", "SPRT"] {
        assert_has!(printed, step);
    }
    assert!(!printed.contains("forfeited"), "{printed}");
}
