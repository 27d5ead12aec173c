//! `join` between games and between turns: waiting, ratings, names and what is printed around a prompt.

use serde_json::json;

use crate::assert_has;
#[cfg(unix)]
use crate::network::Proxy;
use crate::network::Server;
use crate::support::{Desk, PATIENT, Ran};
use crate::system::CONFIG;
#[cfg(unix)]
use crate::terminal::Terminal;

#[test]
#[cfg(unix)]
fn while_waiting_a_person_can_look_around_change_queue_and_fill_seats() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let (mut bot, _) = server.log_in(json!({"name": "robo"}));
    bot.send("queue", json!({"mode": "three"}));
    bot.until(&["queued"]);
    let mut ana = Terminal::run(&desk, &format!("dekabes join {} --name ana --pace 0s", server.address));
    ana.answer("While you wait", "who");
    ana.answer("Waiting: ana and robo (bot)", "queues");
    ana.answer("three: 1 of 3", "ladder");
    ana.answer("No rated game", "queue nonsense");
    ana.answer("is not a mode", "queue cutthroat");
    ana.answer("In the queue for cutthroat: 1 of 4", "fill easy");
    ana.expect("you against East against North against West");
    ana.expect("East (greedy, next)");

    let mut host =
        Terminal::run(&desk, &format!("dekabes join {} --name jo --private --mode three", server.address));
    host.answer("While you wait", "fill 0");
    host.answer("that seat is taken", "fill 2 hard");
    host.expect("Seats: 0 jo, 1 (free), 2 expert (bot).");
}

#[test]
#[cfg(unix)]
fn ratings_are_shown_before_a_game_and_the_change_after_it() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let mut ana =
        Terminal::run(&desk, &format!("dekabes join {} --name ana --mode block14 --pace 0s", server.address));
    ana.answer("Ratings: ana (unrated)", "resign\ryes");
    let ending = ana.answer("Another game?", "yes");
    let rating = server.standings(&desk)[0]["rating"].as_f64().unwrap();
    assert_has!(ending, format!("This game: {:.2}.", rating - 25.0));
    ana.expect(&format!("Ratings: ana {rating:.1} ±"));
}

#[test]
fn join_remembers_a_persons_server_and_name_apart_from_a_bots() {
    let desk = Desk::new();
    assert_has!(desk.run("join").refused(), "name a server");
    let server = Server::start(&desk, "--fill-after 0s");
    assert_has!(desk.run(&format!("join {}", server.address)).refused(), "--name");
    desk.feed(&format!("join {} --name ana --mode draw", server.address), "resign\n").ok();
    assert_has!(desk.run("join --bot greedy").refused(), "--name");
    desk.run(&format!("join --bot greedy --name robo --games 1 --mode draw {PATIENT}")).ok();
    assert_has!(desk.feed("join --mode draw", "resign\n").ok(), "with 0 of 2 won");
    let ladder = desk.run("ladder").ok();
    assert!(ladder.contains("ana   person") && ladder.contains("robo  bot"), "{ladder}");
}

#[test]
fn a_released_visit_still_opens() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--fill-after 0s");
    let visit = desk.read("fixtures/released/visit-1.json");
    desk.write(&format!("{CONFIG}/join.json"), visit.replace("127.0.0.1:1804", &server.address));
    desk.feed("join --mode draw", "resign\n").ok();
    assert_eq!(server.standings(&desk)[0]["name"], "ana");
}

#[test]
fn a_code_lets_a_second_device_use_a_name_once() {
    let [first, second, third] = [(); 3].map(|()| Desk::new());
    let server = Server::start(&first, "--fill-after 0s");
    let play = |desk: &Desk, command: &str| {
        Ran::fed(&mut desk.pasted(&format!("{command} --mode draw")), "resign\n")
    };
    let join = format!("dekabes join {} --name ana", server.address);
    play(&first, &join).ok();
    let refusal = play(&second, &join).refused();
    assert!(
        refusal.contains("that name is taken") && refusal.contains("dekabes join --transfer"),
        "{refusal}"
    );
    let printed = first.run("join --transfer").ok();
    let command = printed.lines().last().unwrap();
    assert_has!(play(&second, &format!("{join} --code 0000-0000")).refused(), "that code is wrong");
    assert_has!(play(&second, command).ok(), "0 of 2 won");
    assert_has!(play(&third, command).refused(), "that code is wrong");
    for (desk, record) in [(&second, "0 of 3 won"), (&first, "0 of 4 won")] {
        assert_has!(play(desk, "dekabes join").ok(), record);
    }

    let printed = first.run("join --transfer").ok();
    (0..9).for_each(|guess| _ = server.log_in(json!({"name": "ana", "code": guess.to_string()})));
    assert_has!(play(&third, printed.lines().last().unwrap()).stderr, "wrong codes and tokens an hour");
}

#[test]
#[cfg(unix)]
fn a_rivals_drop_is_shown_at_once_above_a_line_that_is_half_typed() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let mut ana =
        Terminal::run(&desk, &format!("dekabes join {} --name ana --mode block14 --pace 0s", server.address));
    let (mut jo, _) = server.log_in(json!({"name": "jo"}));
    jo.send("queue", json!({"mode": "block14"}));
    if jo.until(&["game_start"])["seat"] == jo.until(&["round_start"])["opener"] {
        jo.write(json!({"tile": [6, 6]}));
    }
    ana.expect("Your turn.");
    ana.press("unse");
    ana.expect("nse");
    drop(jo);
    ana.expect("\r\x1b[Jjo is gone, and has 60 seconds to come back.\r\n> unse");
    ana.press("en\r");
    ana.expect("You have not seen");
}

#[test]
#[cfg(unix)]
fn a_reconnection_after_a_rivals_forfeit_leaves_the_turn_open() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let proxy = Proxy::to(&server);
    let (mut quitter, _) = server.log_in(json!({"name": "quitter"}));
    quitter.send("host", json!({"mode": "three", "rules": ["target=20"]}));
    quitter.send("fill", json!({"bot": "random"}));
    let code = quitter.until(&["table"])["code"].as_str().unwrap().to_owned();
    let mut ana =
        Terminal::run(&desk, &format!("dekabes join {} --name ana --table {code} --pace 0s", proxy.address));
    quitter.until(&["game_start"]);
    quitter.send("resign", json!({}));
    let play = |ana: &mut Terminal| {
        // An illegal move is answered with the legal ones.
        ana.press("00\r");
        ana.expect("You can play ");
        let legal = ana.expect("t");
        ana.press(&format!("{}\r", &legal[..5]));
    };
    let mut shown = ana.expect("Your turn.");
    while !shown.contains("quitter resigns.") {
        play(&mut ana);
        shown = ana.expect("Your turn.");
    }
    proxy.cut();
    ana.expect("You have your seat back.");
    assert!(!ana.expect("Your turn. You have").contains("resigns"));
    play(&mut ana);
    ana.expect("You play");
}
