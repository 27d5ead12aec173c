//! `join`: our own client, for a person or a bot.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::assert_has;
use crate::network::{Peer, Proxy, Server, finish};
use crate::support::{Desk, PATIENT, Ran, files_in, lines_of_type, parse_lines, wait_for};
use crate::system::CONFIG;
#[cfg(unix)]
use crate::terminal::Terminal;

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
fn the_transcript_has_the_true_reason_when_a_clients_bot_fails() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    for (bot, reason) in [("crashes.bot exits", "crash"), ("illegal.bot pass", "illegal_move")] {
        let flags = format!("--name a --bot 'fixtures/bots/{bot}' --games 1 --mode block14 --log {reason}");
        finish(server.join(&desk, &flags));
        assert_eq!(lines_of_type(&desk.read(reason), "forfeit")[0]["reason"], reason);
    }
}

#[test]
fn the_client_reconnects_by_itself() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let proxy = Proxy::to(&server);
    let line = format!("join {} --name bot --bot greedy --games 1 --mode block14", proxy.address);
    let bot = desk.start(&line);
    let (mut rival, _) = server.log_in(json!({"name": "ana"}));
    rival.send("queue", json!({"mode": "block14"}));
    let turn = rival.until(&["turn"]);
    proxy.cut();
    assert_eq!([(); 2].map(|()| rival.until(&["presence"])["connected"].clone()), [false, true]);
    rival.write(&turn["legal"][0]);
    assert!(!rival.play_out()["transcript"].as_str().unwrap().contains("forfeit"));
    assert_has!(finish(bot), "You have your seat back");
}

#[test]
#[cfg(unix)]
fn a_turn_that_runs_out_at_the_prompt_is_not_asked_again_after_a_reconnection() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s --move-time 4s");
    let proxy = Proxy::to(&server);
    let mut terminal =
        Terminal::run(&desk, &format!("dekabes join {} --name ana --mode block14 --pace 0s", proxy.address));
    terminal.expect("Your turn.");
    proxy.cut();
    let ending = terminal.expect("Another game?");
    assert!(ending.contains("forfeit") && !ending.contains("a streak of 4 wins"), "{ending}");
}

#[test]
#[cfg(unix)]
fn a_person_can_look_around_and_leave_while_waiting() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let join = |flags| Terminal::run(&desk, &format!("dekabes join {} {flags} --pace 0s", server.address));
    let mut early = join("--name early");
    early.expect("In the queue");
    early.enter("board\r\x04");
    early.expect("The game has not begun");
    assert!(early.process.wait().unwrap().success());

    let mut ana = join("--name ana --mode block14");
    let (mut rival, _) = server.log_in(json!({"name": "jo"}));
    rival.send("queue", json!({"mode": "block14"}));
    if rival.until(&["game_start"])["seat"] != rival.until(&["round_start"])["opener"] {
        ana.answer("Your turn.", "66");
    }
    ana.expect("Waiting for jo...");
    for (typed, answer) in [("unseen\r", "You have not seen 14 tiles"), ("00\r", "not your turn yet")] {
        ana.press(typed);
        ana.expect(answer);
    }
    drop(rival);
    ana.expect("jo is gone, and has 60 seconds");
    ana.press("quit\r");
    ana.expect("Your seat is kept for 60 seconds");
}

#[test]
fn a_forfeit_while_away_is_told_on_return() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s --grace 1s");
    let visit = |typed| desk.feed(&format!("join {} --name ana --mode block14", server.address), typed).ok();
    assert_has!(visit("quit\n"), "Your seat is kept for 1 second");
    wait_for(|| !server.standings(&desk).is_empty());
    assert_has!(visit("resign\n"), "Game 1 ended while you were away. You forfeited.");
    assert!(!visit("resign\n").contains("while you were away"));
}

#[test]
fn a_game_lost_while_away_counts_among_a_bots_games() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s --grace 1ms");
    let proxy = Proxy::to(&server);
    desk.write_program("bot", r#"greet(); next_turn(); touch("asked"); wait_for("go"); answer(); play_on()"#);
    let line =
        format!("join {} --name a --bot ./bot --games 1 --mode block14 --log g {PATIENT}", proxy.address);
    let bot = desk.start(&line);
    wait_for(|| desk.path("asked").exists());
    proxy.keep_out_until(|| !server.standings(&desk).is_empty());
    desk.write("go", "");
    assert_has!(finish(bot), "forfeited");
    assert_eq!(
        (&server.standings(&desk)[0]["games"], lines_of_type(&desk.read("g"), "game_end").len()),
        (&json!(1), 1)
    );
}

#[test]
fn whoever_has_forfeited_may_leave_a_game_that_goes_on() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let mut players = ["a", "b", "c"].map(|name| server.log_in(json!({"name": name})).0);
    players.iter_mut().for_each(|player| player.send("queue", json!({"mode": "three"})));
    let opens =
        |player: &mut Peer| player.until(&["game_start"])["seat"] == player.until(&["round_start"])["opener"];
    let opener = players.iter_mut().position(opens).map(|index| &mut players[index]).unwrap();
    for (request, answer) in [("leave", "error"), ("resign", "forfeit")] {
        opener.send(request, json!({}));
        opener.until(&[answer]);
    }
    opener.send("leave", json!({}));
    opener.send("queue", json!({"mode": "draw"}));
    assert_eq!(opener.until(&["queued", "error"])["type"], "queued");
}

