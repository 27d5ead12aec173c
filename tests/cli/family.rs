//! Private tables: the host's clock, cover, chat and the tally.

use serde_json::{Value, json};

use crate::assert_has;
use crate::authors::validator;
#[cfg(unix)]
use crate::network::finish;
use crate::network::{Peer, Server};
use crate::support::{Desk, lines_of_type, parse_lines, wait_for};
#[cfg(unix)]
use crate::terminal::Terminal;

fn person(server: &Server, name: &str) -> (Peer, Value) {
    server.log_in(json!({"name": name, "person": true}))
}

/// Two people at the start of a private game of block14, the one whose turn it is first, and that turn.
fn two_at_a_table(server: &Server, mut options: Value) -> ([(Peer, Value); 2], Value) {
    let mut people = ["ana", "jo"].map(|name| person(server, name));
    (options["mode"], options["rules"]) = (json!("block14"), json!(["target=1", "max_rounds=1"]));
    people[0].0.send("host", options);
    let code = people[0].0.until(&["table"])["code"].clone();
    people[1].0.send("join", json!({"code": code}));
    if people[0].0.until(&["round_start"])["opener"] != 0 {
        people.reverse();
    }
    let turn = people[0].0.until(&["turn"]);
    (people, turn)
}

#[test]
fn the_host_picks_the_clock_within_the_servers_limit() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--max-move-time 10m");
    let host = |flags: &str| {
        desk.feed(
            &format!("join {} --name ana --private --mode block14 --fill easy {flags}", server.address),
            "resign\n",
        )
    };
    for (flags, told) in [
        ("", "Each move may take 60 seconds. The computer plays"),
        ("--move-time 5m --no-cover", "Each move may take 5 minutes. Whoever is slow or gone forfeits."),
        ("--clock none", "There is no clock, but the server waits at most 10 minutes"),
    ] {
        assert_has!(host(flags).ok(), told);
    }
    assert_has!(host("--move-time 11m").refused(), "a move may take at most 10m here");
    assert_has!(
        desk.run(&format!("join {} --table X --move-time 5m", server.address)).stderr,
        "--move-time does nothing here"
    );
    let (mut jo, _) = person(&server, "jo");
    jo.send("host", json!({"mode": "block14", "move_ms": 300_000}));
    jo.send("fill", json!({"bot": "random"}));
    assert!((120_000..=300_000).contains(&jo.until(&["turn"])["time_ms"].as_u64().unwrap()));
}

#[test]
fn a_private_table_has_a_limit_on_its_rounds() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut host, _) = person(&server, "ana");
    for (rule, most) in
        [("target=4", 10_000), ("max_rounds=1000000", 10_000), ("target=5", 1000), ("max_rounds=7", 7)]
    {
        host.send("host", json!({"mode": "draw", "rules": [rule]}));
        assert_eq!(host.until(&["table"])["rules"]["max_rounds"], most, "{rule}");
    }
}

#[test]
fn a_built_in_covers_for_someone_slow_and_its_moves_are_not_graded_as_theirs() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([(mut slow, _), (mut other, _)], turn) = two_at_a_table(&server, json!({"move_ms": 300}));
    assert_eq!(other.until(&["cover"]), json!({"type": "cover", "seat": turn["seat"], "covered": true}));
    desk.write("g", other.play_out()["transcript"].as_str().unwrap());
    let (log, seat) = (desk.read("g"), turn["seat"].as_u64().unwrap() as usize);
    let plays = lines_of_type(&log, "play").iter().filter(|it| it["seat"] == seat).count();
    assert_eq!(parse_lines(&log)[0]["covered"][seat], json!(Vec::from_iter(1..=plays)));
    assert!(!log.contains("forfeit") && desk.run("verify g").code == 0);
    assert_eq!(desk.run(&format!("review g --seat {seat} --json")).json()["choices"], json!([]));
    slow.until(&["result"]);
    let fits = validator(&desk, "from-server");
    slow.seen.iter().for_each(|line| assert!(fits(line), "{line}"));
}

