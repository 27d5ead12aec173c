//! Real servers and clients, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::Child;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::assert_has;
use crate::authors::validator;
use crate::docs::examples;
use crate::support::{Desk, PATIENT, Ran, files_in, lines_of_type, parse_lines, wait_for};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(desk: &Desk, flags: &str) -> Self {
        let mut process = desk
            .shell(&format!("exec dekabes serve --listen 127.0.0.1:0 --data db {flags}"))
            .spawn()
            .unwrap();
        let first = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: first.strip_prefix("listening on ").unwrap().to_owned() }
    }

    fn join(&self, desk: &Desk, flags: &str) -> Child {
        desk.shell(&format!("exec dekabes join {} {PATIENT} {flags}", self.address)).spawn().unwrap()
    }

    fn standings(&self, desk: &Desk) -> Vec<Value> {
        desk.run(&format!("ladder {} --json", self.address)).json()["standings"].as_array().unwrap().clone()
    }

    fn connect(&self) -> Raw {
        let socket = TcpStream::connect(&self.address).unwrap();
        socket.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        socket.set_nodelay(true).unwrap();
        Raw { lines: BufReader::new(socket), seen: Vec::new() }
    }

    fn log_in(&self, fields: Value) -> (Raw, Value) {
        let mut client = self.connect();
        client.send("ready", fields);
        let answer = client.until(&["welcome", "error"]);
        (client, answer)
    }

    /// Two clients at the start of a public game of block14, the one whose turn it is first, and that turn.
    fn pair(&self, person: bool) -> ([(Raw, Value); 2], Value) {
        let mut clients = ["ana", "jo"].map(|name| self.log_in(json!({"name": name, "person": person})));
        clients.iter_mut().for_each(|(client, _)| client.send("queue", json!({"mode": "block14"})));
        let seat = clients[0].0.until(&["game_start"])["seat"].clone();
        if clients[0].0.until(&["round_start"])["opener"] != seat {
            clients.reverse();
        }
        let turn = clients[0].0.until(&["turn"]);
        (clients, turn)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// A client that is none of ours.
struct Raw {
    lines: BufReader<TcpStream>,
    seen: Vec<Value>,
}

impl Raw {
    fn write(&mut self, text: impl std::fmt::Display) {
        self.lines.get_mut().write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    fn send(&mut self, kind: &str, mut fields: Value) {
        fields["type"] = kind.into();
        self.write(fields);
    }

    fn until(&mut self, kinds: &[&str]) -> Value {
        loop {
            let message: Value =
                serde_json::from_str(&(&mut self.lines).lines().next().unwrap().unwrap()).unwrap();
            self.seen.push(message.clone());
            if kinds.iter().any(|&kind| message["type"] == kind) {
                return message;
            }
        }
    }

    /// Plays the first legal move until the game is over, and returns the result.
    fn play_out(&mut self) -> Value {
        loop {
            match self.until(&["turn", "result"]) {
                result if result["type"] == "result" => return result,
                turn => self.write(&turn["legal"][0]),
            }
        }
    }
}

fn finish(client: Child) -> String {
    Ran::from(client.wait_with_output().unwrap()).ok()
}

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
    let file = &files_in(desk.path("config/dekabes/tokens"))[0];
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let token = parse_lines(&std::fs::read_to_string(file).unwrap())[0]["token"].clone();
    assert_eq!(desk.run_shell(&format!("grep -r {token} db")).code, 1);

    assert_has!(
        Desk::new().run(&format!("join {} --name aNA", server.address)).refused(),
        "that name is taken"
    );
    assert_eq!(server.log_in(json!({"name": "<b>\u{1b}"})).1["code"], "bad_name");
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
fn friends_pick_partners_and_built_ins_and_play_a_rematch_unrated() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let mut host = server.join(&desk, "--name ana --bot smart --games 2 --private --rule target=1 --fill greedy --fill 3=random --log g.jsonl");
    let mut screen = BufReader::new(host.stdout.take().unwrap());
    let code = (&mut screen).lines().next().unwrap().unwrap().replace("Table code: ", "").to_lowercase();
    (&mut screen).lines().find(|line| line.as_ref().unwrap().contains("3 random")).unwrap().unwrap();
    assert_has!(
        desk.run(&format!("join {} --name jo --table {code} --seat 0", server.address)).refused(),
        "that seat is taken"
    );
    assert_has!(
        desk.run(&format!("join {} --name jo --table 1234", server.address)).refused(),
        "no table with that code"
    );
    finish(server.join(&desk, &format!("--name jo --bot smart --games 2 --table {code} --partner Ana")));
    finish(host);
    let starts = lines_of_type(&desk.read("g.jsonl"), "game_start");
    assert_eq!(starts[1]["players"], json!(["ana", "greedy (built-in)", "jo", "random (built-in)"]));
    assert!(starts[1]["rules"]["target"] == 1 && server.standings(&desk).is_empty());
}

#[test]
fn hosting_again_within_the_grace_time_gives_a_code_that_works() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let host = || {
        let mut host = server.join(&desk, "--name ana --bot smart --private --mode draw");
        let mut screen = BufReader::new(host.stdout.take().unwrap()).lines();
        (screen.next().unwrap().unwrap().replace("Table code: ", ""), host, screen)
    };
    let (old_code, mut first, _) = host();
    first.kill().and_then(|()| first.wait()).unwrap();
    let (code, second, _screen) = host();
    assert_ne!(code, old_code);
    finish(server.join(&desk, &format!("--name jo --bot smart --table {code}")));
    finish(second);
}

