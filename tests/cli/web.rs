//! What `--web` serves, to whom, and within which limits.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;

use hyper_tungstenite::tungstenite::client::IntoClientRequest;
use hyper_tungstenite::tungstenite::{self, Error, HandshakeError, Message, WebSocket};
use serde_json::{Value, json};

use crate::assert_has;
use crate::authors::validator;
use crate::docs::examples;
use crate::hosting::documented;
use crate::network::Server;
use crate::support::{Desk, PROJECT, lines_of_type, parse_lines, signal, wait_for};

const WEB: &str = "--web 127.0.0.1:0";

fn dial(address: &str) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
    stream.set_nodelay(true).unwrap();
    stream
}

/// The whole answer to a request's first line and headers.
fn fetch(address: &str, request: &str, headers: &str) -> String {
    let (mut stream, mut answer) = (dial(address), String::new());
    stream
        .write_all(format!("{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").as_bytes())
        .unwrap();
    // A request that is refused before all of it is read ends in a reset.
    let _ = stream.read_to_string(&mut answer);
    answer
}

/// A connection that is kept alive for as long as the server lets it be.
struct Browser(BufReader<TcpStream>);

impl Browser {
    fn new(address: &str) -> Self {
        Self(BufReader::new(dial(address)))
    }

    /// The answer's head and its body. Each of the `headers` has its line end.
    fn get(&mut self, path: &str, headers: &str) -> (String, Vec<u8>) {
        write!(self.0.get_mut(), "GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n").unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert!(self.0.read_line(&mut head).unwrap() > 0, "the connection was closed");
        }
        let mut body = vec![0; header(&head, "content-length").map_or(0, |it| it.parse().unwrap())];
        self.0.read_exact(&mut body).unwrap();
        (head, body)
    }
}

fn header<'a>(head: &'a str, name: &str) -> Option<&'a str> {
    head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

struct Socket(WebSocket<TcpStream>);

impl Socket {
    /// The error is the HTTP status.
    fn open(address: &str, query: &str, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let mut request = format!("ws://{address}/ws{query}").into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        match tungstenite::client(request, dial(address)) {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
            Err(other) => panic!("{other}"),
        }
    }

