//! Looking after a server: its database, its certificate, and games that nobody is left in.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::assert_has;
use crate::docs::examples;
use crate::network::{Peer, Server, finish};
use crate::support::{Desk, signal, wait_for};
#[cfg(target_os = "linux")]
use crate::system::CONFIG;

fn database(desk: &Desk) -> Connection {
    Connection::open(desk.path("db/dekabes.sqlite")).unwrap()
}

fn stored_games(desk: &Desk) -> u32 {
    database(desk).query_row("SELECT count(*) FROM games", [], |row| row.get(0)).unwrap()
}

/// The line of the manual's shell examples that starts with `program`.
pub fn documented(program: &str) -> String {
    let text = examples("docs/server.md", "sh").concat().replace("\\\n", "");
    text.lines().find(|line| line.starts_with(program)).unwrap().to_owned()
}

fn resign(client: &mut Peer) {
    client.until(&["turn"]);
    client.send("resign", json!({}));
    client.until(&["forfeit"]);
}

/// Starts a game that the experts would take many minutes to finish, and resigns it.
#[cfg(target_os = "linux")]
fn resign_to_experts(host: &mut Peer) {
    host.send("host", json!({"mode": "cutthroat", "rules": ["target=20"]}));
    (0..3).for_each(|_| host.send("fill", json!({"bot": "expert"})));
    resign(host);
}

/// Waits until the server's own threads have all been asleep at several looks in a row.
#[cfg(target_os = "linux")]
fn wait_until_idle(server: &Server) {
    let is_running = |thread: &std::path::PathBuf| {
        std::fs::read_to_string(thread.join("stat")).is_ok_and(|stat| stat.contains(") R "))
    };
    let mut idle_looks = 0;
    wait_for(|| {
        let threads = crate::support::files_in(format!("/proc/{}/task", server.process.id()));
        idle_looks = if threads.iter().any(is_running) { 0 } else { idle_looks + 1 };
        idle_looks == 20
    });
}

#[test]
fn a_result_outlasts_a_long_write_lock_that_stalls_no_other_table() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s --move-time 1h");
    let [(mut ana, _), (_, bot)] = [("ana", true), ("bot", false)]
        .map(|(name, person)| server.log_in(json!({"name": name, "person": person})));
    let other_program = database(&desk);
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    ana.send("queue", json!({"mode": "block14"}));
    resign(&mut ana);

    // A new name needs a write, so it is refused after five seconds.
    assert_has!(server.log_in(json!({"name": "new"})).1["detail"], "locked");
    let (mut bot, _) = server.log_in(bot);
    bot.send("queue", json!({"mode": "block14"}));
    resign(&mut bot);
    assert_eq!(server.standings(&desk), [Value::Null; 0]);

    other_program.execute_batch("COMMIT").unwrap();
    for client in [&mut ana, &mut bot] {
        assert_eq!(client.until(&["result", "error"])["standing"]["games"], 1);
    }
    assert!(server.log_in(json!({"name": "new"})).1["token"].is_string());
}

/// Queues for a game against a built-in, resigns it, and returns its `result`.
fn lose_a_game(client: &mut Peer) -> Value {
    client.send("queue", json!({"mode": "block14"}));
    resign(client);
    client.until(&["result"])
}

#[test]
fn a_name_is_marked_as_whoever_played_its_latest_rated_game() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let token = server.log_in(json!({"name": "ana", "person": true})).1["token"].clone();
    let log_in = |person: bool| server.log_in(json!({"name": "ana", "token": token, "person": person})).0;
    for person in [true, false, true] {
        lose_a_game(&mut log_in(person));
        log_in(!person);
        assert_eq!(server.standings(&desk)[0]["bot"], !person);
    }
}

/// How many games a copy of the main file alone has.
fn games_in_a_copy(desk: &Desk) -> u32 {
    let copy = Desk::new();
    copy.write("db/dekabes.sqlite", std::fs::read(desk.path("db/dekabes.sqlite")).unwrap());
    stored_games(&copy)
}

#[test]
fn the_main_file_has_every_announced_game_however_the_server_stopped() {
    let desk = Desk::new();
    for (games, name) in (1..).zip(["KILL", "TERM", "INT"]) {
        let mut server = Server::start(&desk, "--fill-after 0s");
        lose_a_game(&mut server.log_in(json!({"name": name})).0);
        signal(&server.process, name);
        server.process.wait().unwrap();
        assert_eq!(games_in_a_copy(&desk), games, "{name}");
    }
}

#[test]
fn another_programs_read_delays_no_result_and_the_main_file_catches_up() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let (mut ana, _) = server.log_in(json!({"name": "ana"}));
    let other_program = database(&desk);
    other_program.execute_batch("BEGIN; SELECT * FROM games;").unwrap();
    lose_a_game(&mut ana);
    let log_size = || desk.path("db/dekabes.sqlite-wal").metadata().unwrap().len();
    assert!(log_size() > 0);
    other_program.execute_batch("COMMIT").unwrap();
    wait_for(|| log_size() == 0);
    assert_eq!(games_in_a_copy(&desk), 1);
}

