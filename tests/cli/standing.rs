//! A private table between its games: what it keeps, for how long, and what its host can do.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::assert_has;
use crate::authors::validator;
use crate::network::{Peer, Server};
use crate::support::{Desk, signal, wait_for};
#[cfg(unix)]
use crate::terminal::Terminal;

/// Ana and Jo at a table of block14 that Ana starts, with its code.
fn family(server: &Server) -> ([(Peer, Value); 2], Value) {
    let mut people = ["Ana", "Jo"].map(|name| server.person(name));
    let code = people[0].0.ask("host", json!({"mode": "block14", "start": "host"}))["code"].clone();
    people[1].0.ask("join", json!({"code": code}));
    (people, code)
}

/// Jo resigns it.
fn play_a_game(ana: &mut Peer, jo: &mut Peer) -> Value {
    ana.send("start", json!({}));
    jo.until(&["game_start"]);
    jo.send("resign", json!({}));
    let result = ana.play_out();
    jo.until(&["result"]);
    result
}

fn past_chat(client: &mut Peer) -> Vec<(u64, String)> {
    client.catch_up();
    let line = |it: &Value| Some((it["past"].as_u64()?, it["text"].as_str()?.to_owned()));
    client.seen.iter().filter_map(line).collect()
}

#[test]
fn a_table_keeps_its_link_seats_tally_last_game_and_chat() {
    let desk = Desk::new();
    let flags = "--grace 1ms";
    let mut server = Server::start(&desk, flags);
    let ([(mut ana, ana_login), (mut jo, jo_login)], code) = family(&server);
    let result = play_a_game(&mut ana, &mut jo);
    drop(jo);
    for text in ["Kote ou?", "Dimanch ankò"] {
        ana.send("chat", json!({"text": text}));
        ana.until(&["chat"]);
    }
    server.restart(&desk, "KILL", flags);
    let (mut jo, welcome) = server.log_in(jo_login);
    let table = &welcome["table"];
    assert_eq!((&welcome["place"], &table["code"]), (&json!("table"), &code));
    assert_eq!((&table["seats"], &table["tally"]), (&json!(["Ana", "Jo"]), &json!([1, 0])));
    assert_eq!(past_chat(&mut jo), [(1, "Kote ou?".to_owned()), (2, "Dimanch ankò".to_owned())]);
    jo.send("last_game", json!({}));
    assert_eq!(jo.until(&["last_game"])["game"]["transcript"], result["transcript"]);

    // Whoever is there is the host until the owner is back.
    wait_for(|| jo.ask("join", json!({"code": code}))["host"] == "Jo");
    let (mut ana, welcome) = server.log_in(ana_login);
    assert_eq!(welcome["table"]["host"], "Ana");

    // It stands with nobody at it, and each gets the seat that they had.
    for client in [&mut ana, &mut jo] {
        client.send("leave", json!({}));
        client.catch_up();
    }
    assert_eq!(jo.ask("join", json!({"code": code}))["seats"], json!([null, "Jo"]));
    ana.ask("join", json!({"code": format!("https://club.example/#table={}", code.as_str().unwrap())}));
    assert_eq!(play_a_game(&mut ana, &mut jo)["tally"], json!([2, 0]));
    let fits = validator(&desk, "from-server");
    jo.seen.iter().for_each(|line| assert!(fits(line), "{line}"));
}

#[test]
fn a_table_closes_thirty_days_after_it_was_last_used_and_its_game_with_it() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let ([(mut ana, login), _jo], code) = family(&server);
    ana.send("chat", json!({"text": "Bonjou"}));
    ana.send("start", json!({}));
    ana.until(&["round_start"]);
    let database = || Connection::open(desk.path("db/dekabes.sqlite")).unwrap();
    let mut restart_days_later = |days: u32| {
        signal(&server.process, "TERM");
        server.process.wait().unwrap();
        let earlier =
            "UPDATE tables SET state = json_set(state, '$.used_ms', (state ->> 'used_ms') - ?1 * 86400000)";
        database().execute(earlier, [days]).unwrap();
        server = Server::start(&desk, "--grace 1ms");
        server.address.clone()
    };
    let peek = |address: &str| {
        let mut stranger = Peer::over(std::net::TcpStream::connect(address).unwrap());
        stranger.send("peek", json!({"code": code}));
        stranger.until(&["peek", "error"])
    };
    let address = restart_days_later(29);
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(peek(&address), json!({"type": "peek", "code": code, "mode": "block14", "has_room": false}));
    let address = restart_days_later(2);
    wait_for(|| peek(&address)["code"] == "wrong_code");
    assert_eq!(server.log_in(login).1["place"], "lobby");
    let rows =
        "SELECT (SELECT count(*) FROM tables) + (SELECT count(*) FROM chat) + count(*) FROM live_games";
    wait_for(|| database().query_row(rows, [], |row| row.get::<_, u32>(0)).unwrap() == 0);
}