    fn send(&mut self, message: &Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    fn receive(&mut self) -> Value {
        let read = || serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap();
        std::iter::repeat_with(read).find(|message: &Value| message["type"] != "ping").unwrap()
    }

    /// The answer to the first message after `hello`.
    fn greet(&mut self, message: &Value) -> Value {
        assert_eq!(self.receive()["type"], "hello");
        self.send(message);
        self.receive()
    }

    /// Plays the first legal move until the game is over, and returns every message.
    fn play_out(&mut self) -> Vec<Value> {
        let mut seen: Vec<Value> = Vec::new();
        while seen.last().is_none_or(|last| last["type"] != "result") {
            let message = self.receive();
            if message["type"] == "turn" {
                let mut reply = message["legal"][0].clone();
                (reply["type"], reply["id"]) = (json!("play"), message["id"].clone());
                self.send(&reply);
            }
            seen.push(message);
        }
        seen
    }
}

fn ready(name: &str) -> Value {
    json!({"type": "ready", "name": name, "person": true})
}

fn against_built_ins(server: &Server, query: &str, name: &str, mode: &str, bots: usize) -> Vec<Value> {
    let mut socket = Socket::open(&server.web, query, &[]).unwrap();
    socket.greet(&ready(name));
    socket.send(&json!({"type": "host", "mode": mode, "rules": ["max_rounds=3"]}));
    (0..bots).for_each(|_| socket.send(&json!({"type": "fill", "bot": "greedy"})));
    socket.play_out()
}

#[test]
fn every_file_is_in_the_binary_and_comes_with_a_strict_policy() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    let get = |path: &str| fetch(&server.web, &format!("GET {path}"), "Host: localhost");
    for path in ["/", "/live.js", "/live.css", "/replay", "/replay.js", "/replay.css"] {
        let answer = get(path);
        assert!(answer.starts_with("HTTP/1.1 200"), "{path}");
        assert_has!(
            answer,
            "content-security-policy: default-src 'none'; script-src 'self'; style-src 'self';"
        );
        assert_has!(answer, "frame-ancestors 'none'");
        let rest = answer.replace("http://www.w3.org/2000/svg", "");
        assert!(["unsafe-", "http://", "https://"].iter().all(|it| !rest.contains(it)), "{path}");
    }
    for path in ["/db/dekabes.sqlite", "/../Cargo.toml", "/ws"] {
        assert!(get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(fetch(&server.web, "POST /", "Host: localhost").starts_with("HTTP/1.1 405"));
    let long = format!("Host: localhost\r\nCookie: {}", "x".repeat(40_000));
    assert!(!fetch(&server.web, "GET /", &long).starts_with("HTTP/1.1 200"));
}

#[test]
fn one_connection_gets_each_file_compressed_and_then_only_word_that_it_is_unchanged() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    let mut browser = Browser::new(&server.web);
    let mut tags = HashSet::new();
    for path in ["/", "/?lang=ht", "/live.js", "/live.css", "/replay", "/replay.js", "/replay.css"] {
        let (head, plain) = browser.get(path, "Accept-Encoding: br, gzip;q=0\r\n");
        assert_eq!(header(&head, "content-encoding"), None);
        assert_eq!(header(&head, "vary"), Some("accept-encoding, accept-language"));
        let tag = header(&head, "etag").unwrap().to_owned();

        let (head, gzipped) = browser.get(path, "Accept-Encoding: br, gzip\r\nIf-None-Match: \"old\"\r\n");
        assert_eq!(header(&head, "content-encoding"), Some("gzip"));
        let mut unzipped = Vec::new();
        flate2::read::GzDecoder::new(&gzipped[..]).read_to_end(&mut unzipped).unwrap();
        assert!(unzipped == plain && gzipped.len() < plain.len() / 2, "{path}");

        let (head, _) = browser.get(path, &format!("If-None-Match: \"old\", {tag}\r\n"));
        assert!(head.starts_with("HTTP/1.1 304"), "{head}");
        assert!(tags.insert(tag), "{path} has the tag of another file");
    }
    // Each request is judged by itself.
    assert!(browser.get("/", "Origin: http://other.example\r\n").0.starts_with("HTTP/1.1 403"));
}

#[test]
fn idle_connections_take_at_most_a_quarter_of_the_limit_and_a_proxy_has_none() {
    let desk = Desk::new();
    let is_closed = |browser: &mut Browser| header(&browser.get("/", "").0, "connection") == Some("close");
    let server = Server::start(&desk, &format!("{WEB} --max-connections 8"));
    let mut household = Vec::new();
    for nth in 1..=4 {
        let mut browser = Browser::new(&server.web);
        assert_eq!(is_closed(&mut browser), nth > 2);
        household.push(browser);
    }
    let desk = Desk::new();
    let server = Server::start(&desk, &format!("{WEB} --proxy 127.0.0.1"));
    assert!(is_closed(&mut Browser::new(&server.web)));
}

#[test]
fn the_page_is_in_the_language_that_is_asked_for_or_else_the_browsers() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    for (path, accepted, language) in
        [("/", "es, fr-CA;q=0.8, en;q=0.5", "fr"), ("/?lang=ht", "fr", "ht"), ("/?lang=xx", "de", "en")]
    {
        let headers = format!("Host: localhost\r\nAccept-Language: {accepted}");
        assert_has!(
            fetch(&server.web, &format!("GET {path}"), &headers),
            format!("<html lang=\"{language}\">")
        );
    }
}

