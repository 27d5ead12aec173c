//! `serve`, mostly with clients that speak the protocol directly.

use std::io::Read;

use serde_json::json;

use crate::assert_has;
use crate::authors::validator;
use crate::docs::examples;
use crate::network::{Server, finish};
use crate::support::{Desk, files_in, lines_of_type, parse_lines, signal, wait_for};
use crate::system::CONFIG;

#[test]
fn bots_meet_at_public_tables_and_everything_survives_sigkill() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let bots =
        [("a", "smart"), ("b", "scripts/blocker.rhai"), ("c", "'dekabes bot random'"), ("Dédé", "greedy")];
    let clients = bots.map(|(name, bot)| {
        server.join(&desk, &format!("--name {name} --bot {bot} --games 3 --log {name}.jsonl"))
    });
    clients.into_iter().for_each(|client| assert_has!(finish(client), "of 3 won"));
    let (_unfinished, _) = server.pair(false);
    let standings = server.standings(&desk);
    assert!(standings.len() == 4 && standings.iter().all(|it| it["games"] == 3 && it["bot"] == true));
    assert_eq!(standings.iter().map(|it| it["wins"].as_u64().unwrap()).sum::<u64>(), 6);
    assert_has!(desk.run("serve --listen 127.0.0.1:0 --data db").refused(), "another dekabes is serving");

    drop(server);
    let server = Server::start(&desk, "");
    assert_eq!(server.standings(&desk), standings);
    let fetched = desk.run(&format!("ladder {} --name DÉDÉ --log -", server.address)).ok();
    assert!(fetched == desk.read("a.jsonl") && !fetched.contains("seed") && !fetched.contains("forfeit"));
    assert_has!(desk.feed("verify -", fetched).ok(), "3 games");
}

#[test]
fn a_name_belongs_to_its_token() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    finish(server.join(&desk, "--name Ana --bot greedy --games 1 --mode three --log g.jsonl"));
    assert_has!(desk.read("g.jsonl"), "smart (built-in)");
    let file = &files_in(desk.path(&format!("{CONFIG}/tokens")))[0];
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    let token = parse_lines(&std::fs::read_to_string(file).unwrap())[0]["token"].clone();
    assert!(!crate::league::all_text(&desk, "db").contains(token.as_str().unwrap()));

    assert_has!(
        Desk::new().run(&format!("join {} --name aNA", server.address)).refused(),
        "that name is taken"
    );
    assert_eq!(server.log_in(json!({"name": "<b>\u{1b}"})).1["code"], "bad_name");
    // Asking for a name that is taken is not a guess, and a short token is not accepted for a new one.
    (0..11).for_each(|_| assert_eq!(server.log_in(json!({"name": "ana"})).1["code"], "name_taken"));
    assert_eq!(server.log_in(json!({"name": "jo", "token": "1234"})).1["token"].as_str().unwrap().len(), 64);
    let (mut first, _) = server.log_in(json!({"name": "ana", "token": token}));
    assert_eq!(server.log_in(json!({"name": "ANA", "token": token})).1["name"], "Ana");
    assert_eq!(first.until(&["error"])["code"], "replaced");
}

#[test]
fn a_client_is_sent_only_its_own_view() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let (mut client, _) = server.log_in(json!({"name": "ana"}));
    client.send("queue", json!({"mode": "draw"}));
    let transcript = client.play_out()["transcript"].as_str().unwrap().to_owned();
    let of_type = |kind: &'static str| client.seen.iter().filter(move |it| it["type"] == kind);
    let seat = of_type("game_start").next().unwrap()["seat"].clone();
    for (sent, dealt) in of_type("round_start").zip(lines_of_type(&transcript, "round_start")) {
        assert_eq!(sent["hand"], dealt["hands"][seat.as_u64().unwrap() as usize]);
        assert!(sent.get("hands").is_none() && sent.get("boneyard").is_none());
    }
    assert!(
        of_type("draw").all(|draw| draw.get("tile").is_some() == (draw["seat"] == seat))
            && of_type("turn").count() > 0
    );
}