#[test]
fn a_token_serves_every_name_of_this_machine_and_no_other_host() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let join =
        |address: &str| desk.run(&format!("join {address} --name ana --bot greedy --games 1 {PATIENT}"));
    join(&server.address).ok();
    join(&server.address.replace("127.0.0.1", "localhost")).ok();
    let file = files_in(desk.path(&format!("{CONFIG}/tokens"))).remove(0);
    std::fs::rename(&file, file.to_str().unwrap().replace("@localhost@", "@club.example@")).unwrap();
    assert_has!(join(&server.address).refused(), "You have its token for the address club.example");
}

#[test]
fn a_token_is_not_sent_to_another_server_at_the_same_address() {
    let desk = Desk::new();
    desk.copy("fixtures/released/tokens-1", &format!("{CONFIG}/tokens"));
    let released =
        parse_lines(&std::fs::read_to_string(&files_in(desk.path(&format!("{CONFIG}/tokens")))[0]).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!("join {} --name ana", listener.local_addr().unwrap());
    for (id, token) in [("0123456789abcdef", &Value::Null), ("62b6080beae83c9a", &released[0]["token"])] {
        let mut client = desk.start(&line);
        let mut mock = Peer::over(listener.accept().unwrap().0);
        mock.send("hello", json!({"protocol": 1, "server": id, "features": [], "started_ms": 0}));
        assert_eq!(&mock.until(&["ready"])["token"], token);
        drop(mock);
        client.wait().unwrap();
    }
}

#[test]
#[cfg(unix)]
fn a_digit_typed_before_a_turn_is_no_part_of_its_move() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut jo, _) = server.log_in(json!({"name": "jo"}));
    let mut ana =
        Terminal::run(&desk, &format!("dekabes join {} --name ana --mode block14 --pace 0s", server.address));
    ana.enter("3");
    ana.expect("3");
    jo.send("queue", json!({"mode": "block14"}));
    if jo.until(&["game_start"])["seat"] == jo.until(&["round_start"])["opener"] {
        let turn = jo.until(&["turn"]);
        jo.write(&turn["legal"][0]);
    }
    ana.answer("Your turn.", "3");
    ana.answer("You began typing that before this question.", "00");
    ana.expect("0-0");
}

#[test]
#[cfg(unix)]
fn a_held_enter_plays_no_forced_move_and_a_later_press_does() {
    let desk = Desk::new();
    let real = Server::start(&desk, "");
    // The opening is forced.
    let ([(recorded, _), _other], turn) = real.pair(true);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut ana = Terminal::run(
        &desk,
        &format!("dekabes join {} --name ana --pace 0s", listener.local_addr().unwrap()),
    );
    let mut mock = Peer::over(listener.accept().unwrap().0);
    for message in &recorded.seen {
        match message["type"].as_str().unwrap() {
            "welcome" => drop(mock.until(&["ready"])),
            "game_start" => {
                ana.enter(&format!("score{}", "\r".repeat(200)));
                ana.expect("The game has not begun");
            }
            _ => {}
        }
        mock.write(message);
    }
    // This comes after every Enter, and is answered only while the turn is open.
    ana.answer("Enter plays", "position");
    ana.expect("block14; hand");
    let playing = std::thread::spawn(move || while mock.receive()["tile"] != turn["legal"][0]["tile"] {});
    wait_for(|| {
        std::thread::sleep(std::time::Duration::from_secs(1));
        ana.press("\r");
        playing.is_finished()
    });
    playing.join().unwrap();
}

#[test]
#[cfg(unix)]
fn no_name_is_taken_while_its_token_cannot_be_saved() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let join = format!("join {} --name ana --bot greedy --games 1 {PATIENT}", server.address);
    assert_has!(desk.run_shell(&format!("ulimit -f 0; exec dekabes {join}")).stderr, "cannot write in");
    assert_has!(desk.run(&join).ok(), "of 1 won");
}

#[test]
fn the_client_reads_keys_in_any_order_and_error_codes_that_it_does_not_know() {
    let desk = Desk::new();
    let real = Server::start(&desk, "");
    let ([(recorded, _), _other], turn) = real.pair(false);

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!("join {} --name ana --bot greedy {PATIENT}", listener.local_addr().unwrap());
    let client = desk.start(&line);
    let mut mock = Peer::over(listener.accept().unwrap().0);
    let reversed = |message: &Value| {
        let fields =
            message.as_object().unwrap().iter().rev().map(|(key, value)| format!("{key:?}: {value}"));
        format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
    };
    for message in &recorded.seen {
        mock.write(reversed(message));
        match message["type"].as_str().unwrap() {
            "hello" => drop(mock.until(&["ready"])),
            "welcome" => drop(mock.until(&["queue"])),
            _ => {}
        }
    }
    let reply = mock.receive();
    assert_eq!((&reply["id"], &reply["tile"]), (&turn["id"], &turn["legal"][0]["tile"]));
    mock.write(reversed(&json!({"type": "error", "code": "from_a_later_release", "detail": "closed today"})));
    assert_has!(Ran::from(client.wait_with_output().unwrap()).stderr, "the server says: closed today");
}

#[test]
#[cfg(unix)]
fn a_win_while_away_is_told_on_return() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let ([(mut mover, _), (other, welcome)], _) = server.pair(true);
    drop(other);
    mover.until(&["presence"]);
    mover.send("resign", json!({}));
    mover.until(&["result"]);
    let name = welcome["name"].as_str().unwrap();
    let file = format!("{CONFIG}/tokens/{name}@localhost@{}.json", mover.seen[0]["server"].as_str().unwrap());
    desk.write(&file, json!({"format": 1, "token": welcome["token"]}).to_string());
    let mut terminal = Terminal::run(&desk, &format!("dekabes join {} --name {name}", server.address));
    terminal.expect("Game 1 ended while you were away. You won.");
}