#[test]
fn a_page_of_another_site_is_refused() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    let refusal = |headers: &[(&'static str, &str)]| Socket::open(&server.web, "", headers).err();
    assert_eq!(refusal(&[("origin", &format!("http://{}", server.web))]), None);
    for origin in ["http://other.example", "http://127.0.0.1:1", "null"] {
        assert_eq!(refusal(&[("origin", origin)]), Some(403));
    }
    // This is what a page sends once its site's name has been pointed at 127.0.0.1.
    assert_eq!(refusal(&[("host", "other.example"), ("origin", "http://other.example")]), Some(403));
}

#[test]
fn other_machines_need_tls() {
    let refusal = Desk::new().run("serve --listen 127.0.0.1:0 --web 0.0.0.0:0").refused();
    assert_has!(refusal, "0.0.0.0:0 can be reached from other machines, so it needs --tls-cert");
}

#[test]
fn a_program_gets_the_same_messages_as_over_tcp() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    let fits = validator(&desk, "from-server");
    for message in against_built_ins(&server, "", "ana", "draw", 1) {
        assert!(fits(&message) && message.get("shown").is_none(), "{message}");
    }
}

/// Every tile that a message names, as a pair or in a sentence.
fn tiles_named(value: &Value, found: &mut HashSet<(u64, u64)>) {
    let mut add = |a: u64, b: u64| _ = found.insert((a.max(b), a.min(b)));
    match value {
        Value::String(text) => (text.as_bytes().windows(3))
            .filter(|it| it[0].is_ascii_digit() && it[1] == b'-' && it[2].is_ascii_digit())
            .for_each(|it| add(u64::from(it[0] - b'0'), u64::from(it[2] - b'0'))),
        Value::Array(items) if items.len() == 2 && items[0].is_u64() => {
            add(items[0].as_u64().unwrap(), items[1].as_u64().unwrap());
        }
        Value::Array(items) => items.iter().for_each(|item| tiles_named(item, found)),
        Value::Object(fields) => (fields.iter())
            .filter(|(key, _)| {
                !["code", "ends", "streaks", "hand_sizes", "sides", "lacks"].contains(&key.as_str())
            })
            .for_each(|(_, field)| tiles_named(field, found)),
        _ => {}
    }
}

#[test]
fn a_browser_is_sent_no_tile_that_its_seat_has_not_seen() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    for (mode, bots) in [("draw", 1), ("three", 2), ("teams", 3)] {
        let messages = against_built_ins(&server, "?lang=en", mode, mode, bots);
        let transcript = parse_lines(messages.last().unwrap()["transcript"].as_str().unwrap());
        let mut logged = transcript
            .iter()
            .filter(|line| ["round_start", "play", "draw"].iter().any(|it| line["type"] == *it));
        let (mut known, mut is_in_round, mut turns) = (HashSet::new(), false, 0);
        for message in &messages {
            match message["type"].as_str().unwrap() {
                "round_start" => {
                    (known, is_in_round) = (HashSet::new(), true);
                    tiles_named(&logged.next().unwrap()["hands"][0], &mut known);
                }
                "play" | "draw" => {
                    let event = logged.next().unwrap();
                    if event["type"] == "play" || event["seat"] == 0 {
                        tiles_named(&event["tile"], &mut known);
                    }
                }
                "round_end" => is_in_round = false,
                "turn" => turns += usize::from(message["shown"]["scene"].is_object()),
                _ => {}
            }
            let mut named = HashSet::new();
            tiles_named(message, &mut named);
            assert!(!is_in_round || named.is_subset(&known), "{:?} in {message}", named.difference(&known));
        }
        assert!(turns > 0);
    }
}

#[test]
fn a_close_frame_is_answered() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    let mut socket = Socket::open(&server.web, "", &[]).unwrap();
    socket.greet(&ready("ana"));
    socket.0.close(None).unwrap();
    assert!(matches!(socket.0.read(), Ok(Message::Close(_))));
}