#[test]
fn an_illegal_move_is_explained_to_a_person_and_forfeits_for_a_bot() {
    for (person, answer) in [(true, "rejected"), (false, "forfeit")] {
        let desk = Desk::new();
        let server = Server::start(&desk, "");
        let ([(mut mover, _), _other], turn) = server.pair(person);
        mover.write(json!({"tile": [0, 0]}));
        assert_eq!(mover.until(&["rejected", "forfeit"])["type"], answer);
        if person {
            mover.write(&turn["legal"][0]);
            assert_eq!(mover.until(&["play", "forfeit"])["tile"], json!([6, 6]));
        }
    }
}

#[test]
fn online_traffic_fits_the_schema() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let [from_server, to_server] = ["from-server", "to-server"].map(|lines| validator(&desk, lines));
    let mut client = server.connect();
    for request in parse_lines(&examples("docs/server.md", "json client").concat()) {
        assert!(to_server(&request), "{request}");
        client.write(request);
    }
    client.send("rematch", json!({}));
    client.play_out();
    client.seen.iter().for_each(|line| assert!(from_server(line), "{line}"));
    assert!(!from_server(&json!({"type": "welcome"})) && !to_server(&json!({"type": "queue", "mode": "x"})));
}

#[test]
fn a_returning_player_gets_the_seat_and_the_round_back() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([(mover, welcome), _other], turn) = server.pair(true);
    drop(mover);
    let (mut back, again) = server.log_in(welcome);
    assert_eq!(again["place"], "game");
    assert_eq!(
        (&back.until(&["round_start"])["hand"], &back.until(&["turn"])["legal"]),
        (&turn["hand"], &turn["legal"])
    );
}

#[test]
fn staying_away_or_silent_forfeits() {
    for (flags, reason) in [("--grace 100ms", "disconnect"), ("--move-time 100ms", "timeout")] {
        let desk = Desk::new();
        let server = Server::start(&desk, flags);
        let ([(mover, _), (mut other, _)], _) = server.pair(true);
        let _connected = (reason == "timeout").then_some(mover);
        assert_eq!(other.until(&["forfeit"])["reason"], reason);
        assert_eq!(other.until(&["result"])["standing"]["wins"], 1);
    }
}

#[test]
fn bad_clients_meet_limits_and_stall_nobody() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s --max-new-accounts 3");
    let mut long_line = server.connect();
    long_line.write("x".repeat(5000));
    assert_has!(long_line.until(&["error"])["detail"], "at most 4096 bytes");

    server.log_in(json!({"name": "guessed"}));
    let guess =
        |guess: u32| server.log_in(json!({"name": "guessed", "token": guess.to_string()})).1["code"].clone();
    assert_eq!(Vec::from_iter((0..11).map(guess))[9..], ["name_taken", "limit"]);

    let (mut slow_reader, _) = server.log_in(json!({"name": "slow_reader"}));
    slow_reader.write(
        format!("{}\n", json!({"type": "ladder"})).repeat(1000) + r#"{"type":"queue","mode":"teams"}"#,
    );
    finish(server.join(&desk, "--name good --bot smart --games 2 --mode draw"));
    assert_has!(server.log_in(json!({"name": "fourth"})).1["detail"], "at most 3 new accounts");
}

#[test]
fn connections_are_limited_and_idle_ones_closed() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--max-connections 1");
    let _first = server.log_in(json!({"name": "ana"}));
    assert_has!(server.connect().until(&["error"])["detail"], "at most 1 connections");
    drop(server);
    let mut idler = Server::start(&desk, "--idle-time 50ms");
    let mut client = idler.connect();
    assert_eq!(client.until(&["error"])["code"], "idle");
    wait_for(|| client.lines.read(&mut [0]).unwrap() == 0);
    assert!(idler.process.try_wait().unwrap().is_none());
}

#[test]
fn waiting_for_a_game_is_not_idleness() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--idle-time 2s");
    let mut waiting = ["queue", "host"].map(|request| {
        let mut client = server.connect();
        client.write(format!(
            "{}\n{}",
            json!({"type": "ready", "name": request}),
            json!({"type": request, "mode": "draw"})
        ));
        client.until(&["queued", "table"]);
        client
    });
    assert_eq!(server.connect().until(&["error"])["code"], "idle");
    for client in &mut waiting {
        client.send("ladder", json!({}));
        assert_eq!(client.until(&["ladder", "error"])["type"], "ladder");
    }
}

