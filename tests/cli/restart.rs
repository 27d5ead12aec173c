//! A server that is stopped or killed, and started again on the same data.

use std::io::Write;

use dekabes::BotRng;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::assert_has;
use crate::network::{Peer, Proxy, Server, finish};
use crate::support::{Desk, PATIENT, lines_of_type, parse_lines, signal, wait_for};
#[cfg(unix)]
use crate::terminal::Terminal;

const EVENTS: [&str; 7] = ["game_start", "round_start", "play", "draw", "pass", "forfeit", "round_end"];

/// A client that plays one game, over as many connections as it takes.
struct Survivor {
    login: Value,
    told: Vec<Value>,
    transcript: Option<String>,
}

impl Survivor {
    /// Plays until it has the result, or the server is gone. `on_news` is called after each event that is new to it.
    fn play(&mut self, mut client: Peer, mut on_news: impl FnMut()) {
        let mut events = 0;
        while self.transcript.is_none()
            && let Some(message) = client.try_to_receive()
        {
            match message["type"].as_str().unwrap() {
                "turn" => {
                    assert_eq!(events, self.told.len(), "an event that it was told of is lost");
                    let _ = writeln!(client.lines.get_mut(), "{}", message["legal"][0]);
                }
                "result" => self.transcript = Some(message["transcript"].as_str().unwrap().to_owned()),
                kind if EVENTS.contains(&kind) => {
                    if events == self.told.len() {
                        self.told.push(message.clone());
                        on_news();
                    }
                    assert_eq!(message, self.told[events]);
                    events += 1;
                }
                _ => {}
            }
        }
    }

    fn come_back(&mut self, server: &Server) -> Peer {
        self.login["game"] = json!(1);
        let (client, welcome) = server.log_in(self.login.clone());
        match welcome["missed"]["transcript"].as_str() {
            Some(transcript) => self.transcript = Some(transcript.to_owned()),
            None => assert_eq!(welcome["place"], "game"),
        }
        client
    }
}

#[test]
fn a_kill_at_any_point_loses_no_move_that_a_player_was_told_of() {
    let mut kills = 0;
    for (seed, mode) in (1..).zip(["draw", "three", "teams", "block14"]) {
        let mut random = BotRng::new(seed);
        let desk = Desk::new();
        let mut server = Server::start(&desk, "");
        let [(mut host, host_login), (mut guest, guest_login)] =
            ["ana", "jo"].map(|name| server.person(name));
        let table = host.ask("host", json!({"mode": mode, "rules": ["target=20", "max_rounds=5"]}));
        (2..table["seats"].as_array().unwrap().len())
            .for_each(|_| _ = host.ask("fill", json!({"bot": "random"})));
        guest.send("join", json!({"code": table["code"]}));
        let mut survivors =
            [host_login, guest_login].map(|login| Survivor { login, told: Vec::new(), transcript: None });
        let mut clients = [host, guest];
        loop {
            let mut events_left = random.rand_below(30);
            let stop = if random.rand_below(4) == 0 { "TERM" } else { "KILL" };
            let ([first, second], [its_client, other_client]) = (survivors.each_mut(), clients);
            std::thread::scope(|scope| {
                scope.spawn(|| second.play(other_client, || {}));
                first.play(its_client, || match events_left.checked_sub(1) {
                    Some(left) => events_left = left,
                    None => signal(&server.process, stop),
                });
            });
            if survivors.iter().all(|it| it.transcript.is_some()) {
                break;
            }
            server.restart(&desk, "KILL", "");
            kills += 1;
            clients = survivors.each_mut().map(|it| it.come_back(&server));
        }
        let transcript = survivors[0].transcript.clone().unwrap();
        assert_has!(desk.feed("verify -", &transcript).ok(), "1 game");
        assert!(!transcript.contains("forfeit") && !transcript.contains("covered"));
        for Survivor { told, transcript: its_own, .. } in &survivors {
            let plays: Vec<Value> = told.iter().filter(|it| it["type"] == "play").cloned().collect();
            assert!(
                lines_of_type(&transcript, "play").starts_with(&plays)
                    && *its_own == Some(transcript.clone())
            );
        }
    }
    assert!(kills > 4, "{kills}");
}