#[test]
fn a_browser_that_answers_no_ping_leaves_the_queue() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    let mut in_a_pocket = Socket::open(&server.web, "?lang=en", &[]).unwrap();
    in_a_pocket.greet(&ready("ana"));
    in_a_pocket.send(&json!({"type": "queue", "mode": "draw"}));
    assert_eq!(in_a_pocket.receive()["type"], "queued");
    let (mut program, _) = server.log_in(json!({"name": "bot"}));
    program.send("queue", json!({"mode": "teams"}));
    wait_for(|| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        program.send("who", json!({}));
        let queues = program.until(&["who"])["queues"].as_array().unwrap().clone();
        queues.iter().filter(|it| it["waiting"] == 1).map(|it| &it["mode"]).eq(["teams"])
    });
}

#[test]
fn a_pages_names_come_back_from_a_cookie_that_no_script_or_other_site_can_use() {
    let desk = Desk::new();
    let server = Server::start(&desk, WEB);
    let path = format!("/names/{}/", server.connect().until(&["hello"])["server"].as_str().unwrap());
    let keep = |origin: &str, names: &str| {
        fetch(
            &server.web,
            &format!("POST {path}"),
            &format!("Host: localhost\r\nOrigin: {origin}\r\nX-Names: {names}"),
        )
    };
    let answer = keep("https://localhost", "%5Bana%5D");
    let cookie = header(&answer, "set-cookie").unwrap();
    assert_eq!(cookie, "dekabes-1-names=%5Bana%5D; Max-Age=34560000; HttpOnly; SameSite=Strict; Secure");
    assert!(keep("http://evil.example", "x").starts_with("HTTP/1.1 403"));
    assert!(keep("http://localhost", "x; Domain=example").starts_with("HTTP/1.1 400"));
    let kept = fetch(
        &server.web,
        &format!("GET {path}"),
        "Host: localhost\r\nCookie: a=b; dekabes-1-names=%5Bana%5D",
    );
    assert!(
        kept.ends_with("\r\n\r\n%5Bana%5D") && header(&kept, "cache-control") == Some("no-store"),
        "{kept}"
    );
    assert!(fetch(&server.web, "GET /names/another/", "Host: localhost").starts_with("HTTP/1.1 404"));
}

#[test]
fn a_terminal_is_given_the_pages_address_as_its_friends_need_it() {
    for (flags, link) in [
        ("--proxy 127.0.0.1", "https://127.0.0.1/#table="),
        ("--web-url https://a.example/d/", "https://a.example/d/#table="),
    ] {
        let desk = Desk::new();
        let server = Server::start(&desk, &format!("{WEB} {flags}"));
        let join = format!("join {} --name ana --private --mode draw --fill easy", server.address);
        assert_has!(desk.feed(&join, "resign\n").ok(), link);
    }
}

#[test]
fn browsers_and_terminals_share_the_limits() {
    let desk = Desk::new();
    let server = Server::start(&desk, &format!("{WEB} --max-connections 2"));
    let _terminal = server.log_in(json!({"name": "ana"}));
    let mut browser = Socket::open(&server.web, "", &[]).unwrap();
    browser.greet(&ready("jo"));
    // With no --proxy, nobody is believed about whom they forward for.
    let mut third = Socket::open(&server.web, "", &[("x-forwarded-for", "192.0.2.1")]).unwrap();
    assert_eq!(third.receive()["code"], "limit");
    drop(third);
    wait_for(|| fetch(&server.web, "GET /", "Host: localhost").starts_with("HTTP/1.1 429"));
    browser.send(&json!({"type": "chat", "text": "x".repeat(4096)}));
    assert_has!(browser.receive()["detail"], "at most 4096 bytes");
}

#[test]
fn behind_a_named_proxy_each_client_has_its_own_limits() {
    let desk = Desk::new();
    let server = Server::start(&desk, &format!("{WEB} --proxy 127.0.0.1 --max-new-accounts 1"));
    let register = |name, forwarded| {
        let headers =
            [("host", "club.example"), ("origin", "https://club.example"), ("x-forwarded-for", forwarded)];
        Socket::open(&server.web, "", &headers).unwrap().greet(&ready(name))["type"].clone()
    };
    assert_eq!(register("ana", "192.0.2.1"), "welcome");
    assert_eq!(register("jo", "192.0.2.2"), "welcome");
    assert_eq!(register("ti", "192.0.2.3, 192.0.2.1"), "error");
}