#[test]
fn a_restored_database_costs_a_player_no_kept_game_and_no_token() {
    let desk = Desk::new();
    let visit = || {
        let server = Server::start(&desk, "--fill-after 0s");
        desk.feed(&format!("join {} --name ana --mode block14", server.address), "resign\n").ok()
    };
    drop(Server::start(&desk, ""));
    desk.copy("db", "before");
    visit();
    desk.rename("db", "after");
    desk.rename("before", "db");
    assert_has!(visit(), "0 of 1 won");
    assert_has!(desk.run("play --stats").ok(), "0 won of 2 games");
    desk.remove("db");
    desk.rename("after", "db");
    assert_has!(visit(), "0 of 2 won");
}

#[test]
fn the_documented_backup_of_a_busy_server_can_be_served() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let mut player = server.join(&desk, "--name ana --bot greedy --mode block14 --games 1000000 >printed");
    wait_for(|| stored_games(&desk) > 0);
    let restored = Desk::new();
    std::fs::create_dir(restored.path("db")).unwrap();
    let command = documented("sqlite3");
    let sql = command.split('"').nth(1).unwrap();
    let copy = restored.path("db/dekabes.sqlite");
    let outcome = database(&desk).execute_batch(&sql.replace("backup.sqlite", copy.to_str().unwrap()));
    player.kill().and_then(|()| player.wait()).unwrap();
    outcome.unwrap();
    assert_eq!(Server::start(&restored, "").standings(&restored)[0]["games"], stored_games(&restored));
}

#[test]
#[cfg(target_os = "linux")]
fn private_games_that_everyone_has_left_stop_and_are_not_stored() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut host, _) = server.log_in(json!({"name": "host"}));
    for _ in 0..12 {
        resign_to_experts(&mut host);
        host.send("host", json!({"mode": "draw"}));
        assert_eq!(host.until(&["table", "error"])["code"], "in_game");
        host.send("leave", json!({}));
        host.send("ladder", json!({}));
        host.until(&["ladder"]);
    }
    wait_until_idle(&server);
    assert_eq!(stored_games(&desk), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_private_game_stops_after_the_grace_time_and_that_is_told_on_return() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--grace 100ms");
    let (mut host, welcome) = server.log_in(json!({"name": "ana"}));
    resign_to_experts(&mut host);
    let file = format!("{CONFIG}/tokens/ana@localhost@{}.json", host.seen[0]["server"].as_str().unwrap());
    desk.write(&file, json!({"format": 1, "token": welcome["token"]}).to_string());
    drop(host);
    wait_until_idle(&server);
    let mut terminal =
        crate::terminal::Terminal::run(&desk, &format!("dekabes join {} --name ana", server.address));
    terminal.expect("Everyone had left game 1, so it was stopped");
    assert_eq!(stored_games(&desk), 0);
}

#[test]
fn a_private_game_goes_on_for_the_player_who_stays() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let [mut host, mut friend] = ["host", "friend"].map(|name| server.log_in(json!({"name": name})).0);
    host.send("host", json!({"mode": "three", "rules": ["target=20", "max_rounds=3"]}));
    let code = host.until(&["table"])["code"].clone();
    host.send("fill", json!({"bot": "smart"}));
    friend.send("join", json!({"code": code}));
    let friend = std::thread::spawn(move || friend.play_out());
    resign(&mut host);
    host.send("leave", json!({}));
    let result = friend.join().unwrap();
    assert_has!(desk.feed("verify -", result["transcript"].as_str().unwrap()).ok(), "1 game");
}

#[test]
fn leaving_a_public_game_does_not_undo_the_loss() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s --grace 1ms");
    let (mut client, _) = server.log_in(json!({"name": "ana"}));
    client.send("queue", json!({"mode": "cutthroat"}));
    client.until(&["turn"]);
    drop(client);
    wait_for(|| stored_games(&desk) == 1);
    assert!(server.standings(&desk)[0]["rating"].as_f64().unwrap() < 25.0);
}

#[test]
#[ignore = "needs openssl, python3 and node"]
fn python_node_and_our_client_accept_the_documented_certificate() {
    let desk = Desk::new();
    desk.run_shell(&documented("openssl").replace("club.example", "localhost")).ok();
    let server = Server::start(&desk, "--tls-cert cert.pem --tls-key key.pem --fill-after 0s");
    let port = server.address.rsplit_once(':').unwrap().1;
    desk.write(
        "client.py",
        r#"
import socket, ssl, sys
context = ssl.create_default_context(cafile="cert.pem")
context.verify_flags |= ssl.VERIFY_X509_STRICT
link = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
print(context.wrap_socket(link, server_hostname=sys.argv[2]).makefile().readline())
"#,
    );
    desk.write(
        "client.js",
        r#"
const [port, host] = process.argv.slice(2);
const link = require("tls").connect({ port, host, family: 4, ca: require("fs").readFileSync("cert.pem") });
link.once("data", (line) => { console.log(String(line)); link.destroy(); });
"#,
    );
    for client in ["python3 client.py", "node client.js"] {
        for host in ["localhost", "127.0.0.1"] {
            assert_has!(desk.run_shell(&format!("{client} {port} {host}")).ok(), r#""type":"hello""#);
        }
    }
    assert_has!(finish(server.join(&desk, "--name ana --bot smart --games 1 --tls-ca cert.pem")), "of 1 won");
}