#[test]
fn tls_works_and_an_untrusted_certificate_does_not() {
    let desk = Desk::new();
    for name in ["own", "other"] {
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        desk.write(&format!("{name}.pem"), made.cert.pem());
        desk.write(&format!("{name}.key"), made.signing_key.serialize_pem());
    }
    assert_has!(
        desk.run("serve --listen 127.0.0.1:0 --tls-cert own.pem --tls-key other.key").refused(),
        "cannot use own.pem"
    );
    let server = Server::start(&desk, "--tls-cert own.pem --tls-key own.key --fill-after 0s");
    assert_has!(finish(server.join(&desk, "--name ana --bot smart --games 1 --tls-ca own.pem")), "of 1 won");
    for (flags, advice) in [("--tls-ca other.pem", "is not trusted"), ("", "add --tls")] {
        let ran = desk.run(&format!("ladder {} {flags}", server.address));
        assert!(ran.code == 1 && ran.stderr.contains(advice), "{ran:?}");
    }
}

#[test]
fn listening_beyond_loopback_needs_tls_or_insecure() {
    // The data folder cannot be made, so this could not listen even if the guard failed.
    let desk = Desk::new();
    desk.write("file", "");
    assert_has!(desk.run("serve --listen 0.0.0.0:0 --data file/db").refused(), "or --insecure");
}

#[test]
fn a_released_database_and_token_open_and_a_newer_database_is_refused() {
    let desk = Desk::new();
    let mut database = std::fs::read(desk.path("fixtures/released/server-1.sqlite")).unwrap();
    desk.write("db/dekabes.sqlite", &database);
    desk.copy("fixtures/released/tokens-1", &format!("{CONFIG}/tokens"));
    let server = Server::start(&desk, "");
    assert_eq!(server.standings(&desk)[0]["name"], "ana");
    let games = desk.run(&format!("ladder {} --name ana --log -", server.address)).ok();
    assert_has!(desk.feed("verify -", games).ok(), "1 game");
    // That byte is the low one of SQLite's `user_version`.
    database[63] = 3;
    desk.write("newer/dekabes.sqlite", database);
    assert_has!(desk.run("serve --listen 127.0.0.1:0 --data newer").refused(), "has schema 3");
}

#[test]
fn the_protocols_example_visit_is_real() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let mut client = server.connect();
    client.write(examples("docs/server.md", "json client").concat());
    for example in parse_lines(&examples("docs/server.md", "json server").concat()) {
        let mut real = client.until(&[example["type"].as_str().unwrap()]);
        example
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, value)| *value == "...")
            .for_each(|(field, elided)| real[field] = elided.clone());
        assert_eq!(real, example);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn games_that_wait_for_a_player_hold_no_thread() {
    const GAMES: usize = 100;
    let desk = Desk::new();
    let server =
        Server::start(&desk, "--max-connections 999 --max-new-accounts 999 --move-time 1h --fill-after 0s");
    let threads = || files_in(format!("/proc/{}/task", server.process.id())).len();
    let open_game = |number: usize| {
        let (mut client, _) = server.log_in(json!({"name": format!("p{number}"), "person": true}));
        client.send("queue", json!({"mode": "block14"}));
        client.until(&["turn"]);
        client
    };
    let (_first, before) = (open_game(0), threads());
    let _others: Vec<_> = (1..GAMES).map(open_game).collect();
    assert!(threads() < before + GAMES / 4, "{before} threads became {}", threads());
}

#[test]
fn others_play_while_experts_search_and_ctrl_c_stops_the_server() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "--fill-after 0s");
    let (mut host, _) = server.log_in(json!({"name": "host"}));
    host.send("host", json!({"mode": "cutthroat", "rules": ["target=20"]}));
    (0..3).for_each(|_| host.send("fill", json!({"bot": "expert"})));
    host.until(&["turn"]);
    host.send("resign", json!({}));
    host.until(&["forfeit"]);
    host.until(&["play"]);
    assert_has!(finish(server.join(&desk, "--name ana --bot greedy --games 1 --mode draw")), "of 1 won");
    signal(&server.process, "INT");
    assert_eq!(server.process.wait().unwrap().code(), Some(130));
}