/// Stops a program that runs until it is told to.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        signal(&self.0, "TERM");
        self.0.wait().unwrap();
    }
}

#[test]
fn only_a_page_with_the_key_drives_an_offline_game() {
    let desk = Desk::new();
    let mut game = Running(desk.start("play --web --seed 5 --rule max_rounds=1 --log g"));
    let mut printed = BufReader::new(game.0.stdout.take().unwrap()).lines();
    let link = printed.next().unwrap().unwrap();
    let (address, key) = link.strip_prefix("open http://").unwrap().split_once("/#key=").unwrap();
    assert!(address.starts_with("127.0.0.1:") && key.len() == 32);
    assert!(!fetch(address, "GET /", "Host: localhost").contains(key));
    assert_eq!(Socket::open(address, "", &[("origin", "http://localhost:1")]).err(), Some(403));
    let log_in = |first: Value| {
        let mut socket = Socket::open(address, "?lang=en", &[]).unwrap();
        let answer = socket.greet(&first);
        (socket, answer)
    };
    let with_key = |key: &str| json!({"type": "ready", "token": key, "lang": "en"});
    for first in [with_key(""), with_key(&key[1..]), json!({"type": "resign"})] {
        assert_eq!(log_in(first).1["code"], "wrong_code");
    }
    log_in(with_key(key)).0.play_out();
    assert!(lines_of_type(&desk.read("g"), "forfeit").is_empty());
    assert_has!(desk.run("verify g").ok(), "ok, 1 game");
}