#[test]
fn whoever_is_covered_gets_the_seat_back_by_a_word_a_late_move_or_a_new_connection() {
    for way in ["back", "play", "reconnect"] {
        let desk = Desk::new();
        let server = Server::start(&desk, "");
        let ([(mut away, welcome), (mut other, _)], turn) = two_at_a_table(&server, json!({"move_ms": 0}));
        away.send("away", json!({}));
        let others_turn = other.until(&["turn"]);
        match way {
            "reconnect" => away = server.log_in(welcome).0,
            _ => away.send(way, json!({"id": turn["id"], "tile": [6, 6]})),
        }
        assert_eq!(other.until(&["cover"])["covered"], false);
        other.write(&others_turn["legal"][0]);
        let playing = std::thread::spawn(move || other.play_out());
        let start = parse_lines(away.play_out()["transcript"].as_str().unwrap()).remove(0);
        assert!(playing.join().is_ok() && start["covered"][turn["seat"].as_u64().unwrap() as usize][0] == 1);
        assert!(away.seen.iter().any(|it| it["type"] == "turn" && it["id"] != turn["id"]), "{way}");
    }
}

#[test]
fn a_game_waits_when_everyone_is_gone() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--grace 1ms");
    let (mut ana, welcome) = person(&server, "ana");
    ana.send("host", json!({"mode": "block14"}));
    ana.send("fill", json!({"bot": "random"}));
    let turn = ana.until(&["turn"]);
    ana.send("away", json!({}));
    drop(ana);
    let (mut watcher, _) = person(&server, "jo");
    wait_for(|| {
        watcher.send("who", json!({}));
        watcher.until(&["who"])["online"] == 1
    });
    std::thread::sleep(std::time::Duration::from_millis(100));
    let (mut ana, again) = server.log_in(welcome);
    assert_eq!((&again["place"], &again["table"]["cover"]), (&json!("game"), &json!(true)));
    assert_eq!(ana.until(&["turn"])["id"], turn["id"]);
}

#[test]
fn without_cover_a_slow_seat_forfeits_and_a_bots_table_has_none_unless_it_asks() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([_slow, (mut other, _)], _) = two_at_a_table(&server, json!({"move_ms": 100, "cover": false}));
    assert_eq!(other.until(&["forfeit", "cover"])["reason"], "timeout");
    let (mut bot, _) = server.log_in(json!({"name": "bot"}));
    for (options, has_cover) in
        [(json!({"mode": "draw"}), false), (json!({"mode": "draw", "cover": true}), true)]
    {
        bot.send("host", options);
        assert_eq!(bot.until(&["table"])["cover"], has_cover);
    }
}

#[test]
#[cfg(unix)]
fn a_person_is_warned_then_covered_and_takes_the_seat_back() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let flags = "--name ana --private --mode block14 --fill easy --move-time 3s --pace 0s";
    let mut ana = Terminal::run(&desk, &format!("dekabes join {} {flags}", server.address));
    ana.expect("left before a built-in plays for you.");
    ana.answer("A built-in plays for you. Press Enter", "score");
    ana.expect("You have taken your seat back.");
}

#[test]
fn chat_stays_text_is_rate_limited_and_reaches_only_those_who_want_it() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut ana, _) = person(&server, "ana");
    ana.send("host", json!({"mode": "teams"}));
    let code = ana.until(&["table"])["code"].clone();
    let [mut deaf, mut listening] = [json!({"name": "deaf"}), json!({"name": "listening", "chat": true})]
        .map(|login| {
            let (mut bot, _) = server.log_in(login);
            bot.send("join", json!({"code": code}));
            bot.until(&["table"]);
            bot
        });
    let (mut stranger, _) = person(&server, "stranger");
    ana.send("chat", json!({"text": "<b>sak\u{1b}[2J\npase"}));
    let expected = json!({"type": "chat", "from": "ana", "text": r"<b>sak\u{1b}[2J\npase"});
    assert_eq!([listening.until(&["chat"]), ana.until(&["chat"])], [expected.clone(), expected]);
    for bad in [json!({"text": "x".repeat(201)}), json!({"text": " "}), json!({"phrase": "x"}), json!({})] {
        ana.send("chat", bad);
        assert_eq!(ana.until(&["chat", "error"])["code"], "bad_request");
    }
    (0..40).for_each(|_| ana.send("chat", json!({"phrase": "oops"})));
    assert_eq!(ana.until(&["error"])["code"], "too_fast");
    for other in [&mut deaf, &mut stranger] {
        other.send("rematch", json!({}));
        assert_ne!(other.until(&["table", "error", "chat"])["type"], "chat");
        assert!(other.seen.iter().all(|line| line["type"] != "chat"));
    }
}