#[test]
fn a_name_holds_ten_empty_tables_and_loses_those_without_guests_first() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([(mut ana, _), (mut jo, _)], shared) = family(&server);
    jo.send("leave", json!({}));
    jo.catch_up();
    let own: Vec<Value> = (0..15).map(|_| ana.ask("host", json!({"mode": "draw"}))["code"].clone()).collect();
    let mut stands = |code: &Value| {
        jo.send("peek", json!({"code": code}));
        jo.until(&["peek", "error"])["type"] == "peek"
    };
    assert!(stands(&shared) && stands(&own[14]));
    assert_eq!(own.iter().filter(|code| stands(code)).count(), 10);
}

#[test]
fn the_host_alone_starts_a_game_frees_seats_and_changes_partners() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let [(mut ana, _), (mut jo, _), (mut li, _)] = ["Ana", "Jo", "Li"].map(|name| server.person(name));
    let code = ana.ask("host", json!({"mode": "teams", "start": "host"}))["code"].clone();
    [&mut jo, &mut li].into_iter().for_each(|guest| _ = guest.ask("join", json!({"code": code})));
    assert_eq!(ana.ask("start", json!({}))["code"], "not_ready");
    ana.ask("fill", json!({"bot": "smart"}));
    for (request, fields) in
        [("start", json!({})), ("free", json!({"seat": 2})), ("swap", json!({"seats": [0, 1]}))]
    {
        assert_has!(jo.ask(request, fields)["detail"], "only the host");
    }
    assert_eq!(ana.ask("free", json!({"seat": 0}))["code"], "bad_request");
    assert_eq!(ana.ask("free", json!({"seat": 3}))["seats"], json!(["Ana", "Jo", "Li", null]));
    assert_eq!(ana.ask("swap", json!({"seats": [1, 2]}))["seats"], json!(["Ana", "Li", "Jo", null]));
    assert_eq!(ana.ask("free", json!({"seat": 1}))["seats"], json!(["Ana", null, "Jo", null]));
    assert_eq!(li.until(&["error"])["code"], "unseated");
    (0..2).for_each(|_| _ = ana.ask("fill", json!({"bot": "greedy"})));
    jo.catch_up();
    assert!(jo.seen.iter().all(|line| line["type"] != "game_start"));
    ana.send("start", json!({}));
    assert_eq!(
        jo.until(&["game_start"])["players"],
        json!(["Ana", "greedy (built-in)", "Jo", "greedy (built-in)"])
    );
    assert_eq!(ana.ask("free", json!({"seat": 2}))["code"], "in_game");
}

#[test]
fn opening_the_link_again_or_coming_back_accepts_no_rematch() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([(mut ana, _), (mut jo, login)], code) = family(&server);
    play_a_game(&mut ana, &mut jo);
    let (mut jo, _) = server.log_in(login);
    assert_eq!(jo.ask("join", json!({"code": code}))["undecided"], json!(["Ana", "Jo"]));
    assert_has!(ana.ask("start", json!({}))["detail"], "waiting for Jo");
    jo.ask("rematch", json!({}));
    assert_eq!(play_a_game(&mut ana, &mut jo)["game"], 2);
}

#[test]
#[cfg(unix)]
fn a_host_in_the_terminal_gets_the_link_arranges_the_seats_and_starts() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--web 127.0.0.1:0");
    let mut ana =
        Terminal::run(&desk, &format!("dekabes join {} --name ana --private --pace 0s", server.address));
    ana.expect(&format!("In a browser: http://{}/#table=", server.web));
    let code = ana.expect("\r").trim().to_owned();
    let (mut jo, _) = server.person("Jean Marie");
    jo.ask("join", json!({"code": code}));
    ana.answer("1 Jean Marie", "start");
    ana.answer("Every seat must be taken", "fill\rfill");
    ana.answer("`start` begins the game", "swap 1");
    ana.answer("two seats' numbers", "swap 1 2");
    ana.answer("2 Jean Marie", "free 3");
    ana.answer("3 (free)", "fill hard");
    ana.answer("`start` begins the game", "start");
    ana.expect("you and Jean Marie against");
    jo.send("resign", json!({}));
    ana.press("resign\ryes\r");
    ana.answer("A rematch?", "yes");
    ana.expect("Waiting for Jean Marie.");
    jo.send("rematch", json!({}));
    ana.expect("Game 2");
}