#[test]
fn a_rated_game_goes_on_at_the_same_turn_and_no_time_runs_until_someone_is_back() {
    for stop in ["TERM", "KILL"] {
        let desk = Desk::new();
        let mut server = Server::start(&desk, "");
        let ([(_mover, mover_login), (_other, other_login)], turn) = server.pair(true);
        server.restart(&desk, stop, "--grace 1ms");
        // If the grace time ran, this would be plenty for a forfeit.
        std::thread::sleep(std::time::Duration::from_millis(300));
        server.restart(&desk, stop, "");
        let (mut mover, welcome) = server.log_in(mover_login);
        assert_eq!(welcome["place"], "game");
        assert_eq!(mover.until(&["presence"])["connected"], false);
        let again = mover.until(&["turn"]);
        assert!(["id", "hand", "legal", "seed"].iter().all(|field| again[field] == turn[field]), "{again}");
        let (mut other, _) = server.log_in(other_login);
        mover.send("resign", json!({}));
        assert_eq!(other.until(&["result"])["standing"]["wins"], 1);
    }
}

#[test]
fn our_own_bots_play_on_through_a_restart() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let proxy = Proxy::to(&server);
    let waits = r#"touch("asked"); while !exists("restarted") { sleep(0.01) }"#;
    desk.write_program("bot", &format!("greet(); while next_turn() {{ {waits} answer() }}"));
    let clients = [("ana", "./bot"), ("jo", "greedy")].map(|(name, bot)| {
        desk.start(&format!(
            "join {} --name {name} --bot {bot} --games 1 --mode block14 {PATIENT}",
            proxy.address
        ))
    });
    wait_for(|| desk.path("asked").exists());
    server.restart(&desk, "KILL", "");
    proxy.turn_to(&server);
    desk.write("restarted", "");
    for shown in clients.map(finish) {
        assert!(shown.contains("Game 1: ") && !shown.contains("forfeit"), "{shown}");
    }
}

#[test]
#[cfg(unix)]
fn our_own_clients_play_on_through_a_restart() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let proxy = Proxy::to(&server);
    let line =
        format!("join {} --name bot --bot greedy --games 1 --mode block14 --log g {PATIENT}", proxy.address);
    let bot = desk.start(&line);
    let mut ana =
        Terminal::run(&desk, &format!("dekabes join {} --name ana --mode block14 --pace 0s", proxy.address));
    ana.expect("Your turn.");
    server.restart(&desk, "KILL", "");
    proxy.turn_to(&server);
    ana.expect("You have your seat back.");
    ana.answer("Your turn.", "resign\ryes");
    assert_has!(finish(bot), "Game 1: won.");
    assert_eq!(lines_of_type(&desk.read("g"), "forfeit")[0]["reason"], "resigned");
}

#[test]
fn after_a_clean_stop_the_one_file_has_the_game_and_only_its_owner_can_read_it() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let ([(mut mover, login), _other], turn) = server.pair(true);
    mover.write(&turn["legal"][0]);
    mover.until(&["play"]);
    #[cfg(unix)]
    for file in ["db/dekabes.sqlite", "db/dekabes.sqlite-wal", "db/journal-1.jsonl"] {
        use std::os::unix::fs::PermissionsExt;
        wait_for(|| desk.path(file).metadata().is_ok_and(|it| it.permissions().mode() & 0o777 == 0o600));
    }
    signal(&server.process, "TERM");
    server.process.wait().unwrap();
    let elsewhere = Desk::new();
    elsewhere.write("db/dekabes.sqlite", std::fs::read(desk.path("db/dekabes.sqlite")).unwrap());
    let moved = Server::start(&elsewhere, "");
    assert_eq!(moved.log_in(login).0.until(&["play"])["tile"], turn["legal"][0]["tile"]);
}

#[test]
fn a_kill_between_storing_a_result_and_telling_it_counts_the_game_once() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let (mut ana, login) = server.person("ana");
    ana.ask("host", json!({"mode": "block14"}));
    ana.send("fill", json!({"bot": "random"}));
    ana.until(&["turn"]);
    signal(&server.process, "TERM");
    server.process.wait().unwrap();
    desk.copy("db/dekabes.sqlite", "before");
    server = Server::start(&desk, "");
    let (mut ana, _) = server.log_in(login.clone());
    ana.send("resign", json!({}));
    let result = ana.until(&["result"]);
    drop(server);
    // This is the state before the game's end, with only its result added.
    desk.remove("db");
    desk.copy("before", "db/dekabes.sqlite");
    let insert = "INSERT INTO games (id, mode, is_rated, transcript) VALUES (1, 'block14', false, ?1)";
    Connection::open(desk.path("db/dekabes.sqlite"))
        .unwrap()
        .execute(insert, [result["transcript"].as_str()])
        .unwrap();
    let mut server = Server::start(&desk, "");
    assert_eq!(server.log_in(login.clone()).1["missed"]["transcript"], result["transcript"]);
    server.restart(&desk, "KILL", "");
    assert_eq!(server.log_in(login).1["table"]["tally"], json!([0, 1]));
}