#[test]
fn a_person_at_the_prompt_is_told_when_time_runs_out() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s --move-time 3s");
    let line = format!("exec dekabes join {} --name ana --mode block14", server.address);
    let mut client = desk.shell(&line).stdin(std::process::Stdio::piped()).spawn().unwrap();
    let mut screen = BufReader::new(client.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(screen.any(|line| line.contains("Your time has run out")));
    drop(client.stdin.take());
    assert!(screen.any(|line| line.contains("You forfeit (timeout)")));
    finish(client);
}

#[test]
fn a_person_gets_the_repl_without_hint_or_undo() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let screen = desk
        .feed(&format!("join {} --name ana --mode block14", server.address), "hint\nundo\n7-7\nresign\nno\n")
        .ok();
    for part in
        ["There is no `hint`", "There is no `undo`", "is not a tile", "You resign.", "with 0 of 1 won"]
    {
        assert_has!(screen, part);
    }
    assert_has!(desk.run(&format!("ladder {}", server.address)).ok(), "1. ana   person");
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
fn the_transcript_has_the_true_reason_when_a_clients_bot_fails() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    for (bot, reason) in [("crashes.sh exits", "crash"), ("illegal.sh pass", "illegal_move")] {
        let flags = format!("--name a --bot 'fixtures/bots/{bot}' --games 1 --mode block14 --log {reason}");
        finish(server.join(&desk, &flags));
        assert_eq!(lines_of_type(&desk.read(reason), "forfeit")[0]["reason"], reason);
    }
}

#[test]
fn online_traffic_fits_the_schema() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let [from_server, to_server] = ["from-server", "to-server"].map(|lines| validator(&desk, lines));
    let mut client = server.connect();
    for request in parse_lines(&examples("protocol.md", "json client").concat()) {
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
fn the_client_reconnects_by_itself() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (proxy, links) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Vec::new())));
    let (address, target, accepted) =
        (proxy.local_addr().unwrap(), server.address.clone(), Arc::clone(&links));
    std::thread::spawn(move || {
        for near in proxy.incoming().flatten() {
            let far = TcpStream::connect(&target).unwrap();
            for (mut from, mut to) in
                [(&near, &far), (&far, &near)].map(|(a, b)| (a.try_clone().unwrap(), b.try_clone().unwrap()))
            {
                to.set_nodelay(true).unwrap();
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
            accepted.lock().unwrap().push([near, far]);
        }
    });
    let bot = desk
        .shell(&format!("exec dekabes join {address} --name bot --bot greedy --games 1 --mode block14"))
        .spawn()
        .unwrap();
    let (mut rival, _) = server.log_in(json!({"name": "ana"}));
    rival.send("queue", json!({"mode": "block14"}));
    let turn = rival.until(&["turn"]);
    links.lock().unwrap()[0].iter().for_each(|link| link.shutdown(Shutdown::Both).unwrap());
    rival.write(&turn["legal"][0]);
    assert!(!rival.play_out()["transcript"].as_str().unwrap().contains("forfeit"));
    assert_has!(finish(bot), "You have your seat back");
}

#[test]
fn bad_clients_meet_limits_and_stall_nobody() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s --max-new-accounts 3");
    let mut babbler = server.connect();
    babbler.write("x".repeat(5000));
    assert_has!(babbler.until(&["error"])["detail"], "at most 4096 bytes");

    let (mut guesser, _) = server.log_in(json!({"name": "guesser"}));
    let codes: Vec<Value> = (0..11)
        .map(|guess| {
            guesser.send("join", json!({"code": guess.to_string()}));
            guesser.until(&["error"])["code"].clone()
        })
        .collect();
    assert_eq!(codes[9..], ["wrong_code", "limit"]);
    assert_eq!(server.log_in(json!({"name": "guesser", "token": "1234"})).1["code"], "limit");

    let (mut deaf, _) = server.log_in(json!({"name": "deaf"}));
    deaf.write(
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
    assert_has!(Desk::new().run("serve --listen 0.0.0.0:0 --data /dev/null/db").refused(), "or --insecure");
}

#[test]
fn a_released_database_and_token_open_and_a_newer_database_is_refused() {
    let desk = Desk::new();
    let mut database = std::fs::read(desk.path("fixtures/released/server-1.sqlite")).unwrap();
    desk.write("db/dekabes.sqlite", &database);
    desk.run_shell("mkdir -p config/dekabes && cp -r fixtures/released/tokens-1 config/dekabes/tokens").ok();
    let server = Server::start(&desk, "");
    assert_eq!(server.standings(&desk)[0]["name"], "ana");
    let games = desk.run(&format!("ladder {} --name ana --log -", server.address)).ok();
    assert_has!(desk.feed("verify -", games).ok(), "1 game");
    // That byte is the low one of SQLite's `user_version`.
    database[63] = 2;
    desk.write("newer/dekabes.sqlite", database);
    assert_has!(desk.run("serve --listen 127.0.0.1:0 --data newer").refused(), "has schema 2");
}

#[test]
fn the_protocols_example_visit_is_real() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let mut client = server.connect();
    client.write(examples("protocol.md", "json client").concat());
    for example in parse_lines(&examples("protocol.md", "json server").concat()) {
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