#[test]
#[cfg(unix)]
fn the_terminal_shows_only_the_chat_that_it_missed_and_the_last_games_sheet() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut host, _) = server.person("host");
    let code =
        host.ask("host", json!({"mode": "block14", "start": "host", "rules": ["max_rounds=1"]}))["code"]
            .clone();
    host.ask("fill", json!({"bot": "random"}));
    host.send("start", json!({}));
    host.play_out();
    host.ask("free", json!({"seat": 1}));
    let mut say = |text: &str| {
        host.send("chat", json!({"text": text}));
        host.until(&["chat"]);
        true
    };
    say("first");
    let proxy = crate::network::Proxy::to(&server);
    let join = format!("dekabes join {} --name jo --table {}", proxy.address, code.as_str().unwrap());
    let mut jo = Terminal::run(&desk, &join);
    jo.answer("<host> first", "score");
    jo.expect("How the last round ended:");
    proxy.keep_out_until(|| say("second"));
    assert!(!jo.expect("<host> second").contains("first"));
}

#[test]
#[cfg(unix)]
fn a_dead_code_is_told_before_a_name_is_asked_for_and_is_no_guess() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([(mut ana, login), _jo], code) = family(&server);
    for number in 0..12 {
        assert_eq!(
            ana.ask("join", json!({"code": format!("2222-2222-2222-22{number:02}")}))["code"],
            "wrong_code"
        );
        assert_eq!(server.log_in(json!({"name": "Jo"})).1["code"], "name_taken");
    }
    assert_eq!(ana.ask("join", json!({"code": code}))["type"], "table");
    ana.send("transfer", login);
    let transfer = ana.until(&["transfer"])["code"].clone();
    assert_eq!(server.log_in(json!({"name": "ana", "code": transfer})).1["type"], "welcome");
    let mut stranger = Terminal::run(&desk, &format!("dekabes join {} --table 2222", server.address));
    let told = stranger.expect(&format!("dekabes join {} --private", server.address));
    assert!(told.contains("no table with that code") && !told.contains("Your name"), "{told}");
}

#[test]
fn a_game_that_everyone_has_left_waits_for_them_all_unless_one_says_to_go_on() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let ([(mut ana, ana_login), (_jo, jo_login)], _) = family(&server);
    ana.send("start", json!({}));
    ana.until(&["round_start"]);
    server.restart(&desk, "KILL", "--grace 1ms");
    let (mut ana, _) = server.log_in(ana_login.clone());
    assert_eq!(ana.until(&["paused"])["paused"], true);
    // That is many times the grace time, after which a stand-in would play.
    std::thread::sleep(std::time::Duration::from_millis(300));
    let _jo = server.log_in(jo_login);
    assert_eq!(ana.until(&["paused", "cover"])["paused"], false);

    server.restart(&desk, "KILL", "");
    let (mut ana, _) = server.log_in(ana_login);
    ana.until(&["paused"]);
    ana.send("start", json!({}));
    assert_eq!(ana.until(&["cover"]), json!({"type": "cover", "seat": 1, "covered": true}));
    assert_eq!(ana.play_out()["game"], 1);
}

#[test]
#[cfg(unix)]
fn whoever_has_sat_longest_stands_in_for_the_host_and_a_watcher_in_the_terminal_can_sit() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([(mut ana, _), (mut jo, _)], code) = family(&server);
    let line =
        format!("dekabes join {} --name Grann --table {} --watch", server.address, code.as_str().unwrap());
    let mut grann = Terminal::run(&desk, &line);
    grann.answer("You are watching", "sit");
    grann.expect("full");
    ana.send("leave", json!({}));
    grann.answer("Jo is the host", "sit");
    while jo.until(&["table"])["seats"][0] != "Grann" {}
    assert_eq!(jo.seen.last().unwrap()["host"], "Jo");
}