/// Starts `play --web`, and returns it with its page's socket, just after `welcome`.
fn open_offline_game(desk: &Desk, flags: &str) -> (Running, Socket) {
    let mut game = Running(desk.start(&format!("play --web {flags}")));
    let link = BufReader::new(game.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let (address, key) = link.strip_prefix("open http://").unwrap().split_once("/#key=").unwrap();
    let mut socket = Socket::open(address, "?lang=en", &[]).unwrap();
    socket.greet(&json!({"type": "ready", "token": key, "lang": "en"}));
    (game, socket)
}

#[test]
fn a_save_is_played_by_one_process_at_a_time() {
    let desk = Desk::new();
    let (game, _page) = open_offline_game(&desk, "--seed 5");
    for resume in ["play --resume", "play --resume data/dekabes/saves/1.json"] {
        assert_has!(desk.feed(resume, "6-5\n").refused(), "another `dekabes play` has");
    }
    desk.feed("play --seed 5", "resign\n").ok();
    drop(game);
    assert_has!(desk.feed("play --resume", "6-5\n").ok(), "You play 6-5");
}

#[test]
fn an_offline_page_has_hints_undo_and_another_game_and_a_second_tap_does_nothing() {
    let desk = Desk::new();
    let (_game, mut page) =
        open_offline_game(&desk, "greedy --mode block7 --deals fixtures/deals/known.jsonl --seed 1");
    let mut ask = |request: Value, answer: &str| {
        page.send(&request);
        std::iter::repeat_with(|| page.receive()).find(|message| message["type"] == answer).unwrap()
    };
    assert_eq!(ask(json!({"type": "hint"}), "hint")["move"]["tile"], json!([6, 6]));
    assert_has!(ask(json!({"type": "undo"}), "notice")["shown"]["lines"][0], "You have not played yet");
    assert_has!(ask(json!({"type": "review"}), "review")["summary"], "No round is over");
    let opening = json!({"type": "play", "id": 1, "tile": [6, 6]});
    assert_eq!(ask(opening.clone(), "coach")["can_undo"], true);
    assert_eq!(ask(json!({"type": "play", "id": 1, "tile": [6, 5]}), "turn")["id"], 2);
    assert_eq!(ask(json!({"type": "undo"}), "turn")["id"], 1);
    assert_eq!(ask(opening, "turn")["id"], 2);
    ask(json!({"type": "resign"}), "result");
    let start = ask(json!({"type": "rematch"}), "game_start");
    assert_eq!((&start["game"], &start["shown"]["past"]), (&json!(2), &json!(false)));
}

#[test]
fn a_shared_page_is_sent_no_deal_until_its_owner_has_taken_the_device() {
    let desk = Desk::new();
    let (_game, mut page) =
        open_offline_game(&desk, "ana=human jo=human --mode block7 --seed 1 --rule max_rounds=4");
    let mut holder = None;
    let mut rounds_over = 0;
    loop {
        let message = page.receive();
        match message["type"].as_str().unwrap() {
            "hand_over" => {
                holder = ["ana", "jo"].iter().position(|&name| message["name"] == name);
                page.send(&json!({"type": "take_seat"}));
            }
            "round_end" if message["shown"]["past"] == false => {
                holder = None;
                rounds_over += 1;
            }
            "round_start" => assert!(holder.is_some(), "{message}"),
            "turn" => {
                assert_eq!(message["seat"], json!(holder));
                let Value::Object(play) = &message["legal"][0] else { panic!("{message}") };
                page.send(
                    &json!({"type": "play", "id": message["id"], "tile": play["tile"], "end": play["end"]}),
                );
            }
            "result" => break,
            _ => {}
        }
    }
    assert_eq!(rounds_over, 4);
}

#[test]
#[ignore = "needs nginx, openssl, node, playwright-core and Chromium"]
fn the_documented_recipe_works_with_nginx() {
    let desk = Desk::new();
    desk.run_shell(&documented("openssl")).ok();
    let recipe = examples("docs/server.md#behind-nginx", "sh").concat();
    let flags =
        recipe.lines().find(|line| line.contains("--proxy")).unwrap().strip_prefix("dekabes serve").unwrap();
    let server = Server::start(&desk, &format!("{} --max-new-accounts 1", flags.replace(":8080", ":0")));
    let front = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let site = (examples("docs/server.md#behind-nginx", "nginx").concat())
        .replace("listen 443", &format!("listen {front}"))
        .replace("127.0.0.1:8080", &server.web)
        .replace("/etc/letsencrypt/live/club.example/fullchain.pem", "cert.pem")
        .replace("/etc/letsencrypt/live/club.example/privkey.pem", "key.pem");
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {it};"))
        .concat();
    desk.write(
        "nginx.conf",
        format!("daemon off; master_process off; pid pid; events {{}} http {{ access_log access.log; {folders} {site} }}"),
    );
    let _nginx = Running(
        desk.shell("PATH=$PATH:/usr/sbin; exec nginx -p \"$PWD\" -c nginx.conf -e stderr").spawn().unwrap(),
    );
    wait_for(|| TcpStream::connect(front).is_ok());
    desk.run_shell(&format!("exec node '{PROJECT}/tests/page/proxied.js' https://{front}/ access.log")).ok();
}

#[test]
#[ignore = "needs openssl and python3"]
fn with_a_certificate_and_no_proxy_the_page_is_served_over_tls_alone() {
    let desk = Desk::new();
    desk.run_shell(&documented("openssl")).ok();
    let server = Server::start(&desk, &format!("{WEB} --tls-cert cert.pem --tls-key key.pem"));
    let get = "import http.client, ssl, sys
link = http.client.HTTPSConnection(sys.argv[1], context=ssl.create_default_context(cafile='cert.pem'))
link.request('GET', '/')
print(link.getresponse().read().decode())";
    assert_has!(
        desk.run_shell(&format!("python3 -c \"{get}\" {}", server.web)).ok(),
        "<title>Dekabès</title>"
    );
    assert!(!fetch(&server.web, "GET /", "Host: localhost").contains("HTTP"));
}