#[test]
fn the_first_schema_is_migrated_and_its_name_can_sit_at_a_table_that_lasts() {
    let desk = Desk::new();
    desk.write("db/dekabes.sqlite", std::fs::read(desk.path("fixtures/released/server-1.sqlite")).unwrap());
    let token = &parse_lines(&desk.read("fixtures/released/tokens-1/ana@localhost@62b6080beae83c9a.json"))[0]
        ["token"];
    let login = json!({"name": "Ana", "token": token, "person": true});
    let mut server = Server::start(&desk, "");
    let standings = server.standings(&desk);
    let (mut ana, _) = server.log_in(login.clone());
    ana.ask("host", json!({"mode": "draw"}));
    ana.send("fill", json!({"bot": "smart"}));
    let hand = ana.until(&["round_start"])["hand"].clone();
    server.restart(&desk, "KILL", "");
    let (mut ana, _) = server.log_in(login);
    assert_eq!(
        (&ana.until(&["game_start"])["game"], &ana.until(&["round_start"])["hand"]),
        (&json!(2), &hand)
    );
    assert!(server.standings(&desk) == standings && standings[0]["games"] == 1);
}

#[test]
fn a_released_table_and_its_game_open_with_their_journal_even_if_its_end_is_torn() {
    let desk = Desk::new();
    desk.copy("fixtures/released/server-2", "db");
    desk.append("db/journal-1.jsonl", r#"[{"move":{"ga"#);
    let used_now = "UPDATE tables SET state = json_set(state, '$.used_ms', unixepoch() * 1000)";
    Connection::open(desk.path("db/dekabes.sqlite")).unwrap().execute(used_now, []).unwrap();
    let expected: Value = serde_json::from_str(&desk.read("db/expected.json")).unwrap();
    let server = Server::start(&desk, "");
    let (mut client, welcome) = server.log_in(expected["login"].clone());
    assert_eq!(welcome["table"]["tally"], json!([0, 1]));
    let turn = client.until(&["turn"]);
    assert!(["hand", "history"].iter().all(|field| turn[field] == expected[field]), "{turn}");
    client.catch_up();
    assert!(client.seen.iter().any(|it| it["text"] == "Bonjou tout moun"));
}

#[test]
fn damaged_data_is_named_and_kept() {
    let sql = |statement: &'static str| {
        move |desk: &Desk| {
            Connection::open(desk.path("db/dekabes.sqlite")).unwrap().execute(statement, []).unwrap();
        }
    };
    let journal = "db/journal-1.jsonl";
    type Damage<'a> = &'a dyn Fn(&Desk);
    let damages: [(Damage, &str); 4] = [
        (&|desk| desk.write(journal, format!("x{}", desk.read(journal))), "journal-1.older.jsonl is damaged"),
        (&|desk| desk.write("db/dekabes.sqlite", ""), "its database is missing or empty"),
        (&sql("UPDATE chat SET line = 'x'"), "DELETE FROM chat WHERE code = "),
        (&sql("UPDATE live_games SET setup = '{}'"), "DELETE FROM live_games WHERE id = 2"),
    ];
    for (damage, told) in damages {
        let desk = Desk::new();
        desk.copy("fixtures/released/server-2", "db");
        damage(&desk);
        for _ in 0..2 {
            assert_has!(desk.run("serve --listen 127.0.0.1:0 --data db").refused(), told);
        }
    }
}

#[test]
fn a_damaged_move_is_asked_for_again_and_costs_nobody_the_game() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let ([(mut mover, login), _other], turn) = server.pair(true);
    mover.write(&turn["legal"][0]);
    mover.until(&["play"]);
    signal(&server.process, "TERM");
    server.process.wait().unwrap();
    let others = [[0, 0], [1, 0], [1, 1], [2, 0], [2, 1]].map(|tile| json!(tile));
    let answer = json!({"play": [others.iter().find(|&tile| *tile != turn["legal"][0]["tile"]), "left"]});
    let database = Connection::open(desk.path("db/dekabes.sqlite")).unwrap();
    assert_eq!(database.execute("UPDATE live_moves SET answer = ?1", [answer.to_string()]), Ok(1));
    let server = Server::start(&desk, "");
    assert_eq!(server.log_in(login).0.until(&["turn", "forfeit"])["id"], turn["id"]);
}