#[test]
#[cfg(unix)]
fn a_public_table_has_set_phrases_in_each_readers_language_and_they_can_be_muted() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let mut ana = Terminal::run(
        &desk,
        &format!("dekabes join {} --name ana --mode block14 --lang ht --pace 0s", server.address),
    );
    let (mut jo, _) = person(&server, "jo");
    jo.send("queue", json!({"mode": "block14"}));
    ana.answer("Manch 1.", "di ou nil");
    ana.answer("3. Byen jwe!", "di bonne chance");
    assert_eq!(jo.until(&["chat"]), json!({"type": "chat", "from": "ana", "phrase": "good_luck"}));
    jo.send("chat", json!({"text": "free text"}));
    assert_has!(jo.until(&["error"])["detail"], "set phrases only");
    jo.send("chat", json!({"phrase": "thanks"}));
    ana.answer("<jo> Mèsi!", "silans joe");
    ana.answer("Poko gen moun ki rele joe", "silans JO");
    ana.expect("Mesaj JO yo kache");
    jo.send("chat", json!({"phrase": "oops"}));
    while jo.until(&["chat"])["phrase"] != "oops" {}
    ana.press("di 6\r");
    assert!(!ana.expect("<ana> Bèl pati!").contains("Woy"));
}

#[test]
#[cfg(unix)]
fn the_invitation_is_a_whole_command() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let mut ana = Terminal::run(
        &desk,
        &format!("dekabes join {} --name ana --private --mode block14 --pace 0s", server.address),
    );
    ana.expect("table with:");
    let invitation = ana
        .expect("Each move")
        .lines()
        .find_map(|line| Some(line[line.find("dekabes join")?..].to_owned()))
        .unwrap();
    let friend = Desk::new();
    let mut jo = Terminal::run(&friend, &format!("{invitation} --pace 0s"));
    jo.answer("Your name:", "jo");
    ana.answer("`start` begins", "start");
    ana.expect("you against jo");
}

#[test]
fn the_tally_runs_over_rematches_and_each_game_is_kept_and_can_be_saved() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let join = format!("join {} --name ana --private --mode block14 --fill hard", server.address);
    let screen = desk.feed(&join, "save early\nresign\nyes\nresign\nsave copy.jsonl\nno\n").ok();
    for part in
        ["can be saved once it is over", "this table: you 0, expert 1.", "this table: you 0, expert 2."]
    {
        assert_has!(screen, part);
    }
    assert_has!(desk.run("replay copy.jsonl").ok(), "Game 2 (block14): ana against expert.");
    assert_has!(desk.run("play --stats").ok(), "0 won of 2 games");
}

#[test]
#[cfg(unix)]
fn rejoining_without_the_code_still_leads_to_the_rematch() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut host, _) = person(&server, "host");
    host.send("host", json!({"mode": "block14"}));
    let code = host.until(&["table"])["code"].as_str().unwrap().to_owned();
    let mut killed =
        Terminal::run(&desk, &format!("dekabes join {} --name jo --table {code}", server.address));
    killed.expect("Round 1.");
    drop(killed);
    desk.write("typed", "resign\nyes\nresign\nno\n");
    let again = desk.start("join <typed");
    host.play_out();
    host.send("rematch", json!({}));
    assert_eq!(host.play_out()["tally"], json!([2, 0]));
    assert!(!finish(again).contains("queue"));
}

#[test]
#[cfg(unix)]
fn a_drop_at_the_rematch_prompt_is_told_and_whoever_returns_is_asked() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut host, _) = person(&server, "host");
    host.send("host", json!({"mode": "block14"}));
    let code = host.until(&["table"])["code"].as_str().unwrap().to_owned();
    let mut jo =
        Terminal::run(&desk, &format!("dekabes join {} --name jo --table {code} --pace 0s", server.address));
    jo.answer("Round 1.", "resign\ryes");
    host.play_out();
    jo.expect("A rematch?");
    drop(jo);
    assert_eq!(host.until(&["table"])["gone"], json!(["jo"]));
    let mut jo = Terminal::run(&desk, "dekabes join");
    jo.expect("A rematch?");
    assert_eq!(host.until(&["table"])["undecided"], json!(["host", "jo"]));
    drop(host);
    jo.expect("host is gone.");
}
